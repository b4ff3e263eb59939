//! The policy objects in force. One that the API server would refuse is not applied.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::validation::Validator;
use super::{RefusedObject, names};
use crate::memo::same_objects;
use crate::model::*;
use crate::quantity::{self, Quantity};
use crate::release::Features;

#[derive(Debug, Default)]
pub struct Policies {
    pub runtime_classes: BTreeMap<Name, Arc<RuntimeClass>>,
    pub priority_classes: BTreeMap<Name, Arc<PriorityClass>>,
    pub quotas: Vec<Arc<ResourceQuota>>,
    pub invalid: Vec<RefusedObject>,
    limit_ranges: BTreeMap<String, Vec<Arc<LimitRange>>>,
}

/// Equal policies are the very same objects, so a pod that was defaulted by the one need not be defaulted again.
impl PartialEq for Policies {
    fn eq(&self, other: &Self) -> bool {
        // There is no `..` in this pattern, so that a new field cannot be left out of the comparison.
        let Self {
            runtime_classes,
            priority_classes,
            limit_ranges,
            quotas: _,  // OLD NAME
            invalid: _, // OLD NAME
        } = self;
        same_objects(runtime_classes.values(), other.runtime_classes.values())
            && same_objects(priority_classes.values(), other.priority_classes.values())
            && same_objects(limit_ranges.values().flatten(), other.limit_ranges.values().flatten())
    }
}

impl Policies {
    pub fn new(inventory: &Inventory, features: &Features) -> Self {
        let mut invalid = Vec::new();
        let mut accepts = |kind: &str, meta: &Meta, check: &dyn Fn(&mut Validator<'_>)| {
            let mut validator = Validator { features, causes: Vec::new() };
            check(&mut validator);
            let is_valid = validator.causes.is_empty();
            invalid.extend((!is_valid).then(|| RefusedObject {
                kind: kind.into(),
                meta: meta.clone(),
                causes: validator.causes,
            }));
            is_valid
        };
        let mut policies = Self::default();
        for range in inventory
            .limit_ranges
            .iter()
            .filter(|range| accepts("LimitRange", &range.meta, &|validator| limit_range(validator, range)))
        {
            policies.limit_ranges.entry(range.meta.namespace().into()).or_default().push(range.clone());
        }
        policies.quotas = inventory.quotas.clone();
        policies.quotas.retain(|each| accepts("ResourceQuota", &each.meta, &|validator| quota(validator, each)));
        policies.runtime_classes = inventory.runtime_classes.clone();
        policies
            .runtime_classes
            .retain(|_, class| accepts("RuntimeClass", &class.meta, &|validator| runtime_class(validator, class)));
        policies.priority_classes = inventory.priority_classes.clone();
        policies
            .priority_classes
            .retain(|_, class| accepts("PriorityClass", &class.meta, &|validator| priority_class(validator, class)));
        Self { invalid, ..policies }
    }

    pub fn limit_ranges(&self, namespace: &str) -> &[Arc<LimitRange>] {
        self.limit_ranges.get(namespace).map_or(&[], Vec::as_slice)
    }
}

fn runtime_class(validator: &mut Validator<'_>, class: &RuntimeClass) {
    if let Some(overhead) = &class.overhead {
        let block = Requirements { limits: overhead.clone(), span: class.meta.span, ..Requirements::default() };
        validator.requirements(&block, "overhead", false);
    }
}

fn priority_class(validator: &mut Validator<'_>, class: &PriorityClass) {
    const HIGHEST: i32 = 1_000_000_000;
    if class.value > HIGHEST && !class.meta.name.starts_with("system-") {
        validator.refuse(
            class.meta.span,
            format!("value: Forbidden: maximum allowed value of a user defined priority is {HIGHEST}"),
        );
    }
}

fn limit_range(validator: &mut Validator<'_>, range: &LimitRange) {
    let mut kinds = BTreeSet::new();
    for (index, item) in range.items.iter().enumerate() {
        let (path, kind, span) = (format!("spec.limits[{index}]"), &*item.kind.value, item.kind.span);
        let mut details = names::qualified_name(kind, validator.features);
        if details.is_empty() && !kind.contains('/') && !["Container", "Pod", "PersistentVolumeClaim"].contains(&kind) {
            details.push("must be a standard limit type or fully qualified".into());
        }
        validator.invalid_name(&format!("{path}.type"), kind, span, details);
        if !kinds.insert(kind) {
            validator.refuse(span, format!("{path}.type: Duplicate value: {kind:?}"));
        }
        if kind == "PersistentVolumeClaim" && !item.min.contains("storage") && !item.max.contains("storage") {
            validator.refuse(span, format!("{path}.limits: Required value: either minimum or maximum storage value is required, but neither was provided"));
        }
        let lists = [
            ("max", &item.max),
            ("min", &item.min),
            ("default", &item.default),
            ("defaultRequest", &item.default_request),
            ("maxLimitRequestRatio", &item.max_ratio),
        ];
        for (key, list) in lists {
            if kind == "Pod" && key.starts_with("default") && !list.is_empty() {
                validator.refuse(span, format!("{path}.{key}: Forbidden: may not be specified when `type` is 'Pod'"));
            }
            let check =
                if matches!(kind, "Container" | "Pod") { names::container_resource_name } else { names::resource_name };
            for (resource, amount) in list.iter() {
                validator.invalid_name(
                    &format!("{path}.{key}[{resource}]"),
                    resource,
                    amount.span,
                    check(resource, validator.features),
                );
            }
        }
        for resource in crate::order::distinct(lists.iter().flat_map(|(_, list)| list.names())) {
            limit_range_order(validator, &path, item, resource);
        }
    }
}

/// min <= default request <= default limit <= max, and a ratio that they leave room for.
fn limit_range_order(validator: &mut Validator<'_>, path: &str, item: &LimitRangeItem, resource: &str) {
    let [min, max, default, request, ratio] =
        [&item.min, &item.max, &item.default, &item.default_request, &item.max_ratio].map(|list| list.get(resource));
    let pairs = [
        ("min", min, ("min", min), ("max", max)),
        ("defaultRequest", request, ("min", min), ("default request", request)),
        ("defaultRequest", request, ("default request", request), ("max", max)),
        ("defaultRequest", request, ("default request", request), ("default limit", default)),
        ("default", min, ("min", min), ("default", default)),
        ("default", max, ("default", default), ("max", max)),
    ];
    let mut invalid =
        |key: &str, amount, detail: String| validator.invalid(&format!("{path}.{key}[{resource}]"), amount, &detail);
    for (key, quoted, (low_name, low), (high_name, high)) in pairs {
        if let (Some(quoted), Some(low), Some(high)) = (quoted, low, high)
            && low.quantity > high.quantity
        {
            invalid(
                key,
                quoted,
                format!("{low_name} value {} is greater than {high_name} value {}", low.stored(), high.stored()),
            );
        }
    }
    if let Some(ratio) = ratio {
        let widest = min
            .zip(max)
            .filter(|(min, _)| min.quantity.is_positive())
            .map(|(min, max)| max.quantity.share_of(min.quantity));
        if ratio.quantity < Quantity::from_units(1) {
            invalid("maxLimitRequestRatio", ratio, format!("ratio {} is less than 1", ratio.stored()));
        }
        if let Some(widest) = widest.filter(|widest| ratio.quantity.milli() as f64 / 1000.0 > *widest) {
            invalid(
                "maxLimitRequestRatio",
                ratio,
                format!("ratio {} is greater than max/min = {widest:.6}", ratio.stored()),
            );
        }
    }
    if let (Some(default), Some(request)) = (default, request)
        && !quantity::is_overcommit_allowed(resource)
        && default.quantity != request.quantity
    {
        invalid(
            "defaultRequest",
            request,
            format!(
                "default value {} must equal to defaultRequest value {} in {resource}",
                default.stored(),
                request.stored()
            ),
        );
    }
}

fn quota(validator: &mut Validator<'_>, quota: &ResourceQuota) {
    for (resource, amount) in quota.hard.iter() {
        let field = format!("spec.hard[{resource}]");
        let mut details = names::resource_name(resource, validator.features);
        if !resource.contains('/') && (!names::is_standard(resource) || &**resource == "storage") {
            details.push("must be a standard resource for quota".into());
        }
        validator.invalid_name(&field, resource, amount.span, details);
        validator.value(&field, resource, amount);
    }
    let (plain, selected) = quota.scopes.split_at(quota.plain_scopes);
    for (field, scopes) in [("spec.scopes", plain), ("spec.scopeSelector.matchExpressions", selected)] {
        for scope in scopes {
            if let Some(detail) = scope_fault(quota, scopes, scope) {
                validator.refuse(scope.span, format!("{field}: Invalid value: {:?}: {detail}", scope.key));
            }
        }
    }
}

fn scope_fault(quota: &ResourceQuota, siblings: &[Requirement], scope: &Requirement) -> Option<&'static str> {
    const COMPUTE: [&str; 7] =
        ["pods", "cpu", "memory", "requests.cpu", "requests.memory", "limits.cpu", "limits.memory"];
    let allowed: &[&str] = match &*scope.key {
        "BestEffort" => &["pods"],
        "NotBestEffort" | "Terminating" | "NotTerminating" | "PriorityClass" | "CrossNamespacePodAffinity" => &COMPUTE,
        "VolumeAttributesClass" => &["persistentvolumeclaims", "requests.storage"],
        _ => return Some("unsupported scope"),
    };
    let takes_values = matches!(scope.operator, Operator::In | Operator::NotIn);
    let faults = [
        (
            quota.hard.names().any(|key| names::is_standard(key) && !allowed.contains(&&**key)),
            "unsupported scope applied to resource",
        ),
        (siblings.iter().any(|other| scope.key.strip_prefix("Not") == Some(&other.key)), "conflicting scopes"),
        (
            !scope.key.ends_with("Class") && scope.operator != Operator::Exists,
            "must be 'Exists' when scope is any of ResourceQuotaScopeTerminating, ResourceQuotaScopeNotTerminating, \
             ResourceQuotaScopeBestEffort, ResourceQuotaScopeNotBestEffort or ResourceQuotaScopeCrossNamespacePodAffinity",
        ),
        (
            takes_values && scope.values.is_empty(),
            "must be at least one value when `operator` is 'In' or 'NotIn' for scope selector",
        ),
        (
            !takes_values && !scope.values.is_empty(),
            "must be no value when `operator` is 'Exist' or 'DoesNotExist' for scope selector",
        ),
    ];
    faults.into_iter().find(|(is_so, _)| *is_so).map(|(_, detail)| detail)
}
