//! Tells a new cycle's plugins of the pods that are on the nodes already.
//!
//! Upstream has each plugin go through every node's pods in its own PreFilter. Here one pass serves them all, and visits
//! only the nodes that have a pod which matters.

use super::{CycleState, Handle, WatchedPods};
use crate::ids::{Id, NodeId, WorkloadId};
use crate::order::distinct;
use crate::scheduler::Snapshot;

impl CycleState<'_> {
    pub(super) fn add_existing_pods(&mut self, snapshot: &Snapshot) {
        let mut affecting = self.watched_workloads();
        affecting.retain(|index| {
            let workload = WorkloadId::from_index(*index);
            snapshot.nodes_of(workload).next().is_some() && self.is_affected_by(workload)
        });
        if affecting.is_empty() {
            return;
        }
        let affecting = distinct(affecting.into_iter());
        let mut has_such_pods = vec![false; snapshot.len()];
        for node in affecting.iter().flat_map(|index| snapshot.nodes_of(WorkloadId::from_index(*index))) {
            has_such_pods[node] = true;
        }
        for (node, _) in NodeId::enumerate(has_such_pods).filter(|(_, has_such_pods)| *has_such_pods) {
            for pods in snapshot[node].pods() {
                if affecting.binary_search(&pods.pod.index()).is_ok() {
                    self.run_add_pod(node, pods.pod, pods.count);
                }
            }
        }
    }

    /// The index of each workload that some plugin may watch. Some may come twice.
    fn watched_workloads(&self) -> Vec<usize> {
        let Handle { scheduler, pod, only_filters, .. } = self.handle;
        let watched = self.plugins.iter().map(|plugin| plugin.watched_pods).max().unwrap_or(WatchedPods::Nothing);
        match watched {
            WatchedPods::Nothing => return Vec::new(),
            WatchedPods::All => return (0..scheduler.pods.len()).collect(),
            _ => {}
        }
        let inventory = scheduler.inventory;
        let namespace = inventory.namespaced().get(pod.workload.namespace());
        let far_reaching = inventory.namespaced().far_reaching.get_or_init(|| {
            let of_input = scheduler.pods.iter().take(inventory.workloads.len()).enumerate();
            of_input.filter(|(_, pod)| pod.glance.looks_beyond_its_namespace).map(|(index, _)| index).collect()
        });
        let mut found = far_reaching.clone();
        if watched == WatchedPods::InNamespace {
            found.extend(namespace.workloads.iter().map(|id| id.index()));
            return found;
        }
        if only_filters {
            namespace.find_repelling(pod.labels(), inventory, &mut found);
        } else {
            namespace.find_with_terms(pod.labels(), inventory, &mut found);
        }
        let mut selectors = Vec::new();
        for plugin in &self.plugins {
            plugin.state.watched_selectors(&mut selectors);
        }
        selectors.dedup_by(|next, kept| std::ptr::eq(*next, *kept));
        for selector in selectors {
            namespace.find_selected(selector, inventory, &mut found);
        }
        found
    }

    fn is_affected_by(&self, workload: WorkloadId) -> bool {
        let other = &self.handle.scheduler.pods[workload];
        self.plugins.iter().any(|plugin| plugin.watches_pods() && plugin.state.is_affected_by(other))
    }
}
