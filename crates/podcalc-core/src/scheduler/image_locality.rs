//! ImageLocality.
//!
//! sum = for each of the pod's images that the node has, its size × the share of all nodes that have it
//! score = where the sum lies between 23 MiB and 1000 MiB for each container

use crate::admission::Pod;
use crate::model::Name;
use crate::node::Node;

use super::Scheduler;

const LEAST_BYTES: i64 = 23 << 20;
const MOST_BYTES_EACH: i64 = 1000 << 20;

#[derive(PartialEq)]
pub struct ImageLocality {
    /// Those that some node has, each with what it adds to the sum.
    images: Vec<(String, i64)>,
    most: i64,
}

impl ImageLocality {
    pub fn new(scheduler: Scheduler<'_>, pod: &Pod) -> Self {
        let (nodes, placement) = (scheduler.nodes, &pod.spec.placement);
        let volumes = placement.volume_images.iter().filter(|_| scheduler.features.image_volumes_score);
        let worth = |image: &Name| {
            let name = if image.rfind(':') > image.rfind('/') { image.to_string() } else { format!("{image}:latest") };
            let mut sizes = nodes.iter().filter_map(|node| node.written.images.get(&name));
            let size = *sizes.next()?;
            let share = (1 + sizes.count()) as f64 / nodes.len() as f64;
            Some((name, (size as f64 * share) as i64))
        };
        Self {
            images: placement.images.iter().chain(volumes).filter_map(worth).collect(),
            most: MOST_BYTES_EACH * pod.spec.containers.len().max(1) as i64,
        }
    }

    pub fn score(&self, node: &Node) -> i64 {
        let present = self.images.iter().filter(|(name, _)| node.written.images.contains(name));
        match present.fold(0_i64, |sum, (_, bytes)| sum.saturating_add(*bytes)) {
            ..=LEAST_BYTES => 0,
            sum => 100 * (sum.min(self.most) - LEAST_BYTES) / (self.most - LEAST_BYTES),
        }
    }
}
