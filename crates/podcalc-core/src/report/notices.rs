//! Diagnostics and findings as plain text, each with its line.

use podcalc_yaml::{Markup, Severity};

use super::{Diagnostic, Finding, Location};
use crate::analysis::Analysis;
use crate::facts::{Facts, NoticeFact, listed_diagnostics, notices};
use crate::review;

/// A diagnostic or a finding.
#[derive(Clone, Debug, PartialEq, serde::Serialize)]
#[non_exhaustive]
pub struct Notice {
    pub severity: Severity,
    pub message: String,
    pub hint: Option<String>,
    pub location: Location,
    /// The message is in the API server's own words.
    pub is_verbatim: bool,
    /// For a finding, its rule's name and why the rule matters.
    pub rule: Option<(String, String)>,
    /// The finding's place in the report's `findings`, and the title of its fix.
    pub fix: Option<(usize, String)>,
}

impl Analysis {
    /// Every diagnostic, and no more than `most` findings. The worst come first.
    pub fn notices(&self, most: usize) -> Vec<Notice> {
        notices(self, most).iter().map(|notice| plain_notice(&self.facts, notice)).collect()
    }
}

fn plain_notice(facts: &Facts, notice: &NoticeFact<'_>) -> Notice {
    Notice {
        severity: notice.severity,
        message: notice.message.to_string(),
        hint: notice.hint.as_ref().map(Markup::to_string),
        location: facts.location(notice.span),
        is_verbatim: notice.rule.is_some_and(|rule| rule.is_verbatim),
        rule: notice.rule.map(|rule| (rule.name.into(), (rule.why)().to_string())),
        fix: notice.fix.as_ref().map(|(number, fix)| (*number, fix.title.clone())),
    }
}

pub(super) fn diagnostics(facts: &Facts) -> Vec<Diagnostic> {
    listed_diagnostics(facts).iter().map(|diagnostic| plain_diagnostic(facts, diagnostic)).collect()
}

fn plain_diagnostic(facts: &Facts, diagnostic: &podcalc_yaml::Diagnostic) -> Diagnostic {
    Diagnostic {
        severity: diagnostic.severity,
        message: diagnostic.message.to_string(),
        hint: diagnostic.hint.as_ref().map(Markup::to_string),
        location: facts.location(diagnostic.span),
        recovered: diagnostic.recovered,
    }
}

pub(super) fn finding(facts: &Facts, finding: &review::Finding) -> Finding {
    Finding {
        rule: finding.rule.name.into(),
        severity: finding.severity,
        message: finding.message.to_string(),
        hint: finding.hint.as_ref().map(Markup::to_string),
        location: facts.location(finding.span),
    }
}
