//! A comparison: the verdict, the findings, the totals, and then each object.

use std::collections::BTreeSet;

use podcalc_view::compare::{Comparison, FieldChange, ObjectChange, ObjectFinding, TotalChange};

use super::write_notice;
use crate::row;
use crate::terminal::Screen;

pub fn write(screen: &mut Screen, comparison: &Comparison, with_working: bool) {
    screen.line(0, &comparison.verdict.headline);
    screen.lines(2, &comparison.verdict.details);
    let hidden_suggestions = write_findings(screen, "New", &comparison.findings.new, with_working)
        + write_findings(screen, "Resolved", &comparison.findings.resolved, with_working);

    if !comparison.totals.is_empty() {
        screen.gap();
        screen.line(0, "Totals and headroom");
        screen.table(2, comparison.totals.iter().map(total_row));
    }
    screen.gap();
    screen.line(0, comparison.extent());
    for object in &comparison.objects {
        write_object(screen, object, with_working);
    }

    let has_cgroup_files = comparison.objects.iter().any(|object| !object.cgroup_files.is_empty());
    let hidden = match (has_cgroup_files && !with_working, hidden_suggestions > 0) {
        (true, true) => "the cgroup values, and the suggestions that are new or resolved",
        (true, false) => "the cgroup values",
        (false, true) => "the suggestions that are new or resolved",
        (false, false) => return,
    };
    screen.gap();
    screen.line(0, format!("To see {hidden}, add --explain."));
}

/// Gives the number of suggestions that it left out.
fn write_findings(screen: &mut Screen, title: &str, findings: &[ObjectFinding], with_working: bool) -> usize {
    let shown: Vec<_> = findings.iter().filter(|finding| with_working || !finding.notice.is_suggestion()).collect();
    if !shown.is_empty() {
        screen.gap();
        screen.line(0, format!("{title} findings"));
    }
    for finding in &shown {
        let mut notice = finding.notice.clone();
        if finding.is_verbatim {
            notice.message = podcalc_view::markup![finding.kind, " ", finding.name, ": ", notice.message];
        }
        write_notice(screen, &notice, with_working);
    }
    findings.len() - shown.len()
}

fn total_row(total: &TotalChange) -> Vec<String> {
    row![total.label, total.before, "→", total.after, total.difference]
}

fn write_object(screen: &mut Screen, object: &ObjectChange, with_working: bool) {
    screen.gap();
    screen.line(0, format!("{} {} ({})", object.kind, object.name, object.change));
    if with_working {
        screen.table(2, object.fields.iter().chain(&object.cgroup_files).map(change_row));
        return;
    }
    screen.table(2, object.fields.iter().map(change_row));
    if !object.cgroup_files.is_empty() {
        screen.line(2, format!("In its cgroups: {}", file_names(&object.cgroup_files).join(", ")));
    }
}

/// Each once, though the pod and each container have a file of that name.
fn file_names(changes: &[FieldChange]) -> Vec<&str> {
    let names: BTreeSet<&str> = changes.iter().map(|change| change.field.as_str()).collect();
    names.into_iter().collect()
}

fn change_row(change: &FieldChange) -> Vec<String> {
    let before = change.before.as_deref().unwrap_or("none");
    let after = change.after.as_deref().unwrap_or("none");
    row![change.label(), before, "→", after]
}
