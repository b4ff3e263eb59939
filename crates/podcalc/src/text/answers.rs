//! One workload's four answers.

use podcalc_view::{
    Bar, CgroupFile, Cgroups, Explanation, Fit, Footer, PhaseBar, Phrase, Qos, ResourceBreakdown, Scores, SegmentKind,
    WaterfallKind, WaterfallRow,
};

use super::{write_caveats, write_phrases, write_unlisted};
use crate::row;
use crate::terminal::{AnnotatedRow, Screen};

/// The width of a full bar, in characters.
const BAR_WIDTH: f64 = 24.0;
const SOLID: &str = "█";
const SHADED: &str = "▒";

pub fn write(screen: &mut Screen, explanation: &Explanation, with_working: bool) {
    let Explanation { breakdown, qos, cgroups, fit, .. } = explanation;
    write_summary(screen, explanation);

    write_title(screen, "Breakdown");
    for resource in &breakdown.resources {
        write_resource(screen, resource, with_working);
    }
    write_footer(screen, &breakdown.footer, with_working);

    write_title(screen, &format!("QoS: {}", qos.class));
    write_qos(screen, qos);
    write_footer(screen, &qos.footer, with_working);

    write_title(screen, &format!("Cgroups: {}", cgroups.basis));
    write_cgroups(screen, cgroups, with_working);
    write_footer(screen, &cgroups.footer, with_working);

    for section in &cgroups.processes {
        write_title(screen, &format!("{}: {}", section.title, section.lead.text));
        screen.table(2, section.bars.iter().map(gauge_row));
        write_phrases(screen, 2, &section.notes);
    }

    write_title(screen, &format!("Node fit: {}", fit.verdict));
    write_fit(screen, fit);
    write_footer(screen, &fit.footer, with_working);
}

fn write_title(screen: &mut Screen, title: &str) {
    screen.gap();
    screen.line(0, title);
}

fn write_footer(screen: &mut Screen, footer: &Footer, with_working: bool) {
    write_caveats(screen, footer);
    if with_working {
        for command in &footer.confirm {
            screen.line(2, format!("Confirm: {command}"));
        }
    }
}

fn write_summary(screen: &mut Screen, explanation: &Explanation) {
    let Explanation { kind, name, subtitle, request, limit, .. } = explanation;
    write_title(screen, &format!("{kind} {}  {subtitle}", name.text));
    if let Some(refusal) = &explanation.refusal {
        screen.line(2, &refusal.headline);
        write_phrases(screen, 4, &refusal.causes);
    }
    let rows = [
        row!["", "CPU", "MEMORY"],
        row!["Request", request.cpu.text, request.memory.text, request.note],
        row!["Limit", limit.cpu.text, limit.memory.text, limit.note],
    ];
    screen.table(2, rows);
}

fn write_resource(screen: &mut Screen, resource: &ResourceBreakdown, with_working: bool) {
    screen.line(2, &resource.title);
    if resource.timeline.len() > 1 {
        screen.table(4, resource.timeline.iter().map(phase_row));
    }
    let explains_enforcement = resource.limits_differ || with_working;
    let enforcement = if explains_enforcement { join(&resource.enforced_working, " ") } else { String::new() };
    let rows = [
        row!["request", resource.request.text, join(&resource.formula, "")],
        row!["limit for quota", resource.accounted.text, join(&resource.accounted_formula, "")],
        row!["cap on the pod", resource.enforced.text, enforcement],
    ];
    screen.table(4, rows);
    write_phrases(screen, 4, &resource.remarks);
}

fn phase_row(phase: &PhaseBar) -> Vec<String> {
    let mut segments = String::new();
    for segment in &phase.segments {
        let fill = if segment.kind == SegmentKind::Overhead { SHADED } else { SOLID };
        segments += &bar(fill, segment.width);
    }
    let mark = if phase.is_peak { "◀ peak" } else { "" };
    row![phase.label, segments, phase.total.text, mark]
}

/// What is within the limit is solid, what is over it is shaded, and a line marks the limit.
fn gauge_row(gauge: &Bar) -> Vec<String> {
    let [(_, within), (_, over)] = gauge.parts[..] else { return super::panels::load_bar_row(gauge) };
    let drawn = bar(SOLID, within) + &bar("·", 1.0 - within - over) + "|" + &bar(SHADED, over);
    row![gauge.label.text, drawn, gauge.caption]
}

fn write_qos(screen: &mut Screen, qos: &Qos) {
    screen.line(2, &qos.reason.text);
    if !qos.changes.is_empty() {
        screen.line(2, "To make it Guaranteed:");
        write_phrases(screen, 4, &qos.changes);
        screen.line(4, &qos.cost);
    }
}

/// Without the working, this leaves out the cgroups above the pod, and the files that the manifest does not bear on.
fn write_cgroups(screen: &mut Screen, cgroups: &Cgroups, with_working: bool) {
    for level in cgroups.levels.iter().filter(|level| level.is_own || with_working) {
        let depth = if with_working { level.depth } else { usize::from(level.container.is_some()) };
        let indent = 2 + 2 * depth;
        screen.line(indent, format!("{} ({})  {}", level.title, level.about, level.path));
        let files = level.files.iter().filter(|file| !file.is_minor || with_working);
        screen.annotated_table(indent + 2, files.map(|file| cgroup_file_row(file, with_working)).collect());
    }
    if with_working {
        screen.line(2, &cgroups.shares.lead.text);
        screen.table(4, cgroups.shares.bars.iter().map(super::panels::load_bar_row));
    }
}

fn cgroup_file_row(file: &CgroupFile, with_working: bool) -> AnnotatedRow {
    let cells = row![file.name, file.value.as_deref().unwrap_or("?"), file.meaning];
    let notes = if with_working { texts(&file.working) } else { Vec::new() };
    AnnotatedRow { cells, notes }
}

fn write_fit(screen: &mut Screen, fit: &Fit) {
    if fit.summary.is_empty() {
        screen.line(2, "Add a Node to your YAML to see whether the pod fits.");
    } else {
        screen.line(2, &fit.summary);
    }
    write_phrases(screen, 2, &fit.outlook);
    screen.lines(2, &fit.message);
    if let Some(scores) = &fit.scores {
        write_scores(screen, scores);
    }
    screen.table(2, fit.nodes.iter().map(|node| row![node.name.text, node.verdict, join(&node.reasons, " ")]));
    write_unlisted(screen, fit.unlisted_nodes);
    for node in fit.nodes.iter().filter(|node| !node.devices.is_empty()) {
        screen.line(2, format!("Devices on {}", node.name.text));
        for group in &node.devices {
            screen.line(4, group.in_words());
        }
    }

    let Some(detail) = &fit.detail else { return };
    for waterfall in &detail.waterfalls {
        screen.line(2, format!("{} on {}", waterfall.title, detail.name));
        screen.table(4, waterfall.rows.iter().map(waterfall_row));
    }
}

fn write_scores(screen: &mut Screen, scores: &Scores) {
    let mut header = row!["NODE", "SCORE", ""];
    header.extend(scores.plugins.iter().map(|(_, name)| name.clone()));
    let mut rows = vec![header];
    for bar in &scores.bars {
        let mut cells = row![bar.node, bar.total, bar.mark];
        cells.extend(bar.parts.iter().map(|(points, _)| points.to_string()));
        rows.push(cells);
    }
    screen.table(2, rows);
}

fn waterfall_row(step: &WaterfallRow) -> Vec<String> {
    let is_deduction = matches!(step.kind, WaterfallKind::Reserved | WaterfallKind::Held | WaterfallKind::ThisPod);
    let (sign, fill) = if is_deduction { ("- ", SHADED) } else { ("", SOLID) };
    let drawn = bar(" ", step.start) + &bar(fill, step.width);
    row![format!("{sign}{}", step.label), step.amount.text, drawn]
}

/// `share` is between 0 and 1.
fn bar(fill: &str, share: f64) -> String {
    fill.repeat((share * BAR_WIDTH).round() as usize)
}

fn texts(phrases: &[Phrase]) -> Vec<String> {
    phrases.iter().map(|phrase| phrase.text.to_string()).collect()
}

fn join(phrases: &[Phrase], separator: &str) -> String {
    texts(phrases).join(separator)
}
