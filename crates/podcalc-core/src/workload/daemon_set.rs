//! Which nodes a DaemonSet runs on.

use crate::ids::{Id, NodeId};
use crate::matching;
use crate::model::{Effect, Node, Placement, Toleration, Workload};

/// The `node.kubernetes.io/` taints that every pod of a DaemonSet tolerates.
const TOLERATED_CONDITIONS: [(&str, Effect); 6] = [
    ("not-ready", Effect::NoExecute),
    ("unreachable", Effect::NoExecute),
    ("disk-pressure", Effect::NoSchedule),
    ("memory-pressure", Effect::NoSchedule),
    ("pid-pressure", Effect::NoSchedule),
    ("unschedulable", Effect::NoSchedule),
];

/// Adds the tolerations that the controller gives every pod that it makes.
///
/// Upstream: `pkg/controller/daemon/util/daemonset_util.go`.
#[doc(alias = "AddOrUpdateDaemonPodTolerations")]
pub fn add_or_update_daemon_pod_tolerations(tolerations: &mut Vec<Toleration>, placement: &Placement) {
    for (condition, effect) in TOLERATED_CONDITIONS {
        tolerations.push(Toleration::of_condition(condition, effect));
    }
    if placement.host_network {
        tolerations.push(Toleration::of_condition("network-unavailable", Effect::NoSchedule));
    }
}

/// The nodes for which the controller makes a pod, by their place in `nodes`.
pub fn nodes<'a>(daemon_set: &Workload, nodes: impl Iterator<Item = &'a Node>) -> impl Iterator<Item = NodeId> {
    let mut tolerations = daemon_set.spec.tolerations.clone();
    add_or_update_daemon_pod_tolerations(&mut tolerations, &daemon_set.spec.placement);
    NodeId::enumerate(nodes)
        .filter(move |(_, node)| node_should_run_daemon_pod(node, daemon_set, &tolerations))
        .map(|(id, _)| id)
}

/// The controller does not ask whether the pod fits: that is left to the scheduler.
///
/// `tolerations` are the template's and the controller's.
///
/// Upstream: `pkg/controller/daemon/daemon_controller.go`.
#[doc(alias = "NodeShouldRunDaemonPod")]
fn node_should_run_daemon_pod(node: &Node, daemon_set: &Workload, tolerations: &[Toleration]) -> bool {
    daemon_set.spec.node_name.as_ref().is_none_or(|name| name.value == node.meta.name)
        && matching::required_node_affinity_matches(&daemon_set.spec.placement, node)
        && matching::find_matching_untolerated_taint(tolerations, node).is_none()
}
