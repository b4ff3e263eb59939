//! What the API server does to a pod before it stores it.
//!
//! There are two steps. [`DefaultedPod`] takes one workload through everything that depends on no other workload:
//! defaults, the admission plugins and validation. [`admit`] then charges the workloads to their quotas, in order.

mod apply_refusals;
mod decode;
mod default_toleration_seconds;
mod defaulted_pod;
mod defaults;
mod glance;
mod injection;
mod limit_ranger;
mod platform;
mod pod;
mod policies;
mod priority;
pub mod quota;
mod runtime_class;
mod status_cause;
mod tekton;
mod validation;
mod warnings;
mod written_spec;

pub use decode::decode;
pub use defaulted_pod::DefaultedPod;
pub use glance::Glance;
pub use platform::nodes::is_made_for_pods;
pub use platform::{FargateSize, Hosting, RaisedRequest};
pub use pod::{Pod, top_controller, with_controllers};
pub use policies::Policies;
pub use status_cause::{ClassKind, RefusedObject, StatusCause};

use std::sync::Arc;

use crate::ids::{Id, WorkloadId};
use crate::memo::Memo;
use crate::model::{Counted, Inventory, Workload};
use crate::order::Order;
use crate::release::Features;
use crate::workload::CountMemo;
use policies::ValidatedPolicies;
use quota::{PastedClaims, QuotaStatuses};

#[derive(Debug)]
pub struct Admission {
    pub policies: Arc<Policies>,
    /// The policy objects that fail validation, and so are not applied.
    pub invalid_policies: Vec<RefusedObject>,
    /// One for each of the inventory's workloads.
    pub pods: Vec<Pod>,
    pub quotas: QuotaStatuses,
    /// The objects other than workloads that a LimitRange or a quota refuses.
    pub refused: Vec<RefusedObject>,
}

/// It empties itself when a policy or the release changes.
type DefaultedPodMemo = Memo<Workload, (Arc<DefaultedPod>, Glance), (Arc<Policies>, Features)>;

/// What admission keeps between analyses.
#[derive(Debug, Default)]
pub struct AdmissionMemo {
    pods: DefaultedPodMemo,
    counts: CountMemo,
}

/// Admits every object in input order, each against the quota that those before it have left.
pub fn admit(inventory: &Inventory, features: &Features, memo: &mut AdmissionMemo) -> Admission {
    let ValidatedPolicies { policies, quotas, invalid } = ValidatedPolicies::new(inventory, features);
    let policies = Arc::new(policies);
    let defaulted =
        memo.pods.map(&inventory.workloads, (policies.clone(), *features), |workload, (policies, features)| {
            let defaulted = DefaultedPod::new(workload, policies, features);
            let glance = Glance::of(&defaulted);
            (Arc::new(defaulted), glance)
        });
    let mut pods = Vec::with_capacity(defaulted.len());
    for ((defaulted, glance), count) in defaulted.into_iter().zip(memo.counts.counts(inventory)) {
        pods.push(Pod::with_glance(defaulted, glance, *count, inventory));
    }

    let mut quotas = QuotaStatuses::new(&quotas, inventory, *features);
    let claims = if quotas.all.is_empty() { PastedClaims::default() } else { PastedClaims::new(inventory) };
    charge_existing(inventory, &pods, &claims, &mut quotas);
    for live in live_workloads(&pods) {
        quotas.admit_pods(&mut pods[live], &claims);
    }
    let refused = admit_new(inventory, &policies, &mut pods, &claims, &mut quotas);
    quotas.try_pods_that_need_classes(&mut pods, &claims);
    Admission { policies, invalid_policies: invalid, pods, quotas, refused }
}

impl Admission {
    /// A controller keeps trying, so its pods get in once an update has freed some quota.
    pub fn retry_refused_pods(&mut self, inventory: &Inventory) {
        let claims = PastedClaims::new(inventory);
        for pod in &mut self.pods {
            let is_refused_by_quota = pod.is_valid && !pod.glance.has_errors && pod.admitted < pod.count.new_pods();
            if is_refused_by_quota && pod.count.replaced.is_none() {
                pod.errors.clear();
                self.quotas.admit_pods(pod, &claims);
            }
        }
    }

    /// Call this once everything is admitted.
    pub fn measure_headroom(&mut self) {
        for pod in &mut self.pods {
            if self.quotas.all.is_empty() {
                let headroom = (pod.is_valid && pod.admitted >= pod.count.new_pods()).then_some(u64::MAX);
                (pod.replica_headroom, pod.surge_headroom) = (headroom, headroom);
                continue;
            }
            pod.replica_headroom = self.quotas.replica_headroom(pod);
            pod.surge_headroom = self.quotas.surge_headroom(pod);
        }
    }
}

/// The live workloads that lack pods. They were there first, and go by name, so their place in the text plays no part.
fn live_workloads(pods: &[Pod]) -> Vec<WorkloadId> {
    let mut live: Vec<_> = WorkloadId::all(pods.len()).collect();
    live.retain(|id| pods[*id].count.new_pods() > 0 && pods[*id].workload.meta.live);
    live.order_by_key(|id| (pods[*id].workload.namespace(), &pods[*id].workload.meta.name));
    live
}

/// What is in the cluster already holds its quota before anything new is admitted, wherever it stands in the input.
fn charge_existing(inventory: &Inventory, pods: &[Pod], claims: &PastedClaims<'_>, quotas: &mut QuotaStatuses) {
    if quotas.all.is_empty() {
        return;
    }
    for (_, object) in &inventory.counted {
        if object.meta.live {
            quotas.charge_existing_object(object);
        }
    }
    for pod in pods {
        quotas.charge_existing_pods(pod, claims);
    }
}

/// Takes the pods and the other objects in input order, and gives those other objects that are refused.
fn admit_new(
    inventory: &Inventory,
    policies: &Policies,
    pods: &mut [Pod],
    claims: &PastedClaims<'_>,
    quotas: &mut QuotaStatuses,
) -> Vec<RefusedObject> {
    let mut refused = Vec::new();
    let mut objects = inventory.counted.iter().filter(|(_, object)| !object.meta.live).peekable();
    for (position, pod) in pods.iter_mut().enumerate() {
        while let Some((_, object)) = objects.next_if(|(workloads_before, _)| *workloads_before <= position) {
            refused.extend(admit_object(object, policies, quotas));
        }
        // A controller is itself an object that a quota counts. If it was just refused, it makes no pods.
        match refused.pop_if(|object| object.meta.span == pod.workload.meta.span) {
            Some(controller) => pod.refuse(controller.causes),
            None if pod.glance.is_live => {}
            None => quotas.admit_pods(pod, claims),
        }
    }
    for (_, object) in objects {
        refused.extend(admit_object(object, policies, quotas));
    }
    refused
}

fn admit_object(object: &Counted, policies: &Policies, quotas: &mut QuotaStatuses) -> Option<RefusedObject> {
    let mut causes = Vec::new();
    if let Some(claim) = &object.claim {
        causes = limit_ranger::validate_claim(claim, policies.limit_ranges(object.meta.namespace()));
    }
    if causes.is_empty() {
        causes.extend(quotas.admit_object(object));
    }
    RefusedObject::if_any(&object.kind, &object.meta, causes)
}
