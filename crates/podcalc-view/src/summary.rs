//! Several workloads together: their totals, and who takes what.

use std::cmp::Reverse;

use podcalc_core::facts::cost::is_gpu;
use podcalc_core::facts::{ClusterUsage, InputTotals, Verdict};
use podcalc_core::stages::ids::{Id, WorkloadId};
use podcalc_core::stages::order::Order;
use podcalc_core::stages::pod::Totals;
use podcalc_core::stages::quantity::{self, CPU, MEMORY, Quantity};
use serde::{Deserialize, Serialize};

use crate::bar::share;
use crate::{Card, Context, Phrase, Segment, SegmentKind, Tone};

const MOST_NAMED: usize = 6;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Summary {
    pub pods: u64,
    pub request: Card,
    pub limit: Card,
    pub fit: String,
    pub fit_tone: Tone,
    /// A title, and each workload's part of the requests.
    pub shares: Vec<(String, Vec<Segment>)>,
    /// The workloads that have a colour of their own, in the order of the colours.
    pub legend: Vec<Phrase>,
    pub has_others: bool,
}

/// `None` without workloads.
pub(crate) fn summary(context: Context<'_>, totals: &InputTotals<'_>) -> Option<Summary> {
    context.listed_pods().first()?;
    let all = &totals.all;
    let by_workload = requests_by_top_controller(context);
    let named = largest(&by_workload, &all.requests);
    let mut shares = Vec::new();
    for (resource, total) in all.requests.iter() {
        if total.is_positive() && (quantity::is_cpu_or_memory(resource) || is_gpu(resource)) {
            shares.push((quantity::title(resource).into(), segments(context, &by_workload, &named, resource, *total)));
        }
    }
    let gpus = gpus(&all.requests);
    let lacks_limits = all.without_cpu_limit + all.without_memory_limit > 0 && !all.limits.is_empty();
    let (fit, fit_tone) = crate::reported::overrule_total_fit(context, fit(context));
    Some(Summary {
        pods: all.pods,
        request: card(
            context,
            &all.requests,
            if gpus > 0 { podcalc_yaml::count(gpus, "GPU").to_string() } else { String::new() },
        ),
        limit: card(context, &all.limits, if lacks_limits { "Some have no limit".into() } else { String::new() }),
        fit,
        fit_tone,
        shares,
        has_others: by_workload.iter().filter(|requests| !requests.is_empty()).count() > named.len(),
        legend: named.iter().map(|workload| context.workload_name(*workload)).collect(),
    })
}

/// Whole cards, slices and MIG instances together.
pub(crate) fn gpus(requests: &Totals) -> u64 {
    let amounts = requests.iter().filter(|(resource, _)| is_gpu(resource)).map(|(_, amount)| *amount);
    amounts.sum::<Quantity>().value().try_into().unwrap_or(u64::MAX)
}

fn card(context: Context<'_>, totals: &Totals, note: String) -> Card {
    let figure = |resource| context.figure(None, resource, totals.get(resource).copied().filter(|it| it.is_positive()));
    Card { cpu: figure(CPU), memory: figure(MEMORY), note }
}

fn fit(context: Context<'_>) -> (String, Tone) {
    if !context.has_any_node() {
        return ("No nodes".into(), Tone::Plain);
    }
    let usage = ClusterUsage::of(&context);
    match (usage.everything_fits(), usage.unchecked) {
        (true, _) if context.unknowns.doubt(Verdict::Room).is_some() => ("May fit".into(), Tone::Caution),
        (true, 0) if usage.all_pods() == 0 && usage.refused > 0 => ("All refused".into(), Tone::Bad),
        (true, 0) if context.pods().iter().any(|pod| pod.admitted < pod.count.new_pods()) => {
            ("All admitted pods placed".into(), Tone::Plain)
        }
        (true, 0) => ("All placed".into(), Tone::Good),
        (true, _) => ("May fit".into(), Tone::Plain),
        (false, _) => (format!("{} of {} placed", usage.pods.placed, usage.all_pods()), Tone::Bad),
    }
}

fn requests_by_top_controller(context: Context<'_>) -> Vec<Totals> {
    let mut requests = vec![Totals::default(); context.pods().len()];
    for (workload, pod) in WorkloadId::enumerate(context.pods()) {
        if pod.own_pods() > 0 {
            requests[context.top_controller(workload)].add(&pod.requests, pod.own_pods());
        }
    }
    requests
}

/// By the largest part that each takes of any resource. They come in input order, so that a colour stays put.
fn largest(by_workload: &[Totals], all: &Totals) -> Vec<WorkloadId> {
    const MILLIONTHS: f64 = 1e6;
    let mut ranked = Vec::new();
    for (workload, requests) in WorkloadId::enumerate(by_workload) {
        let parts =
            requests.iter().map(|(resource, amount)| (share(*amount, all.amount(resource)) * MILLIONTHS) as u32);
        ranked.extend(parts.max().map(|part| (Reverse(part), workload)));
    }
    ranked.order();
    let mut named: Vec<_> = ranked.into_iter().take(MOST_NAMED).map(|(_, workload)| workload).collect();
    named.order();
    named
}

fn segments(
    context: Context<'_>,
    by_workload: &[Totals],
    named: &[WorkloadId],
    resource: &str,
    total: Quantity,
) -> Vec<Segment> {
    let mut segments = Vec::new();
    let mut rest = total;
    let mut add = |label, kind, span, amount: Quantity| {
        if amount.is_positive() {
            segments.push(Segment {
                label,
                kind,
                amount: context.figure(span, resource, Some(amount)),
                width: share(amount, total),
            });
        }
    };
    for (colour, workload) in named.iter().enumerate() {
        let (amount, workload) = (by_workload[*workload].amount(resource), &context.pods()[*workload].workload);
        add(workload.name(), SegmentKind::Coloured(colour), Some(workload.meta.span), amount);
        rest = rest - amount;
    }
    add("others".into(), SegmentKind::Plain, None, rest);
    segments
}
