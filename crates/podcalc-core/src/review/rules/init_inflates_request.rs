//! # What it does
//! Finds an init container that raises the pod's request above what its running containers request.
//!
//! # Why it matters
//! The node keeps the start-up peak reserved for as long as the pod lives, although the init container has exited.
//!
//! # Example
//! ```diff
//! -initContainers: [{name: setup, image: app, resources: {requests: {memory: 4Gi}}}]
//! +initContainers: [{name: setup, image: app, resources: {requests: {memory: 1Gi}}}]
//!  containers: [{name: app, image: app, resources: {requests: {memory: 1Gi}}}]
//! ```

use podcalc_yaml::{markup, quoted};

use crate::admission::DefaultedPod;
use crate::model::{Container, Side};
use crate::pod::{PodResourcesOptions, QosClass, Total};
use crate::quantity::{CPU, MEMORY, Quantity, say_with_noun};
use crate::review::containers::hint_for_injected;
use crate::review::finding::{Findings, info};
use crate::review::fix::{Assignment, Fix};
use crate::review::{Check, NodeSettings, Rule};

pub const RULE: Rule = Rule {
    name: "init-inflates-request",
    why: || {
        "The scheduler reserves what the pod requests at its start-up peak for as long as the pod runs, so other \
        pods cannot request it."
            .into()
    },
    is_verbatim: false,
    check: Check::Pod(check),
};

fn check(pod: &DefaultedPod, _: &NodeSettings, findings: &mut Findings<'_>) {
    if pod.spec.apps().count() == pod.spec.containers.len() {
        return;
    }
    check_resource(pod, CPU, findings);
    check_resource(pod, MEMORY, findings);
}

fn check_resource(pod: &DefaultedPod, resource: &str, findings: &mut Findings<'_>) {
    let total = Total::of(&pod.spec, Side::Requests, resource, PodResourcesOptions::SPEC);
    // A pod-level request replaces the peak. Running containers that request nothing are for `missing-requests`.
    if total.pod_level.is_some() || !total.running().is_some_and(Quantity::is_positive) {
        return;
    }
    let Some(index) = total.peak.init_container else { return };
    let Some(request) = &total.terms[index] else { return };
    let unclaimed = total.unclaimed();

    let name = quoted(&pod.spec.containers[index].name);
    let message = markup![name, " keeps ", say_with_noun(resource, unclaimed), " reserved after it has exited."];
    let hint = "Lower its request to what the app containers request. It can still use more, up to its limit.";
    let hint = hint_for_injected(&pod.spec.containers[index], Side::Requests, resource).unwrap_or(hint.into());
    let fix = lower_request(pod, &pod.written_spec().containers[index], resource, request.quantity - unclaimed);
    findings.add(info(request.span, message).with_hint(hint).with_fix(fix));
}

/// A lower request is safe beside the same limit, unless it takes the pod out of Guaranteed.
fn lower_request(pod: &DefaultedPod, container: &Container, resource: &str, request: Quantity) -> Option<Fix> {
    if !request.is_positive() || pod.qos == QosClass::Guaranteed {
        return None;
    }
    Fix::set(format!("Request {request}"), container, &[Assignment::new(Side::Requests, resource, request)])
}
