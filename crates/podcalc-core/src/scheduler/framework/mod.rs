//! The scheduling framework: what a plugin is, and the code that runs the plugins for one pod.

mod cycle_state;
mod existing_pods;
mod fast_path;
mod filter_error;
mod packed_nodes;
mod plugin;
mod reason;
mod score;

pub use cycle_state::CycleState;
pub use fast_path::{FastPath, NodeSignature, PodSignature};
pub use filter_error::FilterError;
pub use packed_nodes::{PackedNodes, Percent, add_scores};
pub use plugin::{
    AllNodes, Handle, NodeRef, Plugin, PluginState, PostFilter, PostFilterResult, PreFilter, PreFilterResult,
    Preemption, Registration, Room, WatchedPods,
};
pub use reason::{ExplainContext, Reason, ReasonExplanation, Reasons, Relaxation, Remedy, Status};
pub use score::{Candidate, MAX_NODE_SCORE, NodeScore, Score, default_normalize_score};

pub use super::fit_error::Diagnosis;
