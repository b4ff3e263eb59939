//! Label selectors, node affinity, taints and tolerations.

mod labels;
mod node_affinity;
mod taints;

pub use labels::{holds, selects};
pub use node_affinity::{matches_node_affinity, matches_term, unmet_node_selector, unmet_requirements};
pub use taints::{tolerates, untolerated};
