//! Which names are resources, and where each may stand.
//!
//! Upstream has the `is_` functions in `pkg/apis/core/helper/helpers.go`.

use podcalc_yaml::{Markup, Span, closest, markup, quoted};

use super::field;
use crate::admission::StatusCause;
use crate::model::qualified_name_errors;
use crate::quantity::{self, CPU, EPHEMERAL_STORAGE, MEMORY};
use crate::release::Features;

/// The standard resources of a container, apart from hugepages.
pub const CONTAINER_RESOURCES: [&str; 3] = [CPU, MEMORY, EPHEMERAL_STORAGE];

/// Standard names that are counts of objects.
const OBJECT_COUNTS: [&str; 9] = [
    "pods",
    "resourcequotas",
    "services",
    "replicationcontrollers",
    "secrets",
    "configmaps",
    "persistentvolumeclaims",
    "services.nodeports",
    "services.loadbalancers",
];

#[doc(alias = "IsStandardContainerResourceName")]
pub fn is_standard_container_resource_name(name: &str) -> bool {
    CONTAINER_RESOURCES.contains(&name) || quantity::is_huge_page_resource_name(name)
}

/// A name outside `kubernetes.io` that is still valid with the `requests.` of a quota before it.
#[doc(alias = "IsExtendedResourceName")]
pub fn is_extended_resource_name(name: &str, features: &Features) -> bool {
    !quantity::is_native_resource(name)
        && !name.starts_with("requests.")
        && qualified_name_errors(&format!("requests.{name}"), features).is_empty()
}

#[doc(alias = "IsIntegerResourceName")]
pub fn is_integer_resource_name(name: &str, features: &Features) -> bool {
    OBJECT_COUNTS.contains(&name) || is_extended_resource_name(name, features)
}

#[doc(alias = "IsStandardResourceName")]
pub fn is_standard_resource_name(name: &str) -> bool {
    if let Some(limited) = name.strip_prefix("limits.") {
        return CONTAINER_RESOURCES.contains(&limited);
    }
    let requested = name.strip_prefix("requests.").unwrap_or(name);
    is_standard_container_resource_name(requested) || requested == "storage" || OBJECT_COUNTS.contains(&name)
}

/// A quota knows storage only as `requests.storage`.
#[doc(alias = "IsStandardQuotaResourceName")]
fn is_standard_quota_resource_name(name: &str) -> bool {
    is_standard_resource_name(name) && name != "storage"
}

/// A name to validate, and where it stands.
pub struct NameField<'a> {
    pub name: &'a str,
    pub span: Span,
    pub path: &'a str,
}

impl NameField<'_> {
    pub fn invalid(&self, detail: &str, features: &Features) -> StatusCause {
        let error = if features.errors_quote_names {
            field::invalid(self.span, self.path, self.name, detail)
        } else {
            field::invalid_unquoted(self.span, self.path, self.name, detail)
        };
        error.with_hint(did_you_mean(self.name))
    }

    pub fn has_prefix(&self) -> bool {
        self.name.contains('/')
    }
}

#[doc(alias = "ValidateQualifiedName")]
pub fn validate_qualified_name(field: &NameField<'_>, features: &Features) -> Vec<StatusCause> {
    qualified_name_errors(field.name, features).iter().map(|detail| field.invalid(detail, features)).collect()
}

#[doc(alias = "validateResourceName")]
pub fn validate_resource_name(field: &NameField<'_>, features: &Features) -> Vec<StatusCause> {
    let mut errors = validate_qualified_name(field, features);
    if errors.is_empty() && !field.has_prefix() && !is_standard_resource_name(field.name) {
        errors.push(field.invalid("must be a standard resource type or fully qualified", features));
    }
    errors
}

#[doc(alias = "validateContainerResourceName")]
pub fn validate_container_resource_name(field: &NameField<'_>, features: &Features) -> Vec<StatusCause> {
    // Nearly every name is one of these, so they skip the checks.
    if CONTAINER_RESOURCES.contains(&field.name) {
        return Vec::new();
    }
    let mut errors = validate_resource_name(field, features);
    if !field.has_prefix() && !is_standard_container_resource_name(field.name) {
        errors.push(field.invalid("must be a standard resource for containers", features));
    } else if !quantity::is_native_resource(field.name) && !is_extended_resource_name(field.name, features) {
        errors.push(field.invalid("doesn't follow extended resource name standard", features));
    }
    errors
}

#[doc(alias = "validatePodResourceName")]
pub fn validate_pod_resource_name(field: &NameField<'_>, features: &Features) -> Vec<StatusCause> {
    let mut errors = validate_resource_name(field, features);
    if errors.is_empty() && !quantity::is_supported_pod_level_resource(field.name) {
        errors.push(field::not_supported(field.span, field.path, field.name, &[CPU, "hugepages-", MEMORY]));
    }
    errors
}

#[doc(alias = "ValidateResourceQuotaResourceName")]
pub fn validate_resource_quota_resource_name(field: &NameField<'_>, features: &Features) -> Vec<StatusCause> {
    let mut errors = validate_resource_name(field, features);
    if !field.has_prefix() && !is_standard_quota_resource_name(field.name) {
        errors.push(field.invalid("must be a standard resource for quota", features));
    }
    errors
}

fn did_you_mean(name: &str) -> Option<Markup> {
    // In a flow mapping, YAML reads `cpu:1` as one key.
    if name.contains(':') {
        return Some("Put a space after the colon.".into());
    }
    let meant = match name.to_lowercase().as_str() {
        "gpu" | "gpus" => "nvidia.com/gpu",
        "mem" | "ram" => MEMORY,
        "cpus" | "cores" => CPU,
        "storage" | "disk" => EPHEMERAL_STORAGE,
        other => closest(other, &CONTAINER_RESOURCES)?,
    };
    Some(markup!["Did you mean ", quoted(meant), "?"])
}
