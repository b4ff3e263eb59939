//! NodeResourcesFit: a pod fits when each request <= allocatable - requested. Usage plays no part.

use super::NodeInfo;
use super::node_info::in_scheduler_units;
use crate::admission::Pod;
use crate::node::Node;
use crate::quantity::{PODS, Quantity};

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

    pub fn reason(&self) -> String {
        if self.resource == PODS { "Too many pods".into() } else { format!("Insufficient {}", self.resource) }
    }
}
