//! The smallest change that makes a pod Guaranteed: one field for each mismatch.

use podcalc_yaml::Span;

use super::{PodResourcesOptions, QosMismatchKind, ResourcesLevel, Total, qos_mismatches};
use crate::model::{Amount, Origin, PodSpec, Role, Side};
use crate::quantity::{CPU, MEMORY, Quantity};
use crate::release::Features;

#[derive(Clone, Debug)]
pub struct Change {
    pub level: ResourcesLevel,
    pub holder: ResourcesLevel, // OLD NAME
    /// A zero request stops the limit from being copied, so then both must be written.
    pub sides: &'static [Side],
    pub resource: &'static str,
    pub to: Quantity,
    /// The manifest gives no amount to go by, so any would do.
    pub is_placeholder: bool,
    pub span: Span,
}

pub struct Guarantee {
    pub changes: Vec<Change>,
    /// The pod with the changes made.
    pub spec: PodSpec,
}

/// Requests rise to limits, never the reverse: a lower limit could throttle or kill what runs today.
pub fn guarantee(spec: &PodSpec, features: &Features) -> Guarantee {
    let mut changed = spec.clone();
    let mut changes = Vec::new();
    let of_apps = |resource| spec.apps().map(|app| app.resources.quantity(Side::Requests, resource)).sum();
    let (cpu, memory) = (of_apps(CPU), of_apps(MEMORY));
    for mismatch in qos_mismatches(spec, features) {
        let (level, resource) = (mismatch.level, mismatch.resource);
        let Some(block) = level.resources(spec) else { continue };
        let (sides, to): (&[Side], _) = match mismatch.kind {
            QosMismatchKind::Unequal => (&[Side::Requests], Some(block.quantity(Side::Limits, resource))),
            QosMismatchKind::NoLimit => (&[Side::Limits], Some(block.quantity(Side::Requests, resource))),
            QosMismatchKind::NeitherSet if block.requests.contains(resource) => (&Side::BOTH, None),
            QosMismatchKind::NeitherSet => (&[Side::Limits], None),
        };
        let least = floor(spec, level, resource);
        let sides = if to.is_some_and(|to| to < least) { &Side::BOTH } else { sides };
        let span = block.requests.get(resource).map_or(block.span, |amount| amount.span);
        let is_placeholder = to.is_none() && least.is_zero();
        let to = if is_placeholder {
            placeholder(spec, level, resource, if resource == CPU { cpu } else { memory })
        } else {
            to.unwrap_or(least).max(least)
        };

        let target = match level {
            ResourcesLevel::Pod => changed.resources.get_or_insert_default(),
            ResourcesLevel::Container(index) => &mut changed.containers[index].resources,
        };
        for side in Side::BOTH {
            target.side_mut(side).insert(resource, Amount::new(to, span, Origin::Written));
        }
        changes.push(Change {
            level,
            holder: level, // OLD NAME
            sides,
            resource,
            to,
            is_placeholder,
            span,
        });
    }
    Guarantee { changes, spec: changed }
}

/// Validation keeps a pod-level amount at or above the containers' requests and each one's limit.
fn floor(spec: &PodSpec, level: ResourcesLevel, resource: &str) -> Quantity {
    if level != ResourcesLevel::Pod {
        return Quantity::ZERO;
    }
    let requested = Total::of(spec, Side::Requests, resource, PodResourcesOptions::CONTAINERS).or_zero();
    spec.apps().map(|app| app.resources.quantity(Side::Limits, resource)).fold(requested, Quantity::max)
}

/// An init container can have what the app containers will reserve anyway, at no cost.
fn placeholder(spec: &PodSpec, level: ResourcesLevel, resource: &str, apps: Quantity) -> Quantity {
    let is_init = matches!(level, ResourcesLevel::Container(index) if spec.containers[index].role == Role::Init);

    match resource {
        _ if is_init && apps.is_positive() => apps,
        CPU => Quantity::from_milli(100),
        _ => Quantity::from_bytes(128 << 20),
    }
}
