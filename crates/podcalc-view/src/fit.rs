//! The verdict for each node, and one node in detail.

use podcalc_core::stages::admission::Pod;
use podcalc_core::stages::caveat::Topic;
use podcalc_core::stages::ids::{Id, NodeId, WorkloadId};
use podcalc_core::stages::node::{DeductionKind, Node};
use podcalc_core::stages::order::Order;
use podcalc_core::stages::quantity::{self, CPU, MEMORY, PODS, Quantity};
use podcalc_core::stages::scheduler::node_resources_fit::{Demand, demands};
use podcalc_core::stages::scheduler::{CycleState, NodeInfo, Reason, ScheduleResult};
use podcalc_yaml::{Markup, code, count, listed, markup, number, quoted};
use serde::{Deserialize, Serialize};

use super::{Figure, Footer, Phrase, Scores, Tone, Waterfall, bar, confirm};
use crate::Context;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Fit {
    /// A few words for the card.
    pub verdict: String,
    pub tone: Tone,
    pub summary: Markup,
    /// The scheduler's own words, which hold no markup.
    pub message: Option<String>,
    /// What preemption would do, the smallest change that lets the pod in, and where its replicas go.
    pub outlook: Vec<Phrase>,
    pub scores: Option<Scores>,
    /// The best come first, then the nearest misses.
    pub nodes: Vec<NodeVerdict>,
    pub unlisted_nodes: usize,
    pub detail: Option<NodeDetail>,
    pub footer: Footer,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct NodeVerdict {
    pub name: Phrase,
    pub verdict: String,
    pub tone: Tone,
    pub reasons: Vec<Phrase>,
    pub gauges: Vec<Gauge>,
}

/// One resource of a node, as a bar as long as its allocatable.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Gauge {
    pub title: String,
    pub needed: Figure,
    pub free: Figure,
    pub fits: bool,
    pub held_share: f64,
    pub needed_share: f64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct NodeDetail {
    pub name: String,
    pub waterfalls: Vec<Waterfall>,
}

const MAX_LISTED_NODES: usize = 100;

impl Context<'_> {
    pub(super) fn fit_view(&self, workload: WorkloadId, chosen: Option<NodeId>) -> Fit {
        let (pod, infos) = (&self.pods()[workload], self.nodes_before(workload));
        let cycle = CycleState::new(self.scheduler(), workload, &infos);
        let (is_bound, assigned) = (self.is_bound(pod), self.assigned_node(pod));
        let attempt = (!is_bound && !self.nodes.is_empty()).then(|| self.scheduler().attempt(workload, &infos));
        let with_reasons = |node: NodeId| {
            let mut reasons = cycle.reasons(node, &infos[node]);
            // The kubelet runs a bound pod whatever the scheduler would have said, if it has room.
            reasons.retain(|reason| !is_bound || matches!(reason, Reason::Resource(_)));
            (node, reasons)
        };
        let mut nodes: Vec<_> = if is_bound {
            assigned.into_iter().map(with_reasons).collect()
        } else {
            NodeId::all(self.nodes.len()).map(with_reasons).collect()
        };
        let mut ranks = vec![usize::MAX; self.nodes.len()];
        attempt
            .iter()
            .flat_map(|attempt| &attempt.scores)
            .enumerate()
            .for_each(|(rank, score)| ranks[score.node] = rank);
        nodes.order_by_cached_key(|(node, reasons)| (super::reasons::distance(reasons), ranks[*node]));

        let (verdict, tone, summary) = self.fit_words(pod, &nodes, attempt.as_ref());
        let shown = nodes
            .iter()
            .map(|(node, _)| *node)
            .find(|node| Some(*node) == chosen)
            .or(nodes.first().map(|(node, _)| *node));
        let shown = shown.map(|node| (&self.nodes[node], &infos[node]));
        let mut footer = self.footer(pod, Topic::Fit, vec![confirm::fit(shown.map(|(node, _)| &**node.name()))]);
        footer
            .confirm
            .extend(attempt.as_ref().filter(|attempt| attempt.feasible.is_empty()).map(|_| confirm::events(pod)));
        footer.caveats.extend(shown.into_iter().flat_map(|(node, _)| self.node_assumptions(node)));
        footer.caveats.extend(shown.and_then(|(_, info)| self.unseen_by_kubectl(info)));
        Fit {
            verdict,
            tone,
            summary,
            outlook: attempt.as_ref().map(|attempt| self.outlook(workload, attempt, &nodes)).unwrap_or_default(),
            scores: attempt.as_ref().and_then(|attempt| self.scores(attempt)),
            message: attempt.and_then(|attempt| attempt.message),
            unlisted_nodes: nodes.len().saturating_sub(MAX_LISTED_NODES),
            nodes: nodes
                .iter()
                .take(MAX_LISTED_NODES)
                .map(|(node, reasons)| self.node_verdict(pod, *node, reasons, &cycle, &infos))
                .collect(),
            detail: shown.map(|(node, info)| NodeDetail {
                name: node.name().to_string(),
                waterfalls: shown_demands(pod, node, info)
                    .iter()
                    .map(|demand| self.waterfall(pod, node, info, demand))
                    .collect(),
            }),
            footer,
        }
    }

    /// The card's words and tone, and the sentence that opens the view.
    fn fit_words(
        &self,
        pod: &Pod,
        nodes: &[(NodeId, Vec<Reason<'_>>)],
        attempt: Option<&ScheduleResult>,
    ) -> (String, Tone, Markup) {
        let Some(attempt) = attempt else {
            let Some(name) = pod.spec.node_name.as_ref().filter(|_| self.is_bound(pod)) else {
                return ("No nodes".into(), Tone::Plain, Markup::default());
            };
            let (tone, rest) = match nodes.first() {
                None => (Tone::Plain, "which was not pasted"),
                Some(_) if pod.workload.status.finished => (Tone::Plain, "but has finished, so it holds nothing there"),
                Some((_, reasons)) if reasons.is_empty() => (Tone::Plain, "so the scheduler has no say"),
                Some(_) => (Tone::Caution, "which has no room for it beside its other pods"),
            };
            return ("Bound".into(), tone, markup!["It is bound to ", quoted(&name.value), ", ", rest, "."]);
        };
        let reasons = || nodes.iter().flat_map(|(_, reasons)| reasons);
        let best = listed(attempt.best().iter().map(|node| quoted(self.nodes[*node].name())));
        match (attempt.feasible.len(), attempt.best().len()) {
            (0, _) if attempt.preemption.is_some() => {
                ("Preempts".into(), Tone::Caution, "No node has room, so it makes some.".into())
            }
            (0, _) => {
                let verdict = match nodes.iter().all(|(_, reasons)| reasons.iter().any(Reason::is_permanent)) {
                    true => "Never fits",
                    false if reasons().all(|reason| matches!(reason, Reason::Resource(_))) => "Full now",
                    false => "Pending",
                };
                let is_short = reasons().any(|reason| matches!(reason, Reason::Resource(demand) if quantity::is_cpu_or_memory(demand.resource) && !demand.never_fits()));
                let aside = if is_short {
                    " The scheduler adds up requests, so what pods really use plays no part."
                } else {
                    ""
                };
                (verdict.into(), Tone::Bad, markup!["It stays Pending.", aside])
            }
            (fitting, tied) => {
                let verdict =
                    if nodes.len() == 1 { "Fits".into() } else { format!("{fitting} of {} nodes", nodes.len()) };
                (
                    verdict,
                    Tone::Good,
                    if tied == 1 {
                        markup!["It goes to ", best, "."]
                    } else {
                        markup!["It goes to one of ", best, ", which tie."]
                    },
                )
            }
        }
    }

    fn outlook(
        &self,
        workload: WorkloadId,
        attempt: &ScheduleResult,
        nodes: &[(NodeId, Vec<Reason<'_>>)],
    ) -> Vec<Phrase> {
        let (pod, tally) = (&self.pods()[workload], self.placement_counts[workload]);
        let mut outlook = Vec::new();
        if let Some(found) = &attempt.preemption {
            let victims = || found.victims.iter().map(|victim| &self.pods()[*victim]);
            let names = listed(
                victims().map(|victim| markup![quoted(&victim.workload.name()), " (priority ", victim.priority, ")"]),
            );
            let budget = if found.violations > 0 { ", though that breaks a disruption budget" } else { "" };
            let text = markup![
                "At priority ",
                pod.priority,
                ", it evicts ",
                names,
                " from ",
                quoted(self.nodes[found.node].name()),
                budget,
                "."
            ];
            outlook.push(self.phrase(victims().map(|victim| victim.workload.meta.span), text));
        }
        outlook.extend(
            nodes
                .first()
                .filter(|_| attempt.feasible.is_empty())
                .map(|(node, reasons)| self.remedy(pod, *node, reasons)),
        );
        if tally.placed + tally.pending > 1 || (tally.pending > 0 && !attempt.feasible.is_empty()) {
            let text = format!(
                "With everything in the input placed in turn, {} of its {} a node.",
                tally.placed,
                count(tally.placed + tally.pending, "pod") + if tally.placed == 1 { " gets" } else { " get" }
            );
            outlook.push(self.phrase([], text));
        }
        outlook
    }

    fn node_verdict<'a>(
        &self,
        pod: &Pod,
        index: NodeId,
        reasons: &[Reason<'a>],
        cycle: &CycleState<'a>,
        infos: &[NodeInfo],
    ) -> NodeVerdict {
        let node = &self.nodes[index];
        let demands = shown_demands(pod, node, &infos[index]);
        let is_about_room = reasons.iter().all(|reason| matches!(reason, Reason::Resource(_)));
        let (verdict, tone) = match reasons.iter().any(Reason::is_permanent) {
            _ if reasons.is_empty() => ("Fits", Tone::Good),
            true if is_about_room => ("Never fits", Tone::Bad),
            true => ("Ruled out", Tone::Bad),
            false if is_about_room => ("Full now", Tone::Caution),
            false => ("Blocked now", Tone::Caution),
        };
        let mut reasons: Vec<_> =
            reasons.iter().map(|reason| self.reason(pod, node, reason, cycle.rival(reason, index, infos))).collect();
        if let Some(tightest) = demands.iter().min_by_key(|demand| demand.copies()).filter(|_| reasons.is_empty()) {
            let verb = if tightest.resource == PODS { "run" } else { "runs" };
            reasons.push(self.phrase(
                [],
                format!(
                    "Room for {}, then {} {verb} out.",
                    number(tightest.copies().into()),
                    quantity::noun(tightest.resource)
                ),
            ));
        }
        let gauge = |demand: &Demand<'_>| Gauge {
            title: quantity::title(demand.resource).into(),
            needed: self.figure(self.request_spans(pod, demand.resource), demand.resource, Some(demand.needed)),
            free: self.figure([], demand.resource, Some(demand.free().max(Quantity::ZERO))),
            fits: demand.fits(),
            held_share: bar::share(demand.requested, demand.allocatable),
            needed_share: if demand.allocatable.is_zero() && !demand.fits() {
                1.0
            } else {
                bar::share(demand.needed, demand.allocatable)
            },
        };
        NodeVerdict {
            name: self.phrase([node.written.meta.span], &**node.name()),
            verdict: verdict.into(),
            tone,
            reasons,
            gauges: demands.iter().map(gauge).collect(),
        }
    }

    fn unseen_by_kubectl(&self, info: &NodeInfo) -> Option<Phrase> {
        let mut pods = info.holdings.iter().map(|holding| &self.pods()[holding.pod]);
        let pod = pods.find(|pod| pod.spec.resources.as_ref().is_some_and(|block| !block.is_empty()))?;
        let text = markup![
            "These are the scheduler's figures. Before kubectl 1.36, ",
            code("describe node"),
            " shows less, because it leaves out the pod-level resources of ",
            quoted(&pod.workload.name()),
            "."
        ];
        Some(self.phrase([pod.workload.meta.span], text))
    }

    fn node_assumptions(&self, node: &Node) -> Vec<Phrase> {
        let (written, name) = (&node.written, node.name());
        let lacks = |resource| !written.capacity.contains(resource) && !written.allocatable.contains(resource);
        let unexplained = node
            .resources
            .iter()
            .filter(|(_, share)| share.deductions.iter().any(|each| each.kind == DeductionKind::Unitemised));
        let unexplained = listed(unexplained.map(|(resource, _)| quantity::noun(resource).to_string()));
        let source = if self.kubelet.is_pasted {
            "the KubeletConfiguration"
        } else {
            "the kubelet's defaults, which reserve nothing"
        };
        let assumptions = [
            written.allocatable.is_empty().then(|| {
                markup![code(name), " states no allocatable, so it was derived from its capacity and ", source, "."]
            }),
            (written.capacity.is_empty() && !written.allocatable.is_empty())
                .then(|| markup![code(name), " states no capacity, so it was taken to equal allocatable."]),
            lacks(PODS).then(|| {
                markup![code(name), " states no pod slots, so ", node.allocatable(PODS).value(), " were assumed."]
            }),
            (self.kubelet.is_pasted && !unexplained.is_empty()).then(|| {
                markup![
                    "For ",
                    unexplained,
                    ", the KubeletConfiguration does not add up to the allocatable that ",
                    code(name),
                    " states. The Node's figure was used."
                ]
            }),
        ];
        assumptions.into_iter().flatten().map(|text| self.phrase([written.meta.span], text)).collect()
    }
}

/// What the pod needs, with CPU and memory there even when it requests none.
fn shown_demands<'a>(pod: &'a Pod, node: &Node, info: &NodeInfo) -> Vec<Demand<'a>> {
    let mut shown: Vec<_> = demands(pod, node, info).collect();
    for resource in [CPU, MEMORY] {
        if shown.iter().all(|demand| demand.resource != resource) {
            shown.push(Demand::new(resource, Quantity::ZERO, node, info));
        }
    }
    shown.order_by_key(|demand| quantity::reading_order(demand.resource));
    shown
}
