//! The StatefulSet controller. Upstream: `pkg/controller/statefulset/stateful_set_control.go`.

use super::Obstacle;
use super::cluster::Cluster;
use crate::admission::quota::PodCharge;

/// Adds or removes replicas first, and then replaces the pods one at a time, from the highest ordinal down.
#[doc(alias = "updateStatefulSet")]
pub fn update_stateful_set(cluster: &mut Cluster<'_>) {
    if !scale(cluster) {
        return;
    }
    let partition = u64::from(cluster.pod().workload.revision.partition);
    while cluster.old_count() > partition && cluster.may_continue() {
        cluster.delete_old_pods(1);
        cluster.record_step();
        // The new pod takes over the claims of the old one.
        if !create_and_wait(cluster, 1, PodCharge::Pod) {
            return;
        }
    }
}

/// Gives false if the controller is left waiting for a pod.
#[doc(alias = "processReplica")]
pub fn scale(cluster: &mut Cluster<'_>) -> bool {
    let is_parallel = cluster.pod().workload.revision.is_parallel;
    cluster.delete_old_pods(cluster.old_count().saturating_sub(cluster.desired()));
    cluster.record_step();
    // Under OrderedReady, not even a fixed template replaces a pod that is not ready. It has to be deleted by hand.
    if !is_parallel && cluster.unready_old_count() > 0 {
        cluster.obstacle = Some(Obstacle::OldPodNotReady);
        return false;
    }
    let mut missing = cluster.desired() - cluster.old_count();
    while missing > 0 {
        let batch = if is_parallel { missing } else { 1 };
        if !cluster.may_continue() || !create_and_wait(cluster, batch, PodCharge::Replica) {
            return false;
        }
        missing -= batch;
    }
    true
}

/// Whether all of the pods run.
fn create_and_wait(cluster: &mut Cluster<'_>, count: u64, charge: PodCharge) -> bool {
    let running_before = cluster.running;
    cluster.create_pods(count, charge);
    cluster.record_step();
    cluster.running == running_before + count
}
