//! The defaults that every Pod gets. A pod template gets none of them.
//!
//! Upstream: `pkg/apis/core/v1/defaults.go`.

use crate::model::{Amount, Origin, PodSpec, Requirements, Side};
use crate::pod;
use crate::quantity;
use crate::release::Features;

/// Runs before any admission plugin, so a missing request becomes the limit and not a LimitRange's default.
#[doc(alias = "SetDefaults_Pod")]
pub fn set_defaults_pod(spec: &mut PodSpec, features: &Features) {
    for container in &mut spec.containers {
        default_requests_to_limits(&mut container.resources, |_| true);
    }
    if !features.pod_level_fixes {
        default_pod_level_resources(spec, features);
    }
}

/// Fills what `spec.resources` leaves out from the containers' totals.
///
/// With `Features::pod_level_fixes` this runs after LimitRanger, and so sees the defaults that containers get there.
pub fn default_pod_level_resources(spec: &mut PodSpec, features: &Features) {
    let Some(mut pod_level) = spec.resources.take_if(|pod_level| !pod_level.is_empty()) else { return };
    default_huge_page_pod_limits(spec, &mut pod_level);
    if features.pod_level_fixes {
        default_pod_requests(spec, &mut pod_level);
        default_pod_limits(spec, &mut pod_level);
    } else if !pod_level.limits.is_empty() {
        default_pod_requests(spec, &mut pod_level);
    }
    spec.resources = Some(pod_level);
}

/// Hugepages that `spec.resources` does not name at all get the containers' total limit.
#[doc(alias = "defaultHugePagePodLimits")]
fn default_huge_page_pod_limits(spec: &PodSpec, pod_level: &mut Requirements) {
    for (resource, total) in pod::aggregate_container_limits(spec).iter() {
        if quantity::is_huge_page_resource_name(resource) && !pod_level.requests.contains(resource) {
            pod_level.limits.get_or_insert(resource, || Amount::new(*total, pod_level.span, Origin::Containers));
        }
    }
}

/// A missing pod-level request becomes the containers' total request, and failing that the pod-level limit.
#[doc(alias = "defaultPodRequests")]
fn default_pod_requests(spec: &PodSpec, pod_level: &mut Requirements) {
    for (resource, total) in pod::aggregate_container_requests(spec).iter() {
        if quantity::is_cpu_or_memory(resource) {
            pod_level.requests.get_or_insert(resource, || Amount::new(*total, pod_level.span, Origin::Containers));
        }
    }
    default_requests_to_limits(pod_level, quantity::is_supported_pod_level_resource);
}

/// If every container has a limit, a missing pod-level limit becomes their total, or the pod-level request if that
/// is larger.
///
/// Upstream: `pkg/api/pod/util.go`.
fn default_pod_limits(spec: &PodSpec, pod_level: &mut Requirements) {
    for (resource, total) in pod::aggregate_container_limits(spec).iter() {
        let all_have_limit = spec.containers.iter().all(|container| container.resources.limits.contains(resource));
        if quantity::is_supported_pod_level_resource(resource) && all_have_limit {
            let limit = pod_level.quantity(Side::Requests, resource).max(*total);
            pod_level.limits.get_or_insert(resource, || Amount::new(limit, pod_level.span, Origin::Containers));
        }
    }
}

fn default_requests_to_limits(requirements: &mut Requirements, applies_to: fn(&str) -> bool) {
    for (resource, limit) in requirements.limits.iter() {
        if applies_to(resource) {
            requirements.requests.get_or_insert(resource, || limit.with_origin(Origin::Limit));
        }
    }
}
