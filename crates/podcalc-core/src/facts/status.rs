//! The worst thing that happens to a workload, or else how it is placed.

use super::Facts;
use crate::admission::ClassKind;
use crate::ids::WorkloadId;
use crate::model::{Name, WorkloadKind};
use crate::workload::Pace;

/// Worst first.
#[derive(Clone, Copy, Debug)]
pub enum WorkloadStatus<'a> {
    Refused,
    /// The quota admits only this many of its replicas.
    OutOfQuota {
        admitted: u64,
    },
    LostWithNode,
    Pending {
        pods: u64,
        is_only_pod: bool,
    },
    NeedsClass(ClassKind, &'a Name),
    RolloutStalls,
    HasWarnings(usize),
    Finished,
    Bound,
    /// A DaemonSet, in an input without nodes.
    OnEachNode,
    Fits,
    Admitted,
}

impl<'a> WorkloadStatus<'a> {
    /// `warnings` is the number of its findings that are warnings or worse.
    pub fn of(facts: &'a Facts, workload: WorkloadId, warnings: usize) -> Self {
        let pod = &facts.pods()[workload];
        let counts = facts.placement_counts[workload];
        let has_nodes = !facts.nodes.is_empty();
        let missing_class = pod.errors.first().and_then(|cause| cause.missing_class.as_ref());

        if !pod.errors.is_empty() && missing_class.is_none() {
            return Self::Refused;
        }
        if pod.out_of_quota.is_some() {
            return Self::OutOfQuota { admitted: pod.admitted_replicas() };
        }
        if counts.lost > 0 {
            return Self::LostWithNode;
        }
        if has_nodes && counts.pending > 0 {
            return Self::Pending { pods: counts.pending, is_only_pod: counts.placed + counts.pending == 1 };
        }
        if let Some((kind, name)) = missing_class {
            return Self::NeedsClass(*kind, name);
        }
        if pod.surge_headroom.is_some() && matches!(pod.rollout(), Some((_, Pace::Stalls))) {
            return Self::RolloutStalls;
        }
        if warnings > 0 {
            return Self::HasWarnings(warnings);
        }
        if pod.workload.status.finished {
            return Self::Finished;
        }
        if facts.is_bound(pod) {
            return Self::Bound;
        }
        if !has_nodes && pod.workload.kind == WorkloadKind::DaemonSet {
            return Self::OnEachNode;
        }
        if has_nodes && counts.placed > 0 { Self::Fits } else { Self::Admitted }
    }
}
