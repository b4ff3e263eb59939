//! How fast an HPA may move: its stabilisation windows and its rate limits.

use crate::model::{Autoscaler, ScalingRules, SelectPolicy};

/// `--horizontal-pod-autoscaler-downscale-stabilization`.
const DEFAULT_DOWN_WINDOW: u32 = 300;

pub fn window_seconds(autoscaler: &Autoscaler, is_up: bool) -> u32 {
    match &autoscaler.behavior {
        Some(behavior) => if is_up { &behavior.up } else { &behavior.down }.window_seconds,
        None if is_up => 0,
        None => DEFAULT_DOWN_WINDOW,
    }
}

/// An HPA with its memory of what it has recommended and done, each by the second.
pub struct Controller<'a> {
    autoscaler: &'a Autoscaler,
    recommendations: Vec<(u64, u64)>,
    changes: Vec<(u64, i64)>,
}

impl<'a> Controller<'a> {
    pub fn new(autoscaler: &'a Autoscaler) -> Self {
        Self { autoscaler, recommendations: Vec::new(), changes: Vec::new() }
    }

    /// The replicas that it sets.
    pub fn step(&mut self, now: u64, current: u64, proposal: u64) -> u64 {
        let autoscaler = self.autoscaler;
        let recent = |is_up| {
            let window = u64::from(window_seconds(autoscaler, is_up));
            let within = self.recommendations.iter().filter(move |(time, _)| now - time < window);
            within.map(|(_, replicas)| *replicas)
        };
        let (lowest, highest) = (recent(true).fold(proposal, u64::min), recent(false).fold(proposal, u64::max));
        let stable = current.max(lowest).min(highest);
        let limited = match &autoscaler.behavior {
            None => highest.min((2 * current).max(4)),
            Some(behavior) if stable > current => stable.min(self.bound(&behavior.up, now, current, 1).max(current)),
            Some(behavior) => stable.max(self.bound(&behavior.down, now, current, -1).min(current)),
        };
        let replicas = limited.clamp(autoscaler.min_replicas.into(), autoscaler.max_replicas.value.into());
        self.recommendations.push((now, proposal));
        self.changes.push((now, replicas as i64 - current as i64));
        replicas
    }

    /// The furthest that the policies let it go. `sign` is 1 for up, and -1 for down.
    fn bound(&self, rules: &ScalingRules, now: u64, current: u64, sign: i64) -> u64 {
        let allowed = rules.policies.iter().map(|policy| {
            let recent = self.changes.iter().filter(|(time, _)| now - time < policy.period_seconds.into());
            let start = current as i64 - recent.map(|(_, change)| change).sum::<i64>();
            let grown = start as f64 * (1.0 + sign as f64 * f64::from(policy.value) / 100.0);
            match policy.is_percent {
                true if sign > 0 => grown.ceil() as i64,
                true => grown as i64,
                false => start + sign * i64::from(policy.value),
            }
        });
        let chosen = match rules.select {
            SelectPolicy::Max => allowed.max_by_key(|replicas| replicas.saturating_mul(sign)),
            SelectPolicy::Min => allowed.min_by_key(|replicas| replicas.saturating_mul(sign)),
            SelectPolicy::Disabled => None,
        };
        chosen.map_or(current, |replicas| replicas.max(0) as u64)
    }
}
