//! # What it does
//! Finds a controller or an autoscaler that the API server refuses for its selector, its strategy, its range or a change to an immutable field.
//!
//! # Why it matters
//! The apply fails at this object, so the rollout that podcalc shows for it never starts.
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

use podcalc_yaml::{Markup, code, markup, quoted};

use crate::facts::Facts;
use crate::matching::selector_matches;
use crate::model::{IntOrPercent, Meta, Strategy, Workload, WorkloadKind};
use crate::review::finding::{Findings, error};
use crate::review::{Check, Rule};

pub const RULE: Rule = Rule {
    name: "apply-fails",
    why: || "Applying this object fails, so it is not created or updated.".into(),
    is_verbatim: false,
    check: Check::Input(check),
};

/// Why the object is refused, as the end of a sentence, and what to do.
type Refusal = (Markup, Markup);

fn check(facts: &Facts, findings: &mut Findings<'_>) {
    for pod in facts.listed_pods().iter().filter(|pod| !pod.glance.is_live) {
        let workload = &pod.workload;
        for refusal in [selector(workload), strategy(workload), immutable_field(workload)].into_iter().flatten() {
            report(&workload.kind_name, &workload.meta, refusal, findings);
        }
    }
    for autoscaler in facts.inventory.autoscalers.iter().filter(|autoscaler| autoscaler.has_empty_range) {
        let refusal = (
            "its maximum number of replicas is below its minimum".into(),
            "Raise the maximum or lower the minimum.".into(),
        );
        report(autoscaler.kind, &autoscaler.meta, refusal, findings);
    }
}

fn report(kind: &str, meta: &Meta, (cause, hint): Refusal, findings: &mut Findings<'_>) {
    let message = markup!["The API server would refuse the ", kind, " ", quoted(&meta.name), ": ", cause, "."];
    findings.add_for(meta, error(meta.span, message).with_hint(hint));
}

fn selector(workload: &Workload) -> Option<Refusal> {
    if !workload.kind.has_replica_controller() || selector_matches(workload.selector.as_ref()?, &workload.labels) {
        return None;
    }
    let hint = markup!["Add the selector's labels to ", code("spec.template.metadata.labels"), "."];
    Some(("its selector does not match the labels of its template".into(), hint))
}

/// Upstream: `pkg/apis/apps/validation/validation.go`.
#[doc(alias = "ValidateRollingUpdateDeployment", alias = "ValidateRollingUpdateDaemonSet")]
fn strategy(workload: &Workload) -> Option<Refusal> {
    let Some(Strategy::RollingUpdate { max_surge, max_unavailable, .. }) = &workload.strategy else { return None };
    let is_zero = |bound| matches!(bound, IntOrPercent::Pods(0) | IntOrPercent::Percent(0));
    let both = || markup![code("maxSurge"), " and ", code("maxUnavailable"), " are both "];
    match (workload.kind, is_zero(*max_surge), is_zero(max_unavailable.value)) {
        (WorkloadKind::Deployment | WorkloadKind::DaemonSet, true, true) => {
            Some((markup![both(), "0"], "Set one of them to 1 or more.".into()))
        }
        (WorkloadKind::DaemonSet, false, false) => Some((
            markup![both(), "above 0"],
            markup!["To surge, set ", code("maxUnavailable: 0"), ". Its default is 1."],
        )),
        _ => None,
    }
}

fn immutable_field(workload: &Workload) -> Option<Refusal> {
    let cause = markup!["its ", code(workload.revision.changed_immutable_field?), " cannot be changed once it exists"];
    Some((cause, "Keep the old value, or delete the object and create it again.".into()))
}
