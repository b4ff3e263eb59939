//! NodeAffinity: a node must meet the pod's `nodeSelector` and its required node affinity.
//!
//! score = 100 × the weights of the preferred terms that match ÷ the highest such sum of any feasible node
//!
//! Upstream: `pkg/scheduler/framework/plugins/nodeaffinity/node_affinity.go`.

use podcalc_yaml::{Markup, listed, markup, quoted};

use crate::matching::{self, NODE_NAME_FIELD};
use crate::model::{Name, NodeSelectorTerm, Operator, Placement, Requirement, Spanned};
use crate::node::Node;
use crate::order::distinct;
use crate::release::Features;
use crate::scheduler::Snapshot;
use crate::scheduler::framework::*;

pub const PLUGIN: Registration = Registration::named("NodeAffinity").pre_filter(pre_filter).score_weight(2);

const ERR_REASON_POD: &str = "node(s) didn't match Pod's node affinity/selector";
const ERR_REASON_CONFLICT: &str = "pod affinity terms conflict";

/// A label with one of these in it says what the pod cannot run without, so no other value will do.
const HARDWARE_WORDS: [&str; 5] = ["kubernetes.io/os", "kubernetes.io/arch", "gpu", "accelerator", "nvidia"];

struct NodeAffinity<'a> {
    placement: &'a Placement,
}

fn pre_filter<'a>(handle: Handle<'a>, _: &Snapshot) -> PluginState<'a> {
    let plugin = NodeAffinity { placement: &handle.pod.spec.placement };
    if plugin.skips_filter() && plugin.placement.preferred_nodes.is_empty() {
        return None;
    }
    Some(Box::new(plugin))
}

impl Plugin for NodeAffinity<'_> {
    /// If every term names its nodes, as a DaemonSet's pod does, the scheduler looks only at those.
    fn pre_filter_result(&self) -> PreFilterResult<'_> {
        let terms = match &self.placement.node_affinity {
            Some(terms) if !terms.value.is_empty() => &terms.value,
            _ => return PreFilterResult::AllNodes,
        };
        let mut names = Vec::new();
        for term in terms {
            let Some(names_in_term) = nodes_named_by(term) else { return PreFilterResult::AllNodes };
            names.extend(names_in_term);
        }
        if names.is_empty() {
            return PreFilterResult::Rejected(ERR_REASON_CONFLICT.into());
        }
        PreFilterResult::NodeNames(distinct(names.into_iter()))
    }

    fn skips_filter(&self) -> bool {
        self.placement.node_selector.is_empty() && self.placement.node_affinity.is_none()
    }

    fn filter<'r>(&'r self, NodeRef { node, .. }: NodeRef<'r>, status: &mut Status<'r>) {
        for (key, wanted) in matching::unmet_node_selector(self.placement, &node.object) {
            status.reject(UnmetNodeSelector { key, wanted });
        }
        if let Some(terms) = &self.placement.node_affinity
            && !matching::matches_node_affinity(self.placement, &node.object)
        {
            status.reject(UnmetAffinity { terms });
        }
    }

    fn pre_score(&mut self, _: &[Candidate]) -> bool {
        !self.placement.preferred_nodes.is_empty()
    }

    #[doc(alias = "PreferredSchedulingTerms.Score")]
    fn score(&self, NodeRef { node, .. }: NodeRef<'_>) -> i64 {
        let mut score = 0;
        for (weight, term) in &self.placement.preferred_nodes {
            if matching::matches_term(term, &node.object) {
                score += weight;
            }
        }
        score
    }

    fn normalize_score(&self, scores: &mut [NodeScore]) {
        default_normalize_score(scores);
    }

    fn fast_path(&self) -> FastPath {
        FastPath::ScoresBySignature
    }

    fn node_signature(&self, node: NodeRef<'_>, signature: &mut NodeSignature) {
        if !self.placement.preferred_nodes.is_empty() {
            signature.push(self.score(node));
        }
    }

    fn sign_pod(&self, signature: &mut PodSignature) -> bool {
        let Placement { node_selector, node_affinity, preferred_nodes, .. } = self.placement;
        signature.add((node_selector.len(), node_affinity.as_ref().map(|terms| terms.value.len())));
        for (key, wanted) in node_selector.iter() {
            signature.add((key, &wanted.value));
        }
        for term in node_affinity.iter().flat_map(|terms| &terms.value) {
            sign_term(term, signature);
        }
        for (weight, term) in preferred_nodes {
            signature.add(weight);
            sign_term(term, signature);
        }
        true
    }
}

fn sign_term(NodeSelectorTerm { expressions, fields }: &NodeSelectorTerm, signature: &mut PodSignature) {
    signature.add((expressions.len(), fields.len()));
    for requirement in expressions.iter().chain(fields) {
        signature.add((&requirement.key, requirement.operator as u8, &requirement.values));
    }
}

/// The names that are in every `metadata.name In` list of the term. `None` if it has no such list.
fn nodes_named_by(term: &NodeSelectorTerm) -> Option<Vec<&str>> {
    let mut lists = term.fields.iter().filter(|field| &*field.key == NODE_NAME_FIELD && field.operator == Operator::In);
    let mut names: Vec<&str> = lists.next()?.values.iter().map(|name| &**name).collect();
    for list in lists {
        names.retain(|name| list.values.iter().any(|listed| &**listed == *name));
    }
    Some(names)
}

struct UnmetNodeSelector<'a> {
    key: &'a Name,
    wanted: &'a Spanned<Name>,
}

impl UnmetNodeSelector<'_> {
    /// The node's own value, if the pod's looks like a mistake because no node has it.
    fn other_value<'n>(&self, ExplainContext { scheduler, pod, node, .. }: ExplainContext<'n>) -> Option<&'n Name> {
        let value = node.object.meta.labels.get(self.key)?;
        // A RuntimeClass can add to the selector.
        let is_in_manifest = pod.workload.spec.placement.node_selector.contains(self.key);
        let is_hardware = HARDWARE_WORDS.iter().any(|word| self.key.contains(word) || self.wanted.value.contains(word));
        let has_it = |node: &Node| node.object.meta.labels.get(self.key) == Some(&self.wanted.value);
        (is_in_manifest && !is_hardware && !scheduler.nodes.iter().any(has_it)).then_some(value)
    }

    fn remedy(&self, context: ExplainContext<'_>, label: &Markup) -> Remedy {
        let need = markup!["the label ", label];
        let Some(value) = self.other_value(context) else { return Remedy::NodeWith(need) };
        let relaxation = Relaxation::Select { key: self.key.clone(), from: self.wanted.clone(), to: value.clone() };
        Remedy::Relax { relaxation, or_node_with: need }
    }
}

impl Reason for UnmetNodeSelector<'_> {
    fn message(&self, _: &Features) -> String {
        ERR_REASON_POD.into()
    }

    fn explain(&self, context: ExplainContext<'_>) -> ReasonExplanation {
        let node = context.node;
        let label = quoted(&format!("{}={}", self.key, self.wanted.value));
        ReasonExplanation {
            text: markup!["The pod's node selector needs ", label, ", but ", what_the_node_has(node, self.key), "."],
            spans: vec![self.wanted.span, node.object.meta.labels_span],
            remedy: self.remedy(context, &label),
        }
    }

    fn is_permanent(&self) -> bool {
        true
    }
}

struct UnmetAffinity<'a> {
    terms: &'a Spanned<Vec<NodeSelectorTerm>>,
}

impl UnmetAffinity<'_> {
    /// The unmet requirements of the term that has the fewest. There are none if every term is empty.
    fn nearest_miss(&self, node: &Node) -> Vec<&Requirement> {
        let mut nearest: Vec<&Requirement> = Vec::new();
        for term in &self.terms.value {
            let unmet: Vec<_> = matching::unmet_requirements(term, &node.object).collect();
            if !unmet.is_empty() && (nearest.is_empty() || unmet.len() < nearest.len()) {
                nearest = unmet;
            }
        }
        nearest
    }

    fn need(&self, node: &Node) -> Markup {
        listed(self.nearest_miss(node).into_iter().map(describe_requirement))
    }
}

impl Reason for UnmetAffinity<'_> {
    fn message(&self, _: &Features) -> String {
        ERR_REASON_POD.into()
    }

    fn explain(&self, ExplainContext { node, .. }: ExplainContext<'_>) -> ReasonExplanation {
        let Some(unmet) = self.nearest_miss(node).first().copied() else {
            return ReasonExplanation {
                text: "The pod's node affinity has only empty terms, which match no node.".into(),
                spans: vec![self.terms.span],
                remedy: Remedy::Impossible,
            };
        };
        let requirement = describe_requirement(unmet);
        let meta = &node.object.meta;
        let (on_the_node, node_span) = if &*unmet.key == NODE_NAME_FIELD {
            (Markup::default(), meta.span)
        } else {
            (markup![", but ", what_the_node_has(node, &unmet.key)], meta.labels_span)
        };
        ReasonExplanation {
            text: markup!["The pod's affinity needs ", requirement, on_the_node, "."],
            spans: vec![unmet.span, node_span],
            remedy: Remedy::NodeWith(self.need(node)),
        }
    }

    fn is_permanent(&self) -> bool {
        true
    }
}

fn what_the_node_has(node: &Node, label: &str) -> Markup {
    match node.object.meta.labels.get(label) {
        Some(value) => markup!["the node has ", quoted(value)],
        None => "the node does not have that label".into(),
    }
}

fn describe_requirement(requirement: &Requirement) -> Markup {
    let mut text = format!("{} {:?}", requirement.key, requirement.operator);
    if !matches!(requirement.operator, Operator::Exists | Operator::DoesNotExist) {
        let values: Vec<&str> = requirement.values.iter().map(|value| &**value).collect();
        text += &format!(" [{}]", values.join(", "));
    }
    quoted(&text)
}
