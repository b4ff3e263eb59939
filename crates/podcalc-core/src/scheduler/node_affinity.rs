//! NodeAffinity, which covers `nodeSelector` too.
//!
//! score = 100 × the weights of the preferred terms that match ÷ the most that any feasible node has

use std::collections::BTreeSet;

use super::scoring::normalized;
use super::{Cycle, NodeInfo, Reason};
use crate::matching;
use crate::model::{NodeSelectorTerm, Operator, Placement};

pub fn filter<'a>(cycle: &Cycle<'a>, node: usize, _: &NodeInfo, reasons: &mut Vec<Reason<'a>>) {
    let (placement, node) = (&*cycle.pod.spec.placement, &cycle.scheduler.nodes[node].written);
    reasons.extend(matching::unmet_node_selector(placement, node).map(|(key, value)| Reason::NodeSelector(key, value)));
    reasons.extend((!matching::matches_node_affinity(placement, node)).then_some(Reason::NodeAffinity));
}

/// The only nodes that the scheduler looks at, when every term names its nodes.
pub fn named_nodes(placement: &Placement) -> Option<BTreeSet<&str>> {
    fn of_term(term: &NodeSelectorTerm) -> Option<BTreeSet<&str>> {
        let lists = term.fields.iter().filter(|field| &*field.key == "metadata.name" && field.operator == Operator::In);
        lists.map(|field| field.values.iter().map(|name| &**name).collect::<BTreeSet<_>>()).reduce(|a, b| &a & &b)
    }
    let terms = Some(&placement.node_affinity.as_ref()?.value).filter(|terms| !terms.is_empty())?;
    Some(terms.iter().map(of_term).collect::<Option<Vec<_>>>()?.into_iter().flatten().collect())
}

pub fn score(cycle: &Cycle<'_>, feasible: &[usize], _: &[NodeInfo]) -> Option<Vec<i64>> {
    let preferred = Some(&cycle.pod.spec.placement.preferred_nodes).filter(|terms| !terms.is_empty())?;
    let weight = |node: &usize| {
        preferred
            .iter()
            .filter(|(_, term)| matching::matches_term(term, &cycle.scheduler.nodes[*node].written))
            .map(|(weight, _)| weight)
            .sum()
    };
    Some(normalized(feasible.iter().map(weight).collect()))
}
