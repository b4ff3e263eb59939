//! Which diagnostics and findings are shown, and in which order.

use std::borrow::Cow;
use std::cmp::Reverse;

use podcalc_yaml::{Diagnostic, Markup, Severity, Span, markup};

use super::Facts;
use crate::analysis::Analysis;
use crate::order::Order;
use crate::review::{Finding, Fix, Rule};

/// Beyond this, one more diagnostic says how many were left out.
const MOST_LISTED_DIAGNOSTICS: usize = 1000;

/// A diagnostic or a finding.
pub struct NoticeFact<'a> {
    pub severity: Severity,
    pub span: Span,
    pub message: Markup,
    pub hint: Option<Markup>,
    /// `None` for a diagnostic.
    pub rule: Option<&'static Rule>,
    /// See [`Diagnostic::is_refusal`].
    pub is_refusal: bool,
    /// With the finding's place among all findings.
    pub fix: Option<(usize, Cow<'a, Fix>)>,
    /// A diagnostic's fixes, with its place among the listed diagnostics.
    pub corrections: Option<(usize, Vec<Fix>)>,
}

/// In input order.
pub fn listed_diagnostics(facts: &Facts) -> Vec<Diagnostic> {
    let mut all: Vec<&Diagnostic> = facts.inventory.diagnostics.iter().collect();
    all.order_by_cached_key(|diagnostic| facts.map.offset(diagnostic.span));
    let (listed, unlisted) = all.split_at(all.len().min(MOST_LISTED_DIAGNOSTICS));

    let mut diagnostics: Vec<Diagnostic> = listed.iter().copied().cloned().collect();
    if let Some(first) = unlisted.first() {
        let worst = unlisted.iter().map(|diagnostic| diagnostic.severity).max().unwrap_or(Severity::Info);
        let message = markup![unlisted.len(), " more problems on this line and after it are not listed."];
        let is_refusal = unlisted.iter().any(|diagnostic| diagnostic.is_refusal);
        diagnostics.push(Diagnostic { is_refusal, ..Diagnostic::new(worst, first.span, message) });
    }
    diagnostics
}

/// The fixes of the diagnostic that has this place among those listed.
pub fn corrections(facts: &Facts, number: usize) -> Vec<Fix> {
    listed_diagnostics(facts).get(number).map_or(Vec::new(), |diagnostic| Fix::of_diagnostic(diagnostic, &facts.map))
}

/// Each with its place among all findings.
pub fn shown_findings(findings: &[Finding]) -> Vec<(usize, &Finding)> {
    let mut shown: Vec<_> = findings.iter().enumerate().collect();
    // The API server's warning adds nothing where another finding explains the same line.
    shown.dedup_by(|(_, next), (_, kept)| {
        next.rule.is_verbatim && next.severity == Severity::Warning && next.span == kept.span
    });
    shown
}

/// Every diagnostic, and no more than `most_findings` findings. The worst come first.
pub fn notices(analysis: &Analysis, most_findings: usize) -> Vec<NoticeFact<'_>> {
    let mut notices = Vec::new();
    for (number, diagnostic) in listed_diagnostics(&analysis.facts).into_iter().enumerate() {
        let corrections = Some((number, Fix::of_diagnostic(&diagnostic, &analysis.facts.map)));
        let Diagnostic { severity, span, message, hint, is_refusal, .. } = diagnostic;
        notices.push(NoticeFact { severity, span, message, hint, rule: None, is_refusal, fix: None, corrections });
    }

    let mut findings = shown_findings(&analysis.findings);
    findings.order_by_cached_key(|(_, finding)| {
        // What is said of a live cluster would otherwise bury what is said of the manifests beside it.
        let is_live = finding.workload.is_some_and(|workload| analysis.facts.pods()[workload].glance.is_live);
        (rank(finding.severity, Some(finding.rule)), finding.is_suggestion(), is_live)
    });
    for (number, finding) in findings.into_iter().take(most_findings) {
        notices.push(NoticeFact {
            severity: finding.severity,
            span: finding.span,
            message: finding.message.clone(),
            hint: finding.hint.clone(),
            rule: Some(finding.rule),
            is_refusal: false,
            fix: finding.usable_fix(&analysis.facts.map).map(|fix| (number, fix)),
            corrections: None,
        });
    }
    notices.order_by_key(|notice| rank(notice.severity, notice.rule));
    notices
}

/// A fault that the cluster reported comes before anything of its severity that podcalc found.
fn rank(severity: Severity, rule: Option<&Rule>) -> Reverse<(Severity, bool)> {
    Reverse((severity, severity > Severity::Info && rule.is_some_and(Rule::is_reported)))
}
