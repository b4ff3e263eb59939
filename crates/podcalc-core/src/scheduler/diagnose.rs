//! Each reason against a node in plain words, with both lines that conflict, and what would remove it.

use podcalc_yaml::{Markup, Span, code, count, listed, markup, quoted};

use super::node_resources_fit::Demand;
use super::{CycleState, NodeInfo, Reason, Scheduler};
use crate::admission::Pod;
use crate::ids::{NodeId, WorkloadId};
use crate::matching;
use crate::model::{Operator, Requirement, Side, Taint};
use crate::node::Node;
use crate::pod::Total;
use crate::quantity::{self, PODS, say};

pub struct ReasonExplanation {
    pub text: Markup,
    pub spans: Vec<Span>,
    pub remedy: Markup,
}

pub struct NodeDiagnoser<'a> {
    cycle: CycleState<'a>,
    infos: &'a [NodeInfo],
}

impl<'a> Scheduler<'a> {
    pub fn diagnose(self, workload: WorkloadId, infos: &'a [NodeInfo]) -> NodeDiagnoser<'a> {
        NodeDiagnoser { cycle: CycleState::new(self, workload, infos), infos }
    }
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

impl NodeDiagnoser<'_> {
    pub fn reasons(&self, node: NodeId) -> Vec<Reason<'_>> {
        self.cycle.reasons(node, &self.infos[node])
    }

    pub fn explain(&self, node: NodeId, reason: &Reason<'_>) -> ReasonExplanation {
        let rival = self.cycle.rival(reason, node, self.infos);
        let (pod, node) = (self.cycle.pod, &self.cycle.scheduler.nodes[node]);
        let (text, spans) = self.reason(pod, node, reason, rival);
        ReasonExplanation { text, spans, remedy: Self::remedy(pod, node, reason) }
    }

    fn reason(
        &self,
        pod: &Pod,
        node: &Node,
        reason: &Reason<'_>,
        rival: Option<(WorkloadId, Span)>,
    ) -> (Markup, Vec<Span>) {
        let meta = &node.written.meta;
        let label = |key: &str| {
            meta.labels
                .get(key)
                .map_or_else(|| "it has no such label".into(), |value| markup!["it has ", quoted(value)])
        };
        let domain = |key: &str| {
            if key == crate::model::HOSTNAME_LABEL { "on it".into() } else { markup!["in its ", quoted(key)] }
        };
        let named = |workload: WorkloadId| &self.cycle.scheduler.pods[workload].workload;
        let other = rival.map_or_else(|| "Another pod".into(), |(workload, _)| quoted(&named(workload).name()));
        let others = rival.into_iter().flat_map(|(workload, term)| [term, named(workload).meta.span]);
        match *reason {
            Reason::Resource(demand) => self.shortfall(pod, node, &demand),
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
        }
    }

    fn shortfall(&self, pod: &Pod, node: &Node, demand: &Demand<'_>) -> (Markup, Vec<Span>) {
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
        let mut spans = match resource {
            PODS => vec![pod.workload.meta.span],
            _ => Total::of(&pod.spec, Side::Requests, resource, pod.counting(self.cycle.scheduler.features))
                .spans(&pod.spec),
        };
        spans.extend(offered);
        (text, spans)
    }

    /// What would let the pod onto the node that it misses most narrowly.
    fn remedy(pod: &Pod, node: &Node, reason: &Reason<'_>) -> Markup {
        match *reason {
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
        }
    }
}
