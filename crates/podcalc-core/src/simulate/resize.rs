//! A workload with other amounts, taken through admission and the scheduler's filters again.

use std::sync::Arc;

use super::Simulation;
use crate::admission::{DefaultedPod, Pod, Policies};
use crate::ids::{NodeId, WorkloadId};
use crate::model::{Amount, Origin, Side, Workload};
use crate::quantity::Quantity;
use crate::scheduler::{CycleState, Scheduler};

#[derive(Clone, Copy, Debug)]
pub struct NewAmount {
    /// A place in the spec.
    pub container: usize,
    pub side: Side,
    pub resource: &'static str,
    pub quantity: Quantity,
}

/// The pod that would be made next. Quota is not asked.
pub fn resized(scheduler: Scheduler<'_>, policies: &Policies, pod: &Pod, amounts: &[NewAmount]) -> Pod {
    let mut workload = Workload { status: Default::default(), ..Workload::clone(&pod.workload) };
    for new in amounts {
        let Some(container) = workload.spec.containers.get_mut(new.container) else { continue };
        let amount = Amount::new(new.quantity, container.span, Origin::Written);
        container.resources.side_mut(new.side).insert(new.resource, amount);
    }
    Pod::new(
        DefaultedPod::new(&Arc::new(workload), policies, scheduler.features).into(),
        pod.count,
        scheduler.inventory,
    )
}

impl Simulation<'_> {
    /// The nodes that would take one such pod of this workload. `None` if there are no nodes.
    pub fn feasible_as(self, workload: WorkloadId, pod: &Pod) -> Option<Vec<NodeId>> {
        self.scheduler.nodes.first()?;
        let infos = self.scheduler.without(workload, &self.placement.before);
        Some(CycleState::of(self.scheduler, pod, &infos).feasible(&infos))
    }
}
