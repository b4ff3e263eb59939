//! Each ResourceQuota against what the input would take of it, and what that means for a workload's rollout.

use super::{Facts, Verdict};
use crate::admission::quota::QuotaStatus;
use crate::admission::{ClassKind, Pod};
use crate::ids::WorkloadId;
use crate::model::{Amount, Name};
use crate::quantity::{CPU, MEMORY, Quantity};
use crate::rollout::Pace;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DemandKind {
    /// Every replica, if none were refused.
    Steady,
    /// The same with every workload rolling at once.
    RolloutPeak,
    /// The same with every autoscaler at its maximum.
    Autoscaled,
}

pub struct QuotaUsage<'a> {
    /// Sorted by key.
    pub keys: Vec<KeyDemand<'a>>,
    /// Some workload that the quota covers has an autoscaler with room to grow.
    pub has_autoscaler: bool,
}

/// One key of `spec.hard`.
pub struct KeyDemand<'a> {
    pub key: &'a Name,
    pub hard: &'a Amount,
    /// By what is admitted.
    pub used: Quantity,
    steady: Quantity,
    rollout_peak: Quantity,
    autoscaled: Quantity,
}

impl DemandKind {
    pub const ALL: [Self; 3] = [Self::Steady, Self::RolloutPeak, Self::Autoscaled];
}

impl KeyDemand<'_> {
    pub fn demand(&self, kind: DemandKind) -> Quantity {
        match kind {
            DemandKind::Steady => self.steady,
            DemandKind::RolloutPeak => self.rollout_peak,
            DemandKind::Autoscaled => self.autoscaled,
        }
    }

    pub fn is_exceeded_by(&self, kind: DemandKind) -> bool {
        self.demand(kind) > self.hard.quantity
    }
}

impl<'a> QuotaUsage<'a> {
    pub fn of(facts: &Facts, status: &'a QuotaStatus) -> Self {
        let demand = facts.admission.quotas.demand(status, facts.pods(), &facts.inventory);
        let autoscaled = demand.autoscaled.as_ref().unwrap_or(&demand.steady);
        let mut keys = Vec::new();
        for (key, hard) in status.quota.hard.iter() {
            keys.push(KeyDemand {
                key,
                hard,
                used: status.used(key),
                steady: demand.steady.amount(key),
                rollout_peak: demand.rollout.amount(key),
                autoscaled: autoscaled.amount(key),
            });
        }
        Self { keys, has_autoscaler: demand.autoscaled.is_some() }
    }

    /// The first kind of demand that the quota does not hold. `None` if it is large enough.
    pub fn exceeded_by(&self) -> Option<DemandKind> {
        DemandKind::ALL.into_iter().find(|kind| self.keys.iter().any(|key| key.is_exceeded_by(*kind)))
    }
}

/// What a quota would be charged beyond its demand.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Uncounted {
    RefusedPods,
    /// That of a RuntimeClass which was not pasted.
    Overhead,
    /// The quota bounds a StorageClass, and the input does not show whether that is the default one.
    ClaimsOfDefaultClass,
}

impl Uncounted {
    pub fn of(facts: &Facts, status: &QuotaStatus) -> Option<Self> {
        let (inventory, namespace) = (&facts.inventory, status.quota.meta.namespace());
        let pods = || inventory.namespaced().get(namespace).workloads.iter().map(|workload| &facts.pods()[*workload]);
        if pods().any(|pod| pod.refused_pods() > 0) {
            return Some(Self::RefusedPods);
        }
        let mut keys = status.quota.hard.names();
        let lacks_overhead =
            |pod: &Pod| !pod.glance.is_live && facts.admission.policies.missing_runtime_class(&pod.spec).is_some();
        if keys.any(|key| key.ends_with(CPU) || key.ends_with(MEMORY)) && pods().any(lacks_overhead) {
            return Some(Self::Overhead);
        }

        let storage = inventory.storage();
        let mut classes = status.quota.hard.names().filter_map(|key| key.split_once(".storageclass.storage.k8s.io/"));
        if storage.default_class.is_some() || classes.all(|(class, _)| storage.classes.get(class).is_some()) {
            return None;
        }
        let objects = inventory.namespaced().counted(namespace, inventory).iter().map(|at| &inventory.counted[*at].1);
        let pasted = objects.filter(|object| !object.meta.live).flat_map(|object| &object.claim);
        let mut claims =
            pods().flat_map(|pod| pod.workload.claims.iter().chain(&pod.spec.ephemeral_claims)).chain(pasted);
        claims.any(|claim| claim.terms.class.is_none()).then_some(Self::ClaimsOfDefaultClass)
    }
}

/// How a workload fares under the quotas of its namespace.
#[derive(Clone, Copy, Debug)]
pub enum RolloutVerdict<'a> {
    /// It is reported as refused until this class is pasted.
    NeedsClass(ClassKind, &'a Name),
    Rolls(Pace),
    /// Its kind does not replace its pods.
    DoesNotRoll {
        is_all_admitted: bool,
    },
}

impl<'a> RolloutVerdict<'a> {
    pub fn of(facts: &'a Facts, workload: WorkloadId) -> Self {
        let pod = &facts.pods()[workload];
        let pace = facts.rollout(workload).map(|rollout| rollout.pace);
        // What would go wrong even with the class there is the worse news.
        let is_otherwise_sound = pod.surge_headroom.is_some() && pace != Some(Pace::Stalls);
        let missing_class = pod.errors.first().and_then(|cause| cause.missing_class.as_ref());
        if is_otherwise_sound && let Some((kind, name)) = missing_class {
            return Self::NeedsClass(*kind, name);
        }
        match pace {
            Some(Pace::Proceeds) if facts.unknowns.doubt(Verdict::Rollout(pod)).is_some() => Self::Rolls(Pace::Unknown),
            Some(pace) => Self::Rolls(pace),
            None => Self::DoesNotRoll { is_all_admitted: pod.surge_headroom.is_some() },
        }
    }
}
