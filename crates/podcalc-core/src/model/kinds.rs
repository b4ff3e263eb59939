//! The kinds that podcalc knows, and which reader each one goes to.

use std::sync::Arc;

use podcalc_yaml::{Diagnostic, closest, code, markup, quoted};

use super::api_version::{self, group_of};
use super::field::Field;
use super::{
    Autoscaler, Claim, Counted, DisruptionBudget, KubeletConfiguration, LimitRange, Node, Object, PodMetrics,
    PriorityClass, ResourceQuota, RuntimeClass, SchedulerConfiguration, Service, StorageObject, TimeSlicing,
    VerticalAutoscaler, Workload, WorkloadKind, custom, keda, strays,
};

/// A kind whose spelling and `apiVersion` podcalc checks.
struct CheckedKind {
    name: &'static str,
    api_version: &'static str,
    reader: Reader,
}

#[derive(Clone, Copy, PartialEq)]
enum Reader {
    Workload(WorkloadKind),
    Node,
    LimitRange,
    ResourceQuota,
    RuntimeClass,
    PriorityClass,
    KubeletConfiguration,
    SchedulerConfiguration,
}

const CHECKED_KINDS: &[CheckedKind] = &[
    CheckedKind::workload(WorkloadKind::Pod, "v1"),
    CheckedKind::workload(WorkloadKind::PodTemplate, "v1"),
    CheckedKind::workload(WorkloadKind::ReplicationController, "v1"),
    CheckedKind::workload(WorkloadKind::Deployment, "apps/v1"),
    CheckedKind::workload(WorkloadKind::ReplicaSet, "apps/v1"),
    CheckedKind::workload(WorkloadKind::StatefulSet, "apps/v1"),
    CheckedKind::workload(WorkloadKind::DaemonSet, "apps/v1"),
    CheckedKind::workload(WorkloadKind::Job, "batch/v1"),
    CheckedKind::workload(WorkloadKind::CronJob, "batch/v1"),
    CheckedKind::new("Node", "v1", Reader::Node),
    CheckedKind::new("LimitRange", "v1", Reader::LimitRange),
    CheckedKind::new("ResourceQuota", "v1", Reader::ResourceQuota),
    CheckedKind::new("RuntimeClass", "node.k8s.io/v1", Reader::RuntimeClass),
    CheckedKind::new("PriorityClass", "scheduling.k8s.io/v1", Reader::PriorityClass),
    CheckedKind::new("KubeletConfiguration", "kubelet.config.k8s.io/v1beta1", Reader::KubeletConfiguration),
    CheckedKind::new("KubeSchedulerConfiguration", "kubescheduler.config.k8s.io/v1", Reader::SchedulerConfiguration),
];

const TOP_LEVEL_KEYS_OF_A_WORKLOAD: [&str; 6] = ["apiVersion", "kind", "metadata", "spec", "status", "template"];

/// Reads an object of this kind. One that does not state its kind need not state its `apiVersion` either.
pub fn read(object: Field<'_>, kind: &str, is_kind_stated: bool) -> Vec<Object> {
    let group = group_of(object.get("apiVersion").text().unwrap_or(""));
    if group.is_empty() && kind == "Status" && object.peek("status").text() == Some("Failure") {
        object.report(failed_api_call(object));
        return Vec::new();
    }
    if group == super::cluster::GROUP {
        return vec![Object::Cluster(Arc::new(super::Cluster::read(object)))];
    }
    let Some(checked) = CheckedKind::closest_to(group, kind) else {
        check_letters_of_kind(object, kind);
        let read = || read_unchecked(object, group, kind);
        return if is_applied_policy(group, kind) { object.context().reading_applied_object(read) } else { read() };
    };
    let check_and_read = || checked.check_and_read(object, kind, is_kind_stated);
    let is_applied = is_kind_stated && checked.is_applied();
    let read = if is_applied { object.context().reading_applied_object(check_and_read) } else { check_and_read() };
    if !checked.is_counted_as_an_object() {
        return vec![read];
    }
    let counted = Counted::read(object, group_of(checked.api_version), checked.name);
    vec![Object::Counted(Arc::new(counted)), read]
}

/// The API server answers a failed call with a Status. Its message is not quoted, because it can hold what was sent.
fn failed_api_call(status: Field<'_>) -> Diagnostic {
    let hint = markup!["Its ", code("message"), " says why the call failed. Fix that, and get the objects again."];
    Diagnostic::error(status.get("kind").span(), "This is an error from the API server, not a manifest.").hint(hint)
}

impl CheckedKind {
    const fn new(name: &'static str, api_version: &'static str, reader: Reader) -> Self {
        Self { name, api_version, reader }
    }

    const fn workload(kind: WorkloadKind, api_version: &'static str) -> Self {
        Self::new(kind.name(), api_version, Reader::Workload(kind))
    }

    fn closest_to(group: &str, kind: &str) -> Option<&'static Self> {
        let mut names = Vec::with_capacity(CHECKED_KINDS.len());
        // Other projects reuse names such as Job and Node, in groups that have a dot.
        let is_built_in = !group.contains('.');
        for checked in CHECKED_KINDS {
            if is_built_in || group == group_of(checked.api_version) {
                names.push(checked.name);
            }
        }
        let meant = closest(kind, &names)?;
        CHECKED_KINDS.iter().find(|checked| checked.name == meant)
    }

    fn check_and_read(&self, object: Field<'_>, kind: &str, is_kind_stated: bool) -> Object {
        self.check_name(object, kind);
        if is_kind_stated {
            api_version::check(object.get("apiVersion"), self.name, self.api_version);
        }
        let read = self.read(object);
        // A KubeletConfiguration checks itself, because it also comes without a kind.
        if self.reader != Reader::KubeletConfiguration {
            strays::check(object, self.name);
        }
        read
    }

    /// The others only tell podcalc about the cluster, and are often written by hand for it.
    fn is_applied(&self) -> bool {
        !matches!(self.reader, Reader::Node | Reader::KubeletConfiguration | Reader::SchedulerConfiguration)
    }

    fn check_name(&self, object: Field<'_>, typed: &str) {
        if typed != self.name {
            let message = markup![quoted(typed), " was read as ", code(self.name), "."];
            let hint = markup!["Write ", code(format!("kind: {}", self.name)), "."];
            object.report(Diagnostic::recovered(object.get("kind").span(), message).hint(hint));
        }
    }

    fn read(&self, object: Field<'_>) -> Object {
        match self.reader {
            Reader::Workload(kind) => {
                check_top_level_keys(object);
                Object::Workload(Arc::new(Workload::read(object, kind)))
            }
            Reader::Node => Object::Node(Arc::new(Node::read(object))),
            Reader::LimitRange => Object::LimitRange(Arc::new(LimitRange::read(object))),
            Reader::ResourceQuota => Object::ResourceQuota(Arc::new(ResourceQuota::read(object))),
            Reader::RuntimeClass => Object::RuntimeClass(Arc::new(RuntimeClass::read(object))),
            Reader::PriorityClass => Object::PriorityClass(Arc::new(PriorityClass::read(object))),
            Reader::KubeletConfiguration => Object::KubeletConfiguration(Arc::new(KubeletConfiguration::read(object))),
            Reader::SchedulerConfiguration => {
                Object::SchedulerConfiguration(Arc::new(SchedulerConfiguration::read(object)))
            }
        }
    }

    /// A quota charges for a Pod when it is admitted, and not at all for a kind that has no namespace.
    fn is_counted_as_an_object(&self) -> bool {
        match self.reader {
            Reader::Workload(kind) => kind != WorkloadKind::Pod,
            Reader::LimitRange | Reader::ResourceQuota => true,
            _ => false,
        }
    }
}

fn check_top_level_keys(workload: Field<'_>) {
    workload.check_spelling(&TOP_LEVEL_KEYS_OF_A_WORKLOAD);
    for entry in workload.entries_other_than(&TOP_LEVEL_KEYS_OF_A_WORKLOAD) {
        if entry.is_set() && closest(entry.key, &TOP_LEVEL_KEYS_OF_A_WORKLOAD).is_none() {
            let message = markup!["podcalc ignored the unknown field ", quoted(entry.key), "."];
            let hint = markup!["kubectl refuses it unless you pass ", code("--validate=false"), "."];
            entry.report(Diagnostic::recovered(entry.key_span, message).hint(hint));
        }
    }
}

/// A garbled kind would pass for a custom resource, and its pods would be left out unnoticed.
fn check_letters_of_kind(object: Field<'_>, kind: &str) {
    if kind.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-') {
        return;
    }
    let message = markup!["Kubernetes has no kind named ", quoted(kind), "."];
    let hint = markup!["A kind has only plain letters and digits, as in ", code("Deployment"), "."];
    object.report(Diagnostic::error(object.get("kind").span(), message).hint(hint));
}

/// The other built-in kinds that podcalc reads, and that people apply.
fn is_applied_policy(group: &str, kind: &str) -> bool {
    matches!(
        (group, kind),
        ("autoscaling" | "policy" | "storage.k8s.io" | super::devices::GROUP, _)
            | ("", "PersistentVolumeClaim" | "PersistentVolume")
    )
}

/// Reads any other kind. Its mistakes are not podcalc's concern, except in its amounts and its pod templates.
fn read_unchecked(object: Field<'_>, group: &str, kind: &str) -> Vec<Object> {
    if matches!((group, kind), ("" | "metrics.k8s.io", "PodMetrics")) {
        return vec![Object::PodMetrics(Arc::new(PodMetrics::read(object)))];
    }
    if matches!(
        (group, kind),
        ("policy", "PodDisruptionBudget") | ("autoscaling", "HorizontalPodAutoscaler") | ("", "List")
    ) {
        strays::check(object, kind);
    }
    api_version::check_is_not_removed(object.get("apiVersion"), kind);
    let silenced_context = object.context().silenced();
    let silenced = object.with_context(&silenced_context);
    let mut counted = Counted::read(silenced, group, kind);
    if let Some(objects) = super::operators::read(object, group, &counted) {
        return objects;
    }
    if let Some(mut objects) = super::pools::read(object, group, kind) {
        counted.is_skipped = true;
        objects.insert(0, Object::Counted(Arc::new(counted)));
        return objects;
    }
    let mut objects = Vec::new();
    match (group, kind) {
        ("", "Namespace") => objects.push(Object::Namespace(Arc::new(counted.meta.clone()))),
        ("", "Service") => objects.push(Object::Service(Arc::new(Service::read(silenced)))),
        ("", "PersistentVolumeClaim") => counted.claim = Some(Claim::read(object)),
        ("", "ConfigMap") => {
            objects.extend(super::kubeadm::kubelet_in_config_map(object));
            for slicing in TimeSlicing::in_config_map(silenced) {
                objects.push(Object::TimeSlicing(Arc::new(slicing)));
            }
        }
        ("policy", "PodDisruptionBudget") => {
            objects.push(Object::DisruptionBudget(Arc::new(DisruptionBudget::read(silenced))));
        }
        ("autoscaling", "HorizontalPodAutoscaler") => {
            objects.push(Object::Autoscaler(Arc::new(Autoscaler::read(object))));
        }
        (super::devices::GROUP, _) => objects.extend(super::devices::read(object, kind).map(Object::Device)),
        ("keda.sh", "ScaledObject") => objects.push(Object::Autoscaler(Arc::new(keda::read_scaled_object(silenced)))),
        ("autoscaling.k8s.io", "VerticalPodAutoscaler") => {
            objects.push(Object::VerticalAutoscaler(Arc::new(VerticalAutoscaler::read(object))));
        }
        _ => objects.extend(custom::read(object, group, kind)),
    }
    objects.extend(StorageObject::read(object, group, &counted).map(Object::Storage));
    counted.is_skipped = !objects.iter().any(has_a_view);
    counted.hides_pods = counted.is_deployer || (counted.is_skipped && custom::hides_pods(silenced, group, kind));
    counted.hides_pods |= objects.iter().any(|object| matches!(object, Object::Estimate(it) if it.hides_pods()));
    objects.insert(0, Object::Counted(Arc::new(counted)));
    objects
}

fn has_a_view(object: &Object) -> bool {
    matches!(object, Object::Workload(_) | Object::Autoscaler(_) | Object::VerticalAutoscaler(_))
}
