//! Everything that is said about a line: diagnostics and findings together.

use serde::{Deserialize, Serialize};

use crate::analysis::Analysis;
use crate::order::Order;
use crate::report::Location;
use crate::review::{Finding, RULES};
use crate::source::Severity;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Notice {
    pub severity: Severity,
    pub message: String,
    pub hint: Option<String>,
    #[serde(with = "super::wire::WholeLocation")]
    pub location: Location,
    /// The message is the API server's own, and holds no markup.
    pub is_verbatim: bool,
    /// For a finding, its rule's name and why it matters.
    pub rule: Option<(String, String)>,
    /// The finding's number and its fix's title.
    pub fix: Option<(usize, String)>,
}

pub fn rule_names() -> impl Iterator<Item = &'static str> {
    RULES.chunk_by(|a, b| a.name == b.name).map(|checks| checks[0].name)
}

impl Analysis {
    /// Each with its number.
    pub(super) fn shown_findings(&self) -> Vec<(usize, &Finding)> {
        let mut findings: Vec<_> = self.findings.iter().enumerate().collect();
        // The server's warning adds nothing where another finding explains the same line.
        findings.dedup_by(|(_, next), (_, kept)| {
            next.rule.is_verbatim
                && next.problem.severity == Severity::Warning
                && next.problem.span == kept.problem.span
        });
        findings
    }

    /// Worst first, and of the findings no more than `most`.
    pub fn notices(&self, most: usize) -> Vec<Notice> {
        let diagnostics = self.diagnostics().into_iter().map(|each| Notice {
            severity: each.severity,
            message: each.message,
            hint: each.hint,
            location: each.location,
            is_verbatim: false,
            rule: None,
            fix: None,
        });
        let mut findings = self.shown_findings();
        findings.order_by_key(|(_, finding)| std::cmp::Reverse(finding.problem.severity));
        let findings = findings.into_iter().take(most).map(|(number, finding)| Notice {
            severity: finding.problem.severity,
            message: finding.problem.message.clone(),
            hint: finding.problem.hint.clone(),
            location: self.location(finding.problem.span),
            is_verbatim: finding.rule.is_verbatim,
            rule: Some((finding.rule.name.into(), finding.rule.why.into())),
            fix: finding.fix.as_ref().map(|fix| (number, fix.title.clone())),
        });
        let mut notices: Vec<_> = diagnostics.chain(findings).collect();
        notices.order_by_key(|notice| std::cmp::Reverse(notice.severity));
        notices
    }
}
