//! NodeResourcesFit: a pod fits when each request <= allocatable - requested. Usage plays no part.
//!
//! score = the weighted mean over resources of the share that is left free (LeastAllocated), of the
//! share that is taken (MostAllocated), or of a curve over the share that is taken.

use super::{NodeInfo, Reason};
use crate::admission::Pod;
use crate::model::{Profile, ScoringStrategy, Side};
use crate::node::{Key, Node};
use crate::pod::{self, PodResourcesOptions, Total};
use crate::quantity::{self, CPU, EPHEMERAL_STORAGE, Format, MEMORY, PODS, Quantity};
use crate::release::Features;

/// What a pod needs of one resource, against what a node has.
#[derive(Clone, Copy, Debug)]
pub struct Demand<'a> {
    pub resource: &'a str,
    pub needed: Quantity,
    pub requested: Quantity,
    pub allocatable: Quantity,
}

/// A pod slot, and each resource that the pod requests any of.
fn needs(pod: &Pod) -> impl Iterator<Item = (&str, Quantity)> {
    let requests =
        pod.requests.iter().filter(|(_, amount)| amount.is_positive()).map(|(resource, amount)| (&**resource, *amount));
    requests.chain([(PODS, Quantity::from_units(1))])
}

pub fn demands<'a>(pod: &'a Pod, node: &Node, info: &NodeInfo) -> impl Iterator<Item = Demand<'a>> {
    needs(pod).map(|(resource, amount)| Demand::new(resource, amount, node, info))
}

/// What a pod needs of one resource, ready to be held against many nodes.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Need<'a> {
    pub resource: Key<'a>,
    pub amount: i64,
    format: Format,
}

impl<'a> Need<'a> {
    pub fn new(resource: &'a str, amount: Quantity) -> Self {
        let resource = Key::new(resource);
        Self { resource, amount: resource.units(amount), format: amount.format() }
    }

    fn against(&self, node: &Node, info: &NodeInfo) -> Demand<'a> {
        let resource = self.resource;
        let [needed, requested, allocatable] =
            [self.amount, info.requested.get(resource), node.room.get(resource)].map(|units| resource.quantity(units));
        let allocatable = allocatable.in_format(node.allocatable(resource.name).format());
        Demand { resource: resource.name, needed: needed.in_format(self.format), requested, allocatable }
    }

    /// A device counts in a score only for a pod that wants it.
    pub fn is_scored(&self) -> bool {
        self.amount > 0 || [CPU, MEMORY, EPHEMERAL_STORAGE].contains(&self.resource.name)
    }
}

impl<'a> Demand<'a> {
    pub fn new(resource: &'a str, needed: Quantity, node: &Node, info: &NodeInfo) -> Self {
        Need::new(resource, needed).against(node, info)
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

#[derive(PartialEq)]
pub(super) struct NodeResourcesFit<'a> {
    filtered: Vec<Need<'a>>,
    /// Each with its weight.
    scored: Vec<(Need<'a>, i64)>,
    strategy: &'a ScoringStrategy,
}

impl<'a> NodeResourcesFit<'a> {
    pub fn new(pod: &'a Pod, profile: &'a Profile, features: &Features) -> Self {
        let filtered = needs(pod).filter(|(resource, _)| !is_ignored(profile, resource));
        let scored = profile
            .scored_resources
            .iter()
            .map(|(resource, weight)| (Need::new(resource, non_zero_request(pod, resource, false, features)), *weight));
        Self {
            filtered: filtered.map(|(resource, amount)| Need::new(resource, amount)).collect(),
            scored: scored.filter(|(need, _)| need.is_scored()).collect(),
            strategy: &profile.strategy,
        }
    }

    pub fn filter(&self, node: &Node, info: &NodeInfo, reasons: &mut Vec<Reason<'a>>) {
        for need in &self.filtered {
            if need.amount > node.room.get(need.resource).saturating_sub(info.requested.get(need.resource)) {
                reasons.push(Reason::Resource(need.against(node, info)));
            }
        }
    }

    /// A resource that the node lacks does not count.
    pub fn score(&self, node: &Node, info: &NodeInfo) -> i64 {
        let (mut sum, mut weights) = (0, 0);
        for (need, weight) in &self.scored {
            let capacity = node.room.get(need.resource);
            if capacity <= 0 {
                continue;
            }
            let taken = info.non_zero.get(need.resource).saturating_add(need.amount).clamp(0, capacity);
            let score = match self.strategy {
                ScoringStrategy::LeastAllocated => percent(capacity - taken, capacity),
                ScoringStrategy::MostAllocated => percent(taken, capacity),
                ScoringStrategy::RequestedToCapacityRatio(shape) => {
                    match on_curve(shape, percent(taken, capacity).into()) {
                        0 => continue,
                        score => score as i64,
                    }
                }
            };
            (sum, weights) = (sum + score * weight, weights + weight);
        }
        let rounding = if matches!(self.strategy, ScoringStrategy::RequestedToCapacityRatio(_)) { weights } else { 0 };
        (2 * sum + rounding).checked_div(2 * weights).unwrap_or(0)
    }
}

fn percent(part: i64, whole: i64) -> i64 {
    part.checked_mul(100).map_or_else(|| part / (whole / 100), |scaled| scaled / whole)
}

fn is_ignored(profile: &Profile, resource: &str) -> bool {
    let group = resource.split('/').next().unwrap_or_default();
    !quantity::is_native(resource)
        && (profile.ignored_resources.iter().any(|name| &**name == resource)
            || profile.ignored_resource_groups.iter().any(|name| &**name == group))
}

/// The request with 100m and 200Mi standing in for each container's absent one, so that empty pods spread too.
pub fn non_zero_request(pod: &Pod, resource: &str, is_on_node: bool, features: &Features) -> Quantity {
    let stand_in = match resource {
        CPU => Some(Quantity::from_milli(100)),
        MEMORY => Some(Quantity::from_bytes(200 << 20)),
        _ => None,
    };
    let is_stated = is_on_node && pod::has_pod_level(&pod.spec, &[Side::Requests]) && pod.requests.contains(resource);
    // The score of a new pod leaves its pod-level requests out.
    let counting = PodResourcesOptions {
        pod_level: is_on_node,
        stand_in: stand_in.filter(|_| !is_stated),
        ..pod.counting(features)
    };
    Total::of(&pod.spec, Side::Requests, resource, counting).or_zero()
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
