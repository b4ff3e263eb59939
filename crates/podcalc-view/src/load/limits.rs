//! Containers and pods against their own limits. The verdict is on all of them, and the bars are of those shown.

use podcalc_core::stages::ids::WorkloadId;
use podcalc_core::stages::order::Order;
use podcalc_core::stages::quantity::{EPHEMERAL_STORAGE, MEMORY, Quantity, say};
use podcalc_core::stages::simulate::limits::{LimitCheck, LimitVerdict, OwnLimits};
use podcalc_yaml::{Markup, code, listed, markup, quoted};

use super::section::Verdict;
use super::words::container_label;
use super::{Bar, Paint, Section};
use crate::bar::share;
use crate::{Context, Phrase, Tone};

pub(super) fn memory_limits_section(context: Context<'_>, limits: &OwnLimits<'_>, shown: &[WorkloadId]) -> Section {
    let outcome =
        markup!["The kernel kills it, however empty the node is, and it restarts in place as ", code("OOMKilled"), "."];
    let section = Section::judged("1. Killed at its own limit", verdict(context, limits, outcome));
    with_bars(context, limits, shown, section)
}

pub(super) fn disk_limits_section(context: Context<'_>, limits: &OwnLimits<'_>, shown: &[WorkloadId]) -> Section {
    let outcome = "The kubelet evicts the whole pod, however empty the disk is.".into();
    let section = Section::judged("Disk: evicted at its own limit", verdict(context, limits, outcome));
    let mut section = with_bars(context, limits, shown, section);
    for &workload in shown {
        for (volume, size_limit) in context.pods()[workload].spec.size_limits.iter() {
            let size = say(EPHEMERAL_STORAGE, size_limit.quantity);
            let text = markup!["It is evicted too if the emptyDir ", quoted(volume), " passes ", size, "."];
            section.notes.push(context.phrase([size_limit.span], text));
        }
    }
    section
}

/// `outcome` says what happens to whatever is over its limit.
fn verdict(context: Context<'_>, limits: &OwnLimits<'_>, outcome: Markup) -> Verdict {
    match limits.verdict() {
        LimitVerdict::NoLimit => Verdict::new(Tone::Plain, "There is no limit, so only the node bounds it."),
        LimitVerdict::Unread { limits, of } if limits == of => Verdict::new(
            Tone::Plain,
            "No usage is known, so the request stands in for it. Paste usage, or move a slider.",
        ),
        LimitVerdict::Unread { limits, of } => {
            let text = format!("No known usage is over its limit, but there is none for {limits} of the {of} limits.");
            Verdict::new(Tone::Plain, text)
        }
        LimitVerdict::Within => Verdict::new(Tone::Good, "Nothing is over its limit."),
        LimitVerdict::Over => {
            let names = listed(limits.exceeded().map(|check| quoted(&label(context, check))));
            Verdict::new(Tone::Bad, markup!["Over the limit: ", names, ". ", outcome])
        }
    }
}

/// The limits that are exceeded come first.
fn with_bars(context: Context<'_>, limits: &OwnLimits<'_>, shown: &[WorkloadId], mut section: Section) -> Section {
    let mut checks: Vec<_> = shown.iter().flat_map(|workload| limits.checks_of(*workload)).collect();
    checks.order_by_key(|check| !check.is_over());
    for check in checks {
        section.bars.push(gauge(context.phrase([check.span], label(context, check)), check.usage, check.limit));
    }
    if section.bars.is_empty() && limits.verdict() != LimitVerdict::NoLimit {
        section.note("The workloads that are shown here have no limit.");
    }
    section
}

fn label(context: Context<'_>, check: &LimitCheck<'_>) -> String {
    match check.container {
        Some(container) => container_label(context, check.workload, container),
        None => format!("pod {}", context.pods()[check.workload].workload.name()),
    }
}

/// Bytes in use against a bound, which is drawn as a line.
pub(super) fn gauge(label: Phrase, usage: Quantity, bound: Quantity) -> Bar {
    gauge_on_scale(label, usage, bound, usage.max(bound))
}

/// The same, on a bar whose full width stands for `scale`.
pub(super) fn gauge_on_scale(label: Phrase, usage: Quantity, bound: Quantity, scale: Quantity) -> Bar {
    let within = usage.min(bound);
    Bar {
        label,
        depth: 0,
        parts: vec![(Paint::Active, share(within, scale)), (Paint::Over, share(usage - within, scale))],
        marks: vec![share(bound, scale)],
        caption: format!("{} of {}", say(MEMORY, usage), say(MEMORY, bound)),
    }
}
