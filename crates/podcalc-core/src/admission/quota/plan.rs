//! What the input would take of a quota if nothing were refused, and a quota that would hold it.

use super::evaluator::{claims_usage, enforce_pod_container_constraints, object_usage, pod_usage_func};
use super::{QuotaStatus, QuotaStatuses, Usage};
use crate::admission::Pod;
use crate::model::{Inventory, WorkloadKind};
use crate::quantity::Quantity;
use crate::workload::RolloutBounds;

pub struct Demand {
    /// With every desired replica admitted.
    pub steady: Usage,
    /// The same with every workload rolling at once, as on a `helm upgrade`.
    pub rollout: Usage,
    /// The same as `steady` with every autoscaler at its maximum. `None` if no autoscaler has room to grow.
    pub autoscaled: Option<Usage>,
}

impl QuotaStatuses {
    pub fn demand(&self, status: &QuotaStatus, pods: &[Pod], inventory: &Inventory) -> Demand {
        let mut steady: Usage = status.quota.hard.names().map(|key| (key.clone(), status.used(key))).collect();
        let default_class = self.default_class.as_ref();
        let mut outdated = Usage::default();
        let mut of_surges = Usage::default();
        let mut of_scaling_up: Option<Usage> = None;

        for pod in valid_pods(status.quota.meta.namespace(), pods, inventory) {
            let mut per_pod = Usage::default();
            if status.covers_pod(pod) {
                per_pod = pod_usage_func(pod, &self.features);
            }
            let mut per_replica = Usage::default();
            if status.covers_other_objects() {
                per_replica = claims_usage(&pod.workload.claims, default_class);
            }
            let mut ephemeral = Usage::default();
            if status.covers_other_objects() {
                ephemeral = claims_usage(&pod.spec.ephemeral_claims, default_class);
            }
            per_pod.add(&ephemeral, 1);
            per_replica.add(&per_pod, 1);

            let (desired, most) = (pod.count.desired, most_replicas(pod, inventory));
            steady.add(&per_replica, desired.saturating_sub(pod.count.existing() + pod.charged_new_pods()));
            steady.add(&ephemeral, pod.without_claims);
            if pod.is_outdated {
                outdated.add(&per_pod, pod.own_pods());
            }
            of_surges.add(&per_pod, surge_pods(pod, desired) + u64::from(pod.workload.occasional_pods));
            if most > desired && status.covers_pod(pod) {
                of_scaling_up.get_or_insert_default().add(&per_replica, most - desired);
            }
        }
        // What a stalled update has left behind goes once the update is freed.
        let steady: Usage = steady
            .iter()
            .map(|(key, amount)| (key.clone(), (*amount - outdated.amount(key)).max(Quantity::ZERO)))
            .collect();
        Demand {
            rollout: sum(&steady, &of_surges),
            autoscaled: of_scaling_up.map(|extra| sum(&steady, &extra)),
            steady,
        }
    }
}

/// The least `spec.hard` under which a namespace's workloads can all roll at their autoscalers' maximum.
///
/// It has every key of the quota that is there. Of the others, it leaves out each key that some container does not state, since tracking it would refuse that pod.
pub fn fitting_quota(
    quotas: &QuotaStatuses,
    namespace: &str,
    pods: &[Pod],
    inventory: &Inventory,
) -> Vec<(String, Quantity)> {
    let default_class = quotas.default_class.as_ref();
    let all_pods = pods;
    let pods = valid_pods(namespace, pods, inventory);
    let mut needed = Usage::default();
    for pod in &pods {
        if pod.deleted > 0 || pod.is_outdated {
            continue;
        }
        // A DaemonSet has no replicas in an input without nodes, but still needs room for one pod to be admitted.
        let fewest = u64::from(pod.workload.kind == WorkloadKind::DaemonSet && pod.count.controller.is_none());
        let replicas = most_replicas(pod, inventory).max(fewest);
        // The pasted replicas are among `pods` themselves.
        let not_pasted = replicas.saturating_sub(pod.count.pasted);
        let at_peak = not_pasted + surge_pods(pod, replicas) + u64::from(pod.workload.occasional_pods);
        needed.add(&pod_usage_func(pod, &quotas.features), at_peak);
        needed.add(&claims_usage(&pod.spec.ephemeral_claims, default_class), at_peak);
        needed.add(&claims_usage(&pod.workload.claims, default_class), not_pasted);
    }
    for index in inventory.namespaced().counted(namespace, inventory) {
        let (_, object) = &inventory.counted[*index];
        if object.claim.is_some() {
            needed.add(&object_usage(object, default_class), 1);
        }
    }

    let mut hard = Usage::default();
    if let Some(status) = quotas.of(namespace).find(|status| status.quota.scopes.is_empty()) {
        let demand = quotas.demand(status, all_pods, inventory);
        for (key, own) in status.quota.hard.iter() {
            // A live quota's status may count pods that are not in the input.
            let most = demand.rollout.amount(key).max(needed.amount(key));
            hard.insert(key.clone(), if needed.amount(key).is_positive() { most } else { most.max(own.quantity) });
        }
    }
    for (key, amount) in needed.iter() {
        let is_there = hard.contains(key) || hard.contains(key.trim_start_matches("requests."));
        let is_stated = pods.iter().all(|pod| enforce_pod_container_constraints(&pod.spec, key).is_empty());
        if !is_there && is_usual_key(key) && is_stated && amount.is_positive() {
            hard.insert(key.clone(), *amount);
        }
    }
    hard.iter().map(|(key, amount)| (key.to_string(), *amount)).collect()
}

/// The other keys only repeat these: `cpu` is `requests.cpu`, and a StorageClass's keys split the totals.
fn is_usual_key(key: &str) -> bool {
    key.starts_with("requests.") || key.starts_with("limits.") || key == "pods" || key == "persistentvolumeclaims"
}

fn valid_pods<'a>(namespace: &str, pods: &'a [Pod], inventory: &Inventory) -> Vec<&'a Pod> {
    let ids = &inventory.namespaced().get(namespace).workloads;
    ids.iter().map(|id| &pods[*id]).filter(|pod| pod.is_valid).collect()
}

/// The most replicas to plan for. An autoscaler that leaves a workload at 0 replicas adds none.
fn most_replicas(pod: &Pod, inventory: &Inventory) -> u64 {
    let Some(autoscaler) = pod.count.autoscaler.map(|index| &inventory.autoscalers[index]) else {
        return pod.count.desired;
    };
    if pod.count.desired == 0 && !autoscaler.scales_from_zero() { 0 } else { autoscaler.max_replicas.value.into() }
}

/// A workload with a controller rolls only as part of that controller, whose surge is counted instead.
fn surge_pods(pod: &Pod, replicas: u64) -> u64 {
    if pod.count.controller.is_some() {
        return 0;
    }
    RolloutBounds::of(&pod.workload, replicas).map_or(0, |rollout| rollout.extra_pods)
}

fn sum(a: &Usage, b: &Usage) -> Usage {
    let mut sum = a.clone();
    sum.add(b, 1);
    sum
}
