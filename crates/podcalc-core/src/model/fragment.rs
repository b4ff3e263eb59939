//! Pieces of a manifest that were pasted without the object around them.

use std::sync::Arc;

use podcalc_yaml::{Diagnostic, closest, code, markup};

use super::field::Field;
use super::kubelet::TELLING_KEYS;
use super::resources::is_resource_name;
use super::{
    Container, KubeletConfiguration, Labels, Meta, Node, Object, PodSpec, Requirements, Role, TimeSlicing, Workload,
};
use crate::order::Order;

/// The kind of a whole object that lacks only its `kind`.
pub fn guess_kind(object: Field<'_>) -> Option<&'static str> {
    let has = |path: &'static str| path.split('.').fold(object, Field::peek).is_set();
    let telling = [
        ("spec.containers", "Pod"),
        ("spec.jobTemplate", "CronJob"),
        ("spec.template", "Deployment"),
        ("status.capacity", "Node"),
        ("status.allocatable", "Node"),
        ("overhead.podFixed", "RuntimeClass"),
    ];
    telling.into_iter().find(|(path, _)| has(path)).map(|(_, kind)| kind)
}

pub fn read(field: Field<'_>) -> Vec<Object> {
    let has = |key| field.peek(key).exists();
    let like = |field: Field<'_>, keys: &[&str]| {
        field.is_map() && field.entries().any(|entry| closest(entry.key, keys).is_some())
    };

    if field.is_list() && field.items().any(|item| like(item, &["resources", "image"])) {
        let containers = field.items().enumerate().map(|(index, item)| Container::read(item, index, false)).collect();
        vec![pod(field, "", "a list of containers", PodSpec { containers, ..PodSpec::default() })]
    } else if field.peek("template").peek("spec").is_set() {
        vec![pod(field, "", "a pod template", PodSpec::read_from(field.get("template"), &Labels::default()))]
    } else if has("containers") || has("initContainers") {
        vec![pod(field, "", "a pod spec", PodSpec::read(field, &Labels::default()))]
    } else if has("kubeletconfig") || TELLING_KEYS.into_iter().any(has) {
        let config = field.get("kubeletconfig").if_set().unwrap_or(field);
        vec![Object::KubeletConfiguration(Arc::new(KubeletConfiguration::read(config)))]
    } else if let Some(slicing) = TimeSlicing::read(field, None) {
        vec![Object::TimeSlicing(Arc::new(slicing))]
    } else if has("capacity") || has("allocatable") {
        vec![Object::Node(Arc::new(Node::read(field)))]
    } else if like(field, &["resources"]) {
        let container = Container::read(field, 0, false);
        vec![pod(field, "", "one container", PodSpec { containers: vec![container], ..PodSpec::default() })]
    } else if like(field, &["requests", "limits"]) {
        vec![lone_resources(field, "")]
    } else {
        let mut pods = Vec::new();
        find_resources(field, "", &mut pods);
        if pods.is_empty() {
            field.report(unrecognised(field));
        }
        pods
    }
}

/// Finds the `resources` blocks in something like a chart's `values.yaml`.
fn find_resources(field: Field<'_>, path: &str, pods: &mut Vec<Object>) {
    let mut entries: Vec<_> =
        field.if_set().filter(|field| field.is_map()).into_iter().flat_map(Field::entries).collect();
    entries.order_by_key(|entry| entry.key_span);
    for entry in entries {
        if entry.key == "resources" && (entry.peek("requests").is_map() || entry.peek("limits").is_map()) {
            pods.push(lone_resources(entry, path));
        } else {
            let before = pods.len();
            field.log().search(|| {
                find_resources(entry, format!("{path}.{}", entry.key).trim_start_matches('.'), pods);
                pods.len() > before
            });
        }
    }
}

fn lone_resources(field: Field<'_>, name: &str) -> Object {
    let container = Container::new("container-1".into(), Role::App, Requirements::read(field));
    pod(field, name, "one container's resources", PodSpec { containers: vec![container], ..PodSpec::default() })
}

fn pod(field: Field<'_>, name: &str, read_as: &str, spec: PodSpec) -> Object {
    let span = if field.is_list() { field.items().next().map_or(field.span(), Field::span) } else { field.key_span };
    field.report(Diagnostic::info(span, format!("This fragment was read as {read_as}, in a Pod of its own.")));
    let meta = Meta { name: name.into(), namespace: field.log().default_namespace.clone(), span, ..Meta::default() };
    Object::Workload(Arc::new(Workload::bare(meta, PodSpec { span, ..spec })))
}

fn unrecognised(field: Field<'_>) -> Diagnostic {
    let keys: Vec<&str> = if field.is_map() { field.entries().map(|entry| entry.key).collect() } else { Vec::new() };
    if field.is_map() && keys.is_empty() {
        Diagnostic::recovered(field.span(), "An empty document was left out.").hint("kubectl would need it removed.")
    } else if keys.iter().any(|key| is_resource_name(key)) {
        Diagnostic::error(field.key_span, "These amounts could be requests or limits.").hint(markup![
            "Indent them under ",
            code("requests:"),
            " or ",
            code("limits:"),
            "."
        ])
    } else {
        let hint = match keys.iter().find(|key| closest(key, &["kind"]).is_some()) {
            Some(_) => markup!["Did you mean ", code("kind"), ", in lower case?"],
            None => markup!["Paste a whole object, a pod spec, a container or a ", code("resources:"), " block."],
        };
        Diagnostic::error(
            field.key_span,
            markup!["This has no ", code("kind"), ", and is no fragment that podcalc knows."],
        )
        .hint(hint)
    }
}
