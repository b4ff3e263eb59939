//! A pod's requests as the scheduler counts them, and how one of them compares with what a node has.

use super::NodeInfo;
use crate::admission::Pod;
use crate::model::Side;
use crate::node::{Node, ResourceKey};
use crate::pod::{self, PodResourcesOptions, Total};
use crate::quantity::{self, CPU, EPHEMERAL_STORAGE, Format, MEMORY, PODS, Quantity};
use crate::release::Features;

/// What a container that requests no CPU or no memory counts as in a score, so that such pods spread out too.
/// Upstream: `pkg/scheduler/util/pod_resources.go`.
#[doc(alias = "DefaultMilliCPURequest")]
const DEFAULT_MILLI_CPU_REQUEST: i128 = 100;
#[doc(alias = "DefaultMemoryRequest")]
const DEFAULT_MEMORY_REQUEST: i128 = 200 << 20;

/// A request for one resource in the scheduler's integer units, ready to be compared with many nodes.
#[derive(Clone, Copy)]
pub struct Request<'a> {
    pub resource: ResourceKey<'a>,
    pub amount: i64,
    format: Format,
}

impl<'a> Request<'a> {
    pub fn new(resource: &'a str, amount: Quantity) -> Self {
        let resource = ResourceKey::new(resource);
        Self { resource, amount: resource.units(amount), format: amount.format() }
    }

    pub fn on_node(&self, node: &Node, info: &NodeInfo) -> ResourceFit<'a> {
        let resource = self.resource;
        let allocatable_format = node.allocatable(resource.name).format();
        ResourceFit {
            resource: resource.name,
            needed: resource.quantity(self.amount).in_format(self.format),
            requested: resource.quantity(info.requested.get(resource)),
            allocatable: resource.quantity(node.allocatable_units.get(resource)).in_format(allocatable_format),
        }
    }

    /// An extended resource counts in a score only for a pod that requests it.
    pub fn is_scored(&self) -> bool {
        self.amount > 0 || [CPU, MEMORY, EPHEMERAL_STORAGE].contains(&self.resource.name)
    }
}

/// What a pod needs of one resource, against what a node has.
#[derive(Clone, Copy, Debug)]
pub struct ResourceFit<'a> {
    pub resource: &'a str,
    pub needed: Quantity,
    /// By the pods that are on the node.
    pub requested: Quantity,
    pub allocatable: Quantity,
}

impl<'a> ResourceFit<'a> {
    pub fn new(resource: &'a str, needed: Quantity, node: &Node, info: &NodeInfo) -> Self {
        Request::new(resource, needed).on_node(node, info)
    }

    /// Negative on a node that is overfull.
    pub fn free(&self) -> Quantity {
        self.allocatable - self.requested
    }

    pub fn fits(&self) -> bool {
        self.needed.is_zero() || self.needed <= self.free()
    }

    /// The pod would not fit even on the empty node. Pod slots never count as that.
    pub fn never_fits(&self) -> bool {
        self.resource != PODS && self.needed > self.allocatable
    }

    /// How many such pods this resource has room for.
    pub fn copies(&self) -> u64 {
        let free = self.free().milli_value().max(0);
        let Some(copies) = free.checked_div(self.needed.milli_value()) else { return u64::MAX };
        copies.try_into().unwrap_or(u64::MAX)
    }
}

/// Each resource that the pod requests any of, and then a pod slot.
/// Upstream: `pkg/scheduler/framework/plugins/noderesources/fit.go`.
#[doc(alias = "computePodResourceRequest")]
pub fn compute_pod_resource_request(pod: &Pod) -> Vec<Request<'_>> {
    let mut requests = Vec::new();
    for (resource, amount) in pod.requests.iter() {
        if amount.is_positive() {
            requests.push(Request::new(resource, *amount));
        }
    }
    requests.push(Request::new(PODS, Quantity::from_units(1)));
    requests
}

pub fn resource_fits<'a>(pod: &'a Pod, node: &Node, info: &NodeInfo) -> impl Iterator<Item = ResourceFit<'a>> {
    compute_pod_resource_request(pod).into_iter().map(|request| request.on_node(node, info))
}

/// What one pod takes of a resource on its node, rounded up to the scheduler's units.
pub fn rounded_request(pod: &Pod, resource: &str) -> Quantity {
    let request = if resource == PODS { Quantity::from_units(1) } else { pod.requests.amount(resource) };
    let key = ResourceKey::new(resource);
    key.quantity(key.units(request)).in_format(request.format())
}

/// What the pod that is being scheduled requests, for scoring. Upstream leaves its pod-level requests out.
/// Upstream: `pkg/scheduler/framework/plugins/noderesources/resource_allocation.go`.
#[doc(alias = "calculatePodResourceRequest")]
pub fn calculate_pod_resource_request<'a>(pod: &Pod, resource: &'a str, features: &Features) -> Request<'a> {
    // Without pod-level resources it is what the pod will count for on its node, which is kept between edits.
    if pod.spec.resources.is_none() && quantity::is_cpu_or_memory(resource) {
        let [cpu, memory] = non_zero_requests(pod, features);
        let amount = if resource == CPU { cpu } else { memory };
        return Request { resource: ResourceKey::new(resource), amount, format: Format::default() };
    }
    let options = PodResourcesOptions {
        pod_level: false,
        non_missing_request: default_request(resource),
        ..pod.resources_options(features)
    };
    Request::new(resource, Total::of(&pod.spec, Side::Requests, resource, options).or_zero())
}

/// The CPU and the memory that a pod on a node counts for in a score, in the scheduler's units.
pub fn non_zero_requests(pod: &Pod, features: &Features) -> [i64; 2] {
    let units = |resource| ResourceKey::new(resource).units(non_zero_request_on_node(pod, resource, features));
    *pod.non_zero_requests.get_or_init(|| [CPU, MEMORY].map(units))
}

/// What a pod that is on a node requests, for scoring. Upstream: `pkg/scheduler/framework/types.go`.
#[doc(alias = "CalculateResource", alias = "getNonMissingContainerRequests")]
fn non_zero_request_on_node(pod: &Pod, resource: &str, features: &Features) -> Quantity {
    // No default comes in, so the pod's own total need not be summed again.
    let all_request_it = pod.spec.containers.iter().all(|container| container.resources.requests.contains(resource));
    if all_request_it && pod.workload.status.containers.is_empty() {
        return pod.requests.amount(resource);
    }
    let is_stated = pod::is_pod_level_requests_set(&pod.spec) && pod.requests.contains(resource);
    let non_missing_request = if is_stated { None } else { default_request(resource) };
    let options = PodResourcesOptions { pod_level: true, non_missing_request, ..pod.resources_options(features) };
    Total::of(&pod.spec, Side::Requests, resource, options).or_zero()
}

fn default_request(resource: &str) -> Option<Quantity> {
    match resource {
        CPU => Some(Quantity::from_milli(DEFAULT_MILLI_CPU_REQUEST)),
        MEMORY => Some(Quantity::from_bytes(DEFAULT_MEMORY_REQUEST)),
        _ => None,
    }
}
