//! A review of the input, after defaulting. Each rule has a file in `rules/`, and this module runs them.

mod containers;
mod finding;
mod fix;
mod operators;
mod raise_quota;
mod reported;
mod rules;
mod runtimes;
mod status_causes;
mod units;

pub use finding::{Finding, FindingDetails};

pub use fix::Fix;
pub use rules::rule_names;

use std::sync::Arc;

use podcalc_yaml::Markup;

use crate::admission::{DefaultedPod, Pod};
use crate::facts::Facts;
use crate::ids::{Id, WorkloadId};
use crate::memo::Memo;
use crate::model::{Detail, Meta};
use crate::node::Kubelet;
use crate::options::CpuWeight;
use crate::order::Order;
use crate::rollout::Rollout;
use crate::symptoms::Fault;
use finding::Findings;
use rules::RULES;

#[derive(Debug)]
pub struct Rule {
    /// It must not change, because people ignore rules by name.
    pub name: &'static str,
    /// Why the rule matters, in the one sentence that is shown beside its findings.
    pub why: fn() -> Markup,
    /// Its messages are the API server's own words.
    pub is_verbatim: bool,
    check: Check,
}

/// What a rule runs on, and what it may see.
#[derive(Debug)]
enum Check {
    /// Every workload.
    Workload(fn(&Pod, &Facts, &mut Findings<'_>)),
    /// Each rollout of a workload that the user could change.
    Rollout(fn(&Pod, &Rollout, &Facts, &mut Findings<'_>)),
    /// The workloads that the user could change.
    EditableWorkload(fn(&Pod, &Facts, &mut Findings<'_>)),
    /// The same workloads, each without the rest of the input. These findings are cached between edits.
    Pod(fn(&DefaultedPod, &NodeSettings, &mut Findings<'_>)),
    /// The input as a whole.
    Input(fn(&Facts, &mut Findings<'_>)),
    /// Each complaint of this kind that the cluster made.
    Reported(Fault),
}

/// All that a [`Check::Pod`] can see besides its pod. It is also the key of their cache.
#[derive(Debug, PartialEq)]
pub struct NodeSettings {
    kubelet: Kubelet,
    cpu_weight: CpuWeight,
}

/// Keeps the findings of each [`Check::Pod`] between analyses.
pub type ReviewMemo = Memo<DefaultedPod, Vec<Finding>, NodeSettings>;

/// The findings in input order. Those at one place are in the order of [`RULES`].
pub fn review(facts: &Facts, memo: &mut ReviewMemo) -> Vec<Finding> {
    let editable = facts.pods().iter().filter(|pod| is_editable(pod)).map(|pod| &pod.defaulted);
    let settings = NodeSettings { kubelet: facts.kubelet.clone(), cpu_weight: facts.options.cpu_weight };
    let mut cached = memo.map(editable, settings, check_pod).into_iter();

    let for_any = rules_where(|check| matches!(check, Check::Workload(_)));
    let for_editable =
        rules_where(|check| matches!(check, Check::Workload(_) | Check::EditableWorkload(_) | Check::Rollout(_)));
    let mut findings = Vec::new();
    for (id, pod) in WorkloadId::enumerate(facts.listed_pods()) {
        let mut of_workload = check_workload(id, facts, if is_editable(pod) { &for_editable } else { &for_any });
        if is_editable(pod) {
            of_workload.extend(cached.next().unwrap_or_default());
        }
        for mut finding in of_workload {
            if !finding.rule.is_ignored_by(&pod.workload.meta) && !reported::takes_needed_memory(facts, pod, &finding) {
                finding.workload = Some(id);
                findings.push(finding);
            }
        }
    }
    findings.extend(check_input(facts));

    findings.retain(|finding| facts.options.ignore.iter().all(|name| name != finding.rule.name));
    findings.order_by_cached_key(|finding| (facts.map.offset(finding.span), finding.rule_order));
    findings.dedup_by(|next, kept| next.repeats(kept));
    findings
}

/// Not a pod that a pasted controller made, one that has finished, or a row of `kubectl describe node`.
fn is_editable(pod: &Pod) -> bool {
    pod.count.controller.is_none() && !pod.workload.status.finished && pod.workload.meta.detail != Detail::Totals
}

fn check_pod(pod: &Arc<DefaultedPod>, settings: &NodeSettings) -> Vec<Finding> {
    run_rules(0..RULES.len(), &|check, findings| {
        if let Check::Pod(check) = check {
            check(pod, settings, findings);
        }
    })
}

/// Their places in [`RULES`]. Most rules are not for a cluster's pods, so it pays to sort them out once.
fn rules_where(is_wanted: fn(&Check) -> bool) -> Vec<usize> {
    (0..RULES.len()).filter(|rule_order| is_wanted(&RULES[*rule_order].check)).collect()
}

fn check_workload(workload: WorkloadId, facts: &Facts, rules: &[usize]) -> Vec<Finding> {
    let pod = &facts.pods()[workload];
    run_rules(rules.iter().copied(), &|check, findings| match check {
        Check::Workload(check) | Check::EditableWorkload(check) => check(pod, facts, findings),
        Check::Rollout(check) if let Some(rollout) = facts.rollout(workload) => check(pod, rollout, facts, findings),
        _ => {}
    })
}

fn check_input(facts: &Facts) -> Vec<Finding> {
    run_rules(0..RULES.len(), &|check, findings| {
        if let Check::Input(check) = check {
            check(facts, findings);
        } else if let Check::Reported(fault) = check {
            reported::check(facts, *fault, findings);
        }
    })
}

fn run_rules(rules: impl Iterator<Item = usize>, run: &dyn Fn(&Check, &mut Findings<'_>)) -> Vec<Finding> {
    let mut list = Vec::new();
    for rule_order in rules {
        let rule = &RULES[rule_order];
        run(&rule.check, &mut Findings { rule, rule_order, list: &mut list });
    }
    list
}

impl Rule {
    /// Its findings are what the cluster reported, and not what podcalc predicts.
    pub fn is_reported(&self) -> bool {
        matches!(self.check, Check::Reported(_))
    }

    /// Whether the object's `podcalc/ignore` annotation names this rule.
    fn is_ignored_by(&self, object: &Meta) -> bool {
        object.ignored_rules.iter().any(|name| &**name == self.name)
    }
}
