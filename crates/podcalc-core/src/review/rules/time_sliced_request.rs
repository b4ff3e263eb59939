//! # What it does
//! Finds a container that asks for more than one slice of a time-sliced GPU.
//!
//! # Why it matters
//! A slice is a turn on a shared GPU, so two slices may be the same GPU and give no more of it. With
//! `failRequestsGreaterThanOne`, the pod is scheduled and then fails.
//!
//! # Example
//! ```diff
//! -limits: {nvidia.com/gpu: 2}
//! +limits: {nvidia.com/gpu: "1"}
//!  ---
//!  sharing: {timeSlicing: {resources: [{name: nvidia.com/gpu, replicas: 4}]}}
//! ```

use std::ptr;

use podcalc_yaml::{code, markup, quoted};

use crate::admission::Pod;
use crate::facts::Facts;
use crate::model::{Container, Inventory, Side, TimeSlicing};
use crate::node::time_slicing;
use crate::quantity::Quantity;
use crate::review::containers::manifest_containers;
use crate::review::finding::{Findings, error, warning};
use crate::review::fix::{Assignment, Fix};
use crate::review::{Check, Rule};

pub const RULE: Rule = Rule {
    name: "time-sliced-request",
    why: || {
        "With time-slicing, pods take turns on a shared GPU. Asking for more slices does not give a container more \
        GPU time."
            .into()
    },
    is_verbatim: false,
    check: Check::EditableWorkload(check),
};

fn check(pod: &Pod, facts: &Facts, findings: &mut Findings<'_>) {
    let fails = configs_in_use(facts).any(|config| config.fail_requests_greater_than_one);
    for container in manifest_containers(pod) {
        for (resource, limit) in container.defaulted.resources.limits.iter() {
            if limit.quantity <= Quantity::from_units(1) || !is_time_sliced(facts, resource) {
                continue;
            }
            let name = quoted(&container.defaulted.name);
            let asks = markup![name, " asks for ", limit.quantity, " of the time-sliced ", quoted(resource)];
            let finding = if fails {
                let reason = code("UnexpectedAdmissionError");
                error(limit.span, markup![asks, ", so it is scheduled and then fails with ", reason, "."])
            } else {
                warning(limit.span, markup![asks, ", but the slices may all be on the same GPU."])
            };
            findings.add(finding.with_hint("Ask for 1.").with_fix(ask_for_one(container.original, resource)));
        }
    }
}

/// A node says so, or the device plugin's configuration does.
fn is_time_sliced(facts: &Facts, resource: &str) -> bool {
    if !resource.starts_with("nvidia.com/") {
        return false;
    }
    facts.time_sliced.contains(resource)
        || configs_in_use(facts).any(|config| time_slicing::advertises(config, resource))
}

/// Without nodes, any of them may be in use.
fn configs_in_use(facts: &Facts) -> impl Iterator<Item = &TimeSlicing> {
    let Inventory { nodes, time_slicing: configs, .. } = &facts.inventory;
    let is_picked_by = |config, node| time_slicing::config_for(node, configs).is_some_and(|it| ptr::eq(it, config));
    configs
        .iter()
        .map(|config| &**config)
        .filter(move |config| nodes.is_empty() || nodes.iter().any(|node| is_picked_by(*config, node)))
}

/// `None` if the amount is a LimitRange's default, which the container's text does not have.
fn ask_for_one(container: &Container, resource: &str) -> Option<Fix> {
    let mut assignments = Vec::new();
    for side in Side::BOTH {
        if container.resources.side(side).contains(resource) {
            assignments.push(Assignment::new(side, resource, "1"));
        }
    }
    if assignments.is_empty() {
        return None;
    }
    Fix::set("Ask for 1", container, &assignments)
}
