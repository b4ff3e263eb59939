//! Which findings a change adds, and which it resolves.
//!
//! Lines move with every edit, and a message holds amounts. So a finding is known by its rule and its object.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use podcalc_core::Analysis;
use podcalc_core::facts::{Facts, shown_findings};
use podcalc_core::stages::ids::{Id, WorkloadId};
use podcalc_core::stages::model::Meta;
use podcalc_core::stages::order::Order;
use podcalc_core::stages::review::Finding;
use podcalc_yaml::{Markup, Piece, Severity, Span};
use serde::{Deserialize, Serialize};

use super::{Sides, rollouts};
use crate::{Location, Notice};

const LIMIT_RANGE: &str = "LimitRange";
/// Which workload these rules name depends on which one came first.
const RULES_ON_ROOM: [&str; 3] = ["pending", "quota-exceeded", "refused"];

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct FindingChanges {
    /// The worst first. One that has become more severe is here too.
    pub new: Vec<ObjectFinding>,
    /// The worst first, with their places in the baseline.
    pub resolved: Vec<ObjectFinding>,
    /// How many errors and warnings both sides have.
    pub remaining: usize,
}

/// A finding, or a diagnostic that does not keep its object from being read.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ObjectFinding {
    /// Empty for a finding about no one object.
    pub kind: String,
    /// `namespace/name`, or a node's name.
    pub name: String,
    /// The message is in the API server's own words, which do not name the object.
    pub is_verbatim: bool,
    pub notice: Notice,
}

struct Entry {
    /// The rule, the object, and the container if the finding is about one.
    key: String,
    finding: ObjectFinding,
    /// For a rollout that applying the input starts, and not some later one: the template that it rolls out.
    stalled_template: Option<u64>,
    /// How many pods of its workload are refused or Pending, if that is what it is about.
    missing_pods: u64,
    /// It puts the whole comparison in doubt, so it counts as new even if both sides have it.
    is_always_new: bool,
    is_matched: bool,
}

impl FindingChanges {
    pub(super) fn of(sides: &Sides<'_>) -> Self {
        let mut old = entries(sides.before, sides.before);
        let mut new = entries(sides.after, sides.applied);
        old.order_by(|a, b| a.key.cmp(&b.key));
        name_the_newcomers(&mut new, &old, sides.applied);

        let mut changes = Self::default();
        let mut is_new = vec![true; new.len()];
        // Equal messages are paired first, so that of two findings with one key the right one is left over.
        for needs_same_message in [true, false] {
            for (entry, is_new) in new.iter_mut().zip(&mut is_new) {
                let Some(earlier) = take_match(&mut old, entry, needs_same_message) else { continue };
                *is_new = entry.is_worse_than(earlier);
                changes.remaining += usize::from(!*is_new && entry.finding.notice.severity > Severity::Info);
            }
        }
        for (entry, is_new) in new.into_iter().zip(is_new) {
            if is_new {
                changes.new.push(entry.finding);
            }
        }
        // An object that could not be read has lost its findings, but they are not resolved.
        if !sides.lacks_part_of_after() {
            // Nor are those of an object with a new error, which may only have taken their place.
            let errors = changes.new.iter().filter(|new| new.notice.severity == Severity::Error);
            let broken: BTreeSet<_> = errors.map(|new| (&new.kind, &new.name)).collect();
            old.retain(|entry| !entry.is_matched && !broken.contains(&(&entry.finding.kind, &entry.finding.name)));
            changes.resolved.extend(old.into_iter().map(|entry| entry.finding));
        }
        for findings in [&mut changes.new, &mut changes.resolved] {
            findings.order_by_key(|finding| Reverse((finding.notice.severity, finding.notice.is_refusal)));
        }
        changes
    }
}

impl Entry {
    fn is_worse_than(&self, earlier: &Self) -> bool {
        self.is_always_new
            || self.finding.notice.severity > earlier.finding.notice.severity
            || self.missing_pods > earlier.missing_pods
            || (self.stalled_template.is_some() && self.stalled_template != earlier.stalled_template)
    }

    fn is_about_room(&self) -> bool {
        self.finding.notice.rule.as_ref().is_some_and(|(name, _)| RULES_ON_ROOM.contains(&name.as_str()))
    }
}

/// The new input by itself is admitted from the top, so a workload that runs could lose its room to one that is added
/// above it. In a cluster it keeps its room, which `applied` knows. `old` is sorted by key.
fn name_the_newcomers(new: &mut Vec<Entry>, old: &[Entry], applied: &Analysis) {
    let is_new_lack =
        |entry: &Entry| entry.is_about_room() && old.binary_search_by(|it| it.key.cmp(&entry.key)).is_err();
    let mut newcomers = entries(applied, applied);
    newcomers.retain(is_new_lack);
    if newcomers.is_empty() && new.iter().all(|entry| entry.stalled_template.is_none()) {
        return;
    }
    new.retain(|entry| !is_new_lack(entry));
    new.append(&mut newcomers);
}

/// `old` is sorted by key.
fn take_match<'a>(old: &'a mut [Entry], new: &mut Entry, needs_same_message: bool) -> Option<&'a Entry> {
    if new.is_matched {
        return None;
    }
    let first = old.partition_point(|entry| entry.key < new.key);
    for entry in old[first..].iter_mut().take_while(|entry| entry.key == new.key) {
        if !entry.is_matched && (!needs_same_message || entry.finding.notice.message == new.finding.notice.message) {
            (entry.is_matched, new.is_matched) = (true, true);
            return Some(entry);
        }
    }
    None
}

/// The findings on rollouts are those of `applied`, which knows the pods that a rollout starts from.
fn entries(analysis: &Analysis, applied: &Analysis) -> Vec<Entry> {
    let mut entries = Vec::new();
    for (analysis, is_for_rollouts) in [(applied, true), (analysis, false)] {
        let places = Places::of(analysis.facts());
        let missing_pods = missing_pods_by_name(analysis.facts());
        for (_, finding) in shown_findings(analysis.findings()) {
            if rollouts::RULES.contains(&finding.rule.name) == is_for_rollouts {
                let mut entry = finding_entry(analysis.facts(), &places, finding);
                if entry.is_about_room() {
                    entry.missing_pods = missing_pods.get(&entry.finding.name).copied().unwrap_or(0);
                }
                entries.push(entry);
            }
        }
        if !is_for_rollouts {
            add_diagnostics(&mut entries, analysis.facts(), &places);
        }
    }
    entries
}

fn missing_pods_by_name(facts: &Facts) -> BTreeMap<String, u64> {
    let mut by_name = BTreeMap::new();
    for (workload, pod) in WorkloadId::enumerate(facts.pods()) {
        let pending = if facts.has_any_node() { facts.placement.placement_counts[workload].pending } else { 0 };
        if let missing @ 1.. = pod.count.new_pods().saturating_sub(pod.admitted) + pending {
            *by_name.entry(facts.qualified_name(workload)).or_default() += missing;
        }
    }
    by_name
}

fn finding_entry(facts: &Facts, places: &Places<'_>, finding: &Finding) -> Entry {
    let Finding { rule, workload, .. } = *finding;
    let (mut kind, mut name) = places.object_at(finding.span);
    let mut container = "";
    // A LimitRange's default is reported once, under whichever workload comes first.
    if let Some(id) = workload
        && (kind != LIMIT_RANGE || rule.is_verbatim)
    {
        (kind, name) = (facts.pods()[id].workload.kind_name.to_string(), facts.qualified_name(id));
        container = named_container(facts, id, &finding.message);
    }
    let notice = Notice {
        is_reported: false,
        is_refusal: false,
        severity: finding.severity,
        message: finding.message.clone(),
        hint: finding.hint.clone(),
        location: Location::of(facts, finding.span),
        rule: Some((rule.name.into(), (rule.why)())),
        fixes: Vec::new(),
    };
    let stalled = workload.filter(|id| rule.name == rollouts::STALLS && rollouts::is_started(facts, *id));
    Entry {
        key: format!("{} {kind} {name} {container}", rule.name),
        finding: ObjectFinding { kind, name, is_verbatim: rule.is_verbatim, notice },
        stalled_template: stalled.map(|id| facts.pods()[id].workload.revision.template_hash),
        missing_pods: 0,
        is_always_new: false,
        is_matched: false,
    }
}

/// Fixing one container must not hide the same mistake in another.
fn named_container<'a>(facts: &Facts, workload: WorkloadId, message: &'a Markup) -> &'a str {
    let pod = &facts.pods()[workload];
    let namespace = format!("{}/", pod.workload.namespace());
    for piece in message.pieces() {
        let Piece::Code(name) = piece else { continue };
        // A workload that is named like its container must stay the same finding when it gains a namesake.
        let name = name.strip_prefix(&namespace).unwrap_or(name);
        if pod.spec.containers.iter().any(|container| &*container.name == name) {
            return name;
        }
    }
    ""
}

/// A diagnostic has no rule, so its message stands for one. Errors are left to the verdict.
fn add_diagnostics(entries: &mut Vec<Entry>, facts: &Facts, places: &Places<'_>) {
    for diagnostic in &facts.inventory.diagnostics {
        if diagnostic.severity == Severity::Error {
            continue;
        }
        let (kind, name) = places.object_at(diagnostic.span);
        let notice = Notice {
            is_reported: false,
            is_refusal: diagnostic.is_refusal,
            severity: diagnostic.severity,
            message: diagnostic.message.clone(),
            hint: diagnostic.hint.clone(),
            location: Location::of(facts, diagnostic.span),
            rule: None,
            fixes: Vec::new(),
        };
        entries.push(Entry {
            key: format!("{} {kind} {name}", diagnostic.message),
            finding: ObjectFinding { kind, name, is_verbatim: false, notice },
            stalled_template: None,
            missing_pods: 0,
            is_always_new: facts.inventory.beside_live_namesake.contains(&diagnostic.span),
            is_matched: false,
        });
    }
}

/// Each object's kind and metadata, sorted by where its name stands.
struct Places<'a>(Vec<(&'a str, &'a Meta)>);

impl<'a> Places<'a> {
    fn of(facts: &'a Facts) -> Self {
        let inventory = &facts.inventory;
        let mut all: Vec<(&str, &Meta)> = Vec::new();
        for (_, object) in &inventory.counted {
            all.push((&object.kind, &object.meta));
        }
        for workload in &inventory.workloads {
            all.push((&workload.kind_name, &workload.meta));
        }
        for node in &inventory.nodes {
            all.push(("Node", &node.meta));
        }
        for quota in &inventory.quotas {
            all.push(("ResourceQuota", &quota.meta));
        }
        for limit_range in &inventory.limit_ranges {
            all.push((LIMIT_RANGE, &limit_range.meta));
        }
        all.order_by_key(|(_, meta)| meta.span);
        Self(all)
    }

    /// The kind and name of the object that holds `span`. Both are empty if no listed object does.
    fn object_at(&self, span: Span) -> (String, String) {
        let next = self.0.partition_point(|(_, meta)| meta.span <= span);
        // One document can be a List of many objects, and a field can stand above its object's name.
        let neighbours = &self.0[next.saturating_sub(1)..self.0.len().min(next + 1)];
        match neighbours.iter().find(|(_, meta)| meta.span.document == span.document) {
            Some(("Node", meta)) => ("Node".into(), meta.name.to_string()),
            Some((kind, meta)) => (kind.to_string(), format!("{}/{}", meta.namespace(), meta.name)),
            None => Default::default(),
        }
    }
}
