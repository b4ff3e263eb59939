//! The advice to raise a quota, which the rules about rollouts and autoscalers share.

use podcalc_yaml::{Markup, Step, Yaml, listed, markup, quoted};

use super::Fix;
use crate::admission::Pod;
use crate::admission::quota::{Bound, QuotaNeed};

pub(super) struct RaiseQuota {
    /// A sentence without its full stop.
    pub advice: Markup,
    pub fix: Fix,
}

impl RaiseQuota {
    pub fn to_cover(needs: &[QuotaNeed]) -> Self {
        let mut changes = Vec::new();
        let mut steps = Vec::new();
        for QuotaNeed { quota, key, hard, needed } in needs {
            changes.push(markup![quoted(key), " in the quota ", quoted(quota), " to ", needed]);
            steps.push(Step::Replace(hard.span, Yaml::text(needed)));
        }
        Self { advice: markup!["Raise ", listed(changes)], fix: Fix::new("Raise the quota", steps) }
    }

    /// Raises each of `bounds` that has no room for `extra_pods` more pods of this workload.
    pub fn new(pod: &Pod, bounds: &[Bound<'_>], extra_pods: u64) -> Self {
        // The replicas of a pod that waits for its class have not been charged yet, so they need room too.
        let pods = if pod.errors.is_empty() { extra_pods } else { extra_pods + pod.admitted };
        let mut needs = Vec::new();
        for bound in bounds.iter().filter(|bound| bound.room < pods) {
            let (quota, key) = (bound.status.quota.meta.name.clone(), bound.key.clone());
            needs.push(QuotaNeed { quota, key, hard: bound.hard.clone(), needed: bound.needed_for(pods) });
        }
        Self::to_cover(&needs)
    }
}
