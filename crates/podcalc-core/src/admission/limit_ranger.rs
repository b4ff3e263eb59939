//! The LimitRanger admission plugin: defaults for containers, and bounds for containers, pods and claims.
//!
//! Upstream: `plugin/pkg/admission/limitranger/admission.go`.

use std::sync::Arc;

use podcalc_yaml::{Span, markup, quoted};

use super::StatusCause;
use super::status_cause::remove_repeated_messages;
use crate::caveat::{Caveat, Topic};
use crate::model::{Amount, Claim, LimitRange, LimitRangeItem, Origin, PodSpec, Requirements, ResourceList, Side};
use crate::pod::{self, PodResourcesOptions, Total};
use crate::quantity;

/// Applies the defaults of every LimitRange. There is a caveat if the result depends on their order.
#[doc(alias = "PodMutateLimitFunc")]
pub fn pod_mutate_limit_func(spec: &mut PodSpec, ranges: &[Arc<LimitRange>]) -> Option<Caveat> {
    let mut first_conflict = None;
    for range in ranges {
        if let Some(defaults) = default_container_resource_requirements(range) {
            let conflict = merge_pod_resource_requirements(spec, defaults);
            first_conflict = first_conflict.or(conflict);
        }
    }
    let message = "Two LimitRanges give different defaults. The API server may use either one. podcalc uses the first.";
    Some(Caveat::new(Topic::Breakdown, first_conflict?, message))
}

/// The item with the defaults for containers. Validation allows a LimitRange only one item of each type.
#[doc(alias = "defaultContainerResourceRequirements")]
fn default_container_resource_requirements(range: &LimitRange) -> Option<&LimitRangeItem> {
    item_of_type(range, "Container")
}

/// Fills what each container leaves out. Gives the line of the first default that an earlier LimitRange contradicts.
#[doc(alias = "mergePodResourceRequirements", alias = "mergeContainerResources")]
fn merge_pod_resource_requirements(spec: &mut PodSpec, defaults: &LimitRangeItem) -> Option<Span> {
    let mut first_conflict = None;
    for container in &mut spec.containers {
        let in_limits = merge_resource_list(&mut container.resources.limits, &defaults.default);
        let in_requests = merge_resource_list(&mut container.resources.requests, &defaults.default_request);
        first_conflict = first_conflict.or(in_limits).or(in_requests);
    }
    first_conflict
}

fn merge_resource_list(list: &mut ResourceList, defaults: &ResourceList) -> Option<Span> {
    let mut first_conflict = None;
    for (resource, default) in defaults.iter() {
        let amount = list.get_or_insert(resource, || default.with_origin(Origin::LimitRange));
        if amount.origin == Origin::LimitRange && amount.quantity != default.quantity {
            first_conflict.get_or_insert(default.span);
        }
    }
    first_conflict
}

/// The errors of the first LimitRange that refuses the pod. The plugin does not go on to the others.
pub fn validate_pod(spec: &PodSpec, ranges: &[Arc<LimitRange>]) -> Vec<StatusCause> {
    for range in ranges {
        let errors = pod_validate_limit_func(range, spec);
        if !errors.is_empty() {
            return refusal_by(range, errors);
        }
    }
    Vec::new()
}

/// The errors of the first LimitRange that refuses the claim.
pub fn validate_claim(claim: &Claim, ranges: &[Arc<LimitRange>]) -> Vec<StatusCause> {
    for range in ranges {
        let errors = persistent_volume_claim_validate_limit_func(range, claim);
        if !errors.is_empty() {
            return refusal_by(range, errors);
        }
    }
    Vec::new()
}

fn refusal_by(range: &LimitRange, mut errors: Vec<StatusCause>) -> Vec<StatusCause> {
    remove_repeated_messages(&mut errors);
    for error in &mut errors {
        error.hint = Some(markup!["The LimitRange ", quoted(&range.meta.name), " sets this rule."]);
    }
    errors
}

#[doc(alias = "PodValidateLimitFunc")]
fn pod_validate_limit_func(range: &LimitRange, spec: &PodSpec) -> Vec<StatusCause> {
    let mut errors = Vec::new();
    if let Some(item) = item_of_type(range, "Container") {
        for container in &spec.containers {
            validate_item(item, &container.resources, container.span, &mut errors);
        }
    }
    if let Some(item) = item_of_type(range, "Pod") {
        validate_item(item, &pod_requirements(spec), spec.span, &mut errors);
    }
    errors
}

/// `owner` is the line to point at when an amount is missing.
fn validate_item(item: &LimitRangeItem, requirements: &Requirements, owner: Span, errors: &mut Vec<StatusCause>) {
    let Requirements { requests, limits, .. } = requirements;
    for constraint in constraints(item, &item.min, owner) {
        errors.extend(min_constraint(&constraint, requests, limits));
    }
    for constraint in constraints(item, &item.max, owner) {
        errors.extend(max_constraint(&constraint, requests, limits));
    }
    for constraint in constraints(item, &item.max_ratio, owner) {
        errors.extend(limit_request_ratio_constraint(&constraint, requests, limits));
    }
}

#[doc(alias = "PersistentVolumeClaimValidateLimitFunc")]
fn persistent_volume_claim_validate_limit_func(range: &LimitRange, claim: &Claim) -> Vec<StatusCause> {
    let mut errors = Vec::new();
    let Some(item) = item_of_type(range, "PersistentVolumeClaim") else { return errors };
    for constraint in constraints(item, &item.min, claim.span) {
        errors.extend(min_constraint(&constraint, &claim.requests, &ResourceList::default()));
    }
    for constraint in constraints(item, &item.max, claim.span) {
        errors.extend(max_request_constraint(&constraint, &claim.requests));
    }
    errors
}

/// The pod's totals by the plugin's own sum. It leaves out overhead, and takes only CPU and memory from the pod level.
#[doc(alias = "podRequests", alias = "podLimits")]
fn pod_requirements(spec: &PodSpec) -> Requirements {
    let mut requirements = Requirements::default();
    for resource in pod::resources(spec) {
        let pod_level = quantity::is_cpu_or_memory(&resource);
        let options = PodResourcesOptions { pod_level, ..PodResourcesOptions::CONTAINERS };
        for side in Side::BOTH {
            let total = Total::of(spec, side, &resource, options);
            let Some(quantity) = total.quantity else { continue };
            let span = total.spans(spec).first().copied().unwrap_or(spec.span);
            requirements.side_mut(side).insert(resource.clone(), Amount::new(quantity, span, Origin::Containers));
        }
    }
    requirements
}

fn item_of_type<'a>(range: &'a LimitRange, limit_type: &str) -> Option<&'a LimitRangeItem> {
    range.items.iter().find(|item| &*item.kind.value == limit_type)
}

/// One entry of `min`, `max` or `maxLimitRequestRatio`, as it applies to one container, pod or claim.
struct Constraint<'a> {
    limit_type: &'a str,
    resource: &'a str,
    enforced: &'a Amount,
    /// The line of the container, the pod or the claim.
    owner: Span,
}

fn constraints<'a>(
    item: &'a LimitRangeItem,
    bounds: &'a ResourceList,
    owner: Span,
) -> impl Iterator<Item = Constraint<'a>> {
    let limit_type = &*item.kind.value;
    bounds.iter().map(move |(resource, enforced)| Constraint { limit_type, resource, enforced, owner })
}

#[doc(alias = "minConstraint")]
fn min_constraint(min: &Constraint<'_>, requests: &ResourceList, limits: &ResourceList) -> Option<StatusCause> {
    let Some(request) = requests.get(min.resource) else {
        return Some(min.not_specified("minimum", Side::Requests));
    };
    if request.quantity < min.enforced.quantity {
        return Some(min.violated_by("minimum", Side::Requests, request));
    }
    let limit = limits.get(min.resource)?;
    if limit.quantity < min.enforced.quantity {
        return Some(min.violated_by("minimum", Side::Limits, limit));
    }
    None
}

#[doc(alias = "maxConstraint")]
fn max_constraint(max: &Constraint<'_>, requests: &ResourceList, limits: &ResourceList) -> Option<StatusCause> {
    let Some(limit) = limits.get(max.resource) else {
        return Some(max.not_specified("maximum", Side::Limits));
    };
    if limit.quantity > max.enforced.quantity {
        return Some(max.violated_by("maximum", Side::Limits, limit));
    }
    let request = requests.get(max.resource)?;
    if request.quantity > max.enforced.quantity {
        return Some(max.violated_by("maximum", Side::Requests, request));
    }
    None
}

/// The maximum for a claim, whose size is its request.
#[doc(alias = "maxRequestConstraint")]
fn max_request_constraint(max: &Constraint<'_>, requests: &ResourceList) -> Option<StatusCause> {
    let Some(request) = requests.get(max.resource) else {
        return Some(max.not_specified("maximum", Side::Requests));
    };
    if request.quantity > max.enforced.quantity {
        return Some(max.violated_by("maximum", Side::Requests, request));
    }
    None
}

#[doc(alias = "limitRequestRatioConstraint")]
fn limit_request_ratio_constraint(
    max_ratio: &Constraint<'_>,
    requests: &ResourceList,
    limits: &ResourceList,
) -> Option<StatusCause> {
    let Some(request) = non_zero(requests, max_ratio.resource) else {
        return Some(max_ratio.ratio_error(max_ratio.owner, "no request is specified or request is 0"));
    };
    let Some(limit) = non_zero(limits, max_ratio.resource) else {
        return Some(max_ratio.ratio_error(max_ratio.owner, "no limit is specified or limit is 0"));
    };
    // The comparison is upstream's, in floating point and in thousandths, so that it rounds the same way.
    let ratio = limit.quantity.share_of(request.quantity);
    if ratio * 1000.0 > max_ratio.enforced.quantity.milli_value() as f64 {
        return Some(max_ratio.ratio_error(limit.span, &format!("provided ratio is {ratio:.6}")));
    }
    None
}

fn non_zero<'a>(list: &'a ResourceList, resource: &str) -> Option<&'a Amount> {
    list.get(resource).filter(|amount| !amount.quantity.is_zero())
}

/// The plugin's messages. `bound` is "minimum" or "maximum".
impl Constraint<'_> {
    fn not_specified(&self, bound: &str, side: Side) -> StatusCause {
        self.error(self.owner, format!("{}.  No {} is specified", self.usage_rule(bound), side.noun()))
    }

    fn violated_by(&self, bound: &str, side: Side, amount: &Amount) -> StatusCause {
        self.error(amount.span, format!("{}, but {} is {}", self.usage_rule(bound), side.noun(), amount.stored()))
    }

    fn usage_rule(&self, bound: &str) -> String {
        format!("{bound} {} usage per {} is {}", self.resource, self.limit_type, self.enforced.stored())
    }

    fn ratio_error(&self, span: Span, detail: &str) -> StatusCause {
        let Self { limit_type, resource, .. } = self;
        let ratio = self.enforced.stored();
        self.error(span, format!("{resource} max limit to request ratio per {limit_type} is {ratio}, but {detail}"))
    }

    fn error(&self, span: Span, message: String) -> StatusCause {
        StatusCause::new(span, message).with_policy(self.enforced.span)
    }
}
