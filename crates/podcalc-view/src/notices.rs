//! Everything that is said about a line: diagnostics and findings together.

use podcalc_core::{Analysis, facts};
use podcalc_yaml::{Markup, Severity};
use serde::{Deserialize, Serialize};

use crate::{FixRequest, Location};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Notice {
    pub severity: Severity,
    pub message: Markup,
    pub hint: Option<Markup>,
    pub location: Location,
    /// For a finding, its rule's name and why the rule matters.
    pub rule: Option<(String, Markup)>,
    /// It tells what the cluster reported, so it is never folded away as a suggestion.
    pub is_reported: bool,
    /// It is only a warning, because podcalc could read past the mistake, but Kubernetes refuses the object for it.
    pub is_refusal: bool,
    /// Each with its title. They are alternatives.
    pub fixes: Vec<(FixRequest, String)>,
}

/// Every diagnostic, and no more than `most_findings` findings. The worst come first.
pub fn notices(analysis: &Analysis, most_findings: usize) -> Vec<Notice> {
    let mut notices = Vec::new();
    for notice in facts::notices(analysis, most_findings) {
        let fixes = fixes(&notice);
        notices.push(Notice {
            severity: notice.severity,
            message: notice.message,
            hint: notice.hint,
            location: Location::of(analysis.facts(), notice.span),
            rule: notice.rule.map(|rule| (rule.name.into(), (rule.why)())),
            is_reported: notice.rule.is_some_and(|rule| rule.is_reported()),
            is_refusal: notice.is_refusal,
            fixes,
        });
    }
    notices
}

fn fixes(notice: &facts::NoticeFact<'_>) -> Vec<(FixRequest, String)> {
    let mut fixes = Vec::new();
    if let Some((number, fix)) = &notice.fix {
        fixes.push((FixRequest::Finding(*number), fix.title.clone()));
    }
    if let Some((number, corrections)) = &notice.corrections {
        for (choice, fix) in corrections.iter().enumerate() {
            fixes.push((FixRequest::Diagnostic(*number, choice), fix.title.clone()));
        }
    }
    fixes
}
