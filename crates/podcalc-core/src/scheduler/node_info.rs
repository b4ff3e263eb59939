//! What a node holds.

use crate::admission::Pod;
use crate::pod::Totals;
use crate::quantity::{CPU, PODS, Quantity};

#[derive(Clone, Debug, Default)]
pub struct NodeInfo {
    pub holdings: Vec<Holding>,
    /// In the scheduler's units, with one of `pods` for each pod.
    requested: Totals,
}

/// Some pods of one workload.
#[derive(Clone, Copy, Debug)]
pub struct Holding {
    /// An index into the admitted pods.
    pub pod: usize,
    pub count: u64,
    pub tenure: Tenure,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tenure {
    /// By `spec.nodeName`.
    Bound,
    DaemonSet,
}

/// The scheduler counts millicores, and whole units of everything else.
pub fn in_scheduler_units(resource: &str, amount: Quantity) -> Quantity {
    if resource == CPU { amount } else { amount.rounded_up() }
}

impl Holding {
    /// What these pods take of a resource.
    pub fn amount(&self, pod: &Pod, resource: &str) -> Quantity {
        let each = if resource == PODS {
            Quantity::from_units(1)
        } else {
            pod.requests.get(resource).copied().unwrap_or_default()
        };
        in_scheduler_units(resource, each).times(self.count)
    }
}

impl NodeInfo {
    pub fn requested(&self, resource: &str) -> Quantity {
        self.requested.get(resource).copied().unwrap_or_default()
    }

    pub fn add(&mut self, holding: Holding, pod: &Pod) {
        for resource in pod.requests.names().filter(|name| &***name != PODS).chain([&PODS.into()]) {
            let total = self.requested.get_or_insert(resource, Quantity::default);
            *total = *total + holding.amount(pod, resource);
        }
        self.holdings.push(holding);
    }

    /// The node as it would be without one workload's pods.
    pub fn without(&self, workload: usize, pods: &[Pod]) -> Self {
        if self.holdings.iter().all(|holding| holding.pod != workload) {
            return self.clone();
        }
        let mut rest = Self::default();
        self.holdings
            .iter()
            .filter(|holding| holding.pod != workload)
            .for_each(|holding| rest.add(*holding, &pods[holding.pod]));
        rest
    }
}
