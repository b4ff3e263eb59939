//! Every pod on a node growing at once, from its memory request towards its limit.

use super::Simulation;
use super::amounts::{in_units_of, scaled};
use super::eviction::{EvictionCandidate, get_resource_request_quantity, rank_memory_pressure};
use super::pod_usage::PodUsage;
use crate::cgroup;
use crate::ids::NodeId;
use crate::quantity::{MEMORY, Quantity};

pub struct Burst<'a> {
    pub allocatable: Quantity,
    pub requests: Quantity,
    /// A pod without a limit counts as the whole of allocatable.
    pub limits: Quantity,
    pub has_pod_without_limit: bool,
    /// How much of the way from requests to limits the pods get before eviction begins. `None` if they can go
    /// all the way.
    pub percent: Option<i128>,
    /// The pod that is evicted at that point. `None` if there is no such point, or if every pod is critical.
    pub victim: Option<&'a PodUsage<'a>>,
}

/// The memory that one pod starts from, and the most that it can grow to.
struct Growth<'a> {
    pod: &'a PodUsage<'a>,
    request: Quantity,
    limit: Quantity,
}

impl<'a> Burst<'a> {
    pub fn new(simulation: Simulation<'_>, node: NodeId, pods: &'a [PodUsage<'a>]) -> Self {
        let host = simulation.host(Some(node));
        let allocatable = simulation.scheduler.nodes[node].allocatable(MEMORY);
        let mut growths = Vec::new();
        let mut has_pod_without_limit = false;
        for pod in pods {
            let request = get_resource_request_quantity(&pod.pod.spec, MEMORY, simulation.scheduler.features);
            let limit = cgroup::enforcement(&host, pod.pod, MEMORY).limit;
            has_pod_without_limit |= limit.is_none();
            growths.push(Growth { pod, request, limit: limit.unwrap_or(allocatable).max(request) });
        }
        let mut burst = Self {
            allocatable,
            requests: growths.iter().map(|growth| growth.request.times(growth.pod.copies)).sum(),
            limits: growths.iter().map(|growth| growth.limit.times(growth.pod.copies)).sum(),
            has_pod_without_limit,
            percent: None,
            victim: None,
        };
        if burst.limits > allocatable {
            burst.percent = Some(burst.part_reached(100));
            burst.victim = burst.first_evicted(&growths);
        }
        burst
    }

    /// The part of `whole` that matches how far the pods get: the room on the node, over the room that they want.
    fn part_reached(&self, whole: i128) -> i128 {
        let room = (self.allocatable - self.requests).milli_value().max(0);
        let wanted = (self.limits - self.requests).milli_value();
        scaled(whole, room, wanted)
    }

    fn first_evicted(&self, growths: &[Growth<'a>]) -> Option<&'a PodUsage<'a>> {
        let mut candidates = Vec::new();
        for &Growth { pod, request, limit } in growths {
            if !pod.pod.is_critical() {
                let grown_by = in_units_of(MEMORY, self.part_reached((limit - request).milli_value()));
                candidates.push(EvictionCandidate { pod, request, usage: request + grown_by });
            }
        }
        rank_memory_pressure(&mut candidates);
        Some(candidates.first()?.pod)
    }
}
