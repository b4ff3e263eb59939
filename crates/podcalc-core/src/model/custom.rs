//! Pod templates in custom resources, found by their shape.

use podcalc_yaml::Diagnostic;

use super::field::Field;
use super::{Amount, Container, Origin, Requirements, Role, Workload, WorkloadKind};
use crate::order::Order;
use crate::quantity::{CPU, Quantity};

/// Kinds that hold a pod template and make no pods from it.
const INERT: [&str; 7] = [
    "CustomResourceDefinition",
    "ControllerRevision",
    "ClusterPolicy",
    "Policy",
    "Workload",
    "Configuration",
    "Revision",
];
/// Kinds that make pods, though nothing in their spec says so.
const MAKE_PODS: [&str; 12] = [
    "Prometheus",
    "Alertmanager",
    "ThanosRuler",
    "Rollout",
    "TrainJob",
    "Workflow",
    "CronWorkflow",
    "TaskRun",
    "PipelineRun",
    "HelmRelease",
    "Kafka",
    "VirtualMachine",
];

/// The most that any `replicas` field holds.
const MOST_REPLICAS: u32 = i32::MAX as u32;

struct Found<'f> {
    template: Field<'f>,
    role: Vec<String>,
    replicas: u32,
}

pub fn workloads(object: Field<'_>, group: &str, kind: &str) -> Vec<Workload> {
    let (spec, mut found) = (object.peek("spec"), Vec::new());
    if !INERT.contains(&kind) {
        find(spec, Vec::new, 1, &mut found);
    }
    let is_knative = group == "serving.knative.dev";
    let has_leader = found.len() > 1;
    let workload = |found: Found<'_>| {
        let number = |path, default| spec.at(path).count().unwrap_or(default);
        let replicas = match (kind, found.template.key) {
            ("LeaderWorkerSet", "workerTemplate") => {
                found.replicas.saturating_mul(number("leaderWorkerTemplate.size", 1).saturating_sub(has_leader.into()))
            }
            ("ScaledJob", _) => found.replicas.saturating_mul(number("maxReplicaCount", 100)),
            _ if is_knative => minimum_scale(found.template).max(1),
            _ => found.replicas,
        };
        if replicas > MOST_REPLICAS {
            let diagnostic =
                Diagnostic::error(found.template.key_span, "The counts for this template come to over 2^31 pods.");
            object.report(diagnostic.hint("They multiply. Check each count above it."));
        }
        let mut workload = Workload::from_template(object, found.template, WorkloadKind::Custom, kind);
        workload.replicas = replicas;
        workload.role = Some(found.role.join("-").into()).filter(|_| has_leader);
        if is_knative {
            workload.spec.containers.push(queue_proxy(&workload));
        }
        workload
    };
    found.into_iter().map(workload).collect()
}

fn find<'f>(field: Field<'f>, role: impl FnOnce() -> Vec<String>, replicas: u32, found: &mut Vec<Found<'f>>) {
    let before = found.len();
    field.log().search(|| {
        find_under(field, role(), replicas, found);
        found.len() > before
    });
}

fn name_of_item(item: Field<'_>, index: usize) -> String {
    let name = ["groupName", "name"].into_iter().map(|key| item.peek(key)).find(|name| name.is_text());
    name.and_then(Field::text).map_or_else(|| (index + 1).to_string(), String::from)
}

/// The counts on the way down to a template multiply, and the names on the way tell it from its siblings.
fn find_under<'f>(field: Field<'f>, mut role: Vec<String>, replicas: u32, found: &mut Vec<Found<'f>>) {
    if field.is_list() {
        for (index, item) in field.items().enumerate().filter(|(_, item)| item.is_map()) {
            find(item, || vec![name_of_item(item, index)], replicas, found);
        }
    } else if field.peek("spec").peek("containers").is_list() {
        role.extend(field.key.strip_suffix("Template").filter(|_| role.is_empty()).map(str::to_lowercase));
        found.push(Found { template: field, role, replicas });
    } else if field.is_map() {
        let counts = ["replicas", "numOfHosts", "parallelism"]
            .into_iter()
            .map(|key| field.peek(key))
            .filter(|count| count.is_number());
        let replicas = counts.filter_map(Field::count).fold(replicas, u32::saturating_mul);
        let mut entries: Vec<_> = field.entries().collect();
        entries.order_by_key(|entry| entry.key_span);
        for entry in entries {
            let named =
                entry.key.strip_suffix("GroupSpec").or(field.key.ends_with("ReplicaSpecs").then_some(entry.key));
            find(entry, || named.map_or_else(|| role.clone(), |name| vec![name.to_lowercase()]), replicas, found);
        }
    }
}

fn minimum_scale(template: Field<'_>) -> u32 {
    let annotations = template.peek("metadata").peek("annotations");
    let written = ["autoscaling.knative.dev/min-scale", "autoscaling.knative.dev/minScale"]
        .into_iter()
        .find_map(|key| annotations.peek(key).text());
    written.and_then(|scale| scale.parse().ok()).unwrap_or(0)
}

/// The container that Knative adds to every pod.
fn queue_proxy(workload: &Workload) -> Container {
    let span = workload.meta.span;
    let mut resources = Requirements { span, ..Requirements::default() };
    resources.requests.insert(CPU, Amount::new(Quantity::from_milli(25), span, Origin::Injected));
    Container {
        is_injected: true,
        index: workload.spec.apps().count(),
        ..Container::new("queue-proxy".into(), Role::App, resources)
    }
}

/// Whether a custom resource without a template looks like one that an operator makes pods for.
pub fn hides_pods(object: Field<'_>, group: &str, kind: &str) -> bool {
    let spec = object.peek("spec");
    let is_sized = ["replicas", "instances"].into_iter().any(|key| spec.peek(key).is_number())
        || spec.peek("resources").peek("requests").is_map();
    group.contains('.') && !group.ends_with("k8s.io") && (is_sized || MAKE_PODS.contains(&kind))
}
