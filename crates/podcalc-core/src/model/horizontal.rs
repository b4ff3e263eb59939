//! A HorizontalPodAutoscaler's `metrics` and `behavior`.

use podcalc_yaml::{Diagnostic, Span, code, markup};

use super::field::Field;
use super::{Amount, Name};
use crate::quantity::{CPU, Quantity};

#[derive(Clone, Debug)]
pub struct Metric {
    /// For a metric that is not a resource's, its `type`.
    pub resource: Name,
    pub container: Option<Name>,
    /// `None` for a custom or external metric.
    pub target: Option<Target>,
    /// The `averageValue` as it was written, if that is the target.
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
    /// With none written, the target is 80% of the CPU request.
    pub(super) fn read_all(spec: Field<'_>) -> Vec<Self> {
        let metrics: Vec<Self> = spec.get("metrics").items().map(Self::read).collect();
        if !metrics.is_empty() {
            return metrics;
        }
        let of_v1 = spec.get("targetCPUUtilizationPercentage");
        let target = Target::Utilization(utilization(of_v1).unwrap_or(80));
        vec![Self {
            resource: CPU.into(),
            container: None,
            target: Some(target),
            average_value: None,
            span: of_v1.span(),
        }]
    }

    fn read(metric: Field<'_>) -> Self {
        let Some(source) = metric.get("resource").if_set().or(metric.get("containerResource").if_set()) else {
            let kind = metric.get("type");
            return Self {
                resource: kind.name().unwrap_or_default(),
                container: None,
                target: None,
                average_value: None,
                span: kind.span(),
            };
        };
        let resource = source.get("name").name().unwrap_or_default();
        // The second spelling of each is that of autoscaling/v2beta1, which old charts still hold.
        let either = |path, old| source.at(path).if_set().unwrap_or(source.get(old));
        let percent = either("target.averageUtilization", "targetAverageUtilization");
        let value = either("target.averageValue", "targetAverageValue");
        let average = || Amount::read(value.if_set()?, &resource).filter(|amount| amount.quantity.is_positive());
        let target = utilization(percent).map(Target::Utilization);
        let average_value = if target.is_none() { average() } else { None };
        let target = target.or(average_value.as_ref().map(|amount| Target::AverageValue(amount.quantity)));
        if target.is_none() && !percent.is_set() {
            let diagnostic = Diagnostic::warning(source.key_span, "This metric has no target above 0.");
            source.report(diagnostic.hint(markup![
                "Give it ",
                code("target.averageUtilization"),
                " or ",
                code("target.averageValue"),
                "."
            ]));
        }
        let span = percent.if_set().unwrap_or(value).span();
        Self { container: source.get("container").name(), resource, target, average_value, span }
    }
}

fn utilization(field: Field<'_>) -> Option<u32> {
    Some(field.count()?).filter(|percent| *percent > 0).or_else(|| field.wrong_type("above 0", "Write a percentage."))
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
    /// With the API server's defaults, which it applies only if `behavior` is written.
    pub(super) fn read(behavior: Field<'_>) -> Self {
        let each_sync = |is_percent, value| ScalingPolicy { is_percent, value, period_seconds: 15 };
        Self {
            up: ScalingRules::read(behavior.get("scaleUp"), 0, vec![each_sync(false, 4), each_sync(true, 100)]),
            down: ScalingRules::read(behavior.get("scaleDown"), 300, vec![each_sync(true, 100)]),
        }
    }
}

impl ScalingRules {
    fn read(rules: Field<'_>, window_seconds: u32, defaults: Vec<ScalingPolicy>) -> Self {
        let policy = |policy: Field<'_>| {
            Some(ScalingPolicy {
                is_percent: policy.get("type").choice(&[("Percent", true), ("Pods", false)])?,
                value: policy.get("value").count()?,
                period_seconds: policy.get("periodSeconds").count()?,
            })
        };
        let policies: Vec<_> = rules.get("policies").items().filter_map(policy).collect();
        let choices = [("Max", SelectPolicy::Max), ("Min", SelectPolicy::Min), ("Disabled", SelectPolicy::Disabled)];
        Self {
            window_seconds: rules.get("stabilizationWindowSeconds").count().unwrap_or(window_seconds),
            select: rules.get("selectPolicy").choice(&choices).unwrap_or(SelectPolicy::Max),
            policies: if policies.is_empty() { defaults } else { policies },
            tolerance: rules.get("tolerance").if_set().and_then(|tolerance| Amount::read(tolerance, "tolerance")),
        }
    }
}
