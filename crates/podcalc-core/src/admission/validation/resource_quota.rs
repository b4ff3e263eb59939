//! Validation of a ResourceQuota.

use super::field;
use super::names::{self, NameField};
use super::resources::validate_resource_quantity_value;
use crate::admission::StatusCause;
use crate::model::{Operator, Requirement, ResourceQuota};
use crate::release::Features;

const POD_COMPUTE_RESOURCES: [&str; 7] =
    ["pods", "cpu", "memory", "requests.cpu", "requests.memory", "limits.cpu", "limits.memory"];

const MUST_BE_EXISTS: &str = "must be 'Exists' when scope is any of ResourceQuotaScopeTerminating, \
    ResourceQuotaScopeNotTerminating, ResourceQuotaScopeBestEffort, ResourceQuotaScopeNotBestEffort or \
    ResourceQuotaScopeCrossNamespacePodAffinity";

#[doc(alias = "ValidateResourceQuota", alias = "ValidateResourceQuotaSpec")]
pub fn validate_resource_quota(quota: &ResourceQuota, features: &Features) -> Vec<StatusCause> {
    let mut errors = Vec::new();
    for (resource, amount) in quota.hard.iter() {
        let path = format!("spec.hard[{resource}]");
        let name = NameField { name: resource, span: amount.span, path: &path };
        errors.extend(names::validate_resource_quota_resource_name(&name, features));
        errors.extend(validate_resource_quantity_value(resource, amount, &path, features));
    }
    let (scopes, scope_selector) = quota.scopes.split_at(quota.plain_scopes);
    errors.extend(validate_resource_quota_scopes(quota, scopes, "spec.scopes"));
    errors.extend(validate_resource_quota_scopes(quota, scope_selector, "spec.scopeSelector.matchExpressions"));
    errors
}

/// Gives the first error of each scope in `scopes` or in `scopeSelector`.
#[doc(alias = "validateResourceQuotaScopes", alias = "validateScopedResourceSelectorRequirement")]
fn validate_resource_quota_scopes(quota: &ResourceQuota, scopes: &[Requirement], path: &str) -> Vec<StatusCause> {
    let mut errors = Vec::new();
    for scope in scopes {
        if let Some(detail) = scope_error(quota, scopes, scope).or_else(|| operator_error(scope)) {
            errors.push(field::invalid(scope.span, path, &scope.key, detail));
        }
    }
    errors
}

fn scope_error(quota: &ResourceQuota, scopes: &[Requirement], scope: &Requirement) -> Option<&'static str> {
    let Some(allowed) = standard_resources_of_scope(&scope.key) else { return Some("unsupported scope") };
    if quota.hard.names().any(|name| names::is_standard_resource_name(name) && !allowed.contains(&&**name)) {
        return Some("unsupported scope applied to resource");
    }
    if let Some(opposite) = scope.key.strip_prefix("Not")
        && scopes.iter().any(|other| &*other.key == opposite)
    {
        return Some("conflicting scopes");
    }
    None
}

/// The standard resources that a quota with this scope may track. `None` for a scope that does not exist.
///
/// Upstream: `pkg/apis/core/helper/helpers.go`.
#[doc(alias = "IsStandardResourceQuotaScope", alias = "IsResourceQuotaScopeValidForResource")]
fn standard_resources_of_scope(scope: &str) -> Option<&'static [&'static str]> {
    match scope {
        "BestEffort" => Some(&["pods"]),
        "NotBestEffort" | "Terminating" | "NotTerminating" | "PriorityClass" | "CrossNamespacePodAffinity" => {
            Some(&POD_COMPUTE_RESOURCES)
        }
        "VolumeAttributesClass" => Some(&["persistentvolumeclaims", "requests.storage"]),
        _ => None,
    }
}

fn operator_error(scope: &Requirement) -> Option<&'static str> {
    let selects_by_name = matches!(&*scope.key, "PriorityClass" | "VolumeAttributesClass");
    if !selects_by_name && scope.operator != Operator::Exists {
        return Some(MUST_BE_EXISTS);
    }
    let takes_values = matches!(scope.operator, Operator::In | Operator::NotIn);
    if takes_values && scope.values.is_empty() {
        return Some("must be at least one value when `operator` is 'In' or 'NotIn' for scope selector");
    }
    if !takes_values && !scope.values.is_empty() {
        return Some("must be no value when `operator` is 'Exist' or 'DoesNotExist' for scope selector");
    }
    None
}
