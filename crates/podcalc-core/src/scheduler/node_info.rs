//! The pods on one node, and what they add up to. Upstream: `pkg/scheduler/framework/types.go`.

use super::Scheduler;
use super::host_ports::{HostPortInfo, get_host_ports};
use super::resources::non_zero_requests;
use crate::admission::Pod;
use crate::ids::WorkloadId;
use crate::node::{ResourceKey, ResourceUnits};
use crate::pod::Totals;
use crate::quantity::{self, CPU, MEMORY, PODS, Quantity};

#[derive(Clone, Debug, Default)]
pub struct NodeInfo {
    pods: Vec<PodsOnNode>,
    /// The requests and the limits that `kubectl describe node` counts beyond the pods that its table can show.
    pub unattributed: [Totals; 2],
    pub(super) used_ports: HostPortInfo,
    /// The sum of the requests. Each pod also requests one of the resource `pods`.
    pub(super) requested: ResourceUnits,
    /// The same sum for scoring, with a default for each absent CPU or memory request.
    pub(super) non_zero_requested: ResourceUnits,
}

/// Some pods of one workload.
#[derive(Clone, Copy, Debug)]
pub struct PodsOnNode {
    pub pod: WorkloadId,
    pub count: u64,
    pub placed_by: PlacedBy,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PlacedBy {
    /// By `spec.nodeName`.
    Bound,
    DaemonSet,
    /// By podcalc's placement.
    Placed,
}

impl PodsOnNode {
    /// What these pods request of a resource together.
    pub fn amount(&self, pod: &Pod, resource: &str) -> Quantity {
        super::resources::rounded_request(pod, resource).times(self.count)
    }
}

impl NodeInfo {
    /// In the order in which they came.
    pub fn pods(&self) -> &[PodsOnNode] {
        &self.pods
    }

    pub fn requested(&self, resource: &str) -> Quantity {
        let key = ResourceKey::new(resource);
        key.quantity(self.requested.get(key))
    }

    #[doc(alias = "AddPod", alias = "NodeInfo.AddPod")]
    pub fn add_pod(&mut self, pods: PodsOnNode, scheduler: Scheduler<'_>) {
        let pod = &scheduler.pods[pods.pod];
        self.update(pod, pods.count as i64, scheduler);
        for port in get_host_ports(pod, scheduler.features) {
            self.used_ports.add(port, pods.pod);
        }
        match self.pods.last_mut() {
            Some(last) if last.pod == pods.pod && last.placed_by == pods.placed_by => last.count += pods.count,
            _ => self.pods.push(pods),
        }
    }

    #[doc(alias = "RemovePod", alias = "NodeInfo.RemovePod")]
    pub fn remove_pod(&mut self, pods: PodsOnNode, scheduler: Scheduler<'_>) {
        let pod = &scheduler.pods[pods.pod];
        self.update(pod, -(pods.count as i64), scheduler);
        for port in get_host_ports(pod, scheduler.features) {
            self.used_ports.remove(port);
        }
        let found = self.pods.iter_mut().find(|present| present.pod == pods.pod && present.count >= pods.count);
        if let Some(present) = found {
            present.count -= pods.count;
        }
        self.pods.retain(|present| present.count > 0);
    }

    /// Leaves the node as if the workload's pods had never come.
    pub fn remove_workload(&mut self, workload: WorkloadId, scheduler: Scheduler<'_>) {
        while let Some(pods) = self.pods.iter().find(|pods| pods.pod == workload) {
            self.remove_pod(*pods, scheduler);
        }
        // That also freed any port that another pod claims too.
        for pods in &self.pods {
            for port in get_host_ports(&scheduler.pods[pods.pod], scheduler.features) {
                self.used_ports.add(port, pods.pod);
            }
        }
    }

    pub(super) fn set_unattributed(&mut self, requests: Totals, limits: Totals) {
        for (resource, amount) in requests.iter() {
            self.add_request(resource, *amount, 1);
        }
        self.unattributed = [requests, limits];
    }

    /// `count` is negative for pods that leave.
    fn update(&mut self, pod: &Pod, count: i64, scheduler: Scheduler<'_>) {
        for (resource, amount) in pod.requests.iter() {
            if &**resource != PODS {
                self.add_request(resource, *amount, count);
            }
        }
        self.add_request(PODS, Quantity::from_units(1), count);
        let [cpu, memory] = non_zero_requests(pod, scheduler.features);
        self.non_zero_requested.add_units(ResourceKey::new(CPU), cpu, count);
        self.non_zero_requested.add_units(ResourceKey::new(MEMORY), memory, count);
    }

    fn add_request(&mut self, resource: &str, amount: Quantity, count: i64) {
        let key = ResourceKey::new(resource);
        let units = key.units(amount);
        self.requested.add_units(key, units, count);
        if !quantity::is_cpu_or_memory(resource) {
            self.non_zero_requested.add_units(key, units, count);
        }
    }
}

/// The pod has a term of pod affinity or anti-affinity.
#[doc(alias = "podWithAffinity")]
pub fn pod_with_affinity(pod: &Pod) -> bool {
    pod.spec.placement.pod_affinity_terms().next().is_some()
}
