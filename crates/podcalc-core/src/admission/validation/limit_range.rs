//! Validation of a LimitRange.

use std::collections::BTreeSet;

use super::field;
use super::names::{self, NameField};
use crate::admission::StatusCause;
use crate::model::{Amount, LimitRange, LimitRangeItem, ResourceList};
use crate::order::distinct;
use crate::quantity::{self, Quantity};
use crate::release::Features;

const STANDARD_LIMIT_TYPES: [&str; 3] = ["Container", "Pod", "PersistentVolumeClaim"];

#[doc(alias = "ValidateLimitRange")]
pub fn validate_limit_range(range: &LimitRange, features: &Features) -> Vec<StatusCause> {
    let mut errors = Vec::new();
    let mut limit_types = BTreeSet::new();
    for (index, item) in range.items.iter().enumerate() {
        let path = format!("spec.limits[{index}]");
        let limit_type = NameField { name: &item.kind.value, span: item.kind.span, path: &format!("{path}.type") };
        errors.extend(validate_limit_range_type_name(&limit_type, features));
        if !limit_types.insert(&item.kind.value) {
            errors.push(field::duplicate(limit_type.span, limit_type.path, limit_type.name));
        }
        errors.extend(validate_claim_bounds_storage(item, &path));
        errors.extend(validate_lists(item, &path, features));

        for resource in distinct(lists(item).into_iter().flat_map(|(_, list)| list.names())) {
            let bounds = Bounds::of(item, resource, &path);
            errors.extend(bounds.validate_order());
            errors.extend(bounds.validate_ratio());
            errors.extend(bounds.validate_defaults_without_overcommit());
        }
    }
    errors
}

/// An item's lists by their keys, in the order in which they are validated.
fn lists(item: &LimitRangeItem) -> [(&'static str, &ResourceList); 5] {
    [
        ("max", &item.max),
        ("min", &item.min),
        ("default", &item.default),
        ("defaultRequest", &item.default_request),
        ("maxLimitRequestRatio", &item.max_ratio),
    ]
}

#[doc(alias = "validateLimitRangeTypeName")]
fn validate_limit_range_type_name(field: &NameField<'_>, features: &Features) -> Vec<StatusCause> {
    let mut errors = names::validate_qualified_name(field, features);
    if errors.is_empty() && !field.has_prefix() && !STANDARD_LIMIT_TYPES.contains(&field.name) {
        errors.push(field.invalid("must be a standard limit type or fully qualified", features));
    }
    errors
}

fn validate_claim_bounds_storage(item: &LimitRangeItem, path: &str) -> Option<StatusCause> {
    if &*item.kind.value != "PersistentVolumeClaim" || item.min.contains("storage") || item.max.contains("storage") {
        return None;
    }
    let detail = "either minimum or maximum storage value is required, but neither was provided";
    Some(field::required(item.kind.span, &format!("{path}.limits"), detail))
}

fn validate_lists(item: &LimitRangeItem, path: &str, features: &Features) -> Vec<StatusCause> {
    let limit_type = &*item.kind.value;
    let mut errors = Vec::new();
    for (key, list) in lists(item) {
        if limit_type == "Pod" && matches!(key, "default" | "defaultRequest") && !list.is_empty() {
            let detail = "may not be specified when `type` is 'Pod'";
            errors.push(field::forbidden(item.kind.span, &format!("{path}.{key}"), detail));
        }
        for (resource, amount) in list.iter() {
            let field = NameField { name: resource, span: amount.span, path: &format!("{path}.{key}[{resource}]") };
            errors.extend(validate_limit_range_resource_name(limit_type, &field, features));
        }
    }
    errors
}

#[doc(alias = "validateLimitRangeResourceName")]
fn validate_limit_range_resource_name(
    limit_type: &str,
    field: &NameField<'_>,
    features: &Features,
) -> Vec<StatusCause> {
    match limit_type {
        "Container" | "Pod" => names::validate_container_resource_name(field, features),
        _ => names::validate_resource_name(field, features),
    }
}

/// What one item says about one resource.
struct Bounds<'a> {
    /// The path of the item.
    path: &'a str,
    resource: &'a str,
    min: Option<&'a Amount>,
    max: Option<&'a Amount>,
    default: Option<&'a Amount>,
    default_request: Option<&'a Amount>,
    max_ratio: Option<&'a Amount>,
}

impl<'a> Bounds<'a> {
    fn of(item: &'a LimitRangeItem, resource: &'a str, path: &'a str) -> Self {
        Self {
            path,
            resource,
            min: item.min.get(resource),
            max: item.max.get(resource),
            default: item.default.get(resource),
            default_request: item.default_request.get(resource),
            max_ratio: item.max_ratio.get(resource),
        }
    }

    /// min <= default request <= default limit <= max.
    fn validate_order(&self) -> Vec<StatusCause> {
        let mut errors = Vec::new();
        if let Some((min, max)) = out_of_order(self.min, self.max) {
            errors.push(self.invalid("min", min, &is_greater("min", min, "max", max)));
        }
        if let Some((min, request)) = out_of_order(self.min, self.default_request) {
            errors.push(self.invalid("defaultRequest", request, &is_greater("min", min, "default request", request)));
        }
        if let Some((request, max)) = out_of_order(self.default_request, self.max) {
            errors.push(self.invalid("defaultRequest", request, &is_greater("default request", request, "max", max)));
        }
        if let Some((request, limit)) = out_of_order(self.default_request, self.default) {
            let detail = is_greater("default request", request, "default limit", limit);
            errors.push(self.invalid("defaultRequest", request, &detail));
        }
        // These two errors are about `default`, but the API server quotes the bound as the invalid value.
        if let Some((min, limit)) = out_of_order(self.min, self.default) {
            errors.push(self.invalid("default", min, &is_greater("min", min, "default", limit)));
        }
        if let Some((limit, max)) = out_of_order(self.default, self.max) {
            errors.push(self.invalid("default", max, &is_greater("default", limit, "max", max)));
        }
        errors
    }

    /// 1 <= ratio <= max / min.
    fn validate_ratio(&self) -> Vec<StatusCause> {
        let mut errors = Vec::new();
        let Some(ratio) = self.max_ratio else { return errors };
        if ratio.quantity < Quantity::from_units(1) {
            let detail = format!("ratio {} is less than 1", ratio.stored());
            errors.push(self.invalid("maxLimitRequestRatio", ratio, &detail));
        }
        if let (Some(min), Some(max)) = (self.min, self.max)
            && min.quantity.is_positive()
        {
            let widest = max.quantity.share_of(min.quantity);
            if ratio.quantity.milli_value() as f64 / 1000.0 > widest {
                let detail = format!("ratio {} is greater than max/min = {widest:.6}", ratio.stored());
                errors.push(self.invalid("maxLimitRequestRatio", ratio, &detail));
            }
        }
        errors
    }

    /// A resource that cannot be overcommitted must default to a request that equals its limit.
    fn validate_defaults_without_overcommit(&self) -> Option<StatusCause> {
        let (limit, request) = (self.default?, self.default_request?);
        if quantity::is_overcommit_allowed(self.resource) || limit.quantity == request.quantity {
            return None;
        }
        let detail = format!(
            "default value {} must equal to defaultRequest value {} in {}",
            limit.stored(),
            request.stored(),
            self.resource
        );
        Some(self.invalid("defaultRequest", request, &detail))
    }

    fn invalid(&self, key: &str, value: &Amount, detail: &str) -> StatusCause {
        field::invalid_amount(&format!("{}.{key}[{}]", self.path, self.resource), value, detail)
    }
}

/// Both amounts, if both are set and the one that should be lower is higher.
fn out_of_order<'a>(lower: Option<&'a Amount>, upper: Option<&'a Amount>) -> Option<(&'a Amount, &'a Amount)> {
    lower.zip(upper).filter(|(lower, upper)| lower.quantity > upper.quantity)
}

fn is_greater(lower_name: &str, lower: &Amount, upper_name: &str, upper: &Amount) -> String {
    format!("{lower_name} value {} is greater than {upper_name} value {}", lower.stored(), upper.stored())
}
