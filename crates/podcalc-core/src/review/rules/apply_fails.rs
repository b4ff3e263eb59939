//! # What it does
//! Finds a workload or an autoscaler that the API server refuses for its selector, strategy, restart policy, tolerations, affinity or spread, a maximum below its minimum, or a change to an immutable field.
//!
//! # Why it matters
//! The apply fails at this object, so its rollout never starts.
//!
//! # Example
//! ```diff
//!  apiVersion: apps/v1
//!  kind: Deployment
//!  metadata: {name: web}
//!  spec:
//!    selector: {matchLabels: {app: web}}
//!    template:
//! -    metadata: {labels: {app: shop}}
//! +    metadata: {labels: {app: web}}
//!      spec:
//!        containers: [{name: app, image: app}]
//! ```

use podcalc_yaml::{markup, quoted};

use crate::facts::Facts;
use crate::model::{ApplyRefusal, Meta};
use crate::review::finding::{Findings, error};
use crate::review::{Check, Rule};

pub const RULE: Rule = Rule {
    name: "apply-fails",
    why: || "Applying this object fails, so it is not created or updated.".into(),
    is_verbatim: false,
    check: Check::Input(check),
};

fn check(facts: &Facts, findings: &mut Findings<'_>) {
    for pod in facts.listed_pods().iter().filter(|pod| pod.glance.apply_fails) {
        for refusal in &pod.apply_refusals {
            report(&pod.workload.kind_name, &pod.workload.meta, refusal, findings);
        }
    }
    for autoscaler in facts.inventory.autoscalers.iter().filter(|autoscaler| autoscaler.has_empty_range) {
        let refusal = ApplyRefusal {
            span: autoscaler.meta.span,
            cause: "its maximum number of replicas is below its minimum".into(),
            hint: "Raise the maximum or lower the minimum.".into(),
        };
        report(autoscaler.kind, &autoscaler.meta, &refusal, findings);
    }
}

fn report(kind: &str, meta: &Meta, ApplyRefusal { span, cause, hint }: &ApplyRefusal, findings: &mut Findings<'_>) {
    let name = (!meta.name.is_empty()).then(|| markup![" ", quoted(&meta.name)]);
    let message = markup!["The API server would refuse the ", kind, name, ": ", cause, "."];
    findings.add_for(meta, error(*span, message).with_hint(hint.clone()));
}
