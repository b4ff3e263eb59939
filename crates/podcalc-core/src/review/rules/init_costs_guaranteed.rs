//! # What it does
//! Finds a pod that would be Guaranteed but for its init containers.
//!
//! # Why it matters
//! Init containers count towards the QoS class. The class sets the pod's OOM score, and only a Guaranteed pod can get
//! CPUs of its own.
//!
//! # Example
//! ```diff
//!  initContainers:
//!  - name: setup
//!    image: app
//!    resources:
//! -    requests: {cpu: 1, memory: 512Mi}
//! +    requests: {cpu: 1, memory: 1Gi}
//!      limits: {cpu: 1, memory: 1Gi}
//!  containers: [{name: app, image: app, resources: {limits: {cpu: 1, memory: 1Gi}}}]
//! ```

use podcalc_yaml::{Markup, markup, quoted};

use crate::admission::DefaultedPod;
use crate::model::{Container, Role, Side};
use crate::pod::{self, ResourcesLevel};
use crate::review::containers::hint_for_injected;
use crate::review::finding::{Findings, info};
use crate::review::{Check, Fix, NodeSettings, Rule};

pub const RULE: Rule = Rule {
    name: "init-costs-guaranteed",
    why: || {
        "Init containers count towards the QoS class. A Guaranteed pod is among the last to be OOM-killed, and can \
        get exclusive CPUs."
            .into()
    },
    is_verbatim: false,
    check: Check::Pod(check),
};

fn check(pod: &DefaultedPod, settings: &NodeSettings, findings: &mut Findings<'_>) {
    if pod.spec.containers.iter().all(|container| container.role == Role::App) {
        return;
    }
    let features = settings.kubelet.features();
    let mismatches = pod::qos_mismatches(&pod.spec, features);
    if mismatches.iter().any(|mismatch| init_container(pod, mismatch.level).is_none()) {
        return;
    }
    let Some(first) = mismatches.first().and_then(|mismatch| init_container(pod, mismatch.level)) else { return };

    let message = markup!["The init container ", quoted(&first.name), " keeps the pod from being Guaranteed."];
    let hint = mismatches.first().and_then(|mismatch| hint_for_injected(first, Side::Limits, mismatch.resource));
    let hint = markup![
        "Give it CPU and memory limits that equal its requests.",
        hint.map_or(Markup::default(), |it| markup![" ", it])
    ];
    let fix = Fix::guarantee(pod.written_spec(), &pod::guarantee(&pod.spec, features).changes);
    findings.add(info(first.span, message).with_hint(hint).with_fix(fix));
}

fn init_container(pod: &DefaultedPod, level: ResourcesLevel) -> Option<&Container> {
    let ResourcesLevel::Container(index) = level else { return None };
    let container = &pod.spec.containers[index];
    (container.role == Role::Init).then_some(container)
}
