//! `nodeSelector` and required node affinity.

use crate::model::{Name, Node, NodeSelectorTerm, Operator, Placement, Requirement, Spanned};

/// The entries of the pod's `nodeSelector` that the node's labels do not meet.
pub fn unmet_node_selector<'a>(
    placement: &'a Placement,
    node: &Node,
) -> impl Iterator<Item = (&'a Name, &'a Spanned<Name>)> {
    placement.node_selector.iter().filter(|(key, wanted)| node.meta.labels.get(key) != Some(&wanted.value))
}

pub fn matches_node_affinity(placement: &Placement, node: &Node) -> bool {
    placement.node_affinity.as_ref().is_none_or(|terms| terms.value.iter().any(|term| matches_term(term, node)))
}

/// An empty term matches nothing.
fn matches_term(term: &NodeSelectorTerm, node: &Node) -> bool {
    let field = |key: &str| (key == "metadata.name").then_some(&node.meta.name);
    !(term.expressions.is_empty() && term.fields.is_empty())
        && term.expressions.iter().all(|requirement| holds(requirement, node.meta.labels.get(&requirement.key)))
        && term.fields.iter().all(|requirement| holds(requirement, field(&requirement.key)))
}

fn holds(requirement: &Requirement, value: Option<&Name>) -> bool {
    let is_listed = || value.is_some_and(|value| requirement.values.contains(value));
    let compared = || match &requirement.values[..] {
        [bound] => Some(value?.parse::<i64>().ok()?.cmp(&bound.parse().ok()?)),
        _ => None,
    };
    match requirement.operator {
        Operator::In => is_listed(),
        Operator::NotIn => !is_listed(),
        Operator::Exists => value.is_some(),
        Operator::DoesNotExist => value.is_none(),
        Operator::Gt => compared().is_some_and(|order| order.is_gt()),
        Operator::Lt => compared().is_some_and(|order| order.is_lt()),
    }
}
