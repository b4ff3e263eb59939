//! What the cluster reported about an object, from a status, an event, a table's row or a line alone.

mod counters;
mod event;
mod eviction;
mod refusal;
mod status;
mod unschedulable;

pub use counters::{MemoryEvents, Throttling};
pub use eviction::{Eviction, Overuse};
pub use refusal::{LimitBreach, QuotaShortfall, Refusal};
pub use unschedulable::{Clause, ClauseKind, Preempting, Unschedulable};

use std::sync::Arc;

use podcalc_yaml::{Data, Diagnostic, Reported, Span};

use super::field::Field;
use super::{Name, Object, Use};
use crate::quantity::{Quantity, parse_quantity};

#[derive(Clone, Debug)]
pub struct Symptom {
    pub subject: InvolvedObject,
    pub cause: Trouble,
    pub evidence: Evidence,
    /// The cluster's own words.
    pub message: Option<Name>,
    /// Later is greater. An age is below zero and a date is above, and the two cannot be compared.
    pub time: Option<i64>,
    /// How often an event was repeated, or a container restarted.
    pub times: u64,
    pub span: Span,
}

/// The object that a symptom is about. Its kind and name are empty if the text does not give them.
#[derive(Clone, Debug, Default)]
pub struct InvolvedObject {
    pub kind: Name,
    pub name: Name,
    pub namespace: Option<Name>,
}

/// Where a symptom was read, least telling first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Evidence {
    Row,
    Event,
    Status,
}

#[derive(Clone, Debug)]
pub enum Trouble {
    OomKilled(Termination),
    /// Exit code 137 with another reason, which is any SIGKILL.
    Killed(Termination),
    KernelKill(KernelKill),
    Evicted(Eviction),
    Unschedulable(Unschedulable),
    Refused(Refusal),
    /// A state such as `CrashLoopBackOff`, which does not say why.
    Unhealthy(Name),
    Throttling(Throttling),
    MemoryEvents(MemoryEvents),
    /// Any other Warning event, with what is said about it.
    Unexplained(Box<Diagnostic>),
    /// The pod got a node.
    Scheduled,
    /// The controller made a pod.
    Created,
    /// A row of `kubectl get pods` that shows no fault.
    Healthy,
}

#[derive(Clone, Debug, Default)]
pub struct Termination {
    pub container: Option<Name>,
    pub is_running_again: bool,
    /// The memory limit that it ran with, if its status says.
    pub limit: Option<Quantity>,
}

/// A line of the kernel's log.
#[derive(Clone, Debug)]
pub struct KernelKill {
    pub process: Option<Name>,
    /// A cgroup reached its limit. Otherwise the node ran out.
    pub is_at_limit: bool,
    /// The process's `anon-rss`.
    pub usage: Option<Quantity>,
}

impl Symptom {
    fn new(subject: InvolvedObject, cause: Trouble, evidence: Evidence, span: Span) -> Self {
        Self { subject, cause, evidence, message: None, time: None, times: 0, span }
    }
}

impl InvolvedObject {
    fn read(reference: Field<'_>, kind: &str) -> Self {
        let namespace = word(reference.peek("namespace")).map(Name::from);
        Self {
            kind: kind.into(),
            name: word(reference.peek("name")).unwrap_or("").into(),
            namespace: namespace.or_else(|| reference.context().default_namespace.clone()),
        }
    }
}

/// The symptoms in an object of this kind.
pub(super) fn read(object: Field<'_>, kind: &str) -> Vec<Object> {
    as_objects(match kind {
        "Event" => event::read(object).into_iter().collect(),
        "Pod" | "Deployment" | "ReplicaSet" | "ReplicationController" => status::read(object, kind),
        _ => Vec::new(),
    })
}

/// The symptoms in a pod that was rebuilt from its description.
pub(super) fn read_described_pod(pod: Field<'_>) -> Vec<Object> {
    let mut symptoms = status::read(pod, "Pod");
    symptoms.extend(status::read_unscheduled(pod));
    as_objects(symptoms)
}

/// The symptoms in a `status:`, or in a part of one, that was copied without its pod.
pub(super) fn read_fragment(fragment: Field<'_>) -> Vec<Object> {
    match fragment.unread_value().map(|value| value.entries()) {
        Some([only]) if only.key == "status" => read(fragment, "Pod"),
        _ => as_objects(status::read_part(fragment)),
    }
}

pub(super) fn read_printed(tree: Field<'_>, form: Reported) -> Vec<Object> {
    match form {
        Reported::Event => read(tree, "Event"),
        Reported::Status => read(tree, "Pod"),
        Reported::PodRow => as_objects(vec![status::read_row(tree)]),
        Reported::Counters => as_objects(counters::read(tree)),
    }
}

fn as_objects(symptoms: Vec<Symptom>) -> Vec<Object> {
    symptoms.into_iter().map(|symptom| Object::Symptom(Arc::new(symptom))).collect()
}

// The cluster wrote these fields, so one of the wrong type is passed over, and is no error of the user's.

fn word(field: Field<'_>) -> Option<&str> {
    if field.is_text() { field.non_empty_text() } else { None }
}

fn whole_number(field: Field<'_>) -> Option<u64> {
    match field.data()? {
        Data::Number { json, .. } => json.parse().ok(),
        Data::Text(text) => text.parse().ok(),
        _ => None,
    }
}

/// A message stays out of links until [`keep_message`] is called for it.
fn unread_message(field: Field<'_>) -> &str {
    field.unread_value().and_then(|value| value.text()).unwrap_or("")
}

fn keep_message(field: Field<'_>) -> Option<Name> {
    let message = word(field)?;
    field.context().record(message, Use::Message);
    Some(message.trim().into())
}

/// The word that follows `label`, without the punctuation around it.
fn word_after<'a>(text: &'a str, label: &str) -> Option<&'a str> {
    let word = text.split_once(label)?.1.split_whitespace().next()?;
    Some(word.trim_matches(['.', ',', ';', ':', '"', '\\', '[', ']', '(', ')']))
}

fn amount_after(text: &str, label: &str) -> Option<Quantity> {
    amount(word_after(text, label)?)
}

fn amount(word: &str) -> Option<Quantity> {
    Some(parse_quantity(word).ok()?.quantity)
}
