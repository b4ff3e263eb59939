//! A review of what was read, with one file for each rule. Values are judged after defaulting.

mod admission;
mod autoscalers;
mod cpu_throttling;
mod fix;
mod gpus;
mod init_containers;
mod limit_not_enforced;
mod limit_ratio;
mod missing;
mod namespace_policy;
mod pending;
mod reservations;
mod resize;
mod rollout;
mod units;
mod unseen_pods;
mod unspread_replicas;
mod zero_request;

pub use fix::Fix;

use std::sync::Arc;

use podcalc_yaml::{Diagnostic, Markup, Severity, Span};

use crate::admission::{DefaultedPod, Pod};
use crate::facts::Facts;
use crate::ids::{Id, WorkloadId};
use crate::memo::Memo;
use crate::model::{Container, Detail, Meta};
use crate::node::Kubelet;
use crate::order::Order;
use crate::release::Features;

struct Settings<'a> {
    kubelet: &'a Kubelet,
    features: &'a Features,
}

#[derive(Debug)]
pub struct Rule {
    /// Stable, because people silence rules by name.
    pub name: &'static str,
    pub why: fn() -> Markup,
    /// Its messages are the API server's own words.
    pub is_verbatim: bool,
    check: Check,
}

#[derive(Debug)]
enum Check {
    /// Runs on every workload.
    Admission(fn(&Pod, &Facts) -> Vec<Found>),
    /// Runs on those that someone wrote and could change.
    Manifest(fn(&Pod, &Facts) -> Vec<Found>),
    /// The same, from the pod alone. What it finds is kept between edits.
    Spec(fn(&DefaultedPod, &Settings<'_>) -> Vec<Found>),
    Input(for<'a> fn(&'a Facts) -> Vec<(&'a Meta, Found)>),
    /// The same, where some findings are about a configuration that has no metadata.
    Settings(for<'a> fn(&'a Facts) -> Vec<FoundIn<'a>>),
}

struct Found(Diagnostic, Option<Fix>);

/// A finding, with the metadata whose annotation can silence it.
type FoundIn<'a> = (Option<&'a Meta>, Found);

/// A rule with two checks has two entries, side by side.
pub fn rule_names() -> impl Iterator<Item = &'static str> {
    RULES.chunk_by(|a, b| a.name == b.name).map(|checks| checks[0].name)
}

pub const RULES: &[Rule] = &[
    admission::REFUSED,
    admission::QUOTA_EXCEEDED,
    admission::MISSING_CLASS,
    admission::INVALID_POLICY,
    admission::REFUSED_OBJECT,
    admission::IDLE_QUOTA_KEY,
    units::MEMORY_UNIT,
    units::MEMORY_UNIT_IN_SETTINGS,
    units::CPU_UNIT,
    units::CPU_UNIT_IN_SETTINGS,
    reservations::RULE,
    admission::SERVER_WARNING,
    rollout::STALLS,
    rollout::CRAWLS,
    rollout::AUTOSCALER_OVER_QUOTA,
    autoscalers::BROKEN_METRIC,
    autoscalers::CONFLICT,
    autoscalers::REFUSED_RECOMMENDATION,
    pending::RULE,
    missing::REQUESTS,
    zero_request::RULE,
    missing::MEMORY_LIMIT,
    init_containers::INFLATES_REQUEST,
    init_containers::COSTS_GUARANTEED,
    limit_not_enforced::RULE,
    cpu_throttling::RULE,
    limit_ratio::RULE,
    unspread_replicas::RULE,
    namespace_policy::RULE,
    unseen_pods::RULE,
    gpus::IMPOSSIBLE_LAYOUT,
    gpus::SHARED_REQUEST,
];

impl Rule {
    const fn new(name: &'static str, check: Check, why: fn() -> Markup) -> Self {
        Self { name, why, is_verbatim: false, check }
    }

    const fn verbatim(self) -> Self {
        Self { is_verbatim: true, ..self }
    }
}

#[derive(Debug)]
pub struct Finding {
    /// An index into the admitted pods.
    pub workload: Option<WorkloadId>,
    remark: Arc<Remark>,
}

#[derive(Debug)]
pub struct Remark {
    pub rule: &'static Rule,
    /// Its place in [`RULES`].
    rank: usize,
    pub severity: Severity,
    pub span: Span,
    pub message: Markup,
    pub hint: Option<Markup>,
    pub fix: Option<Fix>,
}

impl std::ops::Deref for Finding {
    type Target = Remark;

    fn deref(&self) -> &Remark {
        &self.remark
    }
}

pub type Reviewed = Memo<DefaultedPod, Vec<Arc<Remark>>>;

/// In input order, and at one place in the order of [`RULES`].
pub fn review(facts: &Facts, ignored: &[String], memo: &mut Reviewed) -> Vec<Finding> {
    let rules: Vec<_> =
        RULES.iter().enumerate().filter(|(_, rule)| ignored.iter().all(|name| name != rule.name)).collect();
    let remark = |(rank, rule): (usize, &'static Rule),
                  meta: Option<&Meta>,
                  Found(Diagnostic { severity, span, message, hint, .. }, fix)| {
        let is_wanted = meta.is_none_or(|meta| meta.ignored_rules.iter().all(|name| &**name != rule.name));
        is_wanted.then(|| {
            Arc::new(Remark {
                rule,
                rank,
                severity,
                span,
                message,
                hint,
                fix: fix.filter(|fix| fix.applies(&facts.map)),
            })
        })
    };
    let settings = Settings { kubelet: &facts.kubelet, features: &facts.features };
    let (of_spec, others): (Vec<_>, Vec<_>) =
        rules.into_iter().partition(|(_, rule)| matches!(rule.check, Check::Spec(_)));
    let run = |pod: &Pod, rules: &[(usize, &'static Rule)], is_written: bool| {
        let mut remarks = Vec::new();
        for rule in rules {
            let all = match rule.1.check {
                Check::Admission(check) => check(pod, facts),
                Check::Manifest(check) if is_written => check(pod, facts),
                Check::Spec(check) => check(pod, &settings),
                _ => continue,
            };
            if !all.is_empty() {
                remarks.extend(all.into_iter().filter_map(|found| remark(*rule, Some(&pod.workload.meta), found)));
            }
        }
        remarks
    };

    let mut findings = Vec::new();
    for (index, pod) in WorkloadId::enumerate(&facts.admission.pods) {
        let is_written = pod.count.controller.is_none()
            && !pod.workload.status.finished
            && pod.workload.meta.detail != Detail::Totals;
        let mut remarks = run(pod, &others, is_written);
        if is_written {
            remarks.extend_from_slice(memo.get(&pod.stored, || run(pod, &of_spec, true)));
        }
        findings.extend(remarks.into_iter().map(|remark| Finding { workload: Some(index), remark }));
    }
    memo.sweep();
    for rule in &others {
        let all = match rule.1.check {
            Check::Input(check) => check(facts).into_iter().map(|(meta, found)| (Some(meta), found)).collect(),
            Check::Settings(check) => check(facts),
            _ => continue,
        };
        for (meta, found) in all {
            findings.extend(remark(*rule, meta, found).map(|remark| Finding { workload: None, remark }));
        }
    }
    findings.order_by_cached_key(|finding| (facts.map.offset(finding.span), finding.rank));
    // A default from a LimitRange, or an aliased value, is one line however many pods it reaches.
    findings.dedup_by(|next, kept| {
        next.rule.name == kept.rule.name
            && (next.severity, next.span, &next.message, &next.hint)
                == (kept.severity, kept.span, &kept.message, &kept.hint)
            && !next.rule.is_verbatim
    });
    findings
}

/// Each container after defaulting, with the same container as it was written.
fn containers(pod: &DefaultedPod) -> impl Iterator<Item = (&Container, &Container)> {
    pod.spec.containers.iter().zip(&pod.workload.spec.containers).filter(|(container, _)| !container.is_injected)
}
