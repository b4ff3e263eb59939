//! Tells what an object is, and hands it to that kind's reader.

use std::sync::Arc;

use podcalc_yaml::{Diagnostic, closest, code, markup, quoted};

use super::field::Field;
use super::*;

#[derive(Clone, Copy)]
enum Reader {
    Workload(WorkloadKind),
    Other(fn(Field<'_>) -> Object),
}

macro_rules! reader {
    ($kind:ident) => {
        Reader::Other(|field| Object::$kind(Arc::new($kind::read(field))))
    };
}

/// Each kind that podcalc reads and checks, with its current `apiVersion`.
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
    ("Node", "v1", reader!(Node)),
    ("LimitRange", "v1", reader!(LimitRange)),
    ("ResourceQuota", "v1", reader!(ResourceQuota)),
    ("RuntimeClass", "node.k8s.io/v1", reader!(RuntimeClass)),
    ("PriorityClass", "scheduling.k8s.io/v1", reader!(PriorityClass)),
    ("KubeletConfiguration", "kubelet.config.k8s.io/v1beta1", reader!(KubeletConfiguration)),
    ("KubeSchedulerConfiguration", "kubescheduler.config.k8s.io/v1", reader!(SchedulerConfiguration)),
];

/// Reads a whole document.
pub fn read_document(document: Field<'_>, is_item: bool, objects: &mut Vec<Object>) {
    if !document.is_list() {
        return read(document, None, objects);
    }
    if is_item {
        document.items().for_each(|item| read(item, None, objects));
    } else if document.items().any(|item| item.peek("kind").is_set() || item.peek("spec").is_set()) {
        let diagnostic = Diagnostic::recovered(
            document.items().next().map_or(document.span(), Field::span),
            "A bare array was read as a list of objects.",
        );
        document.report(diagnostic.hint(markup![
            "kubectl wants them as the ",
            code("items"),
            " of a ",
            code("kind: List"),
            "."
        ]));
        document.items().for_each(|item| read(item, None, objects));
    } else {
        keep_if_sound(document, objects, || fragment::read(document));
    }
}

/// An object with an error is left out, because figures from a part of it would be wrong.
pub(super) fn keep_if_sound(field: Field<'_>, objects: &mut Vec<Object>, read: impl FnOnce() -> Vec<Object>) {
    let errors = field.log().errors();
    let read = read();
    if field.log().errors() == errors {
        objects.extend(read);
    }
}

/// `implied` is the kind that the enclosing list gives its items, such as Pod in a PodList.
fn read(object: Field<'_>, implied: Option<&str>, objects: &mut Vec<Object>) {
    if !object.is_map() {
        object.wrong_type::<()>(
            "a Kubernetes object",
            markup!["Paste a manifest, or the output of ", code("kubectl get ... -o yaml"), "."],
        );
        return;
    }
    if let Some(remark) = object.peek(LEFT_OUT_KEY).text() {
        let diagnostic =
            Diagnostic::error(object.key_span, markup!["The link left out some text here: ", quoted(remark), "."]);
        return object.report(diagnostic.hint("The answers lack whatever it held. Ask the sender for the whole text."));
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
        let diagnostic = Diagnostic::recovered(
            object.key_span,
            markup!["This has no ", code("kind"), ", and was read as a ", kind, "."],
        );
        object.report(diagnostic.hint(markup!["Add ", code(format!("kind: {kind}")), "."]));
        Some(kind)
    };
    match written.or(implied).or_else(guessed) {
        Some(kind) => keep_if_sound(object, objects, || read_kind(object, kind, written.is_some())),
        None => keep_if_sound(object, objects, || fragment::read(object)),
    }
}

fn group_of(api_version: &str) -> &str {
    api_version.rsplit_once('/').map_or("", |(group, _)| group)
}

fn read_kind(object: Field<'_>, kind: &str, is_written: bool) -> Vec<Object> {
    let version = object.get("apiVersion");
    let group = group_of(version.text().unwrap_or(""));
    // Other projects reuse names such as Job and Node, in groups that have a dot.
    let candidates = KINDS.iter().filter(|(_, known, _)| !group.contains('.') || group == group_of(known));
    let candidates: Vec<&str> = candidates.map(|(kind, ..)| *kind).collect();
    let meant = candidates.iter().copied().find(|known| *known == kind).or_else(|| closest(kind, &candidates));
    let Some(&(known_kind, known_version, reader)) = KINDS.iter().find(|(known, ..)| Some(*known) == meant) else {
        // It would pass for a custom resource, and its pods would be left out unnoticed.
        if !kind.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-') {
            let diagnostic =
                Diagnostic::error(object.get("kind").span(), markup!["No kind is called ", quoted(kind), "."]);
            object.report(diagnostic.hint(markup![
                "A kind has only plain letters and digits, as in ",
                code("Deployment"),
                "."
            ]));
        }
        return read_other(object, group, kind);
    };

    if known_kind != kind {
        let diagnostic = Diagnostic::recovered(
            object.get("kind").span(),
            markup![quoted(kind), " was read as ", code(known_kind), "."],
        );
        object.report(diagnostic.hint(markup!["Write ", code(format!("kind: {known_kind}")), "."]));
    }
    if is_written && version.text() != Some(known_version) {
        let message = match version.text() {
            Some(version) => markup!["Kubernetes serves no ", known_kind, " in ", quoted(version), "."],
            None => markup!["This ", known_kind, " has no ", code("apiVersion"), "."],
        };
        object.report(Diagnostic::recovered(version.span(), message).hint(markup![
            "Write ",
            code(format!("apiVersion: {known_version}")),
            "."
        ]));
    }
    let read = match reader {
        Reader::Workload(kind) => {
            check_top_level(object);
            Object::Workload(Arc::new(Workload::read(object, kind, known_kind)))
        }
        Reader::Other(read) => read(object),
    };
    let is_counted =
        known_kind != "Pod" && matches!(read, Object::Workload(_) | Object::LimitRange(_) | Object::ResourceQuota(_));
    let counted =
        is_counted.then(|| Object::Counted(Arc::new(Counted::read(object, group_of(known_version), known_kind))));
    counted.into_iter().chain([read]).collect()
}

/// A kind whose faults are not podcalc's concern, except in its amounts and its pod templates.
fn read_other(object: Field<'_>, group: &str, kind: &str) -> Vec<Object> {
    let unheard = object.log().quiet();
    let quiet = object.with_log(&unheard);
    let mut counted = Counted::read(quiet, group, kind);
    let read = match (group, kind) {
        ("", "Namespace") => vec![Object::Namespace(Arc::new(counted.meta.clone()))],
        ("", "ConfigMap") => {
            Vec::from_iter(TimeSlicing::in_config_map(quiet).map(|slicing| Object::TimeSlicing(Arc::new(slicing))))
        }
        ("", "Service") => vec![Object::Service(Arc::new(Service::read(quiet)))],
        ("autoscaling", "HorizontalPodAutoscaler") => vec![Object::Autoscaler(Arc::new(Autoscaler::read(object)))],
        ("autoscaling.k8s.io", "VerticalPodAutoscaler") => {
            vec![Object::VerticalAutoscaler(Arc::new(VerticalAutoscaler::read(object)))]
        }
        ("" | "metrics.k8s.io", "PodMetrics") => return vec![Object::PodMetrics(Arc::new(PodMetrics::read(object)))],
        ("policy", "PodDisruptionBudget") => vec![Object::DisruptionBudget(Arc::new(DisruptionBudget::read(quiet)))],
        ("", "PersistentVolumeClaim") => {
            counted.claim = Some(Claim::read(object));
            Vec::new()
        }
        _ => custom::workloads(object, group, kind)
            .into_iter()
            .map(|workload| Object::Workload(Arc::new(workload)))
            .collect(),
    };
    counted.is_skipped =
        !matches!(read.first(), Some(Object::Workload(_) | Object::Autoscaler(_) | Object::VerticalAutoscaler(_)));
    counted.hides_pods = counted.is_skipped && custom::hides_pods(quiet, group, kind);
    [Object::Counted(Arc::new(counted))].into_iter().chain(read).collect()
}

fn check_top_level(object: Field<'_>) {
    const KEYS: [&str; 6] = ["apiVersion", "kind", "metadata", "spec", "status", "template"];
    object.check_spelling(&KEYS);
    for entry in object.entries().filter(|entry| closest(entry.key, &KEYS).is_none() && entry.is_set()) {
        let diagnostic =
            Diagnostic::recovered(entry.key_span, markup!["The unknown field ", quoted(entry.key), " was left out."]);
        entry.report(diagnostic.hint(markup!["kubectl refuses it unless you pass ", code("--validate=false"), "."]));
    }
}
