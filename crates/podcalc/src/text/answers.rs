//! One workload's four answers.

use podcalc_view::{Breakdown, Cgroups, Explanation, Fit, Footer, Phrase, Qos, SegmentKind, WaterfallKind};

use crate::row;
use crate::terminal::Screen;

const BAR_CELLS: f64 = 24.0;

pub fn write(screen: &mut Screen, explanation: &Explanation, with_working: bool) {
    let Explanation { kind, name, subtitle, request, limit, .. } = explanation;
    screen.gap();
    screen.line(0, &format!("{kind} {}  {subtitle}", name.text));
    if let Some(refusal) = &explanation.refusal {
        screen.line(2, &refusal.headline);
        lines(screen, 4, &refusal.causes);
    }
    screen.table(
        2,
        [
            row!["", "CPU", "MEMORY"],
            row!["Request", request.cpu.text, request.memory.text, request.note],
            row!["Limit", limit.cpu.text, limit.memory.text, limit.note],
        ],
    );
    let mut section = |title: String, footer: &Footer, body: &dyn Fn(&mut Screen)| {
        screen.gap();
        screen.line(0, &title);
        body(screen);
        footer.caveats.iter().for_each(|caveat| screen.line(2, &format!("Note: {}", caveat.text)));
        footer
            .confirm
            .iter()
            .filter(|_| with_working)
            .for_each(|command| screen.line(2, &format!("Confirm: {command}")));
    };
    let Explanation { breakdown, qos, cgroups, fit, .. } = explanation;
    section("Breakdown".into(), &breakdown.footer, &|screen| write_breakdown(screen, breakdown, with_working));
    section(format!("QoS: {}", qos.class), &qos.footer, &|screen| write_qos(screen, qos));
    section(format!("Cgroups: {}", cgroups.basis), &cgroups.footer, &|screen| {
        write_cgroups(screen, cgroups, with_working)
    });
    section(format!("Node fit: {}", fit.verdict), &fit.footer, &|screen| write_fit(screen, fit));
}

pub fn lines(screen: &mut Screen, indent: usize, phrases: &[Phrase]) {
    phrases.iter().for_each(|phrase| screen.line(indent, &phrase.text));
}

fn joined(pieces: &[Phrase]) -> String {
    pieces.iter().map(|piece| piece.text.to_string()).collect()
}

fn cells(cell: &str, share: f64) -> String {
    cell.repeat((share * BAR_CELLS).round() as usize)
}

fn write_breakdown(screen: &mut Screen, breakdown: &Breakdown, with_working: bool) {
    for resource in &breakdown.resources {
        screen.line(2, &resource.title);
        screen.table(
            4,
            resource.timeline.iter().filter(|_| resource.timeline.len() > 1).map(|phase| {
                let bar = phase
                    .segments
                    .iter()
                    .map(|segment| cells(if segment.kind == SegmentKind::Overhead { "▒" } else { "█" }, segment.width));
                row![phase.label, bar.collect::<String>(), phase.total.text, if phase.is_peak { "◀ peak" } else { "" }]
            }),
        );
        let enforced = resource.enforced_working.iter().filter(|_| resource.limits_differ || with_working);
        screen.table(
            4,
            [
                row!["request", resource.request.text, joined(&resource.formula)],
                row!["accounted limit", resource.accounted.text, joined(&resource.accounted_formula)],
                row![
                    "enforced limit",
                    resource.enforced.text,
                    enforced.map(|step| step.text.to_string()).collect::<Vec<_>>().join(" ")
                ],
            ],
        );
        lines(screen, 4, &resource.remarks);
    }
}

fn write_qos(screen: &mut Screen, qos: &Qos) {
    screen.line(2, &qos.reason.text);
    if !qos.changes.is_empty() {
        screen.line(2, "To make it Guaranteed:");
        lines(screen, 4, &qos.changes);
        screen.line(4, &qos.cost);
    }
}

fn write_cgroups(screen: &mut Screen, cgroups: &Cgroups, with_working: bool) {
    for level in cgroups.levels.iter().filter(|level| level.is_own || with_working) {
        let indent = 2 + 2 * if with_working { level.depth } else { usize::from(level.container.is_some()) };
        screen.line(indent, &format!("{} ({})  {}", level.title, level.about, level.path));
        screen.annotated_table(
            indent + 2,
            level.files.iter().filter(|file| !file.is_minor || with_working).map(|file| {
                let working = file.working.iter().filter(|_| with_working).map(|step| step.text.to_string());
                (row![file.name, file.value.as_deref().unwrap_or("?"), file.meaning], working.collect())
            }),
        );
    }
}

fn write_fit(screen: &mut Screen, fit: &Fit) {
    if fit.summary.is_empty() {
        screen.line(2, "Add a Node to the input to see whether it fits.");
    } else {
        screen.line(2, &fit.summary);
    }
    lines(screen, 2, &fit.outlook);
    fit.message.iter().for_each(|message| screen.line(2, message));
    if let Some(scores) = &fit.scores {
        let header = ["NODE", "SCORE", ""]
            .into_iter()
            .chain(scores.plugins.iter().map(|(_, name)| name.as_str()))
            .map(String::from)
            .collect();
        let rows = scores.bars.iter().map(|bar| {
            [row![bar.node, bar.total, bar.mark], bar.parts.iter().map(|(points, _)| points.to_string()).collect()]
                .concat()
        });
        screen.table(2, [header].into_iter().chain(rows));
    }
    screen.table(
        2,
        fit.nodes.iter().map(|node| {
            row![
                node.name.text,
                node.verdict,
                node.reasons.iter().map(|reason| reason.text.to_string()).collect::<Vec<_>>().join(" ")
            ]
        }),
    );
    if fit.unlisted_nodes > 0 {
        screen.line(2, &format!("and {} more", fit.unlisted_nodes));
    }
    let Some(detail) = &fit.detail else { return };
    for waterfall in &detail.waterfalls {
        screen.line(2, &format!("{} on {}", waterfall.title, detail.name));
        screen.table(
            4,
            waterfall.rows.iter().map(|step| {
                let is_deduction =
                    matches!(step.kind, WaterfallKind::Reserved | WaterfallKind::Held | WaterfallKind::ThisPod);
                let (sign, cell) = if is_deduction { ("- ", "▒") } else { ("", "█") };
                row![
                    format!("{sign}{}", step.label),
                    step.amount.text,
                    cells(" ", step.start) + &cells(cell, step.width)
                ]
            }),
        );
    }
}
