//! # What it does
//! Finds a VerticalPodAutoscaler's recommendation that the API server would refuse.
//!
//! # Why it matters
//! The VPA evicts a running pod to resize it, and the API server then refuses the replacement. `minAllowed` outranks a
//! LimitRange's `max`, and the limit grows with the request.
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
//!  apiVersion: autoscaling.k8s.io/v1
//!  kind: VerticalPodAutoscaler
//!  metadata: {name: web}
//!  spec:
//!    targetRef: {kind: Deployment, name: web}
//! -  resourcePolicy: {containerPolicies: [{containerName: app, minAllowed: {cpu: 3}}]}
//! +  resourcePolicy: {containerPolicies: [{containerName: app, minAllowed: {cpu: 2}}]}
//!  status: {recommendation: {containerRecommendations: [{containerName: app, target: {cpu: 3}}]}}
//!  ---
//!  apiVersion: v1
//!  kind: LimitRange
//!  metadata: {name: bounds}
//!  spec: {limits: [{type: Container, max: {cpu: 2}}]}
//! ```

use podcalc_yaml::{code, markup, quoted};

use crate::admission::Pod;
use crate::facts::Facts;
use crate::review::finding::{Findings, warning};
use crate::review::{Check, Rule};
use crate::simulate::vertical::Vertical;

pub const RULE: Rule = Rule {
    name: "recommendation-refused",
    why: || "The VPA evicts a running pod to resize it, and the API server then refuses its replacement.".into(),
    is_verbatim: false,
    check: Check::EditableWorkload(check),
};

fn check(pod: &Pod, facts: &Facts, findings: &mut Findings<'_>) {
    let Some(applied) = Vertical::new(facts.scheduler(), &facts.admission.policies, pod) else { return };
    let Some(resized) = &applied.pod else { return };
    if applied.autoscaler.is_off() || !pod.is_valid || resized.is_valid {
        return;
    }
    let Some(cause) = resized.errors.first() else { return };
    let name = quoted(&facts.inventory.unambiguous_name(&pod.workload));
    let message = markup!["With the VPA's recommendation, pods of ", name, " are refused: ", cause.message, "."];
    let bounds = markup![code("minAllowed"), " and ", code("maxAllowed")];
    let hint = markup![
        "Set ",
        bounds,
        " within the LimitRange. Leave room for the limit, which the VPA scales with the request."
    ];
    findings.add(warning(applied.autoscaler.meta.span, message).with_hint(hint));
}
