//! A workload's pod among all the others: how many of it there are, and how many are admitted.

use std::iter::successors;
use std::ops::Deref;
use std::sync::Arc;

use super::{DefaultedPod, Glance, StatusCause};
use crate::ids::WorkloadId;
use crate::model::{Idle, Inventory, Labels, Workload, WorkloadKind};
use crate::workload::ReplicaCounts;

/// A [`DefaultedPod`] with everything about it that depends on the rest of the input.
#[derive(Debug)]
pub struct Pod {
    pub defaulted: Arc<DefaultedPod>,
    pub glance: Glance,
    /// A row of `kubectl describe node` shows no labels, so it takes those of this controller.
    labels_from: Option<Arc<Workload>>,
    pub count: ReplicaCounts,
    /// Why even the first replica is refused.
    pub errors: Vec<StatusCause>,
    /// If those are only for want of a class that was not pasted: why it is refused even with that class.
    later_errors: Vec<StatusCause>,
    /// Nothing refuses the pod, except perhaps a quota or the want of a class that was not pasted.
    pub is_valid: bool,
    /// How many of the new pods are admitted, assuming that the cluster has any class that they name.
    pub admitted: u64,
    /// How many of its pods go again: an update deletes them, or the kubelet fails them.
    pub deleted: u64,
    /// Its pods are left over from an update that did not complete.
    pub is_outdated: bool,
    /// How many of the admitted pods cannot start, because a quota refuses the claim of an ephemeral volume.
    pub without_claims: u64,
    /// Why the next replica is refused, when a quota admits only some of them.
    pub out_of_quota: Option<Box<StatusCause>>,
    /// How many more replicas the quotas hold once everything is admitted. A replica is charged its pod and its claims.
    ///
    /// It is `None` if some of the desired replicas are refused already, and `u64::MAX` if no quota bounds it.
    pub replica_headroom: Option<u64>,
    /// The same for the surge pods of a rollout, which bring no claims of their own.
    pub surge_headroom: Option<u64>,
}

impl Deref for Pod {
    type Target = DefaultedPod;

    fn deref(&self) -> &DefaultedPod {
        &self.defaulted
    }
}

impl Pod {
    /// The pod before any quota has seen it.
    pub fn new(defaulted: Arc<DefaultedPod>, count: ReplicaCounts, inventory: &Inventory) -> Self {
        let glance = Glance::of(&defaulted);
        Self::with_glance(defaulted, glance, count, inventory)
    }

    pub(super) fn with_glance(
        defaulted: Arc<DefaultedPod>,
        glance: Glance,
        count: ReplicaCounts,
        inventory: &Inventory,
    ) -> Self {
        let labels_from = count.controller.filter(|_| glance.lacks_labels);
        // Only the object itself is validated until it makes a pod.
        let has_errors =
            glance.has_errors && (defaulted.is_template_refused || makes_pods(&defaulted.workload, &count, inventory));
        Self {
            glance,
            labels_from: labels_from.map(|controller| inventory.workloads[controller].clone()),
            count,
            errors: if has_errors { defaulted.errors.clone() } else { Vec::new() },
            later_errors: if has_errors { defaulted.errors_given_classes.clone() } else { Vec::new() },
            is_valid: glance.is_valid_given_classes,
            admitted: 0,
            deleted: 0,
            is_outdated: false,
            without_claims: 0,
            out_of_quota: None,
            replica_headroom: None,
            surge_headroom: None,
            defaulted,
        }
    }

    /// For a pod whose controller is itself refused.
    pub(super) fn refuse(&mut self, errors: Vec<StatusCause>) {
        self.errors = errors;
        self.is_valid = false;
    }

    /// Adds to its [`Self::refusals`].
    pub(super) fn add_refusal(&mut self, error: Option<StatusCause>) {
        let refusals = if self.needs_class() { &mut self.later_errors } else { &mut self.errors };
        refusals.extend(error);
    }

    /// How many pods this workload has in the cluster, without those that are workloads of the input themselves.
    ///
    /// Summed over all workloads, this counts each unfinished pod once.
    pub fn own_pods(&self) -> u64 {
        if self.glance.is_finished { 0 } else { (self.count.running + self.admitted).saturating_sub(self.deleted) }
    }

    pub fn labels(&self) -> &Labels {
        &self.labels_from.as_ref().unwrap_or(&self.workload).labels
    }

    /// How many of the desired replicas exist or are admitted.
    pub fn admitted_replicas(&self) -> u64 {
        if self.errors.is_empty() { self.count.existing() + self.admitted } else { 0 }
    }

    /// The same, if the cluster has any class that the pod names.
    pub fn replicas_given_classes(&self) -> u64 {
        if self.refusals().is_empty() { self.count.existing() + self.admitted } else { 0 }
    }

    pub fn needs_class(&self) -> bool {
        self.errors.first().is_some_and(|error| error.missing_class.is_some())
    }

    /// Why even the first replica is refused, if the cluster has any class that it names.
    pub fn refusals(&self) -> &[StatusCause] {
        if self.needs_class() { &self.later_errors } else { &self.errors }
    }

    /// How many of the new pods the API server refuses, other than for want of a class that was not pasted.
    pub fn refused_pods(&self) -> u64 {
        let is_refused = !self.refusals().is_empty() || !self.is_valid || self.out_of_quota.is_some();
        if is_refused { self.count.new_pods().saturating_sub(self.admitted) } else { 0 }
    }

    /// How many of the new pods hold quota. Those that wait for a class that was not pasted hold none.
    pub fn charged_new_pods(&self) -> u64 {
        if self.errors.is_empty() || self.count.replaced.is_some() { self.admitted } else { 0 }
    }
}

/// The workload, and then each controller above it: a Pod, its ReplicaSet, its Deployment.
pub fn with_controllers(pods: &[Pod], workload: WorkloadId) -> impl Iterator<Item = WorkloadId> {
    successors(Some(workload), |workload| pods[*workload].count.controller)
}

/// The topmost pasted controller of a workload, or the workload itself if it has none.
pub fn top_controller(pods: &[Pod], workload: WorkloadId) -> WorkloadId {
    with_controllers(pods, workload).last().unwrap_or(workload)
}

fn makes_pods(workload: &Workload, count: &ReplicaCounts, inventory: &Inventory) -> bool {
    let is_scaled_from_zero = count.autoscaler.is_some_and(|index| inventory.autoscalers[index].scales_from_zero());
    count.desired > 0
        || workload.occasional_pods > 0
        || workload.idle == Some(Idle::HelmHook)
        || is_scaled_from_zero
        || (workload.kind == WorkloadKind::DaemonSet && inventory.nodes.is_empty())
}
