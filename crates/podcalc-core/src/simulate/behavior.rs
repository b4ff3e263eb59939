//! How fast an HPA may move: its stabilisation windows and its rate limits. Times are seconds from the start.

use crate::model::{Autoscaler, Behavior, ScalingRules, SelectPolicy};

/// The default of `--horizontal-pod-autoscaler-downscale-stabilization`.
const DEFAULT_SCALE_DOWN_WINDOW_SECONDS: u32 = 300;
/// Without `behavior`, one step may double the replicas, or reach four.
const SCALE_UP_LIMIT_FACTOR: u64 = 2;
const SCALE_UP_LIMIT_MINIMUM: u64 = 4;

pub fn scale_up_window_seconds(autoscaler: &Autoscaler) -> u32 {
    autoscaler.behavior.as_ref().map_or(0, |behavior| behavior.up.window_seconds)
}

pub fn scale_down_window_seconds(autoscaler: &Autoscaler) -> u32 {
    autoscaler.behavior.as_ref().map_or(DEFAULT_SCALE_DOWN_WINDOW_SECONDS, |behavior| behavior.down.window_seconds)
}

/// One run of the controller's loop.
struct PastSync {
    time: u64,
    recommendation: u64,
    /// The replicas that it added. It is negative if it removed some.
    change: i64,
}

/// An HPA, with what it has recommended and done so far.
pub struct HorizontalController<'a> {
    autoscaler: &'a Autoscaler,
    history: Vec<PastSync>,
}

impl<'a> HorizontalController<'a> {
    pub fn new(autoscaler: &'a Autoscaler) -> Self {
        Self { autoscaler, history: Vec::new() }
    }

    /// Runs the loop once, with what the metrics recommend, and returns the replicas that it sets.
    pub fn sync(&mut self, now: u64, current: u64, recommendation: u64) -> u64 {
        let autoscaler = self.autoscaler;
        let limited = match &autoscaler.behavior {
            Some(behavior) => {
                let stabilized = self.stabilize_recommendation_with_behaviors(now, current, recommendation);
                self.convert_desired_replicas_with_behavior_rate(behavior, now, current, stabilized)
            }
            None => self.stabilize_recommendation(now, recommendation).min(calculate_scale_up_limit(current)),
        };
        let replicas = limited.clamp(autoscaler.min_replicas.into(), autoscaler.max_replicas.value.into());
        self.history.push(PastSync { time: now, recommendation, change: replicas as i64 - current as i64 });
        replicas
    }

    fn recent_syncs(&self, now: u64, seconds: u32) -> impl Iterator<Item = &PastSync> {
        self.history.iter().filter(move |sync| now - sync.time < u64::from(seconds))
    }

    /// The highest recommendation in the scale-down window.
    ///
    /// Upstream: `pkg/controller/podautoscaler/horizontal.go`
    #[doc(alias = "stabilizeRecommendation")]
    fn stabilize_recommendation(&self, now: u64, recommendation: u64) -> u64 {
        let mut highest = recommendation;
        for sync in self.recent_syncs(now, scale_down_window_seconds(self.autoscaler)) {
            highest = highest.max(sync.recommendation);
        }
        highest
    }

    /// The HPA moves only as far as every recommendation in the window for that direction agrees.
    ///
    /// Upstream: `pkg/controller/podautoscaler/horizontal.go`
    #[doc(alias = "stabilizeRecommendationWithBehaviors")]
    fn stabilize_recommendation_with_behaviors(&self, now: u64, current: u64, recommendation: u64) -> u64 {
        let mut lowest = recommendation;
        for sync in self.recent_syncs(now, scale_up_window_seconds(self.autoscaler)) {
            lowest = lowest.min(sync.recommendation);
        }
        let highest = self.stabilize_recommendation(now, recommendation);
        current.max(lowest).min(highest)
    }

    /// A rate limit can slow a move, but never turns it around.
    ///
    /// Upstream: `pkg/controller/podautoscaler/horizontal.go`
    #[doc(alias = "convertDesiredReplicasWithBehaviorRate")]
    fn convert_desired_replicas_with_behavior_rate(
        &self,
        behavior: &Behavior,
        now: u64,
        current: u64,
        desired: u64,
    ) -> u64 {
        if desired > current {
            let most = self.calculate_scale_up_limit_with_scaling_rules(&behavior.up, now, current);
            return desired.min(most.max(current));
        }
        let least = self.calculate_scale_down_limit_with_behaviors(&behavior.down, now, current);
        desired.max(least.min(current))
    }

    /// The most replicas that the `scaleUp` policies allow now.
    ///
    /// Upstream: `pkg/controller/podautoscaler/horizontal.go`
    #[doc(alias = "calculateScaleUpLimitWithScalingRules")]
    fn calculate_scale_up_limit_with_scaling_rules(&self, rules: &ScalingRules, now: u64, current: u64) -> u64 {
        let limits = rules.policies.iter().map(|policy| {
            let start = self.period_start_replicas(now, policy.period_seconds, current);
            if policy.is_percent {
                return (start as f64 * (1.0 + f64::from(policy.value) / 100.0)).ceil() as i64;
            }
            start + i64::from(policy.value)
        });
        let limit = match rules.select {
            SelectPolicy::Max => limits.max(),
            SelectPolicy::Min => limits.min(),
            SelectPolicy::Disabled => None,
        };
        limit.map_or(current, |replicas| replicas.max(0) as u64)
    }

    /// The fewest replicas that the `scaleDown` policies allow now.
    ///
    /// Upstream: `pkg/controller/podautoscaler/horizontal.go`
    #[doc(alias = "calculateScaleDownLimitWithBehaviors")]
    fn calculate_scale_down_limit_with_behaviors(&self, rules: &ScalingRules, now: u64, current: u64) -> u64 {
        let limits = rules.policies.iter().map(|policy| {
            let start = self.period_start_replicas(now, policy.period_seconds, current);
            if policy.is_percent {
                return (start as f64 * (1.0 - f64::from(policy.value) / 100.0)) as i64;
            }
            start - i64::from(policy.value)
        });
        // `selectPolicy` speaks of the size of the change, so `Max` picks the fewest replicas.
        let limit = match rules.select {
            SelectPolicy::Max => limits.min(),
            SelectPolicy::Min => limits.max(),
            SelectPolicy::Disabled => None,
        };
        limit.map_or(current, |replicas| replicas.max(0) as u64)
    }

    /// The replicas that there were when a policy's period began.
    fn period_start_replicas(&self, now: u64, period_seconds: u32, current: u64) -> i64 {
        let change: i64 = self.recent_syncs(now, period_seconds).map(|sync| sync.change).sum();
        current as i64 - change
    }
}

/// The most replicas that an HPA without `behavior` sets in one step.
///
/// Upstream: `pkg/controller/podautoscaler/horizontal.go`
#[doc(alias = "calculateScaleUpLimit")]
fn calculate_scale_up_limit(current: u64) -> u64 {
    (SCALE_UP_LIMIT_FACTOR * current).max(SCALE_UP_LIMIT_MINIMUM)
}
