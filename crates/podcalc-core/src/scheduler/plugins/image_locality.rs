//! ImageLocality: a pod prefers nodes that have its images already.
//!
//! sum = for each of the pod's images that the node has, its size × the share of all nodes that have it
//!
//! score = where that sum lies between 23 MiB, and 1000 MiB for each container
//!
//! Upstream: `pkg/scheduler/framework/plugins/imagelocality/image_locality.go`.

use crate::node::Node;
use crate::scheduler::Snapshot;
use crate::scheduler::framework::*;

pub const PLUGIN: Registration = Registration::named("ImageLocality").pre_filter(pre_filter).score_weight(1);

const MIN_THRESHOLD: i64 = 23 << 20;
const MAX_CONTAINER_THRESHOLD: i64 = 1000 << 20;

struct ImageLocality {
    /// The pod's images that some node has.
    images: Vec<Image>,
    container_count: i64,
}

#[derive(Hash)]
struct Image {
    name: String,
    scaled_size: i64,
}

fn pre_filter<'a>(handle: Handle<'a>, _: &Snapshot) -> PluginState<'a> {
    let Handle { scheduler, pod, .. } = handle;
    if handle.only_filters {
        return None;
    }
    let has_any_image = scheduler.topologies.has_any_image(scheduler.nodes);
    let placement = &pod.spec.placement;
    let volume_images = if scheduler.features.image_volumes_score { &placement.volume_images[..] } else { &[] };
    let mut images = Vec::new();
    for image in placement.images.iter().chain(volume_images).filter(|_| has_any_image) {
        let name = normalized_image_name(image);
        if let Some(scaled_size) = scaled_image_score(&name, scheduler.nodes) {
            images.push(Image { name, scaled_size });
        }
    }
    Some(Box::new(ImageLocality { images, container_count: pod.spec.containers.len().max(1) as i64 }))
}

impl Plugin for ImageLocality {
    fn skips_filter(&self) -> bool {
        true
    }

    fn score(&self, node: NodeRef<'_>) -> i64 {
        calculate_priority(sum_image_scores(&self.images, node.node), self.container_count)
    }

    /// If no node has any of the pod's images, they all score zero.
    fn score_packed(&self, _: &PackedNodes, _: i64, _: &mut [i64]) -> bool {
        self.images.is_empty()
    }

    fn fast_path(&self) -> FastPath {
        FastPath::PerNode
    }

    fn sign_pod(&self, signature: &mut PodSignature) -> bool {
        signature.add(&self.images);
        signature.add(self.container_count);
        true
    }
}

#[doc(alias = "calculatePriority")]
fn calculate_priority(sum: i64, container_count: i64) -> i64 {
    if sum <= MIN_THRESHOLD {
        return 0;
    }
    let max_threshold = MAX_CONTAINER_THRESHOLD * container_count;
    MAX_NODE_SCORE * (sum.min(max_threshold) - MIN_THRESHOLD) / (max_threshold - MIN_THRESHOLD)
}

#[doc(alias = "sumImageScores")]
fn sum_image_scores(images: &[Image], node: &Node) -> i64 {
    let mut sum: i64 = 0;
    for image in images {
        if node.object.images.contains(&image.name) {
            sum = sum.saturating_add(image.scaled_size);
        }
    }
    sum
}

/// The image's size times the share of nodes that have it, so that the one node with a rare image does not draw every
/// replica. `None` if no node has it.
#[doc(alias = "scaledImageScore")]
fn scaled_image_score(name: &str, nodes: &[Node]) -> Option<i64> {
    let mut sizes = nodes.iter().filter_map(|node| node.object.images.get(name));
    let size = *sizes.next()?;
    let share = (1 + sizes.count()) as f64 / nodes.len() as f64;
    Some((size as f64 * share) as i64)
}

/// An image without a tag means `latest`. A colon before the last slash belongs to the registry's port.
#[doc(alias = "normalizedImageName")]
fn normalized_image_name(image: &str) -> String {
    if image.rfind(':') > image.rfind('/') { image.into() } else { format!("{image}:latest") }
}
