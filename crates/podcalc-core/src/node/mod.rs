//! From a node's capacity to what pods may have of it.

mod allocatable;
mod amounts;
pub mod instances;
mod kubelet;
pub mod mig;
mod node_template;
mod presets;
mod time_slicing;

use std::sync::Arc;

pub use allocatable::{Deduction, DeductionKind, Share, kubelet_reservations};
pub use amounts::{Amounts, Key};
pub use kubelet::{DEFAULT_PERIOD_MICROS, Kubelet};
pub use node_template::NodeTemplate;
pub use presets::{PROVIDERS, provider_source, provider_title};

use podcalc_yaml::Span;

use crate::model::{self, ByName, Name, TimeSlicing};
use crate::quantity::Quantity;

/// A Node with whatever it left out filled in.
#[derive(Debug)]
pub struct Node {
    pub written: Arc<model::Node>,
    pub resources: ByName<Share>,
    /// Allocatable, in the scheduler's units.
    pub room: Amounts,
    /// It has a taint or a cordon. Asked for each pod, and quicker to reach here.
    pub is_tainted: bool,
    /// The resources that are slices of time on a shared device, with the line that says so.
    pub time_sliced: ByName<Span>,
}

impl Node {
    pub fn new(written: &Arc<model::Node>, kubelet: &Kubelet, slicing: Option<&TimeSlicing>) -> Self {
        let (resources, time_sliced) = time_slicing::apply(allocatable::shares(written, kubelet), written, slicing);
        let mut room = Amounts::default();
        for (resource, share) in resources.iter() {
            room.add(resource, share.allocatable, 1);
        }
        let is_tainted = !written.taints.is_empty() || written.unschedulable.is_some();
        Self { written: written.clone(), resources, room, is_tainted, time_sliced }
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
