//! The DaemonSet controller. Upstream: `pkg/controller/daemon/update.go`.

use std::collections::HashSet;
use std::mem;

use super::cluster::Cluster;
use super::old_pods::Place;
use crate::ids::NodeId;
use crate::order::Order;
use crate::workload::{RolloutBounds, daemon_set};

/// Replaces the pods of a few nodes at a time. A node whose new pod does not run keeps its place among those few.
#[doc(alias = "rollingUpdate")]
pub fn rolling_update(cluster: &mut Cluster<'_>, bounds: RolloutBounds) {
    let surges = bounds.max_surge > 0;
    let most_at_once = if surges { bounds.max_surge } else { bounds.max_unavailable };
    let (mut outdated, mut started) = sort_nodes(cluster);

    while cluster.may_continue() {
        let free_places = most_at_once.saturating_sub(cluster.pending + started.len() as u64);
        let batch = outdated.split_off(outdated.len().saturating_sub(free_places as usize));
        if !surges {
            delete_old_pods_on(cluster, &batch);
        }
        started.extend(batch);

        let new_before = cluster.new_count();
        let mut updated = Vec::new();
        for node in mem::take(&mut started) {
            match cluster.create_pod_on(node) {
                Some(true) => updated.push(node),
                Some(false) => {}
                None => started.push(node),
            }
        }
        cluster.record_step();
        if cluster.new_count() == new_before {
            return;
        }
        delete_old_pods_on(cluster, &updated);
    }
}

/// Makes a pod for each node that lacks one, as the controller does without a rollout.
#[doc(alias = "podsShouldBeOnNode")]
pub fn fill_nodes(cluster: &mut Cluster<'_>) {
    let with_old_pod: HashSet<Place> = cluster.old.iter().map(|pods| pods.place).collect();
    let missing = cluster.desired().saturating_sub(cluster.old_count());
    let lacking = eligible_nodes(cluster).into_iter().filter(|node| !with_old_pod.contains(&Place::Node(*node)));
    for node in lacking.take(missing as usize) {
        cluster.create_pod_on(node);
    }
}

/// Deletes the old pods that need not wait. Gives the nodes that still have one, and those that have none.
fn sort_nodes(cluster: &mut Cluster<'_>) -> (Vec<NodeId>, Vec<NodeId>) {
    let eligible = eligible_nodes(cluster);
    let places: HashSet<Place> = eligible.iter().copied().map(Place::Node).collect();
    cluster.delete_old_pods_where(&|pods| !pods.is_ready || !places.contains(&pods.place));
    let with_old_pod: HashSet<Place> = cluster.old.iter().map(|pods| pods.place).collect();
    eligible.into_iter().rev().partition(|node| with_old_pod.contains(&Place::Node(*node)))
}

fn eligible_nodes(cluster: &Cluster<'_>) -> Vec<NodeId> {
    let nodes = cluster.scheduler.nodes;
    let mut eligible: Vec<_> =
        daemon_set::nodes(&cluster.pod().workload, nodes.iter().map(|node| &*node.object)).collect();
    eligible.order_by_key(|node| nodes[*node].rank);
    eligible
}

fn delete_old_pods_on(cluster: &mut Cluster<'_>, nodes: &[NodeId]) {
    let places: HashSet<Place> = nodes.iter().copied().map(Place::Node).collect();
    cluster.delete_old_pods_where(&|pods| places.contains(&pods.place));
    cluster.record_step();
}
