//! Validation of resource names, in the API server's words.

use crate::quantity;
use crate::release::Features;

const NAME_RULE: &str = "must consist of alphanumeric characters, '-', '_' or '.', and must start and end with an \
    alphanumeric character (e.g. 'MyName',  or 'my.name',  or '123-abc', regex used for validation is \
    '([A-Za-z0-9][-A-Za-z0-9_.]*)?[A-Za-z0-9]')";
const SUBDOMAIN_RULE: &str = "a lowercase RFC 1123 subdomain must consist of lower case alphanumeric characters, '-' \
    or '.', and must start and end with an alphanumeric character (e.g. 'example.com', regex used for validation is \
    '[a-z0-9]([-a-z0-9]*[a-z0-9])?(\\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*')";

pub const CONTAINER_RESOURCES: [&str; 3] = [quantity::CPU, quantity::MEMORY, quantity::EPHEMERAL_STORAGE];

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

pub fn is_extended(resource: &str, features: &Features) -> bool {
    !quantity::is_native(resource)
        && !resource.starts_with("requests.")
        && qualified_name(&format!("requests.{resource}"), features).is_empty()
}

pub fn is_integer(resource: &str, features: &Features) -> bool {
    OBJECT_COUNTS.contains(&resource) || is_extended(resource, features)
}

pub fn is_standard(resource: &str) -> bool {
    let requested = resource.strip_prefix("requests.").unwrap_or(resource);
    let limited = resource.strip_prefix("limits.").unwrap_or(requested);
    CONTAINER_RESOURCES.contains(&limited)
        || requested == "storage"
        || quantity::is_hugepages(requested)
        || OBJECT_COUNTS.contains(&resource)
}

/// `validateResourceName`.
pub fn resource_name(resource: &str, features: &Features) -> Vec<String> {
    let mut errors = qualified_name(resource, features);
    if errors.is_empty() && !resource.contains('/') && !is_standard(resource) {
        errors.push("must be a standard resource type or fully qualified".into());
    }
    errors
}

/// `validateContainerResourceName`.
pub fn container_resource_name(resource: &str, features: &Features) -> Vec<String> {
    if CONTAINER_RESOURCES.contains(&resource) {
        return Vec::new();
    }
    let mut errors = resource_name(resource, features);
    if !resource.contains('/') && !quantity::is_hugepages(resource) {
        errors.push("must be a standard resource for containers".into());
    } else if !quantity::is_native(resource) && !is_extended(resource, features) {
        errors.push("doesn't follow extended resource name standard".into());
    }
    errors
}

pub fn qualified_name(text: &str, features: &Features) -> Vec<String> {
    let (noun, unit) =
        if features.errors_say_label_key { ("a valid label key", "bytes") } else { ("a qualified name", "characters") };
    let (prefix, name) = text.split_once('/').map_or((None, text), |(prefix, name)| (Some(prefix), name));
    if name.contains('/') {
        return vec![format!(
            "{noun} {NAME_RULE} with an optional DNS subdomain prefix and '/' (e.g. 'example.com/MyName')"
        )];
    }
    let is_label = |label| is_word(label, |c| c.is_ascii_lowercase() || c.is_ascii_digit(), "-");
    let mut errors = Vec::new();
    let mut check = |holds: bool, message: &dyn Fn() -> String| errors.extend((!holds).then(message));
    match prefix {
        Some("") => check(false, &|| "prefix part must be non-empty".into()),
        Some(prefix) => {
            check(prefix.len() <= 253, &|| format!("prefix part must be no more than 253 {unit}"));
            check(prefix.split('.').all(is_label), &|| format!("prefix part {SUBDOMAIN_RULE}"));
        }
        None => {}
    }
    check(!name.is_empty(), &|| "name part must be non-empty".into());
    check(name.len() <= 63, &|| format!("name part must be no more than 63 {unit}"));
    check(is_word(name, |c| c.is_ascii_alphanumeric(), "-_."), &|| format!("name part {NAME_RULE}"));
    errors
}

fn is_word(text: &str, at_ends: fn(char) -> bool, also_inside: &str) -> bool {
    text.starts_with(at_ends) && text.ends_with(at_ends) && text.chars().all(|c| at_ends(c) || also_inside.contains(c))
}
