//! The answers as terminal tables.

mod answers;

use podcalc_core::Analysis;
use podcalc_core::view::{Notice, Overview};

use crate::args::Args;
use crate::row;
use crate::terminal::Screen;

pub fn render(analysis: &Analysis, overview: &Overview, args: &Args) -> Result<String, String> {
    let rows = &overview.rows;
    let in_full = args.in_full(rows)?;

    let mut screen = Screen::default();
    if rows.len() > 1 && args.workload.is_none() {
        table(&mut screen, overview);
    }
    for explanation in in_full.iter().filter_map(|index| analysis.explain(*index, None)) {
        answers::write(&mut screen, &explanation, args.explain);
    }
    screen.gap();
    overview.notices.iter().for_each(|each| notice(&mut screen, each));
    screen.gap();
    let summary = if overview.summary.is_empty() { "No workload or node was read." } else { &overview.summary };
    screen.line(0, &format!("Kubernetes {}. {summary}", overview.release));
    if in_full.is_empty() && !rows.is_empty() {
        screen.line(0, "For one workload's four answers, add --workload NAME.");
    }
    Ok(screen.into_text())
}

/// Only the problems, for a format that has no place for them.
pub fn notices(overview: &Overview) -> String {
    let mut screen = Screen::default();
    overview.notices.iter().for_each(|each| notice(&mut screen, each));
    screen.into_text()
}

fn table(screen: &mut Screen, overview: &Overview) {
    let header = row!["NAMESPACE", "KIND", "NAME", "PODS", "CPU REQ", "CPU LIM", "MEM REQ", "MEM LIM", "QOS", "FIT"];
    let rows = overview.rows.iter().map(|each| {
        let [a, b, c, d] = each.amounts.each_ref().map(|cell| &cell.text);
        row![each.namespace, each.kind, each.name, each.replicas, a, b, c, d, each.qos, each.status]
    });
    let [a, b, c, d] = overview.totals.each_ref().map(|cell| &cell.text);
    screen
        .table(0, [header].into_iter().chain(rows).chain([row!["", "", "all pods", overview.total_pods, a, b, c, d]]));
}

fn notice(screen: &mut Screen, notice: &Notice) {
    let place = &notice.location;
    let severity = format!("{:?}", notice.severity).to_lowercase();
    screen.line(
        0,
        &format!(
            "{}:{}:{}: {severity}: {}",
            place.file.as_deref().unwrap_or("<stdin>"),
            place.line,
            place.column,
            notice.message
        ),
    );
    notice.hint.iter().for_each(|hint| screen.line(2, hint));
}
