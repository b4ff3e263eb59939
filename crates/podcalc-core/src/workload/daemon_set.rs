//! Which nodes a DaemonSet runs on.

use crate::ids::{Id, NodeId};
use crate::matching;
use crate::model::{Effect, Node, Placement, Toleration, Workload};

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
        placement.tolerations.push(Toleration::of_condition(condition, effect));
    }
}

/// The indices of the nodes that get a pod, whether or not it would then fit.
pub fn nodes<'a>(daemon_set: &Workload, nodes: impl Iterator<Item = &'a Node>) -> impl Iterator<Item = NodeId> {
    let mut placement = Placement::clone(&daemon_set.spec.placement);
    add_tolerations(&mut placement);
    let should_run_on = move |node: &Node| {
        daemon_set.spec.node_name.as_ref().is_none_or(|name| name.value == node.meta.name)
            && matching::unmet_node_selector(&placement, node).next().is_none()
            && matching::matches_node_affinity(&placement, node)
            && matching::untolerated(&placement.tolerations, node).next().is_none()
    };
    NodeId::enumerate(nodes).filter(move |(_, node)| should_run_on(node)).map(|(index, _)| index)
}
