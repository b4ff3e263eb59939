//! The new pods with a `nodeName` that the kubelet of that node would fail.

use std::collections::BTreeMap;

use crate::admission::Pod;
use crate::ids::{Id, NodeId, WorkloadId};
use crate::model::WorkloadKind;
use crate::scheduler::{Placement, Scheduler};

#[derive(Debug)]
pub struct KubeletRefusal {
    pub pods: u64,
    /// Such as `OutOfcpu`.
    pub reason: String,
}

pub fn kubelet_refusals(scheduler: Scheduler<'_>, placement: &Placement) -> BTreeMap<WorkloadId, KubeletRefusal> {
    let mut refusals = BTreeMap::new();
    for (workload, pod) in WorkloadId::enumerate(scheduler.pods) {
        let pods = placement.placement_counts[workload].failed;
        if pods > 0
            && let Some(node) = pod.spec.node_name.as_ref().and_then(|name| scheduler.inventory.node_named(&name.value))
        {
            let reason = scheduler.kubelet_room(pod, node, &placement.before[node]).reason;
            refusals.insert(workload, KubeletRefusal { pods, reason });
        }
    }
    for node in NodeId::all(scheduler.nodes.len()) {
        add_refused_pod_manifests(scheduler, placement, node, &mut refusals);
    }
    refusals
}

/// The placement counts a pasted Pod on its node even if it overfills it. Here each meets the kubelet in its turn.
fn add_refused_pod_manifests(
    scheduler: Scheduler<'_>,
    placement: &Placement,
    node: NodeId,
    refusals: &mut BTreeMap<WorkloadId, KubeletRefusal>,
) {
    let on_node = placement.before[node].pods();
    let manifests: Vec<_> = on_node.iter().filter(|pods| is_pod_manifest(&scheduler.pods[pods.pod])).collect();
    if manifests.is_empty() {
        return;
    }
    let mut info = placement.before[node].clone();
    for pods in &manifests {
        info.remove_pod(**pods, scheduler);
    }
    for pods in manifests {
        let room = scheduler.kubelet_room(&scheduler.pods[pods.pod], node, &info);
        if room.pods > 0 {
            info.add_pod(*pods, scheduler);
        } else {
            refusals.insert(pods.pod, KubeletRefusal { pods: 1, reason: room.reason });
        }
    }
}

fn is_pod_manifest(pod: &Pod) -> bool {
    pod.glance.kind == WorkloadKind::Pod && pod.admitted > 0
}
