//! From a node's capacity to what pods may have of it.

mod allocatable;
mod blueprint;
pub mod instances;
mod kubelet;
pub mod mig;
mod presets;
mod time_slicing;

use std::sync::Arc;

pub use allocatable::{Deduction, DeductionKind, Share};
pub use blueprint::Blueprint;
pub use kubelet::{DEFAULT_PERIOD_MICROS, Kubelet};

use crate::model::{self, ByName, Name, TimeSlicing};
use crate::quantity::Quantity;
use crate::source::Span;

/// A Node with whatever it left out filled in.
#[derive(Debug)]
pub struct Node {
    pub written: Arc<model::Node>,
    pub resources: ByName<Share>,
    /// The resources that are slices of time on a shared device, with the line that says so.
    pub time_sliced: ByName<Span>,
}

impl Node {
    pub fn new(written: &Arc<model::Node>, kubelet: &Kubelet, slicing: Option<&TimeSlicing>) -> Self {
        let (resources, time_sliced) = time_slicing::apply(allocatable::shares(written, kubelet), written, slicing);
        Self { written: written.clone(), resources, time_sliced }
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
