//! # What it does
//! Finds a HorizontalPodAutoscaler whose `maxReplicas` the quota cannot hold.
//!
//! # Why it matters
//! Scaling stops short of `maxReplicas`, and it does so at peak load, when the missing replicas are needed most.
//!
//! # Example
//! ```diff
//!  apiVersion: apps/v1
//!  kind: Deployment
//!  metadata: {name: web}
//!  spec:
//!    replicas: 2
//!    template:
//!      spec:
//!        containers: [{name: app, image: app, resources: {limits: {cpu: 1, memory: 1Gi}}}]
//!  ---
//!  apiVersion: autoscaling/v2
//!  kind: HorizontalPodAutoscaler
//!  metadata: {name: web}
//!  spec: {maxReplicas: 9, scaleTargetRef: {kind: Deployment, name: web}}
//!  ---
//!  apiVersion: v1
//!  kind: ResourceQuota
//!  metadata: {name: team}
//! -spec: {hard: {pods: 4}}
//! +spec: {hard: {pods: "9"}}
//! ```

use podcalc_yaml::{code, markup, quoted};

use crate::admission::Pod;
use crate::facts::Facts;
use crate::review::finding::{Findings, warning};
use crate::review::raise_quota::RaiseQuota;
use crate::review::{Check, Rule};
use crate::simulate::replica_room::replicas_in_quota;

pub const RULE: Rule = Rule {
    name: "autoscaler-over-quota",
    why: || {
        markup!["The autoscaler cannot reach ", code("maxReplicas"), ", so pods are missing when the load is highest."]
    },
    is_verbatim: false,
    check: Check::EditableWorkload(check),
};

fn check(pod: &Pod, facts: &Facts, findings: &mut Findings<'_>) {
    let of_autoscaler = pod.count.autoscaler.map(|index| &facts.inventory.autoscalers[index].max_replicas);
    let Some(max_replicas) = of_autoscaler.or_else(|| pod.workload.operated.as_ref()?.most_replicas.as_ref()) else {
        return;
    };
    let Some(headroom) = pod.replica_headroom else { return };
    let extra_pods = u64::from(max_replicas.value).saturating_sub(pod.count.desired);
    if extra_pods <= headroom {
        return;
    }
    let name = quoted(&facts.inventory.unambiguous_name(&pod.workload));
    let Some(reached) = replicas_in_quota(pod) else { return };
    let message = markup![
        "The autoscaler may scale ",
        name,
        " to ",
        max_replicas.value,
        " replicas, but the quota allows only ",
        reached,
        "."
    ];
    let raise = RaiseQuota::new(pod, &facts.admission.quotas.replica_bounds(pod), extra_pods);
    findings.add(warning(max_replicas.span, message).with_hint(markup![raise.advice, "."]).with_fix(Some(raise.fix)));
}
