//! What all pods of the input come to, each counted once.

use std::collections::BTreeMap;

use super::{Facts, Verdict};
use crate::admission::Pod;
use crate::pod::Totals;

/// Of the unfinished pods that were pasted, and those that would be admitted.
#[derive(Debug, Default)]
pub struct PodTotals {
    pub pods: u64,
    pub requests: Totals,
    /// The sum of the limits that there are. It is no upper bound if some pods have none.
    pub limits: Totals,
    pub without_cpu_limit: u64,
    pub without_memory_limit: u64,
}

#[derive(Debug)]
pub struct InputTotals<'a> {
    pub all: PodTotals,
    pub by_namespace: BTreeMap<&'a str, PodTotals>,
    /// The pods that no node takes, or that are lost with their node. `None` if the input has no node to try them on.
    pub pending: Option<u64>,
    /// Some pods count only on the assumption that a class which was not pasted exists in the cluster.
    pub assumes_classes: bool,
    /// Nothing in the input shows that pods are missing from it.
    pub is_complete: bool,
}

impl PodTotals {
    fn add(&mut self, pod: &Pod) {
        let pods = pod.own_pods();
        self.pods += pods;
        self.requests.add(&pod.requests, pods);
        self.limits.add(&pod.limits, pods);
        self.without_cpu_limit += if pod.glance.has_cpu_limit { 0 } else { pods };
        self.without_memory_limit += if pod.glance.has_memory_limit { 0 } else { pods };
    }

    fn add_all(&mut self, other: &Self) {
        self.pods += other.pods;
        self.requests.add(&other.requests, 1);
        self.limits.add(&other.limits, 1);
        self.without_cpu_limit += other.without_cpu_limit;
        self.without_memory_limit += other.without_memory_limit;
    }
}

impl<'a> InputTotals<'a> {
    pub fn of(facts: &'a Facts) -> Self {
        let mut all = PodTotals::default();
        let mut by_namespace: BTreeMap<&str, PodTotals> = BTreeMap::new();
        let mut assumes_classes = false;
        let mut rest = facts.pods();
        for neighbours in facts.inventory.workloads.chunk_by(|a, b| a.meta.is_in_namespace_of(&b.meta)) {
            let mut of_neighbours = PodTotals::default();
            for pod in rest.split_off(..neighbours.len()).unwrap_or_default().iter().filter(|pod| pod.own_pods() > 0) {
                of_neighbours.add(pod);
                assumes_classes |= !pod.errors.is_empty() && pod.admitted > 0;
            }
            by_namespace.entry(neighbours[0].namespace()).or_default().add_all(&of_neighbours);
            all.add_all(&of_neighbours);
        }
        let is_complete = facts.unknowns.doubt(Verdict::Totals).is_none();
        Self { all, by_namespace, pending: pending_pods(facts), assumes_classes, is_complete }
    }
}

fn pending_pods(facts: &Facts) -> Option<u64> {
    if !facts.has_any_node() {
        return None;
    }
    Some(facts.placement.placement_counts.iter().map(|counts| counts.pending + counts.lost).sum())
}
