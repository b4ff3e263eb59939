//! Matches pasted readings, from `kubectl top pod` or PodMetrics, with the workloads in the input.

use std::collections::HashMap;

use podcalc_yaml::Span;

use super::pod_stats::PodStats;
use super::with_controllers;
use crate::admission::Pod;
use crate::ids::{Id, NodeId, WorkloadId};
use crate::model::{Inventory, Name, PodMetrics, WorkloadKind};
use crate::scheduler::Placement;

/// A Deployment's pod has two suffixes, as in `web-6b7f9c5d4f-2xk8b`, and no pod has more.
const MOST_NAME_SUFFIXES: usize = 2;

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
        let mut workloads_by_name: HashMap<&str, Vec<WorkloadId>> = HashMap::new();
        for (workload, pod) in WorkloadId::enumerate(pods) {
            workloads_by_name.entry(&pod.workload.meta.name).or_default().push(workload);
        }
        // One pod can be read several times, such as once for each of its containers.
        let mut stats_indexes = HashMap::new();
        for metrics in &inventory.metrics {
            let name = &metrics.meta.name;
            let Some(workload) = find_workload(metrics, pods, &workloads_by_name) else {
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

/// The Pod of that name, or else the controller that would have generated the name.
fn find_workload(
    metrics: &PodMetrics,
    pods: &[Pod],
    workloads_by_name: &HashMap<&str, Vec<WorkloadId>>,
) -> Option<WorkloadId> {
    let mut stem = &*metrics.meta.name;
    for suffixes in 0..=MOST_NAME_SUFFIXES {
        if let Some(namesakes) = workloads_by_name.get(stem)
            && let Some(workload) = choose_by_namespace(metrics, pods, namesakes, suffixes)
        {
            return Some(workload);
        }
        (stem, _) = stem.rsplit_once('-')?;
    }
    None
}

/// A workload in the same namespace is preferred. But `kubectl top` and manifests often give no namespace, and
/// then any namespace will do.
fn choose_by_namespace(
    metrics: &PodMetrics,
    pods: &[Pod],
    namesakes: &[WorkloadId],
    suffixes: usize,
) -> Option<WorkloadId> {
    let mut fallback = None;
    for &candidate in namesakes {
        let workload = &pods[candidate].workload;
        if suffixes > most_name_suffixes(workload.kind) {
            continue;
        }
        if workload.namespace() == metrics.meta.namespace() {
            return Some(candidate);
        }
        if metrics.meta.namespace.is_none() || workload.meta.namespace.is_none() {
            fallback = fallback.or(Some(candidate));
        }
    }
    fallback
}

/// How many suffixes a pod's name can have after the name of a workload of this kind.
fn most_name_suffixes(kind: WorkloadKind) -> usize {
    match kind {
        WorkloadKind::Pod => 0,
        WorkloadKind::Deployment | WorkloadKind::CronJob | WorkloadKind::Job | WorkloadKind::Custom => {
            MOST_NAME_SUFFIXES
        }
        _ => 1,
    }
}
