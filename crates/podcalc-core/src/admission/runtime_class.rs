//! The RuntimeClass admission plugin: a pod's overhead, and the nodes that have its runtime.
//!
//! Upstream: `plugin/pkg/admission/runtimeclass/admission.go`.

use std::sync::Arc;

use podcalc_yaml::Span;

use super::{ClassKind, Policies, StatusCause};
use crate::model::{Name, Origin, PodSpec, ResourceList, RuntimeClass};

/// The class that the pod names, if it is in the input.
pub fn class_of<'a>(spec: &PodSpec, policies: &'a Policies) -> Option<&'a RuntimeClass> {
    let name = spec.runtime_class_name.as_ref()?;
    policies.runtime_classes.get(&name.value).map(|class| &**class)
}

/// The class's handler. If that is not known, the class's name is the best guess at it.
pub fn handler(spec: &PodSpec, policies: &Policies) -> Option<Name> {
    let of_class = class_of(spec, policies).and_then(|class| class.handler.as_ref());
    Some(of_class.or(spec.runtime_class_name.as_ref())?.value.clone())
}

/// The plugin's mutating half.
pub fn admit(spec: &mut PodSpec, policies: &Policies) -> Option<StatusCause> {
    let name = spec.runtime_class_name.as_ref()?;
    let Some(class) = class_of(spec, policies) else {
        let message = format!("pod rejected: RuntimeClass {:?} not found", name.value);
        return Some(StatusCause::class_not_found(ClassKind::RuntimeClass, name, message));
    };
    let overhead_error = set_overhead(spec, class);
    let scheduling_error = set_scheduling(spec, class);
    overhead_error.or(scheduling_error)
}

/// Gives the pod its class's overhead. The pod may state an overhead itself only if it is the same.
#[doc(alias = "setOverhead")]
fn set_overhead(spec: &mut PodSpec, class: &RuntimeClass) -> Option<StatusCause> {
    let pod_fixed = class.overhead.as_ref()?;
    let of_class = pod_fixed.iter().map(|(name, amount)| (name.clone(), amount.with_origin(Origin::RuntimeClass)));
    let stated = std::mem::replace(&mut spec.overhead, of_class.collect());

    let span = first_line(&stated)?;
    if have_equal_quantities(&stated, pod_fixed) {
        return None;
    }
    Some(StatusCause::new(span, "pod rejected: Pod's Overhead doesn't match RuntimeClass's defined Overhead"))
}

/// Adds the class's tolerations and node selector to the pod's. The two selectors must not contradict each other.
#[doc(alias = "setScheduling")]
fn set_scheduling(spec: &mut PodSpec, class: &RuntimeClass) -> Option<StatusCause> {
    spec.tolerations.extend(class.tolerations.iter().cloned());
    // The placement is shared with the workload, and this avoids copying it for nothing.
    if class.node_selector.is_empty() {
        return None;
    }
    let placement = Arc::make_mut(&mut spec.placement);
    for (key, of_class) in class.node_selector.iter() {
        let of_pod = placement.node_selector.get_or_insert(key, || of_class.clone());
        if of_pod.value != of_class.value {
            let message = format!(
                "conflict: runtimeClass.scheduling.nodeSelector[{key}] = {}; pod.spec.nodeSelector[{key}] = {}",
                of_class.value, of_pod.value
            );
            return Some(StatusCause::new(of_pod.span, message));
        }
    }
    None
}

/// The plugin's validating half, which runs after the pod's own validation: only a class may give a pod overhead.
#[doc(alias = "validateOverhead")]
pub fn validate_overhead(spec: &PodSpec, policies: &Policies) -> Option<StatusCause> {
    let span = first_line(&spec.overhead)?;
    let may_have_overhead = match class_of(spec, policies) {
        Some(class) => class.overhead.is_some(),
        // A class that was not pasted may well define it.
        None => spec.runtime_class_name.is_some(),
    };
    if may_have_overhead {
        return None;
    }
    Some(StatusCause::new(span, "pod rejected: Pod Overhead set without corresponding RuntimeClass defined Overhead"))
}

fn first_line(list: &ResourceList) -> Option<Span> {
    list.iter().next().map(|(_, amount)| amount.span)
}

fn have_equal_quantities(a: &ResourceList, b: &ResourceList) -> bool {
    a.len() == b.len()
        && a.iter().all(|(name, amount)| b.get(name).is_some_and(|other| other.quantity == amount.quantity))
}
