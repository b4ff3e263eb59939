//! Matches pasted readings, from `kubectl top pod` or PodMetrics, with the workloads in the input.

use std::collections::HashMap;

use podcalc_yaml::Span;

use super::pod_stats::PodStats;
use super::with_controllers;
use crate::admission::Pod;
use crate::ids::{Id, NodeId, WorkloadId};
use crate::model::{Inventory, Meta, Name, WorkloadKind};
use crate::objects::{Controllers, possible_makers};
use crate::scheduler::Placement;

/// The pasted readings.
#[derive(Debug, Default)]
pub struct Usage {
    /// One entry for each pod that was read, under the workload whose spec the pod has.
    stats: HashMap<WorkloadId, Vec<PodStats>>,
    /// For each controller, the workloads under it that have readings.
    read_dependents: HashMap<WorkloadId, Vec<WorkloadId>>,
    /// How many of the workload's replicas are on the nodes before this one.
    replicas_before: HashMap<(NodeId, WorkloadId), u64>,
    /// The pods that were read, and that no workload accounts for.
    pub unmatched: Vec<UnmatchedPod>,
}

#[derive(Debug)]
pub struct UnmatchedPod {
    pub name: Name,
    pub span: Span,
}

impl Usage {
    pub fn new(inventory: &Inventory, pods: &[Pod], placement: &Placement) -> Self {
        let mut usage = Self::default();
        if inventory.metrics.is_empty() {
            return usage;
        }
        usage.match_metrics(inventory, pods);
        usage.link_controllers(pods);
        usage.number_replicas(placement);
        usage
    }

    pub fn is_empty(&self) -> bool {
        self.stats.is_empty()
    }

    /// Whether a reading was pasted for a pod of the workload, or of a workload under it.
    pub fn covers(&self, workload: WorkloadId) -> bool {
        self.stats.contains_key(&workload) || self.read_dependents.contains_key(&workload)
    }

    pub(super) fn stats(&self, workload: WorkloadId) -> &[PodStats] {
        self.stats.get(&workload).map_or(&[], Vec::as_slice)
    }

    pub(super) fn read_dependents(&self, workload: WorkloadId) -> &[WorkloadId] {
        self.read_dependents.get(&workload).map_or(&[], Vec::as_slice)
    }

    pub(super) fn replicas_before(&self, node: NodeId, workload: WorkloadId) -> u64 {
        self.replicas_before.get(&(node, workload)).copied().unwrap_or(0)
    }

    fn match_metrics(&mut self, inventory: &Inventory, pods: &[Pod]) {
        let matcher = Matcher::new(inventory);
        // One pod can be read several times, such as once for each of its containers.
        let mut stats_indexes = HashMap::new();
        for metrics in &inventory.metrics {
            let name = &metrics.meta.name;
            let Some(workload) = matcher.find(&metrics.meta) else {
                self.unmatched.push(UnmatchedPod { name: name.clone(), span: metrics.meta.span });
                continue;
            };
            let stats = self.stats.entry(workload).or_default();
            let index = *stats_indexes.entry((workload, name)).or_insert(stats.len());
            if index == stats.len() {
                stats.push(PodStats::named(name.clone()));
            }
            stats[index].add_metrics(&pods[workload], metrics);
        }
        self.unmatched.dedup_by(|a, b| a.name == b.name);
    }

    fn link_controllers(&mut self, pods: &[Pod]) {
        for workload in WorkloadId::all(pods.len()) {
            if !self.stats.contains_key(&workload) {
                continue;
            }
            for controller in with_controllers(pods, workload).skip(1) {
                self.read_dependents.entry(controller).or_default().push(workload);
            }
        }
    }

    fn number_replicas(&mut self, placement: &Placement) {
        let mut replicas_seen: HashMap<WorkloadId, u64> = HashMap::new();
        for (node, info) in NodeId::enumerate(&placement.after) {
            for pods in info.pods() {
                if !self.stats.contains_key(&pods.pod) {
                    continue;
                }
                let seen = replicas_seen.entry(pods.pod).or_default();
                self.replicas_before.insert((node, pods.pod), *seen);
                *seen += pods.count;
            }
        }
    }
}

/// Finds the workload that a reading is of, by the pod's name.
struct Matcher<'a> {
    pods_by_name: HashMap<&'a str, Vec<WorkloadId>>,
    controllers: Controllers<'a>,
    /// The namespaces that have a controller, by its name.
    namespaces: HashMap<&'a str, Vec<&'a str>>,
    inventory: &'a Inventory,
}

impl<'a> Matcher<'a> {
    fn new(inventory: &'a Inventory) -> Self {
        let mut pods_by_name: HashMap<&str, Vec<WorkloadId>> = HashMap::new();
        let mut namespaces: HashMap<&str, Vec<&str>> = HashMap::new();
        for (id, workload) in WorkloadId::enumerate(&inventory.workloads) {
            if workload.kind == WorkloadKind::Pod {
                pods_by_name.entry(&workload.meta.name).or_default().push(id);
            } else {
                namespaces.entry(&workload.meta.name).or_default().push(workload.namespace());
            }
        }
        Self { pods_by_name, controllers: Controllers::new(inventory), namespaces, inventory }
    }

    /// The Pod of that name, or else the controller that could have generated the name.
    ///
    /// One in the same namespace is preferred. But `kubectl top` and manifests often give no namespace, and then any
    /// namespace will do.
    fn find(&self, reading: &Meta) -> Option<WorkloadId> {
        let mut candidates = self.pods_by_name.get(&*reading.name).cloned().unwrap_or_default();
        candidates.extend(self.controllers.makers_of_pod(reading.namespace(), &reading.name));
        let workload = |id: &WorkloadId| &self.inventory.workloads[*id];
        if let Some(found) = candidates.iter().find(|id| workload(id).namespace() == reading.namespace()) {
            return Some(*found);
        }
        for namespace in possible_makers(&reading.name).filter_map(|name| self.namespaces.get(name)).flatten() {
            candidates.extend(self.controllers.makers_of_pod(namespace, &reading.name));
        }
        candidates.into_iter().find(|id| reading.namespace.is_none() || workload(id).meta.namespace.is_none())
    }
}
