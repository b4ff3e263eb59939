//! From a node's capacity to what pods may have of it.

mod allocatable;
mod kubelet;

use std::sync::Arc;

pub use allocatable::{Deduction, DeductionKind, Share};
pub use kubelet::{DEFAULT_PERIOD_MICROS, Kubelet};

use crate::model::{self, ByName, Name};
use crate::quantity::Quantity;

/// A Node with whatever it left out filled in.
#[derive(Debug)]
pub struct Node {
    pub written: Arc<model::Node>,
    pub resources: ByName<Share>,
}

impl Node {
    pub fn new(written: &Arc<model::Node>, kubelet: &Kubelet) -> Self {
        Self { written: written.clone(), resources: allocatable::shares(written, kubelet) }
    }

    pub fn name(&self) -> &Name {
        &self.written.meta.name
    }

    pub fn capacity(&self, resource: &str) -> Quantity {
        self.resources.get(resource).map_or(Quantity::ZERO, |share| share.capacity)
    }

    pub fn allocatable(&self, resource: &str) -> Quantity {
        self.resources.get(resource).map_or(Quantity::ZERO, |share| share.allocatable)
    }
}
