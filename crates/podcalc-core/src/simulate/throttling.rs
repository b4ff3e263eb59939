//! One request under a CFS quota. The request starts with a period, and its threads run until the quota is spent.

use podcalc_yaml::Span;

use super::amounts::{divide_up, scaled};
use super::{Simulation, running_containers};
use crate::admission::Pod;
use crate::cgroup::{self, CfsBandwidth};
use crate::ids::{NodeId, WorkloadId};
use crate::model::{Container, Side};
use crate::quantity::{CPU, Quantity};

const MICROS_PER_MILLISECOND: i128 = 1000;
const MICROS_PER_SECOND: i128 = 1_000_000;
const MILLICORES_PER_CPU: i128 = 1000;

pub struct Throttling<'a> {
    pub container: &'a Container,
    /// Its index in the spec.
    pub container_index: usize,
    /// Where the limit is written, on the container or else on the pod.
    pub limit_span: Option<Span>,
    pub bandwidth: CfsBandwidth,
    /// The request's CPU time, over all its threads.
    pub work_micros: i128,
    /// The threads that run at once.
    pub threads: i128,
    pub throttled_periods: i128,
    /// How long the threads take to spend one period's quota.
    pub run_micros: i128,
    /// How long they run after the last throttled period.
    pub last_run_micros: i128,
    pub latency_micros: i128,
    pub unlimited_latency_micros: i128,
}

impl<'a> Throttling<'a> {
    /// One for each running container that has a CPU quota on this node.
    pub fn of_containers(simulation: Simulation<'a>, workload: WorkloadId, node: Option<NodeId>) -> Vec<Self> {
        let pod = simulation.pod(workload);
        let host = simulation.host(node);
        let work_micros = i128::from(simulation.load().work_ms) * MICROS_PER_MILLISECOND;
        let mut threads = i128::from(simulation.load().threads.max(1));
        if let Some(node) = host.node
            && node.capacity(CPU).is_positive()
        {
            threads = threads.min(node.capacity(CPU).value());
        }
        let mut throttlings = Vec::new();
        for (index, container) in running_containers(pod) {
            if let Some(bandwidth) = cgroup::cpu_bandwidth(&cgroup::container(&host, pod, container)) {
                throttlings.push(Self::new(pod, index, bandwidth, work_micros, threads));
            }
        }
        throttlings
    }

    fn new(pod: &'a Pod, container_index: usize, bandwidth: CfsBandwidth, work_micros: i128, threads: i128) -> Self {
        let container = &pod.spec.containers[container_index];
        let throttled_periods = throttled_periods(bandwidth, work_micros, threads);
        let last_run_micros = (work_micros - throttled_periods * bandwidth.quota_micros) / threads;
        Self {
            container,
            container_index,
            limit_span: limit_span(pod, container),
            bandwidth,
            work_micros,
            threads,
            throttled_periods,
            run_micros: bandwidth.quota_micros / threads,
            last_run_micros,
            latency_micros: throttled_periods.saturating_mul(bandwidth.period_micros).saturating_add(last_run_micros),
            unlimited_latency_micros: work_micros / threads,
        }
    }

    pub fn is_throttled(&self) -> bool {
        self.throttled_periods > 0
    }

    /// Whether the threads, if they stayed busy, would spend the quota before the period ends.
    pub fn can_spend_quota(&self) -> bool {
        self.run_micros < self.bandwidth.period_micros
    }

    /// How long the threads wait in each throttled period.
    pub fn wait_micros(&self) -> i128 {
        self.bandwidth.period_micros - self.run_micros
    }

    pub fn stall_micros(&self) -> i128 {
        self.latency_micros - self.unlimited_latency_micros
    }

    /// What `throttled_usec` in `cpu.stat` gains. The kernel adds up the wait of each CPU.
    pub fn counted_micros(&self) -> i128 {
        self.stall_micros().saturating_mul(self.threads)
    }

    pub fn limit(&self) -> Quantity {
        Quantity::from_milli(quota_millicores(self.bandwidth))
    }

    /// The average usage at one such request a second, if that is under the limit.
    pub fn average_under_limit(&self) -> Option<Quantity> {
        let average = Quantity::from_milli(scaled(self.work_micros, MILLICORES_PER_CPU, MICROS_PER_SECOND));
        if average < self.limit() { Some(average) } else { None }
    }
}

/// The CPU that a quota allows on average.
pub(super) fn quota_millicores(bandwidth: CfsBandwidth) -> i128 {
    scaled(bandwidth.quota_micros, MILLICORES_PER_CPU, bandwidth.period_micros)
}

/// Every period that the work needs is throttled but the last, unless the threads are too few to spend a quota.
fn throttled_periods(bandwidth: CfsBandwidth, work_micros: i128, threads: i128) -> i128 {
    if bandwidth.quota_micros >= threads.saturating_mul(bandwidth.period_micros) {
        return 0;
    }
    (divide_up(work_micros, bandwidth.quota_micros) - 1).max(0)
}

fn limit_span(pod: &Pod, container: &Container) -> Option<Span> {
    if let Some(limit) = container.resources.positive(Side::Limits, CPU) {
        return Some(limit.span);
    }
    Some(pod.spec.resources.as_ref()?.positive(Side::Limits, CPU)?.span)
}
