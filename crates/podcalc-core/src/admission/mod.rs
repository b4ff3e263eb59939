//! What the API server does to a pod before it stores it. Only the first stage that fails reports.

mod defaults;
mod names;
mod priority;
mod runtime_class;
mod validation;

use std::sync::Arc;

use crate::model::{Inventory, Name, PodSpec, Side, Workload, WorkloadKind};
use crate::pod::{self, Counting, QosClass, Totals};
use crate::release::Switches;
use crate::source::{Caveat, Problem, Span, Topic};
use crate::workload::daemon_set;

/// One of the API server's own sentences, with the line that it is about.
#[derive(Clone, Debug)]
pub struct Cause {
    pub message: String,
    pub span: Span,
    pub hint: Option<String>,
    /// The kind and name of a class that the pod names, when its absence from the input is all that is wrong.
    pub missing_class: Option<(&'static str, Name)>,
}

impl Cause {
    fn new(span: Span, message: impl Into<String>) -> Self {
        Self { message: message.into(), span, hint: None, missing_class: None }
    }
}

/// A workload's pod as the API server would store it, or as near as it gets before it refuses.
#[derive(Debug)]
pub struct Pod {
    pub workload: Arc<Workload>,
    pub spec: PodSpec,
    pub priority: i32,
    /// The RuntimeClass's handler, or its name if it was not pasted.
    pub runtime_handler: Option<Name>,
    pub errors: Vec<Cause>,
    pub warnings: Vec<Cause>,
    /// It would exist, given any class that it names. Such a pod takes up room.
    pub is_viable: bool,
    pub requests: Totals,
    pub limits: Totals,
    pub qos: QosClass,
    pub caveats: Vec<Caveat>,
}

impl Pod {
    pub fn counting<'a>(&'a self, switches: &'a Switches) -> Counting<'a> {
        Counting::with_status(&self.workload.status, switches)
    }

    pub fn totals(&self, side: Side) -> &Totals {
        match side {
            Side::Requests => &self.requests,
            Side::Limits => &self.limits,
        }
    }

    /// Static pods and those of a system priority class.
    pub fn is_critical(&self) -> bool {
        self.workload.meta.mirror || self.priority >= priority::SYSTEM_CRITICAL
    }

    pub fn is_node_critical(&self) -> bool {
        self.is_critical()
            && self.spec.priority_class_name.as_ref().is_some_and(|name| &*name.value == priority::SYSTEM_NODE_CRITICAL)
    }
}

/// Admits each workload in input order. One that this release cannot decode goes to `problems` instead.
pub fn admit_all(inventory: &Inventory, switches: &Switches, problems: &mut Vec<Problem>) -> Vec<Pod> {
    let admit_one = |workload: &Arc<Workload>| {
        let spec = decode(workload, switches, problems)?;
        Some(admit(workload, spec, inventory, switches))
    };
    inventory.workloads.iter().filter_map(admit_one).collect()
}

/// Removes the fields whose feature gate is off.
fn decode(workload: &Workload, switches: &Switches, problems: &mut Vec<Problem>) -> Option<PodSpec> {
    const HINT: &str = "Choose Kubernetes 1.34 or later, or indent `resources` into a container.";
    let mut spec = workload.spec.clone();
    let release = switches.release;
    if let Some(block) = spec.resources.take_if(|_| !switches.pod_level_resources) {
        if !switches.pod_level_field_exists {
            problems.push(
                Problem::error(block.span, format!("Kubernetes {release} has no pod-level `resources`.")).hint(HINT),
            );
            return None;
        }
        problems.push(
            Problem::warning(block.span, format!("Kubernetes {release} drops pod-level `resources` without a word."))
                .hint(HINT),
        );
    }
    Some(spec)
}

fn admit(workload: &Arc<Workload>, mut spec: PodSpec, inventory: &Inventory, switches: &Switches) -> Pod {
    let (is_template, is_live) = (workload.kind != WorkloadKind::Pod, workload.meta.live);
    let path = workload.kind.spec_path();
    // A template is validated as it was written. Only the pods made from it get defaults.
    let of_template =
        is_template.then(|| (validation::errors(&spec, path, switches), validation::warnings(&spec, path)));
    if workload.kind == WorkloadKind::DaemonSet {
        daemon_set::add_tolerations(Arc::make_mut(&mut spec.placement));
    }

    defaults::copy_limits_to_requests(&mut spec);
    defaults::fill_pod_level(&mut spec, switches);
    let admitted_already = is_live && !is_template;
    let (priority, by_priority) = priority::resolve(&mut spec, inventory, admitted_already);
    let runtime = runtime_class::apply(&mut spec, inventory, admitted_already);
    let by_validation = validation::errors(&spec, "spec", switches);

    let (by_template, warnings) = of_template.unwrap_or_else(|| (Vec::new(), validation::warnings(&spec, path)));
    let stages = [
        by_template,
        Vec::from_iter(by_priority),
        Vec::from_iter(runtime.refusal),
        by_validation,
        Vec::from_iter(runtime.late_refusal),
    ];
    let is_viable = stages.iter().flatten().all(|cause| cause.missing_class.is_some());
    let mut caveats = caveats(&stages);
    caveats.extend(workload.status.resize_pending.as_ref().map(|reason| {
        Caveat::new(
            Topic::Cgroups,
            reason.span,
            "A resize is pending. These are the values that it would give, not the running ones.",
        )
    }));

    let counting = Counting::with_status(&workload.status, switches);
    Pod {
        workload: workload.clone(),
        priority,
        runtime_handler: runtime.handler,
        errors: stages.into_iter().find(|errors| !errors.is_empty()).unwrap_or_default(),
        warnings,
        is_viable,
        requests: pod::totals(&spec, Side::Requests, counting),
        limits: pod::totals(&spec, Side::Limits, counting),
        qos: pod::qos_class(&spec, switches),
        caveats,
        spec,
    }
}

/// What a missing class leaves unknown, and any refusal that would follow once it is there.
fn caveats(stages: &[Vec<Cause>]) -> Vec<Caveat> {
    let failing = stages.iter().filter(|causes| !causes.is_empty());
    let mut caveats = Vec::new();
    for (position, causes) in failing.enumerate() {
        for cause in causes {
            match &cause.missing_class {
                Some(("RuntimeClass", _)) => caveats.push(Caveat::new(
                    Topic::Breakdown,
                    cause.span,
                    "The RuntimeClass was not pasted, so any overhead that it adds is left out.",
                )),
                Some(_) => caveats.push(Caveat::new(
                    Topic::Fit,
                    cause.span,
                    "The PriorityClass was not pasted, so the pod's priority was taken as 0.",
                )),
                None if position > 0 => caveats.push(Caveat::new(
                    Topic::Breakdown,
                    cause.span,
                    format!("With its classes there, the API server would still refuse it: {}", cause.message),
                )),
                None => {}
            }
        }
        if causes.iter().any(|cause| cause.missing_class.is_none()) {
            break;
        }
    }
    caveats
}
