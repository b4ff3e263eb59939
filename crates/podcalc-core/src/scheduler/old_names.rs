// OLD NAME: this whole file goes.

use std::borrow::Cow;

use super::{CycleState, NodeInfo, ScheduleResult, Scheduler, Snapshot};
use crate::admission::Pod;
use crate::ids::{NodeId, WorkloadId};

impl Scheduler<'_> {
    pub fn attempt(self, workload: WorkloadId, snapshot: &Snapshot) -> ScheduleResult {
        self.schedule_pod(workload, snapshot)
    }

    pub fn without(self, workload: WorkloadId, snapshot: &Snapshot) -> Cow<'_, [NodeInfo]> {
        match self.without_own_pods(workload, snapshot) {
            Cow::Borrowed(snapshot) => Cow::Borrowed(snapshot),
            Cow::Owned(snapshot) => Cow::Owned(snapshot.to_vec()),
        }
    }

    pub fn place_replicas(self, workload: WorkloadId, count: u64, infos: &mut [NodeInfo]) -> u64 {
        on_snapshot(infos, |snapshot| self.schedule_replicas(workload, count, snapshot))
    }

    pub fn place_on_each(self, workload: WorkloadId, nodes: &[NodeId], infos: &mut [NodeInfo]) -> u64 {
        on_snapshot(infos, |snapshot| self.schedule_on_each(workload, nodes, snapshot))
    }
}

impl<'a> CycleState<'a> {
    pub fn of(scheduler: Scheduler<'a>, pod: &'a Pod, infos: &[NodeInfo]) -> Self {
        Self::new(scheduler, pod, &snapshot_of(infos))
    }

    pub fn feasible(&self, infos: &[NodeInfo]) -> Vec<NodeId> {
        self.find_nodes_that_fit_pod(&snapshot_of(infos))
    }
}

impl NodeInfo {
    pub fn add(&mut self, pods: super::PodsOnNode, scheduler: Scheduler<'_>) {
        self.add_pod(pods, scheduler);
    }
}

fn snapshot_of(infos: &[NodeInfo]) -> Snapshot {
    let mut snapshot = Snapshot::of_empty_nodes(infos.len());
    snapshot.clone_from_slice(infos);
    snapshot
}

fn on_snapshot(infos: &mut [NodeInfo], place: impl FnOnce(&mut Snapshot) -> u64) -> u64 {
    let mut snapshot = snapshot_of(infos);
    let placed = place(&mut snapshot);
    infos.clone_from_slice(&snapshot);
    placed
}
