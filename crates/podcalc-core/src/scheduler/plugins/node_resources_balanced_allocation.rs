//! NodeResourcesBalancedAllocation: a pod prefers nodes whose resources would be equally full.
//!
//! balance = 100 × (1 - the standard deviation of the shares that are requested of each resource)
//!
//! score = the balance with the pod, or in newer releases 50 + (50 + balance with it - balance without it) ÷ 2
//!
//! Upstream: `pkg/scheduler/framework/plugins/noderesources/balanced_allocation.go`.

use crate::scheduler::Snapshot;
use crate::scheduler::balance::{balance, share};
use crate::scheduler::framework::*;
use crate::scheduler::resources::Request;

pub const PLUGIN: Registration =
    Registration::named("NodeResourcesBalancedAllocation").pre_filter(pre_filter).score_weight(1);

struct BalancedAllocation<'a> {
    requests: Vec<Request<'a>>,
    /// The score is for the change that the pod makes to the balance.
    scores_change: bool,
}

fn pre_filter<'a>(handle: Handle<'a>, _: &Snapshot) -> PluginState<'a> {
    if handle.only_filters {
        return None;
    }
    let features = handle.scheduler.features;
    let mut requests = Vec::new();
    for resource in &handle.profile.balanced_allocation.resources {
        let request = Request::new(&resource.name, handle.pod.requests.amount(&resource.name));
        if request.is_scored() {
            requests.push(request);
        }
    }
    if features.balance_skips_best_effort && is_best_effort_pod(&requests) {
        return None;
    }
    Some(Box::new(BalancedAllocation { requests, scores_change: features.balance_scores_change }))
}

#[doc(alias = "isBestEffortPod")]
fn is_best_effort_pod(requests: &[Request<'_>]) -> bool {
    requests.iter().all(|request| request.amount == 0)
}

impl Plugin for BalancedAllocation<'_> {
    fn skips_filter(&self) -> bool {
        true
    }

    fn score(&self, node: NodeRef<'_>) -> i64 {
        let balance_with =
            |new_pods| balance(self.requests.iter().filter_map(|request| share_on(node, request, new_pods)));
        self.score_of(balance_with(1), || balance_with(0))
    }

    fn score_packed(&self, nodes: &PackedNodes, weight: i64, totals: &mut [i64]) -> bool {
        let Some(of_new_pod) = self.cpu_and_memory() else { return false };
        add_scores(totals, weight, &nodes.loads, |load| self.score_of(load.balance_with(of_new_pod), || load.balance));
        true
    }

    fn fast_path(&self) -> FastPath {
        FastPath::PerNode
    }

    fn sign_pod(&self, signature: &mut PodSignature) -> bool {
        for request in &self.requests {
            signature.add(request.resource.name);
            signature.add(request.amount);
        }
        true
    }
}

impl BalancedAllocation<'_> {
    /// The pod's requests, if these two are all that is balanced, as in nearly every profile.
    fn cpu_and_memory(&self) -> Option<[f64; 2]> {
        let [cpu, memory] = &self.requests[..] else { return None };
        Some(PackedNodes::pair(cpu, memory)?.map(|amount| amount as f64))
    }

    /// From the node's balance with the pod, and without it.
    #[inline]
    fn score_of(&self, with_pod: i64, without_pod: impl Fn() -> i64) -> i64 {
        const HALF: i64 = MAX_NODE_SCORE / 2;
        // No balance is below `HALF`, so nothing negative is halved, and a shift does it.
        if self.scores_change { HALF + ((HALF + with_pod - without_pod()) >> 1) } else { with_pod }
    }
}

/// The share that would be requested with this many new pods. `None` if the node has none of the resource.
fn share_on(NodeRef { node, info, .. }: NodeRef<'_>, request: &Request<'_>, new_pods: i64) -> Option<f64> {
    let allocatable = node.allocatable_units.get(request.resource);
    let requested = info.requested.get(request.resource).saturating_add(request.amount * new_pods);
    (allocatable > 0).then(|| share(requested as f64, allocatable as f64))
}
