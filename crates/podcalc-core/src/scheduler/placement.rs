//! Places the whole input: bound pods, then DaemonSets, then each replica in input order.

use super::replicas::Placer;
use super::{NodeInfo, PlacedBy, PodsOnNode, Scheduler, Snapshot};
use crate::admission::Pod;
use crate::ids::{Id, NodeId, WorkloadId};
use crate::model::{Detail, Side, WorkloadKind};
use crate::pod::Totals;
use crate::quantity::Quantity;
use crate::workload::daemon_set;

/// A little above the 150,000 pods that a cluster supports. Pods beyond it count as pending.
const MOST_PODS: u64 = 200_000;

#[derive(Debug)]
pub struct Placement {
    /// Each node with its bound pods and its DaemonSets' pods, as one new pod finds it.
    pub before: Snapshot,
    /// The same with every replica placed.
    pub after: Snapshot,
    /// For each workload, without the pods of it that were pasted as objects of their own.
    pub placement_counts: Vec<PlacementCounts>,
    /// Placement stopped at its limit on pods.
    pub is_cut_short: bool,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct PlacementCounts {
    pub placed: u64,
    pub pending: u64,
    /// They were on a lost node, and their controller makes them again. Each is also placed or pending.
    pub displaced: u64,
    /// They were on a lost node, and nothing would make them again.
    pub lost: u64,
}

/// The workloads whose pods need a node, in input order.
#[derive(Default)]
struct Queue {
    daemon_sets: Vec<WorkloadId>,
    replicas: Vec<WorkloadId>,
}

impl Scheduler<'_> {
    pub fn place(self) -> Placement {
        let mut snapshot = Snapshot::of_empty_nodes(self.nodes.len());
        let mut counts = vec![PlacementCounts::default(); self.pods.len()];
        let queue = self.add_bound_pods(&mut snapshot, &mut counts);
        for (node, info) in NodeId::enumerate(snapshot.iter_mut()) {
            let requests = self.unattributed(node, info, Side::Requests);
            let limits = self.unattributed(node, info, Side::Limits);
            info.set_unattributed(requests, limits);
        }

        for workload in queue.daemon_sets {
            let placed = self.place_daemon_set(workload, &mut snapshot);
            counts[workload].placed = placed;
            counts[workload].pending = self.pods[workload].own_pods() - placed;
        }
        let before = snapshot.clone();

        let mut placer = Placer::new(self, &mut snapshot);
        let mut pods_left = MOST_PODS;
        for workload in queue.replicas {
            let wanted = self.pods[workload].own_pods();
            let placed = placer.place(workload, wanted.min(pods_left));
            pods_left -= placed;
            counts[workload].placed = placed;
            counts[workload].pending = wanted - placed;
        }
        drop(placer);
        Placement { before, after: snapshot, placement_counts: counts, is_cut_short: pods_left == 0 }
    }

    /// Puts each pod that has a `nodeName` on its node, and queues all others.
    fn add_bound_pods(self, snapshot: &mut Snapshot, counts: &mut [PlacementCounts]) -> Queue {
        let mut queue = Queue::default();
        for (workload, pod) in WorkloadId::enumerate(self.pods) {
            let count = pod.own_pods();
            if count == 0 {
                continue;
            }
            match &pod.spec.node_name {
                None if pod.workload.kind == WorkloadKind::DaemonSet => queue.daemon_sets.push(workload),
                None => queue.replicas.push(workload),
                Some(name) if !self.inventory.is_lost(&name.value) => {
                    counts[workload].placed = count;
                    if let Some(node) = self.inventory.node_named(&name.value) {
                        snapshot[node].add_pod(PodsOnNode { pod: workload, count, placed_by: PlacedBy::Bound }, self);
                    }
                }
                // The pod goes with its lost node, and is not missed.
                Some(_) if self.runs_on_every_node(pod) => {}
                Some(_) if is_recreated(pod) => {
                    counts[workload].displaced = count;
                    queue.replicas.push(workload);
                }
                Some(_) => counts[workload].lost = count,
            }
        }
        queue
    }

    /// Places a pod on each of the DaemonSet's nodes that has no pasted pod of it, and returns how many fit.
    fn place_daemon_set(self, workload: WorkloadId, snapshot: &mut Snapshot) -> u64 {
        let pod = &self.pods[workload];
        let eligible = daemon_set::nodes(&pod.workload, self.nodes.iter().map(|node| &*node.object));
        let lacking = eligible.filter(|node| !self.has_pod_controlled_by(workload, &snapshot[*node]));
        let nodes: Vec<_> = lacking.take(pod.own_pods() as usize).collect();
        self.schedule_on_each(workload, &nodes, snapshot)
    }

    fn has_pod_controlled_by(self, controller: WorkloadId, info: &NodeInfo) -> bool {
        info.pods().iter().any(|pods| self.pods[pods.pod].count.controller == Some(controller))
    }

    /// It is a pod of a DaemonSet, or a static pod.
    pub fn runs_on_every_node(self, pod: &Pod) -> bool {
        let meta = &pod.workload.meta;
        if meta.mirror || meta.owner.as_ref().is_some_and(|(kind, _)| &**kind == "DaemonSet") {
            return true;
        }
        pod.count.controller.is_some_and(|controller| self.pods[controller].workload.kind == WorkloadKind::DaemonSet)
    }

    /// What the totals of `kubectl describe node` hold beyond the node's live pods. Its table of pods has no column
    /// for GPUs or storage.
    fn unattributed(self, node: NodeId, info: &NodeInfo, side: Side) -> Totals {
        let mut unattributed = Totals::default();
        let Some(allocated) = &self.nodes[node].object.allocated else { return unattributed };
        for (resource, total) in allocated.side(side).iter() {
            let rest = total.quantity - self.sum_of_live_pods(info, side, resource);
            if rest.is_positive() {
                unattributed.insert(resource.clone(), rest);
            }
        }
        unattributed
    }

    fn sum_of_live_pods(self, info: &NodeInfo, side: Side, resource: &str) -> Quantity {
        let live = info.pods().iter().map(|pods| &self.pods[pods.pod]).filter(|pod| pod.workload.meta.live);
        live.filter_map(|pod| pod.totals(side).get(resource).copied()).sum()
    }
}

/// A controller would replace the pod. A row of `kubectl describe node` names no owner, but nearly always has one.
fn is_recreated(pod: &Pod) -> bool {
    let workload = &pod.workload;
    workload.kind == WorkloadKind::Pod && (workload.meta.owner.is_some() || workload.meta.detail == Detail::Totals)
}
