//! What each pod is taken to use: its pasted readings, with the scenario's usage over them.

use super::pod_stats::PodStats;
use super::{Simulation, running_container_index, running_containers, with_controllers};
use crate::admission::Pod;
use crate::ids::{NodeId, WorkloadId};
use crate::model::{Container, Side};
use crate::quantity::Quantity;

/// A pod with its usage.
pub struct PodUsage<'a> {
    /// The workload whose spec the pod has.
    pub workload: WorkloadId,
    pub pod: &'a Pod,
    /// How many pods on one node are alike in spec and usage. It is 1 where no node is in question.
    pub copies: u64,
    stats: PodStats,
}

impl<'a> PodUsage<'a> {
    /// Each pod that was read, of the workload and of the workloads under it. If no pod was read, one unnamed
    /// pod stands for every replica.
    pub fn of_replicas(simulation: Simulation<'a>, workload: WorkloadId) -> Vec<Self> {
        let mut replicas = Self::of_own_replicas(simulation, workload);
        for &dependent in simulation.usage.read_dependents(workload) {
            replicas.append(&mut Self::of_own_replicas(simulation, dependent));
        }
        replicas
    }

    /// The same, without the pods of the workloads under it.
    pub fn of_own_replicas(simulation: Simulation<'a>, workload: WorkloadId) -> Vec<Self> {
        if !simulation.usage.covers(workload) {
            return vec![Self::new(simulation, workload, 1, PodStats::default())];
        }
        let pasted = simulation.usage.stats(workload);
        pasted.iter().map(|stats| Self::new(simulation, workload, 1, stats.clone())).collect()
    }

    /// Every pod on a node, once all are placed. A reading does not name its node, so a controller's readings
    /// are dealt to its replicas in turn.
    pub fn on_node(simulation: Simulation<'a>, node: NodeId) -> Vec<Self> {
        let mut on_node = Vec::new();
        for pods in simulation.placement.after[node].pods() {
            let workload = pods.pod;
            let pasted = simulation.usage.stats(workload);
            if pasted.is_empty() {
                on_node.push(Self::new(simulation, workload, pods.count, PodStats::default()));
                continue;
            }
            let readings = pasted.len() as u64;
            let first_turn = simulation.usage.replicas_before(node, workload);
            let turns = pods.count.clamp(1, readings);
            for turn in 0..turns {
                let stats = &pasted[((first_turn + turn) % readings) as usize];
                let copies = (pods.count - turn).div_ceil(turns);
                on_node.push(Self::new(simulation, workload, copies, stats.clone()));
            }
        }
        on_node
    }

    fn new(simulation: Simulation<'a>, workload: WorkloadId, copies: u64, mut stats: PodStats) -> Self {
        apply_scenario(simulation, workload, &mut stats);
        Self { workload, pod: simulation.pod(workload), copies, stats }
    }

    /// The pod's own name if its readings were pasted, and otherwise its workload's.
    pub fn name(&self) -> String {
        match &self.stats.name {
            Some(name) => name.to_string(),
            None => self.pod.workload.name(),
        }
    }

    pub fn is_pasted(&self) -> bool {
        self.stats.name.is_some()
    }

    /// Whether the input or the scenario gives any usage of this resource.
    pub fn has_reading(&self, resource: &str) -> bool {
        self.stats.has_reading(resource)
    }

    pub fn container_reading(&self, container_name: &str, resource: &str) -> Option<Quantity> {
        self.stats.container_reading(running_container_index(self.pod, container_name)?, resource)
    }

    /// The container's reading, or what is assumed without one.
    pub fn container_usage(&self, container_index: usize, resource: &str) -> Quantity {
        self.stats.container_usage(self.pod, container_index, resource)
    }

    /// What one such pod uses.
    pub fn total(&self, resource: &str) -> Quantity {
        self.stats.pod_usage(self.pod, resource)
    }
}

/// The most that a container uses in any of these replicas, or its request if none of them has it.
pub fn peak_usage(replicas: &[PodUsage<'_>], container: &Container, resource: &str) -> Quantity {
    let mut peak = None;
    for replica in replicas {
        if let Some(index) = running_container_index(replica.pod, &container.name) {
            peak = peak.max(Some(replica.container_usage(index, resource)));
        }
    }
    peak.unwrap_or(container.resources.quantity(Side::Requests, resource))
}

/// The key of a container in the scenario's `usage`.
pub fn usage_key(pod: &Pod, container: &Container) -> String {
    format!("{}/{}/{}", pod.workload.namespace(), pod.workload.name(), container.name)
}

/// Whether the scenario sets the usage of any of this workload's containers.
pub fn is_set_by_scenario(simulation: Simulation<'_>, workload: WorkloadId) -> bool {
    let pod = simulation.pod(workload);
    let scenario = &simulation.load().usage;
    !scenario.is_empty() && running_containers(pod).any(|(_, each)| scenario.contains_key(&usage_key(pod, each)))
}

/// Usage that is set for a controller holds for its pods too. It is applied from the top down, so that what is
/// set nearest to the pod wins.
fn apply_scenario(simulation: Simulation<'_>, workload: WorkloadId, stats: &mut PodStats) {
    let scenario = &simulation.load().usage;
    if scenario.is_empty() {
        return;
    }
    let pod = simulation.pod(workload);
    let owners: Vec<WorkloadId> = with_controllers(simulation.scheduler.pods, workload).collect();
    for (index, container) in running_containers(pod) {
        for &owner in owners.iter().rev() {
            let owner = simulation.pod(owner);
            if running_container_index(owner, &container.name).is_some()
                && let Some(usage) = scenario.get(&usage_key(owner, container))
            {
                stats.override_container(pod, index, *usage);
            }
        }
    }
}
