//! One request under a CFS quota. Times are in microseconds, and the request starts with a period.

use super::{Simulation, divide_up, number, scaled};
use crate::cgroup::{self, File};
use crate::ids::{NodeId, WorkloadId};
use crate::quantity::CPU;

#[derive(Clone, Copy, Debug)]
pub struct Bandwidth {
    pub quota: i128,
    pub period: i128,
}

impl Bandwidth {
    pub(super) fn of(files: &[File]) -> Option<Self> {
        let quota = number(files, "cpu.max", 0).or(number(files, "cpu.cfs_quota_us", 0))?;
        let period = number(files, "cpu.max", 1).or(number(files, "cpu.cfs_period_us", 0))?;
        (quota > 0 && period > 0).then_some(Self { quota, period })
    }

    pub fn millicores(self) -> i128 {
        scaled(self.quota, 1000, self.period)
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Throttling {
    pub bandwidth: Bandwidth,
    pub work: i128,
    /// The threads that run at once.
    pub parallel: i128,
    pub throttled_periods: i128,
    /// How long it runs in each of those.
    pub run: i128,
    /// How long it runs after them.
    pub last_run: i128,
    pub latency: i128,
    pub unlimited_latency: i128,
    pub stall: i128,
    /// What `cpu.stat` adds, which sums over CPUs.
    pub throttled_usec: i128,
}

impl Throttling {
    fn new(bandwidth: Bandwidth, work: i128, parallel: i128) -> Self {
        let Bandwidth { quota, period } = bandwidth;
        let can_throttle = quota < parallel.saturating_mul(period);
        let periods = if can_throttle { (divide_up(work, quota) - 1).max(0) } else { 0 };
        let last_run = (work - periods * quota) / parallel;
        let latency = periods.saturating_mul(period).saturating_add(last_run);
        let (unlimited_latency, run) = (work / parallel, quota / parallel);
        let stall = latency - unlimited_latency;
        Self {
            bandwidth,
            work,
            parallel,
            throttled_periods: periods,
            run,
            last_run,
            latency,
            unlimited_latency,
            stall,
            throttled_usec: stall.saturating_mul(parallel),
        }
    }
}

impl Simulation<'_> {
    /// `None` if the container has no quota.
    pub fn throttling(
        self,
        workload: WorkloadId,
        container: usize,
        node: Option<NodeId>,
        threads: u32,
    ) -> Option<Throttling> {
        let (pod, host) = (self.pod(workload), self.host(node));
        let bandwidth = Bandwidth::of(&cgroup::container(&host, pod, &pod.spec.containers[container]))?;
        let cores = host.node.map(|node| node.capacity(CPU).value()).filter(|cores| *cores > 0);
        let parallel = i128::from(threads.max(1)).min(cores.unwrap_or(i128::MAX));
        Some(Throttling::new(bandwidth, i128::from(self.load().work_ms) * 1000, parallel))
    }
}
