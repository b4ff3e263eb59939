//! The verdict for each node, and one node in detail.

use serde::{Deserialize, Serialize};

use super::{Figure, Footer, Phrase, Tone, Waterfall, confirm};
use crate::admission::Pod;
use crate::analysis::Analysis;
use crate::node::{DeductionKind, Node};
use crate::quantity::{self, CPU, MEMORY, PODS, Quantity, say};
use crate::scheduler::node_resources_fit::{Demand, demands};
use crate::scheduler::{self, NodeInfo};
use crate::source::{Topic, count, listed};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Fit {
    /// A few words for the card.
    pub verdict: String,
    pub tone: Tone,
    pub summary: String,
    /// The scheduler's own words, which hold no markup.
    pub message: Option<String>,
    /// Those that the pod fits come first.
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

impl Analysis {
    /// The card's words, which the overview has too.
    pub(super) fn fit_verdict(&self, workload: usize) -> (String, Tone) {
        let pod = &self.pods[workload];
        if let Some(name) = &pod.spec.node_name {
            return (format!("On {}", name.value), Tone::Plain);
        }
        match (self.feasible(workload).len(), self.nodes.len()) {
            (_, 0) => ("No nodes".into(), Tone::Plain),
            (0, _)
                if self
                    .candidates(workload)
                    .all(|(node, info)| demands(pod, node, &info).any(|demand| demand.never_fits())) =>
            {
                ("Never fits".into(), Tone::Bad)
            }
            (0, _) => ("Full now".into(), Tone::Bad),
            (1, 1) => ("Fits".into(), Tone::Good),
            (fitting, all) => (format!("{fitting} of {all} nodes"), Tone::Good),
        }
    }

    pub(super) fn fit_view(&self, workload: usize, chosen: Option<usize>) -> Fit {
        let pod = &self.pods[workload];
        let (verdict, tone) = self.fit_verdict(workload);
        let assigned = self.assigned_node(pod);
        let candidates: Vec<_> = self.candidates(workload).collect();
        let copies = |index: &usize| {
            demands(pod, candidates[*index].0, &candidates[*index].1).map(|demand| demand.copies()).min().unwrap_or(0)
        };
        let mut order: Vec<usize> = assigned.map_or_else(|| (0..candidates.len()).collect(), |index| vec![index]);
        order.sort_by_cached_key(|index| copies(index) == 0);
        let room = order.iter().map(copies).fold(0, u64::saturating_add);
        let is_pending = pod.spec.node_name.is_none() && room == 0 && !self.nodes.is_empty();

        let summary = match &pod.spec.node_name {
            Some(name) if assigned.is_none() => format!("It is bound to `{}`, which was not pasted.", name.value),
            Some(_) if pod.workload.status.finished => {
                "It has finished, so it holds nothing. This is how it would fit if it ran again.".into()
            }
            Some(name) if room == 0 => {
                format!("It is bound to `{}`, which has no room for it beside its other pods.", name.value)
            }
            Some(name) => format!("It is bound to `{}`, so the scheduler has no say.", name.value),
            None if self.nodes.is_empty() => String::new(),
            None if is_pending => {
                "It stays Pending. The scheduler adds up requests, so what pods really use plays no part.".into()
            }
            None => format!("There is room for {} like this.", count(room, "pod")),
        };
        let chosen = assigned
            .or(chosen)
            .filter(|_| assigned.is_some() || pod.spec.node_name.is_none())
            .map(|index| &candidates[index]);
        let mut footer = self.footer(pod, Topic::Fit, vec![confirm::fit(chosen.map(|(node, _)| &**node.name()))]);
        footer.caveats.extend(chosen.into_iter().flat_map(|(node, _)| self.node_assumptions(node)));
        if chosen.is_none() {
            order.clear();
        }
        Fit {
            verdict,
            tone,
            summary,
            message: is_pending.then(|| scheduler::failure_message(pod, candidates.iter().cloned(), &self.switches)),
            unlisted_nodes: order.len().saturating_sub(MAX_LISTED_NODES),
            nodes: order
                .iter()
                .take(MAX_LISTED_NODES)
                .map(|index| self.node_verdict(pod, candidates[*index].0, &candidates[*index].1))
                .collect(),
            detail: chosen.map(|(node, info)| NodeDetail {
                name: node.name().to_string(),
                waterfalls: shown_demands(pod, node, info)
                    .iter()
                    .map(|demand| self.waterfall(pod, node, info, demand))
                    .collect(),
            }),
            footer,
        }
    }

    fn node_verdict(&self, pod: &Pod, node: &Node, info: &NodeInfo) -> NodeVerdict {
        let demands = shown_demands(pod, node, info);
        let mut reasons: Vec<_> =
            demands.iter().filter(|demand| !demand.fits()).map(|demand| self.shortfall(pod, node, demand)).collect();
        let (verdict, tone) = match () {
            () if reasons.is_empty() => ("Fits", Tone::Good),
            () if demands.iter().any(Demand::never_fits) => ("Never fits", Tone::Bad),
            () => ("Full now", Tone::Caution),
        };
        if let Some(tightest) = demands.iter().min_by_key(|demand| demand.copies()).filter(|_| reasons.is_empty()) {
            let verb = if tightest.resource == PODS { "run" } else { "runs" };
            reasons.push(self.phrase(
                [],
                format!("Room for {}, then {} {verb} out.", tightest.copies(), quantity::noun(tightest.resource)),
            ));
        }
        let gauge = |demand: &Demand<'_>| Gauge {
            title: quantity::title(demand.resource).into(),
            needed: self.figure(self.request_spans(pod, demand.resource), demand.resource, Some(demand.needed)),
            free: self.figure([], demand.resource, Some(demand.free().max(Quantity::ZERO))),
            fits: demand.fits(),
            held_share: demand.requested.share_of(demand.allocatable),
            needed_share: if demand.allocatable.is_zero() && !demand.fits() {
                1.0
            } else {
                demand.needed.share_of(demand.allocatable)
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

    fn shortfall(&self, pod: &Pod, node: &Node, demand: &Demand<'_>) -> Phrase {
        let (resource, noun) = (demand.resource, quantity::noun(demand.resource));
        let amount = |amount| say(resource, amount);
        let text = match resource {
            PODS => format!("All {} pod slots are taken.", amount(demand.allocatable)),
            _ if demand.allocatable.is_zero() => format!("The node has no {noun}."),
            _ if demand.never_fits() => {
                format!("Even empty, it is {} short of {noun}.", amount(demand.needed - demand.allocatable))
            }
            _ => format!("It is {} short of {noun}.", amount(demand.needed - demand.free())),
        };
        let offered = node.resources.get(resource).and_then(|share| share.allocatable_span.or(share.capacity_span));
        self.phrase(self.request_spans(pod, resource).into_iter().chain(offered), text)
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
            written.allocatable.is_empty().then(|| format!("`{name}` states no allocatable, so it was derived from its capacity and {source}.")),
            (written.capacity.is_empty() && !written.allocatable.is_empty()).then(|| format!("`{name}` states no capacity, so it was taken to equal allocatable.")),
            lacks(PODS).then(|| format!("`{name}` states no pod slots, so {} were assumed.", node.allocatable(PODS).value())),
            (self.kubelet.is_pasted && !unexplained.is_empty())
                .then(|| format!("For {unexplained}, the KubeletConfiguration does not add up to the allocatable that `{name}` states. The Node's figure was used.")),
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
    shown.sort_by_key(|demand| quantity::reading_order(demand.resource));
    shown
}
