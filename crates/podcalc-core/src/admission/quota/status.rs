//! One quota, and how much of it is used.

use std::sync::Arc;

use podcalc_yaml::Span;

use super::evaluator::{enforce_pod_container_constraints, pod_matches_scope_func};
use super::{Bound, Usage};
use crate::admission::{Pod, StatusCause};
use crate::model::ResourceQuota;
use crate::quantity::Quantity;

#[derive(Clone, Debug)]
pub struct QuotaStatus {
    pub quota: Arc<ResourceQuota>,
    used: Usage,
    /// The most that a charge has taken each key to.
    peak: Usage,
}

impl QuotaStatus {
    /// Starts from the quota's `status.used`, if it has one.
    pub(super) fn new(quota: &Arc<ResourceQuota>) -> Self {
        let mut used = Usage::default();
        if let Some(in_status) = &quota.used {
            used = in_status.iter().map(|(key, amount)| (key.clone(), amount.quantity)).collect();
        }
        Self { quota: quota.clone(), used, peak: Usage::default() }
    }

    pub fn used(&self, key: &str) -> Quantity {
        self.used.amount(key)
    }

    /// The quota was pasted with a status, which counts what is in the cluster already.
    pub(super) fn has_live_status(&self) -> bool {
        self.quota.used.is_some()
    }

    /// The part of `usage` that the status has not counted, such as that of a key which a manifest adds to a live quota.
    pub(super) fn not_in_status(&self, usage: &Usage) -> Usage {
        let is_counted = |key: &str| self.quota.used.as_ref().is_some_and(|used| used.contains(key));
        usage.iter().filter(|(key, _)| !is_counted(key)).map(|(key, amount)| (key.clone(), *amount)).collect()
    }

    pub fn covers_pod(&self, pod: &Pod) -> bool {
        self.quota.scopes.iter().all(|scope| pod_matches_scope_func(scope, pod))
    }

    /// A quota with scopes is taken to cover only pods.
    pub(super) fn covers_other_objects(&self) -> bool {
        self.quota.scopes.is_empty()
    }

    /// Each key of `spec.hard` to which `usage` charges anything.
    pub(super) fn bounds<'a>(&'a self, usage: &Usage) -> impl Iterator<Item = Bound<'a>> {
        self.quota.hard.iter().filter_map(|(key, hard)| Bound::new(self, key, hard, usage.amount(key)))
    }

    /// The error if `usage` does not fit once more. `span` is the line of the object that asks.
    pub(super) fn exceeded(&self, usage: &Usage, span: Span) -> Option<StatusCause> {
        let exceeded: Vec<_> = self.bounds(usage).filter(|bound| bound.room == 0).collect();
        let policy = exceeded.first()?.hard.span;
        let message = format!(
            "exceeded quota: {}, requested: {}, used: {}, limited: {}",
            self.quota.meta.name,
            pretty_print(&exceeded, |bound| bound.charge.to_string()),
            pretty_print(&exceeded, |bound| bound.status.used(bound.key).to_string()),
            pretty_print(&exceeded, |bound| bound.hard.stored()),
        );
        Some(StatusCause::new(span, message).with_policy(policy))
    }

    /// The error if some container does not state an amount that this quota tracks.
    ///
    /// Upstream: `podEvaluator.Constraints` in `pkg/quota/v1/evaluator/core/pods.go`.
    #[doc(alias = "Constraints")]
    pub(super) fn constraints(&self, pod: &Pod) -> Option<StatusCause> {
        let mut missing = Vec::new();
        let mut first_key = None;
        for (key, hard) in self.quota.hard.iter() {
            let containers = enforce_pod_container_constraints(&pod.spec, key);
            if !containers.is_empty() {
                missing.push(format!("{key} for: {}", containers.join(",")));
                first_key.get_or_insert(hard.span);
            }
        }
        let policy = first_key?;
        let message = format!("failed quota: {}: must specify {}", self.quota.meta.name, missing.join("; "));
        let hint = "Set these values on each container that is named, or add a LimitRange with defaults.";
        Some(StatusCause::new(pod.workload.meta.span, message).with_policy(policy).with_hint(Some(hint.into())))
    }

    pub(super) fn peak(&self, key: &str) -> Quantity {
        self.peak.amount(key)
    }

    pub(super) fn forget_peak(&mut self) {
        self.peak = Usage::default();
    }

    pub(super) fn release(&mut self, usage: &Usage, times: u64) {
        for (key, amount) in usage.iter().filter(|(key, _)| self.quota.hard.contains(key)) {
            let used = self.used.get_or_insert(key, Quantity::default);
            *used = (*used - amount.times(times)).max(Quantity::ZERO);
        }
    }

    pub(super) fn charge(&mut self, usage: &Usage, times: u64) {
        for (key, amount) in usage.iter() {
            if self.quota.hard.contains(key) {
                let used = self.used.get_or_insert(key, Quantity::default);
                *used = *used + amount.times(times);
                if times > 0 && amount.is_positive() {
                    let peak = self.peak.get_or_insert(key, Quantity::default);
                    *peak = (*peak).max(*used);
                }
            }
        }
        // The API server stores the total as text after each request, and that text decides the next sum's suffix.
        self.used = self.used.iter().map(|(key, amount)| (key.clone(), amount.as_stored())).collect();
    }
}

/// `key=amount,key=amount`.
///
/// Upstream: `k8s.io/apiserver/pkg/admission/plugin/resourcequota/controller.go`.
#[doc(alias = "prettyPrint")]
fn pretty_print(bounds: &[Bound<'_>], amount: fn(&Bound<'_>) -> String) -> String {
    let pairs: Vec<String> = bounds.iter().map(|bound| format!("{}={}", bound.key, amount(bound))).collect();
    pairs.join(",")
}
