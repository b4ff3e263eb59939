//! How many pods each workload wants, and how many of them are in the input or the cluster already.
//!
//! A dump of a cluster holds a Deployment, its ReplicaSet and their Pods. Each pod must be counted once.

use super::daemon_set;
use crate::ids::{Id, WorkloadId};
use crate::model::{Inventory, Twin, Workload, WorkloadKind};
use crate::objects::{Controllers, owner_rank};
use crate::order::Order;

/// `desired` = `pasted` + `running` + [`new_pods`](Self::new_pods).
#[derive(Clone, Copy, Debug, Default)]
pub struct ReplicaCounts {
    pub desired: u64,
    /// The replicas that are in the input as workloads of their own: as Pods, or as a ReplicaSet.
    pub pasted: u64,
    /// How many of the pasted Pods under it have the phase Pending.
    pub pasted_pending: u64,
    /// The replicas that are not in the input, but that the workload's status says exist.
    pub running: u64,
    /// The workload in the input that controls this one.
    pub controller: Option<WorkloadId>,
    /// The live object that this manifest replaces.
    pub replaced: Option<WorkloadId>,
    /// The place in `Inventory::autoscalers` of the HorizontalPodAutoscaler that targets this workload.
    pub autoscaler: Option<usize>,
    /// The place in `Inventory::vertical_autoscalers` of the VerticalPodAutoscaler that targets this workload.
    pub vertical_autoscaler: Option<usize>,
}

impl ReplicaCounts {
    /// The replicas that exist nowhere yet, and so have to pass admission.
    pub fn new_pods(&self) -> u64 {
        self.desired - self.existing()
    }

    /// The replicas that are in the input or in the cluster already.
    pub fn existing(&self) -> u64 {
        self.pasted + self.running
    }
}

/// The counts of each of the inventory's workloads. Every later stage takes its number of pods from here.
///
/// `count_memo.rs` lists what this may read.
pub(super) fn counts(inventory: &Inventory) -> Vec<ReplicaCounts> {
    let mut counts = vec![ReplicaCounts::default(); inventory.workloads.len()];
    let controllers = Controllers::new(inventory);
    link_autoscalers(inventory, &controllers, &mut counts);
    for (workload, count) in inventory.workloads.iter().zip(&mut counts) {
        if workload.twin == Twin::ReplacesLive {
            count.replaced = controllers.replaced_by(workload);
        }
        count.desired = desired_replicas(workload, count, inventory);
    }
    count_existing_replicas(inventory, &controllers, &mut counts);
    counts
}

fn desired_replicas(workload: &Workload, count: &ReplicaCounts, inventory: &Inventory) -> u64 {
    if workload.kind == WorkloadKind::DaemonSet {
        return daemon_set_replicas(workload, count, inventory);
    }
    let Some(autoscaler) = count.autoscaler.map(|index| &inventory.autoscalers[index]) else {
        return workload.replicas.into();
    };
    // An HPA takes 0 replicas as a sign to leave the workload alone. KEDA scales up from there too.
    if workload.replicas == 0 && autoscaler.kind != "ScaledObject" {
        return 0;
    }
    if autoscaler.idle_replicas == Some(workload.replicas) {
        return workload.replicas.into();
    }
    workload.replicas.clamp(autoscaler.min_replicas, autoscaler.max_replicas.value).into()
}

/// Without nodes, only a status can say how many pods a DaemonSet has.
fn daemon_set_replicas(workload: &Workload, count: &ReplicaCounts, inventory: &Inventory) -> u64 {
    if !inventory.nodes.is_empty() || !inventory.lost_nodes.is_empty() {
        return daemon_set::nodes(workload, inventory.nodes.iter().map(|node| &**node)).count() as u64;
    }
    let running = count.replaced.map_or(workload.running, |live| inventory.workloads[live].running);
    if running == Workload::ALL_RUNNING { 0 } else { running.into() }
}

fn link_autoscalers(inventory: &Inventory, controllers: &Controllers<'_>, counts: &mut [ReplicaCounts]) {
    for (index, autoscaler) in inventory.autoscalers.iter().enumerate() {
        let (kind, name) = &autoscaler.target;
        for target in controllers.named(autoscaler.meta.namespace(), kind, name) {
            // A live ScaledObject comes with the HPA that it made, whose minimum is never 0.
            if counts[target].autoscaler.is_none() || autoscaler.kind == "ScaledObject" {
                counts[target].autoscaler = Some(index);
            }
        }
    }
    for (index, autoscaler) in inventory.vertical_autoscalers.iter().enumerate() {
        let (kind, name) = &autoscaler.target;
        for target in controllers.named(autoscaler.meta.namespace(), kind, name) {
            counts[target].vertical_autoscaler = Some(index);
        }
    }
}

fn count_existing_replicas(inventory: &Inventory, controllers: &Controllers<'_>, counts: &mut [ReplicaCounts]) {
    // Pods come first, so that a ReplicaSet's count is complete before it is added to its Deployment's.
    let mut ids: Vec<WorkloadId> = WorkloadId::all(counts.len() - inventory.replaced_workloads).collect();
    ids.order_by_cached_key(|id| owner_rank(&inventory.workloads[*id]));

    for id in ids {
        let workload = &inventory.workloads[id];
        if let Some(live) = counts[id].replaced {
            count_unpasted_pods(id, live, inventory, counts);
        }
        let count = &mut counts[id];
        // A controller replaces a pod that has finished or is being deleted.
        let is_replaced = workload.status.finished || workload.meta.terminating;
        let replicas_of_controller = if is_replaced { 0 } else { count.desired.max(count.pasted) };
        let pending = if is_replaced { 0 } else { count.pasted_pending + u64::from(workload.status.is_pending) };
        count.pasted = count.pasted.min(count.desired);
        count.running = u64::from(workload.running).min(count.desired).saturating_sub(count.pasted);

        if let Some(controller) = choose_controller(workload, &controllers.of(workload), inventory, counts) {
            counts[controller].pasted += replicas_of_controller;
            counts[controller].pasted_pending += pending;
            counts[id].controller = Some(controller);
        }
    }
}

/// The pods of a replaced object that are not in the input keep its template until the update deletes them.
fn count_unpasted_pods(manifest: WorkloadId, live: WorkloadId, inventory: &Inventory, counts: &mut [ReplicaCounts]) {
    let workload = &inventory.workloads[live];
    let mut running = u64::from(workload.running);
    if workload.running == Workload::ALL_RUNNING {
        let with_autoscaler = ReplicaCounts { autoscaler: counts[manifest].autoscaler, ..ReplicaCounts::default() };
        running = desired_replicas(workload, &with_autoscaler, inventory);
    } else if workload.kind == WorkloadKind::DaemonSet {
        running = running.min(counts[live].desired);
    }
    let running = running.saturating_sub(counts[manifest].pasted);
    counts[live] = ReplicaCounts { desired: running, running, controller: Some(manifest), ..ReplicaCounts::default() };
    counts[manifest].pasted += running;
}

/// Of an owner's pod templates, the first that still lacks replicas, or else the first.
fn choose_controller(
    workload: &Workload,
    candidates: &[WorkloadId],
    inventory: &Inventory,
    counts: &[ReplicaCounts],
) -> Option<WorkloadId> {
    let mut first = None;
    for &candidate in candidates {
        if owner_rank(&inventory.workloads[candidate]) <= owner_rank(workload) {
            continue;
        }
        if counts[candidate].pasted < counts[candidate].desired {
            return Some(candidate);
        }
        first.get_or_insert(candidate);
    }
    first
}
