//! How one new pod of a workload fits each node, and the smallest change that would let it in.

use podcalc_yaml::Markup;

use super::Facts;
use crate::admission::Pod;
use crate::ids::{Id, NodeId, WorkloadId};
use crate::node::Node;
use crate::order::Order;
use crate::quantity::{self, CPU, MEMORY, Quantity};
use crate::scheduler::{
    NodeDiagnoser, NodeInfo, Reason, ReasonExplanation, Reasons, ResourceFit, ScheduleResult, resource_fits,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FitVerdict {
    NoNodes,
    /// The pod has a `nodeName`, so the scheduler has no say.
    Bound(BoundState),
    Fits {
        feasible_nodes: usize,
    },
    Preempts,
    /// No node would take it, even if every other pod left.
    NeverFits,
    /// Only the requests of other pods are in its way.
    FullNow,
    /// Some node is closed to it by a rule, and some other only for now.
    Blocked,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BoundState {
    NodeNotPasted,
    Finished,
    HasRoom,
    NoRoom,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NodeFitVerdict {
    Fits,
    /// The pod is larger than the node.
    NeverFits,
    /// A rule would stand in the way however many pods left the node.
    RuledOut,
    FullNow,
    BlockedNow,
}

pub struct PodFit {
    pub verdict: FitVerdict,
    /// `None` for a bound pod, and without nodes.
    pub result: Option<ScheduleResult>,
    /// The best come first, and then the nearest misses. A bound pod has only its own node.
    pub ranked_nodes: Vec<RankedNode>,
    /// The first of those, with their reasons in words.
    pub explained_nodes: Vec<NodeFit>,
    /// Some node is short of CPU or memory only because of what other pods request.
    pub is_crowded_out: bool,
}

#[derive(Clone, Copy)]
pub struct RankedNode {
    pub node: NodeId,
    pub verdict: NodeFitVerdict,
}

pub struct NodeFit {
    pub node: NodeId,
    pub verdict: NodeFitVerdict,
    pub reasons: Vec<ReasonExplanation>,
}

/// The scheduler's first attempt for one new pod. `None` for a bound pod.
pub fn schedule_one(facts: &Facts, workload: WorkloadId) -> Option<ScheduleResult> {
    if facts.is_bound(&facts.pods()[workload]) {
        return None;
    }
    let scheduler = facts.scheduler();
    Some(scheduler.schedule_pod(workload, &scheduler.without_own_pods(workload, &facts.placement.before)))
}

impl PodFit {
    /// It judges every node, and explains no more than `most_explained` of them.
    pub fn of(facts: &Facts, workload: WorkloadId, most_explained: usize) -> Self {
        let pod = &facts.pods()[workload];
        let snapshot = facts.scheduler().without_own_pods(workload, &facts.placement.before);
        let diagnoser = facts.scheduler().diagnose(workload, &snapshot);
        let result = if facts.nodes.is_empty() { None } else { schedule_one(facts, workload) };

        let mut nodes = reasons_by_node(facts, pod, &diagnoser);
        let score_ranks = score_ranks(facts, result.as_ref());
        nodes.order_by_cached_key(|(node, reasons)| (Distance::of(reasons), score_ranks[*node]));

        let mut ranked_nodes = Vec::new();
        let mut explained_nodes = Vec::new();
        for (node, reasons) in &nodes {
            let verdict = node_verdict(reasons);
            ranked_nodes.push(RankedNode { node: *node, verdict });
            if explained_nodes.len() < most_explained {
                let reasons = reasons.iter().map(|reason| diagnoser.explain(*node, &**reason)).collect();
                explained_nodes.push(NodeFit { node: *node, verdict, reasons });
            }
        }
        let verdict = match &result {
            Some(result) => verdict_of_result(result, &nodes),
            None if facts.is_bound(pod) => FitVerdict::Bound(bound_state(pod, ranked_nodes.first())),
            None => FitVerdict::NoNodes,
        };
        let is_crowded_out =
            nodes.iter().flat_map(|(_, reasons)| reasons).any(|reason| is_taken_by_other_pods(&**reason));
        Self { verdict, result, ranked_nodes, explained_nodes, is_crowded_out }
    }

    pub fn finds_no_node(&self) -> bool {
        self.result.as_ref().is_some_and(|result| result.feasible.is_empty())
    }

    /// The node that the pod misses most narrowly, and the steps that would let it in there.
    pub fn smallest_change(&self) -> Option<(NodeId, Vec<Markup>)> {
        if !self.finds_no_node() {
            return None;
        }
        let nearest = self.explained_nodes.first()?;
        let mut steps: Vec<Markup> = nearest.reasons.iter().map(|reason| reason.remedy.clone()).collect();
        steps.dedup();
        Some((nearest.node, steps))
    }
}

fn reasons_by_node<'a>(facts: &Facts, pod: &Pod, diagnoser: &'a NodeDiagnoser<'_>) -> Vec<(NodeId, Reasons<'a>)> {
    if !facts.is_bound(pod) {
        return NodeId::all(facts.nodes.len()).map(|node| (node, diagnoser.reasons(node))).collect();
    }
    let Some(node) = facts.assigned_node(pod) else { return Vec::new() };
    let mut reasons = diagnoser.reasons(node);
    // The kubelet runs a bound pod whatever the scheduler would have said, if it has room.
    reasons.retain(|reason| reason.shortfall().is_some());
    vec![(node, reasons)]
}

/// For each node, its place among the scores. A node that has no score comes last.
fn score_ranks(facts: &Facts, result: Option<&ScheduleResult>) -> Vec<usize> {
    let mut ranks = vec![usize::MAX; facts.nodes.len()];
    for (rank, score) in result.iter().flat_map(|result| &result.scores).enumerate() {
        ranks[score.node] = rank;
    }
    ranks
}

/// How far a node is from taking the pod. The fields are compared in this order.
#[derive(Default, PartialEq, Eq, PartialOrd, Ord)]
struct Distance {
    rules_in_the_way: usize,
    short_resources: usize,
    /// The sum of each shortfall as a share of the request, in millionths.
    shortfall: u64,
}

impl Distance {
    fn of(reasons: &Reasons<'_>) -> Self {
        const MILLIONTHS: f64 = 1e6;
        let mut distance = Self::default();
        for reason in reasons {
            let Some(fit) = reason.shortfall() else {
                distance.rules_in_the_way += 1;
                continue;
            };
            let share = (fit.needed - fit.free()).share_of(fit.needed);
            distance.short_resources += 1;
            distance.shortfall = distance.shortfall.saturating_add((share * MILLIONTHS) as u64);
        }
        distance
    }
}

fn node_verdict(reasons: &Reasons<'_>) -> NodeFitVerdict {
    if reasons.is_empty() {
        return NodeFitVerdict::Fits;
    }
    let is_about_room = is_only_about_room(reasons);
    if reasons.iter().any(|reason| reason.is_permanent()) {
        return if is_about_room { NodeFitVerdict::NeverFits } else { NodeFitVerdict::RuledOut };
    }
    if is_about_room { NodeFitVerdict::FullNow } else { NodeFitVerdict::BlockedNow }
}

fn is_only_about_room(reasons: &Reasons<'_>) -> bool {
    reasons.iter().all(|reason| reason.shortfall().is_some())
}

fn is_taken_by_other_pods(reason: &dyn Reason) -> bool {
    reason.shortfall().is_some_and(|fit| quantity::is_cpu_or_memory(fit.resource) && !fit.never_fits())
}

fn verdict_of_result(result: &ScheduleResult, nodes: &[(NodeId, Reasons<'_>)]) -> FitVerdict {
    if !result.feasible.is_empty() {
        return FitVerdict::Fits { feasible_nodes: result.feasible.len() };
    }
    if result.preemption.is_some() {
        return FitVerdict::Preempts;
    }
    if nodes.iter().all(|(_, reasons)| reasons.iter().any(|reason| reason.is_permanent())) {
        return FitVerdict::NeverFits;
    }
    if nodes.iter().all(|(_, reasons)| is_only_about_room(reasons)) {
        return FitVerdict::FullNow;
    }
    FitVerdict::Blocked
}

fn bound_state(pod: &Pod, own_node: Option<&RankedNode>) -> BoundState {
    let Some(own_node) = own_node else { return BoundState::NodeNotPasted };
    if pod.workload.status.finished {
        return BoundState::Finished;
    }
    if own_node.verdict == NodeFitVerdict::Fits { BoundState::HasRoom } else { BoundState::NoRoom }
}

/// What the pod needs against what the node has, in reading order. CPU and memory are there even if it needs none.
pub fn shown_resource_fits<'a>(pod: &'a Pod, node: &Node, info: &NodeInfo) -> Vec<ResourceFit<'a>> {
    let mut fits: Vec<_> = resource_fits(pod, node, info).collect();
    for resource in [CPU, MEMORY] {
        if fits.iter().all(|fit| fit.resource != resource) {
            fits.push(ResourceFit::new(resource, Quantity::ZERO, node, info));
        }
    }
    fits.order_by_key(|fit| quantity::reading_order(fit.resource));
    fits
}
