//! The Priority admission plugin.
//!
//! Upstream: `plugin/pkg/admission/priority/admission.go`.

use podcalc_yaml::Span;

use super::{ClassKind, Policies, StatusCause};
use crate::model::{Name, PodSpec, PriorityClass, Spanned};

/// The priority of `system-cluster-critical`. A pod at or above it is critical.
pub const SYSTEM_CRITICAL_PRIORITY: i32 = 2_000_000_000;
pub const SYSTEM_NODE_CRITICAL: &str = "system-node-critical";
const SYSTEM_CLUSTER_CRITICAL: &str = "system-cluster-critical";

/// What a PriorityClass gives its pods.
struct Priority {
    value: i32,
    preemption_policy: Name,
}

impl Priority {
    fn new(value: i32, preemption_policy: Option<Name>) -> Self {
        Self { value, preemption_policy: preemption_policy.unwrap_or_else(|| "PreemptLowerPriority".into()) }
    }

    fn of(class: &PriorityClass) -> Self {
        Self::new(class.value, class.preemption_policy.clone())
    }
}

/// Fills in a new pod's class and preemption policy. Gives its priority, and the error if the plugin refuses it.
#[doc(alias = "admitPod")]
pub fn admit_pod(spec: &mut PodSpec, policies: &Policies) -> (i32, Option<StatusCause>) {
    match establish_priority(spec, policies) {
        Ok(priority) => {
            let error = conflict_with_spec(spec, &priority);
            (apply(spec, priority), error)
        }
        Err(name) => {
            let message = format!("no PriorityClass with name {} was found", name.value);
            let stated = spec.priority.as_ref().map_or(0, |priority| priority.value);
            (stated, Some(StatusCause::class_not_found(ClassKind::PriorityClass, &name, message)))
        }
    }
}

/// The priority of a pod that the API server has admitted already. A default class does not apply to it any more.
pub fn of_live_pod(spec: &mut PodSpec, policies: &Policies) -> i32 {
    if let Some(priority) = &spec.priority {
        return priority.value;
    }
    let priority = match &spec.priority_class_name {
        Some(name) => resolve_priority_class(&name.value, policies),
        None => Some(Priority::new(0, None)),
    };
    priority.map_or(0, |priority| apply(spec, priority))
}

fn apply(spec: &mut PodSpec, priority: Priority) -> i32 {
    spec.preemption_policy.get_or_insert(Spanned { value: priority.preemption_policy, span: spec.span });
    priority.value
}

/// A pod that names no class gets the default one. The error is the name of a class that is not found.
#[doc(alias = "establishPriority")]
fn establish_priority(spec: &mut PodSpec, policies: &Policies) -> Result<Priority, Spanned<Name>> {
    if let Some(name) = &spec.priority_class_name {
        return resolve_priority_class(&name.value, policies).ok_or_else(|| name.clone());
    }
    let Some(class) = get_default_priority_class(policies) else { return Ok(Priority::new(0, None)) };
    spec.priority_class_name = Some(Spanned { value: class.meta.name.clone(), span: class.meta.span });
    Ok(Priority::of(class))
}

/// Every cluster has the two system classes, so they need not be pasted.
#[doc(alias = "resolvePriorityClass")]
fn resolve_priority_class(name: &str, policies: &Policies) -> Option<Priority> {
    match name {
        SYSTEM_NODE_CRITICAL => Some(Priority::new(SYSTEM_CRITICAL_PRIORITY + 1000, None)),
        SYSTEM_CLUSTER_CRITICAL => Some(Priority::new(SYSTEM_CRITICAL_PRIORITY, None)),
        _ => Some(Priority::of(policies.priority_classes.get(name)?)),
    }
}

/// If several classes are marked `globalDefault`, the lowest applies.
#[doc(alias = "getDefaultPriorityClass")]
fn get_default_priority_class(policies: &Policies) -> Option<&PriorityClass> {
    let defaults = policies.priority_classes.values().filter(|class| class.global_default);
    defaults.min_by_key(|class| class.value).map(|class| &**class)
}

/// A pod may state its priority and its preemption policy only if they equal those of its class.
fn conflict_with_spec(spec: &PodSpec, priority: &Priority) -> Option<StatusCause> {
    if let Some(stated) = &spec.priority
        && stated.value != priority.value
    {
        let field = format!("the integer value of priority ({})", stated.value);
        return Some(must_not_be_provided(stated.span, &field, &priority.value.to_string()));
    }
    if let Some(stated) = &spec.preemption_policy
        && stated.value != priority.preemption_policy
    {
        let field = format!("the string value of PreemptionPolicy ({})", stated.value);
        return Some(must_not_be_provided(stated.span, &field, &priority.preemption_policy));
    }
    None
}

fn must_not_be_provided(span: Span, field: &str, computed: &str) -> StatusCause {
    let message = format!(
        "{field} must not be provided in pod spec; priority admission controller computed {computed} from the given \
         PriorityClass name"
    );
    StatusCause::new(span, message)
}
