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
pub fn add_or_update_daemon_pod_tolerations(placement: &mut Placement) {
    for (condition, effect) in TOLERATED_CONDITIONS {
        placement.tolerations.push(Toleration::of_condition(condition, effect));
    }
    if placement.host_network {
        placement.tolerations.push(Toleration::of_condition("network-unavailable", Effect::NoSchedule));
    }
}

/// The nodes for which the controller makes a pod, by their place in `nodes`.
pub fn nodes<'a>(daemon_set: &Workload, nodes: impl Iterator<Item = &'a Node>) -> impl Iterator<Item = NodeId> {
    let mut placement = Placement::clone(&daemon_set.spec.placement);
    add_or_update_daemon_pod_tolerations(&mut placement);
    NodeId::enumerate(nodes)
        .filter(move |(_, node)| node_should_run_daemon_pod(node, daemon_set, &placement))
        .map(|(id, _)| id)
}

/// The controller does not ask whether the pod fits: that is left to the scheduler.
///
/// `placement` is the template's, with the controller's tolerations added.
///
/// Upstream: `pkg/controller/daemon/daemon_controller.go`.
#[doc(alias = "NodeShouldRunDaemonPod")]
fn node_should_run_daemon_pod(node: &Node, daemon_set: &Workload, placement: &Placement) -> bool {
    daemon_set.spec.node_name.as_ref().is_none_or(|name| name.value == node.meta.name)
        && matching::required_node_affinity_matches(placement, node)
        && matching::find_matching_untolerated_taint(&placement.tolerations, node).is_none()
}
