//! What a node holds.

use super::Scheduler;
use super::node_ports::UsedPorts;
use super::node_resources_fit::non_zero_request;
use crate::admission::Pod;
use crate::ids::WorkloadId;
use crate::node::{Amounts, Key};
use crate::pod::Totals;
use crate::quantity::{self, CPU, MEMORY, PODS, Quantity};

#[derive(Clone, Debug, Default)]
pub struct NodeInfo {
    pub holdings: Vec<PodsOnNode>,
    pub used_ports: UsedPorts,
    /// What `kubectl describe node` counts beyond the pods that its table can show.
    pub unattributed: [Totals; 2],
    /// With one of `pods` for each pod.
    pub(super) requested: Amounts,
    /// The same with stand-ins for absent CPU and memory requests, for scoring.
    pub(super) non_zero: Amounts,
    /// A pod that is or was here has pod affinity or anti-affinity.
    pub(super) has_affinity: bool,
}

/// Some pods of one workload.
#[derive(Clone, Copy, Debug)]
pub struct PodsOnNode {
    /// An index into the admitted pods.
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
    /// What these pods take of a resource.
    pub fn amount(&self, pod: &Pod, resource: &str) -> Quantity {
        let each = if resource == PODS { Quantity::from_units(1) } else { pod.requests.amount(resource) };
        let key = Key::new(resource);
        key.quantity(key.units(each)).in_format(each.format()).times(self.count)
    }
}

impl NodeInfo {
    pub fn requested(&self, resource: &str) -> Quantity {
        let key = Key::new(resource);
        key.quantity(self.requested.get(key))
    }

    pub fn add(&mut self, holding: PodsOnNode, scheduler: Scheduler<'_>) {
        self.count(holding.pod, holding.count as i64, scheduler);
        self.used_ports.add(holding.pod, scheduler);
        self.has_affinity |= scheduler.pods[holding.pod].spec.placement.pod_affinity_terms().next().is_some();
        match self.holdings.last_mut().filter(|last| last.pod == holding.pod && last.placed_by == holding.placed_by) {
            Some(last) => last.count += holding.count,
            None => self.holdings.push(holding),
        }
    }

    pub fn remove(&mut self, holding: PodsOnNode, scheduler: Scheduler<'_>) {
        self.count(holding.pod, -(holding.count as i64), scheduler);
        self.used_ports.remove(holding.pod, scheduler);
        if let Some(held) = self.holdings.iter_mut().find(|held| held.pod == holding.pod && held.count >= holding.count)
        {
            held.count -= holding.count;
        }
        self.holdings.retain(|held| held.count > 0);
    }

    pub fn remove_all(&mut self, workload: WorkloadId, scheduler: Scheduler<'_>) {
        while let Some(holding) = self.holdings.iter().find(|holding| holding.pod == workload) {
            self.remove(*holding, scheduler);
        }
        self.holdings.iter().for_each(|holding| self.used_ports.add(holding.pod, scheduler));
    }

    pub fn add_unattributed(&mut self, amounts: [Totals; 2]) {
        for (resource, amount) in amounts[0].iter() {
            self.requested.add(resource, *amount, 1);
            if !quantity::is_cpu_or_memory(resource) {
                self.non_zero.add(resource, *amount, 1);
            }
        }
        self.unattributed = amounts;
    }

    fn count(&mut self, pod: WorkloadId, copies: i64, scheduler: Scheduler<'_>) {
        let pod = &scheduler.pods[pod];
        let requests = pod.requests.iter().map(|(name, amount)| (&**name, *amount)).filter(|(name, _)| *name != PODS);
        for (resource, amount) in requests.chain([(PODS, Quantity::from_units(1))]) {
            self.requested.add(resource, amount, copies);
            if !quantity::is_cpu_or_memory(resource) {
                self.non_zero.add(resource, amount, copies);
            }
        }
        for resource in [CPU, MEMORY] {
            self.non_zero.add(resource, non_zero_request(pod, resource, true, scheduler.features), copies);
        }
    }
}
