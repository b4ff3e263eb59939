//! What a HorizontalPodAutoscaler does now, with the usage that is known.

use super::Simulation;
use super::behavior::{HorizontalController, scale_down_window_seconds, scale_up_window_seconds};
use super::pod_usage::PodUsage;
use super::replica_calculator::{MetricError, PodGroups, ReplicaCalculator, UsageRatio, calculate_pod_requests};
use crate::admission::Pod;
use crate::ids::WorkloadId;
use crate::model::{Autoscaler, Metric, Target};
use crate::pod::Totals;
use crate::quantity::Quantity;

pub struct Horizontal<'a> {
    pub workload: WorkloadId,
    pub autoscaler: &'a Autoscaler,
    pub current_replicas: u64,
    /// The metrics on resources. No other kind can be worked out from a manifest.
    pub metrics: Vec<ResourceMetric<'a>>,
    /// `None` without usage.
    pub decision: Option<Decision>,
}

#[derive(Clone, Copy, Debug)]
pub struct Decision {
    /// What the metrics ask for, within `minReplicas` and `maxReplicas`.
    pub desired_replicas: u64,
    /// As far as its behaviour lets it go in one step, once any stabilisation window has passed.
    pub next_replicas: u64,
}

#[derive(Clone, Copy, Debug)]
pub enum HorizontalVerdict {
    /// An HPA does nothing to a workload with no replicas.
    ScaledToZero,
    /// The replicas are outside its range, so it sets them to this bound at once, without reading a metric.
    OutOfRange {
        bound: u64,
    },
    MetricFails,
    NoResourceMetric,
    NoUsage,
    /// Every metric was worked out, and the replicas stay as they are.
    Stays,
    /// The metrics that were worked out ask for no more replicas, but the HPA has other metrics too.
    StaysByKnownMetrics {
        known: usize,
    },
    Scales {
        decision: Decision,
        /// How long the recommendation must hold first.
        window_seconds: u32,
    },
}

impl<'a> Horizontal<'a> {
    /// `None` if no HPA targets the workload.
    pub fn new(simulation: Simulation<'a>, workload: WorkloadId) -> Option<Self> {
        let pod = simulation.pod(workload);
        let autoscaler = &*simulation.scheduler.inventory.autoscalers[pod.count.autoscaler?];
        let replicas = PodUsage::of_replicas(simulation, workload);
        let current_replicas = current_replicas(pod, autoscaler, &replicas);
        let mut horizontal = Self { workload, autoscaler, current_replicas, metrics: Vec::new(), decision: None };
        for spec in &autoscaler.metrics {
            let Some(target) = spec.target else { continue };
            let status = MetricStatus::new(simulation, &horizontal, spec, target, &replicas);
            horizontal.metrics.push(ResourceMetric { spec, status });
        }
        horizontal.decision = horizontal.decide();
        Some(horizontal)
    }

    pub fn verdict(&self) -> HorizontalVerdict {
        if self.current_replicas == 0 {
            return HorizontalVerdict::ScaledToZero;
        }
        if let Some(bound) = self.exceeded_bound() {
            return HorizontalVerdict::OutOfRange { bound };
        }
        let Some(decision) = self.decision else {
            return self.verdict_without_decision();
        };
        if decision.desired_replicas > self.current_replicas {
            return HorizontalVerdict::Scales { decision, window_seconds: scale_up_window_seconds(self.autoscaler) };
        }
        if decision.desired_replicas < self.current_replicas {
            return HorizontalVerdict::Scales { decision, window_seconds: scale_down_window_seconds(self.autoscaler) };
        }
        if self.has_unknown_metric() {
            return HorizontalVerdict::StaysByKnownMetrics { known: self.known_metrics() };
        }
        HorizontalVerdict::Stays
    }

    fn known_metrics(&self) -> usize {
        self.metrics.iter().filter_map(ResourceMetric::proposal).count()
    }

    /// Some metric fails, has no reading, or is not on a resource. It could ask for any number of replicas.
    pub fn has_unknown_metric(&self) -> bool {
        self.known_metrics() < self.autoscaler.metrics.len()
    }

    /// KEDA itself scales between 0 and 1, and the HPA that it makes never goes below 1.
    fn within_range(&self, replicas: u64) -> u64 {
        replicas.min(self.autoscaler.max_replicas.value.into()).max(self.autoscaler.min_replicas.max(1).into())
    }

    /// Upstream: `pkg/controller/podautoscaler/horizontal.go`
    #[doc(alias = "reconcileAutoscaler")]
    fn exceeded_bound(&self) -> Option<u64> {
        let bound = self.within_range(self.current_replicas);
        if bound == self.current_replicas { None } else { Some(bound) }
    }

    fn verdict_without_decision(&self) -> HorizontalVerdict {
        if self.has_failing_metric() {
            return HorizontalVerdict::MetricFails;
        }
        if self.metrics.is_empty() {
            return HorizontalVerdict::NoResourceMetric;
        }
        HorizontalVerdict::NoUsage
    }

    /// What the utilisation targets divide by. Where two metrics are on one resource, the first one's is given.
    pub fn request_per_pod(&self) -> Totals {
        self.metrics.iter().rev().filter_map(|metric| Some((metric.spec.resource.clone(), metric.request()?))).collect()
    }

    pub fn has_failing_metric(&self) -> bool {
        self.metrics.iter().any(|metric| metric.status.is_err())
    }

    /// The metric that asks for the most replicas wins.
    ///
    /// Upstream: `pkg/controller/podautoscaler/horizontal.go`
    #[doc(alias = "computeReplicasForMetrics")]
    fn compute_replicas_for_metrics(&self) -> Option<u64> {
        let proposal = self.metrics.iter().filter_map(ResourceMetric::proposal).max()?;
        // While any metric fails, the others may scale the workload up but not down. One that only podcalc cannot
        // work out is treated alike, because it may be what holds the replicas up.
        if self.has_unknown_metric() {
            return Some(proposal.max(self.current_replicas));
        }
        Some(proposal)
    }

    fn decide(&self) -> Option<Decision> {
        if self.current_replicas == 0 {
            return None;
        }
        if let Some(bound) = self.exceeded_bound() {
            return Some(Decision { desired_replicas: bound, next_replicas: bound });
        }
        let desired_replicas = self.within_range(self.compute_replicas_for_metrics()?);
        let next_replicas = HorizontalController::new(self.autoscaler).sync(0, self.current_replicas, desired_replicas);
        Some(Decision { desired_replicas, next_replicas })
    }
}

/// A manifest under an HPA often leaves `replicas` out, and then its readings or its minimum say more.
fn current_replicas(pod: &Pod, autoscaler: &Autoscaler, replicas: &[PodUsage<'_>]) -> u64 {
    if pod.count.desired == 0 {
        return 0;
    }
    let stated = u64::from(pod.workload.replicas);
    if pod.workload.meta.live && stated > 0 {
        return stated;
    }
    let read = replicas.iter().filter(|replica| replica.is_pasted()).count() as u64;
    pod.count.desired.max(stated).max(read.min(autoscaler.max_replicas.value.into()))
}

pub struct ResourceMetric<'a> {
    pub spec: &'a Metric,
    pub status: Result<MetricStatus, Vec<MetricError>>,
}

impl ResourceMetric<'_> {
    fn request(&self) -> Option<Quantity> {
        self.status.as_ref().ok()?.request
    }

    fn proposal(&self) -> Option<u64> {
        Some(self.status.as_ref().ok()?.current?.proposal)
    }
}

/// A metric that the controller can work out.
pub struct MetricStatus {
    pub(super) calculator: ReplicaCalculator,
    /// The request of one pod. `None` for an `averageValue`, which needs none.
    pub request: Option<Quantity>,
    /// The usage of each pod from which the HPA scales up. `None` if no real usage is that high.
    pub scales_up_from: Option<Quantity>,
    /// The usage of each pod below which the HPA scales down. `None` if every real usage is below it.
    pub scales_down_below: Option<Quantity>,
    /// `None` without usage.
    pub current: Option<CurrentUsage>,
}

/// The usage of the pods against the target of one metric.
#[derive(Clone, Copy, Debug)]
pub struct CurrentUsage {
    pub pods: PodGroups,
    pub usage: UsageRatio,
    pub is_within_tolerance: bool,
    /// The replicas that the metric asks for.
    pub proposal: u64,
}

impl MetricStatus {
    fn new(
        simulation: Simulation<'_>,
        horizontal: &Horizontal<'_>,
        metric: &Metric,
        target: Target,
        replicas: &[PodUsage<'_>],
    ) -> Result<Self, Vec<MetricError>> {
        let request = match target {
            Target::Utilization(_) => Some(calculate_pod_requests(simulation.pod(horizontal.workload), metric)?),
            Target::AverageValue(_) => None,
        };
        let features = simulation.scheduler.features;
        let calculator = ReplicaCalculator::new(target, request.unwrap_or_default(), horizontal.autoscaler, features);
        let pods = horizontal.current_replicas.max(1);
        let pending = simulation.pod(horizontal.workload).count.pasted_pending;
        Ok(Self {
            calculator,
            request,
            scales_up_from: calculator.least_usage_for(pods + 1, pods, &metric.resource),
            scales_down_below: calculator.least_usage_for(pods, pods, &metric.resource),
            current: CurrentUsage::new(calculator, group_pods(metric, replicas, horizontal.current_replicas, pending)),
        })
    }

    /// What one pod uses when it is exactly at the target.
    pub fn target_usage(&self) -> Quantity {
        Quantity::from_milli(self.calculator.target_usage_milli())
    }
}

impl CurrentUsage {
    fn new(calculator: ReplicaCalculator, pods: PodGroups) -> Option<Self> {
        if pods.ready == 0 {
            return None;
        }
        let usage = calculator.usage_ratio(pods.usage_milli, pods.ready);
        let is_within_tolerance = calculator.is_within_tolerance(usage.ratio);
        Some(Self { pods, usage, is_within_tolerance, proposal: calculator.propose(pods) })
    }
}

/// A Pending pod is unready, and one that is being deleted is ignored. Every other pod is taken to be ready.
///
/// Upstream: `pkg/controller/podautoscaler/replica_calculator.go`
#[doc(alias = "groupPods")]
fn group_pods(metric: &Metric, replicas: &[PodUsage<'_>], current_replicas: u64, pending: u64) -> PodGroups {
    let mut groups = PodGroups { unready: pending, ..PodGroups::default() };
    for replica in replicas {
        let workload = &replica.pod.workload;
        if workload.status.is_pending || workload.status.finished || workload.meta.terminating {
            continue;
        }
        let Some(usage) = reading_for(metric, replica) else { continue };
        // Usage that only the scenario gives holds for every replica.
        let pods = if replica.is_pasted() { 1 } else { current_replicas.saturating_sub(pending) };
        groups.usage_milli = groups.usage_milli.saturating_add(usage.times(pods).milli_value());
        groups.ready += pods;
    }
    let seen = groups.ready + groups.unready;
    groups.missing = current_replicas.saturating_sub(seen);
    groups.surplus = seen.saturating_sub(current_replicas);
    groups
}

fn reading_for(metric: &Metric, replica: &PodUsage<'_>) -> Option<Quantity> {
    if !replica.has_reading(&metric.resource) {
        return None;
    }
    match &metric.container {
        Some(name) => replica.container_reading(name, &metric.resource),
        None => Some(replica.total(&metric.resource)),
    }
}
