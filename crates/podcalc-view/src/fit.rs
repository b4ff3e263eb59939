//! The verdict for each node, and one node in detail.

use podcalc_core::facts::{
    Advice, BoundState, FitVerdict, NodeFit, NodeFitVerdict, PodFit, Replicas, Verdict, node_assumptions,
    pod_level_unseen_by_kubectl, request_spans, shown_resource_fits,
};
use podcalc_core::stages::admission::{Hosting, Pod};
use podcalc_core::stages::caveat::Topic;
use podcalc_core::stages::ids::{NodeId, WorkloadId};
use podcalc_core::stages::quantity::{self, Quantity};
use podcalc_core::stages::scheduler::{NodeInfo, Preemption, ResourceFit, ScheduleResult, Snapshot};
use podcalc_yaml::{Markup, count, listed, markup, number, quoted};
use serde::{Deserialize, Serialize};

use crate::advice::advice;
use crate::devices::{DeviceGroup, device_groups};
use crate::scores::scores;
use crate::unknown::qualify_fit;
use crate::waterfall::{Waterfall, waterfall};
use crate::{Context, Figure, Footer, Phrase, Scores, Tone, bar, confirm};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Fit {
    /// Its platform starts a node for it, so there is none to paste.
    pub is_hosted: bool,
    /// A few words for the card.
    pub verdict: String,
    pub tone: Tone,
    pub summary: Markup,
    /// The scheduler's own words, which hold no markup.
    pub message: Option<String>,
    /// What preemption would do, where its replicas go, and what would let a Pending pod in.
    pub outlook: Vec<Phrase>,
    /// The title of the button that makes the smallest change, if the text allows it.
    pub fix: Option<String>,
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
    /// Empty unless the pod has resource claims.
    pub devices: Vec<DeviceGroup>,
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

const MOST_LISTED_NODES: usize = 100;

pub(crate) fn fit(context: Context<'_>, workload: WorkloadId, chosen_node: Option<NodeId>) -> Fit {
    let pod = &context.pods()[workload];
    let infos = context.nodes_before(workload);
    let fit = PodFit::of(&context, workload, MOST_LISTED_NODES);
    let chosen = fit.ranked_nodes.iter().find(|ranked| Some(ranked.node) == chosen_node);
    let shown_node = chosen.or(fit.ranked_nodes.first()).map(|ranked| ranked.node);
    let result = fit.result.as_ref();
    let (verdict, tone) = card(&fit);
    let advised = Advice::of(&context, workload);
    let mut view = Fit {
        is_hosted: matches!(fit.verdict, FitVerdict::Hosted { .. }),
        verdict,
        tone,
        summary: summary(context, pod, &fit),
        message: result.and_then(|result| result.fit_error.as_ref()).map(|error| error.message()),
        outlook: outlook(context, workload, &fit, &advised),
        fix: advised.smallest_change.and_then(|smallest| smallest.fix).map(|fix| fix.title),
        scores: result.and_then(|result| scores(context, result)),
        nodes: fit
            .explained_nodes
            .iter()
            .map(|node| node_verdict(context, pod, node, &infos, fit.is_unchecked))
            .collect(),
        unlisted_nodes: fit.ranked_nodes.len() - fit.explained_nodes.len(),
        detail: shown_node.map(|node| detail(context, pod, node, &infos[node])),
        footer: footer(context, pod, &fit, shown_node, &infos),
    };
    if matches!(fit.verdict, FitVerdict::NoNodes) && context.pools.is_some() && fit.replicas.pending > 0 {
        (view.verdict, view.tone) = ("No pool".into(), Tone::Bad);
        if let Some(gap) = context.unknowns.hope(Verdict::Fit(pod)) {
            (view.verdict, view.tone) = ("May not fit".into(), Tone::Caution);
            view.summary.push(context.about_gap(gap, " That is not certain.").text);
        }
    }
    qualify_fit(context, pod, &fit, &mut view);
    view
}

fn card(fit: &PodFit) -> (String, Tone) {
    let replicas = fit.replicas;
    let placed = format!("{} of {} placed", replicas.placed, replicas.total());
    match fit.verdict {
        FitVerdict::NoNodes => ("No nodes".into(), Tone::Plain),
        FitVerdict::Bound(BoundState::NoRoom) => ("Bound".into(), Tone::Caution),
        FitVerdict::Bound(_) => ("Bound".into(), Tone::Plain),
        FitVerdict::Hosted { is_refused: true } => ("Never runs".into(), Tone::Bad),
        FitVerdict::Hosted { is_refused: false } => ("Gets a node".into(), Tone::Plain),
        FitVerdict::Refused => ("Refused".into(), Tone::Bad),
        FitVerdict::PartlyPlaced => (placed, Tone::Bad),
        _ if fit.is_in_doubt() => ("May fit".into(), Tone::Caution),
        FitVerdict::AllPlaced => (placed, Tone::Good),
        FitVerdict::Fits { feasible_nodes } => match fit.ranked_nodes.len() {
            1 => ("Fits".into(), Tone::Good),
            nodes => (format!("{feasible_nodes} of {nodes} nodes"), Tone::Good),
        },
        FitVerdict::Preempts => ("Preempts".into(), Tone::Caution),
        FitVerdict::NeverFits => ("Never fits".into(), Tone::Bad),
        FitVerdict::FullNow => ("Full now".into(), Tone::Bad),
        FitVerdict::Blocked => ("Pending".into(), Tone::Bad),
    }
}

/// The sentence that opens the view.
fn summary(context: Context<'_>, pod: &Pod, fit: &PodFit) -> Markup {
    let mut summary = prediction(context, pod, fit);
    if pod.without_claims > 0 && matches!(fit.verdict, FitVerdict::PartlyPlaced) {
        summary.push(markup![" The volume claims of ", count(pod.without_claims, "pod"), " are refused."]);
    }
    if fit.is_in_doubt() && context.unknowns.about_volumes(pod).is_some() {
        // What to paste follows.
        summary.push(" That is not certain.");
    } else if fit.is_in_doubt() {
        summary.push(
            " That is not certain, because podcalc could not check one of the pod's constraints. See the notes below.",
        );
    }
    summary
}

fn hosted_summary(hosting: &Hosting) -> Markup {
    match &hosting.refusal {
        Some(refusal) => markup![hosting.title, " does not run this pod, because ", refusal.value, "."],
        None => {
            markup![hosting.title, " starts a node when the pod needs one, so no node in your YAML has to have room."]
        }
    }
}

fn prediction(context: Context<'_>, pod: &Pod, fit: &PodFit) -> Markup {
    match fit.verdict {
        FitVerdict::NoNodes if context.pools.is_some() && fit.replicas.pending > 0 => {
            "No pool adds a node for this pod. The Capacity view says why.".into()
        }
        FitVerdict::NoNodes => Markup::default(),
        FitVerdict::Bound(state) => bound_summary(pod, state),
        FitVerdict::Hosted { .. } => pod.hosting.as_deref().map(hosted_summary).unwrap_or_default(),
        FitVerdict::Fits { .. } => fit.result.as_ref().map(|result| destination(context, result)).unwrap_or_default(),
        FitVerdict::AllPlaced => all_placed_summary(fit),
        FitVerdict::PartlyPlaced => placement(fit.replicas),
        FitVerdict::Refused => "The API server refuses this pod, so it never reaches the scheduler. The details below \
            say what the scheduler would do if the pod were accepted."
            .into(),
        FitVerdict::Preempts => {
            "No node has room, so the scheduler evicts pods of lower priority to make room for this one.".into()
        }
        FitVerdict::NeverFits | FitVerdict::FullNow | FitVerdict::Blocked => {
            let mut summary = Markup::from("The pod stays Pending.");
            if fit.is_crowded_out {
                summary.push(" The scheduler counts what pods request, not what they really use.");
            }
            summary
        }
    }
}

fn bound_summary(pod: &Pod, state: BoundState) -> Markup {
    let node = pod.spec.node_name.as_ref().map(|name| quoted(&name.value));
    let consequence = match state {
        BoundState::NodeNotPasted => "which is not in your YAML",
        BoundState::Finished => "but it has finished, so it reserves nothing there",
        BoundState::HasRoom => "so the scheduler does not choose a node for it",
        BoundState::NoRoom => "which does not have enough room left for it",
    };
    markup!["The pod is already assigned to the node ", node, ", ", consequence, "."]
}

fn destination(context: Context<'_>, result: &ScheduleResult) -> Markup {
    let best = result.best();
    let names = listed(best.iter().map(|node| quoted(context.nodes[*node].name())));
    if best.len() == 1 {
        markup!["The scheduler puts the pod on ", names, "."]
    } else {
        markup!["The scheduler puts the pod on one of ", names, ", which have the same score."]
    }
}

fn outlook(context: Context<'_>, workload: WorkloadId, fit: &PodFit, advised: &Advice) -> Vec<Phrase> {
    let Some(result) = &fit.result else { return Vec::new() };
    let mut outlook = Vec::new();
    if let Some(preemption) = &result.preemption {
        outlook.push(evictions(context, &context.pods()[workload], preemption));
    }
    let is_in_summary = matches!(fit.verdict, FitVerdict::AllPlaced | FitVerdict::PartlyPlaced | FitVerdict::Refused);
    if fit.replicas.total() > 1 && !is_in_summary {
        outlook.push(placement(fit.replicas).into());
    }
    if let Some(pending_pod) = fit.replicas.pending_pod {
        let workload = &context.pods()[pending_pod].workload;
        let text = markup![
            quoted(&context.inventory.unambiguous_name(workload)),
            " is Pending. Open that pod's Node fit to see how to fix it."
        ];
        outlook.push(context.phrase([workload.meta.span], text));
    }
    outlook.extend(crate::volumes::hold(context, workload));
    outlook.extend(advice(context, workload, advised));
    outlook
}

fn placement(replicas: Replicas) -> Markup {
    let Replicas { placed, pending, refused, lost, .. } = replicas;
    let verb = if placed == 1 { " gets" } else { " get" };
    let mut text = Markup::from("When all the workloads in your YAML are scheduled in order, ");
    text.push(match replicas.total() {
        1 => markup!["this pod gets ", if placed == 1 { "a" } else { "no" }, " node."],
        total => markup![placed, " of this workload's ", count(total, "pod"), verb, " a node."],
    });
    if pending > 0 && refused + lost > 0 {
        text.push(markup![" The scheduler finds no node for ", count(pending, "pod"), "."]);
    }
    if refused > 0 {
        text.push(markup![" The API server refuses ", count(refused, "pod"), " before scheduling."]);
    }
    if lost > 0 {
        text.push(" The pod's node is removed, and no controller creates the pod again.");
    }
    text
}

fn all_placed_summary(fit: &PodFit) -> Markup {
    let mut summary = match fit.replicas {
        Replicas { are_bound: false, .. } => placement(fit.replicas),
        Replicas { placed: 1, .. } => "This workload's pod has a node.".into(),
        Replicas { placed, .. } => markup!["All ", placed, " pods of this workload have a node."],
    };
    if fit.finds_no_node() {
        summary.push(
            " The details below are for one new pod, counting only the pods that are already assigned to nodes. That \
            pod fits on no node.",
        );
    }
    summary
}

fn evictions(context: Context<'_>, pod: &Pod, preemption: &Preemption) -> Phrase {
    let (mut names, mut spans) = (Vec::new(), Vec::new());
    for victim in &preemption.victims {
        let victim = &context.pods()[*victim];
        names.push(markup![
            quoted(&context.inventory.unambiguous_name(&victim.workload)),
            " (priority ",
            victim.priority,
            ")"
        ]);
        spans.push(victim.workload.meta.span);
    }
    let node = quoted(context.nodes[preemption.node].name());
    let budget = if preemption.violations > 0 { ", although that violates a PodDisruptionBudget" } else { "" };
    context.phrase(
        spans,
        markup!["This pod has priority ", pod.priority, ", so it evicts ", listed(names), " from ", node, budget, "."],
    )
}

fn node_verdict(context: Context<'_>, pod: &Pod, fit: &NodeFit, infos: &Snapshot, is_unchecked: bool) -> NodeVerdict {
    let (verdict, tone) = match fit.verdict {
        NodeFitVerdict::Fits if is_unchecked => ("May fit", Tone::Caution),
        NodeFitVerdict::Fits => ("Fits", Tone::Good),
        NodeFitVerdict::NeverFits => ("Never fits", Tone::Bad),
        NodeFitVerdict::RuledOut => ("Ruled out", Tone::Bad),
        NodeFitVerdict::FullNow => ("Full now", Tone::Caution),
        NodeFitVerdict::BlockedNow => ("Blocked now", Tone::Caution),
    };
    let resources = shown_resource_fits(pod, &context.nodes[fit.node], &infos[fit.node]);
    let mut reasons = Vec::new();
    for reason in &fit.reasons {
        reasons.push(context.phrase(reason.spans.iter().copied(), reason.text.clone()));
    }
    if let Some(room) = &fit.room {
        reasons.push(
            markup!["The node has room for ", number(room.pods.into()), " of these pods, then ", room.then, "."].into(),
        );
    }
    NodeVerdict {
        name: context.node_name(fit.node),
        verdict: verdict.into(),
        tone,
        reasons,
        gauges: resources.iter().map(|resource| gauge(context, pod, resource)).collect(),
        devices: device_groups(context, &context.device_fits(pod, fit.node, infos)),
    }
}

fn gauge(context: Context<'_>, pod: &Pod, fit: &ResourceFit<'_>) -> Gauge {
    let resource = fit.resource;
    // A node that has none of the resource shows the need as a whole bar.
    let is_lacking = fit.allocatable.is_zero() && !fit.fits();
    Gauge {
        title: quantity::title(resource).into(),
        needed: context.figure(request_spans(&context, pod, resource), resource, Some(fit.needed)),
        free: context.figure([], resource, Some(fit.free().max(Quantity::ZERO))),
        fits: fit.fits(),
        held_share: bar::share(fit.requested, fit.allocatable),
        needed_share: if is_lacking { 1.0 } else { bar::share(fit.needed, fit.allocatable) },
    }
}

fn detail(context: Context<'_>, pod: &Pod, node: NodeId, info: &NodeInfo) -> NodeDetail {
    let node = &context.nodes[node];
    let resources = shown_resource_fits(pod, node, info);
    let waterfalls = resources.iter().map(|resource| waterfall(context, pod, node, info, resource)).collect();
    NodeDetail { name: node.name().to_string(), waterfalls }
}

fn footer(context: Context<'_>, pod: &Pod, fit: &PodFit, shown_node: Option<NodeId>, infos: &[NodeInfo]) -> Footer {
    let node_name = shown_node.map(|node| &**context.nodes[node].name());
    let mut footer = context.footer(pod, Topic::Fit, confirm::fit(node_name));
    if fit.finds_no_node() {
        footer.confirm.push(confirm::events(pod));
    }
    let Some(node) = shown_node else { return footer };
    for caveat in node_assumptions(&context, &context.nodes[node]) {
        footer.caveats.push(context.caveat(caveat));
    }
    if let Some(caveat) = pod_level_unseen_by_kubectl(&context, &infos[node]) {
        footer.caveats.push(context.caveat(caveat));
    }
    footer
}
