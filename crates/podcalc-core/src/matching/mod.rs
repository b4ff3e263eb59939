//! Whether a selector, a node affinity or a toleration matches. The scheduler and the controllers share these rules.

mod labels;
mod node_affinity;
mod taints;

pub use labels::{requirement_matches, selector_matches};
pub use node_affinity::{
    NODE_NAME_FIELD, matches_node_affinity, matches_term, required_node_affinity_matches, unmet_node_selector,
    unmet_requirements,
};
pub use taints::{
    find_matching_untolerated_taint, matching_toleration, tolerations_tolerate_taint, untolerated_taints,
};
