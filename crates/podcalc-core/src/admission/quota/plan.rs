//! What the input would take of a quota if nothing were refused.

use super::usage::{self, Usage};
use super::{QuotaStatus, QuotaStatuses};
use crate::admission::Pod;
use crate::model::Inventory;
use crate::quantity::Quantity;
use crate::workload::Rollout;

#[derive(Default)]
pub struct Demand {
    pub steady: Usage,
    /// With every workload rolling at once, as on a `helm upgrade`.
    pub rollout: Usage,
    /// With every autoscaler at its maximum. `None` if there is none.
    pub autoscaled: Option<Usage>,
}

/// The fewest and the most replicas that a workload will settle at.
fn range(pod: &Pod, inventory: &Inventory) -> (u64, u64) {
    let desired = pod.count.desired;
    let Some(autoscaler) = pod.count.autoscaler.map(|index| &inventory.autoscalers[index]).filter(|_| desired > 0)
    else {
        return (desired, desired);
    };
    (desired.max(autoscaler.min_replicas.into()), desired.max(autoscaler.max_replicas.value.into()))
}

/// A ReplicaSet under a Deployment rolls only as part of it.
fn surge(pod: &Pod, replicas: u64) -> u64 {
    Rollout::of(&pod.workload, replicas)
        .filter(|_| pod.count.controller.is_none())
        .map_or(0, |rollout| rollout.extra_pods)
}

fn valid_in<'a>(namespace: &str, pods: &'a [Pod], inventory: &'a Inventory) -> impl Iterator<Item = &'a Pod> {
    inventory.namespaced().get(namespace).workloads.iter().map(|index| &pods[*index]).filter(|pod| pod.is_valid)
}

impl QuotaStatuses {
    pub fn demand(&self, status: &QuotaStatus, pods: &[Pod], inventory: &Inventory) -> Demand {
        let mut steady: Usage = status.quota.hard.names().map(|key| (key.clone(), status.used(key))).collect();
        let (mut rolling, mut scaled) = (Usage::default(), None);
        for pod in valid_in(status.quota.meta.namespace(), pods, inventory) {
            let own = if status.covers(Some(pod)) { usage::of_pod(pod, &self.features) } else { Usage::default() };
            let mut replica =
                if status.covers(None) { usage::of_claims(&pod.workload.claims) } else { Usage::default() };
            replica.add(&own, 1);
            let (least, most) = range(pod, inventory);
            let charged = pod.count.pasted + pod.count.running + if pod.errors.is_empty() { pod.admitted } else { 0 };
            steady.add(&replica, least - charged);
            rolling.add(&own, surge(pod, least));
            if most > least && !own.is_empty() {
                scaled.get_or_insert_with(Usage::default).add(&replica, most - least);
            }
        }
        let on_top = |extra: &Usage| {
            let mut sum = steady.clone();
            sum.add(extra, 1);
            sum
        };
        Demand { rollout: on_top(&rolling), autoscaled: scaled.as_ref().map(on_top), steady }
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
    let pods: Vec<&Pod> = valid_in(namespace, pods, inventory).collect();
    let mut sum = Usage::default();
    for pod in &pods {
        // Without nodes, a DaemonSet still needs room for one pod to be admitted.
        let most = range(pod, inventory).1.max(1);
        sum.add(&usage::of_pod(pod, &quotas.features), most.saturating_sub(pod.count.pasted) + surge(pod, most));
        sum.add(&usage::of_claims(&pod.workload.claims), most.saturating_sub(pod.count.pasted));
    }
    let objects = inventory.namespaced().get(namespace).counted.iter().map(|index| &inventory.counted[*index].1);
    for object in objects.filter(|object| object.claim.is_some()) {
        sum.add(&usage::of_object(object), 1);
    }
    let is_wanted = |key: &str| {
        key.starts_with("requests.") || key.starts_with("limits.") || key == "pods" || key == "persistentvolumeclaims"
    };
    let is_stated = |key: &str| pods.iter().all(|pod| usage::unspecified(pod, key).is_empty());
    sum.iter()
        .filter(|(key, _)| is_wanted(key) && is_stated(key))
        .map(|(key, amount)| (key.to_string(), *amount))
        .collect()
}
