//! Requests from the busiest replica's usage, and memory limits 20% above that.

use super::resize::{NewAmount, resized};
use super::{Simulation, divide_up, running};
use crate::admission::Pod;
use crate::ids::WorkloadId;
use crate::model::{Detail, Side};
use crate::quantity::{CPU, MEMORY, Quantity};

pub const HEADROOM_PERCENT: i128 = 20;
const MILLICORE_STEP: i128 = 5;
const LEAST_MILLICORES: i128 = 10;
/// Container runtimes refuse to start with much less.
const LEAST_MEBIBYTES: i128 = 16;

pub struct RightSize {
    /// Each with the usage that it comes from.
    pub amounts: Vec<(NewAmount, Quantity)>,
    pub pod: Pod,
    pub replicas: u64,
    /// The CPU and memory requests that all replicas give back. It is negative where they need more.
    pub freed: [Quantity; 2],
}

impl Simulation<'_> {
    /// `None` for a workload that something else makes, or without the usage of any container.
    pub fn right_size(self, workload: WorkloadId) -> Option<RightSize> {
        let pod = self.pod(workload);
        if pod.count.controller.is_some() || pod.workload.meta.detail == Detail::Totals {
            return None;
        }
        let (samples, mut amounts) = (self.samples(workload), Vec::new());
        for (container, spec) in running(pod).filter(|(_, spec)| !spec.is_injected) {
            let peak = |resource| {
                let readings = samples.iter().filter_map(|(holder, sample)| {
                    let (index, _) = running(self.pod(*holder)).find(|(_, other)| other.name == spec.name)?;
                    sample.of_container(index, resource)
                });
                readings.max()
            };
            let new = |side, resource, quantity| NewAmount { container, side, resource, quantity };
            if let Some(usage) = peak(CPU) {
                let rounded = divide_up(usage.milli(), MILLICORE_STEP) * MILLICORE_STEP;
                let request = Quantity::from_milli(rounded.max(LEAST_MILLICORES));
                let limit = spec.resources.positive(Side::Limits, CPU).map_or(request, |limit| limit.quantity);
                amounts.push((new(Side::Requests, CPU, request.min(limit)), usage));
            }
            if let Some(usage) = peak(MEMORY) {
                let request = divide_up(usage.value(), 1 << 20).max(LEAST_MEBIBYTES);
                let limit = divide_up(request.saturating_mul(100 + HEADROOM_PERCENT), 100);
                for (side, mebibytes) in [(Side::Requests, request), (Side::Limits, limit)] {
                    amounts.push((new(side, MEMORY, Quantity::from_bytes(mebibytes.saturating_mul(1 << 20))), usage));
                }
            }
        }
        amounts.first()?;
        let changes: Vec<_> = amounts.iter().map(|(amount, _)| *amount).collect();
        let after = resized(self.scheduler, &self.admission.policies, pod, &changes);
        let replicas = pod.count.desired.max(samples.len() as u64);
        let freed = [CPU, MEMORY].map(|name| (pod.requests.amount(name) - after.requests.amount(name)).times(replicas));
        Some(RightSize { amounts, pod: after, replicas, freed })
    }
}
