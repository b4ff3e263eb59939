//! One resource of one pod: its request through start-up, and its limit as it is accounted and as it is enforced.

use podcalc_yaml::Span;

use super::Facts;
use crate::admission::Pod;
use crate::cgroup;
use crate::ids::NodeId;
use crate::model::{Amount, Side};
use crate::pod::{Phase, Total};
use crate::quantity::{self, PODS, Quantity};
use crate::working::Step;

pub struct ResourceTotals {
    pub request: Total,
    pub limit: Total,
    /// The limit that quota and `kubectl describe node` count. A zero is no limit.
    pub accounted_limit: Option<Quantity>,
    /// The limit that holds the pod as a whole.
    pub enforced_limit: Option<Quantity>,
    /// Why the pod's cgroup has that limit. It is empty for a resource other than CPU and memory.
    pub enforcement_steps: Vec<Step>,
    /// The pod as a whole has no cap because some container has no limit, while the others still have theirs.
    pub containers_keep_limits: bool,
}

/// What the pod requests in one phase of its life, overhead included.
pub struct PhaseSum<'a> {
    /// Only those above zero.
    pub amounts: Vec<PhaseAmount<'a>>,
    pub total: Quantity,
}

#[derive(Clone, Copy)]
pub enum PhaseAmount<'a> {
    Container { container_index: usize, amount: &'a Amount },
    PodLevel(&'a Amount),
    Overhead(&'a Amount),
}

impl<'a> PhaseAmount<'a> {
    pub fn amount(self) -> &'a Amount {
        let (Self::Container { amount, .. } | Self::PodLevel(amount) | Self::Overhead(amount)) = self;
        amount
    }
}

impl ResourceTotals {
    pub fn of(facts: &Facts, pod: &Pod, node: Option<NodeId>, resource: &str) -> Self {
        let request = Total::of(&pod.spec, Side::Requests, resource, pod.resources_options(&facts.features));
        let limit = Total::of(&pod.spec, Side::Limits, resource, pod.resources_options(&facts.features));
        let accounted_limit = limit.quantity.filter(|limit| !limit.is_zero());

        let (mut enforced_limit, mut enforcement_steps) = (accounted_limit, Vec::new());
        if quantity::is_cpu_or_memory(resource) {
            let enforcement = cgroup::enforcement(&facts.host(node, true), pod, resource);
            enforced_limit = enforcement.limit;
            enforcement_steps = enforcement.working.steps;
        }
        let containers_keep_limits = enforced_limit != accounted_limit
            && !limit.containers_without_limit(&pod.spec).is_empty()
            && cgroup::containers_bind(pod);
        Self { request, limit, accounted_limit, enforced_limit, enforcement_steps, containers_keep_limits }
    }

    pub fn limits_differ(&self) -> bool {
        self.enforced_limit != self.accounted_limit
    }

    pub fn request_in_phase(&self, pod: &Pod, phase: &Phase) -> PhaseSum<'_> {
        let mut amounts = Vec::new();
        for container_index in phase.containers(&pod.spec) {
            if let Some(amount) = &self.request.terms[container_index] {
                amounts.push(PhaseAmount::Container { container_index, amount });
            }
        }
        self.with_overhead(amounts)
    }

    pub fn pod_level_request(&self) -> Option<PhaseSum<'_>> {
        let amount = self.request.pod_level.as_ref()?;
        Some(self.with_overhead(vec![PhaseAmount::PodLevel(amount)]))
    }

    fn with_overhead<'a>(&'a self, mut amounts: Vec<PhaseAmount<'a>>) -> PhaseSum<'a> {
        if let Some(overhead) = &self.request.overhead {
            amounts.push(PhaseAmount::Overhead(overhead));
        }
        amounts.retain(|each| each.amount().quantity.is_positive());
        let total = amounts.iter().map(|each| each.amount().quantity).sum();
        PhaseSum { amounts, total }
    }

    /// What stays set aside while the pod runs, beyond what its running containers request.
    pub fn unclaimed_request(&self) -> Quantity {
        self.request.unclaimed()
    }
}

/// The lines that a pod's request for a resource rests on.
pub fn request_spans(facts: &Facts, pod: &Pod, resource: &str) -> Vec<Span> {
    if resource == PODS {
        return vec![pod.workload.meta.span];
    }
    Total::of(&pod.spec, Side::Requests, resource, pod.resources_options(&facts.features)).spans(&pod.spec)
}
