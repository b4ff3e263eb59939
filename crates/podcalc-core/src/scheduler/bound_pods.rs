//! The nodes with the pods that are bound to them already. An edit beside a live cluster leaves that as it is.

use std::sync::Arc;

use super::{PlacedBy, PodsOnNode, Scheduler, Snapshot};
use crate::admission::DefaultedPod;
use crate::ids::{NodeId, WorkloadId};
use crate::release::Features;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Binding {
    pub workload: WorkloadId,
    pub node: NodeId,
    pub count: u64,
}

/// Keeps the last snapshot of bound pods between analyses.
#[derive(Debug, Default)]
pub struct BoundPodsMemo(Option<Remembered>);

/// A snapshot with all that [`Snapshot::add_pod`] saw when it was made.
#[derive(Debug)]
struct Remembered {
    bindings: Vec<Binding>,
    /// One for each binding.
    pods: Vec<Arc<DefaultedPod>>,
    features: Features,
    snapshot: Snapshot,
}

impl BoundPodsMemo {
    pub(super) fn snapshot(&mut self, bindings: Vec<Binding>, scheduler: Scheduler<'_>) -> Snapshot {
        self.0.take_if(|remembered| !remembered.is_for(&bindings, scheduler));
        self.0.get_or_insert_with(|| Remembered::new(bindings, scheduler)).snapshot.clone()
    }
}

impl Remembered {
    fn new(bindings: Vec<Binding>, scheduler: Scheduler<'_>) -> Self {
        let mut snapshot = Snapshot::of_empty_nodes(scheduler.nodes.len());
        for &Binding { workload, node, count } in &bindings {
            snapshot.add_pod(node, PodsOnNode { pod: workload, count, placed_by: PlacedBy::Bound }, scheduler);
        }
        let pods = pods_of(&bindings, scheduler).cloned().collect();
        Self { bindings, pods, features: *scheduler.features, snapshot }
    }

    fn is_for(&self, bindings: &[Binding], scheduler: Scheduler<'_>) -> bool {
        self.snapshot.len() == scheduler.nodes.len()
            && self.features == *scheduler.features
            && self.bindings == bindings
            && crate::memo::same_objects(&self.pods, pods_of(bindings, scheduler))
    }
}

fn pods_of<'a>(bindings: &'a [Binding], scheduler: Scheduler<'a>) -> impl Iterator<Item = &'a Arc<DefaultedPod>> {
    bindings.iter().map(move |binding| &scheduler.pods[binding.workload].defaulted)
}
