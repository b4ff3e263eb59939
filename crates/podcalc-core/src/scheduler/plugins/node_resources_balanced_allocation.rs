//! NodeResourcesBalancedAllocation: a pod prefers nodes whose resources would be equally full.
//!
//! balance = 100 × (1 - the standard deviation of the shares that are requested of each resource)
//!
//! score = the balance with the pod, or in newer releases 50 + (50 + balance with it - balance without it) ÷ 2
//!
//! Upstream: `pkg/scheduler/framework/plugins/noderesources/balanced_allocation.go`.

use crate::scheduler::Snapshot;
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
        self.score_of(|new_pods| {
            standard_deviation(
                self.requests
                    .iter()
                    .filter_map(|request| Demand::on(node, request))
                    .map(|demand| demand.share(new_pods)),
            )
        })
    }

    /// Nearly every profile balances two resources, which need no list.
    fn score_each(&self, all: AllNodes<'_>, weight: i64, totals: &mut [NodeScore]) {
        for total in totals {
            let node = all.get(total.node);
            let score = if let [first, second] = &self.requests[..]
                && let (Some(first), Some(second)) = (Demand::on(node, first), Demand::on(node, second))
            {
                self.score_of(|new_pods| deviation_of_two(first.share(new_pods), second.share(new_pods)))
            } else {
                self.score(node)
            };
            total.add(score, weight);
        }
    }

    fn fast_path(&self) -> FastPath {
        FastPath::PerNode
    }

    fn sign_pod(&self) -> Option<PodSignature> {
        let mut signature = PodSignature::default();
        for request in &self.requests {
            signature.add(request.resource.name);
            signature.add(request.amount);
        }
        Some(signature)
    }
}

impl BalancedAllocation<'_> {
    /// `deviation` is that of the node's shares, with so many new pods on it.
    #[doc(alias = "balancedResourceScorer")]
    #[inline(always)]
    fn score_of(&self, deviation: impl Fn(i64) -> f64) -> i64 {
        const HALF: i64 = MAX_NODE_SCORE / 2;
        let balance = |new_pods| ((1.0 - deviation(new_pods)) * MAX_NODE_SCORE as f64) as i64;
        if self.scores_change { HALF + (HALF + balance(1) - balance(0)) / 2 } else { balance(1) }
    }
}

/// One resource of one node, in the scheduler's units.
#[derive(Clone, Copy)]
struct Demand {
    of_new_pod: i64,
    requested: i64,
    allocatable: i64,
}

impl Demand {
    /// `None` if the node has none of the resource.
    #[inline(always)]
    fn on(NodeRef { node, info, .. }: NodeRef<'_>, request: &Request<'_>) -> Option<Self> {
        let (requested, allocatable) =
            (info.requested.get(request.resource), node.allocatable_units.get(request.resource));
        (allocatable > 0).then_some(Self { of_new_pod: request.amount, requested, allocatable })
    }

    /// The share that would be requested with this many new pods.
    #[inline(always)]
    fn share(self, new_pods: i64) -> f64 {
        let requested = self.requested.saturating_add(self.of_new_pod * new_pods);
        requested.min(self.allocatable) as f64 / self.allocatable as f64
    }
}

/// Upstream has a formula of its own for two resources, which rounds differently.
fn deviation_of_two(first: f64, second: f64) -> f64 {
    ((first - second) / 2.0).abs()
}

#[inline(never)]
fn standard_deviation(shares: impl Iterator<Item = f64> + Clone) -> f64 {
    let mut rest = shares.clone();
    let (Some(first), Some(second)) = (rest.next(), rest.next()) else { return 0.0 };
    if rest.next().is_none() {
        return deviation_of_two(first, second);
    }
    let count = shares.clone().count() as f64;
    let mean = shares.clone().sum::<f64>() / count;
    let squares: f64 = shares.map(|share| (share - mean) * (share - mean)).sum();
    (squares / count).sqrt()
}
