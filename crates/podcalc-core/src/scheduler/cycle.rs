//! One pod's scheduling cycle: what the plugins work out beforehand, and the filters in their order.

use super::inter_pod_affinity::InterPodAffinity;
use super::pod_topology_spread::PodTopologySpread;
use super::{NodeInfo, Reason, Scheduler, node_affinity, node_ports, node_resources_fit, taint_toleration};
use crate::admission::Pod;
use crate::model::Profile;

pub struct Cycle<'a> {
    pub(super) scheduler: Scheduler<'a>,
    pub(super) pod: &'a Pod,
    pub(super) profile: &'a Profile,
    pub(super) spread: PodTopologySpread<'a>,
    pub(super) affinity: InterPodAffinity<'a>,
    filters: Vec<Filter>,
}

type Filter = for<'a> fn(&Cycle<'a>, usize, &NodeInfo, &mut Vec<Reason<'a>>);

/// Each adds its reasons, of which the scheduler reports only the first, except for resources.
const FILTERS: [(&str, Filter); 8] = [
    ("NodeUnschedulable", taint_toleration::filter_cordoned),
    ("TaintToleration", taint_toleration::filter),
    ("NodeAffinity", node_affinity::filter),
    ("NodePorts", node_ports::filter),
    ("NodeResourcesFit", node_resources_fit::filter),
    ("PodTopologySpread", |cycle, node, _, reasons| cycle.spread.filter(node, reasons)),
    ("InterPodAffinity", |cycle, node, _, reasons| cycle.affinity.filter(node, reasons)),
    ("NodeDeclaredFeatures", declared_features),
];

fn declared_features<'a>(cycle: &Cycle<'a>, node: usize, _: &NodeInfo, reasons: &mut Vec<Reason<'a>>) {
    let is_lacking =
        cycle.scheduler.switches.node_declared_features && !cycle.scheduler.nodes[node].written.restarts_all_containers;
    reasons.extend(cycle.pod.spec.restarts_all_containers.filter(|_| is_lacking).map(Reason::MissingFeature));
}

impl<'a> Cycle<'a> {
    pub fn new(scheduler: Scheduler<'a>, workload: usize, infos: &[NodeInfo]) -> Self {
        Self::of(scheduler, &scheduler.pods[workload], infos)
    }

    /// For a pod that need not be in the input.
    pub fn of(scheduler: Scheduler<'a>, pod: &'a Pod, infos: &[NodeInfo]) -> Self {
        let profile = scheduler.profile(pod);
        let mut cycle = Self {
            scheduler,
            pod,
            profile,
            spread: PodTopologySpread::new(scheduler, pod, profile),
            affinity: InterPodAffinity::new(scheduler, pod, profile),
            filters: FILTERS
                .into_iter()
                .filter(|(name, _)| profile.filters_with(name))
                .map(|(_, filter)| filter)
                .collect(),
        };
        for (node, info) in infos.iter().enumerate() {
            for holding in &info.holdings {
                cycle.account(node, holding.pod, holding.count as i64);
            }
        }
        cycle
    }

    /// Takes in that pods of a workload have come to a node, or with a negative count, left it.
    pub(super) fn account(&mut self, node: usize, workload: usize, count: i64) {
        let other = &self.scheduler.pods[workload];
        self.spread.account(node, other, count);
        self.affinity.account(node, other, count);
    }

    /// What the scheduler says of a node: the word of the first filter that fails.
    pub(super) fn status(&self, node: usize, info: &NodeInfo) -> Vec<Reason<'a>> {
        let mut reasons = Vec::new();
        for filter in &self.filters {
            filter(self, node, info, &mut reasons);
            match reasons.first() {
                None => continue,
                Some(Reason::Resource(_)) => {}
                Some(_) => reasons.truncate(1),
            }
            break;
        }
        reasons
    }

    /// Every reason, from every filter.
    pub fn reasons(&self, node: usize, info: &NodeInfo) -> Vec<Reason<'a>> {
        let mut reasons = Vec::new();
        self.filters.iter().for_each(|filter| filter(self, node, info, &mut reasons));
        reasons
    }

    pub(super) fn fits(&self, node: usize, info: &NodeInfo) -> bool {
        self.status(node, info).is_empty()
    }

    pub fn feasible(&self, infos: &[NodeInfo]) -> Vec<usize> {
        (0..infos.len()).filter(|node| self.fits(*node, &infos[*node])).collect()
    }

    /// A pod that is behind an anti-affinity reason, as its workload and the term that names it.
    pub fn rival(&self, reason: &Reason<'a>, node: usize, infos: &[NodeInfo]) -> Option<(usize, crate::source::Span)> {
        self.affinity.rival(reason, node, infos)
    }
}
