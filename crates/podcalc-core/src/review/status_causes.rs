//! The API server's errors and warnings, as findings in its own words.

use podcalc_yaml::{Markup, Severity};

use super::finding::FindingDetails;
use crate::admission::StatusCause;

/// One finding for each place in the text, since a limit that was copied to the request draws each error twice.
pub(super) fn as_findings(severity: Severity, causes: &[StatusCause]) -> Vec<FindingDetails> {
    let mut findings = Vec::new();
    for (index, cause) in causes.iter().enumerate() {
        let is_repeated = causes[..index].iter().any(|earlier| earlier.span == cause.span);
        if is_repeated {
            continue;
        }
        let mut finding = FindingDetails::new(severity, cause.span, Markup::from(&cause.message));
        finding.hint = cause.hint.clone();
        findings.push(finding);
    }
    findings
}
