//! What would give a Pending pod a node, in words.

use podcalc_core::facts::{Advice, Cut, NodeAdvice, SmallestChange};
use podcalc_core::stages::admission::Pod;
use podcalc_core::stages::ids::WorkloadId;
use podcalc_core::stages::model::{Origin, WorkloadKind};
use podcalc_core::stages::pod::ResourcesLevel;
use podcalc_core::stages::quantity;
use podcalc_core::stages::scheduler::Relaxation;
use podcalc_yaml::{Markup, Span, code, count, listed, markup, quoted};

use crate::{Context, Phrase};

/// The change to the pod comes last, so that its button follows it.
pub(crate) fn advice(context: Context<'_>, workload: WorkloadId, advice: &Advice) -> Vec<Phrase> {
    let mut phrases = Vec::new();
    phrases.extend(advice.on_nodes.as_ref().map(|on_nodes| node_advice(context, on_nodes)));
    phrases.extend(advice.smallest_change.as_ref().map(|smallest| smallest_change(context, workload, smallest)));
    phrases
}

fn node_advice(context: Context<'_>, advice: &NodeAdvice) -> Phrase {
    let (NodeAdvice::Restore { node, .. } | NodeAdvice::Add { like: node, .. } | NodeAdvice::Change { node, .. }) =
        advice;
    let Phrase { lines, .. } = context.node_name(*node);
    let name = quoted(context.nodes[*node].name());
    let text = match advice {
        NodeAdvice::Restore { steps, .. } => {
            markup![name, " has room for this pod. To use that node, ", listed(steps.clone()), "."]
        }
        NodeAdvice::Add { needs, can_make_room, .. } => {
            let or_make_room = if *can_make_room { markup![", or make room on ", name] } else { Markup::default() };
            let needs = listed(needs.clone());
            markup![
                "A Pending pod needs a node like ",
                name,
                ", but with ",
                needs,
                ". Add such a node",
                or_make_room,
                "."
            ]
        }
        NodeAdvice::Change { needs, .. } => {
            markup!["The pod for ", name, " cannot run on another node. It needs ", listed(needs.clone()), " there."]
        }
    };
    Phrase { text, lines }
}

fn smallest_change(context: Context<'_>, workload: WorkloadId, smallest: &SmallestChange) -> Phrase {
    let pod = &context.pods()[workload];
    let (mut steps, mut spans) = (Vec::new(), Vec::new());
    let mut add_step = |(words, span): (Markup, Span)| {
        steps.push(markup![words, place(context, span)]);
        spans.push(span);
    };
    for cut in &smallest.change.cuts {
        add_step((describe_cut(pod, cut), cut.span));
    }
    for relaxation in &smallest.change.relaxations {
        add_step(describe_relaxation(pod, relaxation));
    }

    let mut text = markup!["The smallest change that makes the pod fit is to ", listed(steps), ". "];
    text.push(outcome(context, workload, smallest));
    if smallest.qos != pod.qos {
        text.push(format!(" Its QoS class becomes {}.", smallest.qos));
    }
    if pod.workload.kind == WorkloadKind::Pod
        && let Some((kind, name)) = &pod.workload.meta.owner
    {
        text.push(markup![
            " The ",
            &**kind,
            " ",
            quoted(name),
            " owns this pod, so make the change in the workload's pod template."
        ]);
    }
    context.phrase(spans, text)
}

fn outcome(context: Context<'_>, workload: WorkloadId, smallest: &SmallestChange) -> Markup {
    let own = context.placement.placement_counts[workload];
    if own.placed + own.pending <= 1 {
        return markup!["It then fits on ", quoted(context.nodes[smallest.node].name()), "."];
    }
    match smallest.still_pending {
        0 => "After that, no pod stays Pending.".into(),
        pending => markup!["After that, ", count(pending, "pod"), " would still be Pending."],
    }
}

fn describe_cut(pod: &Pod, cut: &Cut) -> Markup {
    let holder = match cut.level {
        ResourcesLevel::Pod => "the pod as a whole".into(),
        ResourcesLevel::Container(index) => markup!["container ", quoted(&pod.spec.containers[index].name)],
    };
    let source = match cut.from.origin {
        Origin::LimitRange => "the LimitRange's ",
        Origin::Limit => "its limit of ",
        _ => "",
    };
    let amount = markup!["the ", quantity::noun(&cut.resource), " ", cut.side.noun(), " of ", holder];
    markup!["lower ", amount, " from ", source, quoted(&cut.from.typed()), " to ", code(cut.to)]
}

fn describe_relaxation(pod: &Pod, relaxation: &Relaxation) -> (Markup, Span) {
    match relaxation {
        Relaxation::Tolerate(taint) => (markup!["tolerate the taint ", quoted(&taint.key)], pod.spec.span),
        Relaxation::Select { key, from, to } => {
            (markup!["select ", quoted(&format!("{key}={to}")), " instead of ", quoted(&from.value)], from.span)
        }
        Relaxation::RaiseMaxSkew { constraint, to } => (markup!["raise ", code("maxSkew"), " to ", *to], *constraint),
    }
}

fn place(context: Context<'_>, span: Span) -> Markup {
    let Some(at) = context.map.position(span) else { return Markup::default() };
    match context.map.file_name(at.file) {
        Some(file) => markup![" (line ", at.line, " of ", quoted(file), ")"],
        None => markup![" (line ", at.line, ")"],
    }
}
