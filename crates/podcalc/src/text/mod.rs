//! The answers as terminal tables.

mod answers;
mod comparison;
mod panels;
mod reported;

use podcalc_core::Analysis;
use podcalc_core::report::Severity;
use podcalc_view::compare::Comparison;
use podcalc_view::{Cell, Footer, Location, Notice, Overview, Panel, PanelKind, Phrase, Row};

use crate::args::Args;
use crate::row;
use crate::selection::Selection;
use crate::terminal::Screen;

const NO_POOLS: &str = "Node pools: there is none to size. That takes nodes with a pool label, or `spec.nodePools` in a \
    Cluster document.";

pub fn render(analysis: &Analysis, notices: &[Notice], args: &Args) -> Result<String, String> {
    let overview = podcalc_view::overview(analysis);
    let selection = Selection::new(analysis, args)?;
    let mut screen = Screen::default();

    let (leading, notices) = reported::leading_and_rest(notices);
    for notice in leading {
        write_notice(&mut screen, notice, args.explain);
    }
    reported::write(&mut screen, &podcalc_view::reported(analysis, &selection.explained));

    if overview.workloads > 1 && args.workload.is_none() {
        write_workloads(&mut screen, analysis, &overview);
    }
    for explanation in selection.explanations() {
        answers::write(&mut screen, &explanation, args.explain);
    }
    let default_panels = default_panels(analysis, &overview, args).into_iter().filter_map(|kind| selection.panel(kind));
    for panel in default_panels.chain(selection.requested_panels()) {
        if args.pools && matches!(&panel, Panel::Capacity(view) if view.pools.is_none()) {
            screen.gap();
            screen.line(0, NO_POOLS);
        }
        panels::write(&mut screen, &panel, args.explain);
    }

    screen.gap();
    for notice in notices {
        write_notice(&mut screen, notice, args.explain);
    }

    screen.gap();
    let summary =
        if overview.summary.is_empty() { "podcalc found no workload or node in your YAML." } else { &overview.summary };
    screen.line(0, format!("Kubernetes {}. {summary}", overview.release));
    if selection.explained.is_empty() && overview.workloads > 0 {
        screen.line(0, "To see one workload in detail, add --workload NAME.");
    }
    if analysis.facts().simulation().has_load() && !args.load {
        screen.line(0, "To see what happens under load, add --load.");
    }
    if overview.suggestions > 0 && !args.explain {
        let suggestions = overview.suggestions;
        let noun = if suggestions == 1 { "suggestion" } else { "suggestions" };
        screen.line(0, format!("To see each step of the calculation and {suggestions} {noun}, add --explain."));
    }
    Ok(screen.into_text())
}

/// For standard error, beside a format that has no place for them.
pub fn warnings_and_errors(notices: &[Notice]) -> String {
    let mut screen = Screen::default();
    for notice in notices.iter().filter(|notice| notice.severity > Severity::Info) {
        write_notice(&mut screen, notice, false);
    }
    screen.into_text()
}

pub fn comparison(comparison: &Comparison, with_working: bool) -> String {
    let mut screen = Screen::default();
    comparison::write(&mut screen, comparison, with_working);
    screen.into_text()
}

/// The panels that are shown without a flag.
fn default_panels(analysis: &Analysis, overview: &Overview, args: &Args) -> Vec<PanelKind> {
    if args.workload.is_some() {
        return Vec::new();
    }
    let mut kinds = Vec::new();
    // Without a quota, its panel has only the one that would fit, which is part of the working.
    if args.explain || !analysis.facts().admission.quotas.all.is_empty() {
        kinds.push(PanelKind::Quota);
    }
    // For a single pod, the cluster's panel would only repeat its node fit.
    let is_single_pod = overview.totals.last().is_some_and(|all| all.pods == 1);
    if !overview.node_names.is_empty() && !is_single_pod {
        kinds.push(PanelKind::Cluster);
    }
    kinds
}

fn write_workloads(screen: &mut Screen, analysis: &Analysis, overview: &Overview) {
    let mut rows =
        vec![row!["NAMESPACE", "KIND", "NAME", "PODS", "CPU REQ", "CPU LIM", "MEM REQ", "MEM LIM", "QOS", "STATUS"]];
    for group in podcalc_view::groups(analysis) {
        rows.push(workload_cells(group.row));
        rows.extend(group.members.into_iter().map(|(_, member)| workload_cells(member)));
    }
    for total in &overview.totals {
        let mut cells = row!["", "total", total.label, total.pods];
        cells.extend(total.amounts.iter().map(Cell::text));
        rows.push(cells);
    }
    screen.table(0, rows);
    screen.lines(0, &overview.limits_note);
}

fn workload_cells(row: Row) -> Vec<String> {
    let Row { namespace, kind, name, replicas, qos, status, .. } = row;
    let kind = if row.is_member { format!("└ {kind}") } else { kind };
    let [cpu_request, cpu_limit, memory_request, memory_limit] = row.amounts.map(|cell| cell.text());
    let (replicas, qos) = (replicas.to_string(), qos.to_string());
    vec![namespace, kind, name, replicas, cpu_request, cpu_limit, memory_request, memory_limit, qos, status]
}

fn write_notice(screen: &mut Screen, notice: &Notice, with_why: bool) {
    let severity = match notice.severity {
        Severity::Error => "error",
        Severity::Warning => "warning",
        Severity::Info => "info",
    };
    let rule = notice.rule.as_ref().map(|(name, _)| format!(" [{name}]")).unwrap_or_default();
    screen.line(0, format!("{}: {severity}: {}{rule}", place(&notice.location), notice.message));
    if with_why && let Some((_, why)) = &notice.rule {
        screen.line(2, why);
    }
    screen.lines(2, &notice.hint);
}

/// `file:line:column`, which editors can jump to. A diagnostic about an option has no line.
pub fn place(location: &Location) -> String {
    if location.line == 0 {
        return "podcalc".into();
    }
    let file = location.file.as_deref().unwrap_or("<stdin>");
    format!("{file}:{}:{}", location.line, location.column)
}

fn write_phrases(screen: &mut Screen, indent: usize, phrases: &[Phrase]) {
    screen.lines(indent, phrases.iter().map(|phrase| &phrase.text));
}

fn write_caveats(screen: &mut Screen, footer: &Footer) {
    for caveat in &footer.caveats {
        screen.line(2, format!("Note: {}", caveat.text));
    }
}

fn write_unlisted(screen: &mut Screen, unlisted: usize) {
    if unlisted > 0 {
        screen.line(2, format!("and {unlisted} more"));
    }
}
