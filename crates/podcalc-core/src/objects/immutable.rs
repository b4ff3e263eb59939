//! The fields that the API server does not let an apply change, as far as podcalc reads them.

use crate::model::{Claim, Detail, LabelSelector, Name, Operator, ResourceList, Side, Twin, Workload, WorkloadKind};
use crate::order::{Order, distinct};
use crate::quantity::Quantity;

type Amounts<'a> = Vec<(&'a Name, Quantity)>;

/// Upstream: `pkg/apis/apps/validation/validation.go` and `pkg/apis/batch/validation/validation.go`.
#[doc(alias = "ValidateDeploymentUpdate", alias = "ValidateStatefulSetUpdate", alias = "ValidateJobSpecUpdate")]
pub fn changed_immutable_field(manifest: &Workload, live: &Workload) -> Option<&'static str> {
    match manifest.kind {
        WorkloadKind::Job => changed_field_of_job(manifest, live),
        WorkloadKind::Deployment | WorkloadKind::DaemonSet | WorkloadKind::StatefulSet | WorkloadKind::ReplicaSet
            if requirements(manifest.selector.as_ref()?) != requirements(live.selector.as_ref()?) =>
        {
            Some("spec.selector")
        }
        WorkloadKind::StatefulSet => changed_field_of_stateful_set(manifest, live),
        _ => None,
    }
}

fn changed_field_of_job(manifest: &Workload, live: &Workload) -> Option<&'static str> {
    let (new, old) = (manifest.revision.fixed_fields.as_ref()?, live.revision.fixed_fields.as_ref()?);
    if are_both_set_and_differ(&new.completions, &old.completions) {
        return Some("spec.completions");
    }
    // The API server and webhooks add to a Job's template, so only an earlier manifest can be compared as a whole.
    let is_changed = if live.twin == Twin::AssumedLive {
        new.job_template_hashes != old.job_template_hashes || has_other_label(live, manifest)
    } else {
        has_other_containers(manifest, live)
    };
    let is_changed = is_changed || has_other_label(manifest, live);
    (is_changed && !live.revision.is_paused).then_some("spec.template")
}

/// Apart from the labels that the API server gives a Job's pods.
fn has_other_label(job: &Workload, other: &Workload) -> bool {
    let is_generated =
        |key: &str| matches!(key.trim_start_matches("batch.kubernetes.io/"), "controller-uid" | "job-name");
    job.labels.iter().any(|(key, value)| !is_generated(key) && other.labels.get(key) != Some(value))
}

fn changed_field_of_stateful_set(manifest: &Workload, live: &Workload) -> Option<&'static str> {
    const CLAIMS: &str = "spec.volumeClaimTemplates";
    if claims(manifest) != claims(live) {
        return Some(CLAIMS);
    }
    // `kubectl describe` prints little of the rest.
    if live.meta.detail == Detail::Described {
        return None;
    }
    let (new, old) = (manifest.revision.fixed_fields.as_ref()?, live.revision.fixed_fields.as_ref()?);
    let modes = |claim: &Claim| (claim.terms.access_modes.value, claim.terms.is_block);
    if new.claim_labels != old.claim_labels || !manifest.claims.iter().map(modes).eq(live.claims.iter().map(modes)) {
        return Some(CLAIMS);
    }
    if are_both_set_and_differ(&new.service_name, &old.service_name) {
        return Some("spec.serviceName");
    }
    (manifest.revision.is_parallel != live.revision.is_parallel).then_some("spec.podManagementPolicy")
}

/// A copy that was trimmed by hand may lack the field.
fn are_both_set_and_differ<T: PartialEq>(new: &Option<T>, old: &Option<T>) -> bool {
    new.is_some() && old.is_some() && new != old
}

/// Sorted, as `kubectl describe` prints them.
fn requirements(selector: &LabelSelector) -> Vec<(&Name, Operator, Vec<&Name>)> {
    let mut all: Vec<_> =
        selector.0.iter().map(|each| (&each.key, each.operator, distinct(each.values.iter()))).collect();
    all.order_by_key(|(key, ..)| *key);
    all
}

fn amounts(list: &ResourceList) -> Amounts<'_> {
    list.iter().map(|(resource, amount)| (resource, amount.quantity)).collect()
}

fn claims(workload: &Workload) -> Vec<(&Name, Option<&Name>, Amounts<'_>)> {
    workload.claims.iter().map(|claim| (&claim.name, claim.class_name(None), amounts(&claim.requests))).collect()
}

fn has_other_containers(manifest: &Workload, live: &Workload) -> bool {
    manifest.spec.placement.images != live.spec.placement.images || resources(manifest) != resources(live)
}

fn resources(workload: &Workload) -> Vec<[Amounts<'_>; 2]> {
    let containers = workload.spec.containers.iter();
    containers.map(|container| Side::BOTH.map(|side| amounts(container.resources.side(side)))).collect()
}
