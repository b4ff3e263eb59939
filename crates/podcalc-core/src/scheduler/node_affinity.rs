//! NodeAffinity, which covers `nodeSelector` too.
//!
//! score = 100 × the weights of the preferred terms that match ÷ the most that any feasible node has

use super::scoring::{Candidate, normalized};
use super::{CycleState, NodeInfo, Reason};
use crate::ids::NodeId;
use crate::matching;
use crate::model::{Operator, Placement};
use crate::order::distinct;

pub fn filter<'a>(cycle: &CycleState<'a>, node: NodeId, _: &NodeInfo, reasons: &mut Vec<Reason<'a>>) {
    let (placement, node) = (&*cycle.pod.spec.placement, &cycle.scheduler.nodes[node].written);
    reasons.extend(matching::unmet_node_selector(placement, node).map(|(key, value)| Reason::NodeSelector(key, value)));
    reasons.extend((!matching::matches_node_affinity(placement, node)).then_some(Reason::NodeAffinity));
}

/// The only nodes that the scheduler looks at, in order, when every term names its nodes.
pub fn named_nodes(placement: &Placement) -> Option<Vec<&str>> {
    let terms = Some(&placement.node_affinity.as_ref()?.value).filter(|terms| !terms.is_empty())?;
    let mut named = Vec::new();
    for term in terms {
        let lists = term.fields.iter().filter(|field| &*field.key == "metadata.name" && field.operator == Operator::In);
        let names = lists.clone().next()?.values.iter();
        named.extend(names.filter(|name| lists.clone().all(|list| list.values.contains(name))).map(|name| &**name));
    }
    Some(distinct(named.into_iter()))
}

pub fn raw(cycle: &CycleState<'_>, node: NodeId) -> i64 {
    let (preferred, node) = (&cycle.pod.spec.placement.preferred_nodes, &cycle.scheduler.nodes[node].written);
    preferred.iter().filter(|(_, term)| matching::matches_term(term, node)).map(|(weight, _)| weight).sum()
}

pub fn score(cycle: &CycleState<'_>, candidates: &[Candidate]) -> Option<Vec<i64>> {
    cycle.pod.spec.placement.preferred_nodes.first().map(|_| normalized(cycle, candidates, raw))
}
