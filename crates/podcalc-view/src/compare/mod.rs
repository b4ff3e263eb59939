//! What differs between two analyses: of two versions of an input, or of one input on two releases.

mod cost;
mod findings;
mod objects;
mod rollouts;
mod totals;
mod verdict;

pub use findings::{FindingChanges, ObjectFinding};
pub use totals::TotalChange;
pub use verdict::Verdict;

use podcalc_core::stages::order::Order;
use podcalc_core::{Analysis, Analyzer, Options, Release, Source};
use podcalc_yaml::Severity;
use serde::{Deserialize, Serialize};

use crate::Baseline;
use objects::{Field, Object, objects};

/// What an input is compared with.
pub struct Earlier {
    pub analysis: Analysis,
    /// The new input applied over this one. `None` if the two are one text on two releases.
    pub applied: Option<Analysis>,
}

impl Earlier {
    /// `analyzer` keeps the baseline's documents from one call to the next. Both sides share the cluster's file.
    pub fn of(
        baseline: &Baseline,
        cluster: &[Source<'_>],
        after: &[Source<'_>],
        options: &Options,
        analyzer: &mut Analyzer,
    ) -> Self {
        match baseline {
            Baseline::Pinned { text: pinned, options: pinned_options } => {
                let before = [Source::new(pinned)];
                let applied = analyzer.analyze_change(&before, after, cluster, options);
                Self {
                    analysis: analyzer.analyze(&[cluster, &before].concat(), pinned_options),
                    applied: Some(applied),
                }
            }
            Baseline::Release(release) => {
                let mut on_release = options.clone();
                on_release.kubernetes = Some(*release);
                analyzer.analyze(&[cluster, after].concat(), &on_release).into()
            }
        }
    }

    pub fn sides<'a>(&'a self, after: &'a Analysis) -> Sides<'a> {
        Sides { applied: self.applied.as_ref().unwrap_or(after), ..Sides::new(&self.analysis, after) }
    }
}

impl From<Analysis> for Earlier {
    fn from(analysis: Analysis) -> Self {
        Self { analysis, applied: None }
    }
}

/// What is compared.
#[derive(Clone, Copy)]
pub struct Sides<'a> {
    pub before: &'a Analysis,
    pub after: &'a Analysis,
    /// The new input applied over the running pods of the old one. Only its rollouts are read, because a rollout that
    /// stalls leaves totals that nobody asked for.
    pub applied: &'a Analysis,
    /// For each side, a message for each file that could not be opened.
    pub unread_files: [&'a [String]; 2],
    /// The new input holds no object, apart from those that both sides share.
    pub is_after_empty: bool,
}

impl<'a> Sides<'a> {
    pub fn new(before: &'a Analysis, after: &'a Analysis) -> Self {
        let is_after_empty = after.facts().inventory.objects == 0;
        Self { before, after, applied: after, unread_files: [&[], &[]], is_after_empty }
    }

    fn lacks_part_of_after(&self) -> bool {
        self.is_after_empty || has_reading_error(self.after) || !self.unread_files[1].is_empty()
    }
}

fn has_reading_error(analysis: &Analysis) -> bool {
    analysis.facts().inventory.diagnostics.iter().any(|diagnostic| diagnostic.severity == Severity::Error)
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Comparison {
    /// The release before and after.
    pub kubernetes: [Release; 2],
    pub verdict: Verdict,
    pub findings: FindingChanges,
    /// The totals and the headroom that differ.
    pub totals: Vec<TotalChange>,
    /// In the order of the newer input, then what was removed, and last those for which only the fit changes.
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
    /// These mostly follow from `fields`, so they are shown on request.
    pub cgroup_files: Vec<FieldChange>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct FieldChange {
    /// For a cgroup file, the pod's cgroup or the container that has it.
    pub cgroup: Option<String>,
    pub field: String,
    pub before: Option<String>,
    pub after: Option<String>,
}

impl ObjectChange {
    fn is_side_effect(&self) -> bool {
        !self.fields.is_empty() && self.fields.iter().all(|change| objects::FIELDS_OF_FIT.contains(&&*change.field))
    }
}

impl FieldChange {
    pub fn label(&self) -> String {
        match &self.cgroup {
            Some(cgroup) => format!("{cgroup}: {}", self.field),
            None => self.field.clone(),
        }
    }
}

impl Comparison {
    pub fn new(sides: &Sides<'_>) -> Self {
        let (before, after) = (sides.before.facts(), sides.after.facts());
        let findings = FindingChanges::of(sides);
        let mut comparison = Self {
            kubernetes: [before.features.release, after.features.release],
            verdict: Verdict::of(sides, &findings),
            findings,
            totals: totals::changes(before, after),
            objects: Vec::new(),
            unchanged: 0,
        };

        if let Some((rows, sentence)) = cost::changes(before, after) {
            comparison.totals.extend(rows);
            comparison.verdict.details.push(sentence);
        }

        let mut old_objects: Vec<_> = objects(before).collect();
        old_objects.order_by(|a, b| a.key.cmp(&b.key));
        let mut is_removed = vec![true; old_objects.len()];
        for new in objects(after) {
            match old_objects.binary_search_by(|old| old.key.cmp(&new.key)) {
                Ok(index) => {
                    is_removed[index] = false;
                    let old = &old_objects[index];
                    let cgroup_files = changed_fields(&old.cgroup_files, &new.cgroup_files);
                    comparison.add(&new, "changed", changed_fields(&old.fields, &new.fields), cgroup_files);
                }
                Err(_) => comparison.add(&new, "added", changed_fields(&[], new.main_fields()), Vec::new()),
            }
        }
        for (old, is_removed) in old_objects.iter().zip(is_removed) {
            if is_removed {
                comparison.add(old, "removed", changed_fields(old.main_fields(), &[]), Vec::new());
            }
        }
        comparison.objects.order_by_key(ObjectChange::is_side_effect);
        comparison
    }

    fn add(&mut self, object: &Object, change: &str, fields: Vec<FieldChange>, cgroup_files: Vec<FieldChange>) {
        if fields.is_empty() && cgroup_files.is_empty() {
            self.unchanged += 1;
            return;
        }
        let (kind, name) = (object.key.kind.clone(), object.key.name.clone());
        self.objects.push(ObjectChange { kind, name, change: change.into(), fields, cgroup_files });
    }

    /// One sentence on how many objects change.
    pub fn extent(&self) -> String {
        let [before, after] = self.kubernetes;
        let releases = if before == after { String::new() } else { format!(" from Kubernetes {before} to {after}") };
        let changed = self.objects.len();
        let all = changed + self.unchanged;
        match (changed, all) {
            (0, _) => format!("No object's figures change{releases}."),
            (1, 1) => format!("1 object changes{releases}."),
            (1, _) => format!("1 of {all} objects changes{releases}."),
            _ => format!("{changed} of {all} objects change{releases}."),
        }
    }
}

/// In the order of `after`, with the fields that only `before` has last.
fn changed_fields(before: &[Field], after: &[Field]) -> Vec<FieldChange> {
    let only_before = before.iter().filter(|field| find(after, field).is_none());
    let mut changes = Vec::new();
    for field in after.iter().chain(only_before) {
        let (old, new) = (find(before, field), find(after, field));
        if is_same_amount(old, new) {
            continue;
        }
        let (before, after) = (text_of(old), text_of(new));
        if before != after {
            changes.push(FieldChange { cgroup: field.cgroup.clone(), field: field.name.clone(), before, after });
        }
    }
    changes
}

fn find<'a>(fields: &'a [Field], wanted: &Field) -> Option<&'a Field> {
    fields.iter().find(|field| field.name == wanted.name && field.cgroup == wanted.cgroup)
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
