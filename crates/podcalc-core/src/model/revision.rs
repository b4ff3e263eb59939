//! What tells one revision of a controller from the next, and how far the controller has got with it.

use std::hash::{DefaultHasher, Hash, Hasher};

use podcalc_yaml::{Data, Span, Value};

use super::field::Field;
use super::{ApplyRefusal, FixedFields, JobSize, LEFT_OUT_VALUE, VolumeMention, WorkloadKind};
use crate::quantity::parse_quantity;

/// The labels by which a controller marks the pods of one revision.
pub(super) const REVISION_LABELS: [&str; 2] = ["pod-template-hash", "controller-revision-hash"];

/// What the API server writes into a template that leaves the field out. Upstream: `pkg/apis/core/v1/defaults.go`.
const DEFAULTS: [(&str, &str); 19] = [
    ("apiVersion", "v1"),
    ("defaultMode", "420"),
    ("divisor", "0"),
    ("dnsPolicy", "ClusterFirst"),
    ("expirationSeconds", "3600"),
    ("failureThreshold", "3"),
    ("initialDelaySeconds", "0"),
    ("path", "/"),
    ("periodSeconds", "10"),
    ("protocol", "TCP"),
    ("schedulerName", "default-scheduler"),
    ("scheme", "HTTP"),
    ("successThreshold", "1"),
    ("terminationGracePeriodSeconds", "30"),
    ("terminationMessagePath", "/dev/termination-log"),
    ("terminationMessagePolicy", "File"),
    ("timeoutSeconds", "1"),
    ("volumeMode", "Filesystem"),
    ("restartPolicy", "Always"),
];
/// The API server drops these when they are false, because their Go type cannot tell that from absent.
const PLAIN_BOOLEANS: [&str; 7] = ["hostIPC", "hostNetwork", "hostPID", "readOnly", "stdin", "stdinOnce", "tty"];
/// The first repeats `serviceAccountName`. `kubectl rollout restart` adds the second, and an apply leaves it alone.
const IGNORED_KEYS: [&str; 2] = ["serviceAccount", "kubectl.kubernetes.io/restartedAt"];

#[derive(Clone, Debug, Default)]
pub struct Revision {
    /// Equal for two templates that the API server would store alike. It is 0 without a template.
    pub template_hash: u64,
    pub has_replicas: bool,
    pub has_strategy: bool,
    pub has_max_surge: bool,
    pub has_max_unavailable: bool,
    /// A StatefulSet leaves the pods below this ordinal as they are.
    pub partition: u32,
    /// The ordinal of a StatefulSet's first pod.
    pub first_ordinal: u32,
    /// A StatefulSet has `podManagementPolicy: Parallel`.
    pub is_parallel: bool,
    /// A Deployment is paused, or a Job is suspended.
    pub is_paused: bool,
    /// If the status shows pods of an older revision, how many pods are of this one.
    pub unfinished_rollout: Option<u32>,
    /// The fields of a manifest, outside its pod's resources and placement, that the API server refuses.
    pub invalid_fields: Box<[ApplyRefusal]>,
    pub fixed_fields: Option<Box<FixedFields>>,
    pub job_size: Option<Box<JobSize>>,
    /// A field that cannot be changed, and that this manifest has otherwise than its live object.
    pub changed_immutable_field: Option<&'static str>,
    /// Where the status says `ProgressDeadlineExceeded`.
    pub deadline_exceeded: Option<Span>,
    pub volumes: Box<[VolumeMention]>,
}

impl Revision {
    pub(super) fn read(object: Field<'_>, kind: WorkloadKind) -> Self {
        let spec = object.get("spec");
        let fixed_fields = FixedFields::read(object, kind);
        if !kind.has_replica_controller() {
            let job_size = JobSize::read(spec, kind).map(Box::new);
            return Self { is_paused: spec.get("suspend").is_true(), fixed_fields, job_size, ..Self::default() };
        }
        let strategy = spec.get("strategy").if_set().or(spec.get("updateStrategy").if_set());
        let has_bound = |key| strategy.is_some_and(|strategy| strategy.peek("rollingUpdate").peek(key).exists());
        let mut revision = Self {
            fixed_fields,
            has_replicas: spec.get("replicas").is_set(),
            has_strategy: strategy.is_some(),
            has_max_surge: has_bound("maxSurge"),
            has_max_unavailable: has_bound("maxUnavailable"),
            partition: spec.at("updateStrategy.rollingUpdate.partition").count().unwrap_or(0),
            first_ordinal: spec.at("ordinals.start").count().unwrap_or(0),
            is_parallel: spec.get("podManagementPolicy").text() == Some("Parallel"),
            is_paused: spec.get("paused").is_true(),
            ..Self::default()
        };
        // A ReplicaSet never replaces its pods, and a cluster has very many ReplicaSets.
        if !matches!(kind, WorkloadKind::ReplicaSet | WorkloadKind::ReplicationController) {
            revision.template_hash = hash_of_field(spec.get("template"));
            revision.read_status(object.peek("status"), kind);
            revision.volumes = VolumeMention::read_all(spec.peek_at("template.spec"));
        }
        revision
    }

    fn read_status(&mut self, status: Field<'_>, kind: WorkloadKind) {
        let (all, updated) = match kind {
            WorkloadKind::DaemonSet => ("currentNumberScheduled", "updatedNumberScheduled"),
            _ => ("replicas", "updatedReplicas"),
        };
        let all = status.peek(all).count().unwrap_or(0);
        // A status that was trimmed by hand may lack the count. A whole one lacks it only if it is 0.
        let is_whole = status.peek("observedGeneration").is_number();
        let updated = status.peek(updated).count().unwrap_or(if is_whole { 0 } else { all });
        if updated.saturating_add(self.partition) < all {
            self.unfinished_rollout = Some(updated);
        }
        for condition in status.peek("conditions").items() {
            if condition.peek("type").text() == Some("Progressing") {
                let reason = condition.peek("reason");
                self.deadline_exceeded = reason.span_if(reason.text() == Some("ProgressDeadlineExceeded"));
            }
        }
    }

    /// A patch that has a template is taken to change it.
    pub fn patched_with(&self, patch: &Self) -> Self {
        Self {
            template_hash: self.template_hash.wrapping_add(patch.template_hash),
            has_replicas: self.has_replicas || patch.has_replicas,
            partition: if patch.has_strategy { patch.partition } else { self.partition },
            is_paused: self.is_paused || patch.is_paused,
            invalid_fields: if patch.has_strategy { &patch.invalid_fields } else { &self.invalid_fields }.clone(),
            unfinished_rollout: None,
            deadline_exceeded: None,
            ..self.clone()
        }
    }
}

pub(super) fn hash_of_field(field: Field<'_>) -> u64 {
    field.unread_value().map_or(0, |value| hash(value, 0, field.key))
}

/// The sum of a hash for each scalar with its path, so that neither the order of keys nor an empty mapping counts.
fn hash(value: &Value<'_>, path: u64, key: &str) -> u64 {
    let mut sum: u64 = 0;
    match &value.data {
        Data::List(items) => {
            for (index, item) in items.iter().enumerate() {
                sum = sum.wrapping_add(hash(item, hash_of(path, index), key));
            }
        }
        Data::Map(entries) => {
            for entry in entries.iter().filter(|entry| !is_default(key, value, &entry.key, &entry.value)) {
                let path = hash_of(path, &*entry.key);
                sum = sum.wrapping_add(match milli_of_amount(key, &entry.value) {
                    Some(milli) => hash_of(path, milli),
                    None => hash(&entry.value, path, &entry.key),
                });
            }
        }
        _ => sum = scalar_text(value).map_or(0, |text| hash_of(path, text)),
    }
    sum
}

fn hash_of(path: u64, part: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    (path, part).hash(&mut hasher);
    hasher.finish()
}

/// `None` for null and the empty string, which the API server does not store. Likewise for what a link left out, since
/// that may be a default which only the live object spells out.
fn scalar_text<'a>(value: &'a Value<'_>) -> Option<&'a str> {
    match &value.data {
        Data::Text(text) if !text.is_empty() && text != LEFT_OUT_VALUE => Some(text),
        Data::Number { json, .. } => Some(json),
        Data::Bool { value, .. } => Some(if *value { "true" } else { "false" }),
        _ => None,
    }
}

fn milli_of_amount(parent_key: &str, value: &Value<'_>) -> Option<i128> {
    if !matches!(parent_key, "requests" | "limits") {
        return None;
    }
    Some(parse_quantity(scalar_text(value)?).ok()?.quantity.milli_value())
}

fn is_default(parent_key: &str, parent: &Value<'_>, key: &str, value: &Value<'_>) -> bool {
    let Some(text) = scalar_text(value) else { return false };
    match key {
        "imagePullPolicy" => text == default_pull_policy(parent),
        // On an init container it makes a sidecar.
        "restartPolicy" if parent_key != "spec" => false,
        _ => {
            IGNORED_KEYS.contains(&key)
                || DEFAULTS.contains(&(key, text))
                || (text == "false" && PLAIN_BOOLEANS.contains(&key))
        }
    }
}

/// Upstream: `pkg/apis/core/v1/defaults.go`.
#[doc(alias = "SetDefaults_Container")]
fn default_pull_policy(container: &Value<'_>) -> &'static str {
    let image = container.entry("image").and_then(|entry| entry.value.text()).unwrap_or("");
    let name = image.rsplit('/').next().unwrap_or(image);
    let is_latest = !name.contains(':') || name.split('@').next().is_some_and(|name| name.ends_with(":latest"));
    if is_latest { "Always" } else { "IfNotPresent" }
}
