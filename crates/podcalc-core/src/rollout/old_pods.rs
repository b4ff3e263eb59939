//! The pods that a rollout replaces, in the order in which their controller deletes them.

use std::collections::HashMap;

use crate::admission::{Pod, top_controller};
use crate::ids::{Id, NodeId, WorkloadId};
use crate::model::WorkloadKind;
use crate::objects::ordinal_of;
use crate::order::Order;
use crate::scheduler::{Placement, Scheduler};

/// Some pods of one workload, all in one place.
#[derive(Clone, Copy, Debug)]
pub struct OldPods {
    pub workload: WorkloadId,
    pub place: Place,
    pub count: u64,
    pub is_ready: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Place {
    Node(NodeId),
    /// On a node that is not in the input.
    Elsewhere,
    Pending,
}

/// Every pod of the input, under its topmost controller.
pub struct PodsByController(HashMap<WorkloadId, Vec<OldPods>>);

impl PodsByController {
    pub fn new(Scheduler { pods, nodes, .. }: Scheduler<'_>, placement: &Placement) -> Self {
        let mut index = Self(HashMap::new());
        let mut on_pasted_nodes = vec![0; pods.len()];
        let mut by_name: Vec<NodeId> = NodeId::all(nodes.len()).collect();
        by_name.order_by_key(|node| nodes[*node].rank);
        for node in by_name {
            for on_node in placement.after[node].pods() {
                on_pasted_nodes[on_node.pod] += on_node.count;
                // One entry for each pod, because the pods on one node are not deleted in a row.
                for _ in 0..on_node.count {
                    index.add(pods, on_node.pod, Place::Node(node), 1);
                }
            }
        }
        for (workload, pod) in WorkloadId::enumerate(pods) {
            let pending = if placement.after.is_empty() { 0 } else { placement.placement_counts[workload].pending };
            let elsewhere = pod.own_pods().saturating_sub(on_pasted_nodes[workload] + pending);
            index.add(pods, workload, Place::Pending, pending);
            index.add(pods, workload, Place::Elsewhere, elsewhere);
        }
        index
    }

    fn add(&mut self, pods: &[Pod], workload: WorkloadId, place: Place, count: u64) {
        if count == 0 {
            return;
        }
        let is_ready = place != Place::Pending && !pods[workload].workload.status.is_unready;
        self.0.entry(top_controller(pods, workload)).or_default().push(OldPods { workload, place, count, is_ready });
    }

    /// The next to be deleted is last.
    pub fn take(&mut self, controller: WorkloadId, pods: &[Pod]) -> Vec<OldPods> {
        let mut old = self.0.remove(&controller).unwrap_or_default();
        if pods[controller].workload.kind == WorkloadKind::StatefulSet {
            old.order_by_cached_key(|old| ordinal_of(&pods[old.workload].workload.meta.name).unwrap_or(0));
            return old;
        }
        rank_for_deletion(old)
    }
}

/// A ReplicaSet first deletes the pods without a node, then those that are not ready, then those on the nodes that
/// have most of its pods. Upstream goes on by age, which podcalc does not read.
///
/// Upstream: `pkg/controller/controller_utils.go`.
#[doc(alias = "ActivePodsWithRanks", alias = "getPodsToDelete")]
fn rank_for_deletion(old: Vec<OldPods>) -> Vec<OldPods> {
    let mut seen_in_place: HashMap<Place, u64> = HashMap::new();
    let mut ranked = Vec::new();
    for pods in old {
        let seen = seen_in_place.entry(pods.place).or_default();
        *seen += 1;
        ranked.push((*seen, pods));
    }
    ranked.order_by_key(|(rank, pods)| (pods.place == Place::Pending, !pods.is_ready, *rank));
    ranked.into_iter().map(|(_, pods)| pods).collect()
}
