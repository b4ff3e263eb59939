//! Which workload a question is about, and the names by which the page asks for it again.

use podcalc_core::facts::Facts;
use podcalc_core::stages::ids::{Id, WorkloadId};
use serde::{Deserialize, Serialize};

use crate::Question;

/// How a link or an element says which workload to open.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Wanted {
    /// As in the element's `workload` attribute: `name`, `namespace/name` or `kind/namespace/name`.
    Named(String),
    /// Among all pods and templates in the text, of which some may be one object.
    AtPosition(usize),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct OpenWorkload {
    pub index: WorkloadId,
    /// `kind/namespace/name`.
    pub full_name: String,
    /// The shorter name that finds it. A duplicate or a nameless fragment may have none.
    pub shortest_name: Option<String>,
}

impl OpenWorkload {
    pub(crate) fn new(facts: &Facts, index: WorkloadId) -> Self {
        let full_name = full_name(facts, index);
        let names = [facts.pods()[index].workload.name(), full_name.clone()];
        let shortest_name = names.into_iter().find(|name| first_named(facts, name) == Some(index));
        Self { index, full_name, shortest_name }
    }
}

/// The error is for the visitor.
pub(crate) fn asked_about(facts: &Facts, question: &Question) -> Result<Option<WorkloadId>, String> {
    let count = facts.listed_pods().len();
    // The index comes first, because it tells apart workloads that have no name.
    let by_index = question.workload.filter(|workload| workload.index() < count);
    match (&question.wanted, &question.workload_name) {
        (Some(Wanted::AtPosition(position)), _) => Ok(at_position(facts, *position)),
        (Some(Wanted::Named(name)), _) => {
            let named = by_index.filter(|it| full_name(facts, *it) == *name).or_else(|| first_named(facts, name));
            named.map(Some).ok_or_else(|| format!("The text has no workload named {name}."))
        }
        (None, Some(name)) => {
            let mut candidates = by_index.into_iter().chain(possibly_named(facts, name));
            let named = candidates.find(|workload| full_name(facts, *workload) == *name);
            Ok(named.or(by_index.filter(|_| count == question.workload_count)))
        }
        (None, None) => Ok(by_index),
    }
}

fn full_name(facts: &Facts, workload: WorkloadId) -> String {
    format!("{}/{}", facts.pods()[workload].workload.kind_name, facts.qualified_name(workload))
}

/// A kind may be in any case, as for kubectl.
fn first_named(facts: &Facts, name: &str) -> Option<WorkloadId> {
    possibly_named(facts, name).find(|it| {
        facts.pods()[*it].workload.name() == name
            || facts.qualified_name(*it) == name
            || full_name(facts, *it).eq_ignore_ascii_case(name)
    })
}

/// Rules out most of a cluster without spelling each name. Each form ends with the role, if there is one, and
/// otherwise with the object's name.
fn possibly_named(facts: &Facts, name: &str) -> impl Iterator<Item = WorkloadId> {
    let listed = &facts.inventory.workloads[..facts.listed_pods().len()];
    WorkloadId::enumerate(listed).filter_map(move |(id, workload)| {
        let last = workload.role.as_ref().unwrap_or(&workload.meta.name);
        let ending = name.get(name.len().checked_sub(last.len())?..)?;
        ending.eq_ignore_ascii_case(last).then_some(id)
    })
}

fn at_position(facts: &Facts, position: usize) -> Option<WorkloadId> {
    let merged = &facts.inventory.workload_by_position;
    if merged.is_empty() {
        return WorkloadId::all(facts.listed_pods().len()).nth(position);
    }
    merged.get(position).copied()
}
