//! The answers as terminal tables.

mod answers;
mod panels;

use podcalc_core::report::Severity;
use podcalc_core::{Analysis, Options};
use podcalc_view::compare::Comparison;
use podcalc_view::{Notice, Overview, PanelKind, Question};

use crate::args::Args;
use crate::terminal::Screen;
use crate::{output, row};

pub fn render(analysis: &Analysis, notices: &[Notice], args: &Args, options: &Options) -> Result<String, String> {
    let overview = podcalc_view::overview(analysis);
    let rows = &overview.rows;
    let in_full = args.in_full(rows)?;

    let mut screen = Screen::default();
    let shows_all = rows.len() > 1 && args.workload.is_none();
    if shows_all {
        table(&mut screen, &overview);
    }
    for explanation in in_full.iter().filter_map(|index| podcalc_view::explain(analysis, *index, None)) {
        answers::write(&mut screen, &explanation, args.explain);
    }
    let mut kinds = Vec::new();
    if args.workload.is_none() {
        kinds.push(PanelKind::Quota);
        if !overview.node_names.is_empty() && overview.totals.last().is_none_or(|all| all.pods != 1) {
            kinds.push(PanelKind::Cluster);
        }
    }
    let ask = |kind| podcalc_view::panel(analysis, &Question { panel: Some(kind), ..Question::default() }, None);
    for panel in kinds.into_iter().filter_map(ask).chain(output::asked_panels(analysis, args, options, &in_full)) {
        panels::write(&mut screen, &panel, args.explain);
    }

    screen.gap();
    let (hidden, listed): (Vec<_>, Vec<_>) =
        notices.iter().partition(|notice| notice.severity == Severity::Info && notice.rule.is_some() && !args.explain);
    listed.into_iter().for_each(|each| notice(&mut screen, each, args.explain));
    screen.gap();
    let summary = if overview.summary.is_empty() { "No workload or node was read." } else { &overview.summary };
    screen.line(0, &format!("Kubernetes {}. {summary}", overview.release));
    if in_full.is_empty() && !rows.is_empty() {
        screen.line(0, "For one workload's four answers, add --workload NAME.");
    }
    if analysis.facts().has_load() && !args.load {
        screen.line(0, "For what happens under load, add --load.");
    }
    if !hidden.is_empty() {
        screen.line(
            0,
            &format!(
                "For the working and {} {}, add --explain.",
                hidden.len(),
                if hidden.len() == 1 { "suggestion" } else { "suggestions" }
            ),
        );
    }
    Ok(screen.into_text())
}

/// Only the problems, for a format that has no place for them.
pub fn notices(notices: &[Notice]) -> String {
    let mut screen = Screen::default();
    notices.iter().filter(|each| each.severity > Severity::Info).for_each(|each| notice(&mut screen, each, false));
    screen.into_text()
}

pub fn comparison(comparison: &Comparison) -> String {
    let mut screen = Screen::default();
    panels::comparison(&mut screen, comparison);
    screen.into_text()
}

fn table(screen: &mut Screen, overview: &Overview) {
    let header = row!["NAMESPACE", "KIND", "NAME", "PODS", "CPU REQ", "CPU LIM", "MEM REQ", "MEM LIM", "QOS", "STATUS"];
    let rows = overview.rows.iter().map(|each| {
        let [a, b, c, d] = each.amounts.each_ref().map(|cell| cell.text());
        row![each.namespace, each.kind, each.name, each.replicas, a, b, c, d, each.qos, each.status]
    });
    let totals = overview.totals.iter().map(|total| {
        let [a, b, c, d] = total.amounts.each_ref().map(|cell| cell.text());
        row!["", "total", total.label, total.pods, a, b, c, d]
    });
    screen.table(0, [header].into_iter().chain(rows).chain(totals));
}

fn notice(screen: &mut Screen, notice: &Notice, with_why: bool) {
    let place = &notice.location;
    let severity = format!("{:?}", notice.severity).to_lowercase();
    let rule = notice.rule.as_ref().map(|(name, _)| format!(" [{name}]")).unwrap_or_default();
    let file = place.file.as_deref().unwrap_or("<stdin>");
    let at = if place.line == 0 { "podcalc".into() } else { format!("{file}:{}:{}", place.line, place.column) };
    screen.line(0, &format!("{at}: {severity}: {}{rule}", notice.message));
    notice.rule.iter().filter(|_| with_why).for_each(|(_, why)| screen.line(2, why));
    notice.hint.iter().for_each(|hint| screen.line(2, hint));
}
