//! A HorizontalPodAutoscaler's `metrics` and `behavior`.

use podcalc_yaml::{Diagnostic, Span, code, markup};

use super::field::Field;
use super::{Amount, Name};
use crate::quantity::{CPU, Quantity};

/// The target of an autoscaler that names no metric, as a percentage of the CPU request.
const DEFAULT_CPU_UTILIZATION: u32 = 80;
const DEFAULT_SCALE_DOWN_WINDOW_SECONDS: u32 = 300;
const FOUR_PODS_AT_A_TIME: ScalingPolicy = ScalingPolicy { is_percent: false, value: 4, period_seconds: 15 };
const ALL_PODS_AT_A_TIME: ScalingPolicy = ScalingPolicy { is_percent: true, value: 100, period_seconds: 15 };

#[derive(Clone, Debug)]
pub struct Metric {
    /// For a metric that is not a resource's, its `type`.
    pub resource: Name,
    pub container: Option<Name>,
    /// `None` for a custom or external metric.
    pub target: Option<Target>,
    /// The `averageValue` with its place and its spelling, if that is the target.
    pub average_value: Option<Amount>,
    pub span: Span,
}

#[derive(Clone, Copy, Debug)]
pub enum Target {
    /// A percentage of the request.
    Utilization(u32),
    AverageValue(Quantity),
}

impl Metric {
    pub(super) fn read_all(spec: Field<'_>) -> Vec<Self> {
        let metrics: Vec<Self> = spec.get("metrics").items().map(Self::read).collect();
        if !metrics.is_empty() {
            return metrics;
        }
        // This is the only target that autoscaling/v1 has.
        let percent = spec.get("targetCPUUtilizationPercentage");
        let target = Target::Utilization(read_utilization(percent).unwrap_or(DEFAULT_CPU_UTILIZATION));
        vec![Self { target: Some(target), ..Self::without_target(CPU.into(), percent.span()) }]
    }

    pub(super) fn without_target(resource: Name, span: Span) -> Self {
        Self { resource, container: None, target: None, average_value: None, span }
    }

    fn read(metric: Field<'_>) -> Self {
        if let Some(source) = metric.get("resource").if_set().or(metric.get("containerResource").if_set()) {
            return Self::read_resource_metric(source);
        }
        let kind = metric.get("type");
        Self::without_target(kind.name_or_empty(), kind.span())
    }

    fn read_resource_metric(source: Field<'_>) -> Self {
        // The second spelling of each is that of autoscaling/v2beta1, which old charts still hold.
        let percent = source.at("target.averageUtilization").if_set().unwrap_or(source.get("targetAverageUtilization"));
        let value = source.at("target.averageValue").if_set().unwrap_or(source.get("targetAverageValue"));
        let span = percent.if_set().unwrap_or(value).span();
        let mut metric = Self::without_target(source.get("name").name_or_empty(), span);
        metric.container = source.get("container").name();

        if let Some(percent) = read_utilization(percent) {
            metric.target = Some(Target::Utilization(percent));
        } else if let Some(amount) = read_average_value(value, &metric.resource) {
            metric.target = Some(Target::AverageValue(amount.quantity));
            metric.average_value = Some(amount);
        } else if !percent.is_set() {
            let hint = markup!["Give it ", code("target.averageUtilization"), " or ", code("target.averageValue"), "."];
            source.report(Diagnostic::warning(source.key_span, "This metric has no target above 0.").hint(hint));
        }
        metric
    }
}

fn read_utilization(field: Field<'_>) -> Option<u32> {
    match field.count()? {
        0 => field.wrong_type("above 0", "Write a percentage."),
        percent => Some(percent),
    }
}

fn read_average_value(field: Field<'_>, resource: &str) -> Option<Amount> {
    Amount::read(field.if_set()?, resource).filter(|amount| amount.quantity.is_positive())
}

#[derive(Clone, Debug)]
pub struct Behavior {
    pub up: ScalingRules,
    pub down: ScalingRules,
}

#[derive(Clone, Debug)]
pub struct ScalingRules {
    pub window_seconds: u32,
    pub select: SelectPolicy,
    pub policies: Vec<ScalingPolicy>,
    pub tolerance: Option<Amount>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum SelectPolicy {
    Max,
    Min,
    Disabled,
}

#[derive(Clone, Copy, Debug)]
pub struct ScalingPolicy {
    pub is_percent: bool,
    pub value: u32,
    pub period_seconds: u32,
}

impl Behavior {
    /// With the API server's defaults, which it applies only to an autoscaler that has a `behavior`.
    pub(super) fn read(behavior: Field<'_>) -> Self {
        Self {
            up: generate_hpa_scale_up_rules(behavior.get("scaleUp")),
            down: generate_hpa_scale_down_rules(behavior.get("scaleDown")),
        }
    }
}

/// Upstream: `pkg/apis/autoscaling/v2/defaults.go`.
#[doc(alias = "GenerateHPAScaleUpRules")]
fn generate_hpa_scale_up_rules(rules: Field<'_>) -> ScalingRules {
    ScalingRules::read(rules, 0, &[FOUR_PODS_AT_A_TIME, ALL_PODS_AT_A_TIME])
}

/// Upstream: `pkg/apis/autoscaling/v2/defaults.go`. It leaves the window to the controller, whose default this is.
#[doc(alias = "GenerateHPAScaleDownRules")]
fn generate_hpa_scale_down_rules(rules: Field<'_>) -> ScalingRules {
    ScalingRules::read(rules, DEFAULT_SCALE_DOWN_WINDOW_SECONDS, &[ALL_PODS_AT_A_TIME])
}

impl ScalingRules {
    fn read(rules: Field<'_>, default_window_seconds: u32, default_policies: &[ScalingPolicy]) -> Self {
        let policies: Vec<_> = rules.get("policies").items().filter_map(ScalingPolicy::read).collect();
        let choices = [("Max", SelectPolicy::Max), ("Min", SelectPolicy::Min), ("Disabled", SelectPolicy::Disabled)];
        Self {
            window_seconds: rules.get("stabilizationWindowSeconds").count().unwrap_or(default_window_seconds),
            select: rules.get("selectPolicy").choice(&choices).unwrap_or(SelectPolicy::Max),
            policies: if policies.is_empty() { default_policies.to_vec() } else { policies },
            tolerance: rules.get("tolerance").if_set().and_then(|tolerance| Amount::read(tolerance, "tolerance")),
        }
    }
}

impl ScalingPolicy {
    fn read(policy: Field<'_>) -> Option<Self> {
        Some(Self {
            is_percent: policy.get("type").choice(&[("Percent", true), ("Pods", false)])?,
            value: policy.get("value").count()?,
            period_seconds: policy.get("periodSeconds").count()?,
        })
    }
}
