//! Matches readings with workloads, and replicas on nodes with readings.

use std::collections::HashMap;

use podcalc_yaml::Span;

use super::{Simulation, running};
use crate::admission::Pod;
use crate::ids::{Id, NodeId, WorkloadId};
use crate::model::{Inventory, Name, PodMetrics, Side, WorkloadKind};
use crate::options::ContainerUsage;
use crate::pod::{PodResourcesOptions, Total, Totals};
use crate::quantity::{CPU, EPHEMERAL_STORAGE, MEMORY, Quantity};
use crate::scheduler::Placement;

/// What one pod uses.
#[derive(Clone, Debug, Default)]
pub struct Sample {
    /// The pod's name, if the reading was pasted.
    pub name: Option<Name>,
    /// By place in the spec.
    containers: HashMap<usize, Totals>,
    /// What was read of the whole pod, or of containers that the spec lacks.
    rest: Totals,
}

impl Sample {
    pub fn of_container(&self, container: usize, resource: &str) -> Option<Quantity> {
        self.containers.get(&container)?.get(resource).copied()
    }

    pub fn has(&self, resource: &str) -> bool {
        self.rest.contains(resource) || self.containers.values().any(|usage| usage.contains(resource))
    }

    /// A container without a reading is taken to use its request, or its part of a reading of the whole pod.
    pub fn or_request(&self, pod: &Pod, container: usize, resource: &str) -> Quantity {
        let request = |index: usize| pod.spec.containers[index].resources.quantity(Side::Requests, resource);
        let unread = || running(pod).map(|(index, _)| index).filter(|at| self.of_container(*at, resource).is_none());
        let part = |whole: &Quantity| {
            let weight = |index| request(index).milli().max(1);
            let sum = unread().map(weight).fold(0, i128::saturating_add);
            in_units_of(resource, super::scaled(whole.milli(), weight(container), sum))
        };
        let read = self.of_container(container, resource);
        read.or_else(|| self.rest.get(resource).map(part)).unwrap_or_else(|| request(container))
    }

    pub fn total(&self, pod: &Pod, resource: &str) -> Quantity {
        if !self.has(resource) {
            let request = Total::of(&pod.spec, Side::Requests, resource, PodResourcesOptions::SPEC);
            return request.pod_level.as_ref().map(|own| own.quantity).or(request.running()).unwrap_or_default();
        }
        match self.rest.get(resource) {
            Some(rest) => *rest + running(pod).filter_map(|(index, _)| self.of_container(index, resource)).sum(),
            None => running(pod).map(|(index, _)| self.or_request(pod, index, resource)).sum(),
        }
    }

    fn add(&mut self, pod: &Pod, metrics: &PodMetrics) {
        let only = Some(running(pod)).and_then(|mut all| all.next().filter(|_| all.next().is_none()));
        let mut rest = Totals::default();
        for (name, usage) in &metrics.containers {
            let usage: Totals = usage.iter().map(|(name, amount)| (name.clone(), amount.quantity)).collect();
            let named = |name: &Name| running(pod).find(|(_, container)| container.name == *name);
            match (name.as_ref().map_or(only, named), name) {
                (Some((index, _)), _) => _ = self.containers.insert(index, usage),
                (None, Some(_)) => rest.add(&usage, 1),
                (None, None) if self.containers.is_empty() => self.rest = usage,
                (None, None) => {}
            }
        }
        self.rest.add(&rest, 1);
    }

    fn set(&mut self, pod: &Pod, container: usize, usage: ContainerUsage) {
        let mebibytes = |mib: u32| Quantity::from_bytes(i128::from(mib) << 20);
        let amounts = [
            (CPU, usage.millicores.map(|millicores| Quantity::from_milli(millicores.into()))),
            (MEMORY, usage.memory_mib.map(mebibytes)),
            (EPHEMERAL_STORAGE, usage.storage_mib.map(mebibytes)),
        ];
        for (resource, amount) in amounts.into_iter().filter_map(|(resource, amount)| Some((resource, amount?))) {
            if let Some(rest) = self.rest.get(resource).filter(|_| self.of_container(container, resource).is_none()) {
                self.rest.insert(resource, *rest - self.or_request(pod, container, resource));
            }
            self.containers.entry(container).or_default().insert(resource, amount);
        }
    }
}

/// Thousandths of a unit as a quantity that is spelled as the resource usually is. Bytes are whole.
pub fn in_units_of(resource: &str, milli: i128) -> Quantity {
    if resource == CPU { Quantity::from_milli(milli) } else { Quantity::from_bytes(milli / 1000) }
}

/// The pasted readings.
#[derive(Debug, Default)]
pub struct Usage {
    own: HashMap<WorkloadId, Vec<Sample>>,
    /// For each controller, the workloads under it that have readings.
    below: HashMap<WorkloadId, Vec<WorkloadId>>,
    /// By node and workload: which reading its first replica there gets.
    first_on_node: HashMap<(NodeId, WorkloadId), u64>,
    /// Readings of pods that no workload accounts for.
    pub unmatched: Vec<(Name, Span)>,
}

impl Usage {
    pub fn new(inventory: &Inventory, pods: &[Pod], placement: &Placement) -> Self {
        let mut usage = Self::default();
        if inventory.metrics.is_empty() {
            return usage;
        }
        let mut by_name: HashMap<&str, Vec<WorkloadId>> = HashMap::new();
        WorkloadId::enumerate(pods)
            .for_each(|(index, pod)| by_name.entry(&pod.workload.meta.name).or_default().push(index));
        let mut places = HashMap::new();
        for metrics in &inventory.metrics {
            let (name, span) = (&metrics.meta.name, metrics.meta.span);
            let Some(workload) = owner(metrics, pods, &by_name) else {
                usage.unmatched.push((name.clone(), span));
                continue;
            };
            let samples = usage.own.entry(workload).or_default();
            let place = *places.entry((workload, name)).or_insert(samples.len());
            if place == samples.len() {
                samples.push(Sample { name: Some(name.clone()), ..Sample::default() });
            }
            samples[place].add(&pods[workload], metrics);
        }
        usage.unmatched.dedup_by(|a, b| a.0 == b.0);
        for workload in WorkloadId::all(pods.len()).filter(|workload| usage.own.contains_key(workload)) {
            for controller in lineage(pods, workload).skip(1) {
                usage.below.entry(controller).or_default().push(workload);
            }
        }
        let mut seen: HashMap<WorkloadId, u64> = HashMap::new();
        for (node, info) in NodeId::enumerate(&placement.after) {
            for holding in info.holdings.iter().filter(|holding| usage.own.contains_key(&holding.pod)) {
                let seen = seen.entry(holding.pod).or_default();
                usage.first_on_node.insert((node, holding.pod), *seen);
                *seen += holding.count;
            }
        }
        usage
    }

    pub fn is_empty(&self) -> bool {
        self.own.is_empty()
    }
}

/// The workload, and then each controller above it.
fn lineage(pods: &[Pod], workload: WorkloadId) -> impl Iterator<Item = WorkloadId> {
    std::iter::successors(Some(workload), |index| pods[*index].count.controller)
}

/// The Pod of that name, or the controller that would have generated it. `kubectl top` may give no namespace.
fn owner(metrics: &PodMetrics, pods: &[Pod], by_name: &HashMap<&str, Vec<WorkloadId>>) -> Option<WorkloadId> {
    let stems = std::iter::successors(Some(&*metrics.meta.name), |name| name.rsplit_once('-').map(|(stem, _)| stem));
    stems.take(3).enumerate().find_map(|(suffixes, stem)| {
        let fits = |index: &WorkloadId| match pods[*index].workload.kind {
            WorkloadKind::Pod => suffixes == 0,
            WorkloadKind::Deployment | WorkloadKind::CronJob | WorkloadKind::Job | WorkloadKind::Custom => true,
            _ => suffixes < 2,
        };
        let candidates = || by_name.get(stem).into_iter().flatten().copied().filter(fits);
        let is_open =
            |index: &WorkloadId| metrics.meta.namespace.is_none() || pods[*index].workload.meta.namespace.is_none();
        let is_same = |index: &WorkloadId| pods[*index].workload.namespace() == metrics.meta.namespace();
        candidates().find(is_same).or_else(|| candidates().find(is_open))
    })
}

/// Some pods on a node that are alike in their spec and their usage.
#[derive(Clone, Debug)]
pub struct PodUsage {
    pub workload: WorkloadId,
    pub copies: u64,
    pub sample: Sample,
}

impl Simulation<'_> {
    /// The key of a container in the scenario's `usage`.
    pub fn usage_key(self, workload: WorkloadId, container: usize) -> String {
        let pod = self.pod(workload);
        format!("{}/{}/{}", pod.workload.namespace(), pod.workload.name(), pod.spec.containers[container].name)
    }

    fn with_scenario(self, workload: WorkloadId, mut sample: Sample) -> Sample {
        let (pod, usage) = (self.pod(workload), &self.load().usage);
        for (index, container) in running(pod).filter(|_| !usage.is_empty()) {
            let owners: Vec<WorkloadId> = lineage(self.scheduler.pods, workload).collect();
            for owner in owners.into_iter().rev() {
                let namesake = running(self.pod(owner)).find(|(_, other)| other.name == container.name);
                if let Some(set) = namesake.and_then(|(at, _)| usage.get(&self.usage_key(owner, at))) {
                    sample.set(pod, index, *set);
                }
            }
        }
        sample
    }

    /// A reading for each of a workload's pods that has one, with the workload whose spec it follows.
    /// With none pasted, one without a name stands for every replica.
    pub fn samples(self, workload: WorkloadId) -> Vec<(WorkloadId, Sample)> {
        let holders = [workload].into_iter().chain(self.usage.below.get(&workload).into_iter().flatten().copied());
        let own =
            |holder| self.usage.own.get(&holder).into_iter().flatten().map(move |sample| (holder, sample.clone()));
        let mut samples: Vec<_> = holders.flat_map(own).collect();
        if samples.is_empty() {
            samples.push((workload, Sample::default()));
        }
        samples.into_iter().map(|(holder, sample)| (holder, self.with_scenario(holder, sample))).collect()
    }

    /// Every pod on a node once all are placed. A controller's readings go to its replicas in turn.
    pub fn tenants(self, node: NodeId) -> Vec<PodUsage> {
        let mut tenants = Vec::new();
        for holding in &self.placement.after[node].holdings {
            let (workload, count) = (holding.pod, holding.count);
            let samples = self.usage.own.get(&workload).map_or(&[][..], Vec::as_slice);
            let first = self.usage.first_on_node.get(&(node, workload)).copied().unwrap_or(0);
            let kinds = count.min(samples.len() as u64).max(1);
            for turn in 0..kinds {
                let sample = samples.get(((first + turn) % (samples.len() as u64).max(1)) as usize);
                let sample = self.with_scenario(workload, sample.cloned().unwrap_or_default());
                tenants.push(PodUsage { workload, copies: (count - turn).div_ceil(kinds), sample });
            }
        }
        tenants
    }

    pub fn tenant_name(self, tenant: &PodUsage) -> String {
        tenant.sample.name.as_deref().map_or_else(|| self.pod(tenant.workload).workload.name(), String::from)
    }
}
