//! The HPA's replica calculator: it asks for usage ÷ target × pods, rounded up, unless that is within tolerance.

use podcalc_yaml::Span;

use super::amounts::{in_units_of, scaled, smallest_step_milli};
use super::running_containers;
use crate::admission::Pod;
use crate::model::{Autoscaler, Metric, ScalingRules, Side, Target};
use crate::pod::{self, PodResourcesOptions, Total};
use crate::quantity::Quantity;
use crate::release::Features;

/// The default of `--horizontal-pod-autoscaler-tolerance`.
const DEFAULT_TOLERANCE: f64 = 0.1;
/// The controller holds a metric in an `int64`.
const BEYOND_ANY_METRIC: i128 = i64::MAX as i128;

/// Why the controller cannot work out a metric.
#[derive(Debug)]
pub struct MetricError {
    pub message: String,
    pub span: Span,
}

/// The request of one pod, which a utilisation target divides by.
///
/// Upstream: `pkg/controller/podautoscaler/replica_calculator.go`
#[doc(alias = "calculatePodRequests")]
pub fn calculate_pod_requests(pod: &Pod, metric: &Metric) -> Result<Quantity, Vec<MetricError>> {
    if metric.container.is_none() && pod::is_pod_level_requests_set(&pod.spec) {
        return calculate_pod_level_requests(pod, &metric.resource);
    }
    calculate_pod_requests_from_containers(pod, metric)
}

/// Upstream: `pkg/controller/podautoscaler/replica_calculator.go`
#[doc(alias = "calculatePodLevelRequests")]
fn calculate_pod_level_requests(pod: &Pod, resource: &str) -> Result<Quantity, Vec<MetricError>> {
    let request = Total::of(&pod.spec, Side::Requests, resource, PodResourcesOptions::SPEC).or_zero();
    if !request.is_positive() {
        let message = format!("missing pod-level request for {resource}");
        return Err(vec![MetricError { message, span: pod.spec.span }]);
    }
    Ok(request)
}

/// Upstream: `pkg/controller/podautoscaler/replica_calculator.go`
#[doc(alias = "calculatePodRequestsFromContainers")]
fn calculate_pod_requests_from_containers(pod: &Pod, metric: &Metric) -> Result<Quantity, Vec<MetricError>> {
    let resource = &*metric.resource;
    let mut sum = Quantity::ZERO;
    let mut has_container = false;
    let mut errors = Vec::new();
    for (_, container) in running_containers(pod) {
        if metric.container.as_ref().is_some_and(|name| *name != container.name) {
            continue;
        }
        has_container = true;
        match container.resources.requests.get(resource) {
            Some(request) => sum = sum + request.quantity,
            None => {
                let message = format!("missing request for {resource} in container {}", container.name);
                errors.push(MetricError { message, span: container.span });
            }
        }
    }
    if !errors.is_empty() {
        return Err(errors);
    }
    if sum.is_positive() {
        return Ok(sum);
    }
    let message = match &metric.container {
        Some(name) if !has_container => format!("container {name} not found"),
        _ => format!("the request for {resource} is 0"),
    };
    Err(vec![MetricError { message, span: metric.span }])
}

/// The pods that a decision is made from.
#[derive(Clone, Copy, Debug, Default)]
pub struct PodGroups {
    /// What the ready pods use together, in thousandths.
    pub usage_milli: i128,
    /// Pods that are ready and have a metric.
    pub ready: u64,
    pub unready: u64,
    /// Pods that are ready but have no metric.
    pub missing: u64,
    /// How many of all these are beyond the workload's `replicas`, as they are during a rollout.
    pub surplus: u64,
}

/// The pods' usage, in the same terms as the target.
#[derive(Clone, Copy, Debug)]
pub enum Level {
    /// A whole percentage of the request.
    Utilization(i128),
    AverageValue(Quantity),
}

#[derive(Clone, Copy, Debug)]
pub struct UsageRatio {
    pub level: Level,
    /// The level divided by the target.
    pub ratio: f64,
}

/// The percentage is cut to a whole number before it is divided by the target.
///
/// Upstream: `pkg/controller/podautoscaler/metrics/utilization.go`
#[doc(alias = "GetResourceUtilizationRatio")]
fn get_resource_utilization_ratio(usage_milli: i128, requests_milli: i128, target_percent: u32) -> UsageRatio {
    let percent = scaled(usage_milli, 100, requests_milli);
    UsageRatio { level: Level::Utilization(percent), ratio: percent as f64 / f64::from(target_percent) }
}

/// Upstream: `pkg/controller/podautoscaler/metrics/utilization.go`
#[doc(alias = "GetMetricUsageRatio")]
fn get_metric_usage_ratio(usage_milli: i128, pods: u64, target: Quantity) -> UsageRatio {
    let average_milli = scaled(usage_milli, 1, pods.into());
    let level = Level::AverageValue(Quantity::from_milli(average_milli));
    UsageRatio { level, ratio: average_milli as f64 / target.milli_value() as f64 }
}

/// How far the usage ratio may be from 1 before the HPA acts.
#[derive(Clone, Copy, Debug)]
struct Tolerances {
    scale_down: f64,
    scale_up: f64,
    /// Newer releases compare the ratio with two bounds, and older ones compare its distance from 1. In floating
    /// point the two differ at the very edge.
    is_range: bool,
}

impl Tolerances {
    fn new(autoscaler: &Autoscaler, features: &Features) -> Self {
        let is_range = features.hpa_tolerance_is_a_range;
        if let Some(behavior) = &autoscaler.behavior
            && features.hpa_configurable_tolerance
        {
            return Self { scale_down: tolerance_of(&behavior.down), scale_up: tolerance_of(&behavior.up), is_range };
        }
        Self { scale_down: DEFAULT_TOLERANCE, scale_up: DEFAULT_TOLERANCE, is_range }
    }

    /// Upstream: `pkg/controller/podautoscaler/replica_calculator.go`
    #[doc(alias = "isWithin")]
    fn is_within(self, ratio: f64) -> bool {
        if self.is_range {
            return 1.0 - self.scale_down <= ratio && ratio <= 1.0 + self.scale_up;
        }
        (1.0 - ratio).abs() <= self.scale_up
    }
}

fn tolerance_of(rules: &ScalingRules) -> f64 {
    match &rules.tolerance {
        Some(tolerance) => tolerance.quantity.milli_value().max(0) as f64 / 1000.0,
        None => DEFAULT_TOLERANCE,
    }
}

/// The calculator for one metric of one HPA.
#[derive(Clone, Copy, Debug)]
pub(super) struct ReplicaCalculator {
    target: Target,
    /// The request of one pod. It is 0 for an `averageValue`, which needs none.
    request_milli: i128,
    tolerances: Tolerances,
}

impl ReplicaCalculator {
    pub fn new(target: Target, request: Quantity, autoscaler: &Autoscaler, features: &Features) -> Self {
        Self { target, request_milli: request.milli_value(), tolerances: Tolerances::new(autoscaler, features) }
    }

    /// What one pod uses when it is exactly at the target.
    pub fn target_usage_milli(self) -> i128 {
        match self.target {
            Target::Utilization(percent) => scaled(self.request_milli, percent.into(), 100),
            Target::AverageValue(value) => value.milli_value(),
        }
    }

    pub fn usage_ratio(self, usage_milli: i128, pods: u64) -> UsageRatio {
        match self.target {
            Target::Utilization(percent) => {
                get_resource_utilization_ratio(usage_milli, self.request_milli.saturating_mul(pods.into()), percent)
            }
            Target::AverageValue(value) => get_metric_usage_ratio(usage_milli, pods, value),
        }
    }

    pub fn is_within_tolerance(self, ratio: f64) -> bool {
        self.tolerances.is_within(ratio)
    }

    /// The replicas that this metric asks for.
    pub fn propose(self, pods: PodGroups) -> u64 {
        match self.target {
            Target::Utilization(percent) => self.get_resource_replicas(pods, percent),
            Target::AverageValue(value) => self.calc_plain_metric_replicas(pods, value),
        }
    }

    /// On the way down, a pod without a metric counts as using its whole request, or the target if that is more.
    ///
    /// Upstream: `pkg/controller/podautoscaler/replica_calculator.go`
    #[doc(alias = "GetResourceReplicas")]
    fn get_resource_replicas(self, pods: PodGroups, target_percent: u32) -> u64 {
        let fallback_milli = scaled(self.request_milli, target_percent.max(100).into(), 100);
        self.replicas(pods, fallback_milli)
    }

    /// On the way down, a pod without a metric counts as being at the target.
    ///
    /// Upstream: `pkg/controller/podautoscaler/replica_calculator.go`
    #[doc(alias = "calcPlainMetricReplicas")]
    fn calc_plain_metric_replicas(self, pods: PodGroups, target: Quantity) -> u64 {
        self.replicas(pods, target.milli_value())
    }

    /// The steps that both kinds of target share.
    fn replicas(self, pods: PodGroups, fallback_milli: i128) -> u64 {
        let current = pods.ready + pods.unready + pods.missing - pods.surplus;
        if pods.ready == 0 {
            return current;
        }
        let ratio = self.usage_ratio(pods.usage_milli, pods.ready).ratio;
        let scales_up_with_unready = pods.unready > 0 && ratio > 1.0;
        if pods.missing == 0 && !scales_up_with_unready {
            if self.is_within_tolerance(ratio) {
                return current;
            }
            return (ratio * pods.ready as f64).ceil() as u64;
        }

        // The pods without a metric are given the usage that damps the change: much on the way down, none on
        // the way up.
        let mut usage_milli = pods.usage_milli;
        let mut counted = pods.ready;
        if ratio < 1.0 {
            usage_milli = usage_milli.saturating_add(fallback_milli.saturating_mul(pods.missing.into()));
            counted += pods.missing;
        } else if ratio > 1.0 {
            counted += pods.missing + pods.unready;
        }
        let new_ratio = self.usage_ratio(usage_milli, counted).ratio;
        let ratio_reverses = (ratio < 1.0 && new_ratio > 1.0) || (ratio > 1.0 && new_ratio < 1.0);
        if self.is_within_tolerance(new_ratio) || ratio_reverses {
            return current;
        }
        let replicas = (new_ratio * counted as f64).ceil() as u64;
        let goes_against_ratio = (new_ratio < 1.0 && replicas > current) || (new_ratio > 1.0 && replicas < current);
        if goes_against_ratio { current } else { replicas }
    }

    /// The least usage of each of `pods` at which the metric asks for `wanted` replicas or more. It is found by
    /// bisection, so that it has the controller's own rounding. `None` if no usage that a metric holds is enough.
    pub fn least_usage_for(self, wanted: u64, pods: u64, resource: &str) -> Option<Quantity> {
        let step_milli = smallest_step_milli(resource);
        let mut low = 0;
        let mut high = BEYOND_ANY_METRIC;
        while low < high {
            let middle = low + (high - low) / 2;
            let usage_milli = (middle * step_milli).saturating_mul(pods.into());
            if self.propose(PodGroups { usage_milli, ready: pods, ..PodGroups::default() }) >= wanted {
                high = middle;
            } else {
                low = middle + 1;
            }
        }
        if low == BEYOND_ANY_METRIC {
            return None;
        }
        Some(in_units_of(resource, low * step_milli))
    }
}
