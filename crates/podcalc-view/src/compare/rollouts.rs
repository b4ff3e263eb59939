//! What the rollouts that a change starts come to.

use podcalc_core::facts::Facts;
use podcalc_core::stages::ids::WorkloadId;

pub(super) const STALLS: &str = "rollout-stalls";
pub(super) const RULES: [&str; 2] = [STALLS, "rollout-crawls"];

pub(super) fn is_started(_: &Facts, _: WorkloadId) -> bool {
    false
}

pub(super) fn consequences(_: &Facts) -> Vec<super::verdict::Consequence> {
    Vec::new()
}
