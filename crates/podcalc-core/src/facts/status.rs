//! The worst thing that happens to a workload, or else how it is placed.

use super::{Facts, Verdict};
use crate::admission::ClassKind;
use crate::ids::WorkloadId;
use crate::model::{Idle, Name, WorkloadKind};
use crate::rollout::{Obstacle, Occasion, Pace};
use crate::scheduler::PlacementCounts;
use crate::symptoms::{Complaint, Fault};

/// Worst first.
#[derive(Clone, Copy, Debug)]
pub enum WorkloadStatus<'a> {
    /// The cluster said so, which outranks any prediction.
    Reported {
        complaint: &'a Complaint,
        /// It is Pending, though podcalc finds room for it.
        is_contradicted: bool,
    },
    Refused,
    /// The quota admits only this many of its replicas.
    OutOfQuota {
        admitted: u64,
    },
    /// The rollout that the input starts or is in does not complete.
    UpdateStalls {
        is_in_progress: bool,
    },
    FailedByKubelet {
        pods: u64,
    },
    LostWithNode,
    Pending {
        pods: u64,
        is_only_pod: bool,
    },
    /// Some pods find no node, but a missing part of the input could give them one.
    MayNotFit,
    NeedsClass(ClassKind, &'a Name),
    RolloutStalls,
    UpdateUnknown,
    HasWarnings(usize),
    /// A live rollout that has not finished, and is not known to be stuck.
    RollingOut,
    /// It is a pod of a DaemonSet or the like, on a node that the scenario takes away.
    GoneWithNode,
    /// An update deletes its pods.
    Replaced,
    Idle(Idle),
    ScaledToZero,
    /// Some or all pods keep the old template, by a `partition` or by `OnDelete`.
    UpdateLeavesPods,
    UpdateRollsOut,
    Finished,
    Bound,
    /// A DaemonSet, in an input without nodes.
    OnEachNode,
    /// Its pods have nodes, as far as podcalc can check.
    MayFit,
    Fits,
    Admitted,
}

impl<'a> WorkloadStatus<'a> {
    /// `warnings` is the number of its findings that are warnings or worse.
    pub fn of(facts: &'a Facts, workload: WorkloadId, warnings: usize) -> Self {
        let pod = &facts.pods()[workload];
        let counts = facts.placement_counts[workload];
        let has_nodes = facts.has_any_node();
        let missing_class = pod.errors.first().and_then(|cause| cause.missing_class.as_ref());

        if let Some(complaint) = facts.complaints.worst_of(workload) {
            let is_contradicted = complaint.fault == Fault::FailedScheduling && facts.contradicts_scheduler(workload);
            return Self::Reported { complaint, is_contradicted };
        }
        if !pod.refusals().is_empty() || pod.glance.apply_fails {
            return Self::Refused;
        }
        let rollout = facts.rollout(workload);
        if let Some(rollout) =
            rollout.filter(|rollout| rollout.occasion != Occasion::Next && rollout.pace == Pace::Stalls)
        {
            return Self::UpdateStalls { is_in_progress: rollout.occasion == Occasion::InProgress };
        }
        if let Some(refusal) = facts.kubelet_refusals.get(&workload) {
            return Self::FailedByKubelet { pods: refusal.pods };
        }
        if pod.out_of_quota.is_some() && pod.replicas_given_classes() < pod.count.desired {
            return Self::OutOfQuota { admitted: pod.replicas_given_classes() };
        }
        if counts.lost > 0 {
            return Self::LostWithNode;
        }
        if pod.is_refused_by_platform() && counts.pending > 0 {
            return Self::Pending { pods: counts.pending, is_only_pod: counts.pending == 1 };
        }
        if (has_nodes || pod.without_claims > 0) && counts.pending > 0 {
            if facts.may_fit_after_all(pod) {
                return Self::MayNotFit;
            }
            let counts =
                PlacementCounts { pending: if has_nodes { counts.pending } else { pod.without_claims }, ..counts };
            return Self::Pending { pods: counts.pending, is_only_pod: counts.placed + counts.pending == 1 };
        }
        if let Some((kind, name)) = missing_class {
            return Self::NeedsClass(*kind, name);
        }
        match rollout.map(|rollout| (rollout.pace, &rollout.obstacle)) {
            Some((_, Some(Obstacle::ReplicasMissing))) => {}
            Some((Pace::Stalls, _)) => return Self::RolloutStalls,
            Some((Pace::Unknown, _)) => return Self::UpdateUnknown,
            _ => {}
        }
        if warnings > 0 {
            return Self::HasWarnings(warnings);
        }
        if facts.updates.get(&workload).is_some_and(|update| update.waits_for_deletion) {
            return Self::UpdateLeavesPods;
        }
        if let Some(rollout) = rollout.filter(|rollout| rollout.occasion == Occasion::Update) {
            if facts.unknowns.doubt(Verdict::Rollout(pod)).is_some() {
                return Self::UpdateUnknown;
            }
            return if rollout.kept_by_partition(pod) > 0 { Self::UpdateLeavesPods } else { Self::UpdateRollsOut };
        }
        if pod.workload.revision.unfinished_rollout.is_some() {
            return Self::RollingOut;
        }
        if counts.gone > 0 {
            return Self::GoneWithNode;
        }
        if pod.deleted > 0 && pod.own_pods() == 0 {
            return Self::Replaced;
        }
        if let Some(idle) = pod.workload.idle {
            return Self::Idle(idle);
        }
        if pod.count.desired == 0 && pod.workload.kind != WorkloadKind::DaemonSet {
            return Self::ScaledToZero;
        }
        if pod.workload.status.finished {
            return Self::Finished;
        }
        if facts.is_bound(pod) {
            return if facts.unknowns.about_start(pod).is_some() { Self::MayFit } else { Self::Bound };
        }
        if !has_nodes && pod.workload.kind == WorkloadKind::DaemonSet {
            return Self::OnEachNode;
        }
        if !has_nodes || counts.placed == 0 || pod.skips_pasted_nodes() {
            return Self::Admitted;
        }
        let verdict = if pod.own_pods() > 0 { Verdict::Fit(pod) } else { Verdict::Placed(pod) };
        if facts.unknowns.doubt(verdict).is_some() {
            return Self::MayFit;
        }
        let is_in_doubt = facts.has_unchecked_placement(pod) || facts.complaints.has_nameless_pending();
        // Pods that were pasted on their nodes have shown that they fit.
        if pod.own_pods() > 0 && is_in_doubt { Self::MayFit } else { Self::Fits }
    }
}
