//! # What it does
//! Finds a rollout that a quota or the nodes stop, and a live one that is stuck.
//!
//! It is an error for a manifest that changes a live object, and a warning for a rollout that is yet to come.
//!
//! # Why it matters
//! The old pods keep serving, so the deploy looks healthy until it times out.
//!
//! # Example
//! The fix raises the quota. For a Deployment with several replicas, it sets `maxUnavailable: 1` instead.
//! ```diff
//!  apiVersion: apps/v1
//!  kind: Deployment
//!  metadata: {name: web}
//!  spec:
//!    replicas: 1
//!    template:
//!      spec:
//!        containers: [{name: app, image: app, resources: {limits: {cpu: 1, memory: 1Gi}}}]
//!  ---
//!  apiVersion: v1
//!  kind: ResourceQuota
//!  metadata: {name: team}
//! -spec: {hard: {pods: 1}}
//! +spec: {hard: {pods: "2"}}
//! ```

use podcalc_yaml::{Markup, Step, Yaml, code, count, markup, quoted};

use crate::admission::Pod;
use crate::facts::Facts;
use crate::model::{Strategy, WorkloadKind};
use crate::review::finding::{Findings, error, warning};
use crate::review::raise_quota::RaiseQuota;
use crate::review::{Check, Fix, Rule};
use crate::rollout::{Obstacle, Occasion, Pace, Rollout};

pub const RULE: Rule = Rule {
    name: "rollout-stalls",
    why: || {
        "The old pods keep running, so the app looks healthy while the new version does not finish rolling out.".into()
    },
    is_verbatim: false,
    check: Check::Rollout(check),
};

fn check(pod: &Pod, rollout: &Rollout, facts: &Facts, findings: &mut Findings<'_>) {
    let is_reported = match rollout.obstacle {
        // `refused`, `quota-exceeded` or `pending` reports replicas that are missing anyway.
        Some(Obstacle::ReplicasMissing) => rollout.occasion == Occasion::Next,
        Some(Obstacle::ApplyFails) => true,
        _ => false,
    };
    if rollout.completes() || is_reported {
        return;
    }
    let span = pod.workload.meta.span;
    let name = quoted(&facts.inventory.unambiguous_name(&pod.workload));
    let cause = rollout.cause();
    let step = rollout.last_step();
    let progress = markup!["with ", step.new_running, " of ", count(pod.count.desired, "pod"), " updated"];
    let finding = match rollout.occasion {
        _ if rollout.pace == Pace::Unknown => {
            warning(span, markup!["podcalc cannot tell whether the rollout of ", name, " completes: ", cause, "."])
        }
        Occasion::Next => warning(span, markup!["A rollout of ", name, " would stall: ", cause, "."]),
        Occasion::Update => {
            let at = markup![" will stall at step ", step.number.max(1), ", ", progress];
            error(span, markup!["The rollout of ", name, at, ": ", cause, "."])
        }
        Occasion::InProgress if rollout.steps.is_empty() => {
            error(span, markup!["The rollout of ", name, " is stuck: ", cause, "."])
        }
        Occasion::InProgress => {
            error(span, markup!["The rollout of ", name, " is stuck, ", progress, ": ", cause, "."])
        }
    };
    let (hint, fix) = remedy(pod, rollout);
    findings.add(finding.with_hint(hint).with_fix(fix));
}

fn remedy(pod: &Pod, rollout: &Rollout) -> (Markup, Option<Fix>) {
    let needs = &rollout.remedies.raise_quota;
    let raise = (!needs.is_empty()).then(|| RaiseQuota::to_cover(needs));
    let one_unavailable = if rollout.remedies.allow_one_unavailable { allow_one_unavailable(pod) } else { None };
    let setting = code("maxUnavailable: 1");
    match (raise, one_unavailable) {
        (Some(raise), Some(fix)) => (markup![raise.advice, ", or set ", setting, "."], Some(fix)),
        (Some(raise), None) => (markup![raise.advice, "."], Some(raise.fix)),
        (None, Some(fix)) => {
            let or_node = if matches!(rollout.obstacle, Some(Obstacle::Nodes(_))) { ", or add a node" } else { "" };
            (markup!["Set ", setting, ", so that an old pod makes room first", or_node, "."], Some(fix))
        }
        (None, None) => (advice(rollout), None),
    }
}

/// For a rollout that no edit which podcalc tried would free.
fn advice(rollout: &Rollout) -> Markup {
    match &rollout.obstacle {
        Some(Obstacle::Nodes(_)) if rollout.remedies.is_claim_exclusive => markup![
            "Only one pod may use a ",
            code("ReadWriteOncePod"),
            " claim. Set ",
            code("strategy.type"),
            " to ",
            code("Recreate"),
            ", so that the old pod stops first."
        ],
        Some(Obstacle::Nodes(_)) if rollout.remedies.allow_one_unavailable => markup![
            "Add a node that the new pod fits on. ",
            code("maxUnavailable: 1"),
            " would also let the rollout continue, but with one replica it causes an outage."
        ],
        Some(Obstacle::Nodes(_)) => "Add a node that the new pod fits on, or change the pod so that it fits.".into(),
        Some(Obstacle::Quota(cause)) => markup!["The next pod is refused with ", code(&cause.message), "."],
        Some(Obstacle::Refused(cause)) => markup!["Fix the pod first. It is refused with ", code(&cause.message), "."],
        Some(Obstacle::ClaimRefused(cause)) => markup!["The claim is refused with ", code(&cause.message), "."],
        Some(Obstacle::ApplyFails) => "Fix the manifest first.".into(),
        Some(Obstacle::ReplicaSetRefused(cause)) => {
            markup![
                "Raise the quota, or lower ",
                code("revisionHistoryLimit"),
                ". The ReplicaSet is refused with ",
                code(&cause.message),
                "."
            ]
        }
        Some(Obstacle::Preemption) => {
            "Check that it is safe to evict the pods of lower priority, or add a node.".into()
        }
        Some(Obstacle::OldPodNotReady) => "After you apply the change, delete the pod that is not ready.".into(),
        Some(Obstacle::Paused) => markup!["Resume it with ", code("kubectl rollout resume deployment/NAME"), "."],
        Some(Obstacle::DeadlineExceeded(_) | Obstacle::ReplicasMissing) => {
            markup![
                "Find the cause with ",
                code("kubectl describe pod POD"),
                " on one of its newest pods, or run ",
                code("kubectl rollout undo KIND/NAME"),
                " to go back."
            ]
        }
        None => "Paste fewer workloads or nodes.".into(),
    }
}

fn allow_one_unavailable(pod: &Pod) -> Option<Fix> {
    // With one replica, taking it down is an outage.
    if pod.workload.kind != WorkloadKind::Deployment || pod.count.desired <= 1 {
        return None;
    }
    let Some(Strategy::RollingUpdate { max_unavailable, site, .. }) = &pod.workload.strategy else { return None };
    let step = match site {
        None => Step::Replace(max_unavailable.span, Yaml::Number(1)),
        Some((point, missing_keys)) => {
            let (outermost, inner_keys) = missing_keys.split_first()?;
            let mut value = Yaml::Number(1);
            for key in inner_keys.iter().rev() {
                value = Yaml::map([(key, value)]);
            }
            Step::Insert(*point, vec![(outermost.to_string(), value)])
        }
    };
    Some(Fix::new("Set maxUnavailable: 1", vec![step]))
}
