//! One pod's scheduling cycle: what the plugins work out beforehand, and the filters in their order.

use super::image_locality::ImageLocality;
use super::inter_pod_affinity::InterPodAffinity;
use super::node_resources_balanced_allocation::BalancedAllocation;
use super::node_resources_fit::NodeResourcesFit;
use super::pod_topology_spread::PodTopologySpread;
use super::scoring::{self, Weights};
use super::{NodeInfo, Reason, Scheduler, node_affinity, node_ports, taint_toleration};
use crate::admission::Pod;
use crate::ids::{Id, NodeId, WorkloadId};
use crate::model::{Profile, looks_beyond_its_namespace};

pub struct CycleState<'a> {
    pub(super) scheduler: Scheduler<'a>,
    pub(super) pod: &'a Pod,
    pub(super) profile: &'a Profile,
    pub(super) spread: PodTopologySpread<'a>,
    pub(super) affinity: InterPodAffinity<'a>,
    pub(super) fit: NodeResourcesFit<'a>,
    pub(super) balance: Option<BalancedAllocation<'a>>,
    pub(super) images: ImageLocality,
    pub(super) weights: Weights,
    filters: Vec<(Reach, Filter)>,
}

type Filter = for<'a> fn(&CycleState<'a>, NodeId, &NodeInfo, &mut Vec<Reason<'a>>);

/// Where the pods are that a filter looks at.
#[derive(Clone, Copy, PartialEq)]
enum Reach {
    Node,
    Domains,
}

/// Each adds its reasons, of which the scheduler reports only the first, except for resources.
const FILTERS: [(&str, Reach, Filter); 8] = [
    ("NodeUnschedulable", Reach::Node, taint_toleration::filter_cordoned),
    ("TaintToleration", Reach::Node, taint_toleration::filter),
    ("NodeAffinity", Reach::Node, node_affinity::filter),
    ("NodePorts", Reach::Node, node_ports::filter),
    ("NodeResourcesFit", Reach::Node, |cycle, node, info, reasons| {
        cycle.fit.filter(&cycle.scheduler.nodes[node], info, reasons)
    }),
    ("PodTopologySpread", Reach::Domains, |cycle, node, _, reasons| cycle.spread.filter(node, reasons)),
    ("InterPodAffinity", Reach::Domains, |cycle, node, _, reasons| cycle.affinity.filter(node, reasons)),
    ("NodeDeclaredFeatures", Reach::Node, declared_features),
];

/// Like upstream's PreFilter, this skips a filter that has nothing to check.
fn is_skipped(filter: &str, pod: &Pod) -> bool {
    let placement = &pod.spec.placement;
    match filter {
        "NodeAffinity" => placement.node_selector.is_empty() && placement.node_affinity.is_none(),
        "NodePorts" => placement.host_ports.is_empty(),
        "NodeDeclaredFeatures" => pod.spec.restarts_all_containers.is_none(),
        _ => false,
    }
}

fn declared_features<'a>(cycle: &CycleState<'a>, node: NodeId, _: &NodeInfo, reasons: &mut Vec<Reason<'a>>) {
    let is_lacking =
        cycle.scheduler.features.node_declared_features && !cycle.scheduler.nodes[node].written.restarts_all_containers;
    reasons.extend(cycle.pod.spec.restarts_all_containers.filter(|_| is_lacking).map(Reason::MissingFeature));
}

impl<'a> CycleState<'a> {
    pub fn new(scheduler: Scheduler<'a>, workload: WorkloadId, infos: &[NodeInfo]) -> Self {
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
            fit: NodeResourcesFit::new(pod, profile, scheduler.features),
            balance: BalancedAllocation::new(pod, profile, scheduler.features),
            images: ImageLocality::new(scheduler, pod),
            weights: scoring::weights(profile),
            filters: FILTERS
                .into_iter()
                .filter(|(name, ..)| profile.filters_with(name) && !is_skipped(name, pod))
                .map(|(_, reach, filter)| (reach, filter))
                .collect(),
        };
        cycle.account_for_all(infos);
        cycle
    }

    fn account_for_all(&mut self, infos: &[NodeInfo]) {
        let looks_at_pods = self.spread.has_constraints() || self.affinity.has_terms;
        // A workload has pods on many nodes, so whether they matter is asked once. A plain pod meets too few for that to pay.
        let mut matters = if looks_at_pods { self.out_of_reach() } else { Vec::new() };
        for (node, info) in NodeId::enumerate(infos.iter()).filter(|(_, info)| looks_at_pods || info.has_affinity) {
            for holding in &info.holdings {
                let other = &self.scheduler.pods[holding.pod];
                let has_terms = self.affinity.has_terms || info.has_affinity;
                let ask = || self.spread.counts(other) || (has_terms && self.affinity.concerns(other));
                if matters.get_mut(holding.pod.index()).is_none_or(|known| *known.get_or_insert_with(ask)) {
                    self.account(node, holding.pod, holding.count as i64);
                }
            }
        }
    }

    /// For each workload, `Some(false)` if its namespace alone shows that it does not matter to this pod.
    fn out_of_reach(&self) -> Vec<Option<bool>> {
        let (workload, namespaced) = (&self.pod.workload, self.scheduler.inventory.namespaced());
        let mut matters = vec![(!looks_beyond_its_namespace(workload)).then_some(false); self.scheduler.pods.len()];
        for index in namespaced.get(workload.namespace()).workloads.iter().chain(&namespaced.far_reaching) {
            matters[*index] = None;
        }
        matters
    }

    /// Takes in that pods of a workload have come to a node, or with a negative count, left it.
    pub(super) fn account(&mut self, node: NodeId, workload: WorkloadId, count: i64) {
        let other = &self.scheduler.pods[workload];
        self.spread.account(node, other, count);
        self.affinity.account(node, other, count);
    }

    /// What the scheduler says of a node: the word of the first filter that fails.
    pub(super) fn status(&self, node: NodeId, info: &NodeInfo) -> Vec<Reason<'a>> {
        let mut reasons = Vec::new();
        for (_, filter) in &self.filters {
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
    pub fn reasons(&self, node: NodeId, info: &NodeInfo) -> Vec<Reason<'a>> {
        let mut reasons = Vec::new();
        self.filters.iter().for_each(|(_, filter)| filter(self, node, info, &mut reasons));
        reasons
    }

    pub(super) fn fits(&self, node: NodeId, info: &NodeInfo) -> bool {
        self.status(node, info).is_empty()
    }

    /// Every plugin gives both pods the same answer, because they ask for the same resources and for nothing else.
    pub(super) fn judges_like(&self, other: &Self) -> bool {
        let is_plain = |cycle: &Self| {
            ["NodeAffinity", "NodePorts", "NodeDeclaredFeatures"].iter().all(|filter| is_skipped(filter, cycle.pod))
                && cycle.pod.spec.placement.preferred_nodes.is_empty()
                && !cycle.spread.has_constraints()
                && cycle.affinity.is_idle()
        };

        is_plain(self)
            && is_plain(other)
            && std::ptr::eq(self.profile, other.profile)
            && (&self.fit, &self.balance, &self.images) == (&other.fit, &other.balance, &other.images)
            && self.pod.spec.placement.tolerations == other.pod.spec.placement.tolerations
    }

    pub(super) fn fits_the_node(&self, node: NodeId, info: &NodeInfo) -> bool {
        self.passes(Reach::Node, node, info)
    }

    pub(super) fn fits_the_domains(&self, node: NodeId, info: &NodeInfo) -> bool {
        self.passes(Reach::Domains, node, info)
    }

    fn passes(&self, wanted: Reach, node: NodeId, info: &NodeInfo) -> bool {
        let mut reasons = Vec::new();
        self.filters.iter().filter(|(reach, _)| *reach == wanted).all(|(_, filter)| {
            filter(self, node, info, &mut reasons);
            reasons.is_empty()
        })
    }

    pub fn feasible(&self, infos: &[NodeInfo]) -> Vec<NodeId> {
        NodeId::all(infos.len()).filter(|node| self.fits(*node, &infos[*node])).collect()
    }

    /// A pod that is behind an anti-affinity reason, as its workload and the term that names it.
    pub fn rival(
        &self,
        reason: &Reason<'a>,
        node: NodeId,
        infos: &[NodeInfo],
    ) -> Option<(WorkloadId, podcalc_yaml::Span)> {
        self.affinity.rival(reason, node, infos)
    }
}
