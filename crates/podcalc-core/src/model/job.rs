//! How many pods a Job or a CronJob runs.

use super::WorkloadKind;
use super::field::Field;

/// What a Job or a CronJob states about its number of pods.
#[derive(Clone, Copy, Debug, Default)]
pub struct JobSize {
    parallelism: Option<u32>,
    completions: Option<u32>,
    suspend: Option<bool>,
    allows_concurrent_runs: Option<bool>,
}

impl JobSize {
    /// `None` for any other kind.
    pub(super) fn read(spec: Field<'_>, kind: WorkloadKind) -> Option<Self> {
        let of_run = match kind {
            WorkloadKind::Job => Self::of_run(spec),
            WorkloadKind::CronJob => Self::of_run(spec.at("jobTemplate.spec")),
            _ => return None,
        };
        let allows_concurrent_runs = spec.get("concurrencyPolicy").text().map(|policy| policy == "Allow");
        Some(Self { suspend: spec.get("suspend").boolean(), allows_concurrent_runs, ..of_run })
    }

    fn of_run(job_spec: Field<'_>) -> Self {
        let (parallelism, completions) = (job_spec.get("parallelism").count(), job_spec.get("completions").count());
        Self { parallelism, completions, ..Self::default() }
    }

    pub fn patched_with(self, patch: Self) -> Self {
        Self {
            parallelism: patch.parallelism.or(self.parallelism),
            completions: patch.completions.or(self.completions),
            suspend: patch.suspend.or(self.suspend),
            allows_concurrent_runs: patch.allows_concurrent_runs.or(self.allows_concurrent_runs),
        }
    }

    fn parallel_pods(self) -> u32 {
        self.parallelism.unwrap_or(1).min(self.completions.unwrap_or(u32::MAX))
    }

    /// For a Job, that is its only run.
    pub fn pods_of_next_run(self) -> u32 {
        if self.is_suspended() { 0 } else { self.parallel_pods() }
    }

    pub fn is_suspended(self) -> bool {
        self.suspend == Some(true)
    }

    pub fn may_overlap(self, kind: WorkloadKind) -> bool {
        kind == WorkloadKind::CronJob && self.allows_concurrent_runs != Some(false)
    }
}

/// A suspended or finished Job has no pods, and no Job runs more than it has completions left.
///
/// Upstream: `manageJob` in `pkg/controller/job/job_controller.go`.
#[doc(alias = "manageJob")]
pub fn pods_of_job(job: Field<'_>) -> u32 {
    let spec = job.get("spec");
    if spec.get("suspend").is_true() || is_job_finished(job) {
        return 0;
    }
    let succeeded = job.peek_at("status.succeeded").count().unwrap_or(0);
    match spec.get("completions").count() {
        Some(completions) => parallel_pods(spec).min(completions.saturating_sub(succeeded)),
        // The first success ends such a Job, and the pods that run are left to finish.
        None if succeeded > 0 => job.peek_at("status.active").count().unwrap_or(0),
        None => parallel_pods(spec),
    }
}

/// The pods of the runs that a live CronJob's status lists.
pub fn pods_of_active_runs(cron_job: Field<'_>) -> u32 {
    let runs = cron_job.peek_at("status.active").items().count() as u32;
    runs.saturating_mul(parallel_pods(cron_job.at("spec.jobTemplate.spec")))
}

/// Upstream: `pkg/controller/job/util/utils.go`.
#[doc(alias = "IsJobFinished")]
fn is_job_finished(job: Field<'_>) -> bool {
    for condition in job.at("status.conditions").items() {
        let is_final = matches!(condition.get("type").text(), Some("Complete" | "Failed"));
        if is_final && condition.get("status").text() == Some("True") {
            return true;
        }
    }
    false
}

fn parallel_pods(job_spec: Field<'_>) -> u32 {
    JobSize::of_run(job_spec).parallel_pods()
}
