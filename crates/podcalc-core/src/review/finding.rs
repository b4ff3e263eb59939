//! What a rule reports.

use std::borrow::Cow;
use std::ops::Deref;
use std::sync::Arc;

use podcalc_yaml::{Markup, Severity, SourceMap, Span};

use super::{Fix, Rule};
use crate::admission::{DefaultedPod, Pod};
use crate::ids::WorkloadId;
use crate::model::Meta;

#[derive(Clone, Debug)]
pub struct Finding {
    pub rule: &'static Rule,
    /// The rule's place in the list of rules, which orders the findings at one place.
    pub(super) rule_order: usize,
    /// `None` if the rule looks at the input as a whole.
    pub workload: Option<WorkloadId>,
    /// Shared with the cache, so that an edit does not copy every sentence.
    details: Arc<FindingDetails>,
}

/// The part of a finding that a rule writes.
#[derive(Clone, Debug)]
pub struct FindingDetails {
    pub severity: Severity,
    pub span: Span,
    pub message: Markup,
    pub hint: Option<Markup>,
    fix: FixSource,
}

#[derive(Clone, Debug)]
enum FixSource {
    Made(Option<Fix>),
    /// See [`FindingDetails::with_fix_on_demand`].
    OnDemand(fn(&DefaultedPod) -> Option<Fix>, Arc<DefaultedPod>),
}

impl Deref for Finding {
    type Target = FindingDetails;

    fn deref(&self) -> &FindingDetails {
        &self.details
    }
}

impl Finding {
    /// It is only advice. What the cluster reported is never that, however mild.
    pub fn is_suggestion(&self) -> bool {
        self.severity == Severity::Info && !self.rule.is_reported()
    }

    /// The fix, if the text is written in a way that lets podcalc make it safely.
    pub fn usable_fix(&self, map: &SourceMap) -> Option<Cow<'_, Fix>> {
        let fix = match &self.details.fix {
            FixSource::Made(fix) => Cow::Borrowed(fix.as_ref()?),
            FixSource::OnDemand(make, pod) => Cow::Owned(make(pod)?),
        };
        fix.applies(map).then_some(fix)
    }

    /// A LimitRange's default or an aliased value is one line however many pods it reaches, so it is reported once.
    /// The API server's words are kept for each pod.
    pub(super) fn repeats(&self, other: &Self) -> bool {
        !self.rule.is_verbatim
            && self.rule.name == other.rule.name
            && self.severity == other.severity
            && self.span == other.span
            && self.message == other.message
            && self.hint == other.hint
    }
}

pub(super) fn info(span: Span, message: Markup) -> FindingDetails {
    FindingDetails::new(Severity::Info, span, message)
}

pub(super) fn warning(span: Span, message: Markup) -> FindingDetails {
    FindingDetails::new(Severity::Warning, span, message)
}

pub(super) fn error(span: Span, message: Markup) -> FindingDetails {
    FindingDetails::new(Severity::Error, span, message)
}

impl FindingDetails {
    pub(super) fn new(severity: Severity, span: Span, message: Markup) -> Self {
        Self { severity, span, message, hint: None, fix: FixSource::Made(None) }
    }

    pub(super) fn with_hint(self, hint: impl Into<Markup>) -> Self {
        Self { hint: Some(hint.into()), ..self }
    }

    pub(super) fn with_fix(self, fix: Option<Fix>) -> Self {
        Self { fix: FixSource::Made(fix), ..self }
    }

    /// For a finding that most workloads of a cluster get after every edit, and of which only the first few are shown.
    pub(super) fn with_fix_on_demand(self, pod: &Pod, make: fn(&DefaultedPod) -> Option<Fix>) -> Self {
        Self { fix: FixSource::OnDemand(make, pod.defaulted.clone()), ..self }
    }
}

/// Collects the findings of one rule.
pub(super) struct Findings<'a> {
    pub rule: &'static Rule,
    pub rule_order: usize,
    pub list: &'a mut Vec<Finding>,
}

impl Findings<'_> {
    /// For a finding about the workload that is being checked, or about something that has no annotations.
    pub fn add(&mut self, details: FindingDetails) {
        let Self { rule, rule_order, .. } = *self;
        self.list.push(Finding { rule, rule_order, workload: None, details: Arc::new(details) });
    }

    /// For a finding about another object. It is dropped if that object's annotation ignores the rule.
    pub fn add_for(&mut self, object: &Meta, details: FindingDetails) {
        if !self.rule.is_ignored_by(object) {
            self.add(details);
        }
    }
}
