//! The Deployment controller. Upstream: `pkg/controller/deployment`.

use super::cluster::Cluster;
use crate::admission::quota::PodCharge;
use crate::workload::RolloutBounds;

/// Upstream: `recreate.go`.
#[doc(alias = "rolloutRecreate")]
pub fn rollout_recreate(cluster: &mut Cluster<'_>) {
    cluster.delete_old_pods(cluster.old_count());
    cluster.record_step();
    cluster.create_pods(cluster.desired(), PodCharge::Pod);
    cluster.record_step();
}

/// Scales the new ReplicaSet up and the old ones down, in turn, until neither can move.
///
/// Upstream: `rolling.go`.
#[doc(alias = "rolloutRolling")]
pub fn rollout_rolling(cluster: &mut Cluster<'_>, bounds: RolloutBounds) {
    // A lower `replicas` is applied to the old ReplicaSet before the rollout starts.
    cluster.delete_old_pods(cluster.old_count().saturating_sub(cluster.desired()));
    cluster.record_step();

    let mut new_replicas = 0;
    while cluster.may_continue() {
        new_replicas = new_rs_new_replicas(cluster, bounds, new_replicas);
        cluster.create_pods(new_replicas - cluster.new_count(), PodCharge::Pod);
        cluster.record_step();
        if reconcile_old_replica_sets(cluster, bounds, new_replicas) == 0 {
            return;
        }
        cluster.record_step();
    }
}

/// The new ReplicaSet grows until all ReplicaSets together want `replicas + maxSurge` pods.
///
/// Upstream: `util/deployment_util.go`.
#[doc(alias = "NewRSNewReplicas")]
fn new_rs_new_replicas(cluster: &Cluster<'_>, bounds: RolloutBounds, new_replicas: u64) -> u64 {
    let most_pods = cluster.desired() + bounds.max_surge;
    let room = most_pods.saturating_sub(cluster.old_count() + new_replicas);
    cluster.desired().min(new_replicas + room)
}

/// Deletes old pods as far as `maxUnavailable` allows, and returns how many. New pods that are refused or Pending
/// use that allowance up.
///
/// Upstream: `rolling.go`.
#[doc(alias = "reconcileOldReplicaSets", alias = "cleanupUnhealthyReplicas")]
fn reconcile_old_replica_sets(cluster: &mut Cluster<'_>, bounds: RolloutBounds, new_replicas: u64) -> u64 {
    let min_available = cluster.desired().saturating_sub(bounds.max_unavailable);
    let new_unavailable = new_replicas - cluster.running;
    let max_scaled_down = (cluster.old_count() + new_replicas).saturating_sub(min_available + new_unavailable);
    // The unready pods are first in line. Once they have gone, this bound is the one on available pods too.
    let deleted = max_scaled_down.min(cluster.old_count());
    cluster.delete_old_pods(deleted);
    deleted
}
