//! Whom the kubelet evicts when a node runs short of memory or disk.

use super::Simulation;
use super::pod_usage::PodUsage;
use crate::ids::NodeId;
use crate::model::{PodSpec, Role, Side};
use crate::order::Order;
use crate::pod::{self, PodResourcesOptions, Total};
use crate::quantity::{MEMORY, Quantity};
use crate::release::Features;

/// One resource of one node, as the eviction manager sees it.
#[derive(Clone, Copy)]
pub struct NodePressure {
    /// What the node's pods use together.
    pub used: Quantity,
    /// The part of that which belongs to pods that are never evicted.
    pub used_by_critical_pods: Quantity,
    pub capacity: Quantity,
    /// `None` if the node states none of this resource.
    pub allocatable: Option<Quantity>,
}

impl NodePressure {
    pub fn of_node(simulation: Simulation<'_>, node: NodeId, resource: &str) -> Self {
        let allocatable = simulation.scheduler.nodes[node].allocatable(resource);
        let mut pressure = Self {
            used: Quantity::ZERO,
            used_by_critical_pods: Quantity::ZERO,
            capacity: simulation.scheduler.nodes[node].capacity(resource),
            allocatable: allocatable.is_positive().then_some(allocatable),
        };
        for pod in PodUsage::on_node(simulation, node) {
            let used = pod.total(resource).times(pod.copies);
            pressure.used = pressure.used + used;
            if pod.pod.is_critical() {
                pressure.used_by_critical_pods = pressure.used_by_critical_pods + used;
            }
        }
        pressure
    }

    /// Eviction begins when the pods together use more than is allocatable.
    pub fn is_short(self) -> bool {
        self.allocatable.is_some_and(|allocatable| self.used > allocatable)
    }
}

pub struct EvictionCandidate<'a> {
    pub pod: &'a PodUsage<'a>,
    pub request: Quantity,
    pub usage: Quantity,
}

impl<'a> EvictionCandidate<'a> {
    /// These pods, with the first to be evicted first. Critical pods are never evicted, and are left out.
    pub fn ranked(simulation: Simulation<'_>, pods: &'a [PodUsage<'a>], resource: &str) -> Vec<Self> {
        let mut candidates = Vec::new();
        for pod in pods.iter().filter(|pod| !pod.pod.is_critical()) {
            let request = get_resource_request_quantity(&pod.pod.spec, resource, simulation.scheduler.features);
            candidates.push(Self { pod, request, usage: pod.total(resource) });
        }
        rank_memory_pressure(&mut candidates);
        candidates
    }

    /// How far the pod is over its request. It is negative for a pod under its request.
    pub fn excess(&self) -> Quantity {
        self.usage - self.request
    }
}

/// Pods over their request come first, then those of lower priority, then those more bytes over. The kubelet
/// ranks pods under disk pressure by the same three keys, so this serves for disk too.
///
/// Upstream: `pkg/kubelet/eviction/helpers.go`
#[doc(alias = "rankMemoryPressure", alias = "rankDiskPressureFunc")]
pub(super) fn rank_memory_pressure(candidates: &mut [EvictionCandidate<'_>]) {
    candidates.order_by(|a, b| {
        let over_request_first = exceed_memory_requests(b).cmp(&exceed_memory_requests(a));
        let lower_priority_first = a.pod.pod.priority.cmp(&b.pod.pod.priority);
        let further_over_first = b.excess().cmp(&a.excess());
        over_request_first.then(lower_priority_first).then(further_over_first)
    });
}

/// Whether the pod uses more than it requests, of memory or of disk.
///
/// Upstream: `pkg/kubelet/eviction/helpers.go`
#[doc(alias = "exceedMemoryRequests", alias = "exceedDiskRequests")]
pub fn exceed_memory_requests(candidate: &EvictionCandidate<'_>) -> bool {
    candidate.excess().is_positive()
}

/// A pod's request as the eviction manager adds it up, which was not always the scheduler's way.
///
/// Upstream: `pkg/api/v1/resource/helpers.go`
#[doc(alias = "GetResourceRequestQuantity")]
pub(super) fn get_resource_request_quantity(spec: &PodSpec, resource: &str, features: &Features) -> Quantity {
    let request = request_without_overhead(spec, resource, features);
    if request.is_zero() {
        return request;
    }
    request + spec.overhead.get(resource).map_or(Quantity::ZERO, |overhead| overhead.quantity)
}

fn request_without_overhead(spec: &PodSpec, resource: &str, features: &Features) -> Quantity {
    if !features.eviction_adds_sidecars {
        return request_with_sidecars_as_init_containers(spec, resource);
    }
    if let Some(pod_level) = &spec.resources
        && resource == MEMORY
        && pod::is_pod_level_resources_set(spec)
    {
        return pod_level.quantity(Side::Requests, resource);
    }
    Total::of(spec, Side::Requests, resource, PodResourcesOptions::CONTAINERS).or_zero()
}

/// The sum of the app containers, or the largest other container if that is more.
fn request_with_sidecars_as_init_containers(spec: &PodSpec, resource: &str) -> Quantity {
    let mut request: Quantity = spec.apps().map(|app| app.resources.quantity(Side::Requests, resource)).sum();
    for container in &spec.containers {
        if container.role != Role::App {
            request = request.max(container.resources.quantity(Side::Requests, resource));
        }
    }
    request
}
