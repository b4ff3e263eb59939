//! The RuntimeClass admission plugin: overhead and scheduling.

use std::sync::Arc;

use super::{ClassKind, Policies, StatusCause};
use crate::model::{Name, Origin, PodSpec, ResourceList, RuntimeClass};

#[derive(Default)]
pub struct Outcome {
    pub handler: Option<Name>,
    pub refusal: Option<StatusCause>,
    /// From the plugin's validating half, which runs after the pod's own validation.
    pub late_refusal: Option<StatusCause>,
}

pub fn apply(spec: &mut PodSpec, policies: &Policies, admitted_already: bool) -> Outcome {
    let named = spec.runtime_class_name.clone();
    let class = named.as_ref().and_then(|name| policies.runtime_classes.get(&name.value));
    let handler =
        class.and_then(|class| class.handler.as_ref()).or(named.as_ref()).map(|handler| handler.value.clone());
    let mut outcome = Outcome { handler, ..Outcome::default() };
    if admitted_already {
        return outcome;
    }
    if let (Some(name), None) = (named, class) {
        let cause = StatusCause::new(name.span, format!("pod rejected: RuntimeClass {:?} not found", name.value));
        outcome.refusal = Some(StatusCause { missing_class: Some((ClassKind::RuntimeClass, name.value)), ..cause });
        return outcome;
    }

    let written = spec.overhead.iter().next().map(|(_, amount)| amount.span);
    match class.and_then(|class| class.overhead.as_ref()) {
        Some(fixed) => {
            let differs = written.filter(|_| !equal(fixed, &spec.overhead));
            outcome.refusal = differs.map(|span| {
                StatusCause::new(span, "pod rejected: Pod's Overhead doesn't match RuntimeClass's defined Overhead")
            });
            spec.overhead =
                fixed.iter().map(|(name, amount)| (name.clone(), amount.with_origin(Origin::RuntimeClass))).collect();
        }
        None => {
            let refusal = |span| {
                StatusCause::new(
                    span,
                    "pod rejected: Pod Overhead set without corresponding RuntimeClass defined Overhead",
                )
            };
            outcome.late_refusal = written.map(refusal);
        }
    }
    let conflict = class.and_then(|class| merge_scheduling(spec, class));
    outcome.refusal = outcome.refusal.or(conflict);
    outcome
}

fn equal(a: &ResourceList, b: &ResourceList) -> bool {
    a.len() == b.len()
        && a.iter().all(|(name, amount)| b.get(name).is_some_and(|other| other.quantity == amount.quantity))
}

fn merge_scheduling(spec: &mut PodSpec, class: &RuntimeClass) -> Option<StatusCause> {
    if class.node_selector.is_empty() && class.tolerations.is_empty() {
        return None;
    }
    let placement = Arc::make_mut(&mut spec.placement);
    placement.tolerations.extend(class.tolerations.iter().cloned());
    class.node_selector.iter().find_map(|(key, wanted)| {
        let own = placement.node_selector.get_or_insert(key, || wanted.clone());
        let message = || {
            format!(
                "conflict: runtimeClass.scheduling.nodeSelector[{key}] = {}; pod.spec.nodeSelector[{key}] = {}",
                wanted.value, own.value
            )
        };
        (own.value != wanted.value).then(|| StatusCause::new(own.span, message()))
    })
}
