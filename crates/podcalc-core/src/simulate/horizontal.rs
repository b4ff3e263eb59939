//! The HPA's replica calculator: desired = ⌈usage ÷ target × pods⌉, unless that is within tolerance.

use podcalc_yaml::Span;

use super::behavior::Controller;
use super::usage::in_units_of;
use super::{Simulation, running, scaled};
use crate::admission::Pod;
use crate::ids::WorkloadId;
use crate::model::{Autoscaler, Metric, Side, Target};
use crate::pod::{self, PodResourcesOptions, Total};
use crate::quantity::Quantity;
use crate::release::Features;

const DEFAULT_TOLERANCE: f64 = 0.1;
/// Replicas beyond this many more are not tried on the nodes.
pub const MOST_TRIED: u64 = 5000;

/// Why a metric cannot be worked out.
#[derive(Debug)]
pub struct Fault {
    pub message: String,
    pub span: Span,
}

/// What a utilisation target divides by.
pub fn request(pod: &Pod, metric: &Metric) -> Result<Quantity, Vec<Fault>> {
    let resource = &*metric.resource;
    if metric.container.is_none() && pod::has_pod_level(&pod.spec, &[Side::Requests]) {
        let message = format!("missing pod-level request for {resource}");
        let total = Total::of(&pod.spec, Side::Requests, resource, PodResourcesOptions::SPEC).quantity;
        return total.filter(|total| total.is_positive()).ok_or(vec![Fault { message, span: pod.spec.span }]);
    }
    let is_counted = |name| metric.container.as_ref().is_none_or(|wanted| wanted == name);
    let counted: Vec<_> = running(pod).map(|(_, each)| each).filter(|each| is_counted(&each.name)).collect();
    let lacking = counted.iter().filter(|container| !container.resources.requests.contains(resource));
    let mut faults: Vec<_> = lacking
        .map(|each| Fault {
            message: format!("missing request for {resource} in container {}", each.name),
            span: each.span,
        })
        .collect();
    let sum: Quantity = counted.iter().map(|container| container.resources.quantity(Side::Requests, resource)).sum();
    if faults.is_empty() && !sum.is_positive() {
        let message = match &metric.container {
            Some(name) if counted.is_empty() => format!("container {name} not found"),
            _ => format!("the request for {resource} is 0"),
        };
        faults.push(Fault { message, span: metric.span });
    }
    if faults.is_empty() { Ok(sum) } else { Err(faults) }
}

/// The pods that a decision is made from.
#[derive(Clone, Copy, Debug, Default)]
pub struct Reading {
    /// Of the ready pods together, in thousandths.
    pub usage: i128,
    pub ready: u64,
    pub unready: u64,
    /// Ready, but without a metric.
    pub missing: u64,
}

/// One metric, ready to calculate with.
#[derive(Clone, Copy, Debug)]
pub struct Calculator {
    target: Target,
    request: i128,
    /// Down, and up.
    pub tolerance: [f64; 2],
    compares_bounds: bool,
}

impl Calculator {
    fn new(target: Target, request: Quantity, autoscaler: &Autoscaler, features: &Features) -> Self {
        let behavior = autoscaler.behavior.as_ref().filter(|_| features.hpa_configurable_tolerance);
        let tolerance = [behavior.map(|it| &it.down), behavior.map(|it| &it.up)].map(|rules| {
            let own = rules.and_then(|rules| rules.tolerance.as_ref());
            own.map_or(DEFAULT_TOLERANCE, |amount| amount.quantity.milli().max(0) as f64 / 1000.0)
        });
        Self { target, request: request.milli(), tolerance, compares_bounds: features.hpa_tolerance_is_a_range }
    }

    /// What one pod uses at the target, in thousandths.
    pub fn at_target(self) -> i128 {
        match self.target {
            Target::Utilization(percent) => scaled(self.request, percent.into(), 100),
            Target::AverageValue(value) => value.milli(),
        }
    }

    /// A whole percentage of the request or a mean in thousandths, and its ratio to the target.
    pub fn level(self, usage: i128, pods: u64) -> (i128, f64) {
        let (level, target) = match self.target {
            Target::Utilization(percent) => {
                (scaled(usage, 100, self.request.saturating_mul(pods.into())), percent.into())
            }
            Target::AverageValue(value) => (scaled(usage, 1, pods.into()), value.milli()),
        };
        (level, level as f64 / target as f64)
    }

    pub fn is_within(self, ratio: f64) -> bool {
        let [down, up] = self.tolerance;
        if self.compares_bounds { (1.0 - down..=1.0 + up).contains(&ratio) } else { (1.0 - ratio).abs() <= up }
    }

    pub fn propose(self, reading: Reading) -> u64 {
        let Reading { mut usage, ready, unready, missing } = reading;
        let current = ready + unready + missing;
        let (_, ratio) = self.level(usage, ready);
        let counts_unready = unready > 0 && ratio > 1.0;
        if ready == 0 || (missing == 0 && !counts_unready) {
            return if ready == 0 || self.is_within(ratio) { current } else { (ratio * ready as f64).ceil() as u64 };
        }
        // Pods without a metric are given the value that damps the change.
        if ratio < 1.0 {
            let stand_in = match self.target {
                Target::Utilization(percent) => scaled(self.request, percent.max(100).into(), 100),
                Target::AverageValue(value) => value.milli(),
            };
            usage = usage.saturating_add(stand_in.saturating_mul(missing.into()));
        }
        let pods = ready + if ratio == 1.0 { 0 } else { missing } + if counts_unready { unready } else { 0 };
        let (_, damped) = self.level(usage, pods);
        let replicas = (damped * pods as f64).ceil() as u64;
        let reverses = (ratio < 1.0 && damped > 1.0) || (ratio > 1.0 && damped < 1.0);
        let contradicts = (damped < 1.0 && replicas > current) || (damped > 1.0 && replicas < current);
        if self.is_within(damped) || reverses || contradicts { current } else { replicas }
    }

    /// The least usage of each pod, in steps of `unit`, at which it asks for at least `wanted` replicas.
    /// `None` if no usage that a metric can hold is enough.
    fn least_usage(self, pods: u64, wanted: u64, unit: i128) -> Option<i128> {
        const BEYOND_ANY_METRIC: i128 = i64::MAX as i128;
        let (mut low, mut high) = (0, BEYOND_ANY_METRIC);
        while low < high {
            let middle = low + (high - low) / 2;
            let usage = (middle * unit).saturating_mul(pods.into());
            if self.propose(Reading { usage, ready: pods, ..Reading::default() }) >= wanted {
                high = middle;
            } else {
                low = middle + 1;
            }
        }
        (low < BEYOND_ANY_METRIC).then_some(low * unit)
    }
}

pub struct Working {
    pub calculator: Calculator,
    /// `None` for an `averageValue`, which needs no request.
    pub request: Option<Quantity>,
    /// The usage of each pod from which it scales up, and below which it scales down. `None` if out of reach.
    pub up_from: Option<Quantity>,
    pub down_below: Option<Quantity>,
    /// With the replicas that it asks for.
    pub reading: Option<(Reading, u64)>,
}

pub struct Horizontal<'a> {
    pub autoscaler: &'a Autoscaler,
    pub current: u64,
    /// Those on resources. No other can be worked out from a manifest.
    pub metrics: Vec<(&'a Metric, Result<Working, Vec<Fault>>)>,
    /// Within `minReplicas` and `maxReplicas`. `None` without usage.
    pub desired: Option<u64>,
    /// As far as its behaviour lets it go in one step, once any stabilisation window has passed.
    pub next: Option<u64>,
    /// The replicas that the quota and the nodes hold, up to `maxReplicas`.
    pub quota_holds: Option<u64>,
    pub nodes_hold: Option<u64>,
}

impl<'a> Simulation<'a> {
    pub fn horizontal(self, workload: WorkloadId) -> Option<Horizontal<'a>> {
        let pod = self.pod(workload);
        let autoscaler = &*self.scheduler.inventory.autoscalers[pod.count.autoscaler?];
        let (least, most) = (u64::from(autoscaler.min_replicas), u64::from(autoscaler.max_replicas.value));
        let pasted = self.samples(workload).iter().filter(|(_, sample)| sample.name.is_some()).count() as u64;
        // A manifest under an HPA often leaves `replicas` out, and then its readings or its minimum say more.
        let current = if pod.count.desired == 0 { 0 } else { pod.count.desired.max(pasted).max(least) };
        let metrics: Vec<_> = (autoscaler.metrics.iter())
            .filter_map(|metric| Some((metric, self.metric(workload, autoscaler, metric, metric.target?, current))))
            .collect();

        let proposals: Vec<u64> = metrics.iter().filter_map(|(_, it)| Some(it.as_ref().ok()?.reading?.1)).collect();
        // While any metric fails, the others may scale it up but not down.
        let floor = if metrics.iter().any(|(_, working)| working.is_err()) { current } else { 0 };
        let proposal = proposals.into_iter().max().map(|proposal| proposal.max(floor)).filter(|_| current > 0);
        let placed = self.placement.after.len();
        Some(Horizontal {
            autoscaler,
            current,
            metrics,
            desired: proposal.map(|proposal| proposal.clamp(least, most)),
            next: proposal.map(|proposal| Controller::new(autoscaler).step(0, current, proposal)),
            quota_holds: match pod.spare {
                _ if pod.out_of_quota.is_some() => Some(pod.admitted_replicas().min(most)),
                spare => spare
                    .filter(|spare| *spare < u64::MAX)
                    .map(|spare| pod.count.desired.saturating_add(spare).min(most)),
            },
            nodes_hold: (placed > 0).then(|| self.slots(workload, most)),
        })
    }

    /// How many replicas the nodes hold beside everything else, up to `most`.
    fn slots(self, workload: WorkloadId, most: u64) -> u64 {
        let placed = (self.pod(workload).count.pasted + self.placement.placement_counts[workload].placed).min(most);
        let more = (most - placed).min(MOST_TRIED);
        placed + self.scheduler.place_replicas(workload, more, &mut self.placement.after.clone())
    }

    fn metric(
        self,
        workload: WorkloadId,
        autoscaler: &Autoscaler,
        metric: &Metric,
        target: Target,
        current: u64,
    ) -> Result<Working, Vec<Fault>> {
        let resource = &*metric.resource;
        let needs_request = matches!(target, Target::Utilization(_));
        let request = needs_request.then(|| request(self.pod(workload), metric)).transpose()?;
        let calculator = Calculator::new(target, request.unwrap_or_default(), autoscaler, self.scheduler.features);
        let mut reading = Reading::default();
        for (holder, sample) in self.samples(workload).iter().filter(|(_, sample)| sample.has(resource)) {
            let pod = self.pod(*holder);
            let usage = match &metric.container {
                None => Some(sample.total(pod, resource)),
                Some(name) => (running(pod).find(|(_, container)| container.name == *name))
                    .and_then(|(index, _)| sample.of_container(index, resource)),
            };
            let pods = if sample.name.is_some() { 1 } else { current };
            reading.usage = reading.usage.saturating_add(usage.unwrap_or_default().times(pods).milli());
            reading.ready += if usage.is_some() { pods } else { 0 };
        }
        reading.missing = current.saturating_sub(reading.ready);
        let (pods, unit) = (current.max(1), if resource == crate::quantity::CPU { 1 } else { 1000 });
        Ok(Working {
            calculator,
            request,
            up_from: calculator.least_usage(pods, pods + 1, unit).map(|usage| in_units_of(resource, usage)),
            down_below: calculator.least_usage(pods, pods, unit).map(|usage| in_units_of(resource, usage)),
            reading: (reading.ready > 0).then(|| (reading, calculator.propose(reading))),
        })
    }
}
