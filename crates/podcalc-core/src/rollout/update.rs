//! Plays each manifest that replaces a live object to its end, as `kubectl apply` would.

use std::collections::BTreeMap;
use std::mem;

use super::cluster::{Budget, Cluster, Nodes};
use super::old_pods::{OldPods, Place, PodsByController};
use super::{Obstacle, Occasion, Pace, Rollout, daemon_set, play, stateful_set};
use crate::admission::quota::{PodCharge, QuotaStatuses};
use crate::admission::{Pod, StatusCause};
use crate::ids::{Id, WorkloadId};
use crate::model::WorkloadKind;
use crate::scheduler::{Placement, PlacementCounts, Scheduler, Snapshot};
use crate::workload::RolloutBounds;

/// Enough for a few hundred updates on 5,000 nodes.
const BUDGET: u64 = 20_000_000;

/// What a manifest does to its live object.
#[derive(Debug)]
pub struct Update {
    /// Every desired replica ends up on a node with the manifest's template, apart from those below a `partition`.
    pub completes: bool,
    /// How many pods of the manifest's template end up on nodes.
    pub updated: u64,
    /// `None` if no pod is replaced, because the template is the same or the strategy is `OnDelete`.
    pub rollout: Option<Rollout>,
    /// The template differs, but under `OnDelete` a pod gets it only once someone deletes that pod.
    pub waits_for_deletion: bool,
    created: u64,
    /// Why the next replica is refused, when the template is the same.
    out_of_quota: Option<Box<StatusCause>>,
    deleted: Vec<OldPods>,
    kept: Vec<OldPods>,
}

/// Plays the updates in input order. The quotas and the placement are left as they would be afterwards, and
/// [`Update::apply_to`] does the same for the pods.
pub fn apply_updates(
    scheduler: Scheduler<'_>,
    quotas: &mut QuotaStatuses,
    placement: &mut Placement,
) -> BTreeMap<WorkloadId, Update> {
    let mut updates = BTreeMap::new();
    let mut pods_by_controller = None;
    let budget = Budget::new(BUDGET);
    for (workload, pod) in WorkloadId::enumerate(scheduler.pods) {
        let Some(live) = pod.count.replaced else { continue };
        let index = pods_by_controller.get_or_insert_with(|| PodsByController::new(scheduler, placement));
        let mut old = index.take(workload, scheduler.pods);
        let terminating: Vec<_> =
            old.extract_if(.., |pods| scheduler.pods[pods.workload].workload.meta.terminating).collect();

        let nodes = match scheduler.nodes {
            [] => Nodes::Unchecked,
            _ if pod.skips_pasted_nodes() => Nodes::Unchecked,
            _ => Nodes::Scheduled(mem::replace(&mut placement.after, Snapshot::of_empty_nodes(0))),
        };
        let in_namespace = quotas.copy_namespace(pod.workload.namespace());
        let mut cluster = Cluster::new(scheduler, workload, old, nodes, in_namespace, &budget);
        for pods in terminating {
            cluster.release(pods);
        }
        updates.insert(workload, update(&mut cluster, &scheduler.pods[live]));

        count_placed(&cluster, &mut placement.placement_counts);
        quotas.replace_namespace(cluster.quotas);
        if let Nodes::Scheduled(snapshot) = cluster.nodes {
            placement.after = snapshot;
        }
    }
    updates
}

fn update(cluster: &mut Cluster<'_>, live: &Pod) -> Update {
    let pod = cluster.pod();
    let is_template_changed = pod.workload.revision.template_hash != live.workload.revision.template_hash;
    let bounds = RolloutBounds::of(&pod.workload, pod.count.desired);
    let rollout = match bounds {
        Some(bounds) if is_template_changed => Some(roll_out(cluster, bounds)),
        _ => None,
    };
    let is_applied = !pod.is_template_refused && !pod.glance.apply_fails;
    if rollout.is_none() && is_applied {
        scale(cluster);
    }

    let mut updated = cluster.running;
    if !is_template_changed {
        let on_nodes: u64 = cluster.old.iter().filter(|pods| pods.place != Place::Pending).map(|pods| pods.count).sum();
        // A rollout that the live object is in the middle of has left some of its pods outdated.
        updated += live.workload.revision.unfinished_rollout.map_or(on_nodes, |count| on_nodes.min(count.into()));
    }
    let out_of_quota = match &cluster.obstacle {
        Some(Obstacle::Quota(cause)) if rollout.is_none() => Some(Box::new(cause.clone())),
        _ => None,
    };
    Update {
        completes: is_applied && rollout.as_ref().map_or(updated == pod.count.desired, Rollout::completes),
        updated,
        waits_for_deletion: is_template_changed && pod.workload.kind.has_update_strategy() && rollout.is_none(),
        rollout,
        created: cluster.new_count(),
        out_of_quota,
        deleted: cluster.deleted.clone(),
        kept: cluster.old.clone(),
    }
}

fn roll_out(cluster: &mut Cluster<'_>, bounds: RolloutBounds) -> Rollout {
    let pod = cluster.pod();
    let obstacle = match pod.errors.first() {
        // The apply itself fails, so the controller never sees the manifest.
        Some(error) if pod.is_template_refused => Obstacle::Refused(error.clone()),
        _ if pod.glance.apply_fails => Obstacle::ApplyFails,
        _ if pod.workload.revision.is_paused => Obstacle::Paused,
        _ if let Some(error) = pod.ephemeral_claim_error.as_deref() => Obstacle::ClaimRefused(error.clone()),
        _ => match admit_replica_set(cluster) {
            Some(error) => Obstacle::ReplicaSetRefused(error),
            None => return play(cluster, bounds, Occasion::Update),
        },
    };
    cluster.record_step();
    Rollout {
        occasion: Occasion::Update,
        bounds,
        pace: Pace::Stalls,
        obstacle: Some(obstacle),
        steps: mem::take(&mut cluster.steps),
        are_nodes_checked: cluster.checks_nodes(),
        remedies: Default::default(),
    }
}

fn admit_replica_set(cluster: &mut Cluster<'_>) -> Option<StatusCause> {
    let pod = cluster.pod();
    if pod.workload.kind == WorkloadKind::Deployment { cluster.quotas.admit_replica_set(pod) } else { None }
}

/// Only brings the number of pods to the desired one.
fn scale(cluster: &mut Cluster<'_>) {
    match cluster.pod().workload.kind {
        WorkloadKind::StatefulSet => _ = stateful_set::scale(cluster),
        WorkloadKind::DaemonSet if cluster.has_snapshot() => daemon_set::fill_nodes(cluster),
        _ => {
            cluster.delete_old_pods(cluster.old_count().saturating_sub(cluster.desired()));
            cluster.create_pods(cluster.desired() - cluster.old_count(), PodCharge::Pod);
        }
    }
}

fn count_placed(cluster: &Cluster<'_>, counts: &mut [PlacementCounts]) {
    for pods in &cluster.deleted {
        let counts = &mut counts[pods.workload];
        let from_pending = if pods.place == Place::Pending || !cluster.checks_nodes() { pods.count } else { 0 };
        let from_pending = from_pending.min(counts.pending);
        counts.pending -= from_pending;
        counts.placed = counts.placed.saturating_sub(pods.count - from_pending);
    }
    let has_own_nodes = cluster.pod().skips_pasted_nodes() && !cluster.pod().is_refused_by_platform();
    // Without nodes, a pod that is not bound counts as Pending, as it does in the placement.
    let placed = if cluster.checks_nodes() || has_own_nodes { cluster.running } else { 0 };
    counts[cluster.workload].placed += placed;
    counts[cluster.workload].pending += cluster.new_count() - placed;
}

impl Update {
    pub fn deleted_pods(&self) -> u64 {
        self.deleted.iter().map(|pods| pods.count).sum()
    }

    /// Takes the deleted pods out of the count, and puts the created ones in.
    pub fn apply_to(&self, workload: WorkloadId, pods: &mut [Pod]) {
        for deleted in &self.deleted {
            pods[deleted.workload].deleted += deleted.count;
        }
        let mut kept_replicas = self.kept.iter().map(|kept| kept.count).sum();
        if self.rollout.as_ref().is_some_and(|rollout| !rollout.completes()) {
            kept_replicas = 0;
            for kept in &self.kept {
                pods[kept.workload].is_outdated = true;
            }
        }
        let pod = &mut pods[workload];
        pod.count.pasted = pod.count.desired.min(kept_replicas);
        pod.admitted = self.created;
        pod.out_of_quota.clone_from(&self.out_of_quota);
    }
}
