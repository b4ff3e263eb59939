//! Every reason against each node, where the scheduler reports only the first, and those reasons in plain words.

use super::framework::ExplainContext;
use super::{CycleState, Reason, ReasonExplanation, Reasons, Room, Scheduler, Snapshot};
use crate::ids::{NodeId, WorkloadId};

pub struct NodeDiagnoser<'a> {
    cycle: CycleState<'a>,
    snapshot: &'a Snapshot,
}

impl<'a> Scheduler<'a> {
    pub fn diagnose(self, workload: WorkloadId, snapshot: &'a Snapshot) -> NodeDiagnoser<'a> {
        NodeDiagnoser { cycle: CycleState::new(self, &self.pods[workload], snapshot), snapshot }
    }
}

impl NodeDiagnoser<'_> {
    pub fn reasons(&self, node: NodeId) -> Reasons<'_> {
        self.cycle.all_reasons(node, &self.snapshot[node])
    }

    pub fn room(&self, node: NodeId) -> Option<Room> {
        self.cycle.room(node, &self.snapshot[node])
    }

    pub fn explain(&self, node: NodeId, reason: &dyn Reason) -> ReasonExplanation {
        let handle = self.cycle.handle;
        reason.explain(ExplainContext {
            scheduler: handle.scheduler,
            snapshot: self.snapshot,
            pod: handle.pod,
            node_id: node,
            node: &handle.scheduler.nodes[node],
        })
    }
}
