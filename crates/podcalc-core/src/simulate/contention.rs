//! Who gets how much CPU when every container on a node is busy.

use super::amounts::scaled;
use super::throttling::quota_millicores;
use super::{Simulation, running_containers};
use crate::cgroup::{self, File};
use crate::ids::{NodeId, WorkloadId};
use crate::model::Container;
use crate::order::Order;
use crate::pod::QosClass;
use crate::quantity::{CPU, Quantity};

/// CPU is split in millionths, so that the rounding at each level does not show.
const MICROCORES_PER_MILLICORE: i128 = 1000;
const MICROCORES_PER_CPU: i128 = 1_000_000;
/// A cgroup's cap is multiplied by this before it is divided by its weight, to keep the fraction.
const RATIO_PRECISION: i128 = 1 << 20;

/// A saturated node. System daemons are taken to be idle, so the pods have its whole capacity.
pub struct Contention<'a> {
    pub capacity: Quantity,
    /// The busy threads of each container.
    pub busy_threads: i128,
    /// The children of the kubepods cgroup.
    pub cgroups: Vec<CpuCgroup<'a>>,
}

impl<'a> Contention<'a> {
    pub fn new(simulation: Simulation<'a>, node: NodeId) -> Self {
        let capacity = simulation.scheduler.nodes[node].capacity(CPU);
        let busy_threads = simulation.load().busy_threads.map_or(capacity.value(), i128::from).max(1);
        let mut cgroups = kubepods_children(simulation, node, busy_threads);
        split_by_weight(&mut cgroups, capacity.milli_value().max(0).saturating_mul(MICROCORES_PER_MILLICORE));
        Self { capacity, busy_threads, cgroups }
    }

    /// What the pods get together.
    pub fn used(&self) -> Quantity {
        self.cgroups.iter().map(CpuCgroup::cpu_of_all_copies).sum()
    }

    /// Whether limits and thread counts leave some CPU idle, in which case weights decide nothing.
    pub fn is_held_below_capacity(&self) -> bool {
        self.cgroups.iter().all(CpuCgroup::is_capped) && self.used() < self.capacity
    }
}

#[derive(Clone, Copy, Debug)]
pub enum CgroupKind<'a> {
    /// The cgroup that holds all pods of a QoS class, by its name.
    Qos(&'static str),
    Pod(WorkloadId),
    Container(WorkloadId, &'a Container),
}

/// A cgroup under kubepods.
#[derive(Debug)]
pub struct CpuCgroup<'a> {
    pub kind: CgroupKind<'a>,
    pub weight: i128,
    /// How many cgroups it stands for. Replicas on one node are alike.
    pub copies: u64,
    pub children: Vec<Self>,
    /// The most that one copy can use, by its quota and its threads.
    cap_microcores: i128,
    /// What one copy gets.
    share_microcores: i128,
}

impl<'a> CpuCgroup<'a> {
    fn new(kind: CgroupKind<'a>, files: &[File], demand_microcores: i128) -> Self {
        let mut cap_microcores = demand_microcores;
        if let Some(bandwidth) = cgroup::cpu_bandwidth(files) {
            cap_microcores = cap_microcores.min(quota_millicores(bandwidth).saturating_mul(MICROCORES_PER_MILLICORE));
        }
        let weight = cgroup::cpu_weight(files).unwrap_or(1).max(1);
        Self { kind, weight, copies: 1, children: Vec::new(), cap_microcores, share_microcores: 0 }
    }

    /// A parent wants what its children can use together.
    fn parent(kind: CgroupKind<'a>, files: &[File], copies: u64, children: Vec<Self>) -> Self {
        let mut demand: i128 = 0;
        for child in &children {
            demand = demand.saturating_add(child.cap_microcores.saturating_mul(child.copies.into()));
        }
        Self { copies, children, ..Self::new(kind, files, demand) }
    }

    /// What one copy gets, to the nearest millicore.
    pub fn cpu(&self) -> Quantity {
        let half_up = self.share_microcores.saturating_add(MICROCORES_PER_MILLICORE / 2);
        Quantity::from_milli(half_up / MICROCORES_PER_MILLICORE)
    }

    pub fn cpu_of_all_copies(&self) -> Quantity {
        self.cpu().times(self.copies)
    }

    /// Whether it gets all that its quota and its threads let it use.
    pub fn is_capped(&self) -> bool {
        self.share_microcores == self.cap_microcores
    }

    fn weight_of_all_copies(&self) -> i128 {
        self.weight * i128::from(self.copies)
    }
}

/// Guaranteed pods sit directly under kubepods. The other two classes have a cgroup each.
fn kubepods_children(simulation: Simulation<'_>, node: NodeId, busy_threads: i128) -> Vec<CpuCgroup<'_>> {
    let on_node = simulation.placement.after[node].pods();
    let pods: Vec<_> = on_node.iter().map(|pods| (simulation.pod(pods.pod), pods.count)).collect();
    let tiers = cgroup::tiers(&simulation.host(Some(node)), &pods);

    let mut children = pod_cgroups(simulation, node, QosClass::Guaranteed, busy_threads);
    let burstable = pod_cgroups(simulation, node, QosClass::Burstable, busy_threads);
    if !burstable.is_empty() {
        children.push(CpuCgroup::parent(CgroupKind::Qos("burstable"), &tiers.burstable.files, 1, burstable));
    }
    let best_effort = pod_cgroups(simulation, node, QosClass::BestEffort, busy_threads);
    if !best_effort.is_empty() {
        children.push(CpuCgroup::parent(CgroupKind::Qos("besteffort"), &tiers.besteffort.files, 1, best_effort));
    }
    children
}

fn pod_cgroups(simulation: Simulation<'_>, node: NodeId, class: QosClass, busy_threads: i128) -> Vec<CpuCgroup<'_>> {
    let host = simulation.host(Some(node));
    let demand = busy_threads.saturating_mul(MICROCORES_PER_CPU);
    let mut cgroups = Vec::new();
    for pods in simulation.placement.after[node].pods() {
        let workload = pods.pod;
        let pod = simulation.pod(workload);
        if pod.qos != class {
            continue;
        }
        let mut containers = Vec::new();
        for (_, container) in running_containers(pod) {
            let files = cgroup::container(&host, pod, container);
            containers.push(CpuCgroup::new(CgroupKind::Container(workload, container), &files, demand));
        }
        let files = cgroup::pod(&host, pod).files;
        cgroups.push(CpuCgroup::parent(CgroupKind::Pod(workload), &files, pods.count, containers));
    }
    cgroups
}

/// The cgroups that reach their cap soonest are served first, so that what they cannot use goes to the others.
fn split_by_weight(siblings: &mut [CpuCgroup<'_>], microcores: i128) {
    let mut siblings: Vec<_> = siblings.iter_mut().collect();
    siblings.order_by_key(|cgroup| scaled(cgroup.cap_microcores, RATIO_PRECISION, cgroup.weight));
    let mut microcores_left = microcores;
    let mut weight_left: i128 = siblings.iter().map(|cgroup| cgroup.weight_of_all_copies()).sum();
    for cgroup in siblings {
        cgroup.share_microcores = scaled(microcores_left, cgroup.weight, weight_left).min(cgroup.cap_microcores);
        microcores_left -= cgroup.share_microcores * i128::from(cgroup.copies);
        weight_left -= cgroup.weight_of_all_copies();
        split_by_weight(&mut cgroup.children, cgroup.share_microcores);
    }
}
