//! How one new pod of a workload fits each node, and how many of its replicas get one.

use std::borrow::Cow;

use super::Facts;
use super::caveats::unchecked_constraints;
use crate::admission::Pod;
use crate::ids::{Id, NodeId, WorkloadId};
use crate::model::{Detail, WorkloadKind};
use crate::node::Node;
use crate::order::Order;
use crate::quantity::{self, CPU, MEMORY, Quantity};
use crate::rollout::Occasion;
use crate::scheduler::{
    Feasibility, FeasibilityCache, NodeDiagnoser, NodeInfo, Reason, ReasonExplanation, Reasons, ResourceFit, Room,
    ScheduleResult, Scheduler, Snapshot, resource_fits,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FitVerdict {
    NoNodes,
    /// The pod has a `nodeName`, so the scheduler has no say.
    Bound(BoundState),
    /// Autopilot or Fargate starts a node for it, unless it refuses the pod.
    Hosted {
        is_refused: bool,
    },
    Fits {
        feasible_nodes: usize,
    },
    /// Every replica has a node, though one new pod would find none, or might not.
    AllPlaced,
    /// A node would take one pod alone, or has taken some, but not every replica gets one.
    PartlyPlaced,
    /// The API server refuses every replica, so what the nodes say is only what would happen otherwise.
    Refused,
    Preempts,
    /// No node would take it, even if every other pod left and every node were healthy and uncordoned.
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
    pub replicas: Replicas,
    /// The pod has a constraint that podcalc could not check, so a node that passes every filter may still refuse it.
    pub is_unchecked: bool,
}

/// What becomes of a workload's pods once the whole input is placed.
#[derive(Clone, Copy, Debug)]
pub struct Replicas {
    pub placed: u64,
    pub pending: u64,
    /// The API server refuses them, so they never reach the scheduler.
    pub refused: u64,
    /// They went with a lost node, and nothing makes them again.
    pub lost: u64,
    /// Every one is a pasted pod with a `nodeName`, so where they are is known and not predicted.
    pub are_bound: bool,
    /// The first pasted pod of this controller that is Pending.
    pub pending_pod: Option<WorkloadId>,
}

impl Replicas {
    fn of(facts: &Facts, workload: WorkloadId) -> Self {
        let pod = &facts.pods()[workload];
        let counts = facts.placement_counts[workload];
        let mut replicas = Self {
            placed: counts.placed,
            pending: counts.pending,
            refused: pod.refused_pods(),
            lost: counts.lost,
            are_bound: counts.placed > 0 && pod.own_pods() == 0,
            pending_pod: None,
        };
        for (id, other) in WorkloadId::enumerate(facts.pods()) {
            if other.own_pods() == 0 || facts.is_bound(other) || !is_controlled_by(facts, other, workload) {
                continue;
            }
            replicas.are_bound = false;
            if facts.placement.placement_counts[id].pending > 0 {
                replicas.pending_pod.get_or_insert(id);
            }
        }
        replicas
    }

    pub fn total(&self) -> u64 {
        self.placed + self.pending + self.refused + self.lost
    }
}

fn is_controlled_by(facts: &Facts, pod: &Pod, controller: WorkloadId) -> bool {
    pod.count.controller.is_some_and(|own| own == controller || is_controlled_by(facts, &facts.pods()[own], controller))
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
    /// `None` for a node that does not take the pod.
    pub room: Option<Room>,
}

/// The scheduler's first attempt for one new pod. `None` for a bound pod, and on Autopilot or Fargate.
pub fn schedule_one(facts: &Facts, workload: WorkloadId) -> Option<ScheduleResult> {
    first_attempt(facts, workload, |scheduler, id, snapshot, cache| scheduler.schedule_pod_with(id, snapshot, cache))
}

/// The same without the nodes' names and scores, which in a large cluster take nearly all of the time.
pub fn feasibility(facts: &Facts, workload: WorkloadId) -> Option<Feasibility> {
    first_attempt(facts, workload, |scheduler, id, snapshot, cache| scheduler.feasibility(id, snapshot, cache))
}

fn first_attempt<T>(
    facts: &Facts,
    workload: WorkloadId,
    attempt: fn(Scheduler<'_>, WorkloadId, &Snapshot, &FeasibilityCache) -> T,
) -> Option<T> {
    let pod = &facts.pods()[workload];
    if facts.is_bound(pod) || pod.skips_pasted_nodes() {
        return None;
    }
    Some(match facts.nodes_before(workload) {
        Cow::Borrowed(before) => attempt(facts.scheduler(), workload, before, &facts.feasibility_before),
        Cow::Owned(own) => attempt(facts.scheduler(), workload, &own, &FeasibilityCache::default()),
    })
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
                let room = if verdict == NodeFitVerdict::Fits { room(pod, &diagnoser, *node) } else { None };
                explained_nodes.push(NodeFit { node: *node, verdict, reasons, room });
            }
        }
        let replicas = Replicas::of(facts, workload);
        let is_unchecked = result.is_some() && (has_unchecked_constraint(facts, pod) || diagnoser.is_unsure());
        let verdict = match &result {
            Some(result) if are_pods_outdated(facts, workload) && result.feasible.is_empty() => {
                verdict_of_result(result, &nodes)
            }
            Some(result) => with_replicas(verdict_of_result(result, &nodes), replicas, is_unchecked),
            None if facts.is_bound(pod) => FitVerdict::Bound(bound_state(pod, ranked_nodes.first())),
            None if pod.skips_pasted_nodes() => FitVerdict::Hosted { is_refused: pod.is_refused_by_platform() },
            None => FitVerdict::NoNodes,
        };
        let is_crowded_out =
            nodes.iter().flat_map(|(_, reasons)| reasons).any(|reason| is_taken_by_other_pods(&**reason));
        Self { verdict, result, ranked_nodes, explained_nodes, is_crowded_out, replicas, is_unchecked }
    }

    /// The verdict would be good, but it rests on a constraint that podcalc could not check.
    pub fn is_in_doubt(&self) -> bool {
        let is_good = matches!(self.verdict, FitVerdict::Fits { .. } | FitVerdict::AllPlaced);
        is_good && self.is_unchecked && !self.replicas.are_bound
    }

    pub fn finds_no_node(&self) -> bool {
        self.result.as_ref().is_some_and(|result| result.feasible.is_empty())
    }
}

fn room(pod: &Pod, diagnoser: &NodeDiagnoser<'_>, node: NodeId) -> Option<Room> {
    if pod.workload.kind == WorkloadKind::DaemonSet {
        return Some(Room { pods: 1, then: "the DaemonSet needs no more on it".into() });
    }
    // A bound pod is on its node whatever its spread constraints say.
    diagnoser.room(node).map(|room| Room { pods: room.pods.max(1), ..room })
}

/// The caveats say which constraint it is.
fn has_unchecked_constraint(facts: &Facts, pod: &Pod) -> bool {
    let placement = &pod.spec.placement;
    let minds_other_pods = !placement.anti_affinity.required.is_empty()
        || !placement.host_ports.is_empty()
        || placement.spread.iter().any(|constraint| constraint.is_hard);
    // A row of `kubectl describe node` shows no ports, and has labels only if its controller was pasted.
    let has_unknown_neighbours = facts.pods().iter().any(|other| {
        other.workload.meta.detail == Detail::Totals && other.count.controller.is_none() && other.own_pods() > 0
    });
    pod.workload.meta.detail != Detail::Manifest
        || facts.scheduler().own_profile(pod).is_none()
        || (minds_other_pods && has_unknown_neighbours)
        || !unchecked_constraints(facts, pod).is_empty()
}

/// Its pods on the nodes are those from before an update that stalls, so they say nothing of the new template.
fn are_pods_outdated(facts: &Facts, workload: WorkloadId) -> bool {
    let is_stalled = facts.rollout(workload).is_some_and(|it| it.occasion == Occasion::Update && !it.completes());
    is_stalled && !facts.updates.contains_key(&workload)
}

/// What becomes of the replicas outranks what would become of one more pod.
fn with_replicas(of_one_pod: FitVerdict, replicas: Replicas, is_unchecked: bool) -> FitVerdict {
    if replicas.refused > 0 && replicas.refused == replicas.total() {
        return FitVerdict::Refused;
    }
    let fits = matches!(of_one_pod, FitVerdict::Fits { .. });
    if replicas.placed < replicas.total() {
        return if fits || replicas.placed > 0 { FitVerdict::PartlyPlaced } else { of_one_pod };
    }
    if replicas.placed > 0 && (!fits || (is_unchecked && replicas.are_bound)) {
        return FitVerdict::AllPlaced;
    }
    of_one_pod
}

fn reasons_by_node<'a>(facts: &Facts, pod: &Pod, diagnoser: &'a NodeDiagnoser<'_>) -> Vec<(NodeId, Reasons<'a>)> {
    if !facts.is_bound(pod) && !pod.skips_pasted_nodes() {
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
pub(super) struct Distance {
    rules_in_the_way: usize,
    short_resources: usize,
    /// The sum of each shortfall as a share of the request, in millionths.
    shortfall: u64,
}

impl Distance {
    pub fn of(reasons: &Reasons<'_>) -> Self {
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

pub(super) fn is_only_about_room(reasons: &Reasons<'_>) -> bool {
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
