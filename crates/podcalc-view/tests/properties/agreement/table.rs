//! The table of workloads, its totals, and the notices.

use podcalc_core::report::{Entries, Report, Severity, Workload};
use podcalc_core::stages::quantity::{self, CPU, MEMORY};
use podcalc_view::{Cell, Overview, Row, Tone};

use super::{Checker, amount};

pub fn check(checker: &Checker<'_>, report: &Report) {
    let overview = podcalc_view::overview(checker.analysis);
    checker.has_typed_markup(&overview);
    checker.same("the release", overview.release, report.kubernetes);
    checker.same("the number of workloads", overview.workloads, report.workloads.len());
    for (row, workload) in podcalc_view::rows(checker.analysis).iter().zip(&report.workloads) {
        check_row(checker, row, workload);
        check_status(checker, row, workload, report);
    }

    let total = overview.totals.last().unwrap();
    checker.same("the total of pods", total.pods, report.totals.pods);
    check_cells(checker, &total.amounts, [&report.totals.requests, &report.totals.limits], 1);
    check_notices(checker, &overview, report);
}

fn check_row(checker: &Checker<'_>, row: &Row, workload: &Workload) {
    let identity = (&workload.kind, &workload.namespace, &workload.name, workload.location.line);
    checker.same("the workload", (&row.kind, &row.namespace, &row.name, row.line), identity);
    checker.same("replicas", row.replicas, workload.replicas);
    checker.same("the QoS class", row.qos, workload.qos_class);
    let amounts = [&workload.requests, &workload.limits];
    check_cells(checker, &row.amounts, amounts, 1);
    check_cells(checker, row.totals.as_ref().unwrap_or(&row.amounts), amounts, workload.replicas);
}

fn check_cells(checker: &Checker<'_>, cells: &[Cell; 4], [requests, limits]: [&Entries; 2], pods: u64) {
    let columns = [(requests, CPU), (limits, CPU), (requests, MEMORY), (limits, MEMORY)];
    for (cell, (entries, resource)) in cells.iter().zip(columns) {
        checker.same("a cell", cell.exact(), quantity::exact(resource, amount(entries, resource).times(pods)));
    }
}

fn check_status(checker: &Checker<'_>, row: &Row, workload: &Workload, report: &Report) {
    let has_nodes = !report.nodes.is_empty();
    let Workload { admission, placement, .. } = workload;
    if !admission.admitted || (has_nodes && placement.pending > 0) {
        checker.same("whether the status warns", row.tone >= Tone::Caution, true);
    }
    // The report admits no pod that waits for a class.
    if let Some(admitted) = row.status.strip_suffix(" admitted").filter(|_| admission.admitted) {
        checker.same("admitted replicas", admitted.parse(), Ok(admission.admitted_replicas));
    }
    if let Some(pending) = row.status.strip_suffix(" Pending").filter(|_| has_nodes) {
        checker.same("Pending replicas", pending.parse(), Ok(placement.pending));
    }
    if row.status == "Refused" && report.findings.iter().all(|finding| finding.rule != "apply-fails") {
        checker.same("whether it is admitted", false, admission.admitted);
    }
}

/// The page leaves out the API server's warning where another finding explains the same line.
fn check_notices(checker: &Checker<'_>, overview: &Overview, report: &Report) {
    checker.same("whether there are errors", overview.errors > 0, report.has_errors());
    for notice in &overview.notices {
        let (line, severity) = (notice.location.line, notice.severity);
        let is_reported = match &notice.rule {
            Some((rule, _)) => {
                report.findings.iter().any(|it| (&it.rule, it.location.line, it.severity) == (rule, line, severity))
            }
            None => report.diagnostics.iter().any(|it| (it.location.line, it.severity) == (line, severity)),
        };
        checker.same(&format!("the notice \"{}\"", notice.message), true, is_reported);
    }
    for finding in report.findings.iter().filter(|finding| finding.severity != Severity::Info) {
        let has_notice = overview.notices.iter().any(|notice| notice.location.line == finding.location.line);
        checker.same(&format!("the finding {}", finding.rule), has_notice, true);
    }
}
