//! NodeResourcesFit: a pod fits when each request <= allocatable - requested. Usage plays no part.
//!
//! score = the weighted mean over resources of the share that is left free (LeastAllocated), of the
//! share that is taken (MostAllocated), or of a curve over the share that is taken.

use super::node_info::in_scheduler_units;
use super::{Cycle, NodeInfo, Reason};
use crate::admission::Pod;
use crate::model::{Profile, ScoringStrategy, Side};
use crate::node::Node;
use crate::pod::{self, Counting, Total};
use crate::quantity::{self, CPU, EPHEMERAL_STORAGE, MEMORY, PODS, Quantity};
use crate::release::Switches;

/// What a pod needs of one resource, against what a node has.
#[derive(Clone, Copy, Debug)]
pub struct Demand<'a> {
    pub resource: &'a str,
    pub needed: Quantity,
    pub requested: Quantity,
    pub allocatable: Quantity,
}

/// A pod slot, and each resource that the pod requests any of.
pub fn demands<'a>(pod: &'a Pod, node: &Node, info: &NodeInfo) -> impl Iterator<Item = Demand<'a>> {
    let requests =
        pod.requests.iter().filter(|(_, amount)| amount.is_positive()).map(|(resource, amount)| (&**resource, *amount));
    requests
        .chain([(PODS, Quantity::from_units(1))])
        .map(|(resource, amount)| Demand::new(resource, amount, node, info))
}

impl<'a> Demand<'a> {
    pub fn new(resource: &'a str, needed: Quantity, node: &Node, info: &NodeInfo) -> Self {
        Self {
            resource,
            needed: in_scheduler_units(resource, needed),
            requested: info.requested(resource),
            allocatable: in_scheduler_units(resource, node.allocatable(resource)),
        }
    }

    /// Negative on a node that is overfull.
    pub fn free(&self) -> Quantity {
        self.allocatable - self.requested
    }

    pub fn fits(&self) -> bool {
        self.needed.is_zero() || self.needed <= self.free()
    }

    /// It would not fit even an empty node. Pod slots never count as that.
    pub fn never_fits(&self) -> bool {
        self.resource != PODS && self.needed > self.allocatable
    }

    /// How many such pods this resource has room for.
    pub fn copies(&self) -> u64 {
        self.free()
            .milli()
            .max(0)
            .checked_div(self.needed.milli())
            .and_then(|copies| copies.try_into().ok())
            .unwrap_or(u64::MAX)
    }
}

pub fn filter<'a>(cycle: &Cycle<'a>, node: usize, info: &NodeInfo, reasons: &mut Vec<Reason<'a>>) {
    let short = demands(cycle.pod, &cycle.scheduler.nodes[node], info).filter(|demand| !demand.fits());
    reasons.extend(short.filter(|demand| !is_ignored(cycle.profile, demand.resource)).map(Reason::Resource));
}

fn is_ignored(profile: &Profile, resource: &str) -> bool {
    let group = resource.split('/').next().unwrap_or_default();
    !quantity::is_native(resource)
        && (profile.ignored_resources.iter().any(|name| &**name == resource)
            || profile.ignored_resource_groups.iter().any(|name| &**name == group))
}

/// The request with 100m and 200Mi standing in for each container's absent one, so that empty pods spread too.
pub fn non_zero_request(pod: &Pod, resource: &str, is_on_node: bool, switches: &Switches) -> Quantity {
    let stand_in = match resource {
        CPU => Some(Quantity::from_milli(100)),
        MEMORY => Some(Quantity::from_bytes(200 << 20)),
        _ => None,
    };
    let is_stated = is_on_node && pod::has_pod_level(&pod.spec, &[Side::Requests]) && pod.requests.contains(resource);
    // The score of a new pod leaves its pod-level requests out.
    let counting =
        Counting { pod_level: is_on_node, stand_in: stand_in.filter(|_| !is_stated), ..pod.counting(switches) };
    in_scheduler_units(resource, Total::of(&pod.spec, Side::Requests, resource, counting).or_zero())
}

/// A resource counts in a score if the node has it. A device counts only for a pod that wants it.
pub fn is_scored(resource: &str, needed: Quantity, node: &Node) -> bool {
    node.allocatable(resource).is_positive()
        && (needed.is_positive() || [CPU, MEMORY, EPHEMERAL_STORAGE].contains(&resource))
}

pub fn score(cycle: &Cycle<'_>, feasible: &[usize], infos: &[NodeInfo]) -> Option<Vec<i64>> {
    let (resources, strategy) = (&cycle.profile.scored_resources, &cycle.profile.strategy);
    let needs: Vec<_> = resources
        .iter()
        .map(|(resource, _)| non_zero_request(cycle.pod, resource, false, cycle.scheduler.switches))
        .collect();
    let of_node = |index: &usize| {
        let node = &cycle.scheduler.nodes[*index];
        let (mut sum, mut weights) = (0, 0);
        for ((resource, weight), needed) in
            resources.iter().zip(&needs).filter(|((resource, _), needed)| is_scored(resource, **needed, node))
        {
            let capacity = in_scheduler_units(resource, node.allocatable(resource)).milli();
            let taken = (infos[*index].non_zero_requested(resource) + *needed).milli().clamp(0, capacity);
            let score = match strategy {
                ScoringStrategy::LeastAllocated => (capacity - taken) * 100 / capacity,
                ScoringStrategy::MostAllocated => taken * 100 / capacity,
                ScoringStrategy::RequestedToCapacityRatio(shape) => match on_curve(shape, taken * 100 / capacity) {
                    0 => continue,
                    score => score,
                },
            };
            (sum, weights) = (sum + score * weight, weights + weight);
        }
        let rounding = if matches!(strategy, ScoringStrategy::RequestedToCapacityRatio(_)) { weights } else { 0 };
        (2 * sum + rounding).checked_div(2 * weights).unwrap_or(0) as i64
    };
    Some(feasible.iter().map(of_node).collect())
}

fn on_curve(shape: &[(i128, i128)], utilization: i128) -> i128 {
    match shape.iter().position(|(at, _)| utilization <= *at) {
        None => shape.last().map_or(0, |(_, score)| score * 10),
        Some(0) => shape[0].1 * 10,
        Some(next) => {
            let ((from, low), (to, high)) = (shape[next - 1], shape[next]);
            low * 10 + (high - low) * 10 * (utilization - from) / (to - from)
        }
    }
}
