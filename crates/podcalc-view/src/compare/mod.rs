//! What differs between two analyses: of two versions of an input, or of one input on two releases.

mod objects;

use podcalc_core::stages::order::Order;
use podcalc_core::{Analysis, Release};
use serde::{Deserialize, Serialize};

use objects::{Field, Object, objects};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Comparison {
    /// The release before and after.
    pub kubernetes: [Release; 2],
    /// In the order of the newer input, with what was removed last.
    pub objects: Vec<ObjectChange>,
    /// How many objects are the same in both.
    pub unchanged: usize,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct ObjectChange {
    pub kind: String,
    /// `namespace/name`, or a node's name.
    pub name: String,
    /// `added`, `removed` or `changed`.
    pub change: String,
    pub fields: Vec<FieldChange>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct FieldChange {
    pub field: String,
    pub before: Option<String>,
    pub after: Option<String>,
}

impl Comparison {
    pub fn of(before: &Analysis, after: &Analysis) -> Self {
        let (before, after) = (before.facts(), after.facts());
        let mut comparison =
            Self { kubernetes: [before.features.release, after.features.release], objects: Vec::new(), unchanged: 0 };

        let mut old_objects = objects(before);
        old_objects.order_by(|a, b| a.key.cmp(&b.key));
        let mut is_removed = vec![true; old_objects.len()];
        for new in objects(after) {
            match old_objects.binary_search_by(|old| old.key.cmp(&new.key)) {
                Ok(index) => {
                    is_removed[index] = false;
                    comparison.add(&new, "changed", changed_fields(&old_objects[index].fields, &new.fields));
                }
                Err(_) => comparison.add(&new, "added", changed_fields(&[], new.main_fields())),
            }
        }
        for (old, is_removed) in old_objects.iter().zip(is_removed) {
            if is_removed {
                comparison.add(old, "removed", changed_fields(old.main_fields(), &[]));
            }
        }
        comparison
    }

    fn add(&mut self, object: &Object, change: &str, fields: Vec<FieldChange>) {
        if fields.is_empty() {
            self.unchanged += 1;
            return;
        }
        let (kind, name) = (object.key.kind.clone(), object.key.name.clone());
        self.objects.push(ObjectChange { kind, name, change: change.into(), fields });
    }

    /// One sentence that sums the comparison up.
    pub fn headline(&self) -> String {
        let [before, after] = self.kubernetes;
        let releases = if before == after { String::new() } else { format!(" from Kubernetes {before} to {after}") };
        let changed = self.objects.len();
        let all = changed + self.unchanged;
        match (changed, all) {
            (0, _) => format!("Nothing changes{releases}."),
            (1, 1) => format!("It changes{releases}."),
            (1, _) => format!("1 of {all} objects changes{releases}."),
            _ => format!("{changed} of {all} objects change{releases}."),
        }
    }
}

/// In the order of `after`, with the fields that only `before` has last.
fn changed_fields(before: &[Field], after: &[Field]) -> Vec<FieldChange> {
    let only_before = before.iter().filter(|field| find(after, &field.name).is_none());
    let mut changes = Vec::new();
    for field in after.iter().chain(only_before) {
        let (old, new) = (find(before, &field.name), find(after, &field.name));
        if is_same_amount(old, new) {
            continue;
        }
        let (before, after) = (text_of(old), text_of(new));
        if before != after {
            changes.push(FieldChange { field: field.name.clone(), before, after });
        }
    }
    changes
}

fn find<'a>(fields: &'a [Field], name: &str) -> Option<&'a Field> {
    fields.iter().find(|field| field.name == name)
}

/// An empty value, such as a list of no nodes, is shown as no value.
fn text_of(field: Option<&Field>) -> Option<String> {
    field.filter(|field| !field.text.is_empty()).map(|field| field.text.clone())
}

/// `1Gi` and `1073741824` are the same amount.
fn is_same_amount(old: Option<&Field>, new: Option<&Field>) -> bool {
    let (Some(old), Some(new)) = (old, new) else { return false };
    old.amount.is_some() && old.amount == new.amount
}
