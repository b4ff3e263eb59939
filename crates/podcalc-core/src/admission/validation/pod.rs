//! Validation of a pod spec.

use std::collections::BTreeSet;

use podcalc_yaml::{markup, quoted};

use super::field;
use super::resources::{
    validate_container_resource_requirements, validate_overhead, validate_pod_resource_requirements,
};
use crate::admission::StatusCause;
use crate::admission::status_cause::remove_repeated_messages;
use crate::model::{Container, PodSpec, Requirements, Role, Side};
use crate::pod;
use crate::quantity::{self, Quantity};
use crate::release::Features;

const CONTAINER_RESTART_POLICIES: [&str; 3] = ["Always", "Never", "OnFailure"];

/// `path` is the way from the object to the pod spec.
#[doc(alias = "ValidatePodSpec")]
pub fn validate_pod_spec(spec: &PodSpec, path: &str, features: &Features) -> Vec<StatusCause> {
    let mut errors = validate_containers(spec, path, features);
    errors.extend(validate_pod_resources(spec, path, features));
    if !spec.overhead.is_empty() {
        errors.extend(validate_overhead(&spec.overhead, spec.span, &format!("{path}.overhead"), features));
    }
    remove_repeated_messages(&mut errors);
    errors
}

/// The error's path names a container that is not in the text, so the hint says where that comes from.
fn name_injector(container: &Container, error: &mut StatusCause) {
    let Some(title) = container.injector_title() else { return };
    let mut hint = markup!["The container ", quoted(&container.name), " is added by ", title, "."];
    for (resource, request) in container.resources.requests.iter().filter(|(_, request)| request.span == error.span) {
        if container.resources.limits.get(resource).is_some_and(|limit| limit.quantity < request.quantity)
            && let Some(place) = container.where_to_set(Side::Limits, resource)
        {
            hint.push(markup![" Raise its limit with ", place, ", or lower its request."]);
        }
    }
    hint.push(markup![error.hint.take().map(|earlier| markup![" ", earlier])]);
    error.hint = Some(hint);
}

/// The app containers come first, so a name that an init container shares with one is the init container's error.
#[doc(alias = "validateContainers", alias = "validateInitContainers")]
fn validate_containers(spec: &PodSpec, path: &str, features: &Features) -> Vec<StatusCause> {
    let mut errors = Vec::new();
    if spec.apps().next().is_none() {
        errors.push(field::required(spec.span, &format!("{path}.containers"), ""));
    }
    let init_containers = spec.containers.iter().filter(|container| container.role != Role::App);
    let mut names = BTreeSet::new();
    for container in spec.apps().chain(init_containers) {
        let path = [path, ".", &container.path()].concat();
        let resources_path = [&path, ".resources"].concat();
        let mut invalid = validate_container_resource_requirements(&container.resources, &resources_path, features);
        for error in &mut invalid {
            name_injector(container, error);
        }
        errors.extend(invalid);
        if features.container_restart_rules {
            errors.extend(validate_container_restart_policy(container, &path));
        }
        if !names.insert(&container.name) {
            errors.push(field::duplicate(container.span, &format!("{path}.name"), &container.name));
        }
    }
    errors
}

#[doc(alias = "validateContainerRestartPolicy")]
fn validate_container_restart_policy(container: &Container, path: &str) -> Option<StatusCause> {
    let policy = container.restart_policy.as_ref()?;
    if CONTAINER_RESTART_POLICIES.contains(&&*policy.value) {
        return None;
    }
    let path = format!("{path}.restartPolicy");
    Some(field::not_supported(policy.span, &path, &policy.value, &CONTAINER_RESTART_POLICIES))
}

#[doc(alias = "validatePodResources")]
fn validate_pod_resources(spec: &PodSpec, path: &str, features: &Features) -> Vec<StatusCause> {
    let Some(pod_level) = &spec.resources else { return Vec::new() };
    let path = format!("{path}.resources");
    if spec.windows.is_some() {
        return vec![field::forbidden(pod_level.span, &path, "may not be set for a windows pod")];
    }
    let mut errors = validate_pod_resource_requirements(pod_level, &path, features);
    errors.extend(validate_pod_resource_consistency(spec, pod_level, &path));
    errors
}

/// The pod level must cover the containers' total request, their total hugepages, and each app container's limit.
#[doc(alias = "validatePodResourceConsistency")]
fn validate_pod_resource_consistency(spec: &PodSpec, pod_level: &Requirements, path: &str) -> Vec<StatusCause> {
    let mut errors = Vec::new();
    for (resource, total) in pod::aggregate_container_requests(spec).iter() {
        errors.extend(validate_covers_total(pod_level, Side::Requests, resource, *total, path));
    }
    for (resource, total) in pod::aggregate_container_limits(spec).iter() {
        if quantity::is_huge_page_resource_name(resource) {
            errors.extend(validate_covers_total(pod_level, Side::Limits, resource, *total, path));
        }
    }
    for container in spec.apps() {
        for (resource, limit) in container.resources.limits.iter() {
            let Some(pod_limit) = pod_level.limits.get(resource) else { continue };
            if limit.quantity > pod_limit.quantity {
                let path = format!("{path}.containers[{}][{resource}].limits", container.index);
                let detail = format!("must be less than or equal to pod limits of {}", pod_limit.stored());
                errors.push(field::invalid_amount(&path, limit, &detail));
            }
        }
    }
    errors
}

fn validate_covers_total(
    pod_level: &Requirements,
    side: Side,
    resource: &str,
    total: Quantity,
    path: &str,
) -> Option<StatusCause> {
    let amount = pod_level.side(side).get(resource)?;
    if amount.quantity >= total {
        return None;
    }
    let key = side.key();
    let detail = format!("must be greater than or equal to aggregate container {key} of {total}");
    Some(field::invalid_amount(&format!("{path}.{key}[{resource}]"), amount, &detail))
}
