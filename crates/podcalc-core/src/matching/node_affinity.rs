//! `nodeSelector` and node affinity.
//! Upstream: `k8s.io/component-helpers/scheduling/corev1/nodeaffinity/nodeaffinity.go`.

use super::requirement_matches;
use crate::model::{Name, Node, NodeSelectorTerm, Placement, Requirement, Spanned};

/// The only field that `matchFields` may name.
pub const NODE_NAME_FIELD: &str = "metadata.name";

/// The node meets both the pod's `nodeSelector` and its required node affinity.
#[doc(alias = "GetRequiredNodeAffinity", alias = "RequiredNodeAffinity.Match")]
pub fn required_node_affinity_matches(placement: &Placement, node: &Node) -> bool {
    unmet_node_selector(placement, node).next().is_none() && matches_node_affinity(placement, node)
}

/// The entries of the pod's `nodeSelector` that the node's labels do not meet.
pub fn unmet_node_selector<'a>(
    placement: &'a Placement,
    node: &Node,
) -> impl Iterator<Item = (&'a Name, &'a Spanned<Name>)> {
    placement.node_selector.iter().filter(|(key, wanted)| node.meta.labels.get(key) != Some(&wanted.value))
}

/// The pod has no required node affinity, or the node matches one of its terms.
#[doc(alias = "NodeSelector.Match")]
pub fn matches_node_affinity(placement: &Placement, node: &Node) -> bool {
    let Some(terms) = &placement.node_affinity else { return true };
    terms.value.iter().any(|term| matches_term(term, node))
}

/// An empty term matches no node.
#[doc(alias = "nodeSelectorTerm.match", alias = "isEmptyNodeSelectorTerm")]
pub fn matches_term(term: &NodeSelectorTerm, node: &Node) -> bool {
    if term.expressions.is_empty() && term.fields.is_empty() {
        return false;
    }
    unmet_requirements(term, node).next().is_none()
}

pub fn unmet_requirements<'a>(term: &'a NodeSelectorTerm, node: &Node) -> impl Iterator<Item = &'a Requirement> {
    let on_labels = term.expressions.iter().filter(|requirement| !label_matches(requirement, node));
    let on_fields = term.fields.iter().filter(|requirement| !field_matches(requirement, node));
    on_labels.chain(on_fields)
}

fn label_matches(requirement: &Requirement, node: &Node) -> bool {
    requirement_matches(requirement, node.meta.labels.get(&requirement.key))
}

fn field_matches(requirement: &Requirement, node: &Node) -> bool {
    let value = if &*requirement.key == NODE_NAME_FIELD { Some(&node.meta.name) } else { None };
    requirement_matches(requirement, value)
}
