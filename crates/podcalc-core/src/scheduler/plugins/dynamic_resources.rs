//! DynamicResources. podcalc does not evaluate resource claims, so this is only what the plugin's PostFilter adds to
//! the FailedScheduling message of a pod that has none.
//!
//! Upstream: `pkg/scheduler/framework/plugins/dynamicresources/dynamicresources.go`.

use crate::scheduler::Snapshot;
use crate::scheduler::framework::*;

pub const PLUGIN: Registration = Registration::named("DynamicResources").post_filter(post_filter);

fn post_filter(cycle: &mut CycleState<'_>, _: &Snapshot, diagnosis: &Diagnosis) -> PostFilterResult {
    if !cycle.handle.scheduler.features.scheduler_deallocates_claims {
        return PostFilterResult::Unschedulable(String::new());
    }
    // After an earlier PreFilter has rejected the pod, this plugin's own never runs, and it fails to read its state.
    if diagnosis.pre_filter_message.is_some() {
        return PostFilterResult::Error("not found".into());
    }
    PostFilterResult::Unschedulable("no new claims to deallocate".into())
}
