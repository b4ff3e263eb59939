//! The LimitRanger admission plugin.

use std::sync::Arc;

use podcalc_yaml::{Span, markup, quoted};

use super::StatusCause;
use crate::caveat::{Caveat, Topic};
use crate::model::{Amount, Claim, LimitRange, LimitRangeItem, Origin, PodSpec, ResourceList, Side};
use crate::pod::{PodResourcesOptions, Total};
use crate::quantity;

fn items<'a>(range: &'a LimitRange, kind: &'a str) -> impl Iterator<Item = &'a LimitRangeItem> {
    range.items.iter().filter(move |item| &*item.kind.value == kind)
}

/// Fills what each container leaves out. The caveat is for two LimitRanges that would fill it differently.
pub fn fill_defaults(spec: &mut PodSpec, ranges: &[Arc<LimitRange>]) -> Option<Caveat> {
    let mut rival = None;
    for item in ranges.iter().flat_map(|range| items(range, "Container")) {
        for container in &mut spec.containers {
            for (side, defaults) in [(Side::Limits, &item.default), (Side::Requests, &item.default_request)] {
                for (resource, default) in defaults.iter() {
                    let filled = container
                        .resources
                        .side_mut(side)
                        .get_or_insert(resource, || default.with_origin(Origin::LimitRange));
                    rival = rival.or((filled.origin == Origin::LimitRange && filled.quantity != default.quantity)
                        .then_some(default.span));
                }
            }
        }
    }
    rival.map(|span| {
        Caveat::new(
            Topic::Breakdown,
            span,
            "Two LimitRanges give different defaults. The API server takes either, and podcalc took the first.",
        )
    })
}

/// The request and the limit that a constraint is checked against, and the line to blame when one is absent.
struct Subject<'a> {
    amounts: &'a dyn Fn(Side, &str) -> Option<Amount>,
    span: Span,
}

/// Only the first LimitRange that objects is heard.
fn first_refusal(ranges: &[Arc<LimitRange>], check: impl Fn(&LimitRange) -> Vec<StatusCause>) -> Vec<StatusCause> {
    let objections = |range: &Arc<LimitRange>| {
        let hint = markup!["The LimitRange ", quoted(&range.meta.name), " sets this bound."];
        let mut causes: Vec<StatusCause> = Vec::new();
        for cause in check(range) {
            if causes.iter().all(|said| said.message != cause.message) {
                causes.push(StatusCause { hint: Some(hint.clone()), ..cause });
            }
        }
        causes
    };
    ranges.iter().map(objections).find(|causes| !causes.is_empty()).unwrap_or_default()
}

pub fn check_pod(spec: &PodSpec, ranges: &[Arc<LimitRange>]) -> Vec<StatusCause> {
    let of_pod = |side, resource: &str| {
        let total = Total::of(
            spec,
            side,
            resource,
            PodResourcesOptions { pod_level: quantity::is_cpu_or_memory(resource), ..PodResourcesOptions::CONTAINERS },
        );
        Some(Amount::new(total.quantity?, total.spans(spec).first().copied().unwrap_or(spec.span), Origin::Containers))
    };
    first_refusal(ranges, |range| {
        let mut causes = Vec::new();
        for item in items(range, "Container") {
            for container in &spec.containers {
                let amounts = |side, resource: &str| container.resources.side(side).get(resource).cloned();
                causes.extend(check(item, &Subject { amounts: &amounts, span: container.span }, Side::Limits));
            }
        }
        causes.extend(
            items(range, "Pod")
                .flat_map(|item| check(item, &Subject { amounts: &of_pod, span: spec.span }, Side::Limits)),
        );
        causes
    })
}

pub fn check_claim(claim: &Claim, ranges: &[Arc<LimitRange>]) -> Vec<StatusCause> {
    let amounts = |side, resource: &str| claim.requests.get(resource).filter(|_| side == Side::Requests).cloned();
    let subject = Subject { amounts: &amounts, span: claim.span };
    first_refusal(ranges, |range| {
        items(range, "PersistentVolumeClaim").flat_map(|item| check(item, &subject, Side::Requests)).collect()
    })
}

/// `capped` is the side that `max` must find: the limit, or for a claim, the request.
fn check(item: &LimitRangeItem, subject: &Subject<'_>, capped: Side) -> Vec<StatusCause> {
    let kind = &item.kind.value;
    let mut causes = Vec::new();
    let mut bound = |list: &ResourceList, word, needed: Side, breaks: fn(&Amount, &Amount) -> bool| {
        for (resource, bound) in list.iter() {
            let rule = format!("{word} {resource} usage per {kind} is {}", bound.stored());
            let broken = |side: Side| {
                (subject.amounts)(side, resource).filter(|amount| breaks(amount, bound)).map(|amount| (side, amount))
            };
            let cause = match broken(needed).or_else(|| Side::BOTH.into_iter().find_map(broken)) {
                _ if (subject.amounts)(needed, resource).is_none() => {
                    StatusCause::new(subject.span, format!("{rule}.  No {} is specified", needed.noun()))
                }
                Some((side, amount)) => {
                    StatusCause::new(amount.span, format!("{rule}, but {} is {}", side.noun(), amount.stored()))
                }
                None => continue,
            };
            causes.push(StatusCause { policy: Some(bound.span), ..cause });
        }
    };
    bound(&item.min, "minimum", Side::Requests, |amount, min| amount.quantity < min.quantity);
    bound(&item.max, "maximum", capped, |amount, max| amount.quantity > max.quantity);

    for (resource, most) in item.max_ratio.iter().filter(|_| capped == Side::Limits) {
        let (span, detail) = match Side::BOTH
            .map(|side| (subject.amounts)(side, resource).filter(|amount| !amount.quantity.is_zero()))
        {
            [None, _] => (subject.span, "no request is specified or request is 0".into()),
            [_, None] => (subject.span, "no limit is specified or limit is 0".into()),
            [Some(request), Some(limit)] => match limit.quantity.share_of(request.quantity) {
                ratio if ratio * 1000.0 > most.quantity.milli() as f64 => {
                    (limit.span, format!("provided ratio is {ratio:.6}"))
                }
                _ => continue,
            },
        };
        let cause = StatusCause::new(
            span,
            format!("{resource} max limit to request ratio per {kind} is {}, but {detail}", most.stored()),
        );
        causes.push(StatusCause { policy: Some(most.span), ..cause });
    }
    causes
}
