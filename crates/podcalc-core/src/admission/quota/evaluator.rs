//! What a quota charges for a pod or another object, which pods it covers, and what it requires of them.
//!
//! Upstream, unless a function names another file: `pkg/quota/v1/evaluator/core/pods.go`.

use super::Usage;
use crate::admission::Pod;
use crate::admission::validation::names;
use crate::matching;
use crate::model::{Claim, Counted, Name, PodSpec, Requirement, Side};
use crate::order::Order;
use crate::pod::{self, QosClass, Totals};
use crate::quantity::{self, Quantity};
use crate::release::Features;

const ONE: Quantity = Quantity::from_units(1);
const DEVICE_CLASS_PREFIX: &str = "deviceclass.resource.kubernetes.io/";

/// What one pod is charged. A finished pod is still an object, but holds no resources.
#[doc(alias = "PodUsageFunc")]
pub fn pod_usage_func(pod: &Pod, features: &Features) -> Usage {
    let mut usage = if pod.workload.status.finished {
        Usage::default()
    } else if pod.spec.resources.is_some() {
        // Unlike the scheduler, quota does not look at the status of a pod-level resize.
        let features = Features { pod_level_resize_status: false, ..*features };
        let options = pod.resources_options(&features);
        let requests = pod::pod_requests(&pod.spec, options);
        let limits = pod::pod_limits(&pod.spec, options);
        pod_compute_usage_helper(&requests, &limits, &features)
    } else {
        pod_compute_usage_helper(&pod.requests, &pod.limits, features)
    };
    usage.insert("count/pods", ONE);
    usage
}

/// Puts each total under the keys by which a quota knows it. Only CPU, memory and storage have a `limits.` key.
#[doc(alias = "podComputeUsageHelper")]
fn pod_compute_usage_helper(requests: &Totals, limits: &Totals, features: &Features) -> Usage {
    let mut usage = Usage::default();
    usage.insert("pods", ONE);
    for (resource, request) in requests.iter() {
        let is_standard = names::is_standard_container_resource_name(resource);
        if is_standard {
            usage.insert(resource.clone(), *request);
        }
        let is_device_class = features.quota_counts_device_classes && resource.starts_with(DEVICE_CLASS_PREFIX);
        if is_standard || is_device_class || names::is_extended_resource_name(resource, features) {
            usage.insert(format!("requests.{resource}"), *request);
        }
    }
    for resource in names::CONTAINER_RESOURCES {
        if let Some(limit) = limits.get(resource) {
            usage.insert(format!("limits.{resource}"), *limit);
        }
    }
    usage
}

/// What the claims of one replica are charged together.
pub fn claims_usage(claims: &[Claim], default_class: Option<&Name>) -> Usage {
    let mut usage = Usage::default();
    for claim in claims {
        usage.add(&claim_usage(claim, default_class), 1);
    }
    usage
}

/// A claim is charged once in general, and once more under its StorageClass.
///
/// Upstream: `pvcEvaluator.Usage` in `pkg/quota/v1/evaluator/core/persistent_volume_claims.go`.
#[doc(alias = "pvcEvaluator")]
fn claim_usage(claim: &Claim, default_class: Option<&Name>) -> Usage {
    let storage = claim.requests.get("storage").map_or(Quantity::ZERO, |amount| amount.quantity.rounded_up());
    let mut usage = Usage::default();
    usage.insert("count/persistentvolumeclaims", ONE);
    usage.insert("persistentvolumeclaims", ONE);
    usage.insert("requests.storage", storage);
    if let Some(class) = claim.class_name(default_class) {
        usage.insert(format!("{class}.storageclass.storage.k8s.io/persistentvolumeclaims"), ONE);
        usage.insert(format!("{class}.storageclass.storage.k8s.io/requests.storage"), storage);
    }
    usage
}

/// What an object other than a pod is charged.
pub fn object_usage(object: &Counted, default_class: Option<&Name>) -> Usage {
    match &object.claim {
        // A claim that exists has been given the default already, if there was one.
        Some(claim) => claim_usage(claim, default_class.filter(|_| !object.meta.live)),
        None => object.counts.iter().map(|(key, count)| (key.clone(), Quantity::from_units(*count as i128))).collect(),
    }
}

#[doc(alias = "podMatchesScopeFunc")]
pub fn pod_matches_scope_func(scope: &Requirement, pod: &Pod) -> bool {
    match &*scope.key {
        "Terminating" => pod.spec.has_deadline,
        "NotTerminating" => !pod.spec.has_deadline,
        "BestEffort" => pod.qos == QosClass::BestEffort,
        "NotBestEffort" => pod.qos != QosClass::BestEffort,
        "PriorityClass" => {
            matching::requirement_matches(scope, pod.spec.priority_class_name.as_ref().map(|name| &name.value))
        }
        "CrossNamespacePodAffinity" => uses_cross_namespace_pod_affinity(&pod.spec),
        _ => false,
    }
}

#[doc(alias = "usesCrossNamespacePodAffinity")]
fn uses_cross_namespace_pod_affinity(spec: &PodSpec) -> bool {
    spec.placement.pod_affinity_terms().any(|term| !term.namespaces.is_empty() || term.namespace_selector.is_some())
}

/// The containers that lack the amount which a quota's key tracks, sorted by name.
///
/// A quota on CPU or memory requires every container to state it, unless the pod has pod-level resources.
#[doc(alias = "enforcePodContainerConstraints")]
pub fn enforce_pod_container_constraints<'a>(spec: &'a PodSpec, key: &str) -> Vec<&'a str> {
    let (side, resource) = match key.strip_prefix("limits.") {
        Some(resource) => (Side::Limits, resource),
        None => (Side::Requests, key.strip_prefix("requests.").unwrap_or(key)),
    };
    let mut lacking = Vec::new();
    if !quantity::is_cpu_or_memory(resource) || pod::is_pod_level_resources_set(spec) {
        return lacking;
    }
    for container in &spec.containers {
        if !container.resources.side(side).contains(resource) {
            lacking.push(&*container.name);
        }
    }
    lacking.order();
    lacking
}
