//! # What it does
//! Finds a rolling update that a quota stops: there is no room for a new pod, and no old pod may go first.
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

use podcalc_yaml::{Step, Yaml, code, markup, quoted};

use crate::admission::Pod;
use crate::facts::Facts;
use crate::model::{Strategy, WorkloadKind};
use crate::review::finding::{Findings, warning};
use crate::review::raise_quota::RaiseQuota;
use crate::review::{Check, Fix, Rule};
use crate::workload::Pace;

pub const RULE: Rule = Rule {
    name: "rollout-stalls",
    why: || "The old pods keep serving, so the deploy looks healthy until it times out.".into(),
    is_verbatim: false,
    check: Check::EditableWorkload(check),
};

fn check(pod: &Pod, facts: &Facts, findings: &mut Findings<'_>) {
    // Some replicas are refused already, which `refused` or `quota-exceeded` reports.
    if pod.surge_headroom.is_none() {
        return;
    }
    let Some((rollout, Pace::Stalls)) = pod.rollout() else { return };
    let message = markup![
        "A rollout of ",
        quoted(&pod.workload.name()),
        " would stall: the quota has no room for a new pod, and no old one may go first."
    ];
    let raise = RaiseQuota::new(pod, &facts.admission.quotas.surge_bounds(pod), rollout.extra_pods);
    let (hint, fix) = match allow_one_unavailable(pod) {
        Some(fix) => (markup![raise.advice, ", or set ", code("maxUnavailable: 1"), "."], fix),
        None => (markup![raise.advice, "."], raise.fix),
    };
    findings.add(warning(pod.workload.meta.span, message).with_hint(hint).with_fix(Some(fix)));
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
