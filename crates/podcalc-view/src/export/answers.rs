//! The four views of one workload as Markdown, with what the page shows in each.

use super::markdown::{Align, aside, code, list, notes, prose, segments, sentences, table, text};
use crate::{
    Breakdown, CgroupLevel, Cgroups, Explanation, Fit, Gauge, NodeVerdict, PhaseBar, Phrase, Qos, QosRow,
    ResourceBreakdown, ScoreBar, Scores, Value, Waterfall, WaterfallKind,
};

/// The workload's name, and why it is refused if it is.
pub(super) fn heading(explanation: &Explanation) -> Vec<String> {
    let title = format!("### {} {}", text(&explanation.kind), code(&explanation.name.text.to_string()));
    let mut blocks = vec![title, text(&explanation.subtitle)];
    if let Some(refusal) = &explanation.refusal {
        blocks.push(prose(&refusal.headline));
        blocks.push(list(refusal.causes.iter().map(|cause| prose(&cause.text))));
    }
    blocks
}

/// The four cards that stand above every view.
pub(super) fn cards(explanation: &Explanation) -> String {
    let mut items = Vec::new();
    for (title, card) in [("Request", &explanation.request), ("Limit", &explanation.limit)] {
        let note = aside(&card.note);
        items.push(format!("**{title}:** CPU {}, memory {}{note}", text(&card.cpu.text), text(&card.memory.text)));
    }
    items.push(format!("**QoS:** {}", explanation.qos.class));
    items.push(format!("**Fit:** {}", text(&explanation.fit.verdict)));
    list(items)
}

pub(super) fn formula(pieces: &[Phrase]) -> String {
    code(&pieces.iter().map(|piece| piece.text.to_string()).collect::<String>())
}

pub(super) fn breakdown(breakdown: &Breakdown) -> Vec<String> {
    let mut blocks = vec!["### Breakdown".to_string()];
    blocks.extend(breakdown.resources.iter().flat_map(resource));
    if breakdown.values.iter().any(|value| !value.is_written) {
        blocks.push("#### Where each value comes from".into());
        blocks.push(origins(&breakdown.values));
    }
    blocks.push(notes(&breakdown.footer));
    blocks
}

fn resource(resource: &ResourceBreakdown) -> Vec<String> {
    let mut blocks = vec![format!("#### {}", text(&resource.title))];
    if !resource.timeline.is_empty() {
        let rows = resource.timeline.iter().map(phase_row);
        blocks.push(table([("Phase", Align::Left), ("Requests", Align::Left), ("Total", Align::Right)], rows));
    }
    let request_working = format!("{} {}", formula(&resource.formula), sentences(&resource.remarks));
    let rows = [
        ["Request".into(), text(&resource.request.text), request_working.trim().into()],
        ["Limit for quota".into(), text(&resource.accounted.text), formula(&resource.accounted_formula)],
        ["Cap on the pod".into(), text(&resource.enforced.text), sentences(&resource.enforced_working)],
    ];
    blocks.push(table([("Figure", Align::Left), ("Amount", Align::Right), ("Working", Align::Left)], rows));
    blocks
}

fn phase_row(phase: &PhaseBar) -> [String; 3] {
    let peak = if phase.is_peak { " (peak)" } else { "" };
    [text(&phase.label), segments(&phase.segments), text(&phase.total.text) + peak]
}

fn origins(values: &[Value]) -> String {
    let columns =
        [("Container", Align::Left), ("Field", Align::Left), ("Amount", Align::Right), ("Comes from", Align::Left)];
    let rows = values
        .iter()
        .map(|value| [text(&value.holder), code(&value.field), text(&value.amount.text), prose(&value.origin.text)]);
    table(columns, rows)
}

pub(super) fn qos(qos: &Qos) -> Vec<String> {
    let columns = [
        ("Container", Align::Left),
        ("Resource", Align::Left),
        ("Request", Align::Right),
        ("Limit", Align::Right),
        ("Guaranteed?", Align::Left),
    ];
    let mut blocks = vec![
        "### QoS".into(),
        format!("**{}.** {}", qos.class, prose(&qos.reason.text)),
        text(&qos.consequence),
        table(columns, qos.rows.iter().map(qos_row)),
    ];
    if !qos.changes.is_empty() {
        blocks.push("#### To make it Guaranteed".into());
        blocks.push(list(qos.changes.iter().map(|change| prose(&change.text))));
        blocks.push(text(&qos.cost));
    }
    blocks.push(notes(&qos.footer));
    blocks
}

fn qos_row(row: &QosRow) -> [String; 5] {
    let verdict = match &row.shortcoming {
        Some(why) => format!("✗ {}", text(why)),
        None => "✓ equal".into(),
    };
    [text(&row.holder), text(&row.resource), text(&row.request.text), text(&row.limit.text), verdict]
}

pub(super) fn cgroups(cgroups: &Cgroups) -> Vec<String> {
    let mut blocks = vec!["### Cgroups".into(), prose(&cgroups.basis)];
    blocks.extend(cgroups.processes.iter().flat_map(super::panels::section));
    blocks.extend(cgroups.levels.iter().flat_map(cgroup));
    blocks.extend(super::panels::section(&cgroups.shares));
    blocks.push(notes(&cgroups.footer));
    blocks
}

fn cgroup(level: &CgroupLevel) -> Vec<String> {
    let about = aside(&level.about);
    let mut blocks = vec![format!("#### {}{about}", code(&level.title)), code(&level.path)];
    let files: Vec<_> = level.files.iter().filter(|file| !file.is_minor).collect();
    if !files.is_empty() {
        let rows = files
            .iter()
            .map(|file| [code(&file.name), code(file.value.as_deref().unwrap_or("?")), prose(&file.meaning)]);
        blocks.push(table([("File", Align::Left), ("Value", Align::Left), ("Meaning", Align::Left)], rows));
    }
    blocks
}

pub(super) fn fit(fit: &Fit) -> Vec<String> {
    let mut blocks = vec!["### Node fit".into(), prose(&fit.summary)];
    let Some(detail) = &fit.detail else {
        blocks.push("Add a Node to your YAML to see how this pod fits.".into());
        return blocks;
    };
    blocks.push(list(fit.outlook.iter().map(|each| prose(&each.text))));
    blocks.extend(fit.message.as_deref().map(code));
    let columns = [("Node", Align::Left), ("Verdict", Align::Left), ("Why", Align::Left), ("Room", Align::Left)];
    blocks.push(table(columns, fit.nodes.iter().map(node_verdict)));
    if fit.unlisted_nodes > 0 {
        blocks.push(format!("{} more nodes are not listed.", fit.unlisted_nodes));
    }
    for node in fit.nodes.iter().filter(|node| !node.devices.is_empty()) {
        blocks.push(format!("#### Devices on {}", code(&node.name.text.to_string())));
        blocks.push(list(node.devices.iter().map(|group| prose(&group.in_words()))));
    }
    blocks.extend(fit.scores.iter().flat_map(scores));
    blocks.extend(detail.waterfalls.iter().flat_map(|each| waterfall(each, &detail.name)));
    blocks.push(notes(&fit.footer));
    blocks
}

fn node_verdict(node: &NodeVerdict) -> [String; 4] {
    let gauges: Vec<String> = node.gauges.iter().map(gauge).collect();
    [code(&node.name.text.to_string()), text(&node.verdict), sentences(&node.reasons), gauges.join("; ")]
}

fn gauge(gauge: &Gauge) -> String {
    let mark = if gauge.fits { "" } else { "✗ " };
    text(&format!("{mark}{}: needs {}, {} free", gauge.title, gauge.needed.text, gauge.free.text))
}

fn scores(scores: &Scores) -> [String; 3] {
    let columns = [("Node", Align::Left), ("Score", Align::Right), ("Where the nodes differ", Align::Left)];
    let rows = scores.bars.iter().map(|bar| score_row(scores, bar));
    ["#### Scores".into(), table(columns, rows), text(&scores.common)]
}

fn score_row(scores: &Scores, bar: &ScoreBar) -> [String; 3] {
    let mut by_plugin = Vec::new();
    for ((_, plugin), (points, _)) in scores.plugins.iter().zip(&bar.parts) {
        by_plugin.push(format!("{plugin} {points}"));
    }
    [code(&bar.node), format!("{}{}", bar.total, aside(&bar.mark)), by_plugin.join(", ")]
}

fn waterfall(waterfall: &Waterfall, node: &str) -> [String; 2] {
    let rows = waterfall.rows.iter().map(|row| {
        let is_taken = matches!(row.kind, WaterfallKind::Reserved | WaterfallKind::Held | WaterfallKind::ThisPod);
        let sign = if is_taken { "− " } else { "" };
        [format!("{sign}{}", text(&row.label)), text(&row.amount.text)]
    });
    [
        format!("#### {} on {}", text(&waterfall.title), code(node)),
        table([("Part", Align::Left), ("Amount", Align::Right)], rows),
    ]
}
