//! What a VPA's recommendation makes of a pod.
//!
//! The recommendation is capped by the Pod LimitRange, then by the Container LimitRange, then by the VPA's own
//! policy. Upstream paths are in kubernetes/autoscaler, under `vertical-pod-autoscaler`.

use podcalc_yaml::Span;

use super::amounts::{in_units_of, scaled, smallest_step_milli};
use super::resize::{NewResources, resized_pod};
use crate::admission::{Pod, Policies};
use crate::model::{Amount, Container, ResourceList, Role, Side, VerticalAutoscaler};
use crate::order::Order;
use crate::quantity::{CPU, MEMORY, Quantity};
use crate::scheduler::Scheduler;

pub struct Vertical<'a> {
    pub autoscaler: &'a VerticalAutoscaler,
    /// In the order of the containers.
    pub recommendations: Vec<Recommendation>,
    /// The pod with the new amounts. `None` without a recommendation.
    pub pod: Option<Pod>,
}

/// The recommendation for one resource of one container.
pub struct Recommendation {
    /// What the VPA's status recommends.
    pub target: Quantity,
    /// The VPA recommends nothing for this container, so `target` is its request. A Pod LimitRange scales it too.
    pub is_own_request: bool,
    /// What the container gets.
    pub new: NewResources,
    /// The last cap that moved the request.
    pub capped_by: Option<Cap>,
}

#[derive(Clone, Copy, Debug)]
pub struct Cap {
    pub kind: CapKind,
    pub span: Span,
}

#[derive(Clone, Copy, Debug)]
pub enum CapKind {
    PodLimitRange,
    LimitRangeMax,
    LimitRangeMin,
    MinAllowed,
    MaxAllowed,
    /// With `controlledValues: RequestsOnly` the limit stays, so the request cannot pass it.
    ContainerLimit,
}

impl<'a> Vertical<'a> {
    /// `None` if no VPA targets the pod's workload.
    pub fn new(scheduler: Scheduler<'a>, policies: &Policies, pod: &Pod) -> Option<Self> {
        let autoscaler = autoscaler_of(scheduler, pod)?;
        let mut recommendations = uncapped_recommendations(autoscaler, pod);
        if recommendations.is_empty() {
            return Some(Self { autoscaler, recommendations, pod: None });
        }
        insert_requests_for_missing_recommendations(&mut recommendations, pod);
        for resource in [CPU, MEMORY] {
            let bounds = Bounds::of_limit_ranges(policies, pod, "Pod", resource);
            apply_pod_limit_range(&mut recommendations, pod, resource, &bounds);
        }
        recommendations.retain(|each| !each.is_own_request || each.capped_by.is_some());
        let mut amounts = Vec::new();
        for recommendation in &mut recommendations {
            let container = &pod.spec.containers[recommendation.new.container_index];
            let resource = recommendation.new.resource;
            let bounds = Bounds::of_limit_ranges(policies, pod, "Container", resource);
            apply_container_limit_range(recommendation, container, &bounds);
            let policy = autoscaler.policy(&container.name, resource).unwrap_or_default();
            apply_vpa_policy(recommendation, &policy.min_allowed, &policy.max_allowed);
            if policy.requests_only {
                cap_recommendation_to_container_limit(recommendation, container);
            } else {
                recommendation.new.limit = get_proportional_limit(container, resource, recommendation.new.request);
            }
            recommendation.new.append_to(&mut amounts);
        }
        Some(Self { autoscaler, recommendations, pod: Some(resized_pod(scheduler, policies, pod, &amounts)) })
    }
}

pub fn autoscaler_of<'a>(scheduler: Scheduler<'a>, pod: &Pod) -> Option<&'a VerticalAutoscaler> {
    Some(&scheduler.inventory.vertical_autoscalers[pod.count.vertical_autoscaler?])
}

impl Recommendation {
    fn move_request(&mut self, request: Quantity, kind: CapKind, span: Span) {
        if request != self.new.request {
            self.new.request = request;
            self.capped_by = Some(Cap { kind, span });
        }
    }

    fn raise_to(&mut self, min: Quantity, kind: CapKind, span: Span) {
        self.move_request(self.new.request.max(min), kind, span);
    }

    fn lower_to(&mut self, max: Quantity, kind: CapKind, span: Span) {
        self.move_request(self.new.request.min(max), kind, span);
    }
}

fn uncapped_recommendations(autoscaler: &VerticalAutoscaler, pod: &Pod) -> Vec<Recommendation> {
    let mut recommendations = Vec::new();
    for (container_index, container) in pod.spec.containers.iter().enumerate() {
        if container.role != Role::App {
            continue;
        }
        let Some(targets) = autoscaler.recommendations.get(&container.name) else { continue };
        for resource in [CPU, MEMORY] {
            if let Some(target) = targets.get(resource)
                && autoscaler.policy(&container.name, resource).is_some()
            {
                let new = NewResources { container_index, resource, request: target.quantity, limit: None };
                recommendations.push(Recommendation {
                    target: target.quantity,
                    is_own_request: false,
                    new,
                    capped_by: None,
                });
            }
        }
    }
    recommendations
}

/// Upstream: `pkg/utils/vpa/capping.go`
#[doc(alias = "insertRequestsForMissingRecommendations")]
fn insert_requests_for_missing_recommendations(recommendations: &mut Vec<Recommendation>, pod: &Pod) {
    for (container_index, container) in pod.spec.containers.iter().enumerate() {
        let is_recommended = recommendations.iter().any(|each| each.new.container_index == container_index);
        if container.role != Role::App || is_recommended {
            continue;
        }
        for resource in [CPU, MEMORY] {
            let Some(request) = container.resources.requests.get(resource) else { continue };
            let new = NewResources { container_index, resource, request: request.quantity, limit: None };
            recommendations.push(Recommendation { target: new.request, is_own_request: true, new, capped_by: None });
        }
    }
    recommendations.order_by_key(|each| each.new.container_index);
}

/// Each `min` and `max` that a namespace's LimitRanges set on one resource, for pods or for containers.
#[derive(Default)]
struct Bounds {
    mins: Vec<Amount>,
    maxes: Vec<Amount>,
}

impl Bounds {
    fn of_limit_ranges(policies: &Policies, pod: &Pod, item_type: &str, resource: &str) -> Self {
        let mut bounds = Self::default();
        for limit_range in policies.limit_ranges(pod.workload.namespace()) {
            for item in limit_range.items.iter().filter(|item| &*item.kind.value == item_type) {
                if let Some(min) = item.min.get(resource) {
                    bounds.mins.push(min.clone());
                }
                if let Some(max) = item.max.get(resource) {
                    bounds.maxes.push(max.clone());
                }
            }
        }
        bounds
    }
}

/// A bound on the whole pod scales every container's recommendation by the same factor.
///
/// Upstream: `pkg/utils/vpa/capping.go`
#[doc(alias = "applyPodLimitRange")]
fn apply_pod_limit_range(recommendations: &mut [Recommendation], pod: &Pod, resource: &str, bounds: &Bounds) {
    let mut requests = Quantity::ZERO;
    let mut limits = Quantity::ZERO;
    for Recommendation { new, .. } in recommendations.iter().filter(|each| each.new.resource == resource) {
        let limit = get_proportional_limit(&pod.spec.containers[new.container_index], resource, new.request);
        requests = requests + new.request;
        limits = limits + limit.unwrap_or_default();
    }
    if limits.is_zero() {
        return;
    }
    let min = bounds.mins.iter().max_by_key(|min| (min.quantity, min.span));
    let max = bounds.maxes.iter().min_by_key(|max| (max.quantity, max.span));
    match (min, max) {
        (Some(min), _) if requests < min.quantity => scale_requests(recommendations, resource, requests, min, true),
        (_, Some(max)) if limits > max.quantity => scale_requests(recommendations, resource, limits, max, false),
        (Some(min), _) if limits < min.quantity => scale_requests(recommendations, resource, limits, min, false),
        _ => {}
    }
}

/// Scales each request by the factor that takes `sum` to `bound`. Upstream always rounds CPU down.
fn scale_requests(
    recommendations: &mut [Recommendation],
    resource: &str,
    sum: Quantity,
    bound: &Amount,
    rounds_memory_up: bool,
) {
    let (sum_milli, bound_milli) = (sum.milli_value(), bound.quantity.milli_value());
    for recommendation in recommendations.iter_mut().filter(|each| each.new.resource == resource) {
        let request_milli = recommendation.new.request.milli_value();
        let mut part_milli = scaled(request_milli, bound_milli, sum_milli);
        if rounds_memory_up && resource == MEMORY {
            part_milli = part_milli.saturating_add(smallest_step_milli(MEMORY) - 1);
        }
        recommendation.move_request(in_units_of(resource, part_milli), CapKind::PodLimitRange, bound.span);
    }
}

/// Where `max` and `min` contradict each other, `min` wins here, and `max` wins upstream.
///
/// Upstream: `pkg/utils/vpa/capping.go`
#[doc(alias = "applyContainerLimitRange")]
fn apply_container_limit_range(recommendation: &mut Recommendation, container: &Container, bounds: &Bounds) {
    for max in &bounds.maxes {
        let most = get_boundary_request(container, recommendation.new.resource, max.quantity);
        recommendation.lower_to(most.unwrap_or(max.quantity), CapKind::LimitRangeMax, max.span);
    }
    for min in &bounds.mins {
        recommendation.raise_to(min.quantity, CapKind::LimitRangeMin, min.span);
    }
}

/// A `maxAllowed` of 0 sets no bound.
///
/// Upstream: `pkg/utils/vpa/capping.go`
#[doc(alias = "applyVPAPolicy")]
fn apply_vpa_policy(recommendation: &mut Recommendation, min_allowed: &ResourceList, max_allowed: &ResourceList) {
    let resource = recommendation.new.resource;
    if let Some(min) = min_allowed.get(resource) {
        recommendation.raise_to(min.quantity, CapKind::MinAllowed, min.span);
    }
    if let Some(max) = max_allowed.get(resource)
        && max.quantity.is_positive()
    {
        recommendation.lower_to(max.quantity, CapKind::MaxAllowed, max.span);
    }
}

/// Keeps the container's limit, and holds the request to it.
///
/// Upstream: `pkg/utils/vpa/capping.go`
#[doc(alias = "capRecommendationToContainerLimit")]
fn cap_recommendation_to_container_limit(recommendation: &mut Recommendation, container: &Container) {
    if let Some(limit) = container.resources.positive(Side::Limits, recommendation.new.resource) {
        recommendation.lower_to(limit.quantity, CapKind::ContainerLimit, limit.span);
        recommendation.new.limit = Some(limit.quantity);
    }
}

/// The limit that keeps the container's ratio of limit to request. `None` if the container has no limit.
///
/// Upstream: `pkg/utils/vpa/limit_and_request_scaling.go`
#[doc(alias = "GetProportionalLimit")]
fn get_proportional_limit(container: &Container, resource: &str, new_request: Quantity) -> Option<Quantity> {
    let limit = container.resources.positive(Side::Limits, resource)?;
    let Some(request) = container.resources.positive(Side::Requests, resource) else {
        return Some(new_request);
    };
    Some(in_units_of(
        resource,
        scaled(limit.quantity.milli_value(), new_request.milli_value(), request.quantity.milli_value()),
    ))
}

/// The request at which the proportional limit reaches `boundary`. `None` without both a request and a limit.
///
/// Upstream: `pkg/utils/vpa/limit_and_request_scaling.go`
#[doc(alias = "GetBoundaryRequest")]
fn get_boundary_request(container: &Container, resource: &str, boundary: Quantity) -> Option<Quantity> {
    let request = container.resources.positive(Side::Requests, resource)?;
    let limit = container.resources.positive(Side::Limits, resource)?;
    Some(in_units_of(
        resource,
        scaled(boundary.milli_value(), request.quantity.milli_value(), limit.quantity.milli_value()),
    ))
}
