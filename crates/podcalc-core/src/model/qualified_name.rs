//! The syntax that resource names share with label keys: a name, with an optional DNS subdomain and `/` before it.

use crate::release::Features;

const MAX_PREFIX_LENGTH: usize = 253;
const MAX_NAME_LENGTH: usize = 63;

const NAME_RULE: &str = "must consist of alphanumeric characters, '-', '_' or '.', and must start and end with an \
    alphanumeric character (e.g. 'MyName',  or 'my.name',  or '123-abc', regex used for validation is \
    '([A-Za-z0-9][-A-Za-z0-9_.]*)?[A-Za-z0-9]')";
const SUBDOMAIN_RULE: &str = "a lowercase RFC 1123 subdomain must consist of lower case alphanumeric characters, '-' \
    or '.', and must start and end with an alphanumeric character (e.g. 'example.com', regex used for validation is \
    '[a-z0-9]([-a-z0-9]*[a-z0-9])?(\\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*')";

/// What is wrong with the text as a qualified name. It is empty for a valid one.
///
/// Upstream: `k8s.io/apimachinery/pkg/api/validate/content/kube.go`.
#[doc(alias = "IsQualifiedName", alias = "IsLabelKey")]
pub fn qualified_name_errors(text: &str, features: &Features) -> Vec<String> {
    let (noun, unit) =
        if features.errors_say_label_key { ("a valid label key", "bytes") } else { ("a qualified name", "characters") };
    errors_in_words(text, noun, unit)
}

pub(super) fn is_label_key(text: &str) -> bool {
    errors_in_words(text, "", "").is_empty()
}

#[doc(alias = "IsValidLabelValue")]
pub(super) fn is_label_value(text: &str) -> bool {
    text.is_empty() || name_errors(text, "").is_empty()
}

fn errors_in_words(text: &str, noun: &str, unit: &str) -> Vec<String> {
    let Some((prefix, name)) = text.split_once('/') else { return name_errors(text, unit) };
    if name.contains('/') {
        let prefix_rule = "with an optional DNS subdomain prefix and '/' (e.g. 'example.com/MyName')";
        return vec![format!("{noun} {NAME_RULE} {prefix_rule}")];
    }
    let mut errors = prefix_errors(prefix, unit);
    errors.extend(name_errors(name, unit));
    errors
}

fn prefix_errors(prefix: &str, unit: &str) -> Vec<String> {
    if prefix.is_empty() {
        return vec!["prefix part must be non-empty".into()];
    }
    let mut errors = Vec::new();
    if prefix.len() > MAX_PREFIX_LENGTH {
        errors.push(format!("prefix part must be no more than {MAX_PREFIX_LENGTH} {unit}"));
    }
    if !prefix.split('.').all(is_dns_label) {
        errors.push(format!("prefix part {SUBDOMAIN_RULE}"));
    }
    errors
}

fn name_errors(name: &str, unit: &str) -> Vec<String> {
    let mut errors = Vec::new();
    if name.is_empty() {
        errors.push("name part must be non-empty".into());
    }
    if name.len() > MAX_NAME_LENGTH {
        errors.push(format!("name part must be no more than {MAX_NAME_LENGTH} {unit}"));
    }
    if !consists_of(name, |c| c.is_ascii_alphanumeric(), "-_.") {
        errors.push(format!("name part {NAME_RULE}"));
    }
    errors
}

fn is_dns_label(label: &str) -> bool {
    consists_of(label, |c| c.is_ascii_lowercase() || c.is_ascii_digit(), "-")
}

/// Whether the text starts and ends with an alphanumeric character, and has only those and `punctuation` between.
fn consists_of(text: &str, is_alphanumeric: fn(char) -> bool, punctuation: &str) -> bool {
    text.starts_with(is_alphanumeric)
        && text.ends_with(is_alphanumeric)
        && text.chars().all(|c| is_alphanumeric(c) || punctuation.contains(c))
}
