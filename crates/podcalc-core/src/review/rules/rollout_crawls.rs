//! # What it does
//! Finds a rolling update that a quota slows, because it has room for only some of the extra pods, or none.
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
use crate::workload::Pace;

pub const RULE: Rule = Rule {
    name: "rollout-crawls",
    why: || "New pods are refused until old ones have gone, and each refusal makes the controller wait longer.".into(),
    is_verbatim: false,
    check: Check::EditableWorkload(check),
};

fn check(pod: &Pod, facts: &Facts, findings: &mut Findings<'_>) {
    let Some(headroom) = pod.surge_headroom else { return };
    let Some((rollout, Pace::Crawls)) = pod.rollout() else { return };
    let name = quoted(&pod.workload.name());
    let cause =
        markup!["it asks for ", count(rollout.extra_pods, "extra pod"), ", and the quota has room for ", headroom];
    let message = markup!["A rollout of ", name, " would crawl: ", cause, "."];
    let raise = RaiseQuota::new(pod, &facts.admission.quotas.surge_bounds(pod), rollout.extra_pods);
    findings.add(info(pod.workload.meta.span, message).with_hint(markup![raise.advice, "."]).with_fix(Some(raise.fix)));
}
