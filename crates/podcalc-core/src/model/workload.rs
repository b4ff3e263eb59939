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
    /// As the object spells its kind.
    pub kind_name: Name,
    pub meta: Meta,
    /// What tells this template from the object's others.
    pub role: Option<Name>,
    /// Those of its pods.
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
    /// The way from the object to its pod spec, as the API server's messages write it.
    pub fn spec_path(self) -> &'static str {
        match self {
            Self::Pod | Self::Custom => "spec",
            Self::PodTemplate => "template.spec",
            Self::CronJob => "spec.jobTemplate.spec.template.spec",
            _ => "spec.template.spec",
        }
    }
}

impl Workload {
    pub fn namespace(&self) -> &str {
        self.meta.namespace()
    }

    pub fn name(&self) -> String {
        let name = if self.meta.name.is_empty() { "unnamed" } else { &self.meta.name };
        self.role.as_ref().map_or_else(|| name.into(), |role| format!("{name}/{role}"))
    }

    /// A Pod of which only this much is known.
    pub(super) fn bare(meta: Meta, spec: PodSpec) -> Self {
        Self {
            kind: WorkloadKind::Pod,
            kind_name: "Pod".into(),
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

    pub(super) fn from_template(object: Field<'_>, template: Field<'_>, kind: WorkloadKind, kind_name: &str) -> Self {
        let (mut meta, of_template) = (Meta::read(object), Meta::read(template));
        meta.ignored_rules.extend(of_template.ignored_rules);
        let spec = PodSpec::read_from(template, &of_template.labels);
        let counts = ["replicas", "currentNumberScheduled", "active"].map(|key| object.peek("status").peek(key));
        let running =
            counts.into_iter().find(|count| meta.live && count.is_number()).and_then(Field::count).unwrap_or(0);
        Self { kind, kind_name: kind_name.into(), labels: of_template.labels, running, ..Self::bare(meta, spec) }
    }

    pub(super) fn read(object: Field<'_>, kind: WorkloadKind, kind_name: &str) -> Self {
        let spec = object.get("spec");
        check_template_depth(spec, kind);
        let Some(path) = kind.spec_path().strip_suffix(".spec") else {
            let meta = Meta::read(object);
            let spec = PodSpec::read_from(object, &meta.labels);
            return Self { status: PodStatus::read(object.get("status")), ..Self::bare(meta, spec) };
        };
        let is_over = |condition: Field<'_>| {
            matches!(condition.get("type").text(), Some("Complete" | "Failed"))
                && condition.get("status").text() == Some("True")
        };
        let replicas = match kind {
            WorkloadKind::PodTemplate | WorkloadKind::DaemonSet => 1,
            WorkloadKind::Job if object.at("status.conditions").items().any(is_over) => 0,
            WorkloadKind::Job => parallel_pods(spec),
            WorkloadKind::CronJob => parallel_pods(spec.at("jobTemplate.spec")),
            _ => spec.get("replicas").count().unwrap_or(1),
        };
        let selector = match kind {
            WorkloadKind::ReplicationController => Some(LabelSelector::read_labels(
                spec.get("selector").if_set().unwrap_or(object.at("spec.template.metadata.labels")),
            )),
            _ => LabelSelector::read(spec.get("selector")),
        };
        Self {
            replicas,
            selector,
            strategy: Strategy::read(spec, kind),
            claims: spec.get("volumeClaimTemplates").items().map(Claim::read).collect(),
            may_overlap: kind == WorkloadKind::CronJob
                && matches!(spec.get("concurrencyPolicy").text(), None | Some("Allow")),
            ..Self::from_template(object, object.at(path), kind, kind_name)
        }
    }
}

fn parallel_pods(job: Field<'_>) -> u32 {
    job.get("parallelism").count().unwrap_or(1).min(job.get("completions").count().unwrap_or(u32::MAX))
}

fn check_template_depth(spec: Field<'_>, kind: WorkloadKind) {
    let strays: &[&str] = match kind {
        WorkloadKind::Pod => &["template"],
        WorkloadKind::CronJob => &["containers", "resources", "template"],
        _ => &["containers", "resources"],
    };
    if kind != WorkloadKind::Pod {
        spec.check_spelling(&["replicas", "template", "jobTemplate"]);
    }
    for stray in strays.iter().filter_map(|key| spec.peek(key).if_set()) {
        let diagnostic = Diagnostic::error(
            stray.key_span,
            markup!["A ", format!("{kind:?}"), " has no ", code(format!("spec.{}", stray.key)), "."],
        );
        stray.report(diagnostic.hint(markup![
            "Its containers go in ",
            code(format!("{}.containers", kind.spec_path())),
            "."
        ]));
    }
}
