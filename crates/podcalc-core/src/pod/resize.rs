//! What a container counts for while an in-place resize is under way.

use super::PodResourcesOptions;
use crate::model::{Amount, Container, Origin, Requirements, Resize, Role, Side};

/// Which of a container's three amounts to take.
#[derive(Clone, Copy)]
pub enum Reading {
    Spec,
    Actuated,
    Allocated,
    Largest,
}

impl Reading {
    /// The pod is summed once for each of these, and the largest sum counts.
    pub fn all(options: PodResourcesOptions<'_>) -> &'static [Self] {
        match options.status {
            Some((status, _)) if status.containers.is_empty() => &[Self::Spec],
            Some((_, features)) if !features.resize_aggregates_first => &[Self::Largest],
            Some((status, _)) if status.is_resize_infeasible() => &[Self::Actuated, Self::Allocated],
            Some(_) => &[Self::Spec, Self::Actuated, Self::Allocated],
            None => &[Self::Spec],
        }
    }
}

pub fn of_container(
    container: &Container,
    side: Side,
    resource: &str,
    options: PodResourcesOptions<'_>,
    reading: Reading,
) -> Option<Amount> {
    let written = container.resources.side(side).get(resource);
    let Some((status, resize)) =
        options.status.and_then(|(status, _)| Some((status, status.of_container(&container.name)?)))
    else {
        return written.cloned();
    };
    let allocated = || match side {
        Side::Requests if !resize.allocated.is_empty() => resize.allocated.get(resource).map(from_status),
        _ => written.cloned(),
    };
    let actuated =
        || resize.actuated.as_ref().map_or_else(allocated, |block| block.side(side).get(resource).map(from_status));
    match reading {
        Reading::Spec => written.cloned(),
        Reading::Allocated if side == Side::Requests => allocated(),
        Reading::Actuated | Reading::Allocated => actuated(),
        Reading::Largest if container.role == Role::Init => written.cloned(),
        Reading::Largest => largest(written, resize, status.is_resize_infeasible(), side, resource),
    }
}

pub fn of_pod(block: &Requirements, side: Side, resource: &str, options: PodResourcesOptions<'_>) -> Option<Amount> {
    let written = block.side(side).get(resource)?;
    match options.status.filter(|(_, features)| features.pod_level_resize_status) {
        Some((status, _)) => largest(Some(written), &status.pod, status.is_resize_infeasible(), side, resource)
            .or_else(|| Some(Amount::new(Default::default(), written.span, Origin::Status))),
        None => Some(written.clone()),
    }
}

/// max(spec, actuated, allocated). An infeasible spec does not count, and limits have no allocation.
fn largest(written: Option<&Amount>, resize: &Resize, infeasible: bool, side: Side, resource: &str) -> Option<Amount> {
    let Some(actuated) = &resize.actuated else { return written.cloned() };
    let in_status =
        [actuated.side(side).get(resource), resize.allocated.get(resource).filter(|_| side == Side::Requests)];
    let candidates =
        written.filter(|_| !infeasible).cloned().into_iter().chain(in_status.into_iter().flatten().map(from_status));
    candidates.reduce(|best, next| if next.quantity > best.quantity { next } else { best })
}

fn from_status(amount: &Amount) -> Amount {
    amount.with_origin(Origin::Status)
}
