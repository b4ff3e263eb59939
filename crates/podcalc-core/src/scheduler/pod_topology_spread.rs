//! PodTopologySpread.
//!
//! filter: matching pods in the node's domain + this pod - those in the emptiest domain <= maxSkew
//! raw = Σ matching pods × ln(domains + 2) + maxSkew - 1, and score = 100 × (max + min - raw) ÷ max

use std::cell::Cell;
use std::collections::{BTreeMap, BTreeSet};

use super::{Reason, Scheduler};
use crate::admission::Pod;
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
    /// Each node's domain, if it has the label, and whether its pods are counted.
    nodes: Vec<(Option<usize>, bool)>,
    /// By domain, for those that have a counted node.
    counts: Vec<Option<i64>>,
    on_node: Vec<i64>,
    fewest: Cell<Option<i64>>,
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
    let services =
        scheduler.inventory.services.iter().filter(|service| service.meta.namespace() == pod.workload.namespace());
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
            let has_keys = |node: usize| {
                !needs_every_key
                    || kind()
                        .all(|constraint| scheduler.nodes[node].written.meta.labels.contains(&constraint.topology_key))
            };
            kind().map(|constraint| Domains::new(scheduler, pod, constraint, &has_keys)).collect()
        });
        Self { pod, default_selector, needs_every_key, hard, soft }
    }

    pub fn account(&mut self, node: usize, other: &Pod, count: i64) {
        if (self.hard.is_empty() && self.soft.is_empty())
            || other.workload.meta.terminating
            || other.workload.namespace() != self.pod.workload.namespace()
        {
            return;
        }
        for domains in self.hard.iter_mut().chain(&mut self.soft) {
            // An empty selector counts no pod, though it matches the pod itself.
            let selector = self.default_selector.as_ref().or(domains.constraint.selector.as_ref());
            if selector.is_some_and(|selector| !selector.0.is_empty() && matching::selects(selector, other.labels())) {
                domains.add(node, count);
            }
        }
    }

    pub fn filter(&self, node: usize, reasons: &mut Vec<Reason<'a>>) {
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

    pub fn score(&self, feasible: &[usize]) -> Option<Vec<i64>> {
        self.soft.first()?;
        let is_scored =
            |node: usize| !self.needs_every_key || self.soft.iter().all(|domains| domains.nodes[node].0.is_some());
        let scored = || feasible.iter().copied().filter(|node| is_scored(*node));
        let is_by_host = |domains: &Domains<'_>| &*domains.constraint.topology_key == HOSTNAME_LABEL;
        let size = |domains: &Domains<'_>| {
            if is_by_host(domains) {
                scored().count()
            } else {
                scored().map(|node| domains.nodes[node].0).collect::<BTreeSet<_>>().len()
            }
        };
        let weights: Vec<f64> = self.soft.iter().map(|domains| ((size(domains) + 2) as f64).ln()).collect();
        let raw = |node: usize| {
            let terms = self.soft.iter().zip(&weights).filter_map(|(domains, weight)| {
                let count =
                    domains.count(node).map(|count| if is_by_host(domains) { domains.on_node[node] } else { count })?;
                Some(count as f64 * weight + (domains.constraint.max_skew - 1) as f64)
            });
            terms.sum::<f64>().round() as i64
        };
        let raws: Vec<_> = feasible.iter().map(|node| is_scored(*node).then(|| raw(*node))).collect();
        let (least, most) = (*raws.iter().flatten().min().unwrap_or(&0), *raws.iter().flatten().max().unwrap_or(&0));
        Some(
            raws.into_iter()
                .map(|raw| raw.map_or(0, |raw| (100 * (most + least - raw)).checked_div(most).unwrap_or(100)))
                .collect(),
        )
    }
}

impl<'a> Domains<'a> {
    fn new(
        scheduler: Scheduler<'a>,
        pod: &Pod,
        constraint: &'a SpreadConstraint,
        has_keys: &dyn Fn(usize) -> bool,
    ) -> Self {
        let placement = &pod.spec.placement;
        let (mut names, mut counts, mut nodes) = (BTreeMap::new(), Vec::new(), Vec::new());
        for (index, node) in scheduler.nodes.iter().map(|node| &node.written).enumerate() {
            let is_counted = has_keys(index)
                && !(constraint.honors_node_affinity
                    && !(matching::unmet_node_selector(placement, node).next().is_none()
                        && matching::matches_node_affinity(placement, node)))
                && !(constraint.honors_taints && matching::untolerated(&placement.tolerations, node).next().is_some());
            let domain =
                node.meta.labels.get(&constraint.topology_key).map(|name| *names.entry(name).or_insert(counts.len()));
            counts.resize(names.len(), None);
            if let Some(domain) = domain.filter(|_| is_counted) {
                counts[domain] = Some(0);
            }
            nodes.push((domain, is_counted));
        }
        Self { constraint, on_node: vec![0; nodes.len()], nodes, counts, fewest: Cell::new(None) }
    }

    fn add(&mut self, node: usize, count: i64) {
        self.on_node[node] += count;
        if let (Some(domain), true) = self.nodes[node] {
            self.counts[domain] = self.counts[domain].map(|total| total + count);
            self.fewest.set(None);
        }
    }

    /// `None` if the node lacks the label.
    fn count(&self, node: usize) -> Option<i64> {
        self.nodes[node].0.map(|domain| self.counts[domain].unwrap_or(0))
    }

    /// With fewer domains than `minDomains`, an empty one is imagined.
    fn fewest(&self) -> i64 {
        let counts = || self.counts.iter().flatten().copied();
        let fewest = self
            .fewest
            .get()
            .unwrap_or_else(|| counts().min().filter(|_| counts().count() >= self.constraint.min_domains).unwrap_or(0));
        self.fewest.set(Some(fewest));
        fewest
    }
}
