//! Whether a pod's selectors, affinity and tolerations accept a node.

mod node_affinity;
mod taints;

pub use node_affinity::{matches_node_affinity, unmet_node_selector};
pub use taints::untolerated;
