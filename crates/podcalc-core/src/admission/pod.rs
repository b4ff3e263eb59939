//! A workload's pod among all the others: how many there are, and how many get in.

use std::ops::Deref;
use std::sync::Arc;

use super::{DefaultedPod, StatusCause};
use crate::model::{Detail, Inventory, Labels, Workload};
use crate::workload::{Pace, ReplicaCounts, Rollout};

#[derive(Debug)]
pub struct Pod {
    pub stored: Arc<DefaultedPod>,
    /// The workload whose labels it has: its controller, if only its totals are known, and otherwise itself.
    labelled_as: Arc<Workload>,
    pub count: ReplicaCounts,
    /// Why its first pod is refused.
    pub errors: Vec<StatusCause>,
    /// Nothing stands in its way but quota, or a class that was not pasted.
    pub is_valid: bool,
    /// How many of its new pods get in, given any class that it names.
    pub admitted: u64,
    /// Why the pod after those does not.
    pub out_of_quota: Option<StatusCause>,
    /// How many more would get in once everything else has, if all of its own do.
    pub spare: Option<u64>,
}

impl Deref for Pod {
    type Target = DefaultedPod;

    fn deref(&self) -> &DefaultedPod {
        &self.stored
    }
}

impl Pod {
    pub fn new(stored: Arc<DefaultedPod>, count: ReplicaCounts, inventory: &Inventory) -> Self {
        let controller = count.controller.filter(|_| stored.workload.meta.detail == Detail::Totals);
        Self {
            labelled_as: controller.map_or(&stored.workload, |index| &inventory.workloads[index]).clone(),
            count,
            errors: stored.refusals.clone(),
            is_valid: stored.lacks_only_classes,
            admitted: 0,
            out_of_quota: None,
            spare: None,
            stored,
        }
    }

    pub(super) fn refuse(&mut self, causes: Vec<StatusCause>) {
        self.errors = causes;
        self.is_valid = false;
    }

    /// The pods that it brings to the cluster beyond those that other workloads stand for.
    pub fn added(&self) -> u64 {
        if self.workload.status.finished { 0 } else { self.count.running + self.admitted }
    }

    pub fn labels(&self) -> &Labels {
        &self.labelled_as.labels
    }

    pub fn admitted_replicas(&self) -> u64 {
        if self.errors.is_empty() { self.count.pasted + self.count.running + self.admitted } else { 0 }
    }

    pub fn rollout(&self) -> Option<(Rollout, Pace)> {
        Rollout::of(&self.workload, self.count.desired).map(|rollout| (rollout, rollout.pace(self.spare)))
    }
}
