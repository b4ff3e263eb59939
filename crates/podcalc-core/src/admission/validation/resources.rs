//! Validation of a `resources` block and of the amounts in it.

use podcalc_yaml::{Markup, Span, markup, quoted};

use super::{field, names};
use crate::admission::StatusCause;
use crate::model::{Amount, Requirements, ResourceList, Side};
use crate::quantity;
use crate::release::Features;

#[doc(alias = "ValidateContainerResourceRequirements")]
pub fn validate_container_resource_requirements(
    requirements: &Requirements,
    path: &str,
    features: &Features,
) -> Vec<StatusCause> {
    validate_resource_requirements(requirements, names::validate_container_resource_name, path, features)
}

#[doc(alias = "validatePodResourceRequirements")]
pub fn validate_pod_resource_requirements(
    requirements: &Requirements,
    path: &str,
    features: &Features,
) -> Vec<StatusCause> {
    validate_resource_requirements(requirements, names::validate_pod_resource_name, path, features)
}

/// Overhead is validated as if it were a container's limits. `owner` is the line of the pod or the RuntimeClass.
#[doc(alias = "validateOverhead")]
pub fn validate_overhead(overhead: &ResourceList, owner: Span, path: &str, features: &Features) -> Vec<StatusCause> {
    let requirements = Requirements { limits: overhead.clone(), span: owner, ..Requirements::default() };
    validate_container_resource_requirements(&requirements, path, features)
}

#[doc(alias = "ValidateResourceRequirements", alias = "validateResourceRequirements")]
fn validate_resource_requirements(
    requirements: &Requirements,
    validate_name: fn(&names::NameField<'_>, &Features) -> Vec<StatusCause>,
    path: &str,
    features: &Features,
) -> Vec<StatusCause> {
    let mut errors = Vec::new();
    for side in [Side::Limits, Side::Requests] {
        for (resource, amount) in requirements.side(side).iter() {
            let path = [path, ".", side.key(), "[", resource, "]"].concat();
            errors
                .extend(validate_name(&names::NameField { name: resource, span: amount.span, path: &path }, features));
            errors.extend(validate_resource_quantity_value(resource, amount, &path, features));
            errors.extend(validate_resource_quantity_huge_page_value(resource, amount, &path));
        }
    }
    for (resource, request) in requirements.requests.iter() {
        errors.extend(validate_request_against_limit(resource, request, requirements.limits.get(resource), path));
    }
    if names_any(requirements, quantity::is_huge_page_resource_name)
        && !names_any(requirements, quantity::is_cpu_or_memory)
    {
        errors.push(field::forbidden(requirements.span, path, "HugePages require cpu or memory"));
    }
    errors
}

fn names_any(requirements: &Requirements, is_wanted: fn(&str) -> bool) -> bool {
    requirements.requests.names().chain(requirements.limits.names()).any(|name| is_wanted(name))
}

/// A request may be below its limit only for a resource that can be overcommitted, and never above it.
fn validate_request_against_limit(
    resource: &str,
    request: &Amount,
    limit: Option<&Amount>,
    path: &str,
) -> Option<StatusCause> {
    let must_equal = !quantity::is_overcommit_allowed(resource);
    let Some(limit) = limit else {
        let detail = "Limit must be set for non overcommitable resources";
        return must_equal.then(|| field::required(request.span, &format!("{path}.limits"), detail));
    };
    let relation = if must_equal && request.quantity != limit.quantity {
        "equal to"
    } else if request.quantity > limit.quantity {
        "less than or equal to"
    } else {
        return None;
    };
    let detail = format!("must be {relation} {resource} limit of {}", limit.stored());
    let error = field::invalid_amount(&format!("{path}.requests"), request, &detail);
    Some(error.with_hint(sizes_in_bytes(resource, request, limit)))
}

/// Spells both amounts out, because `1G` and `1Gi` look equal and are not.
fn sizes_in_bytes(resource: &str, request: &Amount, limit: &Amount) -> Option<Markup> {
    if !quantity::is_in_bytes(resource) {
        return None;
    }
    Some(markup![size_in_bytes(resource, request), ", and ", size_in_bytes(resource, limit), "."])
}

fn size_in_bytes(resource: &str, amount: &Amount) -> Markup {
    markup![quoted(&amount.typed()), " is ", quantity::exact(resource, amount.quantity)]
}

#[doc(alias = "ValidateResourceQuantityValue")]
pub fn validate_resource_quantity_value(
    resource: &str,
    amount: &Amount,
    path: &str,
    features: &Features,
) -> Vec<StatusCause> {
    let mut errors = Vec::new();
    if amount.quantity.milli_value() < 0 {
        errors.push(field::invalid_amount(path, amount, "must be greater than or equal to 0"));
    }
    if !amount.quantity.is_whole() && names::is_integer_resource_name(resource, features) {
        errors.push(field::invalid_amount(path, amount, "must be an integer"));
    }
    errors
}

/// Hugepages come in whole pages, of the size that the resource's name gives.
#[doc(alias = "validateResourceQuantityHugePageValue")]
pub fn validate_resource_quantity_huge_page_value(resource: &str, amount: &Amount, path: &str) -> Option<StatusCause> {
    if !quantity::is_huge_page_resource_name(resource) {
        return None;
    }
    if quantity::huge_page_size_from_resource_name(resource)
        .is_some_and(|page| amount.quantity.value() % page.value() == 0)
    {
        return None;
    }
    let detail = format!("{} is not positive integer multiple of {resource}", amount.stored());
    Some(field::invalid_amount(path, amount, &detail))
}
