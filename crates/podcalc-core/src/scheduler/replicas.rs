//! Places a workload's replicas one by one, exactly as if every node were scored for each.
//!
//! A placed pod changes the absolute scores of its own node only. So nodes that the other plugins
//! cannot tell apart wait in one heap, and only the best of each heap is asked about.
//! The heaps pass to the next workload if its pods are judged alike.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};

use super::scoring::Candidate;
use super::{CycleState, NodeInfo, PlacedBy, PodsOnNode, Scheduler, node_affinity, taint_toleration};
use crate::ids::{Id, NodeId, WorkloadId};

/// Nodes with their absolute scores. Of equals, the first node is on top.
type Heap = BinaryHeap<(i64, Reverse<NodeId>)>;

#[derive(Default)]
struct Groups {
    by_likeness: BTreeMap<Vec<i64>, Heap>,
    /// Kept for its memory.
    likeness: Vec<i64>,
}

impl Groups {
    /// A node that refuses the pod by itself will go on doing so, and is left out.
    fn offer(&mut self, cycle: &CycleState<'_>, node: NodeId, info: &NodeInfo) {
        if !cycle.fits_the_node(node, info) {
            return;
        }
        let mut total = 0;
        cycle.absolute_scores(node, info, |_, points| total += points);
        match self.by_likeness.get_mut(liken(&mut self.likeness, cycle, node)) {
            Some(heap) => heap.push((total, Reverse(node))),
            None => drop(self.by_likeness.insert(self.likeness.clone(), [(total, Reverse(node))].into())),
        }
    }

    fn take_best(&mut self, cycle: &CycleState<'_>, infos: &[NodeInfo]) -> Option<NodeId> {
        let (mut candidates, mut totals) = (Vec::new(), Vec::new());
        for heap in self.by_likeness.values() {
            let (total, Reverse(node)) = *heap.peek()?;
            if cycle.fits_the_domains(node, &infos[node]) {
                candidates.push(Candidate { node, count: heap.len() });
                totals.push((total, Reverse(node)));
            }
        }
        cycle.relative_scores(&candidates, &mut |at, _, points| totals[at].0 += points);
        let (_, Reverse(best)) = totals.into_iter().max()?;
        let likeness = liken(&mut self.likeness, cycle, best);
        let heap = self.by_likeness.get_mut(likeness)?;
        heap.pop();
        if heap.is_empty() {
            self.by_likeness.remove(likeness);
        }
        Some(best)
    }
}

/// All that relative scorers and the filters on domains see of a node. It holds until a pod lands on that node.
fn liken<'l>(likeness: &'l mut Vec<i64>, cycle: &CycleState<'_>, node: NodeId) -> &'l [i64] {
    likeness.clear();
    likeness.extend([taint_toleration::raw(cycle, node), node_affinity::raw(cycle, node)]);
    cycle.spread.liken(node, likeness);
    cycle.affinity.liken(node, likeness);
    likeness
}

/// Places one workload after another. Nothing else may change the nodes in between.
#[derive(Default)]
pub struct Placer<'a> {
    last: Option<(CycleState<'a>, Groups)>,
}

impl<'a> Placer<'a> {
    /// Schedules replicas until one finds no node, and says how many did.
    pub fn place(&mut self, scheduler: Scheduler<'a>, workload: WorkloadId, count: u64, infos: &mut [NodeInfo]) -> u64 {
        if infos.is_empty() || count == 0 {
            return 0;
        }
        let cycle = CycleState::new(scheduler, workload, infos);
        let groups = match self.last.take() {
            Some((last, groups)) if cycle.judges_like(&last) => groups,
            _ => {
                let mut groups = Groups::default();
                NodeId::enumerate(infos.iter()).for_each(|(node, info)| groups.offer(&cycle, node, info));
                groups
            }
        };
        let (cycle, groups) = self.last.insert((cycle, groups));
        for placed in 0..count {
            let Some(best) = groups.take_best(cycle, infos) else { return placed };
            infos[best].add(PodsOnNode { pod: workload, count: 1, placed_by: PlacedBy::Placed }, scheduler);
            cycle.account(best, workload, 1);
            groups.offer(cycle, best, &infos[best]);
        }
        count
    }
}

impl Scheduler<'_> {
    pub fn place_replicas(self, workload: WorkloadId, count: u64, infos: &mut [NodeInfo]) -> u64 {
        Placer::default().place(self, workload, count, infos)
    }
}

#[cfg(test)]
mod tests;
