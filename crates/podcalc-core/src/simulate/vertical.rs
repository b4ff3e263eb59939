//! A VPA's recommendation, capped by the Pod LimitRange, the Container LimitRange, `minAllowed` and `maxAllowed`.

use podcalc_yaml::Span;

use super::resize::{NewAmount, resized};
use super::scaled;
use super::usage::in_units_of;
use crate::admission::{Pod, Policies};
use crate::model::{Container, LimitRangeItem, ResourceList, Role, Side, VerticalAutoscaler};
use crate::order::Order;
use crate::quantity::{CPU, MEMORY, Quantity};
use crate::scheduler::Scheduler;

pub struct Applied {
    pub container: usize,
    pub resource: &'static str,
    pub target: Quantity,
    pub request: Quantity,
    pub limit: Option<Quantity>,
    /// The last cap that moved the request, and its line.
    pub capped_by: Option<(&'static str, Span)>,
}

pub struct Vertical<'a> {
    pub autoscaler: &'a VerticalAutoscaler,
    pub applied: Vec<Applied>,
    /// `None` without a recommendation.
    pub pod: Option<Pod>,
}

impl Applied {
    fn cap(&mut self, bound: fn(Quantity, Quantity) -> Quantity, to: Quantity, by: (&'static str, Span)) {
        let capped = bound(self.request, to);
        if capped != self.request {
            (self.request, self.capped_by) = (capped, Some(by));
        }
    }
}

pub fn autoscaler_of<'a>(scheduler: Scheduler<'a>, pod: &Pod) -> Option<&'a VerticalAutoscaler> {
    Some(&scheduler.inventory.vertical_autoscalers[pod.count.vertical_autoscaler?])
}

pub fn vertical<'a>(scheduler: Scheduler<'a>, policies: &Policies, pod: &Pod) -> Option<Vertical<'a>> {
    let autoscaler = autoscaler_of(scheduler, pod)?;
    let ranges = policies.limit_ranges(pod.workload.namespace());
    let items: Vec<&LimitRangeItem> = ranges.iter().flat_map(|range| &range.items).collect();
    let mut applied: Vec<_> =
        [CPU, MEMORY].into_iter().flat_map(|resource| apply(autoscaler, pod, &items, resource)).collect();
    applied.order_by_key(|each| each.container);
    let amounts = applied.iter().flat_map(|each| {
        let new = |side, quantity| NewAmount { container: each.container, side, resource: each.resource, quantity };
        [Some(new(Side::Requests, each.request)), each.limit.map(|limit| new(Side::Limits, limit))]
    });
    let amounts: Vec<_> = amounts.flatten().collect();
    let pod = (!amounts.is_empty()).then(|| resized(scheduler, policies, pod, &amounts));
    Some(Vertical { autoscaler, applied, pod })
}

/// The limit that keeps the container's ratio of limit to request.
fn limit_for(container: &Container, resource: &str, request: Quantity) -> Option<Quantity> {
    let limit = container.resources.positive(Side::Limits, resource)?.quantity;
    let in_ratio = |old: Quantity| in_units_of(resource, scaled(limit.milli(), request.milli(), old.milli()));
    Some(container.resources.positive(Side::Requests, resource).map_or(request, |old| in_ratio(old.quantity)))
}

fn apply(
    autoscaler: &VerticalAutoscaler,
    pod: &Pod,
    items: &[&LimitRangeItem],
    resource: &'static str,
) -> Vec<Applied> {
    let containers = &pod.spec.containers;
    let apps = containers.iter().enumerate().filter(|(_, container)| container.role == Role::App);
    let (mut applied, policies): (Vec<_>, Vec<_>) = apps
        .filter_map(|(container, spec)| {
            let target = autoscaler.recommendations.get(&spec.name)?.get(resource)?.quantity;
            let applied = Applied { container, resource, target, request: target, limit: None, capped_by: None };
            Some((applied, autoscaler.policy(&spec.name, resource)?))
        })
        .unzip();
    let bounds = |kind: &'static str, list: fn(&LimitRangeItem) -> &ResourceList| {
        let of_kind = items.iter().filter(move |item| &*item.kind.value == kind);
        of_kind.filter_map(move |item| list(item).get(resource)).map(|amount| (amount.quantity, amount.span))
    };

    // A bound on the pod scales every container's recommendation alike.
    let limit = |each: &Applied| limit_for(&containers[each.container], resource, each.request);
    let limits: Quantity = applied.iter().map(|each| limit(each).unwrap_or(each.request)).sum();
    let requests: Quantity = applied.iter().map(|each| each.request).sum();
    let least = bounds("Pod", |item| &item.min).max().filter(|(min, _)| requests < *min);
    let most = bounds("Pod", |item| &item.max).min().filter(|(max, _)| limits > *max);
    if let Some(((bound, span), sum)) = least.map(|min| (min, requests)).or(most.map(|max| (max, limits))) {
        // Up towards a minimum, so that the parts do not fall short of it.
        let unit = i128::from(sum < bound) * if resource == CPU { 1 } else { 1000 };
        for each in &mut applied {
            let part = scaled(each.request.milli(), bound.milli(), sum.milli());
            let is_exact = part.saturating_mul(sum.milli()) == each.request.milli().saturating_mul(bound.milli());
            let part = in_units_of(resource, part.saturating_add(if is_exact { 0 } else { unit }));
            each.cap(|_, part| part, part, ("the Pod LimitRange", span));
        }
    }

    for (each, policy) in applied.iter_mut().zip(policies) {
        let container = &containers[each.container];
        let old_limit = container.resources.positive(Side::Limits, resource);
        let old_request = container.resources.positive(Side::Requests, resource);
        for (max, span) in bounds("Container", |item| &item.max) {
            let fitting = old_request.zip(old_limit).map(|(request, limit)| {
                in_units_of(resource, scaled(max.milli(), request.quantity.milli(), limit.quantity.milli()))
            });
            each.cap(Ord::min, fitting.unwrap_or(max), ("the LimitRange's max", span));
        }
        for (min, span) in bounds("Container", |item| &item.min) {
            each.cap(Ord::max, min, ("the LimitRange's min", span));
        }
        if let Some(min) = policy.min_allowed.get(resource) {
            each.cap(Ord::max, min.quantity, ("minAllowed", min.span));
        }
        if let Some(max) = policy.max_allowed.get(resource).filter(|max| max.quantity.is_positive()) {
            each.cap(Ord::min, max.quantity, ("maxAllowed", max.span));
        }
        each.limit = match old_limit {
            Some(limit) if policy.requests_only => {
                each.cap(Ord::min, limit.quantity, ("the limit, under RequestsOnly", limit.span));
                Some(limit.quantity)
            }
            _ => limit_for(container, resource, each.request),
        };
    }
    applied
}
