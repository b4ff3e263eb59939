//! One call to one container, with and without the container's CPU limit.

use podcalc_core::stages::cgroup::CfsBandwidth;
use podcalc_core::stages::ids::WorkloadId;
use podcalc_core::stages::quantity::{CPU, say};
use podcalc_core::stages::simulate::throttling::Throttling;
use podcalc_yaml::{Markup, code, count, markup, quoted};

use super::throttling_chart::throttling_chart;
use super::words::{container_label, milliseconds};
use super::{Bar, Paint, Picture, Section};
use crate::{Context, Tone};

pub(super) fn throttling_section(context: Context<'_>, workload: WorkloadId, throttling: &Throttling<'_>) -> Section {
    let label = container_label(context, workload, throttling.container);
    let mut section = Section::new(markup!["Throttling of ", quoted(&label)], lead(throttling));
    section.tone = throttling_tone(throttling);
    section.legend = vec![(Paint::Container(throttling.container_index), "running".into())];
    section.picture = Some(Picture::Chart(throttling_chart(throttling)));
    section.bars = vec![
        latency("With the limit", throttling.latency_micros),
        latency("Without the limit", throttling.unlimited_latency_micros),
    ];
    section.notes.push(context.phrase(throttling.limit_span, quota_note(throttling)));
    if !throttling.is_throttled() {
        return section;
    }
    section.legend.push((Paint::Over, "throttled: paused until the next period".into()));
    if let Some(average) = throttling.average_under_limit() {
        let average = say(CPU, average);
        let limit = say(CPU, throttling.limit());
        section.note(format!(
            "At one call a second, a dashboard shows only {average} of CPU in use, below the limit of {limit}. Each \
            call is still throttled."
        ));
    }
    section.note(stall_note(throttling));
    section
}

pub(super) fn throttling_tone(throttling: &Throttling<'_>) -> Tone {
    if throttling.is_throttled() { Tone::Caution } else { Tone::Good }
}

fn lead(throttling: &Throttling<'_>) -> String {
    let work = milliseconds(throttling.work_micros);
    let latency = milliseconds(throttling.latency_micros);
    if !throttling.is_throttled() {
        return format!("A call that needs {work} of CPU time takes {latency}. The CPU limit does not slow it down.");
    }
    let unlimited = milliseconds(throttling.unlimited_latency_micros);
    format!("A call that needs {work} of CPU time takes {latency}. Without the CPU limit, it takes {unlimited}.")
}

fn quota_note(throttling: &Throttling<'_>) -> String {
    let CfsBandwidth { quota_micros, period_micros } = throttling.bandwidth;
    let quota = milliseconds(quota_micros);
    let mut note = format!("The limit allows {quota} of CPU time in each period of {}.", milliseconds(period_micros));
    if throttling.can_spend_quota() {
        let threads = count(throttling.threads, "thread");
        note +=
            &format!(" With {threads} busy, the container uses that up in {}.", milliseconds(throttling.run_micros));
    }
    note
}

fn stall_note(throttling: &Throttling<'_>) -> Markup {
    let stall = milliseconds(throttling.stall_micros());
    let periods = count(throttling.throttled_periods, "period");
    let counted = milliseconds(throttling.counted_micros());
    let mut note = markup!["The call is paused for ", stall, " in all, over ", periods, ". "];
    note.push(markup![code("cpu.stat"), " reports ", counted, " of throttling, which is the sum over all threads."]);
    note
}

fn latency(label: &str, micros: i128) -> Bar {
    Bar { label: label.into(), caption: milliseconds(micros), ..Bar::default() }
}
