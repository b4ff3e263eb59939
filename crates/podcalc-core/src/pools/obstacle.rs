//! Why a pool does not take a pod.

use podcalc_yaml::{Markup, code, count, markup, quoted};

use super::catalog::{Allowance, Catalog, Offer};
use crate::admission::Pod;
use crate::ids::WorkloadId;
use crate::matching;
use crate::model::{Cause, DeviceGap, MOST_NODES, Name, NodePool, PoolKind};
use crate::node::ResourceKey;
use crate::quantity::{self, EPHEMERAL_STORAGE, PODS, Quantity, say, say_with_noun};

const MOST_NAMED_POOLS: usize = 3;

/// Pods of one workload that get no node.
#[derive(Clone, Debug)]
pub struct Untaken {
    pub workload: WorkloadId,
    pub pods: u64,
    /// What stands in the way in each pool, by its place in the catalog. The nearest miss comes first.
    pub obstacles: Vec<(usize, Obstacle)>,
}

/// In the order in which they are checked, so a later one is a nearer miss.
#[derive(Clone, Debug, PartialEq)]
pub enum Obstacle {
    /// The key and the value of a `nodeSelector`.
    Selector(Name, Name),
    NodeAffinity,
    /// By its key.
    Taint(Name),
    TooSmall {
        resource: Name,
        needed: Quantity,
        free: Quantity,
    },
    /// A pasted node of the type lacks the devices that the pod claims.
    NoDevices,
    /// No pasted node shows which devices the type has.
    UnknownDevices,
    /// The claim with this name has devices already, which a new node cannot reach.
    DevicesElsewhere(Name),
    /// Each node that would do is in the zone that is lost.
    InLostZone,
    /// The scheduler's own words against a new node.
    Rule(String),
    /// Karpenter's limit on this resource.
    Limit(Name),
    PoolFull,
    ClusterFull,
}

impl Obstacle {
    pub(super) fn nearness(&self) -> (u8, Quantity) {
        let rank = match self {
            Self::Selector(..) | Self::NodeAffinity => 0,
            Self::Taint(_) => 1,
            Self::TooSmall { free, needed, .. } => {
                return (2, Quantity::from_milli((free.share_of(*needed) * 1e6) as i128));
            }
            Self::NoDevices | Self::DevicesElsewhere(_) => 3,
            Self::InLostZone => 4,
            Self::Rule(_) => 5,
            Self::UnknownDevices => 6,
            Self::Limit(_) | Self::PoolFull | Self::ClusterFull => 7,
        };
        (rank, Quantity::ZERO)
    }

    /// What keeps the pod from one more node of this offer, whichever other pods there are.
    pub(super) fn of_offer(catalog: &Catalog, offer: &Offer, pod: &Pod) -> Option<Self> {
        let placement = &pod.spec.placement;
        if let Some((key, wanted)) = matching::unmet_node_selector(placement, &offer.node).next() {
            return Some(Self::Selector(key.clone(), wanted.value.clone()));
        }
        if !matching::matches_node_affinity(placement, &offer.node) {
            return Some(Self::NodeAffinity);
        }
        if let Some(taint) = matching::find_matching_untolerated_taint(&pod.spec.tolerations, &offer.node) {
            return Some(Self::Taint(taint.key.clone()));
        }
        let requests = pod.requests.iter().map(|(resource, amount)| (&**resource, *amount));
        let mut shortages = Vec::new();
        for (resource, needed) in requests.chain([(PODS, Quantity::from_units(1))]) {
            let key = ResourceKey::new(resource);
            let free = catalog.resources.iter().position(|known| **known == *resource).map_or(0, |at| offer.free[at]);
            if needed.is_positive() && key.units(needed) > free {
                shortages.push(Self::TooSmall { resource: resource.into(), needed, free: key.quantity(free.max(0)) });
            }
        }
        // The worst is named, so that the pool's nearest miss is about what none of its types has.
        shortages.into_iter().min_by_key(Self::nearness)
    }

    pub(super) fn is_a_bound(&self) -> bool {
        matches!(self, Self::Limit(_) | Self::PoolFull | Self::ClusterFull)
    }

    pub(super) fn of_allowance(allowance: &Allowance, offer: &Offer) -> Option<Self> {
        if allowance.in_pool == 0 {
            return Some(Self::PoolFull);
        }
        if allowance.in_cluster == 0 {
            return Some(Self::ClusterFull);
        }
        allowance.passed_limit(offer).cloned().map(Self::Limit)
    }

    /// A whole sentence.
    fn in_words(&self, pool: &NodePool) -> Markup {
        let name = quoted(&pool.name);
        match self {
            Self::Selector(key, value) => {
                markup!["The pool ", name, " does not have the label ", quoted(&format!("{key}={value}")), "."]
            }
            Self::NodeAffinity => markup!["The pool ", name, " does not match the pod's node affinity."],
            Self::Taint(key) => {
                markup!["The pool ", name, " has the taint ", quoted(key), ", which the pod does not tolerate."]
            }
            Self::TooSmall { resource, .. } if &**resource == PODS => {
                markup!["DaemonSets take every pod slot of a node in the pool ", name, "."]
            }
            Self::TooSmall { resource, free, .. } if free.is_zero() => {
                markup!["The nodes of the pool ", name, " have no ", quantity::noun(resource), " for it."]
            }
            Self::TooSmall { resource, needed, free } => {
                let (needed, free) = (say_with_noun(resource, *needed), say(resource, *free));
                markup![
                    "The pod requests ",
                    needed,
                    ", and a node of the pool ",
                    name,
                    " has at most ",
                    free,
                    " for it."
                ]
            }
            Self::NoDevices => markup!["The nodes of the pool ", name, " do not have the devices that the pod claims."],
            Self::UnknownDevices => markup!["No pasted node shows which devices the pool ", name, " has."],
            Self::DevicesElsewhere(claim) => markup![
                "The ResourceClaim ",
                quoted(claim),
                " already has devices, which a new node in the pool ",
                name,
                " cannot reach."
            ],
            Self::InLostZone => markup!["The pool ", name, " has no node for it in another zone."],
            Self::Rule(message) => markup!["A new node in the pool ", name, " would not help: ", code(message), "."],
            Self::Limit(resource) => {
                markup![
                    "Another node would take the pool ",
                    name,
                    " over its ",
                    quoted(&format!("limits.{resource}")),
                    "."
                ]
            }
            Self::PoolFull => {
                let key = match pool.kind {
                    PoolKind::Declared => "maxNodes",
                    _ if pool.is_karpenter() && pool.min_nodes > 0 => "replicas",
                    _ if pool.is_karpenter() => "limits.nodes",
                    _ => "maxSize",
                };
                let most = count(pool.max_nodes.unwrap_or(0), "node");
                markup!["The pool ", name, " is at its maximum of ", most, ". Raise its ", code(key), "."]
            }
            Self::ClusterFull => markup!["The cluster is at the ", MOST_NODES, " nodes that Kubernetes supports."],
        }
    }
}

impl Untaken {
    /// What podcalc does not know about a pool that may take these pods after all.
    pub fn doubt(&self, catalog: &Catalog) -> Option<Cause> {
        self.obstacles.iter().find_map(|(pool, obstacle)| {
            let pool = &catalog.pools[*pool];
            match obstacle {
                Obstacle::UnknownDevices => Some(Cause::Devices(DeviceGap::PlannedNodes)),
                Obstacle::TooSmall { resource, .. }
                    if &**resource == EPHEMERAL_STORAGE && pool.settings.is_disk_unknown =>
                {
                    Some(Cause::UnknownDisk(pool.name.clone()))
                }
                _ => None,
            }
        })
    }

    /// Whole sentences, for the nearest misses.
    pub fn why(&self, catalog: &Catalog, pod: &Pod) -> Markup {
        if let Some((pool, full @ Obstacle::ClusterFull)) = self.obstacles.first() {
            return full.in_words(&catalog.pools[*pool]);
        }
        let named = self.obstacles.iter().take(MOST_NAMED_POOLS);
        let why = Markup::join(named.map(|(pool, obstacle)| obstacle.in_words(&catalog.pools[*pool])), " ");
        if !why.is_empty() {
            return why;
        }
        if pod.workload.kind == crate::model::WorkloadKind::DaemonSet {
            return "Some nodes have no room for this DaemonSet's pod. Choose a larger type.".into();
        }
        if pod.spec.node_name.is_some() {
            return "The pod is tied to its node, and no controller would create it elsewhere.".into();
        }
        if pod.is_refused_by_platform() {
            return "Its platform refuses to start a node for it.".into();
        }
        "podcalc found no number of nodes on which the scheduler places it.".into()
    }
}
