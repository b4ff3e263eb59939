//! A Pod, or an object that makes pods from a template.

use std::sync::Arc;

use podcalc_yaml::{Diagnostic, code, markup};

use super::argo_rollout::WorkloadRef;
use super::field::Field;
use super::revision::REVISION_LABELS;
use super::shared_names::shared_name;
use super::{
    Claim, LabelSelector, Labels, Marks, Meta, Name, PodSpec, PodStatus, Revision, Strategy, invalid_controller, job,
};

/// The most that any `replicas` field holds.
pub(super) const MOST_REPLICAS: u32 = i32::MAX as u32;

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
    /// Pods that run only now and then, beyond `replicas`: a live CronJob's next run, or a hook of an install.
    pub occasional_pods: u32,
    /// Why it holds nothing at steady state, if its `replicas` does not say.
    pub idle: Option<Idle>,
    /// Set if an operator that podcalc knows makes its pods.
    pub operated: Option<Arc<super::Operated>>,
    pub revision: Revision,
    pub twin: Twin,
    /// Where an Argo Rollout without a template of its own gets one.
    pub workload_ref: Option<Arc<WorkloadRef>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Idle {
    Suspended,
    Finished,
    /// A custom resource that has a `deletionTimestamp`.
    Deleted,
    /// A step of a Workflow, of which another step is counted.
    OtherStep,
    /// A live CronJob that has no run under way.
    BetweenRuns,
    HelmHook,
}

/// What a controller has to do with another object of its kind, namespace and name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Twin {
    None,
    /// A manifest whose live object is in the input too.
    ReplacesLive,
    /// That live object. It is listed nowhere, and stands only for those of its pods that were not pasted.
    Replaced,
    /// A manifest of the earlier side of a comparison, which is taken to be running in full.
    AssumedLive,
}

impl WorkloadKind {
    pub(crate) const fn name(self) -> &'static str {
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

    /// Its controller keeps a number of pods, and acts on a change to the object.
    pub fn has_replica_controller(self) -> bool {
        matches!(
            self,
            Self::Deployment | Self::ReplicaSet | Self::ReplicationController | Self::StatefulSet | Self::DaemonSet
        )
    }

    pub fn has_update_strategy(self) -> bool {
        matches!(self, Self::Deployment | Self::StatefulSet | Self::DaemonSet)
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
    /// In place of `running`, for an object without a status that is taken to have all of its pods.
    pub const ALL_RUNNING: u32 = u32::MAX;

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
            kind_name: shared_name(WorkloadKind::Pod.name()),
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
            occasional_pods: 0,
            idle: None,
            operated: None,
            revision: Revision::default(),
            twin: Twin::None,
            workload_ref: None,
        }
    }

    /// Reads an object of one of Kubernetes' own kinds.
    pub(super) fn read(object: Field<'_>, kind: WorkloadKind) -> Self {
        let spec = object.get("spec");
        check_keys_of_spec(spec, kind);
        let mut workload =
            if kind == WorkloadKind::Pod { Self::read_pod(object) } else { Self::read_controller(object, kind) };
        workload.read_replicas(object);
        if !workload.meta.live {
            workload.revision.invalid_fields = invalid_controller::find(object, kind);
        }
        if matches!(kind, WorkloadKind::Pod | WorkloadKind::Job) && !workload.meta.live {
            workload.read_helm_hook(object);
        }
        workload
    }

    /// Labels the pods as their controller would, so that `matchLabelKeys` tells this revision from another.
    pub fn label_revision(&mut self, revision: &str) {
        if !self.spec.placement.has_required_terms() {
            return;
        }
        let revision = Name::from(revision);
        for label in REVISION_LABELS {
            self.labels.get_or_insert(&label.into(), || revision.clone());
        }
        Arc::make_mut(&mut self.spec.placement).select_revision(&revision);
    }

    fn read_replicas(&mut self, object: Field<'_>) {
        let job_size = self.revision.job_size.as_deref().copied().unwrap_or_default();
        self.may_overlap = job_size.may_overlap(self.kind);
        match self.kind {
            WorkloadKind::Pod | WorkloadKind::PodTemplate | WorkloadKind::DaemonSet => return,
            WorkloadKind::Job => self.replicas = job::pods_of_job(object),
            WorkloadKind::CronJob if self.meta.live => {
                self.replicas = job::pods_of_active_runs(object);
                self.running = self.replicas;
                if self.replicas == 0 || self.may_overlap {
                    self.occasional_pods = job_size.pods_of_next_run();
                }
            }
            WorkloadKind::CronJob => self.replicas = job_size.pods_of_next_run(),
            _ => self.replicas = object.at("spec.replicas").count().unwrap_or(1),
        }
        self.idle = match self.kind {
            _ if self.replicas > 0 => None,
            WorkloadKind::Job | WorkloadKind::CronJob if self.revision.is_paused => Some(Idle::Suspended),
            WorkloadKind::Job if object.peek("status").is_set() => Some(Idle::Finished),
            WorkloadKind::CronJob if self.meta.live => Some(Idle::BetweenRuns),
            _ => None,
        };
    }

    /// Helm runs a hook at one moment of a release's life, and not beside the release for good.
    fn read_helm_hook(&mut self, object: Field<'_>) {
        let Some(events) = object.peek_at("metadata.annotations").peek("helm.sh/hook").non_empty_text() else { return };
        if events.contains("-install") || events.contains("-upgrade") {
            self.occasional_pods = self.replicas;
        }
        self.replicas = 0;
        self.idle = Some(Idle::HelmHook);
    }

    fn read_controller(object: Field<'_>, kind: WorkloadKind) -> Self {
        let spec = object.get("spec");
        Self {
            revision: Revision::read(object, kind),
            selector: read_selector(spec, kind),
            strategy: Strategy::read(spec, kind),
            claims: spec.get("volumeClaimTemplates").items().map(Claim::read).collect(),
            ..Self::from_template(object, object.at(kind.template_path()), kind, kind.name())
        }
    }

    /// One replica of a template that stands somewhere in `object`.
    pub(super) fn from_template(object: Field<'_>, template: Field<'_>, kind: WorkloadKind, kind_name: &str) -> Self {
        let mut meta = Meta::read(object);
        let pod_meta = Meta::read(template);
        meta.ignored_rules.extend(pod_meta.ignored_rules);
        meta.marks = pod_meta.marks;
        let spec = PodSpec::read_from(template, &pod_meta.labels);
        let running = if meta.live { read_running(object.peek("status")) } else { 0 };
        Self { kind, kind_name: shared_name(kind_name), labels: pod_meta.labels, running, ..Self::pod(meta, spec) }
    }

    /// Gives its pods the labels and annotations that they lack so far.
    pub(super) fn add_pod_metadata(&mut self, labels: Field<'_>, annotations: Field<'_>) {
        for (key, value) in labels.string_map().iter() {
            self.labels.get_or_insert(key, || value.clone());
        }
        self.meta.marks.fill_from(&Marks::read(labels, annotations));
    }

    fn read_pod(object: Field<'_>) -> Self {
        let meta = Meta::read(object);
        let mut spec = PodSpec::read_from(object, &meta.labels);
        super::PodClaim::read_statuses(&mut spec.resource_claims, object.get("status"));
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
