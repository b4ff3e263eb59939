//! One pod's way through every stage before quota.

use std::sync::Arc;

use super::{ClassKind, Policies, StatusCause, defaults, limit_range, priority, runtime_class, validation};
use crate::caveat::{Caveat, Topic};
use crate::model::{Detail, Name, PodSpec, Side, Workload, WorkloadKind};
use crate::pod::{self, PodResourcesOptions, QosClass, Totals};
use crate::release::Features;
use crate::workload::daemon_set;

/// A workload's pod as the API server would store it, or as near as it gets before it refuses.
///
/// It follows from its own manifest, the policies and the release, so an edit elsewhere leaves it as it is.
#[derive(Debug)]
pub struct DefaultedPod {
    pub workload: Arc<Workload>,
    pub spec: PodSpec,
    pub priority: i32,
    /// The RuntimeClass's handler, or its name if it was not pasted.
    pub runtime_handler: Option<Name>,
    /// Those of the first stage that has any.
    pub(super) refusals: Vec<StatusCause>,
    pub(super) lacks_only_classes: bool,
    pub warnings: Vec<StatusCause>,
    pub requests: Totals,
    pub limits: Totals,
    pub qos: QosClass,
    pub caveats: Vec<Caveat>,
}

impl DefaultedPod {
    pub fn new(workload: &Arc<Workload>, policies: &Policies, features: &Features) -> Self {
        let mut spec = workload.spec.clone();
        spec.resources.take_if(|_| !features.pod_level_resources);
        let path = workload.kind.spec_path();
        // A template is validated as it was written. Only the pods made from it get defaults.
        let of_template =
            (path != "spec").then(|| (validation::errors(&spec, path, features), validation::warnings(&spec, path)));
        if workload.kind == WorkloadKind::DaemonSet {
            daemon_set::add_tolerations(Arc::make_mut(&mut spec.placement));
        }

        let admitted_already = workload.meta.live && workload.kind == WorkloadKind::Pod;
        let ranges = if admitted_already { &[] } else { policies.limit_ranges(workload.namespace()) };
        defaults::copy_limits_to_requests(&mut spec);
        if !features.pod_level_fixes {
            defaults::fill_pod_level(&mut spec, features);
        }
        let mut caveats = Vec::from_iter(limit_range::fill_defaults(&mut spec, ranges));
        if features.pod_level_fixes {
            defaults::fill_pod_level(&mut spec, features);
        }
        let (priority, by_priority) = priority::resolve(&mut spec, policies, admitted_already);
        defaults::tolerate_brief_outages(&mut spec);
        // `kubectl describe` leaves the overhead out, so it has to come from the class again.
        let detail = workload.meta.detail;
        let has_class =
            spec.runtime_class_name.as_ref().is_some_and(|name| policies.runtime_classes.contains_key(&name.value));
        let runtime =
            runtime_class::apply(&mut spec, policies, admitted_already && !(detail == Detail::Described && has_class));

        let (by_template, warnings) = of_template.unwrap_or_else(|| (Vec::new(), validation::warnings(&spec, path)));
        let stages = [
            by_template,
            workload.claims.iter().flat_map(|claim| limit_range::check_claim(claim, ranges)).collect(),
            Vec::from_iter(by_priority),
            Vec::from_iter(runtime.refusal),
            if detail == Detail::Totals { Vec::new() } else { validation::errors(&spec, "spec", features) },
            limit_range::check_pod(&spec, ranges),
            Vec::from_iter(runtime.late_refusal),
        ];
        caveats.extend(unknowns(&stages));
        caveats.extend(workload.status.resize_pending.as_ref().map(|reason| {
            Caveat::new(
                Topic::Cgroups,
                reason.span,
                "A resize is pending. These are the values that it would give, not the running ones.",
            )
        }));

        let options = PodResourcesOptions::with_status(&workload.status, features);
        Self {
            workload: workload.clone(),
            priority,
            runtime_handler: runtime.handler,
            lacks_only_classes: stages.iter().flatten().all(|cause| cause.missing_class.is_some()),
            refusals: stages.into_iter().find(|errors| !errors.is_empty()).unwrap_or_default(),
            warnings,
            requests: pod::totals(&spec, Side::Requests, options),
            limits: pod::totals(&spec, Side::Limits, options),
            qos: pod::compute_pod_qos(&spec, features),
            caveats,
            spec,
        }
    }

    pub fn resources_options<'a>(&'a self, features: &'a Features) -> PodResourcesOptions<'a> {
        PodResourcesOptions::with_status(&self.workload.status, features)
    }

    // OLD NAME
    pub fn counting<'a>(&'a self, features: &'a Features) -> PodResourcesOptions<'a> {
        self.resources_options(features)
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

/// What a missing class leaves unknown, and any refusal that would follow once it is there.
fn unknowns(stages: &[Vec<StatusCause>]) -> Vec<Caveat> {
    let mut caveats = Vec::new();
    for (position, causes) in stages.iter().filter(|causes| !causes.is_empty()).enumerate() {
        for cause in causes {
            let (topic, message) = match &cause.missing_class {
                Some((ClassKind::RuntimeClass, _)) => (
                    Topic::Breakdown,
                    "The RuntimeClass was not pasted, so any overhead that it adds is left out.".into(),
                ),
                Some(_) => {
                    (Topic::Fit, "The PriorityClass was not pasted, so the pod's priority was taken as 0.".into())
                }
                None if position > 0 => (
                    Topic::Breakdown,
                    format!("With its classes there, the API server would still refuse it: {}", cause.message),
                ),
                None => continue,
            };
            caveats.push(Caveat::new(topic, cause.span, message));
        }
        if causes.iter().any(|cause| cause.missing_class.is_none()) {
            break;
        }
    }
    caveats
}
