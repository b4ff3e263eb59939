//! A pod's effective requests and limits with their derivation, and its QoS class.
//!
//! Upstream's `resource/helpers.go`, which several comments here name, is in `k8s.io/component-helpers`.

mod guarantee;
mod options;
mod qos;
mod resize;
mod total;

pub use guarantee::{Change, guarantee};
pub use options::PodResourcesOptions;
pub use qos::{QosClass, QosMismatch, QosMismatchKind, ResourcesLevel, compute_pod_qos, qos_mismatches};
pub use total::{Phase, Total};

use crate::model::{ByName, Name, PodSpec, Side};
use crate::order::Order;
use crate::quantity::{self, Quantity};

/// Totals by resource.
pub type Totals = ByName<Quantity>;

impl Totals {
    /// The total of one resource, or zero if it has none.
    pub fn amount(&self, name: &str) -> Quantity {
        self.get(name).copied().unwrap_or_default()
    }

    /// Adds every total of `other`, multiplied by `times`.
    pub fn add(&mut self, other: &Self, times: u64) {
        for (name, amount) in other.iter() {
            let total = self.get_or_insert(name, Quantity::default);
            *total = *total + amount.times(times);
        }
    }
}

/// What the pod requests of each resource. [`Total::of`] gives one resource with its derivation.
///
/// Upstream: `resource/helpers.go`.
#[doc(alias = "PodRequests")]
pub fn pod_requests(spec: &PodSpec, options: PodResourcesOptions<'_>) -> Totals {
    totals(spec, Side::Requests, options)
}

/// The pod's limit for each resource. A container without a limit adds nothing to it.
///
/// Upstream: `resource/helpers.go`.
#[doc(alias = "PodLimits")]
pub fn pod_limits(spec: &PodSpec, options: PodResourcesOptions<'_>) -> Totals {
    totals(spec, Side::Limits, options)
}

/// What the containers request together, without pod-level resources and overhead.
///
/// Upstream: `resource/helpers.go`.
#[doc(alias = "AggregateContainerRequests")]
pub fn aggregate_container_requests(spec: &PodSpec) -> Totals {
    totals(spec, Side::Requests, PodResourcesOptions::CONTAINERS)
}

/// The containers' limits together, without pod-level resources and overhead.
///
/// Upstream: `resource/helpers.go`.
#[doc(alias = "AggregateContainerLimits")]
pub fn aggregate_container_limits(spec: &PodSpec) -> Totals {
    totals(spec, Side::Limits, PodResourcesOptions::CONTAINERS)
}

/// [`pod_requests`] or [`pod_limits`], by side.
pub fn totals(spec: &PodSpec, side: Side, options: PodResourcesOptions<'_>) -> Totals {
    let mut names = resources(spec);
    // During a resize, a container can still be allocated a resource that its spec no longer names.
    if let Some((status, _)) = options.status {
        for (_, resize) in &status.containers {
            names.extend(resize.allocated.names().cloned());
        }
    }

    let mut totals = Vec::new();
    for name in names {
        if let Some(total) = Total::of(spec, side, &name, options).quantity {
            totals.push((name, total));
        }
    }
    totals.into_iter().collect()
}

/// Every resource that the pod's spec names anywhere, in the order in which they are shown.
pub fn resources(spec: &PodSpec) -> Vec<Name> {
    let mut names: Vec<Name> = spec.overhead.names().cloned().collect();
    for requirements in spec.resource_blocks() {
        names.extend(requirements.requests.names().cloned());
        names.extend(requirements.limits.names().cloned());
    }
    names.order_by(|a, b| quantity::reading_order(a).cmp(&quantity::reading_order(b)));
    names.dedup();
    names
}

/// Whether `spec.resources` has a request or a limit for a resource that is supported there.
///
/// Upstream: `resource/helpers.go`.
#[doc(alias = "IsPodLevelResourcesSet")]
pub fn is_pod_level_resources_set(spec: &PodSpec) -> bool {
    is_pod_level_requests_set(spec) || is_pod_level_limits_set(spec)
}

/// Upstream: `resource/helpers.go`.
#[doc(alias = "IsPodLevelRequestsSet")]
pub fn is_pod_level_requests_set(spec: &PodSpec) -> bool {
    is_pod_level_side_set(spec, Side::Requests)
}

/// Upstream: `resource/helpers.go`.
#[doc(alias = "IsPodLevelLimitsSet")]
pub fn is_pod_level_limits_set(spec: &PodSpec) -> bool {
    is_pod_level_side_set(spec, Side::Limits)
}

fn is_pod_level_side_set(spec: &PodSpec, side: Side) -> bool {
    let Some(pod_level) = &spec.resources else { return false };
    pod_level.side(side).names().any(|name| quantity::is_supported_pod_level_resource(name))
}
