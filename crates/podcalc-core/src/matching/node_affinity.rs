//! `nodeSelector` and required node affinity.

use super::holds;
use crate::model::{Name, Node, NodeSelectorTerm, Placement, Requirement, Spanned};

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
pub fn matches_term(term: &NodeSelectorTerm, node: &Node) -> bool {
    !(term.expressions.is_empty() && term.fields.is_empty()) && unmet_requirements(term, node).next().is_none()
}

pub fn unmet_requirements<'a>(term: &'a NodeSelectorTerm, node: &Node) -> impl Iterator<Item = &'a Requirement> {
    let field = |key: &str| (key == "metadata.name").then_some(&node.meta.name);
    let labels =
        term.expressions.iter().filter(|requirement| !holds(requirement, node.meta.labels.get(&requirement.key)));
    labels.chain(term.fields.iter().filter(move |requirement| !holds(requirement, field(&requirement.key))))
}
