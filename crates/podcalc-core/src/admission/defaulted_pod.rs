//! One pod's way through every stage before quota.

use std::sync::{Arc, OnceLock};

use podcalc_yaml::Span;

use super::platform::{Hosting, autopilot, extended_resource_toleration, fargate};
use super::validation::validate_pod_spec;
use super::warnings::warnings_for_pod_spec;
use super::{ClassKind, Policies, StatusCause};
use super::{default_toleration_seconds, defaults, injection, limit_ranger, priority, runtime_class, written_spec};
use crate::caveat::{Caveat, Topic};
use crate::model::{ApplyRefusal, Detail, LimitRange, Name, PodSpec, Side, Workload, WorkloadKind};
use crate::pod::{self, PodResourcesOptions, QosClass, Totals};
use crate::release::Features;
use crate::workload::daemon_set;

/// A workload's pod as the API server would store it. A pod that it would refuse still gets every default.
///
/// It follows from its own manifest, the policies and the release, so an edit elsewhere leaves it as it is.
#[derive(Debug)]
pub struct DefaultedPod {
    pub workload: Arc<Workload>,
    pub spec: PodSpec,
    pub priority: i32,
    /// The RuntimeClass's handler, or the class's name if it was not pasted.
    pub runtime_handler: Option<Name>,
    /// The errors of the first stage that refuses the pod. The API server stops there.
    pub(super) errors: Vec<StatusCause>,
    /// Those of the first stage that refuses it for something else than a class that was not pasted.
    pub(super) errors_given_classes: Vec<StatusCause>,
    pub apply_refusals: Box<[ApplyRefusal]>,
    /// Why a LimitRange refuses the claim of an ephemeral volume. The pod is admitted all the same, and stays Pending.
    pub ephemeral_claim_error: Option<Box<StatusCause>>,
    /// The controller itself fails validation, so it is never stored.
    pub is_template_refused: bool,
    pub warnings: Vec<StatusCause>,
    pub requests: Totals,
    pub limits: Totals,
    pub qos: QosClass,
    pub caveats: Vec<Caveat>,
    /// `None` unless the pod is on Autopilot or Fargate.
    pub hosting: Option<Box<Hosting>>,
    /// `None` unless a webhook added containers. Read it through [`Self::written_spec`].
    pub(super) aligned_spec: Option<Box<PodSpec>>,
    /// The scheduler keeps here the CPU and memory that the pod counts for in a node's score.
    pub(crate) non_zero_requests: OnceLock<[i64; 2]>,
}

impl DefaultedPod {
    pub fn new(workload: &Arc<Workload>, policies: &Policies, features: &Features) -> Self {
        let mut request = CreateRequest::new(workload, policies, features);
        let is_template_refused = !request.validate_template();
        request.validate_claims();
        request.set_defaults();
        let priority = request.admit_priority();
        default_toleration_seconds::admit(&mut request.spec);
        request.admit_runtime_class();
        let is_injected = request.admit_webhooks();
        let hosting = request.admit_platform();
        if features.pod_level_fixes {
            defaults::default_pod_level_resources(&mut request.spec, features);
        }
        request.validate();
        let ephemeral_claim_error = request.validate_ephemeral_claims().map(Box::new);

        let CreateRequest { spec, errors_by_stage, warnings, mut caveats, .. } = request;
        caveats.extend(missing_class_caveats(&errors_by_stage));
        caveats.extend(pending_resize_caveat(workload));
        let options = PodResourcesOptions::with_status(&workload.status, features);
        Self {
            workload: workload.clone(),
            priority,
            runtime_handler: runtime_class::handler(&spec, policies),
            errors_given_classes: errors_given_classes(&errors_by_stage),
            apply_refusals: super::apply_refusals::of(workload),
            errors: errors_by_stage.into_iter().next().unwrap_or_default(),
            ephemeral_claim_error,
            is_template_refused,
            warnings,
            requests: pod::pod_requests(&spec, options),
            limits: pod::pod_limits(&spec, options),
            qos: pod::compute_pod_qos(&spec, features),
            caveats,
            hosting: hosting.map(Box::new),
            aligned_spec: is_injected.then(|| Box::new(written_spec::align(&workload.spec, &spec))),
            non_zero_requests: OnceLock::new(),
            spec,
        }
    }

    /// The options that `requests` and `limits` were summed with.
    pub fn resources_options<'a>(&'a self, features: &'a Features) -> PodResourcesOptions<'a> {
        PodResourcesOptions::with_status(&self.workload.status, features)
    }

    /// Its platform starts a node for it, or refuses to, so the room on the pasted nodes plays no part.
    pub fn skips_pasted_nodes(&self) -> bool {
        self.hosting.is_some() && self.workload.kind != WorkloadKind::DaemonSet
    }

    pub fn is_refused_by_platform(&self) -> bool {
        self.skips_pasted_nodes() && self.hosting.as_ref().is_some_and(|hosting| hosting.refusal.is_some())
    }

    pub fn totals(&self, side: Side) -> &Totals {
        match side {
            Side::Requests => &self.requests,
            Side::Limits => &self.limits,
        }
    }

    /// Whether this is a static pod, or has the priority of a system class.
    ///
    /// Upstream: `pkg/kubelet/types/pod_update.go`.
    #[doc(alias = "IsCriticalPod")]
    pub fn is_critical(&self) -> bool {
        self.workload.meta.mirror || self.priority >= priority::SYSTEM_CRITICAL_PRIORITY
    }

    /// Upstream: `pkg/kubelet/types/pod_update.go`.
    #[doc(alias = "IsNodeCriticalPod")]
    pub fn is_node_critical(&self) -> bool {
        let class = self.spec.priority_class_name.as_ref();
        self.is_critical() && class.is_some_and(|name| &*name.value == priority::SYSTEM_NODE_CRITICAL)
    }
}

/// A pod on its way through the API server.
///
/// Unlike the API server, this goes on after a stage refuses the pod. The refusal may only be for a class that was
/// not pasted, and then it matters what the later stages say.
struct CreateRequest<'a> {
    workload: &'a Workload,
    policies: &'a Policies,
    features: &'a Features,
    spec: PodSpec,
    /// One entry for each stage that refuses the pod, in the order in which they run.
    errors_by_stage: Vec<Vec<StatusCause>>,
    warnings: Vec<StatusCause>,
    caveats: Vec<Caveat>,
}

impl<'a> CreateRequest<'a> {
    fn new(workload: &'a Workload, policies: &'a Policies, features: &'a Features) -> Self {
        let mut spec = workload.spec.clone();
        drop_disabled_pod_level_resources(&mut spec, features);
        let ranges = policies.limit_ranges(workload.namespace());
        super::tekton::transform_pod_based_on_limit_range(workload, &mut spec, ranges);
        Self {
            workload,
            policies,
            features,
            spec,
            errors_by_stage: Vec::new(),
            warnings: Vec::new(),
            caveats: Vec::new(),
        }
    }

    /// The workload is a Pod that the API server has admitted already, so the plugins do not see it again.
    fn is_live_pod(&self) -> bool {
        self.workload.meta.live && self.workload.kind == WorkloadKind::Pod
    }

    /// The API server validates the template of a built-in controller. It knows nothing of a custom resource's.
    fn has_validated_template(&self) -> bool {
        !matches!(self.workload.kind, WorkloadKind::Pod | WorkloadKind::Custom)
    }

    fn limit_ranges(&self) -> &'a [Arc<LimitRange>] {
        if self.is_live_pod() { &[] } else { self.policies.limit_ranges(self.workload.namespace()) }
    }

    fn end_stage(&mut self, errors: Vec<StatusCause>) {
        if !errors.is_empty() {
            self.errors_by_stage.push(errors);
        }
    }

    /// The template is validated without defaults. Gives whether it passes.
    fn validate_template(&mut self) -> bool {
        if self.has_validated_template() {
            let path = self.workload.kind.spec_path();
            self.warnings = warnings_for_pod_spec(&self.spec, path);
            self.end_stage(validate_pod_spec(&self.spec, path, self.features));
        }
        self.errors_by_stage.is_empty()
    }

    /// A StatefulSet makes a replica's claims before its pod.
    fn validate_claims(&mut self) {
        let mut claim_errors = Vec::new();
        for claim in &self.workload.claims {
            claim_errors.extend(limit_ranger::validate_claim(claim, self.limit_ranges()));
        }
        self.end_stage(claim_errors);
    }

    fn validate_ephemeral_claims(&self) -> Option<StatusCause> {
        let claims = self.spec.ephemeral_claims.iter();
        claims.flat_map(|claim| limit_ranger::validate_claim(claim, self.limit_ranges())).next()
    }

    fn set_defaults(&mut self) {
        if self.workload.kind == WorkloadKind::DaemonSet {
            daemon_set::add_or_update_daemon_pod_tolerations(&mut self.spec.tolerations, &self.spec.placement);
        }
        defaults::set_defaults_pod(&mut self.spec, self.features);
        let ranges = self.limit_ranges();
        self.caveats.extend(limit_ranger::pod_mutate_limit_func(&mut self.spec, ranges));
    }

    /// Gives whether a webhook changed the pod. Then the defaults and LimitRanger run again, for the new containers.
    fn admit_webhooks(&mut self) -> bool {
        if self.is_live_pod() {
            return false;
        }
        let outcome = injection::admit(self.workload, &mut self.spec, self.policies);
        self.end_stage(outcome.errors);
        self.caveats.extend(outcome.caveats);
        if !outcome.has_changed_pod {
            return false;
        }
        defaults::set_defaults_pod(&mut self.spec, self.features);
        let ranges = self.limit_ranges();
        let conflict = limit_ranger::pod_mutate_limit_func(&mut self.spec, ranges);
        self.caveats.extend(conflict.filter(|new| self.caveats.iter().all(|old| old.message != new.message)));
        true
    }

    fn admit_platform(&mut self) -> Option<Hosting> {
        let platform = self.policies.platform;
        if !self.is_live_pod() {
            self.caveats.extend(extended_resource_toleration::admit(&mut self.spec, platform));
        }
        let Some(mut hosting) = autopilot::host(platform) else {
            return fargate::host(self.workload, &self.spec, platform);
        };
        if !self.is_live_pod() {
            let can_burst = self.policies.cluster.as_ref().and_then(|cluster| cluster.bursting).unwrap_or(true);
            let errors = autopilot::admit(self.workload, &mut self.spec, can_burst, &mut hosting);
            self.end_stage(errors);
            let message = "Autopilot changes requests and limits. These figures are estimates from Google's rules.";
            self.caveats.push(Caveat::new(Topic::Breakdown, hosting.span, message));
        }
        Some(hosting)
    }

    fn admit_priority(&mut self) -> i32 {
        if self.is_live_pod() {
            return priority::of_live_pod(&mut self.spec, self.policies);
        }
        let (priority, error) = priority::admit_pod(&mut self.spec, self.policies);
        self.end_stage(Vec::from_iter(error));
        priority
    }

    /// `kubectl describe` leaves a live pod's overhead out, so there it has to come from the class again.
    fn needs_runtime_class_plugin(&self) -> bool {
        if !self.is_live_pod() {
            return true;
        }
        self.workload.meta.detail == Detail::Described && runtime_class::class_of(&self.spec, self.policies).is_some()
    }

    fn admit_runtime_class(&mut self) {
        if self.needs_runtime_class_plugin() {
            let error = runtime_class::admit(&mut self.spec, self.policies);
            self.end_stage(Vec::from_iter(error));
        }
    }

    /// The pod's own validation, and then the validating plugins.
    fn validate(&mut self) {
        if !self.has_validated_template() {
            self.warnings = warnings_for_pod_spec(&self.spec, "spec");
        }
        // A row of `kubectl describe node` holds sums, in which a request may well be above the limit.
        if self.workload.meta.detail != Detail::Totals {
            self.end_stage(validate_pod_spec(&self.spec, "spec", self.features));
        }
        self.end_stage(limit_ranger::validate_pod(&self.spec, self.limit_ranges()));
        if self.needs_runtime_class_plugin() {
            self.end_stage(Vec::from_iter(runtime_class::validate_overhead(&self.spec, self.policies)));
        }
    }
}

/// Upstream: `pkg/api/pod/util.go`.
#[doc(alias = "dropDisabledPodLevelResources")]
fn drop_disabled_pod_level_resources(spec: &mut PodSpec, features: &Features) {
    if !features.pod_level_resources {
        spec.resources = None;
    }
}

/// A stage that misses a class has no other error.
fn errors_given_classes(errors_by_stage: &[Vec<StatusCause>]) -> Vec<StatusCause> {
    let mut stages = errors_by_stage.iter();
    stages.find(|errors| errors.iter().all(|error| error.missing_class.is_none())).cloned().unwrap_or_default()
}

/// Says what each missing class leaves unknown, unless an earlier stage refuses the pod.
fn missing_class_caveats(errors_by_stage: &[Vec<StatusCause>]) -> impl Iterator<Item = Caveat> {
    let errors = errors_by_stage.iter().flatten();
    errors.map_while(|error| Some(missing_class_caveat(error.missing_class.as_ref()?.0, error.span)))
}

fn missing_class_caveat(kind: ClassKind, span: Span) -> Caveat {
    match kind {
        ClassKind::RuntimeClass => {
            let message = "The RuntimeClass is not in your YAML, so its overhead is not counted. Add the \
                RuntimeClass to count it.";
            Caveat::new(Topic::Breakdown, span, message)
        }
        ClassKind::PriorityClass => {
            let message = "The PriorityClass is not in your YAML, so podcalc assumes that the pod's priority is 0.";
            Caveat::new(Topic::Fit, span, message)
        }
    }
}

fn pending_resize_caveat(workload: &Workload) -> Option<Caveat> {
    let reason = workload.status.resize_pending.as_ref()?;
    let message = "A resize is pending. These are the values after the resize, not the ones that the pod has now.";
    Some(Caveat::new(Topic::Cgroups, reason.span, message))
}
