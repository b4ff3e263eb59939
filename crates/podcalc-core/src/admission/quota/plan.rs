//! What the input would take of a quota if nothing were refused, and a quota that would hold it.

use super::evaluator::{claims_usage, enforce_pod_container_constraints, object_usage, pod_usage_func};
use super::{QuotaStatus, QuotaStatuses, Usage};
use crate::admission::Pod;
use crate::model::Inventory;
use crate::quantity::Quantity;
use crate::workload::Rollout;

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
        let mut of_surges = Usage::default();
        let mut of_scaling_up: Option<Usage> = None;

        for pod in valid_pods(status.quota.meta.namespace(), pods, inventory) {
            let mut per_pod = Usage::default();
            if status.covers_pod(pod) {
                per_pod = pod_usage_func(pod, &self.features);
            }
            let mut per_replica = Usage::default();
            if status.covers_other_objects() {
                per_replica = claims_usage(&pod.workload.claims);
            }
            per_replica.add(&per_pod, 1);

            let replicas = ReplicaRange::of(pod, inventory);
            let in_used = pod.count.existing() + pod.charged_new_pods();
            steady.add(&per_replica, replicas.min - in_used);
            of_surges.add(&per_pod, surge_pods(pod, replicas.min));
            if replicas.max > replicas.min && status.covers_pod(pod) {
                of_scaling_up.get_or_insert_default().add(&per_replica, replicas.max - replicas.min);
            }
        }
        Demand {
            rollout: sum(&steady, &of_surges),
            autoscaled: of_scaling_up.map(|extra| sum(&steady, &extra)),
            steady,
        }
    }
}

/// The least `spec.hard` under which a namespace's workloads can all roll at their autoscalers' maximum.
///
/// It leaves out each key that some container does not state, since tracking it would refuse that pod.
pub fn fitting_quota(
    quotas: &QuotaStatuses,
    namespace: &str,
    pods: &[Pod],
    inventory: &Inventory,
) -> Vec<(String, Quantity)> {
    let pods = valid_pods(namespace, pods, inventory);
    let mut needed = Usage::default();
    for pod in &pods {
        // A DaemonSet has no replicas in an input without nodes, but still needs room for one pod to be admitted.
        let replicas = ReplicaRange::of(pod, inventory).max.max(1);
        // The pasted replicas are among `pods` themselves.
        let not_pasted = replicas.saturating_sub(pod.count.pasted);
        needed.add(&pod_usage_func(pod, &quotas.features), not_pasted + surge_pods(pod, replicas));
        needed.add(&claims_usage(&pod.workload.claims), not_pasted);
    }
    for index in &inventory.namespaced().get(namespace).counted {
        let (_, object) = &inventory.counted[*index];
        if object.claim.is_some() {
            needed.add(&object_usage(object), 1);
        }
    }

    let mut hard = Vec::new();
    for (key, amount) in needed.iter() {
        if is_usual_key(key) && pods.iter().all(|pod| enforce_pod_container_constraints(&pod.spec, key).is_empty()) {
            hard.push((key.to_string(), *amount));
        }
    }
    hard
}

/// The other keys only repeat these: `cpu` is `requests.cpu`, and a StorageClass's keys split the totals.
fn is_usual_key(key: &str) -> bool {
    key.starts_with("requests.") || key.starts_with("limits.") || key == "pods" || key == "persistentvolumeclaims"
}

fn valid_pods<'a>(namespace: &str, pods: &'a [Pod], inventory: &Inventory) -> Vec<&'a Pod> {
    let ids = &inventory.namespaced().get(namespace).workloads;
    ids.iter().map(|id| &pods[*id]).filter(|pod| pod.is_valid).collect()
}

/// The fewest and the most replicas to plan for. Neither is below the desired number, which is created first.
struct ReplicaRange {
    min: u64,
    max: u64,
}

impl ReplicaRange {
    fn of(pod: &Pod, inventory: &Inventory) -> Self {
        let desired = pod.count.desired;
        match pod.count.autoscaler {
            // A HorizontalPodAutoscaler leaves a workload that is scaled to zero alone.
            Some(index) if desired > 0 => {
                let autoscaler = &inventory.autoscalers[index];
                Self {
                    min: desired.max(autoscaler.min_replicas.into()),
                    max: desired.max(autoscaler.max_replicas.value.into()),
                }
            }
            _ => Self { min: desired, max: desired },
        }
    }
}

/// A workload with a controller rolls only as part of that controller, whose surge is counted instead.
fn surge_pods(pod: &Pod, replicas: u64) -> u64 {
    if pod.count.controller.is_some() {
        return 0;
    }
    Rollout::of(&pod.workload, replicas).map_or(0, |rollout| rollout.extra_pods)
}

fn sum(a: &Usage, b: &Usage) -> Usage {
    let mut sum = a.clone();
    sum.add(b, 1);
    sum
}
