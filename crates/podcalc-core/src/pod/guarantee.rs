//! The smallest change to a manifest that makes its pod Guaranteed.

use podcalc_yaml::Span;

use super::{PodResourcesOptions, QosMismatch, QosMismatchKind, ResourcesLevel, Total, qos_mismatches};
use crate::model::{Amount, Origin, PodSpec, Requirements, Role, Side};
use crate::quantity::{CPU, MEMORY, Quantity};
use crate::release::Features;

const PLACEHOLDER_CPU: Quantity = Quantity::from_milli(100);
const PLACEHOLDER_MEMORY: Quantity = Quantity::from_bytes(128 << 20);

/// What to write to remove one [`QosMismatch`].
#[derive(Clone, Debug)]
pub struct Change {
    pub level: ResourcesLevel,
    /// The sides to write. Afterwards the request and the limit both equal `to`.
    pub sides: &'static [Side],
    pub resource: &'static str,
    pub to: Quantity,
    /// The manifest gives no amount to go by, so `to` is only an example.
    pub is_placeholder: bool,
    /// There was no limit on this resource before, so the change can throttle or kill what runs today.
    pub adds_limit: bool,
    pub span: Span,
}

pub struct Guarantee {
    pub changes: Vec<Change>,
    /// The pod with the changes made.
    pub spec: PodSpec,
}

/// Raises requests to limits and never lowers a limit, which could throttle or kill what runs today.
pub fn guarantee(spec: &PodSpec, features: &Features) -> Guarantee {
    let apps = AppRequests::of(spec);
    let mut guarantee = Guarantee { changes: Vec::new(), spec: spec.clone() };
    for mismatch in qos_mismatches(spec, features) {
        let Some(requirements) = mismatch.level.resources(spec) else { continue };
        let change = change_for(spec, requirements, mismatch, &apps);
        apply(&change, &mut guarantee.spec);
        guarantee.changes.push(change);
    }
    guarantee
}

fn change_for(spec: &PodSpec, requirements: &Requirements, mismatch: QosMismatch, apps: &AppRequests) -> Change {
    let QosMismatch { level, resource, kind, .. } = mismatch;
    let request = requirements.requests.get(resource);
    let (mut sides, stated): (&[Side], _) = match kind {
        QosMismatchKind::Unequal => (&[Side::Requests], Some(requirements.quantity(Side::Limits, resource))),
        QosMismatchKind::NoLimit => (&[Side::Limits], Some(requirements.quantity(Side::Requests, resource))),
        // Only a missing request defaults to the limit. A request of zero has to be overwritten.
        QosMismatchKind::NeitherSet if request.is_some() => (&Side::BOTH, None),
        QosMismatchKind::NeitherSet => (&[Side::Limits], None),
    };

    let least = least_valid_amount(spec, level, resource);
    let is_placeholder = stated.is_none() && least.is_zero();
    let to = match stated {
        Some(stated) if stated < least => {
            sides = &Side::BOTH;
            least
        }
        Some(stated) if stated > least => stated,
        None if is_placeholder => placeholder(spec, level, resource, apps),
        _ => least,
    };
    let span = request.map_or(requirements.span, |request| request.span);
    let adds_limit = !matches!(kind, QosMismatchKind::Unequal);
    Change { level, sides, resource, to, is_placeholder, adds_limit, span }
}

fn apply(change: &Change, spec: &mut PodSpec) {
    let requirements = match change.level {
        ResourcesLevel::Pod => spec.resources.get_or_insert_default(),
        ResourcesLevel::Container(index) => &mut spec.containers[index].resources,
    };
    for side in Side::BOTH {
        requirements.side_mut(side).insert(change.resource, Amount::new(change.to, change.span, Origin::Manifest));
    }
}

/// Validation refuses a pod-level amount below the containers' total request, or below an app container's limit.
fn least_valid_amount(spec: &PodSpec, level: ResourcesLevel, resource: &str) -> Quantity {
    if level != ResourcesLevel::Pod {
        return Quantity::ZERO;
    }
    let requested = Total::of(spec, Side::Requests, resource, PodResourcesOptions::CONTAINERS).or_zero();
    spec.apps().map(|app| app.resources.quantity(Side::Limits, resource)).fold(requested, Quantity::max)
}

/// What the app containers request together. It is summed once, since a pod can have thousands of init containers.
struct AppRequests {
    cpu: Quantity,
    memory: Quantity,
}

impl AppRequests {
    fn of(spec: &PodSpec) -> Self {
        Self {
            cpu: spec.apps().map(|app| app.resources.quantity(Side::Requests, CPU)).sum(),
            memory: spec.apps().map(|app| app.resources.quantity(Side::Requests, MEMORY)).sum(),
        }
    }
}

/// An init container is offered what the app containers request, because the pod reserves that much anyway.
fn placeholder(spec: &PodSpec, level: ResourcesLevel, resource: &str, apps: &AppRequests) -> Quantity {
    let (of_apps, example) =
        if resource == CPU { (apps.cpu, PLACEHOLDER_CPU) } else { (apps.memory, PLACEHOLDER_MEMORY) };
    let is_init = matches!(level, ResourcesLevel::Container(index) if spec.containers[index].role == Role::Init);
    if is_init && of_apps.is_positive() { of_apps } else { example }
}
