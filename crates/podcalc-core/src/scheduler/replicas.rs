//! Places a workload's replicas one by one, each on the node that scoring every node would give it.
//!
//! If every plugin allows it (see [`FastPath`](super::framework::FastPath)), it gets there with much less work. Nodes
//! with equal signatures wait in one heap, ordered by the scores that depend on the node alone. Only the top of each
//! heap is scored for a replica, and only the node that gets the replica is looked at again. The next workload takes
//! the heaps over if its pods have the same signature. A lone pod mostly needs no heap.

use std::mem;

use super::framework::{NodeScore, PackedNodes, PodSignature};
use super::node_heaps::NodeHeaps;
use super::schedule_one::select_host;
use super::volumes::{NewNodes, VolumeState};
use super::{CycleState, PlacedBy, Scheduler, Snapshot};
use crate::ids::{Id, NodeId, WorkloadId};

impl Scheduler<'_> {
    /// Places replicas until one finds no node, and returns how many did.
    pub fn schedule_replicas(self, workload: WorkloadId, count: u64, snapshot: &mut Snapshot) -> u64 {
        Placer::new(self, snapshot).place(workload, count)
    }

    /// Gives each of these nodes one pod of a DaemonSet if it fits there, and returns how many did.
    pub fn schedule_on_each(self, workload: WorkloadId, nodes: &[NodeId], snapshot: &mut Snapshot) -> u64 {
        let pod = &self.pods[workload];
        let mut cycle = CycleState::for_filters(self, pod, snapshot);
        let mut placed = 0;
        for &node in nodes {
            if !cycle.passes_filters(node, &snapshot[node]) {
                continue;
            }
            cycle.assume(workload, node, PlacedBy::DaemonSet, snapshot);
            placed += 1;
            if cycle.is_fast_path_safe() {
                cycle.run_add_pod(node, workload, 1);
            } else {
                cycle = CycleState::for_filters(self, pod, snapshot);
            }
        }
        placed
    }
}

/// Places one workload after another. It holds the snapshot, so that nothing can change a node behind the heaps.
pub struct Placer<'a> {
    scheduler: Scheduler<'a>,
    snapshot: &'a mut Snapshot,
    left: Left,
}

/// What the previous workload left for the next, if it took the fast path.
#[derive(Default)]
struct Left {
    signature: Option<PodSignature>,
    heaps: Option<NodeHeaps>,
    packed: Option<PackedNodes>,
}

impl<'a> Placer<'a> {
    pub fn new(scheduler: Scheduler<'a>, snapshot: &'a mut Snapshot) -> Self {
        Self { scheduler, snapshot, left: Left::default() }
    }

    /// Places replicas until one finds no node, and returns how many did.
    pub fn place(&mut self, workload: WorkloadId, count: u64) -> u64 {
        let pod = &self.scheduler.pods[workload];
        if pod.skips_pasted_nodes() {
            return if pod.is_refused_by_platform() { 0 } else { count };
        }
        if self.snapshot.is_empty() || count == 0 {
            return 0;
        }
        let left = mem::take(&mut self.left);
        let mut cycle = self.new_cycle(workload);
        if !cycle.is_fast_path_safe() {
            let placed = self.place_beside_volumes(workload, count, cycle);
            return placed.unwrap_or_else(|| self.place_by_scoring_every_node(workload, count));
        }
        let signature = cycle.pod_signature();
        let is_like_previous = signature.is_some() && signature == left.signature;
        self.left.signature = signature;
        self.left.packed = left.packed.or_else(|| PackedNodes::new(self.scheduler.nodes, self.snapshot));
        let kept_heaps = left.heaps.filter(|_| is_like_previous);
        let packed = self.left.packed.as_ref().filter(|_| kept_heaps.is_none());
        let totals = packed.map(|packed| cycle.packed_scores(packed, self.snapshot));
        // Heaps pay off from the second pod of a kind.
        if count == 1
            && !is_like_previous
            && let Some(node) = self.node_for_lone_pod(&cycle, totals.as_deref())
        {
            self.assume(&mut cycle, workload, node);
            return 1;
        }
        // Without a signature, no later workload can take the heaps over.
        let most_taken = if self.left.signature.is_none() { count } else { u64::MAX };
        let mut heaps =
            kept_heaps.unwrap_or_else(|| self.filled(NodeHeaps::new(Vec::new(), most_taken), &cycle, totals));
        let mut placed = 0;
        while placed < count
            && let Some(node) = heaps.pop_best(&mut cycle, &[], self.snapshot)
        {
            self.assume(&mut cycle, workload, node);
            placed += 1;
            if placed == most_taken {
                return placed;
            }
            cycle.run_add_pod(node, workload, 1);
            heaps.put_back(&cycle, node, self.snapshot);
        }
        self.left.heaps = Some(heaps);
        placed
    }

    /// Tries only the node with the highest score. That is mostly the emptiest, and so mostly feasible. `None` if it
    /// takes the heaps to find the pod's node.
    fn node_for_lone_pod(&self, cycle: &CycleState<'_>, totals: Option<&[i64]>) -> Option<NodeId> {
        // With one signature for all nodes, the plugins that go by it score them alike.
        let totals = totals.filter(|_| cycle.has_empty_node_signatures(self.snapshot))?;
        let best = self.left.packed.as_ref()?.best(totals)?;
        cycle.passes_filters(best, &self.snapshot[best]).then_some(best)
    }

    fn assume(&mut self, cycle: &mut CycleState<'a>, workload: WorkloadId, node: NodeId) {
        cycle.assume(workload, node, PlacedBy::Placed, self.snapshot);
        let Some(packed) = self.left.packed.take() else { return };
        self.left.packed = packed.updated(node, &self.scheduler.nodes[node], &self.snapshot[node]);
    }

    /// `totals` has every node's sum of the per-node scores, if those are known already.
    fn filled(&self, mut heaps: NodeHeaps, cycle: &CycleState<'_>, totals: Option<Vec<i64>>) -> NodeHeaps {
        let passed = cycle.filter_per_node(NodeId::all(self.snapshot.len()).collect(), self.snapshot);
        let scores = match totals {
            Some(totals) => passed.into_iter().map(|node| NodeScore { node, score: totals[node] }).collect(),
            None => cycle.per_node_scores(passed, self.snapshot),
        };
        heaps.add(cycle, &scores, self.snapshot);
        heaps
    }

    /// The fast path for replicas that differ only in where their bound volumes are. `None` if it does not apply.
    fn place_beside_volumes(&mut self, workload: WorkloadId, count: u64, mut cycle: CycleState<'a>) -> Option<u64> {
        let (scheduler, pod) = (self.scheduler, &self.scheduler.pods[workload]);
        // Grouping looks at every replica, which does not pay for the few pods of a rollout's step.
        let is_worthwhile = count * 2 > pod.count.desired && self.snapshot.cluster_state.read::<NewNodes>().is_none();
        if !is_worthwhile || !cycle.take_over_filter("VolumeBinding") || !cycle.is_fast_path_safe() {
            return None;
        }
        let groups = scheduler.groups_by_volumes(pod, VolumeState::of(&self.snapshot.cluster_state))?;
        let mut heaps = self.filled(NodeHeaps::new(groups, count), &cycle, None);
        Some(self.place_each(workload, count, &mut |snapshot| {
            let reaches = scheduler.next_reaches(pod, VolumeState::of(&snapshot.cluster_state));
            let Some(node) = heaps.pop_best(&mut cycle, &reaches, snapshot) else { return false };
            cycle.assume(workload, node, PlacedBy::Placed, snapshot);
            cycle.run_add_pod(node, workload, 1);
            heaps.put_back(&cycle, node, snapshot);
            true
        }))
    }

    fn place_by_scoring_every_node(&mut self, workload: WorkloadId, count: u64) -> u64 {
        let scheduler = self.scheduler;
        self.place_each(workload, count, &mut |snapshot| {
            let mut cycle = CycleState::new(scheduler, &scheduler.pods[workload], snapshot);
            let feasible = cycle.find_nodes_that_fit_pod(snapshot);
            let scores = cycle.prioritize_nodes(&feasible, snapshot);
            let totals: Vec<_> =
                scores.iter().map(|score| NodeScore { node: score.node, score: score.total }).collect();
            let Some(node) = select_host(&totals, scheduler.nodes) else { return false };
            cycle.assume(workload, node, PlacedBy::Placed, snapshot);
            true
        })
    }

    /// Goes on after a replica that `place_next` finds no node for, if the next one has other volumes.
    fn place_each(
        &mut self,
        workload: WorkloadId,
        count: u64,
        place_next: &mut dyn FnMut(&mut Snapshot) -> bool,
    ) -> u64 {
        let pod = &self.scheduler.pods[workload];
        let (mut placed, mut has_passed_over) = (0, false);
        for _ in 0..count {
            if place_next(self.snapshot) {
                placed += 1;
            } else if self.scheduler.pass_over_replica(pod, &mut self.snapshot.cluster_state) {
                has_passed_over = true;
            } else {
                break;
            }
        }
        if has_passed_over {
            self.scheduler.reopen_replicas(pod, &mut self.snapshot.cluster_state);
        }
        placed
    }

    fn new_cycle(&self, workload: WorkloadId) -> CycleState<'a> {
        CycleState::new(self.scheduler, &self.scheduler.pods[workload], self.snapshot)
    }
}

#[cfg(test)]
mod tests;
