//! The smallest change that makes a pod Guaranteed: one field for each shortcoming.

use podcalc_yaml::Span;

use super::{Holder, PodResourcesOptions, ShortcomingKind, Total, shortcomings};
use crate::model::{Amount, Origin, PodSpec, Role, Side};
use crate::quantity::{CPU, MEMORY, Quantity};
use crate::release::Features;

#[derive(Clone, Debug)]
pub struct Change {
    pub holder: Holder,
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
    for shortcoming in shortcomings(spec, features) {
        let (holder, resource) = (shortcoming.holder, shortcoming.resource);
        let Some(block) = holder.block(spec) else { continue };
        let (sides, to): (&[Side], _) = match shortcoming.kind {
            ShortcomingKind::Unequal => (&[Side::Requests], Some(block.quantity(Side::Limits, resource))),
            ShortcomingKind::NoLimit => (&[Side::Limits], Some(block.quantity(Side::Requests, resource))),
            ShortcomingKind::NeitherSet if block.requests.contains(resource) => (&Side::BOTH, None),
            ShortcomingKind::NeitherSet => (&[Side::Limits], None),
        };
        let least = floor(spec, holder, resource);
        let sides = if to.is_some_and(|to| to < least) { &Side::BOTH } else { sides };
        let span = block.requests.get(resource).map_or(block.span, |amount| amount.span);
        let is_placeholder = to.is_none() && least.is_zero();
        let to = if is_placeholder {
            placeholder(spec, holder, resource, if resource == CPU { cpu } else { memory })
        } else {
            to.unwrap_or(least).max(least)
        };

        let target = match holder {
            Holder::Pod => changed.resources.get_or_insert_default(),
            Holder::Container(index) => &mut changed.containers[index].resources,
        };
        for side in Side::BOTH {
            target.side_mut(side).insert(resource, Amount::new(to, span, Origin::Written));
        }
        changes.push(Change { holder, sides, resource, to, is_placeholder, span });
    }
    Guarantee { changes, spec: changed }
}

/// Validation keeps a pod-level amount at or above the containers' requests and each one's limit.
fn floor(spec: &PodSpec, holder: Holder, resource: &str) -> Quantity {
    if holder != Holder::Pod {
        return Quantity::ZERO;
    }
    let requested = Total::of(spec, Side::Requests, resource, PodResourcesOptions::CONTAINERS).or_zero();
    spec.apps().map(|app| app.resources.quantity(Side::Limits, resource)).fold(requested, Quantity::max)
}

/// An init container can have what the app containers will reserve anyway, at no cost.
fn placeholder(spec: &PodSpec, holder: Holder, resource: &str, apps: Quantity) -> Quantity {
    let is_init = matches!(holder, Holder::Container(index) if spec.containers[index].role == Role::Init);

    match resource {
        _ if is_init && apps.is_positive() => apps,
        CPU => Quantity::from_milli(100),
        _ => Quantity::from_bytes(128 << 20),
    }
}
