//! Diagnostics and findings, located and in input order.

use super::{Diagnostic, Finding, Location};
use crate::analysis::Analysis;
use crate::order::Order;
use crate::source::{Problem, Severity, Span};

/// Beyond this, one more diagnostic says how many were left out.
const MAX_DIAGNOSTICS: usize = 1000;

impl Analysis {
    pub(crate) fn location(&self, span: Span) -> Location {
        self.map.position(span).map_or_else(Location::default, |at| Location {
            file: self.map.file_name(at.file).map(String::from),
            line: at.line,
            column: at.column,
            end_column: at.end_column,
        })
    }

    pub(crate) fn diagnostics(&self) -> Vec<Diagnostic> {
        let mut problems: Vec<&Problem> = self.inventory.problems.iter().collect();
        problems.order_by_cached_key(|problem| self.map.offset(problem.span));
        let (shown, rest) = problems.split_at(problems.len().min(MAX_DIAGNOSTICS));
        let overflow = rest.first().map(|first| {
            let severity = rest.iter().map(|problem| problem.severity).max().unwrap_or(Severity::Info);
            Problem::new(severity, first.span, format!("{} more problems, from here on, are not listed.", rest.len()))
        });
        let diagnostic = |problem: &Problem| Diagnostic {
            severity: problem.severity,
            message: problem.message.clone(),
            hint: problem.hint.clone(),
            location: self.location(problem.span),
            recovered: problem.recovered,
        };
        shown.iter().copied().chain(&overflow).map(diagnostic).collect()
    }

    pub(super) fn located_findings(&self) -> Vec<Finding> {
        let located = |finding: &crate::review::Finding| Finding {
            rule: finding.rule.name.into(),
            severity: finding.problem.severity,
            message: finding.problem.message.clone(),
            hint: finding.problem.hint.clone(),
            location: self.location(finding.problem.span),
        };
        self.findings.iter().map(located).collect()
    }
}
