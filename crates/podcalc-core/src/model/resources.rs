//! Requests, limits and other lists of amounts.

use podcalc_yaml::{Markup, Span, closest, code, markup, quoted};

use super::field::{Field, did_you_mean};
use super::insertion_point::insertion_point;
use super::shared_names::shared_name;
use super::{Amount, ByName, InsertionPoint, Name};
use crate::quantity::{CPU, EPHEMERAL_STORAGE, MEMORY, Quantity, is_huge_page_resource_name};

const KEYS_OF_RESOURCES: [&str; 3] = ["requests", "limits", "claims"];

/// Amounts by the name of their resource.
pub type ResourceList = ByName<Amount>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    Requests,
    Limits,
}

impl Side {
    pub const BOTH: [Self; 2] = [Self::Requests, Self::Limits];

    pub fn key(self) -> &'static str {
        match self {
            Self::Requests => "requests",
            Self::Limits => "limits",
        }
    }

    pub fn noun(self) -> &'static str {
        match self {
            Self::Requests => "request",
            Self::Limits => "limit",
        }
    }
}

pub(super) fn read_list(list: Field<'_>) -> ResourceList {
    let entries = list.entries();
    let mut amounts = Vec::with_capacity(entries.len());
    amounts.extend(entries.filter_map(|entry| read_entry(list.key, entry)));
    amounts.into_iter().collect()
}

fn read_entry(list_key: &str, entry: Field<'_>) -> Option<(Name, Amount)> {
    // This is `limits` indented under `requests`, or the reverse.
    if Side::BOTH.iter().any(|side| side.key() == entry.key) {
        entry.report_unknown(markup!["Line ", quoted(entry.key), " up with ", quoted(list_key), "."]);
        return None;
    }
    Some((shared_name(entry.key), Amount::read(entry, entry.key)?))
}

/// A `resources` block.
#[derive(Clone, Debug, Default)]
#[doc(alias = "ResourceRequirements")]
pub struct Requirements {
    pub requests: ResourceList,
    pub limits: ResourceList,
    /// Whether the requests, and the limits, are written as null. A patch deletes them so.
    pub are_null: [bool; 2],
    /// The `resources` key, or the container that lacks one.
    pub span: Span,
    /// Where a fix can add a key to the block, to its requests and to its limits, for those that exist.
    pub sites: [Option<InsertionPoint>; 3],
}

impl Requirements {
    pub fn side(&self, side: Side) -> &ResourceList {
        match side {
            Side::Requests => &self.requests,
            Side::Limits => &self.limits,
        }
    }

    pub fn side_mut(&mut self, side: Side) -> &mut ResourceList {
        match side {
            Side::Requests => &mut self.requests,
            Side::Limits => &mut self.limits,
        }
    }

    /// The amount, unless it is absent or zero, which the kubelet treats alike.
    pub fn positive(&self, side: Side, resource: &str) -> Option<&Amount> {
        self.side(side).get(resource).filter(|amount| amount.quantity.is_positive())
    }

    pub fn quantity(&self, side: Side, resource: &str) -> Quantity {
        self.side(side).get(resource).map_or(Quantity::ZERO, |amount| amount.quantity)
    }

    pub fn is_empty(&self) -> bool {
        self.requests.is_empty() && self.limits.is_empty()
    }

    pub(super) fn read(field: Field<'_>) -> Self {
        for entry in field.entries_other_than(&KEYS_OF_RESOURCES) {
            entry.report_unknown(hint_for_unknown_key(entry.key));
        }
        let requests = field.peek("requests");
        let limits = field.peek("limits");
        Self {
            requests: read_list(requests),
            limits: read_list(limits),
            are_null: [requests, limits].map(|side| side.is_null() || field.is_null()),
            span: field.key_span,
            sites: [field, requests, limits].map(insertion_point),
        }
    }
}

fn hint_for_unknown_key(key: &str) -> Markup {
    if let Some(meant) = closest(key, &KEYS_OF_RESOURCES) {
        return did_you_mean(meant);
    }
    if is_resource_name(key) {
        return markup!["Did you mean to indent it under ", code("requests:"), " or ", code("limits:"), "?"];
    }
    markup!["A ", code("resources"), " block has the fields ", code("requests"), " and ", code("limits"), "."]
}

/// Whether a key looks like a resource that a container can ask for.
pub(super) fn is_resource_name(key: &str) -> bool {
    [CPU, MEMORY, EPHEMERAL_STORAGE].contains(&key) || key.contains('/') || is_huge_page_resource_name(key)
}
