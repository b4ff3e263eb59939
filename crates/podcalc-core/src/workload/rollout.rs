//! How far a rollout goes above and below the desired number of pods.

use crate::model::{Portion, Strategy, Workload, WorkloadKind};

#[derive(Clone, Copy, Debug)]
pub struct Rollout {
    pub max_surge: u64,
    pub max_unavailable: u64,
    /// The surge that is used, since there are never more new pods than desired ones.
    pub extra_pods: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pace {
    Proceeds,
    /// It finishes, with fewer pods at a time than it asked for.
    Crawls,
    Stalls,
}

impl Rollout {
    pub fn of(workload: &Workload, desired: u64) -> Option<Self> {
        let Strategy::RollingUpdate { max_surge, max_unavailable, .. } = workload.strategy.as_ref()? else {
            return Some(Self { max_surge: 0, max_unavailable: desired, extra_pods: 0 });
        };
        let resolve = |portion, rounds_up| match portion {
            Portion::Pods(pods) => u64::from(pods),
            Portion::Percent(percent) if rounds_up => (desired * u64::from(percent)).div_ceil(100),
            Portion::Percent(percent) => desired * u64::from(percent) / 100,
        };
        let max_surge = resolve(*max_surge, true);
        let max_unavailable = match resolve(max_unavailable.value, workload.kind == WorkloadKind::DaemonSet) {
            // A DaemonSet does one or the other.
            _ if workload.kind == WorkloadKind::DaemonSet && max_surge > 0 => 0,
            0 if max_surge == 0 => 1,
            pods => pods,
        };
        Some(Self { max_surge, max_unavailable, extra_pods: max_surge.min(desired) })
    }

    /// `spare` is how many pods beyond the desired number would be admitted, if even those all are.
    pub fn pace(self, spare: Option<u64>) -> Pace {
        match spare {
            Some(spare) if spare >= self.extra_pods => Pace::Proceeds,
            Some(spare) if spare > 0 || self.max_unavailable > 0 => Pace::Crawls,
            _ => Pace::Stalls,
        }
    }
}
