//! Whether the quota and the nodes have room for an HPA's `maxReplicas`.

use super::Simulation;
use super::horizontal::Horizontal;
use crate::admission::Pod;
use crate::ids::WorkloadId;

/// No more new replicas than this are tried on the nodes, to bound the time that it takes.
pub(super) const MOST_REPLICAS_TRIED: u64 = 5000;

#[derive(Clone, Copy, Debug)]
pub struct ReplicaRoom {
    /// `None` if no quota bounds the replicas.
    pub in_quota: Option<Room>,
    /// Beside every other pod. `None` without nodes.
    pub on_nodes: Option<Room>,
}

/// How many replicas there is room for, up to `maxReplicas`.
#[derive(Clone, Copy, Debug)]
pub enum Room {
    All(u64),
    Only(u64),
    /// Every replica that was tried fits, but not all of `maxReplicas` were tried.
    AtLeast(u64),
}

impl ReplicaRoom {
    pub fn new(simulation: Simulation<'_>, horizontal: &Horizontal<'_>) -> Self {
        let max_replicas = u64::from(horizontal.autoscaler.max_replicas.value);
        let in_quota = replicas_in_quota(simulation.pod(horizontal.workload));
        Self {
            in_quota: in_quota.map(|replicas| Room::new(replicas, max_replicas)),
            on_nodes: room_on_nodes(simulation, horizontal.workload, max_replicas),
        }
    }
}

impl Room {
    fn new(replicas: u64, max_replicas: u64) -> Self {
        if replicas >= max_replicas { Self::All(max_replicas) } else { Self::Only(replicas) }
    }

    pub fn replicas(self) -> u64 {
        match self {
            Self::All(replicas) | Self::Only(replicas) | Self::AtLeast(replicas) => replicas,
        }
    }
}

pub fn replicas_in_quota(pod: &Pod) -> Option<u64> {
    if pod.out_of_quota.is_some() {
        return Some(pod.replicas_given_classes());
    }
    let headroom = pod.replica_headroom?;
    let is_unbounded = headroom == u64::MAX;
    if is_unbounded {
        return None;
    }
    Some(pod.count.desired.saturating_add(headroom))
}

fn room_on_nodes(simulation: Simulation<'_>, workload: WorkloadId, max_replicas: u64) -> Option<Room> {
    let placement = simulation.placement;
    if placement.after.is_empty() {
        return None;
    }
    let placed = simulation.pod(workload).count.pasted + placement.placement_counts[workload].placed;
    let tried = max_replicas.saturating_sub(placed).min(MOST_REPLICAS_TRIED);
    let fitting = simulation.scheduler.schedule_replicas(workload, tried, &mut placement.after.clone());
    if fitting == tried && placed + fitting < max_replicas {
        return Some(Room::AtLeast(placed + fitting));
    }
    Some(Room::new(placed + fitting, max_replicas))
}
