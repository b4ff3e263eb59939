//! Places everything: bound pods, then DaemonSets, then each replica in turn. A tie goes to the first node.

use super::replicas::Placer;
use super::{CycleState, NodeInfo, PlacedBy, PodsOnNode, Scheduler};
use crate::admission::Pod;
use crate::ids::{Id, NodeId, WorkloadId};
use crate::model::{Detail, Side, WorkloadKind};
use crate::pod::Totals;
use crate::workload::daemon_set;

/// A little above the 150,000 pods that a cluster supports. Pods beyond it count as pending.
pub const MOST_PODS: u64 = 200_000;

#[derive(Debug)]
pub struct Placement {
    /// Each node with its bound pods and its DaemonSets' pods, as one new pod finds it.
    pub before: Vec<NodeInfo>,
    pub after: Vec<NodeInfo>,
    /// For each workload, the pods that it alone stands for.
    pub placement_counts: Vec<PlacementCounts>,
    pub is_cut_short: bool,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct PlacementCounts {
    pub placed: u64,
    pub pending: u64,
    /// They were on a lost node.
    pub displaced: u64,
    /// They were on a lost node, and nothing would make them again.
    pub lost: u64,
}

impl Scheduler<'_> {
    pub fn place(self) -> Placement {
        let mut infos = vec![NodeInfo::default(); self.nodes.len()];
        let mut placement_counts = vec![PlacementCounts::default(); self.pods.len()];
        let (mut daemon_sets, mut queue) = (Vec::new(), Vec::new());
        for (index, pod) in WorkloadId::enumerate(self.pods).filter(|(_, pod)| pod.added() > 0) {
            let count = pod.added();
            match &pod.spec.node_name {
                Some(name) if self.inventory.is_lost(&name.value) => match self.is_remade(pod) {
                    _ if self.runs_on_every_node(pod) => {}
                    true => {
                        placement_counts[index].displaced = count;
                        queue.push((index, count));
                    }
                    false => placement_counts[index].lost = count,
                },
                Some(name) => {
                    placement_counts[index].placed = count;
                    if let Some(node) = self.inventory.node_named(&name.value) {
                        infos[node].add(PodsOnNode { pod: index, count, placed_by: PlacedBy::Bound }, self);
                    }
                }
                None if pod.workload.kind == WorkloadKind::DaemonSet => daemon_sets.push(index),
                None => queue.push((index, count)),
            }
        }
        for (node, info) in NodeId::enumerate(&mut infos) {
            info.add_unattributed(self.unattributed(node, info));
        }
        for index in daemon_sets {
            let pod = &self.pods[index];
            let is_its_own = |holding: &PodsOnNode| self.pods[holding.pod].count.controller == Some(index);
            let nodes = daemon_set::nodes(&pod.workload, self.nodes.iter().map(|node| &*node.written));
            let lacking: Vec<_> =
                nodes.filter(|node| !infos[*node].holdings.iter().any(is_its_own)).take(pod.added() as usize).collect();
            let placed = self.place_on_each(index, &lacking, &mut infos);
            placement_counts[index] =
                PlacementCounts { placed, pending: pod.added() - placed, ..PlacementCounts::default() };
        }

        let (before, mut budget, mut placer) = (infos.clone(), MOST_PODS, Placer::default());
        for (index, count) in queue {
            let placed = placer.place(self, index, count.min(budget), &mut infos);
            budget -= placed;
            (placement_counts[index].placed, placement_counts[index].pending) = (placed, count - placed);
        }
        Placement { before, after: infos, placement_counts, is_cut_short: budget == 0 }
    }

    /// Gives each of these nodes one pod if it fits, and says how many did.
    pub fn place_on_each(self, workload: WorkloadId, nodes: &[NodeId], infos: &mut [NodeInfo]) -> u64 {
        let mut cycle = CycleState::new(self, workload, infos);
        let mut fits = |node: NodeId| {
            let fits = cycle.fits(node, &infos[node]);
            if fits {
                infos[node].add(PodsOnNode { pod: workload, count: 1, placed_by: PlacedBy::DaemonSet }, self);
                cycle.account(node, workload, 1);
            }
            fits
        };
        nodes.iter().filter(|node| fits(**node)).count() as u64
    }

    /// It is a pod of a DaemonSet, or a static pod.
    pub fn runs_on_every_node(self, pod: &Pod) -> bool {
        let meta = &pod.workload.meta;
        meta.mirror
            || meta.owner.as_ref().is_some_and(|(kind, _)| &**kind == "DaemonSet")
            || pod.count.controller.is_some_and(|index| self.pods[index].workload.kind == WorkloadKind::DaemonSet)
    }

    /// A row of `kubectl describe node` does not name its owner, and nearly always has one.
    fn is_remade(self, pod: &Pod) -> bool {
        let workload = &pod.workload;
        workload.kind == WorkloadKind::Pod && (workload.meta.owner.is_some() || workload.meta.detail == Detail::Totals)
    }

    /// What a described node's totals hold beyond its live pods: the table has no column for GPUs or storage.
    fn unattributed(self, node: NodeId, info: &NodeInfo) -> [Totals; 2] {
        let Some(allocated) = &self.nodes[node].written.allocated else { return Default::default() };
        let live = || info.holdings.iter().map(|holding| &self.pods[holding.pod]).filter(|pod| pod.workload.meta.live);
        Side::BOTH.map(|side| {
            let rest = allocated.side(side).iter().map(|(resource, total)| {
                (
                    resource.clone(),
                    total.quantity - live().filter_map(|pod| pod.totals(side).get(resource).copied()).sum(),
                )
            });
            rest.filter(|(_, amount)| amount.is_positive()).collect()
        })
    }
}
