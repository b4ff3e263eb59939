//! Finds the workloads in the input that an owner reference or an autoscaler's target names.

use std::collections::HashMap;

use crate::ids::{Id, WorkloadId};
use crate::model::{Detail, Inventory, Workload, WorkloadKind};

/// The kinds that make pods directly, in the order in which they are tried for a pod whose owner is not known.
const POD_OWNER_KINDS: [&str; 5] = ["ReplicaSet", "DaemonSet", "StatefulSet", "Job", "ReplicationController"];

/// Each kind that is usually made by a controller, with that controller's kind.
const MADE_BY: [(&str, &str); 3] = [("ReplicaSet", "Deployment"), ("ReplicaSet", "Rollout"), ("Job", "CronJob")];

#[derive(PartialEq, Eq, Hash)]
struct ObjectKey<'a> {
    namespace: &'a str,
    kind: &'a str,
    name: &'a str,
}

/// Every workload but the Pods, by the object that it was read from.
pub(super) struct Controllers<'a>(HashMap<ObjectKey<'a>, Vec<WorkloadId>>);

impl<'a> Controllers<'a> {
    pub(super) fn new(inventory: &'a Inventory) -> Self {
        let mut by_key: HashMap<_, Vec<_>> = HashMap::new();
        for (id, workload) in WorkloadId::enumerate(&inventory.workloads) {
            if workload.kind != WorkloadKind::Pod {
                let key =
                    ObjectKey { namespace: workload.namespace(), kind: &workload.kind_name, name: &workload.meta.name };
                by_key.entry(key).or_default().push(id);
            }
        }
        Self(by_key)
    }

    /// The workloads of one object. A custom resource has one for each of its pod templates.
    pub(super) fn named(&self, namespace: &'a str, kind: &'a str, name: &'a str) -> &[WorkloadId] {
        self.0.get(&ObjectKey { namespace, kind, name }).map_or(&[], Vec::as_slice)
    }

    /// The workloads of the nearest object in the input that controls this workload.
    pub(super) fn of(&self, workload: &'a Workload) -> &[WorkloadId] {
        let namespace = workload.namespace();
        if let Some((kind, name)) = &workload.meta.owner {
            return self.nearest(namespace, &[kind], name);
        }
        // A row of `kubectl describe node` has no owner reference, so the pod's name is all there is to go by.
        if workload.meta.detail == Detail::Totals {
            return self.nearest(namespace, &POD_OWNER_KINDS, without_suffix(&workload.meta.name));
        }
        &[]
    }

    /// The owner itself, or if it was not pasted, the controller that made it.
    fn nearest(&self, namespace: &'a str, owner_kinds: &[&'a str], owner_name: &'a str) -> &[WorkloadId] {
        for kind in owner_kinds {
            let found = self.named(namespace, kind, owner_name);
            if !found.is_empty() {
                return found;
            }
        }
        for (owner_kind, controller_kind) in MADE_BY {
            if !owner_kinds.contains(&owner_kind) {
                continue;
            }
            let found = self.named(namespace, controller_kind, without_suffix(owner_name));
            if !found.is_empty() {
                return found;
            }
        }
        &[]
    }
}

/// A controller names what it makes after itself: `web` makes `web-7d4b9c`.
fn without_suffix(name: &str) -> &str {
    name.rsplit_once('-').map_or("", |(stem, _)| stem)
}

/// A workload can only be controlled by one of a higher rank, so owner references never form a cycle.
pub(super) fn owner_rank(kind: WorkloadKind) -> u8 {
    match kind {
        WorkloadKind::Pod => 0,
        WorkloadKind::ReplicaSet
        | WorkloadKind::Job
        | WorkloadKind::ReplicationController
        | WorkloadKind::StatefulSet => 1,
        WorkloadKind::Deployment | WorkloadKind::DaemonSet | WorkloadKind::CronJob | WorkloadKind::PodTemplate => 2,
        WorkloadKind::Custom => 3,
    }
}
