//! Each reason against a node in plain words, with both lines that conflict, and what would remove it.

use podcalc_core::stages::admission::Pod;
use podcalc_core::stages::ids::{NodeId, WorkloadId};
use podcalc_core::stages::matching;
use podcalc_core::stages::model::{Operator, Requirement, Taint};
use podcalc_core::stages::node::Node;
use podcalc_core::stages::quantity::{self, PODS, say};
use podcalc_core::stages::scheduler::Reason;
use podcalc_core::stages::scheduler::node_resources_fit::Demand;
use podcalc_yaml::{Markup, Span, code, count, listed, markup, quoted};

use super::Phrase;
use crate::Context;

/// How far a node is from taking the pod: the rules in the way, then the resources, then the size of the gap.
pub(super) fn distance(reasons: &[Reason<'_>]) -> (usize, usize, u64) {
    let gaps = reasons.iter().filter_map(|reason| match reason {
        Reason::Resource(demand) => Some(((demand.needed - demand.free()).share_of(demand.needed) * 1e6) as u64),
        _ => None,
    });
    let gaps: Vec<u64> = gaps.collect();
    (reasons.len() - gaps.len(), gaps.len(), gaps.into_iter().fold(0, u64::saturating_add))
}

fn taint(taint: &Taint) -> Markup {
    let value = if taint.value.is_empty() { String::new() } else { format!("={}", taint.value) };
    quoted(&format!("{}{value}:{:?}", taint.key, taint.effect))
}

fn requirement(requirement: &Requirement) -> Markup {
    let values = requirement.values.iter().map(|value| &**value).collect::<Vec<_>>().join(", ");
    let list = if matches!(requirement.operator, Operator::Exists | Operator::DoesNotExist) {
        String::new()
    } else {
        format!(" [{values}]")
    };
    quoted(&format!("{} {:?}{list}", requirement.key, requirement.operator))
}

/// The first unmet requirement of the term that comes nearest.
fn unmet_affinity<'a>(pod: &'a Pod, node: &Node) -> Option<&'a Requirement> {
    let terms = &pod.spec.placement.node_affinity.as_ref()?.value;
    let unmet = terms.iter().map(|term| matching::unmet_requirements(term, &node.written).collect::<Vec<_>>());
    unmet.filter(|unmet| !unmet.is_empty()).min_by_key(Vec::len)?.first().copied()
}

impl Context<'_> {
    pub(super) fn reason(
        &self,
        pod: &Pod,
        node: &Node,
        reason: &Reason<'_>,
        rival: Option<(WorkloadId, Span)>,
    ) -> Phrase {
        let meta = &node.written.meta;
        let label = |key: &str| {
            meta.labels
                .get(key)
                .map_or_else(|| "it has no such label".into(), |value| markup!["it has ", quoted(value)])
        };
        let domain = |key: &str| {
            if key == podcalc_core::stages::model::HOSTNAME_LABEL {
                "on it".into()
            } else {
                markup!["in its ", quoted(key)]
            }
        };
        let named = |workload: WorkloadId| &self.pods()[workload].workload;
        let other = rival.map_or_else(|| "Another pod".into(), |(workload, _)| quoted(&named(workload).name()));
        let others = rival.into_iter().flat_map(|(workload, term)| [term, named(workload).meta.span]);
        let (text, spans): (Markup, Vec<Span>) = match *reason {
            Reason::Resource(demand) => return self.shortfall(pod, node, &demand),
            Reason::Cordoned(span) => ("It is cordoned.".into(), vec![span]),
            Reason::Taint(found) => {
                (markup!["The pod does not tolerate its taint ", taint(found), "."], vec![found.span, pod.spec.span])
            }
            Reason::NodeSelector(key, wanted) => (
                markup!["The pod selects ", quoted(&format!("{key}={}", wanted.value)), ", and ", label(key), "."],
                vec![wanted.span, meta.labels_span],
            ),
            Reason::NodeAffinity => match unmet_affinity(pod, node) {
                Some(unmet) if &*unmet.key == "metadata.name" => {
                    (markup!["The pod's affinity needs ", requirement(unmet), "."], vec![unmet.span, meta.span])
                }
                Some(unmet) => (
                    markup!["The pod's affinity needs ", requirement(unmet), ", and ", label(&unmet.key), "."],
                    vec![unmet.span, meta.labels_span],
                ),
                None => (
                    "The pod's node affinity has only empty terms, which match no node.".into(),
                    pod.spec.placement.node_affinity.iter().map(|terms| terms.span).collect(),
                ),
            },
            Reason::HostPort { wanted, holder, held } => (
                markup![quoted(&named(holder).name()), " has host port ", wanted.port, " already."],
                vec![wanted.span, held],
            ),
            Reason::NoTopologyLabel(constraint) => (
                markup!["It lacks the label ", quoted(&constraint.topology_key), ", which the pod spreads over."],
                vec![constraint.span, meta.labels_span],
            ),
            Reason::Skew { constraint, here, fewest } => {
                let there = markup![count(here, "matching pod"), " ", domain(&constraint.topology_key)];
                (
                    markup![
                        "With ",
                        there,
                        " and ",
                        fewest,
                        " elsewhere, one more would pass ",
                        code(format!("maxSkew: {}", constraint.max_skew)),
                        "."
                    ],
                    vec![constraint.span, meta.labels_span],
                )
            }
            Reason::Affinity(term) if !meta.labels.contains(&term.topology_key) => (
                markup!["It lacks the label ", quoted(&term.topology_key), ", which the pod's affinity needs."],
                vec![term.span, meta.labels_span],
            ),
            Reason::Affinity(term) => (
                markup!["No pod ", domain(&term.topology_key), " matches the pod's affinity."],
                vec![term.span, meta.labels_span],
            ),
            Reason::AntiAffinity(term) => (
                markup![other, " is ", domain(&term.topology_key), ", and the pod's anti-affinity avoids it."],
                others.collect(),
            ),
            Reason::OthersAntiAffinity(key) => (
                markup![other, " is ", domain(key), ", and its anti-affinity keeps this pod away."],
                others.chain([pod.workload.meta.labels_span]).collect(),
            ),
            Reason::MissingFeature(span) => (
                markup!["It does not declare the feature that ", code("RestartAllContainers"), " needs."],
                vec![span, meta.span],
            ),
        };
        self.phrase(spans, text)
    }

    fn shortfall(&self, pod: &Pod, node: &Node, demand: &Demand<'_>) -> Phrase {
        let (resource, noun) = (demand.resource, quantity::noun(demand.resource));
        let amount = |amount| say(resource, amount);
        // A MIG profile of another card, or the other naming strategy, is the usual cause.
        let vendor = resource.split_once('/').map(|(vendor, _)| vendor);
        let kin = node.resources.iter().filter(|(name, share)| {
            share.allocatable.is_positive()
                && vendor.is_some()
                && name.split_once('/').map(|(vendor, _)| vendor) == vendor
        });
        let kin = listed(kin.map(|(name, _)| quoted(name)));
        let text: Markup = match resource {
            PODS => markup!["All ", amount(demand.allocatable), " pod slots are taken."],
            _ if demand.allocatable.is_zero() && kin.is_empty() => markup!["The node has no ", noun, "."],
            _ if demand.allocatable.is_zero() => markup!["The node has no ", noun, ", only ", kin, "."],
            _ if demand.never_fits() => {
                markup!["Even empty, it is ", amount(demand.needed - demand.allocatable), " short of ", noun, "."]
            }
            _ => markup!["It is ", amount(demand.needed - demand.free()), " short of ", noun, "."],
        };
        let offered = node.resources.get(resource).and_then(|share| share.allocatable_span.or(share.capacity_span));
        self.phrase(self.request_spans(pod, resource).into_iter().chain(offered), text)
    }

    /// What would let the pod onto the node that it misses most narrowly.
    pub(super) fn remedy(&self, pod: &Pod, index: NodeId, reasons: &[Reason<'_>]) -> Phrase {
        let node = &self.nodes[index];
        let step = |reason: &Reason<'_>| match *reason {
            Reason::Resource(demand) if demand.resource == PODS => "free a pod slot".into(),
            Reason::Resource(demand) if demand.free().is_positive() => {
                markup!["request at most ", code(demand.free()), " of ", quantity::noun(demand.resource)]
            }
            Reason::Resource(demand) if demand.never_fits() => {
                markup!["do without ", quantity::noun(demand.resource)]
            }
            Reason::Resource(demand) => markup![
                "free ",
                say(demand.resource, demand.needed - demand.free()),
                " of ",
                quantity::noun(demand.resource),
                " there"
            ],
            Reason::Cordoned(_) => "uncordon it".into(),
            Reason::Taint(found) => markup!["tolerate ", taint(found)],
            Reason::NodeSelector(key, _) => markup!["drop ", quoted(key), " from ", code("nodeSelector")],
            Reason::NodeAffinity => unmet_affinity(pod, node)
                .map_or_else(|| "remove the empty node affinity".into(), |unmet| markup!["relax ", requirement(unmet)]),
            Reason::HostPort { wanted, .. } => markup!["give up host port ", wanted.port],
            Reason::NoTopologyLabel(constraint) => {
                markup!["give the node a ", quoted(&constraint.topology_key), " label"]
            }
            Reason::Skew { here, fewest, .. } => markup!["raise ", code("maxSkew"), " to ", here + 1 - fewest],
            Reason::Affinity(_) => "make the pod's affinity preferred".into(),
            Reason::AntiAffinity(_) => "make the pod's anti-affinity preferred".into(),
            Reason::OthersAntiAffinity(_) => "make the other pod's anti-affinity preferred".into(),
            Reason::MissingFeature(_) => markup!["drop the ", code("RestartAllContainers"), " rule"],
        };
        let mut steps: Vec<Markup> = reasons.iter().map(step).collect();
        steps.dedup();
        self.phrase(
            [node.written.meta.span],
            markup!["The smallest change that lets it in is for ", quoted(node.name()), ": ", listed(steps), "."],
        )
    }
}
