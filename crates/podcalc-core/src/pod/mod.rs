//! A pod's effective request and limit with their derivation, and its QoS class.

mod guarantee;
mod qos;
mod resize;
mod total;

pub use guarantee::{Change, guarantee};
pub use qos::{QosClass, QosMismatch, QosMismatchKind, ResourcesLevel, compute_pod_qos, qos_mismatches};
pub use qos::{QosMismatch as Shortcoming, QosMismatchKind as ShortcomingKind, ResourcesLevel as Holder}; // OLD NAME
pub use qos::{compute_pod_qos as qos_class, qos_mismatches as shortcomings}; // OLD NAME
pub use total::{Phase, PodResourcesOptions, Total};

use crate::model::{ByName, Name, PodSpec, Side};
use crate::order::Order;
use crate::quantity::{self, Quantity};

/// Totals by resource.
pub type Totals = ByName<Quantity>;

impl Totals {
    pub fn amount(&self, name: &str) -> Quantity {
        self.get(name).copied().unwrap_or_default()
    }

    pub fn add(&mut self, other: &Self, times: u64) {
        for (name, amount) in other.iter() {
            let total = self.get_or_insert(name, Quantity::default);
            *total = *total + amount.times(times);
        }
    }
}

/// Every resource that the pod names anywhere, in reading order.
pub fn resources(spec: &PodSpec) -> Vec<Name> {
    let blocks = spec.containers.iter().map(|container| &container.resources).chain(&spec.resources);
    let lists = blocks.flat_map(|block| [&block.requests, &block.limits]).chain([&spec.overhead]);
    let mut names: Vec<Name> = lists.flat_map(ByName::names).cloned().collect();
    names.order_by(|a, b| quantity::reading_order(a).cmp(&quantity::reading_order(b)));
    names.dedup();
    names
}

/// The total of every resource that has one.
pub fn totals(spec: &PodSpec, side: Side, options: PodResourcesOptions<'_>) -> Totals {
    let mut names = resources(spec);
    names.extend(options.resized_resources().cloned());
    names
        .into_iter()
        .filter_map(|name| Total::of(spec, side, &name, options).quantity.map(|total| (name, total)))
        .collect()
}

pub fn is_pod_level_resources_set(spec: &PodSpec) -> bool {
    has_pod_level(spec, &Side::BOTH)
}

pub fn is_pod_level_requests_set(spec: &PodSpec) -> bool {
    has_pod_level(spec, &[Side::Requests])
}

pub fn is_pod_level_limits_set(spec: &PodSpec) -> bool {
    has_pod_level(spec, &[Side::Limits])
}

pub fn pod_requests(spec: &PodSpec, options: PodResourcesOptions<'_>) -> Totals {
    totals(spec, Side::Requests, options)
}

pub fn pod_limits(spec: &PodSpec, options: PodResourcesOptions<'_>) -> Totals {
    totals(spec, Side::Limits, options)
}

// OLD NAME
pub fn has_pod_level(spec: &PodSpec, sides: &[Side]) -> bool {
    let mut lists = spec.resources.iter().flat_map(|block| sides.iter().map(|side| block.side(*side)));
    lists.any(|list| list.names().any(|name| quantity::is_supported_at_pod_level(name)))
}
