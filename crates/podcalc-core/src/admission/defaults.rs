//! The defaults that every Pod gets.

use std::sync::Arc;

use crate::model::{Amount, Effect, Origin, PodSpec, Requirements, Side, Toleration};
use crate::pod::{self, PodResourcesOptions};
use crate::quantity::{self, Quantity};
use crate::release::Features;

pub fn copy_limits_to_requests(spec: &mut PodSpec) {
    for container in &mut spec.containers {
        copy_limits(&mut container.resources, |_| true);
    }
}

fn copy_limits(block: &mut Requirements, wanted: impl Fn(&str) -> bool) {
    for (resource, limit) in block.limits.iter().filter(|(resource, _)| wanted(resource)) {
        block.requests.get_or_insert(resource, || limit.with_origin(Origin::Limit));
    }
}

/// A missing pod-level request becomes the containers' total, and failing that the pod-level limit.
pub fn fill_pod_level(spec: &mut PodSpec, features: &Features) {
    let Some(mut block) = spec.resources.take_if(|block| !block.is_empty()) else { return };
    let span = block.span;
    let derived = |total: Quantity| Amount::new(total, span, Origin::Containers);
    let [requests, limits] = Side::BOTH.map(|side| pod::totals(spec, side, PodResourcesOptions::CONTAINERS));

    for (resource, total) in limits.iter().filter(|(resource, _)| quantity::is_hugepages(resource)) {
        if !block.requests.contains(resource) {
            block.limits.get_or_insert(resource, || derived(*total));
        }
    }
    if !block.limits.is_empty() || features.pod_level_fixes {
        for (resource, total) in requests.iter().filter(|(resource, _)| quantity::is_cpu_or_memory(resource)) {
            block.requests.get_or_insert(resource, || derived(*total));
        }
        copy_limits(&mut block, quantity::is_supported_at_pod_level);
    }
    if features.pod_level_fixes {
        for (resource, total) in limits.iter().filter(|(resource, _)| quantity::is_supported_at_pod_level(resource)) {
            if spec.containers.iter().all(|container| container.resources.limits.contains(resource)) {
                let limit = block.quantity(Side::Requests, resource).max(*total);
                block.limits.get_or_insert(resource, || derived(limit));
            }
        }
    }
    spec.resources = Some(block);
}

/// The DefaultTolerationSeconds plugin. Any toleration for the same taint displaces its own.
pub fn tolerate_brief_outages(spec: &mut PodSpec) {
    for default in ["not-ready", "unreachable"].map(|condition| Toleration::of_condition(condition, Effect::NoExecute))
    {
        let displaces = |own: &Toleration| {
            (own.key.is_empty() || own.key == default.key)
                && own.effect.is_none_or(|effect| effect == Effect::NoExecute)
        };
        if !spec.placement.tolerations.iter().any(displaces) {
            Arc::make_mut(&mut spec.placement).tolerations.push(default);
        }
    }
}
