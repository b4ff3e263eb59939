//! PodTopologySpread.
//!
//! filter: matching pods in the node's domain + this pod - those in the emptiest domain <= maxSkew
//! raw = Σ matching pods × ln(domains + 2) + maxSkew - 1, and score = 100 × (max + min - raw) ÷ max

use std::cell::Cell;
use std::sync::Arc;

use super::scoring::Candidate;
use super::topology::Topology;
use super::{Reason, Scheduler};
use crate::admission::Pod;
use crate::ids::{Id, NodeId};
use crate::matching;
use crate::model::{HOSTNAME_LABEL, LabelSelector, Profile, SpreadConstraint, WorkloadKind, ZONE_LABEL};

pub struct PodTopologySpread<'a> {
    pod: &'a Pod,
    /// What the default constraints select, in place of a selector of their own.
    default_selector: Option<LabelSelector>,
    /// A node without every key is left out, except under the built-in defaults.
    needs_every_key: bool,
    hard: Vec<Domains<'a>>,
    soft: Vec<Domains<'a>>,
}

/// One constraint's count of matching pods.
struct Domains<'a> {
    constraint: &'a SpreadConstraint,
    topology: Arc<Topology>,
    is_by_host: bool,
    /// For each node, whether its pods are counted.
    is_counted: Vec<bool>,
    /// By domain, for those that have a counted node.
    counts: Vec<Option<i64>>,
    on_node: Vec<i64>,
    /// The lowest count, and how many domains have it. With none, it has to be found again.
    fewest: Cell<(i64, usize)>,
}

fn built_in_defaults() -> &'static [SpreadConstraint] {
    static DEFAULTS: std::sync::LazyLock<[SpreadConstraint; 2]> = std::sync::LazyLock::new(|| {
        [(HOSTNAME_LABEL, 3), (ZONE_LABEL, 5)].map(|(key, max_skew)| SpreadConstraint {
            max_skew,
            topology_key: key.into(),
            is_hard: false,
            selector: None,
            min_domains: 1,
            honors_node_affinity: true,
            honors_taints: false,
            span: Default::default(),
        })
    });
    &*DEFAULTS
}

/// The pods of the same Services and the same controller.
fn default_selector(scheduler: Scheduler<'_>, pod: &Pod) -> LabelSelector {
    let inventory = scheduler.inventory;
    let services =
        inventory.namespaced().get(pod.workload.namespace()).services.iter().map(|index| &inventory.services[*index]);
    let selectors =
        services.map(|service| &service.selector).filter(|selector| matching::selects(selector, pod.labels()));
    let controller = match pod.count.controller {
        Some(index) if pod.workload.kind == WorkloadKind::Pod => &scheduler.pods[index].workload,
        _ => &pod.workload,
    };
    let is_spread = matches!(
        controller.kind,
        WorkloadKind::Deployment
            | WorkloadKind::ReplicaSet
            | WorkloadKind::StatefulSet
            | WorkloadKind::ReplicationController
    );
    LabelSelector(
        selectors
            .chain(controller.selector.iter().filter(|_| is_spread))
            .flat_map(|selector| selector.0.iter().cloned())
            .collect(),
    )
}

impl<'a> PodTopologySpread<'a> {
    pub fn new(scheduler: Scheduler<'a>, pod: &'a Pod, profile: &'a Profile) -> Self {
        let own = &pod.spec.placement.spread;
        let default_selector = own.is_empty().then(|| default_selector(scheduler, pod));
        let constraints = match &default_selector {
            None => own,
            Some(selector) if selector.0.is_empty() => &[][..],
            Some(_) => profile.default_spread.as_deref().unwrap_or(built_in_defaults()),
        };
        let needs_every_key = default_selector.is_none() || profile.default_spread.is_some();
        let [hard, soft] = [true, false].map(|is_hard| {
            let kind = || constraints.iter().filter(move |constraint| constraint.is_hard == is_hard);
            let has_keys = |node: NodeId| {
                !needs_every_key
                    || kind()
                        .all(|constraint| scheduler.nodes[node].written.meta.labels.contains(&constraint.topology_key))
            };
            kind().map(|constraint| Domains::new(scheduler, pod, constraint, &has_keys)).collect()
        });
        Self { pod, default_selector, needs_every_key, hard, soft }
    }

    pub fn has_constraints(&self) -> bool {
        !(self.hard.is_empty() && self.soft.is_empty())
    }

    pub fn counts(&self, other: &Pod) -> bool {
        self.hard
            .iter()
            .chain(&self.soft)
            .any(|domains| selects(&self.default_selector, domains.constraint, self.pod, other))
    }

    pub fn account(&mut self, node: NodeId, other: &Pod, count: i64) {
        for domains in self.hard.iter_mut().chain(&mut self.soft) {
            if selects(&self.default_selector, domains.constraint, self.pod, other) {
                domains.add(node, count);
            }
        }
    }

    /// Adds all that the filter and the score see of a node.
    pub fn liken(&self, node: NodeId, likeness: &mut Vec<i64>) {
        for domains in self.hard.iter().chain(&self.soft) {
            let in_domain = domains.count(node).filter(|_| domains.topology.is_alone(node));
            let on_node = if domains.is_by_host { domains.on_node[node] } else { 0 };
            likeness.extend([domains.topology.likeness(node), in_domain.unwrap_or(0), on_node]);
        }
    }

    pub fn filter(&self, node: NodeId, reasons: &mut Vec<Reason<'a>>) {
        for domains in &self.hard {
            let constraint = domains.constraint;
            let Some(here) = domains.count(node) else {
                reasons.push(Reason::NoTopologyLabel(constraint));
                continue;
            };
            let selector = self.default_selector.as_ref().or(constraint.selector.as_ref());
            let (itself, fewest) =
                (selector.is_some_and(|selector| matching::selects(selector, self.pod.labels())), domains.fewest());
            if here + i64::from(itself) - fewest > constraint.max_skew {
                reasons.push(Reason::Skew { constraint, here, fewest });
            }
        }
    }

    pub fn score(&self, candidates: &[Candidate]) -> Option<Vec<i64>> {
        self.soft.first()?;
        let is_scored = |node: NodeId| {
            !self.needs_every_key || self.soft.iter().all(|domains| domains.topology.domains[node].is_some())
        };
        let size = |domains: &Domains<'_>| {
            let (mut size, mut shared) = (0, Vec::new());
            for Candidate { node, count } in candidates.iter().filter(|candidate| is_scored(candidate.node)) {
                if domains.is_by_host || domains.topology.is_alone(*node) {
                    size += count;
                } else if let Err(at) = shared.binary_search(&domains.topology.domains[*node]) {
                    shared.insert(at, domains.topology.domains[*node]);
                }
            }
            size + shared.len()
        };
        let weights: Vec<f64> = self.soft.iter().map(|domains| ((size(domains) + 2) as f64).ln()).collect();
        let raw = |node: NodeId| {
            let terms = self.soft.iter().zip(&weights).filter_map(|(domains, weight)| {
                let count =
                    domains.count(node).map(|count| if domains.is_by_host { domains.on_node[node] } else { count })?;
                Some(count as f64 * weight + (domains.constraint.max_skew - 1) as f64)
            });
            terms.sum::<f64>().round() as i64
        };
        let raws: Vec<_> =
            candidates.iter().map(|Candidate { node, .. }| is_scored(*node).then(|| raw(*node))).collect();
        let (least, most) = (*raws.iter().flatten().min().unwrap_or(&0), *raws.iter().flatten().max().unwrap_or(&0));
        Some(
            raws.into_iter()
                .map(|raw| raw.map_or(0, |raw| (100 * (most + least - raw)).checked_div(most).unwrap_or(100)))
                .collect(),
        )
    }
}

/// An empty selector counts no pod, though it matches the pod itself.
fn selects(default: &Option<LabelSelector>, constraint: &SpreadConstraint, pod: &Pod, other: &Pod) -> bool {
    let selector = default.as_ref().or(constraint.selector.as_ref());
    other.workload.namespace() == pod.workload.namespace()
        && !other.workload.meta.terminating
        && selector.is_some_and(|selector| !selector.0.is_empty() && matching::selects(selector, other.labels()))
}

impl<'a> Domains<'a> {
    fn new(
        scheduler: Scheduler<'a>,
        pod: &Pod,
        constraint: &'a SpreadConstraint,
        has_keys: &dyn Fn(NodeId) -> bool,
    ) -> Self {
        let placement = &pod.spec.placement;
        let topology = scheduler.topologies.of(&constraint.topology_key, scheduler.nodes);
        let (mut counts, mut is_counted) = (vec![None; topology.sizes.len()], Vec::new());
        for (index, node) in NodeId::enumerate(scheduler.nodes.iter().map(|node| &node.written)) {
            let is_eligible = has_keys(index)
                && !(constraint.honors_node_affinity
                    && !(matching::unmet_node_selector(placement, node).next().is_none()
                        && matching::matches_node_affinity(placement, node)))
                && !(constraint.honors_taints && matching::untolerated(&placement.tolerations, node).next().is_some());
            if let Some(domain) = topology.domains[index].filter(|_| is_eligible) {
                counts[domain] = Some(0);
            }
            is_counted.push(is_eligible);
        }
        let (is_by_host, on_node) = (&*constraint.topology_key == HOSTNAME_LABEL, vec![0; is_counted.len()]);
        Self { constraint, topology, is_by_host, is_counted, counts, on_node, fewest: Cell::default() }
    }

    fn add(&mut self, node: NodeId, count: i64) {
        self.on_node[node] += count;
        let domain = self.topology.domains[node].filter(|_| self.is_counted[node]);
        if let Some(total) = domain.and_then(|domain| self.counts[domain].as_mut()) {
            let (fewest, having) = self.fewest.get();
            self.fewest.set((fewest, if count > 0 { having.saturating_sub((*total == fewest).into()) } else { 0 }));
            *total += count;
        }
    }

    /// `None` if the node lacks the label.
    fn count(&self, node: NodeId) -> Option<i64> {
        self.topology.domains[node].map(|domain| self.counts[domain].unwrap_or(0))
    }

    fn fewest(&self) -> i64 {
        if self.fewest.get().1 == 0 {
            let counts = || self.counts.iter().flatten().copied();
            self.fewest.set(match counts().min() {
                Some(least) if counts().count() >= self.constraint.min_domains => {
                    (least, counts().filter(|count| *count == least).count())
                }
                // With fewer domains than `minDomains`, an empty one is imagined.
                _ => (0, usize::MAX),
            });
        }
        self.fewest.get().0
    }
}
