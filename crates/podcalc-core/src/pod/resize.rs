//! What a container or a pod counts for while an in-place resize is under way.
//!
//! A resize leaves up to three amounts: the one that the spec asks for, the one that the kubelet has allocated
//! (`allocatedResources`), and the one that the runtime has actuated (`resources` in the status).

use super::PodResourcesOptions;
use crate::model::{Amount, Container, Origin, PodStatus, Resize, Role, Side};
use crate::quantity::Quantity;

/// Which of a container's amounts to take.
#[derive(Clone, Copy)]
pub(super) enum AmountSource {
    Spec,
    Actuated,
    Allocated,
    /// The largest of the three, container by container.
    Largest,
}

impl AmountSource {
    /// The pod is summed once for each of these sources, and the largest sum counts. The first wins a tie.
    pub(super) fn to_compare(options: PodResourcesOptions<'_>) -> (Self, &'static [Self]) {
        let Some((status, features)) = options.status else { return (Self::Spec, &[]) };
        if status.containers.is_empty() {
            return (Self::Spec, &[]);
        }
        if !features.resize_aggregates_first {
            return (Self::Largest, &[]);
        }
        if status.is_pod_resize_infeasible() {
            return (Self::Actuated, &[Self::Allocated]);
        }
        (Self::Spec, &[Self::Actuated, Self::Allocated])
    }
}

pub(super) fn container_amount(
    container: &Container,
    side: Side,
    resource: &str,
    options: PodResourcesOptions<'_>,
    source: AmountSource,
) -> Option<Amount> {
    let in_spec = container.resources.side(side).get(resource);
    let Some((status, _)) = options.status else { return in_spec.cloned() };
    let Some(resize) = status.of_container(&container.name) else { return in_spec.cloned() };
    match source {
        AmountSource::Spec => in_spec.cloned(),
        AmountSource::Allocated if side == Side::Requests => container_allocated_requests(in_spec, resize, resource),
        // The kubelet allocates only requests.
        AmountSource::Allocated | AmountSource::Actuated => container_actuated(in_spec, resize, side, resource),
        // The releases that take the largest for each container look only at app containers and sidecars.
        AmountSource::Largest if container.role == Role::Init => in_spec.cloned(),
        AmountSource::Largest => largest_amount(in_spec, status, resize, side, resource),
    }
}

/// Upstream: `resource/helpers.go`.
#[doc(alias = "containerAllocatedRequests")]
fn container_allocated_requests(in_spec: Option<&Amount>, resize: &Resize, resource: &str) -> Option<Amount> {
    if resize.allocated.is_empty() {
        return in_spec.cloned();
    }
    resize.allocated.get(resource).map(from_status)
}

/// Upstream: `resource/helpers.go`.
#[doc(alias = "containerActuatedRequests", alias = "containerActuatedLimits")]
fn container_actuated(in_spec: Option<&Amount>, resize: &Resize, side: Side, resource: &str) -> Option<Amount> {
    match (&resize.actuated, side) {
        (Some(actuated), _) => actuated.side(side).get(resource).map(from_status),
        (None, Side::Requests) => container_allocated_requests(in_spec, resize, resource),
        (None, Side::Limits) => in_spec.cloned(),
    }
}

/// What an amount in `spec.resources` counts for, given the pod's own status.
///
/// Upstream: `resource/helpers.go`.
#[doc(alias = "effectivePodLevelResources")]
pub(super) fn effective_pod_level_resources(
    in_spec: &Amount,
    side: Side,
    resource: &str,
    options: PodResourcesOptions<'_>,
) -> Amount {
    let Some((status, features)) = options.status else { return in_spec.clone() };
    if !features.pod_level_resize_status {
        return in_spec.clone();
    }
    // Nothing is left if the resize is infeasible and the status does not name the resource.
    largest_amount(Some(in_spec), status, &status.pod, side, resource)
        .unwrap_or_else(|| Amount::new(Quantity::ZERO, in_spec.span, Origin::Status))
}

/// max(spec, actuated, allocated). The spec of an infeasible resize does not count, since it will never be applied.
fn largest_amount(
    in_spec: Option<&Amount>,
    status: &PodStatus,
    resize: &Resize,
    side: Side,
    resource: &str,
) -> Option<Amount> {
    let Some(actuated) = &resize.actuated else { return in_spec.cloned() };
    let actuated = actuated.side(side).get(resource);
    let allocated = if side == Side::Requests { resize.allocated.get(resource) } else { None };

    let mut largest = if status.is_pod_resize_infeasible() { None } else { in_spec.cloned() };
    for amount in [actuated, allocated].into_iter().flatten() {
        if largest.as_ref().is_none_or(|largest| amount.quantity > largest.quantity) {
            largest = Some(from_status(amount));
        }
    }
    largest
}

fn from_status(amount: &Amount) -> Amount {
    amount.with_origin(Origin::Status)
}
