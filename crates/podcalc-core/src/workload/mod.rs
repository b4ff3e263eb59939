//! How many pods each controller wants, and how many more it makes during a rollout.

mod count;
pub mod daemon_set;
mod rollout;

pub use count::{ReplicaCounts, counts};
pub use rollout::RolloutBounds;
