//! A review of what was read, with one file for each rule. Values are judged after defaulting.

mod admission;
mod autoscalers;
mod cpu_throttling;
mod edit;
mod fix;
mod gpus;
mod init_containers;
mod limit_not_enforced;
mod limit_ratio;
mod missing;
mod namespace_policy;
mod pending;
mod resize;
mod rollout;
mod units;
mod unseen_pods;
mod unspread_replicas;
mod zero_request;

pub use edit::{TextEdit, scalar};
pub use fix::Fix;

use crate::admission::{Admission, Pod};
use crate::model::{Container, Detail, Inventory, Meta};
use crate::node::{Kubelet, Node};
use crate::order::Order;
use crate::release::Switches;
use crate::scheduler::Placement;
use crate::source::{Problem, SourceMap};

pub struct Context<'a> {
    pub inventory: &'a Inventory,
    pub admission: &'a Admission,
    pub placement: &'a Placement,
    pub nodes: &'a [Node],
    pub topologies: &'a crate::scheduler::Topologies,
    pub kubelet: &'a Kubelet,
    pub switches: &'a Switches,
    pub map: &'a SourceMap,
}

#[derive(Debug)]
pub struct Rule {
    /// Stable, because people silence rules by name.
    pub name: &'static str,
    pub why: &'static str,
    /// Its messages are the API server's own words.
    pub is_verbatim: bool,
    check: Check,
}

#[derive(Debug)]
enum Check {
    /// Runs on every workload.
    Admission(fn(&Pod, &Context<'_>) -> Vec<Found>),
    /// Runs on those that someone wrote and could change.
    Manifest(fn(&Pod, &Context<'_>) -> Vec<Found>),
    Input(for<'a> fn(&Context<'a>) -> Vec<(&'a Meta, Found)>),
}

struct Found(Problem, Option<Fix>);

pub const RULES: &[Rule] = &[
    admission::REFUSED,
    admission::QUOTA_EXCEEDED,
    admission::MISSING_CLASS,
    admission::INVALID_POLICY,
    admission::REFUSED_OBJECT,
    admission::IDLE_QUOTA_KEY,
    units::MEMORY_UNIT,
    units::CPU_UNIT,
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
    const fn new(name: &'static str, check: Check, why: &'static str) -> Self {
        Self { name, why, is_verbatim: false, check }
    }

    const fn verbatim(self) -> Self {
        Self { is_verbatim: true, ..self }
    }
}

#[derive(Debug)]
pub struct Finding {
    pub rule: &'static Rule,
    /// An index into the admitted pods.
    pub pod: Option<usize>,
    pub problem: Problem,
    pub fix: Option<Fix>,
}

/// In input order, and at one place in the order of [`RULES`].
pub fn review(context: &Context<'_>, ignored: &[String]) -> Vec<Finding> {
    let mut findings = Vec::new();
    for rule in RULES.iter().filter(|rule| ignored.iter().all(|name| name != rule.name)) {
        let mut keep = |meta: &Meta, pod, Found(problem, fix)| {
            if meta.ignored_rules.iter().all(|name| &**name != rule.name) {
                findings.push(Finding { rule, pod, problem, fix: fix.filter(|fix| fix.applies(context.map)) });
            }
        };
        match rule.check {
            Check::Input(check) => check(context).into_iter().for_each(|(meta, found)| keep(meta, None, found)),
            Check::Admission(check) | Check::Manifest(check) => {
                let is_judged = |pod: &Pod| {
                    matches!(rule.check, Check::Admission(_))
                        || (pod.count.controller.is_none()
                            && !pod.workload.status.finished
                            && pod.workload.meta.detail != Detail::Totals)
                };
                for (index, pod) in context.admission.pods.iter().enumerate().filter(|(_, pod)| is_judged(pod)) {
                    check(pod, context).into_iter().for_each(|found| keep(&pod.workload.meta, Some(index), found));
                }
            }
        }
    }
    findings.order_by_cached_key(|finding| context.map.position(finding.problem.span));
    // A default from a LimitRange, or an aliased value, is one line however many pods it reaches.
    findings.dedup_by(|next, kept| {
        next.rule.name == kept.rule.name && next.problem == kept.problem && !next.rule.is_verbatim
    });
    findings
}

/// Each container after defaulting, with the same container as it was written.
fn containers(pod: &Pod) -> impl Iterator<Item = (&Container, &Container)> {
    pod.spec.containers.iter().zip(&pod.workload.spec.containers).filter(|(container, _)| !container.is_injected)
}
