//! What a rollout does to the quotas of its namespace, pod by pod.

use super::{QuotaStatuses, Usage};
use crate::admission::{Pod, StatusCause};
use crate::model::{Amount, Name};
use crate::quantity::Quantity;

const REPLICA_SETS: &str = "count/replicasets.apps";

/// What a new pod is charged for.
#[derive(Clone, Copy)]
pub enum PodCharge {
    /// The pod, and the claims of its ephemeral volumes.
    Pod,
    /// Those, and the claims of one more replica of a StatefulSet.
    Replica,
}

/// A key of `spec.hard` that is too low.
#[derive(Clone, Debug)]
pub struct QuotaNeed {
    pub quota: Name,
    pub key: Name,
    pub hard: Amount,
    pub needed: Quantity,
}

impl QuotaStatuses {
    /// Charges as many of these pods as there is room for. Gives their number, and the error for the next one.
    pub fn admit_up_to(&mut self, pod: &Pod, wanted: u64, charge: PodCharge) -> (u64, Option<StatusCause>) {
        if wanted == 0 || self.all.is_empty() {
            return (wanted, None);
        }
        if let Some(error) = self.check_constraints(pod) {
            return (0, Some(error));
        }
        let charges = match charge {
            PodCharge::Pod => self.surge_charges(pod),
            PodCharge::Replica => self.replica_charges(pod),
        };
        let admitted = if self.is_enforcing { self.room(&charges).min(wanted) } else { wanted };
        self.charge(&charges, admitted);
        (admitted, if admitted < wanted { self.check_request(&charges, pod.workload.meta.span) } else { None })
    }

    /// Charges the ReplicaSet that a Deployment makes for a new template, or gives the error that refuses it.
    pub fn admit_replica_set(&mut self, deployment: &Pod) -> Option<StatusCause> {
        let one: Usage = [(REPLICA_SETS.into(), Quantity::from_units(1))].into_iter().collect();
        for status in self.all.iter_mut().filter(|status| status.covers_other_objects()) {
            // The old template has a ReplicaSet, whether or not that was pasted.
            if status.used(REPLICA_SETS).is_zero() {
                status.charge(&one, 1);
            }
            if let Some(error) = status.exceeded(&one, deployment.workload.meta.span) {
                return Some(error);
            }
            status.charge(&one, 1);
        }
        None
    }

    /// From now on every pod is admitted, so that [`Self::needs`] can say what the quotas would have to be.
    pub fn stop_enforcing(&mut self) {
        self.is_enforcing = false;
        for status in &mut self.all {
            status.forget_peak();
        }
    }

    /// Each key that a charge has taken beyond its bound.
    pub fn needs(&self) -> Vec<QuotaNeed> {
        let mut needs = Vec::new();
        for status in &self.all {
            for (key, hard) in status.quota.hard.iter().filter(|(key, hard)| status.peak(key) > hard.quantity) {
                let quota = status.quota.meta.name.clone();
                needs.push(QuotaNeed { quota, key: key.clone(), hard: hard.clone(), needed: status.peak(key) });
            }
        }
        needs
    }
}
