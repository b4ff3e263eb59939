//! How many more pods the quotas hold, and which of their keys set that number.

use super::controller::Charge;
use super::{QuotaStatus, QuotaStatuses};
use crate::admission::Pod;
use crate::model::{Amount, Name};
use crate::quantity::Quantity;

/// One key of a quota's `spec.hard`, against what one pod or other object costs.
pub struct Bound<'a> {
    pub status: &'a QuotaStatus,
    pub key: &'a Name,
    pub hard: &'a Amount,
    pub charge: Quantity,
    /// How many more times the charge fits.
    pub room: u64,
}

impl<'a> Bound<'a> {
    /// `None` if nothing is charged. A key that is already over its bound does not refuse what adds nothing to it.
    pub(super) fn new(status: &'a QuotaStatus, key: &'a Name, hard: &'a Amount, charge: Quantity) -> Option<Self> {
        if !charge.is_positive() {
            return None;
        }
        let free = hard.quantity - status.used(key);
        let room = u64::try_from(free.milli_value().max(0) / charge.milli_value()).unwrap_or(u64::MAX);
        Some(Self { status, key, hard, charge, room })
    }

    /// What `hard` would have to be for this many more pods.
    pub fn needed_for(&self, pods: u64) -> Quantity {
        self.status.used(self.key) + self.charge.times(pods)
    }
}

impl QuotaStatuses {
    /// Every bound that one more replica would be charged against, for its claims and its pod.
    pub fn replica_bounds(&self, pod: &Pod) -> Vec<Bound<'_>> {
        self.bounds_of(&self.replica_charges(pod))
    }

    /// Every bound that a surge pod of a rollout would be charged against.
    pub fn surge_bounds(&self, pod: &Pod) -> Vec<Bound<'_>> {
        self.bounds_of(&self.surge_charges(pod))
    }

    fn bounds_of(&self, charges: &[Charge]) -> Vec<Bound<'_>> {
        let mut bounds = Vec::new();
        for charge in charges {
            bounds.extend(self.charged_by(charge).bounds(&charge.usage));
        }
        bounds
    }

    /// How many more times all of these charges fit. It is `u64::MAX` if nothing bounds them.
    pub(super) fn room(&self, charges: &[Charge]) -> u64 {
        self.bounds_of(charges).iter().map(|bound| bound.room).min().unwrap_or(u64::MAX)
    }

    pub(in crate::admission) fn replica_headroom(&self, pod: &Pod) -> Option<u64> {
        self.headroom(pod, &self.replica_charges(pod))
    }

    pub(in crate::admission) fn surge_headroom(&self, pod: &Pod) -> Option<u64> {
        self.headroom(pod, &self.surge_charges(pod))
    }

    fn headroom(&self, pod: &Pod, charges: &[Charge]) -> Option<u64> {
        if !pod.is_valid || pod.admitted < pod.count.new_pods() || self.check_constraints(pod).is_some() {
            return None;
        }
        let room = self.room(charges);
        if room == u64::MAX {
            return Some(u64::MAX);
        }
        // Pods that wait for a class hold no quota yet, but they will before any further replica does.
        let waiting = pod.admitted - pod.charged_new_pods();
        Some(room.saturating_sub(waiting))
    }
}
