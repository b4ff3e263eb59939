//! Resource names, and what Kubernetes concludes from a name alone.

use super::{Quantity, parse};

pub const CPU: &str = "cpu";
pub const MEMORY: &str = "memory";
pub const EPHEMERAL_STORAGE: &str = "ephemeral-storage";
pub const PODS: &str = "pods";
const HUGEPAGES_PREFIX: &str = "hugepages-";

pub fn is_hugepages(resource: &str) -> bool {
    resource.starts_with(HUGEPAGES_PREFIX)
}

/// The page size that a `hugepages-*` name spells, if it is a positive whole number of bytes.
pub fn hugepage_size(resource: &str) -> Option<Quantity> {
    let size = parse(resource.strip_prefix(HUGEPAGES_PREFIX)?).ok()?.quantity;
    (size.is_positive() && size.is_whole()).then_some(size)
}

pub fn is_native(resource: &str) -> bool {
    !resource.contains('/') || resource.contains("kubernetes.io/")
}

pub fn is_overcommit_allowed(resource: &str) -> bool {
    is_native(resource) && !is_hugepages(resource)
}

pub fn is_cpu_or_memory(resource: &str) -> bool {
    resource == CPU || resource == MEMORY
}

pub fn is_supported_at_pod_level(resource: &str) -> bool {
    is_cpu_or_memory(resource) || is_hugepages(resource)
}

pub fn is_in_bytes(resource: &str) -> bool {
    resource == MEMORY || resource.ends_with("storage") || is_hugepages(resource)
}

/// A sort key that puts resources in the order in which people look for them.
pub fn reading_order(resource: &str) -> (usize, &str) {
    let rank = [CPU, MEMORY, EPHEMERAL_STORAGE].iter().position(|first| *first == resource);
    (rank.unwrap_or(if resource == PODS { 4 } else { 3 }), resource)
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
