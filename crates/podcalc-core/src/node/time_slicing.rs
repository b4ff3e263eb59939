//! NVIDIA's time-slicing, which advertises each device several times over.

use podcalc_yaml::Span;

use super::NodeResource;
use crate::model::{self, ByName, TimeSlicing};

/// The node's resources with the configuration applied, and which of them are slices.
pub fn apply(
    shares: ByName<NodeResource>,
    node: &model::Node,
    slicing: Option<&TimeSlicing>,
) -> (ByName<NodeResource>, ByName<Span>) {
    let Some(slicing) = slicing else { return (shares, labelled(node)) };
    let (mut applied, mut sliced) = (ByName::default(), labelled(node));
    for (resource, share) in shares.iter() {
        let device = resource.trim_end_matches(".shared");
        let Some((_, replicas)) = slicing.resources.iter().find(|(name, _)| &**name == device) else {
            applied.insert(resource.clone(), share.clone());
            continue;
        };
        // A Node from a cluster that slices already has the slices in its figures.
        let is_sliced_already = sliced.contains(resource) || device != &**resource;
        let times = if is_sliced_already { 1 } else { replicas.value.into() };
        let name = if slicing.rename_by_default && !is_sliced_already {
            format!("{device}.shared").into()
        } else {
            resource.clone()
        };
        applied.insert(
            name.clone(),
            NodeResource {
                capacity: share.capacity.times(times),
                allocatable: share.allocatable.times(times),
                ..share.clone()
            },
        );
        sliced.insert(name, replicas.span);
    }
    (applied, sliced)
}

/// The resources whose `.replicas` label, which GPU feature discovery sets, is above 1.
fn labelled(node: &model::Node) -> ByName<Span> {
    let is_sliced = |resource: &str| {
        node.meta
            .labels
            .get(&format!("{}.replicas", resource.trim_end_matches(".shared")))
            .is_some_and(|replicas| replicas.parse().is_ok_and(|replicas: u32| replicas > 1))
    };
    node.capacity
        .iter()
        .filter(|(resource, _)| resource.starts_with("nvidia.com/") && is_sliced(resource))
        .map(|(resource, amount)| (resource.clone(), amount.span))
        .collect()
}
