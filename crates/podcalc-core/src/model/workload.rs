//! A Pod, or an object that makes pods from a template.

use super::field::Field;
use super::{Meta, Name, PodSpec, PodStatus};
use crate::source::Problem;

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
}

#[derive(Clone, Debug)]
pub struct Workload {
    pub kind: WorkloadKind,
    /// As the object spells its kind.
    pub kind_name: Name,
    pub meta: Meta,
    pub spec: PodSpec,
    pub status: PodStatus,
    /// How many pods run at once. A DaemonSet's number comes from the nodes instead.
    pub replicas: u32,
}

impl WorkloadKind {
    /// The way from the object to its pod spec, as the API server's messages write it.
    pub fn spec_path(self) -> &'static str {
        match self {
            Self::Pod => "spec",
            Self::PodTemplate => "template.spec",
            Self::CronJob => "spec.jobTemplate.spec.template.spec",
            _ => "spec.template.spec",
        }
    }
}

impl Workload {
    pub fn namespace(&self) -> &str {
        self.meta.namespace.as_deref().unwrap_or("default")
    }

    pub fn name(&self) -> &str {
        if self.meta.name.is_empty() { "unnamed" } else { &self.meta.name }
    }

    pub fn is_controlled_by(&self, controller: &Self) -> bool {
        self.meta
            .owner
            .as_ref()
            .is_some_and(|(kind, name)| *kind == controller.kind_name && *name == controller.meta.name)
            && self.namespace() == controller.namespace()
    }

    /// A pod that was pasted without its header.
    pub(super) fn bare(meta: Meta, spec: PodSpec) -> Self {
        Self { kind: WorkloadKind::Pod, kind_name: "Pod".into(), meta, spec, status: PodStatus::default(), replicas: 1 }
    }

    pub(super) fn read(object: Field<'_>, kind: WorkloadKind, kind_name: &str) -> Self {
        let spec = object.get("spec");
        let template = kind.spec_path().strip_suffix(".spec").map_or(object, |path| object.at(path));
        check_template_depth(spec, kind);
        Self {
            kind,
            kind_name: kind_name.into(),
            meta: Meta::read(object),
            spec: PodSpec::read_from(template),
            status: if kind == WorkloadKind::Pod {
                PodStatus::read(object.get("status"))
            } else {
                PodStatus::default()
            },
            replicas: match kind {
                WorkloadKind::Pod | WorkloadKind::PodTemplate | WorkloadKind::DaemonSet => 1,
                WorkloadKind::Job => parallel_pods(spec),
                WorkloadKind::CronJob => parallel_pods(spec.at("jobTemplate.spec")),
                _ => spec.get("replicas").count().unwrap_or(1),
            },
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
        let problem = Problem::error(stray.key_span, format!("A {kind:?} has no `spec.{}`.", stray.key));
        stray.report(problem.hint(format!("Its containers go in `{}.containers`.", kind.spec_path())));
    }
}
