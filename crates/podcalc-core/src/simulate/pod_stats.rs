//! The readings of one pod, and what is assumed where a reading is missing.

use std::collections::HashMap;

use super::amounts::{from_mebibytes, in_units_of, scaled};
use super::{running_container_index, running_containers};
use crate::admission::Pod;
use crate::model::{Name, PodMetrics, Side};
use crate::options::ContainerUsage;
use crate::pod::{PodResourcesOptions, Total, Totals};
use crate::quantity::{CPU, EPHEMERAL_STORAGE, MEMORY, Quantity};

#[derive(Clone, Debug, Default)]
pub struct PodStats {
    /// The pod's name, if its readings were pasted.
    pub name: Option<Name>,
    /// By the container's index in the spec.
    containers: HashMap<usize, Totals>,
    /// What was read of the whole pod, or of containers that the spec does not have.
    unattributed: Totals,
}

impl PodStats {
    pub fn named(name: Name) -> Self {
        Self { name: Some(name), ..Self::default() }
    }

    pub fn has_reading(&self, resource: &str) -> bool {
        self.unattributed.contains(resource) || self.containers.values().any(|usage| usage.contains(resource))
    }

    pub fn container_reading(&self, container_index: usize, resource: &str) -> Option<Quantity> {
        self.containers.get(&container_index)?.get(resource).copied()
    }

    /// The container's reading, or else its part of a reading of the whole pod, or else its request.
    pub fn container_usage(&self, pod: &Pod, container_index: usize, resource: &str) -> Quantity {
        if let Some(reading) = self.container_reading(container_index, resource) {
            return reading;
        }
        let Some(unattributed) = self.unattributed.get(resource) else {
            return container_request(pod, container_index, resource);
        };
        let mut weights: i128 = 0;
        for (index, _) in running_containers(pod) {
            if self.container_reading(index, resource).is_none() {
                weights = weights.saturating_add(weight(pod, index, resource));
            }
        }
        in_units_of(resource, scaled(unattributed.milli_value(), weight(pod, container_index, resource), weights))
    }

    /// What the whole pod uses. Without any reading, that is its request.
    pub fn pod_usage(&self, pod: &Pod, resource: &str) -> Quantity {
        if !self.has_reading(resource) {
            return running_request(pod, resource);
        }
        let containers = running_containers(pod).map(|(index, _)| index);
        match self.unattributed.get(resource) {
            Some(rest) => *rest + containers.filter_map(|index| self.container_reading(index, resource)).sum(),
            None => containers.map(|index| self.container_usage(pod, index, resource)).sum(),
        }
    }

    /// Takes in pasted metrics. A reading without a container's name is of the whole pod.
    pub fn add_metrics(&mut self, pod: &Pod, metrics: &PodMetrics) {
        let mut of_unknown_containers = Totals::default();
        for (container_name, amounts) in &metrics.containers {
            let usage: Totals = amounts.iter().map(|(resource, amount)| (resource.clone(), amount.quantity)).collect();
            let container_index = match container_name {
                Some(name) => running_container_index(pod, name),
                None => only_container_index(pod),
            };
            if let Some(index) = container_index {
                self.containers.insert(index, usage);
            } else if container_name.is_some() {
                of_unknown_containers.add(&usage, 1);
            } else if self.containers.is_empty() {
                self.unattributed = usage;
            }
        }
        self.unattributed.add(&of_unknown_containers, 1);
    }

    /// Puts the scenario's usage of a container in place of its readings.
    pub fn override_container(&mut self, pod: &Pod, container_index: usize, usage: ContainerUsage) {
        if let Some(millicores) = usage.millicores {
            self.set(pod, container_index, CPU, Quantity::from_milli(millicores.into()));
        }
        if let Some(mebibytes) = usage.memory_mib {
            self.set(pod, container_index, MEMORY, from_mebibytes(mebibytes.into()));
        }
        if let Some(mebibytes) = usage.storage_mib {
            self.set(pod, container_index, EPHEMERAL_STORAGE, from_mebibytes(mebibytes.into()));
        }
    }

    fn set(&mut self, pod: &Pod, container_index: usize, resource: &'static str, amount: Quantity) {
        // The container's part of a reading of the whole pod is taken out, so that it is not counted twice.
        if let Some(unattributed) = self.unattributed.get(resource)
            && self.container_reading(container_index, resource).is_none()
        {
            let rest = *unattributed - self.container_usage(pod, container_index, resource);
            self.unattributed.insert(resource, rest);
        }
        self.containers.entry(container_index).or_default().insert(resource, amount);
    }
}

fn container_request(pod: &Pod, container_index: usize, resource: &str) -> Quantity {
    pod.spec.containers[container_index].resources.quantity(Side::Requests, resource)
}

/// A reading of the whole pod is divided by request. The weight is at least 1, so that containers without
/// requests share it evenly.
fn weight(pod: &Pod, container_index: usize, resource: &str) -> i128 {
    container_request(pod, container_index, resource).milli_value().max(1)
}

/// What the pod requests once its init containers have finished.
fn running_request(pod: &Pod, resource: &str) -> Quantity {
    let request = Total::of(&pod.spec, Side::Requests, resource, PodResourcesOptions::SPEC);
    match &request.pod_level {
        Some(pod_level) => pod_level.quantity,
        None => request.running().unwrap_or_default(),
    }
}

fn only_container_index(pod: &Pod) -> Option<usize> {
    let mut containers = running_containers(pod);
    let (first, _) = containers.next()?;
    if containers.next().is_some() {
        return None;
    }
    Some(first)
}
