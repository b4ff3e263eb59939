//! One request of one container, with and without the container's CPU limit.

use podcalc_core::stages::cgroup::CfsBandwidth;
use podcalc_core::stages::ids::WorkloadId;
use podcalc_core::stages::quantity::{CPU, say};
use podcalc_core::stages::simulate::throttling::Throttling;
use podcalc_yaml::{Markup, code, count, markup, quoted};

use super::words::container_label;
use super::{Bar, Paint, Section};
use crate::bar::share_of_count;
use crate::{Context, Tone};

/// More throttled periods than this would be too thin to see, so they are drawn as one.
const MOST_PERIODS: i128 = 40;

pub(super) fn throttling_section(context: Context<'_>, workload: WorkloadId, throttling: &Throttling<'_>) -> Section {
    let label = container_label(context, workload, throttling.container);
    let mut section = Section::new(markup!["Throttling of ", quoted(&label)], lead(throttling));
    section.tone = throttling_tone(throttling);
    section.legend = vec![(Paint::Active, "running".into()), (Paint::Over, "throttled until the period ends".into())];
    section.bars = vec![bar_with_limit(throttling), bar_without_limit(throttling)];
    section.notes.push(context.phrase(throttling.limit_span, quota_note(throttling)));
    if !throttling.is_throttled() {
        return section;
    }
    if let Some(average) = throttling.average_under_limit() {
        let average = say(CPU, average);
        let limit = say(CPU, throttling.limit());
        section.note(format!(
            "One such request a second averages {average}, under the limit of {limit}, and is throttled all the same."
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
        return format!("{work} of work takes {latency}, as it would without the limit.");
    }
    let unlimited = milliseconds(throttling.unlimited_latency_micros);
    format!("{work} of work takes {latency}. Without the limit it takes {unlimited}.")
}

fn quota_note(throttling: &Throttling<'_>) -> String {
    let CfsBandwidth { quota_micros, period_micros } = throttling.bandwidth;
    let quota = milliseconds(quota_micros);
    let mut note = format!("The limit is {quota} of CPU time in each {}.", milliseconds(period_micros));
    if throttling.can_spend_quota() {
        let threads = count(throttling.threads, "thread");
        note += &format!(" With {threads} busy, that is gone in {}.", milliseconds(throttling.run_micros));
    }
    note
}

fn stall_note(throttling: &Throttling<'_>) -> Markup {
    let stall = milliseconds(throttling.stall_micros());
    let periods = count(throttling.throttled_periods, "period");
    let counted = milliseconds(throttling.counted_micros());
    let mut note = markup!["It stalls for ", stall, " over ", periods, ". "];
    note.push(markup![code("cpu.stat"), " adds up each CPU's wait, and counts ", counted, "."]);
    note
}

fn bar_with_limit(throttling: &Throttling<'_>) -> Bar {
    let axis = TimeAxis::new(throttling);
    let throttled = throttling.throttled_periods;
    let (stripes, periods_in_each) = if throttled > MOST_PERIODS { (1, throttled) } else { (throttled, 1) };
    let mut parts = Vec::new();
    for _ in 0..stripes {
        parts.push((Paint::Active, axis.share(throttling.run_micros.saturating_mul(periods_in_each))));
        parts.push((Paint::Over, axis.share(throttling.wait_micros().saturating_mul(periods_in_each))));
    }
    parts.push((Paint::Active, axis.share(throttling.last_run_micros)));
    axis.bar("With the limit", parts, throttling.latency_micros)
}

fn bar_without_limit(throttling: &Throttling<'_>) -> Bar {
    let axis = TimeAxis::new(throttling);
    let latency_micros = throttling.unlimited_latency_micros;
    axis.bar("Without it", vec![(Paint::Active, axis.share(latency_micros))], latency_micros)
}

/// The whole periods that both bars are drawn on.
struct TimeAxis {
    periods: i128,
    period_micros: i128,
}

impl TimeAxis {
    fn new(throttling: &Throttling<'_>) -> Self {
        let period_micros = throttling.bandwidth.period_micros;
        Self { periods: throttling.latency_micros / period_micros + 1, period_micros }
    }

    fn share(&self, micros: i128) -> f64 {
        share_of_count(micros, self.periods.saturating_mul(self.period_micros))
    }

    fn bar(&self, label: &str, parts: Vec<(Paint, f64)>, latency_micros: i128) -> Bar {
        let mut marks = Vec::new();
        if self.periods <= MOST_PERIODS + 1 {
            marks.extend((1..self.periods).map(|period| self.share(period * self.period_micros)));
        }
        Bar { label: label.into(), depth: 0, parts, marks, caption: milliseconds(latency_micros) }
    }
}

/// `312.5 ms`, from microseconds.
fn milliseconds(micros: i128) -> String {
    let fraction = format!(".{:03}", micros % 1000);
    format!("{}{} ms", micros / 1000, fraction.trim_end_matches('0').trim_end_matches('.'))
}
