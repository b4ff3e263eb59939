//! Everything that is said about a line: diagnostics and findings together.

use podcalc_core::{Analysis, facts};
use podcalc_yaml::{Markup, Piece, Severity, markup};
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

impl Notice {
    /// It is only advice, and is shown on request.
    pub fn is_suggestion(&self) -> bool {
        self.severity == Severity::Info && self.rule.is_some() && !self.is_reported
    }

    /// The API server ends its messages without a full stop, so a hint would run into them.
    pub fn gap_before_hint(&self) -> &'static str {
        let is_closed =
            matches!(self.message.pieces().last(), Some(Piece::Words(words)) if words.ends_with(['.', '?', ':']));
        if is_closed { " " } else { ". " }
    }

    pub fn message_and_hint(&self) -> Markup {
        let Some(hint) = &self.hint else { return self.message.clone() };
        markup![self.message, self.gap_before_hint(), hint]
    }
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

/// For a caller that would show no suggestion. A cluster can have one for each pod.
pub fn notices_without_suggestions(analysis: &Analysis) -> Vec<Notice> {
    let findings = facts::shown_findings(analysis.findings());
    // Suggestions come last.
    notices(analysis, findings.iter().filter(|(_, finding)| !finding.is_suggestion()).count())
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
