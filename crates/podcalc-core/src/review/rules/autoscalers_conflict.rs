//! # What it does
//! Finds a HorizontalPodAutoscaler and a VerticalPodAutoscaler that act on the same resource of one workload.
//!
//! # Why it matters
//! Both react to the same usage. The VPA changes the request that the HPA divides by, so each undoes the other's work.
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
//!  apiVersion: autoscaling.k8s.io/v1
//!  kind: VerticalPodAutoscaler
//!  metadata: {name: web}
//!  spec:
//!    targetRef: {kind: Deployment, name: web}
//! +  resourcePolicy: {containerPolicies: [{containerName: app, controlledResources: [memory]}]}
//! ```

use podcalc_yaml::{code, markup, quoted};

use crate::admission::Pod;
use crate::facts::Facts;
use crate::model::{Metric, VerticalAutoscaler};
use crate::quantity::noun;
use crate::review::finding::{Findings, warning};
use crate::review::{Check, Rule};
use crate::simulate::vertical;

pub const RULE: Rule = Rule {
    name: "autoscalers-conflict",
    why: || {
        "The HPA compares usage with the request, and the VPA changes that request. So they work against each other."
            .into()
    },
    is_verbatim: false,
    check: Check::EditableWorkload(check),
};

fn check(pod: &Pod, facts: &Facts, findings: &mut Findings<'_>) {
    let Some(hpa) = pod.count.autoscaler else { return };
    let Some(vpa) = vertical::autoscaler_of(facts.scheduler(), pod) else { return };
    if vpa.is_off() {
        return;
    }
    for metric in &facts.inventory.autoscalers[hpa].metrics {
        if metric.target.is_none() || !controls(vpa, pod, metric) {
            continue;
        }
        let name = quoted(&facts.inventory.unambiguous_name(&pod.workload));
        let message = markup!["An HPA and a VPA both act on the ", noun(&metric.resource), " of ", name, "."];
        let hint = markup![
            "Remove that resource from the VPA's ",
            code("controlledResources"),
            ", or set ",
            code("updateMode: \"Off\""),
            "."
        ];
        findings.add(warning(metric.span, message).with_hint(hint));
    }
}

/// Whether the VPA sets the metric's resource in a container that the metric measures.
fn controls(vpa: &VerticalAutoscaler, pod: &Pod, metric: &Metric) -> bool {
    let mut measured = pod.spec.apps().filter(|app| metric.container.as_ref().is_none_or(|name| *name == app.name));
    measured.any(|app| vpa.policy(&app.name, &metric.resource).is_some())
}
