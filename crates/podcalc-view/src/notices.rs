//! Everything that is said about a line: diagnostics and findings together.

use podcalc_core::{Analysis, facts};
use podcalc_yaml::{Markup, Severity};
use serde::{Deserialize, Serialize};

use crate::Location;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Notice {
    pub severity: Severity,
    pub message: Markup,
    pub hint: Option<Markup>,
    pub location: Location,
    /// For a finding, its rule's name and why the rule matters.
    pub rule: Option<(String, Markup)>,
    /// The finding's number and its fix's title.
    pub fix: Option<(usize, String)>,
}

/// Every diagnostic, and no more than `most_findings` findings. The worst come first.
pub fn notices(analysis: &Analysis, most_findings: usize) -> Vec<Notice> {
    let mut notices = Vec::new();
    for notice in facts::notices(analysis, most_findings) {
        notices.push(Notice {
            severity: notice.severity,
            message: notice.message,
            hint: notice.hint,
            location: Location::of(analysis.facts(), notice.span),
            rule: notice.rule.map(|rule| (rule.name.into(), (rule.why)())),
            fix: notice.fix.map(|(number, fix)| (number, fix.title.clone())),
        });
    }
    notices
}
