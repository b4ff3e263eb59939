//! What a pass over all workloads asks of each, in a few bytes.
//!
//! A cluster's objects lie all over memory, so a pass that looks into each spends its time waiting for them. A
//! [`Glance`] lies in the list of pods itself, and lets such a pass skip the many that have nothing for it.

use super::DefaultedPod;
use crate::model::{Detail, Idle, Requirements, Role, WorkloadKind, looks_beyond_its_namespace};
use crate::quantity::{CPU, MEMORY};

#[derive(Clone, Copy, Debug)]
pub struct Glance {
    pub kind: WorkloadKind,
    pub is_live: bool,
    pub is_finished: bool,
    pub is_helm_hook: bool,
    pub is_operated: bool,
    /// It is a row of `kubectl describe node`, which shows no labels.
    pub lacks_labels: bool,
    /// It has a label or an annotation that an injector or a platform reads.
    pub has_marks: bool,
    pub has_strategy: bool,
    /// It mounts a volume claim, or has a template for one.
    pub has_volume_claims: bool,
    /// It has a resource claim, or requests a resource with a domain, which a device may serve.
    pub may_need_devices: bool,
    /// Everything that keeps running in it is under such a limit.
    pub has_cpu_limit: bool,
    pub has_memory_limit: bool,
    /// It has a node selector or required node affinity.
    pub chooses_nodes: bool,
    /// One of its terms of pod affinity or anti-affinity could select a pod of another namespace.
    pub looks_beyond_its_namespace: bool,
    pub has_warnings: bool,
    pub apply_fails: bool,
    pub(super) has_errors: bool,
    pub(super) is_valid_given_classes: bool,
}

impl Glance {
    pub(super) fn of(pod: &DefaultedPod) -> Self {
        let (workload, spec) = (&pod.workload, &pod.spec);
        Self {
            kind: workload.kind,
            is_live: workload.meta.live,
            is_finished: workload.status.finished,
            is_helm_hook: workload.idle == Some(Idle::HelmHook),
            is_operated: workload.operated.is_some(),
            lacks_labels: workload.meta.detail == Detail::Totals && workload.labels.is_empty(),
            has_marks: !workload.meta.marks.is_empty(),
            has_strategy: workload.strategy.is_some(),
            has_volume_claims: !spec.placement.claims.is_empty()
                || !spec.ephemeral_claims.is_empty()
                || !workload.claims.is_empty(),
            may_need_devices: !spec.resource_claims.is_empty() || pod.requests.names().any(|name| name.contains('/')),
            has_cpu_limit: has_limit(pod, CPU),
            has_memory_limit: has_limit(pod, MEMORY),
            chooses_nodes: !spec.placement.node_selector.is_empty() || spec.placement.node_affinity.is_some(),
            looks_beyond_its_namespace: looks_beyond_its_namespace(workload),
            has_warnings: !pod.warnings.is_empty(),
            apply_fails: !pod.apply_refusals.is_empty(),
            has_errors: !pod.errors.is_empty(),
            is_valid_given_classes: pod.errors_given_classes.is_empty(),
        }
    }
}

fn has_limit(pod: &DefaultedPod, resource: &str) -> bool {
    let is_limited =
        |resources: &Requirements| resources.limits.get(resource).is_some_and(|limit| limit.quantity.is_positive());
    let mut running = pod.spec.containers.iter().filter(|container| container.role != Role::Init);
    pod.spec.resources.as_deref().is_some_and(is_limited) || running.all(|container| is_limited(&container.resources))
}
