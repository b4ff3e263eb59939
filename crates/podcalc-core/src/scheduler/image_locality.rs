//! ImageLocality.
//!
//! sum = for each of the pod's images that the node has, its size × the share of all nodes that have it
//! score = where the sum lies between 23 MiB and 1000 MiB for each container

use super::{Cycle, NodeInfo};

const LEAST_BYTES: i64 = 23 << 20;
const MOST_BYTES_EACH: i64 = 1000 << 20;

pub fn score(cycle: &Cycle<'_>, feasible: &[usize], _: &[NodeInfo]) -> Option<Vec<i64>> {
    let (nodes, placement) = (cycle.scheduler.nodes, &cycle.pod.spec.placement);
    let volumes = placement.volume_images.iter().filter(|_| cycle.scheduler.switches.image_volumes_score);
    let worth = |image: &crate::model::Name| {
        let name = if image.rfind(':') > image.rfind('/') { image.to_string() } else { format!("{image}:latest") };
        let mut sizes = nodes.iter().filter_map(|node| node.written.images.get(&name));
        let size = *sizes.next()?;
        let share = (1 + sizes.count()) as f64 / nodes.len() as f64;
        Some((name, (size as f64 * share) as i64))
    };
    let images: Vec<_> = placement.images.iter().chain(volumes).filter_map(worth).collect();
    let most = MOST_BYTES_EACH * cycle.pod.spec.containers.len().max(1) as i64;
    let of_node = |node: &usize| {
        let sum = images
            .iter()
            .filter(|(name, _)| nodes[*node].written.images.contains(name))
            .fold(0_i64, |sum, (_, bytes)| sum.saturating_add(*bytes));
        100 * (sum.clamp(LEAST_BYTES, most) - LEAST_BYTES) / (most - LEAST_BYTES)
    };
    Some(feasible.iter().map(of_node).collect())
}
