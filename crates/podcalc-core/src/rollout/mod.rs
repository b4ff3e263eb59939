//! Steps through a rollout as its controller would, against the quotas and the scheduler together.
//!
//! `update` plays each manifest that replaces a live object, and leaves the cluster as that would. `next` then asks of
//! every other workload how its next rollout would go. Both drive a [`Cluster`] with the controller of the kind.
//!
//! A new pod is taken to become ready as soon as it has a node, and an old pod to go as soon as it is deleted.

mod batches;
mod cluster;
mod daemon_set;
mod deployment;
mod next;
mod old_pods;
mod stateful_set;
mod update;

pub use next::next_rollouts;
pub use update::Update;

use std::collections::BTreeMap;

use podcalc_yaml::{Markup, Span, code, markup};

use crate::admission::quota::{PodCharge, QuotaNeed};
use crate::admission::{Admission, Pod, StatusCause};
use crate::ids::WorkloadId;
use crate::model::{Strategy, WorkloadKind};
use crate::scheduler::{FitError, Placement, Scheduler};
use crate::workload::RolloutBounds;
use cluster::Cluster;

/// Plays each manifest that replaces a live object. Other pods then get the quota and the room that this has freed.
pub fn play_updates(
    cluster: Scheduler<'_>,
    admission: &mut Admission,
    placement: &mut Placement,
) -> BTreeMap<WorkloadId, Update> {
    let scheduler = Scheduler { pods: &admission.pods, ..cluster };
    let updates = update::apply_updates(scheduler, &mut admission.quotas, placement);
    if updates.is_empty() {
        return updates;
    }
    for (workload, update) in &updates {
        update.apply_to(*workload, &mut admission.pods);
    }
    admission.retry_refused_pods(cluster.inventory);
    Scheduler { pods: &admission.pods, ..cluster }.retry_pending(placement);
    updates
}

/// How one rollout goes.
#[derive(Clone, Debug)]
pub struct Rollout {
    pub occasion: Occasion,
    pub bounds: RolloutBounds,
    pub pace: Pace,
    /// What stops a rollout that stalls, or what last held up one that crawls.
    pub obstacle: Option<Obstacle>,
    /// The pods before the rollout, and after each step. A long rollout keeps its first steps and its last one.
    pub steps: Vec<Step>,
    /// False if only the quotas were checked, because the input has no nodes or too many.
    pub are_nodes_checked: bool,
    /// Each of these was tried, by playing the rollout again with that change.
    pub remedies: Remedies,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Occasion {
    /// A future change that leaves the pods' resources and constraints as they are.
    Next,
    /// The input has a manifest whose template differs from that of its live object, or from that of its live pods.
    Update,
    /// The live object's status shows a rollout that has not finished and cannot.
    InProgress,
}

/// From best to worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Pace {
    Proceeds,
    /// It finishes, but with fewer pods at a time than its strategy allows.
    Crawls,
    /// It is too large to step through, or goes on only by preempting other pods.
    Unknown,
    Stalls,
}

#[derive(Clone, Debug)]
pub enum Obstacle {
    /// A quota has no room for the next pod.
    Quota(StatusCause),
    /// The API server refuses the new pod or its template, whatever room there is.
    Refused(StatusCause),
    /// The API server refuses the manifest for something other than its pod's resources. Another finding says what.
    ApplyFails,
    /// A LimitRange refuses the claim of the new pod's ephemeral volume.
    ClaimRefused(StatusCause),
    /// A quota on the number of ReplicaSets has no room for that of the new template.
    ReplicaSetRefused(StatusCause),
    /// No node takes the next pod. The scheduler's error is worked out only for a rollout that stalls.
    Nodes(Option<FitError>),
    /// The next pod gets a node only by evicting pods of lower priority.
    Preemption,
    /// A StatefulSet waits for an old pod that is not ready.
    OldPodNotReady,
    /// The Deployment has `paused: true`.
    Paused,
    /// Some replicas are refused or Pending even without a rollout. Other findings say why.
    ReplicasMissing,
    /// The cluster reports `ProgressDeadlineExceeded`, at this place.
    DeadlineExceeded(Span),
}

/// The workload's pods at one moment.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Step {
    /// 0 is the state before the rollout.
    pub number: u64,
    pub old: u64,
    pub new_running: u64,
    /// Admitted, but without a node.
    pub new_pending: u64,
    /// Asked for by the controller, and refused by the API server.
    pub new_refused: u64,
}

#[derive(Clone, Debug, Default)]
pub struct Remedies {
    /// The keys to raise so that no quota holds the rollout up. Empty if it would stall even then.
    pub raise_quota: Vec<QuotaNeed>,
    /// Where a quota stalls the rollout: the keys that the next pod alone would take beyond their bounds.
    pub next_pod_needs: Vec<QuotaNeed>,
    /// A stalled rollout completes with `maxUnavailable: 1`.
    pub allow_one_unavailable: bool,
    /// An old pod holds a `ReadWriteOncePod` claim that the new one needs, so no further node would help.
    pub is_claim_exclusive: bool,
}

impl Rollout {
    pub fn completes(&self) -> bool {
        self.pace <= Pace::Crawls
    }

    /// Why it does not complete, as the end of a sentence.
    pub fn cause(&self) -> Markup {
        let may_old_pod_go = self.bounds.max_unavailable > 0 || self.occasion == Occasion::InProgress;
        let no_way_out = if may_old_pod_go { "" } else { ", and no old pod may be removed first" };
        match &self.obstacle {
            Some(Obstacle::Quota(_)) => markup!["the quota has no room for a new pod", no_way_out],
            Some(Obstacle::Nodes(error)) => {
                let reasons = error.as_ref().and_then(FitError::filter_summary);
                let reasons = reasons.map(|reasons| markup![" (", code(reasons), ")"]);
                markup!["a new pod fits on no node", reasons, no_way_out]
            }
            Some(Obstacle::Refused(_)) => "the API server refuses the new pod".into(),
            Some(Obstacle::ApplyFails) => "the API server refuses the manifest".into(),
            Some(Obstacle::ClaimRefused(_)) => "a LimitRange refuses the volume claim of a new pod".into(),
            Some(Obstacle::ReplicaSetRefused(_)) => "the quota has no room for a new ReplicaSet".into(),
            Some(Obstacle::Preemption) => "a new pod gets a node only by evicting pods of lower priority".into(),
            Some(Obstacle::OldPodNotReady) => "the StatefulSet waits for an old pod that is not ready".into(),
            Some(Obstacle::Paused) => "the Deployment is paused".into(),
            Some(Obstacle::ReplicasMissing) => "some of its replicas are refused or Pending".into(),
            Some(Obstacle::DeadlineExceeded(_)) => markup!["the cluster reports ", code("ProgressDeadlineExceeded")],
            None => "it has too many steps to simulate".into(),
        }
    }

    /// The pods that a StatefulSet's `partition` leaves with the old template.
    pub fn kept_by_partition(&self, pod: &Pod) -> u64 {
        if self.completes() { pod.count.desired.min(pod.workload.revision.partition.into()) } else { 0 }
    }

    pub fn last_step(&self) -> Step {
        self.steps.last().copied().unwrap_or_default()
    }
}

/// Plays the rollout on `cluster`, which is left as the rollout leaves it.
fn play(cluster: &mut Cluster<'_>, bounds: RolloutBounds, occasion: Occasion) -> Rollout {
    let start = cluster.copy_if_affordable();
    let pace = run_controller(cluster, bounds);
    let remedies = match start {
        Some(start) if pace != Pace::Proceeds => try_remedies(start, bounds, cluster, pace),
        _ => Remedies::default(),
    };
    let obstacle = if pace == Pace::Stalls { cluster.explain_stall() } else { cluster.obstacle.clone() };
    let pace = match (&obstacle, occasion) {
        // The same pods fit before, so the evicted ones get their room back. A changed pod may keep it.
        (Some(Obstacle::Preemption), Occasion::Next) => Pace::Crawls,
        (Some(Obstacle::Preemption), _) => Pace::Unknown,
        _ => pace,
    };
    let obstacle = if cluster.is_cut_short && pace == Pace::Unknown { None } else { obstacle };
    let steps = std::mem::take(&mut cluster.steps);
    Rollout { occasion, bounds, pace, obstacle, steps, are_nodes_checked: cluster.checks_nodes(), remedies }
}

fn run_controller(cluster: &mut Cluster<'_>, bounds: RolloutBounds) -> Pace {
    let workload = &cluster.pod().workload;
    cluster.record_step();
    match (workload.kind, &workload.strategy) {
        (WorkloadKind::StatefulSet, _) => stateful_set::update_stateful_set(cluster),
        (WorkloadKind::DaemonSet, _) if cluster.has_snapshot() => daemon_set::rolling_update(cluster, bounds),
        (_, Some(Strategy::Recreate)) => deployment::rollout_recreate(cluster),
        (_, Some(Strategy::Batches { .. })) => batches::roll_out_in_batches(cluster, bounds),
        _ => deployment::rollout_rolling(cluster, bounds),
    }
    cluster.pace()
}

fn try_remedies(start: Cluster<'_>, bounds: RolloutBounds, played: &Cluster<'_>, pace: Pace) -> Remedies {
    let is_claim_exclusive = pace == Pace::Stalls
        && played.pod().workload.kind == WorkloadKind::Deployment
        && played.shares_exclusive_claim();
    let mut remedies = Remedies { is_claim_exclusive, ..Remedies::default() };
    if pace == Pace::Stalls && bounds.max_unavailable == 0 && played.pod().workload.kind == WorkloadKind::Deployment {
        let bounds = RolloutBounds { max_unavailable: 1, ..bounds };
        remedies.allow_one_unavailable = run_controller(&mut start.clone(), bounds) <= Pace::Crawls;
    }
    if pace == Pace::Stalls && matches!(played.obstacle, Some(Obstacle::Quota(_))) {
        let mut quotas = played.quotas.clone();
        quotas.stop_enforcing();
        quotas.admit_up_to(played.pod(), 1, PodCharge::Pod);
        remedies.next_pod_needs = quotas.needs();
    }
    if played.has_met_quota {
        let mut unbounded = start.without_quota_limits();
        if run_controller(&mut unbounded, bounds) <= Pace::Crawls {
            remedies.raise_quota = unbounded.quota_needs();
        }
    }
    remedies
}
