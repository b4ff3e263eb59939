//! How many pods each controller wants, and how many more it makes during a rollout.

mod count;
mod count_memo;
pub mod daemon_set;
mod rollout;

pub use count::ReplicaCounts;
pub use count_memo::CountMemo;
pub use rollout::RolloutBounds;
