//! Which nodes a DaemonSet runs on.

use crate::matching;
use crate::model::{Effect, Node, Placement, Toleration};

/// Adds the tolerations that the controller gives every pod that it makes.
pub fn add_tolerations(placement: &mut Placement) {
    let always = [
        ("not-ready", Effect::NoExecute),
        ("unreachable", Effect::NoExecute),
        ("disk-pressure", Effect::NoSchedule),
        ("memory-pressure", Effect::NoSchedule),
        ("pid-pressure", Effect::NoSchedule),
        ("unschedulable", Effect::NoSchedule),
    ];
    let on_host_network = placement.host_network.then_some(("network-unavailable", Effect::NoSchedule));
    for (condition, effect) in always.into_iter().chain(on_host_network) {
        placement.tolerations.push(Toleration {
            key: format!("node.kubernetes.io/{condition}").into(),
            value: None,
            effect: Some(effect),
        });
    }
}

/// The controller asks this before it makes a pod, whether or not the pod would then fit.
pub fn should_run_on(placement: &Placement, node: &Node) -> bool {
    matching::unmet_node_selector(placement, node).next().is_none()
        && matching::matches_node_affinity(placement, node)
        && matching::untolerated(&placement.tolerations, node).next().is_none()
}
