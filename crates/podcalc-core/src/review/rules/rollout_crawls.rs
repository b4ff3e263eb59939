//! # What it does
//! Finds a rolling update that a quota or the nodes slow, because they have room for only some of the extra pods, or none.
//!
//! # Why it matters
//! New pods are refused until old ones have gone, and each refusal makes the controller wait longer before it tries
//! again.
//!
//! # Example
//! ```diff
//!  apiVersion: apps/v1
//!  kind: Deployment
//!  metadata: {name: web}
//!  spec:
//!    replicas: 8
//!    template:
//!      spec:
//!        containers: [{name: app, image: app, resources: {limits: {cpu: 1, memory: 1Gi}}}]
//!  ---
//!  apiVersion: v1
//!  kind: ResourceQuota
//!  metadata: {name: team}
//! -spec: {hard: {pods: 8}}
//! +spec: {hard: {pods: "10"}}
//! ```

use podcalc_yaml::{count, markup, quoted};

use crate::admission::Pod;
use crate::facts::Facts;
use crate::review::finding::{Findings, info};
use crate::review::raise_quota::RaiseQuota;
use crate::review::{Check, Rule};
use crate::rollout::{Obstacle, Occasion, Pace, Rollout};

pub const RULE: Rule = Rule {
    name: "rollout-crawls",
    why: || {
        "New pods must wait until old pods are gone. Each time a pod is refused, the controller waits longer before \
        it tries again."
            .into()
    },
    is_verbatim: false,
    check: Check::Rollout(check),
};

fn check(pod: &Pod, rollout: &Rollout, facts: &Facts, findings: &mut Findings<'_>) {
    if rollout.pace != Pace::Crawls {
        return;
    }
    let name = quoted(&facts.inventory.unambiguous_name(&pod.workload));
    let subject = match rollout.occasion {
        Occasion::Next => markup!["A rollout of ", name, " would be slow: "],
        _ => markup!["The rollout of ", name, " will be slow: "],
    };
    let span = pod.workload.meta.span;
    if rollout.remedies.raise_quota.is_empty() {
        let cause = match rollout.obstacle {
            Some(Obstacle::Preemption) => rollout.cause(),
            _ => "new pods stay Pending until old ones have gone".into(),
        };
        findings.add(info(span, markup![subject, cause, "."]).with_hint("Add a node to make it faster."));
        return;
    }
    let cause = match pod.surge_headroom {
        Some(headroom) if rollout.occasion == Occasion::Next => {
            markup![
                "it asks for ",
                count(rollout.bounds.extra_pods, "extra pod"),
                ", but the quota has room for ",
                headroom
            ]
        }
        _ => "the quota refuses new pods until old ones have gone".into(),
    };
    let raise = RaiseQuota::to_cover(&rollout.remedies.raise_quota);
    findings
        .add(info(span, markup![subject, cause, "."]).with_hint(markup![raise.advice, "."]).with_fix(Some(raise.fix)));
}
