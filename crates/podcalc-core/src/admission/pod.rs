//! A workload's pod among all the others: how many there are, and how many get in.

use std::ops::Deref;
use std::sync::Arc;

use super::{DefaultedPod, StatusCause};
use crate::model::{Detail, Inventory, Labels, Workload};
use crate::workload::{Pace, ReplicaCounts, Rollout};

#[derive(Debug)]
pub struct Pod {
    pub defaulted: Arc<DefaultedPod>,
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
    /// How many more replicas the quotas hold once everything is admitted. A replica is charged its pod and its claims.
    ///
    /// It is `None` if some of the desired replicas are refused already, and `u64::MAX` if no quota bounds it.
    pub replica_headroom: Option<u64>,
    /// The same for the surge pods of a rollout, which bring no claims of their own.
    pub surge_headroom: Option<u64>,
    pub spare: Option<u64>,        // OLD NAME
    pub stored: Arc<DefaultedPod>, // OLD NAME
}

impl Deref for Pod {
    type Target = DefaultedPod;

    fn deref(&self) -> &DefaultedPod {
        &self.defaulted
    }
}

impl Pod {
    pub fn new(defaulted: Arc<DefaultedPod>, count: ReplicaCounts, inventory: &Inventory) -> Self {
        let controller = count.controller.filter(|_| defaulted.workload.meta.detail == Detail::Totals);
        Self {
            labelled_as: controller.map_or(&defaulted.workload, |index| &inventory.workloads[index]).clone(),
            count,
            errors: defaulted.refusals.clone(),
            is_valid: defaulted.lacks_only_classes,
            admitted: 0,
            out_of_quota: None,
            replica_headroom: None,
            surge_headroom: None,
            spare: None,               // OLD NAME
            stored: defaulted.clone(), // OLD NAME
            defaulted,
        }
    }

    pub(super) fn refuse(&mut self, causes: Vec<StatusCause>) {
        self.errors = causes;
        self.is_valid = false;
    }

    /// The pods that it brings to the cluster beyond those that other workloads stand for.
    pub fn own_pods(&self) -> u64 {
        if self.workload.status.finished { 0 } else { self.count.running + self.admitted }
    }

    // OLD NAME
    pub fn added(&self) -> u64 {
        self.own_pods()
    }

    pub fn labels(&self) -> &Labels {
        &self.labelled_as.labels
    }

    pub fn admitted_replicas(&self) -> u64 {
        if self.errors.is_empty() { self.count.pasted + self.count.running + self.admitted } else { 0 }
    }

    pub fn rollout(&self) -> Option<(Rollout, Pace)> {
        Rollout::of(&self.workload, self.count.desired).map(|rollout| (rollout, rollout.pace(self.surge_headroom)))
    }
}
