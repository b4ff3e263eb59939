//! Admits objects against every quota of their namespace, and charges those that get in.
//!
//! Upstream: `k8s.io/apiserver/pkg/admission/plugin/resourcequota/controller.go`.

use std::collections::BTreeMap;
use std::slice;
use std::sync::Arc;

use podcalc_yaml::Span;

use super::evaluator::{claims_usage, object_usage, pod_usage_func};
use super::{PastedClaims, QuotaStatus, Usage};
use crate::admission::{Pod, StatusCause};
use crate::model::{Claim, Counted, Inventory, Name, ResourceQuota, WorkloadKind};
use crate::release::Features;

/// Every valid quota of the input.
#[derive(Clone, Debug)]
pub struct QuotaStatuses {
    /// In input order.
    pub all: Vec<QuotaStatus>,
    by_namespace: BTreeMap<String, Vec<QuotaId>>,
    /// The StorageClass that the API server gives a claim without one.
    pub(super) default_class: Option<Name>,
    pub(super) features: Features,
    pub(super) is_enforcing: bool,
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
    pub fn new(quotas: &[Arc<ResourceQuota>], inventory: &Inventory, features: Features) -> Self {
        let mut by_namespace: BTreeMap<String, Vec<QuotaId>> = BTreeMap::new();
        for (index, quota) in quotas.iter().enumerate() {
            by_namespace.entry(quota.meta.namespace().into()).or_default().push(QuotaId(index));
        }
        // The storage is indexed on first use, which an input without a quota can be spared.
        let default_class = if quotas.is_empty() { None } else { inventory.storage().default_class.as_ref() };
        let default_class = default_class.map(|class| class.meta.name.clone());
        let all = quotas.iter().map(QuotaStatus::new).collect();
        Self { all, by_namespace, default_class, features, is_enforcing: true }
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

    /// The quotas of one namespace, to try something out on.
    pub fn copy_namespace(&self, namespace: &str) -> Self {
        let all: Vec<_> = self.of(namespace).cloned().collect();
        let mut by_namespace = BTreeMap::new();
        if !all.is_empty() {
            by_namespace.insert(namespace.into(), (0..all.len()).map(QuotaId).collect());
        }
        Self { all, by_namespace, default_class: self.default_class.clone(), ..*self }
    }

    /// Takes over what has happened to a copy.
    pub fn replace_namespace(&mut self, copy: Self) {
        let ids = copy.by_namespace.keys().flat_map(|namespace| &self.by_namespace[namespace]);
        for (id, status) in ids.zip(copy.all) {
            self.all[id.0] = status;
        }
    }

    /// What one replica is charged. Its claims come first, since the controller makes them before the pod.
    pub(super) fn replica_charges(&self, pod: &Pod) -> Vec<Charge> {
        let claims = [&pod.workload.claims[..], &pod.spec.ephemeral_claims].concat();
        let mut charges = self.claim_charges(pod, &claims);
        charges.extend(self.pod_charges(pod));
        charges
    }

    /// What a pod is charged that takes over the claims of another, or whose controller makes none.
    pub(super) fn surge_charges(&self, pod: &Pod) -> Vec<Charge> {
        let mut charges = self.pod_charges(pod);
        charges.extend(self.claim_charges(pod, &pod.spec.ephemeral_claims));
        charges
    }

    fn claim_charges(&self, pod: &Pod, claims: &[Claim]) -> Vec<Charge> {
        let mut charges = Vec::new();
        for (quota, status) in self.with_ids(pod.workload.namespace()) {
            if status.covers_other_objects() && !claims.is_empty() {
                charges.push(Charge { quota, usage: claims_usage(claims, self.default_class.as_ref()) });
            }
        }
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
                charges.push(Charge { quota, usage: object_usage(object, self.default_class.as_ref()) });
            }
        }
        charges
    }

    pub(super) fn charge(&mut self, charges: &[Charge], times: u64) {
        for charge in charges {
            self.all[charge.quota.0].charge(&charge.usage, times);
        }
    }

    /// What exists is never refused, even if it is over the quota.
    fn charge_existing(&mut self, mut charges: Vec<Charge>, times: u64) {
        for charge in &mut charges {
            charge.usage = self.charged_by(charge).not_in_status(&charge.usage);
        }
        self.charge(&charges, times);
    }

    pub(in crate::admission) fn charge_existing_pods(&mut self, pod: &Pod, pasted: &PastedClaims<'_>) {
        self.charge_existing(self.pod_charges(pod), pod.count.running);
        // A replica that runs has its claims, whether or not they were pasted.
        let existing = pod.count.existing();
        for claim in &pod.workload.claims {
            let unpasted = existing.saturating_sub(pasted.of_replicas(&pod.workload, claim, 0..existing));
            self.charge_existing(self.claim_charges(pod, slice::from_ref(claim)), unpasted);
        }
        for claim in pod.spec.ephemeral_claims.iter().filter(|claim| !pasted.has_ephemeral(&pod.workload, claim)) {
            self.charge_existing(self.claim_charges(pod, slice::from_ref(claim)), pod.count.running);
        }
    }

    /// Gives back what these pods held.
    pub fn release(&mut self, pod: &Pod, count: u64) {
        for charge in self.surge_charges(pod) {
            self.all[charge.quota.0].release(&charge.usage, count);
        }
    }

    pub(in crate::admission) fn charge_existing_object(&mut self, object: &Counted) {
        self.charge_existing(self.object_charges(object), 1);
    }

    /// The error of the first quota that has no room for its charge. `span` is the line of the object that asks.
    #[doc(alias = "CheckRequest")]
    pub(super) fn check_request(&self, charges: &[Charge], span: Span) -> Option<StatusCause> {
        charges.iter().find_map(|charge| self.charged_by(charge).exceeded(&charge.usage, span))
    }

    /// The error of the first quota that tracks an amount which the pod does not state. `CheckRequest` asks this first.
    pub fn check_constraints(&self, pod: &Pod) -> Option<StatusCause> {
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

    /// Admits as many of a workload's missing replicas as there is room for, and records why the next one is refused.
    ///
    /// An update makes its own pods, step by step.
    pub(in crate::admission) fn admit_pods(&mut self, pod: &mut Pod, pasted: &PastedClaims<'_>) {
        if !pod.needs_class() {
            self.admit_pods_given_classes(pod, pasted);
        }
    }

    /// Pods that wait for a class hold no quota. This finds those for which none would be left, once the class is there.
    pub(in crate::admission) fn try_pods_that_need_classes(&self, pods: &mut [Pod], pasted: &PastedClaims<'_>) {
        let mut trial = None;
        for pod in pods.iter_mut().filter(|pod| pod.needs_class()) {
            trial.get_or_insert_with(|| self.clone()).admit_pods_given_classes(pod, pasted);
        }
    }

    fn admit_pods_given_classes(&mut self, pod: &mut Pod, pasted: &PastedClaims<'_>) {
        let present = pod.count.existing() + pod.admitted;
        let wanted = pod.count.desired - present;
        // Without nodes a DaemonSet has no replicas, but it still shows whether its first pod would get in.
        let is_trial = pod.count.desired == 0 && pod.workload.kind == WorkloadKind::DaemonSet && !pod.glance.is_live;
        if !pod.is_valid || pod.count.replaced.is_some() || (wanted == 0 && !is_trial) {
            return;
        }

        let pod_charges = self.pod_charges(pod);
        let mut charges = self.claim_charges(pod, &pod.workload.claims);
        charges.extend(self.pod_charges(pod));
        let constraint_error = self.check_constraints(pod);
        let room =
            |quotas: &Self, charges: &[Charge]| if constraint_error.is_some() { 0 } else { quotas.room(charges) };
        let claims = pod.workload.claims.iter();
        let with_claims =
            claims.map(|claim| pasted.of_replicas(&pod.workload, claim, present..pod.count.desired)).min();
        let with_claims = with_claims.unwrap_or(0).min(wanted);
        let mut admitted = room(self, &pod_charges).min(with_claims);
        self.charge(&pod_charges, admitted);
        let room = room(self, &charges);
        let others = room.min(wanted - admitted);
        self.charge(&charges, others);
        admitted += others;
        pod.admitted += admitted;
        pod.out_of_quota = self.admit_ephemeral_claims(pod, admitted).map(Box::new);
        if admitted == wanted && !(is_trial && room == 0) {
            return;
        }

        let error = constraint_error.or_else(|| self.check_request(&charges, pod.workload.meta.span));
        if present + admitted == 0 {
            pod.add_refusal(error);
        } else {
            pod.out_of_quota = error.map(Box::new);
        }
    }

    /// A pod is admitted before its ephemeral claims are made. If they are refused, it stays Pending.
    fn admit_ephemeral_claims(&mut self, pod: &mut Pod, new_pods: u64) -> Option<StatusCause> {
        // A LimitRange refuses them before any quota sees them.
        if pod.ephemeral_claim_error.is_some() {
            pod.without_claims += new_pods;
            return None;
        }
        let charges = self.claim_charges(pod, &pod.spec.ephemeral_claims);
        let admitted = self.room(&charges).min(new_pods);
        self.charge(&charges, admitted);
        pod.without_claims += new_pods - admitted;
        if pod.without_claims == 0 { None } else { self.check_request(&charges, pod.workload.meta.span) }
    }
}
