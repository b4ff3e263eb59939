//! One file for each rule, under the rule's name. To add a rule, add its file, its lines to the two lists below, and
//! an input to podcalc-view's `tests/prose/rules.txt`. [`Check`](super::Check) lists what a rule can be run on.
//!
//! A file's opening comment is the rule's documentation, with three headings: "What it does", "Why it matters" and
//! "Example". The first paragraph starts with "Finds", and becomes the rule's row in `docs/review.md`. The example is
//! a diff, and a test runs it: the rule must report the old text and not the new one, and a fix must turn the one into
//! the other.

mod apply_fails;
mod autoscaler_metric_fails;
mod autoscaler_over_quota;
mod autoscalers_conflict;
mod cgroup_counters;
mod cpu_throttling;
mod cpu_unit;
mod evicted;
mod exit_137;
mod failed_create;
mod failed_scheduling;
mod heap_over_limit;
mod hook_blocked;
mod idle_quota_key;
mod init_costs_guaranteed;
mod init_inflates_request;
mod invalid_policy;
mod kubelet_refuses;
mod limit_not_enforced;
mod limit_ratio;
mod memory_unit;
mod memory_volume;
mod mig_layout;
mod missing_class;
mod missing_memory_limit;
mod missing_requests;
mod multi_attach;
mod namespace_policy;
mod node_pressure;
mod oom_killed;
mod pending;
mod platform_size;
mod pool_loss;
mod quota_covers_nothing;
mod quota_exceeded;
mod recommendation_refused;
mod refused;
mod refused_object;
mod reservations_exceed_capacity;
mod rollout_crawls;
mod rollout_stalls;
mod runtime_setting;
mod server_warning;
mod taint_evicts;
mod time_sliced_request;
mod unhealthy_pod;
mod unseen_pods;
mod unspread_replicas;
mod zero_request;

use super::Rule;

/// Findings at one place come in this order. A rule with two checks has two entries, side by side.
pub(super) const RULES: &[Rule] = &[
    oom_killed::RULE,
    evicted::RULE,
    failed_scheduling::RULE,
    failed_create::RULE,
    exit_137::RULE,
    unhealthy_pod::RULE,
    cgroup_counters::RULE,
    refused::RULE,
    quota_exceeded::RULE,
    missing_class::RULE,
    invalid_policy::RULE,
    refused_object::RULE,
    apply_fails::RULE,
    idle_quota_key::RULE,
    quota_covers_nothing::RULE,
    memory_unit::RULE,
    memory_unit::IN_SETTINGS,
    cpu_unit::RULE,
    cpu_unit::IN_SETTINGS,
    reservations_exceed_capacity::RULE,
    server_warning::RULE,
    rollout_stalls::RULE,
    rollout_crawls::RULE,
    autoscaler_over_quota::RULE,
    autoscaler_metric_fails::RULE,
    autoscalers_conflict::RULE,
    recommendation_refused::RULE,
    pending::RULE,
    pool_loss::RULE,
    platform_size::RULE,
    kubelet_refuses::RULE,
    hook_blocked::RULE,
    taint_evicts::RULE,
    node_pressure::RULE,
    multi_attach::RULE,
    runtime_setting::RULE,
    heap_over_limit::RULE,
    memory_volume::RULE,
    missing_requests::RULE,
    zero_request::RULE,
    missing_memory_limit::RULE,
    init_inflates_request::RULE,
    init_costs_guaranteed::RULE,
    limit_not_enforced::RULE,
    cpu_throttling::RULE,
    cpu_throttling::WITH_CUSTOM_PERIOD,
    limit_ratio::RULE,
    unspread_replicas::RULE,
    namespace_policy::RULE,
    unseen_pods::RULE,
    mig_layout::RULE,
    time_sliced_request::RULE,
];

pub fn rule_names() -> impl Iterator<Item = &'static str> {
    RULES.chunk_by(|a, b| a.name == b.name).map(|entries| entries[0].name)
}
