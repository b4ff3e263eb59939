//! Tells what an object is, and hands it to that kind's reader.

use std::sync::Arc;

use super::field::Field;
use super::{KubeletConfiguration, Node, Object, PriorityClass, RuntimeClass, Workload, WorkloadKind, fragment};
use crate::input::Data;
use crate::source::{Problem, closest, quoted};

#[derive(Clone, Copy)]
enum Reader {
    Workload(WorkloadKind),
    Other(fn(Field<'_>) -> Object),
}

/// Each kind that podcalc reads, with its current `apiVersion`.
const KINDS: &[(&str, &str, Reader)] = &[
    ("Pod", "v1", Reader::Workload(WorkloadKind::Pod)),
    ("PodTemplate", "v1", Reader::Workload(WorkloadKind::PodTemplate)),
    ("ReplicationController", "v1", Reader::Workload(WorkloadKind::ReplicationController)),
    ("Deployment", "apps/v1", Reader::Workload(WorkloadKind::Deployment)),
    ("ReplicaSet", "apps/v1", Reader::Workload(WorkloadKind::ReplicaSet)),
    ("StatefulSet", "apps/v1", Reader::Workload(WorkloadKind::StatefulSet)),
    ("DaemonSet", "apps/v1", Reader::Workload(WorkloadKind::DaemonSet)),
    ("Job", "batch/v1", Reader::Workload(WorkloadKind::Job)),
    ("CronJob", "batch/v1", Reader::Workload(WorkloadKind::CronJob)),
    ("Node", "v1", Reader::Other(|field| Object::Node(Arc::new(Node::read(field))))),
    (
        "RuntimeClass",
        "node.k8s.io/v1",
        Reader::Other(|field| Object::RuntimeClass(Arc::new(RuntimeClass::read(field)))),
    ),
    (
        "PriorityClass",
        "scheduling.k8s.io/v1",
        Reader::Other(|field| Object::PriorityClass(Arc::new(PriorityClass::read(field)))),
    ),
    (
        "KubeletConfiguration",
        "kubelet.config.k8s.io/v1beta1",
        Reader::Other(|field| Object::KubeletConfiguration(Arc::new(KubeletConfiguration::read(field)))),
    ),
];

/// Reads a whole document.
pub fn read_document(document: Field<'_>, objects: &mut Vec<Object>) {
    if !document.is_list() {
        return read(document, None, objects);
    }
    if document.items().any(|item| item.peek("kind").is_set() || item.peek("spec").is_set()) {
        let problem = Problem::recovered(
            document.items().next().map_or(document.span(), Field::span),
            "A bare array was read as a list of objects.",
        );
        document.report(problem.hint("kubectl wants them as the `items` of a `kind: List`."));
        document.items().for_each(|item| read(item, None, objects));
    } else {
        keep_if_sound(document, objects, || fragment::read(document));
    }
}

/// An object with an error is left out, because figures from a part of it would be wrong.
fn keep_if_sound<I: IntoIterator<Item = Object>>(
    field: Field<'_>,
    objects: &mut Vec<Object>,
    read: impl FnOnce() -> I,
) {
    let errors = field.log().errors();
    let read = read();
    if field.log().errors() == errors {
        objects.extend(read);
    }
}

/// `implied` is the kind that the enclosing list gives its items, such as Pod in a PodList.
fn read(object: Field<'_>, implied: Option<&str>, objects: &mut Vec<Object>) {
    if !object.is_map() {
        object.wrong_type::<()>("a Kubernetes object", "Paste a manifest, or the output of `kubectl get ... -o yaml`.");
        return;
    }
    let written = object.get("kind").text().filter(|kind| !kind.is_empty());
    if let Some(list) = written.unwrap_or("List").strip_suffix("List").filter(|_| object.peek("items").exists()) {
        return object
            .get("items")
            .items()
            .for_each(|item| read(item, Some(list).filter(|kind| !kind.is_empty()), objects));
    }
    let guessed = || {
        let kind = fragment::guess_kind(object)?;
        let problem = Problem::recovered(object.key_span, format!("This has no `kind`, and was read as a {kind}."));
        object.report(problem.hint(format!("Add `kind: {kind}`.")));
        Some(kind)
    };
    match written.or(implied).or_else(guessed) {
        Some(kind) => keep_if_sound(object, objects, || [read_kind(object, kind, written.is_some())]),
        None => keep_if_sound(object, objects, || fragment::read(object)),
    }
}

fn read_kind(object: Field<'_>, kind: &str, is_written: bool) -> Object {
    let version = object.get("apiVersion");
    let group = version.text().and_then(|version| version.rsplit_once('/')).map_or("", |(group, _)| group);
    // Other projects reuse names such as Job and Node, in groups that have a dot.
    let in_group =
        |known: &str| !group.contains('.') || known.strip_prefix(group).is_some_and(|rest| rest.starts_with('/'));
    let candidates: Vec<&str> = KINDS.iter().filter(|(_, known, _)| in_group(known)).map(|(kind, ..)| *kind).collect();
    let meant = candidates.iter().copied().find(|known| *known == kind).or_else(|| closest(kind, &candidates));
    let Some(&(known_kind, known_version, reader)) = KINDS.iter().find(|(known, ..)| Some(*known) == meant) else {
        return Object::Skipped(kind.into());
    };

    if known_kind != kind {
        let problem =
            Problem::recovered(object.get("kind").span(), format!("{} was read as `{known_kind}`.", quoted(kind)));
        object.report(problem.hint(format!("Write `kind: {known_kind}`.")));
    }
    if is_written && version.text() != Some(known_version) {
        let message = match version.text() {
            Some(version) => format!("Kubernetes serves no {known_kind} in {}.", quoted(version)),
            None => format!("This {known_kind} has no `apiVersion`."),
        };
        object
            .report(Problem::recovered(version.span(), message).hint(format!("Write `apiVersion: {known_version}`.")));
    }
    match reader {
        Reader::Workload(kind) => {
            check_top_level(object);
            Object::Workload(Arc::new(Workload::read(object, kind, known_kind)))
        }
        Reader::Other(read) => read(object),
    }
}

fn check_top_level(object: Field<'_>) {
    const KEYS: [&str; 6] = ["apiVersion", "kind", "metadata", "spec", "status", "template"];
    object.check_spelling(&KEYS);
    for entry in object
        .entries()
        .filter(|entry| closest(entry.key, &KEYS).is_none() && !matches!(entry.data(), Some(Data::Null)))
    {
        let problem =
            Problem::recovered(entry.key_span, format!("The unknown field {} was left out.", quoted(entry.key)));
        entry.report(problem.hint("kubectl refuses it unless you pass `--validate=false`."));
    }
}
