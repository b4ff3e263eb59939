//! Resource names, and what Kubernetes concludes from a name alone.

use super::{Quantity, parse_quantity};

pub const CPU: &str = "cpu";
pub const MEMORY: &str = "memory";
pub const EPHEMERAL_STORAGE: &str = "ephemeral-storage";
pub const PODS: &str = "pods";
const HUGEPAGES_PREFIX: &str = "hugepages-";

/// Upstream: `pkg/apis/core/v1/helper/helpers.go`.
#[doc(alias = "IsHugePageResourceName")]
pub fn is_huge_page_resource_name(resource: &str) -> bool {
    resource.starts_with(HUGEPAGES_PREFIX)
}

/// The page size that a `hugepages-*` name spells, if it is a positive whole number of bytes.
///
/// Upstream: `pkg/apis/core/v1/helper/helpers.go`.
#[doc(alias = "HugePageSizeFromResourceName")]
pub fn huge_page_size_from_resource_name(resource: &str) -> Option<Quantity> {
    let size = parse_quantity(resource.strip_prefix(HUGEPAGES_PREFIX)?).ok()?.quantity;
    if size.is_positive() && size.is_whole() { Some(size) } else { None }
}

/// Whether Kubernetes itself defines the resource, and not a device plugin or an operator.
///
/// Upstream: `pkg/apis/core/v1/helper/helpers.go`.
#[doc(alias = "IsNativeResource")]
pub fn is_native_resource(resource: &str) -> bool {
    !resource.contains('/') || resource.contains("kubernetes.io/")
}

/// Whether a request may be lower than its limit.
///
/// Upstream: `pkg/apis/core/v1/helper/helpers.go`.
#[doc(alias = "IsOvercommitAllowed")]
pub fn is_overcommit_allowed(resource: &str) -> bool {
    is_native_resource(resource) && !is_huge_page_resource_name(resource)
}

/// Upstream: `k8s.io/component-helpers/resource/helpers.go`.
#[doc(alias = "IsSupportedPodLevelResource")]
pub fn is_supported_pod_level_resource(resource: &str) -> bool {
    is_cpu_or_memory(resource) || is_huge_page_resource_name(resource)
}

pub fn is_cpu_or_memory(resource: &str) -> bool {
    resource == CPU || resource == MEMORY
}

pub fn is_in_bytes(resource: &str) -> bool {
    resource == MEMORY || resource.ends_with("storage") || is_huge_page_resource_name(resource)
}

/// A sort key that puts resources in the order in which people look for them.
pub fn reading_order(resource: &str) -> (usize, &str) {
    let rank = match resource {
        CPU => 0,
        MEMORY => 1,
        EPHEMERAL_STORAGE => 2,
        PODS => 4,
        _ => 3,
    };
    (rank, resource)
}

/// The name as a heading.
pub fn title(resource: &str) -> &str {
    match resource {
        CPU => "CPU",
        MEMORY => "Memory",
        EPHEMERAL_STORAGE => "Ephemeral storage",
        PODS => "Pod slots",
        other => other,
    }
}

/// The name inside a sentence.
pub fn noun(resource: &str) -> &str {
    match resource {
        CPU => "CPU",
        EPHEMERAL_STORAGE => "ephemeral storage",
        PODS => "pod slots",
        other => other,
    }
}
