//! TaintToleration, and NodeUnschedulable, which treats a cordon as a taint.
//!
//! score = 100 - 100 × untolerated PreferNoSchedule taints ÷ the most that any feasible node has

use super::scoring::{Candidate, normalized};
use super::{CycleState, NodeInfo, Reason};
use crate::ids::NodeId;
use crate::matching;
use crate::model::{Effect, Node};

fn tainted<'a>(cycle: &CycleState<'a>, node: NodeId) -> Option<&'a Node> {
    Some(&cycle.scheduler.nodes[node]).filter(|node| node.is_tainted).map(|node| &*node.written)
}

pub fn filter_cordoned<'a>(cycle: &CycleState<'a>, node: NodeId, _: &NodeInfo, reasons: &mut Vec<Reason<'a>>) {
    let is_tolerated = || {
        matching::tolerates(
            &cycle.pod.spec.placement.tolerations,
            "node.kubernetes.io/unschedulable",
            "",
            Effect::NoSchedule,
        )
    };
    if let Some(node) = tainted(cycle, node) {
        reasons.extend(node.unschedulable.filter(|_| !is_tolerated()).map(Reason::Cordoned));
    }
}

pub fn filter<'a>(cycle: &CycleState<'a>, node: NodeId, _: &NodeInfo, reasons: &mut Vec<Reason<'a>>) {
    if let Some(node) = tainted(cycle, node) {
        reasons.extend(matching::untolerated(&cycle.pod.spec.placement.tolerations, node).map(Reason::Taint));
    }
}

/// How many of the node's PreferNoSchedule taints the pod does not tolerate.
pub fn raw(cycle: &CycleState<'_>, node: NodeId) -> i64 {
    let Some(node) = tainted(cycle, node) else { return 0 };
    let soft = node.taints.iter().filter(|taint| taint.effect == Effect::PreferNoSchedule);
    let tolerations = &cycle.pod.spec.placement.tolerations;
    soft.filter(|taint| !matching::tolerates(tolerations, &taint.key, &taint.value, taint.effect)).count() as i64
}

pub fn score(cycle: &CycleState<'_>, candidates: &[Candidate]) -> Option<Vec<i64>> {
    Some(normalized(cycle, candidates, raw).into_iter().map(|score| 100 - score).collect())
}
