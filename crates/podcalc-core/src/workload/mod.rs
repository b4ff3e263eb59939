//! How many pods a controller makes.

mod count;
pub mod daemon_set;
mod rollout;

pub use count::{ReplicaCounts, counts};
pub use rollout::{Pace, Rollout};
