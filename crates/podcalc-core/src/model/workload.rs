//! A Pod, or an object that makes pods from a template.

use podcalc_yaml::{Diagnostic, code, markup};

use super::field::Field;
use super::{Claim, LabelSelector, Labels, Meta, Name, PodSpec, PodStatus, Strategy};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WorkloadKind {
    Pod,
    PodTemplate,
    Deployment,
    ReplicaSet,
    ReplicationController,
    StatefulSet,
    DaemonSet,
    Job,
    CronJob,
    /// A template in a custom resource.
    Custom,
}

#[derive(Clone, Debug)]
pub struct Workload {
    pub kind: WorkloadKind,
    /// The object's `kind`, which for a custom resource is its own.
    pub kind_name: Name,
    pub meta: Meta,
    /// What tells this template from the others of its custom resource, such as `worker`.
    pub role: Option<Name>,
    /// The labels of its pods.
    pub labels: Labels,
    pub spec: PodSpec,
    pub status: PodStatus,
    /// How many pods run at once. A DaemonSet's number comes from the nodes instead.
    pub replicas: u32,
    /// How many pods its status says that it has.
    pub running: u32,
    pub selector: Option<LabelSelector>,
    pub strategy: Option<Strategy>,
    /// What each replica of a StatefulSet claims.
    pub claims: Vec<Claim>,
    /// A CronJob whose runs may overlap, so that `replicas` is no upper bound.
    pub may_overlap: bool,
}

impl WorkloadKind {
    pub(super) const fn name(self) -> &'static str {
        match self {
            Self::Pod => "Pod",
            Self::PodTemplate => "PodTemplate",
            Self::Deployment => "Deployment",
            Self::ReplicaSet => "ReplicaSet",
            Self::ReplicationController => "ReplicationController",
            Self::StatefulSet => "StatefulSet",
            Self::DaemonSet => "DaemonSet",
            Self::Job => "Job",
            Self::CronJob => "CronJob",
            Self::Custom => "custom resource",
        }
    }

    /// The way from the object to its pod spec, as the API server's messages write it.
    pub fn spec_path(self) -> &'static str {
        match self {
            Self::Pod | Self::Custom => "spec",
            Self::PodTemplate => "template.spec",
            Self::CronJob => "spec.jobTemplate.spec.template.spec",
            _ => "spec.template.spec",
        }
    }

    fn template_path(self) -> &'static str {
        match self {
            Self::PodTemplate => "template",
            Self::CronJob => "spec.jobTemplate.spec.template",
            _ => "spec.template",
        }
    }
}

impl Workload {
    pub fn namespace(&self) -> &str {
        self.meta.namespace()
    }

    pub fn name(&self) -> String {
        let name = if self.meta.name.is_empty() { "unnamed" } else { &self.meta.name };
        match &self.role {
            Some(role) => format!("{name}/{role}"),
            None => name.into(),
        }
    }

    /// A Pod without a status.
    pub(super) fn pod(meta: Meta, spec: PodSpec) -> Self {
        Self {
            kind: WorkloadKind::Pod,
            kind_name: WorkloadKind::Pod.name().into(),
            role: None,
            labels: meta.labels.clone(),
            running: meta.live.into(),
            meta,
            spec,
            status: PodStatus::default(),
            replicas: 1,
            selector: None,
            strategy: None,
            claims: Vec::new(),
            may_overlap: false,
        }
    }

    /// Reads an object of one of Kubernetes' own kinds.
    pub(super) fn read(object: Field<'_>, kind: WorkloadKind) -> Self {
        let spec = object.get("spec");
        check_keys_of_spec(spec, kind);
        if kind == WorkloadKind::Pod {
            return Self::read_pod(object);
        }
        Self {
            replicas: read_replicas(object, kind),
            selector: read_selector(spec, kind),
            strategy: Strategy::read(spec, kind),
            claims: spec.get("volumeClaimTemplates").items().map(Claim::read).collect(),
            may_overlap: kind == WorkloadKind::CronJob && allows_concurrent_runs(spec),
            ..Self::from_template(object, object.at(kind.template_path()), kind, kind.name())
        }
    }

    /// One replica of a template that stands somewhere in `object`.
    pub(super) fn from_template(object: Field<'_>, template: Field<'_>, kind: WorkloadKind, kind_name: &str) -> Self {
        let mut meta = Meta::read(object);
        let pod_meta = Meta::read(template);
        meta.ignored_rules.extend(pod_meta.ignored_rules);
        let spec = PodSpec::read_from(template, &pod_meta.labels);
        let running = if meta.live { read_running(object.peek("status")) } else { 0 };
        Self { kind, kind_name: kind_name.into(), labels: pod_meta.labels, running, ..Self::pod(meta, spec) }
    }

    fn read_pod(object: Field<'_>) -> Self {
        let meta = Meta::read(object);
        let spec = PodSpec::read_from(object, &meta.labels);
        Self { status: PodStatus::read(object.get("status")), ..Self::pod(meta, spec) }
    }
}

/// Refuses the parts of a pod that stand at the wrong depth for this kind.
fn check_keys_of_spec(spec: Field<'_>, kind: WorkloadKind) {
    if kind != WorkloadKind::Pod {
        spec.check_spelling(&["replicas", "template", "jobTemplate"]);
    }
    let misplaced_keys: &[&str] = match kind {
        WorkloadKind::Pod => &["template"],
        WorkloadKind::CronJob => &["containers", "resources", "template"],
        _ => &["containers", "resources"],
    };
    for key in misplaced_keys {
        if let Some(field) = spec.peek(key).if_set() {
            let message = markup!["A ", kind.name(), " has no ", code(format!("spec.{key}")), "."];
            let hint = markup!["Its containers go in ", code(format!("{}.containers", kind.spec_path())), "."];
            field.report(Diagnostic::error(field.key_span, message).hint(hint));
        }
    }
}

fn read_replicas(object: Field<'_>, kind: WorkloadKind) -> u32 {
    let spec = object.get("spec");
    match kind {
        WorkloadKind::PodTemplate | WorkloadKind::DaemonSet => 1,
        WorkloadKind::Job if is_job_finished(object) => 0,
        WorkloadKind::Job => parallel_pods(spec),
        WorkloadKind::CronJob => parallel_pods(spec.at("jobTemplate.spec")),
        _ => spec.get("replicas").count().unwrap_or(1),
    }
}

/// Upstream: `pkg/controller/job/util/utils.go`.
#[doc(alias = "IsJobFinished")]
fn is_job_finished(job: Field<'_>) -> bool {
    for condition in job.at("status.conditions").items() {
        let is_final = matches!(condition.get("type").text(), Some("Complete" | "Failed"));
        if is_final && condition.get("status").text() == Some("True") {
            return true;
        }
    }
    false
}

fn parallel_pods(job_spec: Field<'_>) -> u32 {
    let parallelism = job_spec.get("parallelism").count().unwrap_or(1);
    match job_spec.get("completions").count() {
        Some(completions) => parallelism.min(completions),
        None => parallelism,
    }
}

fn allows_concurrent_runs(cron_job_spec: Field<'_>) -> bool {
    matches!(cron_job_spec.get("concurrencyPolicy").text(), None | Some("Allow"))
}

fn read_selector(spec: Field<'_>, kind: WorkloadKind) -> Option<LabelSelector> {
    let selector = spec.get("selector");
    if kind != WorkloadKind::ReplicationController {
        return LabelSelector::label_selector_as_selector(selector);
    }
    // A ReplicationController's selector is a plain map, and defaults to the labels of its template.
    let labels = spec.at("template.metadata.labels");
    Some(LabelSelector::selector_from_set(selector.if_set().unwrap_or(labels)))
}

/// Each kind of controller has its own name for the count of its pods.
fn read_running(status: Field<'_>) -> u32 {
    for key in ["replicas", "currentNumberScheduled", "active"] {
        let count = status.peek(key);
        if count.is_number() {
            return count.count().unwrap_or(0);
        }
    }
    0
}
