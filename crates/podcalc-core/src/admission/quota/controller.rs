//! Admits objects against every quota of their namespace, and charges those that get in.
//!
//! Upstream: `k8s.io/apiserver/pkg/admission/plugin/resourcequota/controller.go`.

use std::collections::BTreeMap;
use std::sync::Arc;

use podcalc_yaml::Span;

use super::evaluator::{claims_usage, object_usage, pod_usage_func};
use super::{QuotaStatus, Usage};
use crate::admission::{Pod, StatusCause};
use crate::model::{Counted, ResourceQuota};
use crate::release::Features;

/// Every valid quota of the input.
#[derive(Debug)]
pub struct QuotaStatuses {
    /// In input order.
    pub all: Vec<QuotaStatus>,
    by_namespace: BTreeMap<String, Vec<QuotaId>>,
    pub(super) features: Features,
}

/// A place in [`QuotaStatuses::all`].
#[derive(Clone, Copy, Debug)]
struct QuotaId(usize);

/// What one object costs one quota.
pub(super) struct Charge {
    quota: QuotaId,
    pub usage: Usage,
}

impl QuotaStatuses {
    pub fn new(quotas: &[Arc<ResourceQuota>], features: Features) -> Self {
        let mut by_namespace: BTreeMap<String, Vec<QuotaId>> = BTreeMap::new();
        for (index, quota) in quotas.iter().enumerate() {
            by_namespace.entry(quota.meta.namespace().into()).or_default().push(QuotaId(index));
        }
        Self { all: quotas.iter().map(QuotaStatus::new).collect(), by_namespace, features }
    }

    /// The quotas of one namespace.
    pub fn of(&self, namespace: &str) -> impl Iterator<Item = &QuotaStatus> {
        self.with_ids(namespace).map(|(_, status)| status)
    }

    fn with_ids(&self, namespace: &str) -> impl Iterator<Item = (QuotaId, &QuotaStatus)> {
        self.by_namespace.get(namespace).into_iter().flatten().map(|id| (*id, &self.all[id.0]))
    }

    pub(super) fn charged_by(&self, charge: &Charge) -> &QuotaStatus {
        &self.all[charge.quota.0]
    }

    /// What one replica is charged. Its claims come first, since the controller makes them before the pod.
    pub(super) fn replica_charges(&self, pod: &Pod) -> Vec<Charge> {
        let mut charges = Vec::new();
        for (quota, status) in self.with_ids(pod.workload.namespace()) {
            if status.covers_other_objects() {
                charges.push(Charge { quota, usage: claims_usage(&pod.workload.claims) });
            }
        }
        charges.extend(self.pod_charges(pod));
        charges
    }

    pub(super) fn pod_charges(&self, pod: &Pod) -> Vec<Charge> {
        let mut charges = Vec::new();
        for (quota, status) in self.with_ids(pod.workload.namespace()) {
            if status.covers_pod(pod) {
                charges.push(Charge { quota, usage: pod_usage_func(pod, &self.features) });
            }
        }
        charges
    }

    fn object_charges(&self, object: &Counted) -> Vec<Charge> {
        let mut charges = Vec::new();
        for (quota, status) in self.with_ids(object.meta.namespace()) {
            // A quota is an object too, and its own status has counted it.
            let has_counted_itself = status.has_live_status() && status.quota.meta.span == object.meta.span;
            if status.covers_other_objects() && !has_counted_itself {
                charges.push(Charge { quota, usage: object_usage(object) });
            }
        }
        charges
    }

    fn charge(&mut self, charges: &[Charge], times: u64) {
        for charge in charges {
            self.all[charge.quota.0].charge(&charge.usage, times);
        }
    }

    /// What exists is never refused, even if it is over the quota.
    fn charge_existing(&mut self, mut charges: Vec<Charge>, times: u64) {
        charges.retain(|charge| !self.charged_by(charge).has_live_status());
        self.charge(&charges, times);
    }

    pub(in crate::admission) fn charge_existing_pods(&mut self, pod: &Pod) {
        self.charge_existing(self.replica_charges(pod), pod.count.running);
    }

    pub(in crate::admission) fn charge_existing_object(&mut self, object: &Counted) {
        self.charge_existing(self.object_charges(object), 1);
    }

    /// The error of the first quota that has no room for its charge. `span` is the line of the object that asks.
    #[doc(alias = "CheckRequest")]
    fn check_request(&self, charges: &[Charge], span: Span) -> Option<StatusCause> {
        charges.iter().find_map(|charge| self.charged_by(charge).exceeded(&charge.usage, span))
    }

    /// The error of the first quota that tracks an amount which the pod does not state. `CheckRequest` asks this first.
    pub(super) fn check_constraints(&self, pod: &Pod) -> Option<StatusCause> {
        let mut covering = self.of(pod.workload.namespace()).filter(|status| status.covers_pod(pod));
        covering.find_map(|status| status.constraints(pod))
    }

    /// Charges an object other than a pod, or gives the error that refuses it.
    pub(in crate::admission) fn admit_object(&mut self, object: &Counted) -> Option<StatusCause> {
        let charges = self.object_charges(object);
        let error = self.check_request(&charges, object.meta.span);
        if error.is_none() {
            self.charge(&charges, 1);
        }
        error
    }

    /// Admits as many of a workload's new replicas as there is room for, and records why the next one is refused.
    ///
    /// A workload that is scaled to zero is checked too, so that it shows whether its first pod would get in.
    pub(in crate::admission) fn admit_pods(&mut self, pod: &mut Pod) {
        let wanted = pod.count.new_pods();
        let has_replicas = pod.count.existing() > 0;
        if !pod.is_valid || (wanted == 0 && has_replicas) {
            return;
        }

        let charges = self.replica_charges(pod);
        let constraint_error = self.check_constraints(pod);
        let room = if constraint_error.is_some() { 0 } else { self.room(&charges) };
        pod.admitted = room.min(wanted);
        // The pod waits for a class that was not pasted. It stays refused for that, and holds no quota.
        if !pod.errors.is_empty() {
            return;
        }
        self.charge(&charges, pod.admitted);

        let is_first_refused = room == 0 && !has_replicas;
        if room >= wanted && !is_first_refused {
            return;
        }
        let error = constraint_error.or_else(|| self.check_request(&charges, pod.workload.meta.span));
        if is_first_refused {
            pod.errors.extend(error);
        } else {
            pod.out_of_quota = error;
        }
    }
}
