//! # What it does
//! Finds a container whose missing request breaks a HorizontalPodAutoscaler's utilisation metric.
//!
//! # Why it matters
//! Utilisation is usage divided by the request. If one container has no request, the HPA shows `<unknown>` and does not
//! scale on that metric.
//!
//! # Example
//! ```diff
//!  apiVersion: apps/v1
//!  kind: Deployment
//!  metadata: {name: web}
//!  spec:
//!    template:
//!      spec:
//! -      containers: [{name: app, image: app}]
//! +      containers: [{name: app, image: app, resources: {requests: {cpu: 500m}}}]
//!  ---
//!  apiVersion: autoscaling/v2
//!  kind: HorizontalPodAutoscaler
//!  metadata: {name: web}
//!  spec: {maxReplicas: 9, scaleTargetRef: {kind: Deployment, name: web}}
//! ```

use podcalc_yaml::{code, markup, quoted};

use crate::admission::Pod;
use crate::facts::Facts;
use crate::model::Target;
use crate::review::finding::{Findings, warning};
use crate::review::{Check, Rule};
use crate::simulate::replica_calculator::calculate_pod_requests;

pub const RULE: Rule = Rule {
    name: "autoscaler-metric-fails",
    why: || {
        "The HPA divides usage by the request. If one container has no request, the HPA shows <unknown> and cannot \
        use this metric."
            .into()
    },
    is_verbatim: false,
    check: Check::EditableWorkload(check),
};

fn check(pod: &Pod, facts: &Facts, findings: &mut Findings<'_>) {
    let Some(autoscaler) = pod.count.autoscaler else { return };
    for metric in &facts.inventory.autoscalers[autoscaler].metrics {
        if !matches!(metric.target, Some(Target::Utilization(_))) {
            continue;
        }
        let Err(errors) = calculate_pod_requests(pod, metric) else { continue };
        for error in errors {
            let name = quoted(&facts.inventory.unambiguous_name(&pod.workload));
            let message = markup!["The HPA of ", name, " cannot scale: ", quoted(&error.message), "."];
            let hint = markup![
                "Give every container a request, or use a ",
                code("ContainerResource"),
                " metric for a container that has one."
            ];
            findings.add(warning(error.span, message).with_hint(hint));
        }
    }
}
