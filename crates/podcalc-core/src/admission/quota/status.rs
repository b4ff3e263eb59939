//! Each quota's running total.

use std::collections::BTreeMap;
use std::sync::Arc;

use podcalc_yaml::Span;

use super::usage::{self, Usage};
use crate::admission::{Pod, StatusCause};
use crate::model::{Amount, Counted, Name, ResourceQuota};
use crate::quantity::Quantity;
use crate::release::Features;

#[derive(Debug, Clone)] // OLD NAME
pub struct QuotaStatus {
    pub quota: Arc<ResourceQuota>,
    used: Usage,
}

impl QuotaStatus {
    pub fn used(&self, key: &str) -> Quantity {
        self.used.amount(key)
    }

    /// A quota with scopes covers only pods, so `None` stands for any other object.
    pub(super) fn covers(&self, pod: Option<&Pod>) -> bool {
        self.quota.scopes.iter().all(|scope| pod.is_some_and(|pod| usage::is_in_scope(scope, pod)))
    }

    /// For each key that `usage` is charged to: its bound, the charge, and how many such charges still fit.
    pub(super) fn room<'a>(&'a self, usage: &'a Usage) -> impl Iterator<Item = (&'a Name, &'a Amount, Quantity, u64)> {
        self.quota.hard.iter().filter_map(|(key, hard)| {
            let charge = *usage.get(key).filter(|charge| charge.is_positive())?;
            let times = (hard.quantity - self.used(key)).milli().max(0) / charge.milli();
            Some((key, hard, charge, times.try_into().unwrap_or(u64::MAX)))
        })
    }

    fn exceeded(&self, usage: &Usage, span: Span) -> Option<StatusCause> {
        let over: Vec<_> = self.room(usage).filter(|(.., times)| *times == 0).collect();
        let list = |amount: &dyn Fn(&str, &Amount, Quantity) -> String| {
            over.iter()
                .map(|(key, hard, charge, _)| format!("{key}={}", amount(key, hard, *charge)))
                .collect::<Vec<_>>()
                .join(",")
        };
        let message = format!(
            "exceeded quota: {}, requested: {}, used: {}, limited: {}",
            self.quota.meta.name,
            list(&|_, _, charge| charge.to_string()),
            list(&|key, _, _| self.used(key).to_string()),
            list(&|_, hard, _| hard.stored()),
        );
        Some(StatusCause { policy: Some(over.first()?.1.span), ..StatusCause::new(span, message) })
    }

    fn unspecified(&self, pod: &Pod) -> Option<StatusCause> {
        let lacking = |(key, hard): (&Name, &Amount)| {
            Some(usage::unspecified(pod, key)).filter(|names| !names.is_empty()).map(|names| {
                (format!("{key} for: {}", names.iter().map(|name| &***name).collect::<Vec<_>>().join(",")), hard.span)
            })
        };
        let (parts, spans): (Vec<_>, Vec<_>) = self.quota.hard.iter().filter_map(lacking).unzip();
        let cause = StatusCause::new(
            pod.workload.meta.span,
            format!("failed quota: {}: must specify {}", self.quota.meta.name, parts.join("; ")),
        );
        Some(StatusCause {
            policy: Some(*spans.first()?),
            hint: Some("State them, or add a LimitRange with defaults.".into()),
            ..cause
        })
    }

    fn charge(&mut self, usage: &Usage, times: u64) {
        let tracked = usage.iter().filter(|(key, _)| self.quota.hard.contains(key));
        self.used.add(&tracked.map(|(key, amount)| (key.clone(), *amount)).collect(), times);
        // The total is stored as text between pods, so it takes on the format of its spelling.
        self.used = self.used.iter().map(|(key, amount)| (key.clone(), amount.as_stored())).collect();
    }
}

#[derive(Debug, Clone)] // OLD NAME
pub struct QuotaStatuses {
    pub all: Vec<QuotaStatus>,
    by_namespace: BTreeMap<String, Vec<usize>>,
    pub(super) features: Features,
}

impl QuotaStatuses {
    pub fn new(quotas: &[Arc<ResourceQuota>], features: Features) -> Self {
        let mut by_namespace: BTreeMap<String, Vec<usize>> = BTreeMap::new();
        for (index, quota) in quotas.iter().enumerate() {
            by_namespace.entry(quota.meta.namespace().into()).or_default().push(index);
        }
        let status = |quota: &Arc<ResourceQuota>| {
            let used =
                quota.used.iter().flat_map(|used| used.iter()).map(|(key, amount)| (key.clone(), amount.quantity));
            QuotaStatus { quota: quota.clone(), used: used.collect() }
        };
        Self { all: quotas.iter().map(status).collect(), by_namespace, features }
    }

    fn indexes(&self, namespace: &str) -> impl Iterator<Item = usize> {
        self.by_namespace.get(namespace).into_iter().flatten().copied()
    }

    pub fn of(&self, namespace: &str) -> impl Iterator<Item = &QuotaStatus> {
        self.indexes(namespace).map(|index| &self.all[index])
    }

    fn covering(&self, namespace: &str, pod: Option<&Pod>) -> Vec<usize> {
        self.indexes(namespace).filter(|index| self.all[*index].covers(pod)).collect()
    }

    /// What one replica is charged, and to which quotas: first its claims, then its pod.
    fn charges(&self, pod: &Pod) -> Vec<(usize, Usage)> {
        let mut charges = Vec::new();
        for index in self.covering(pod.workload.namespace(), None) {
            charges.push((index, usage::of_claims(&pod.workload.claims)));
        }
        charges.extend(self.pod_charges(pod));
        charges
    }

    fn pod_charges(&self, pod: &Pod) -> Vec<(usize, Usage)> {
        let covering = self.covering(pod.workload.namespace(), Some(pod));
        covering.into_iter().map(|index| (index, usage::of_pod(pod, &self.features))).collect()
    }

    fn unspecified(&self, pod: &Pod) -> Option<StatusCause> {
        self.covering(pod.workload.namespace(), Some(pod))
            .into_iter()
            .find_map(|index| self.all[index].unspecified(pod))
    }

    fn room(&self, charges: &[(usize, Usage)]) -> u64 {
        charges
            .iter()
            .flat_map(|(index, usage)| self.all[*index].room(usage))
            .map(|(.., times)| times)
            .min()
            .unwrap_or(u64::MAX)
    }

    /// What exists is never refused, and a quota with a status has counted it already.
    fn count_existing(&mut self, charges: Vec<(usize, Usage)>, times: u64) {
        for (index, usage) in charges {
            if self.all[index].quota.used.is_none() {
                self.all[index].charge(&usage, times);
            }
        }
    }

    pub(in crate::admission) fn count_existing_pods(&mut self, pod: &Pod) {
        self.count_existing(self.charges(pod), pod.count.running);
    }

    fn object_charges(&self, object: &Counted) -> Vec<(usize, Usage)> {
        let mut charges: Vec<_> = self
            .covering(object.meta.namespace(), None)
            .into_iter()
            .map(|index| (index, usage::of_object(object)))
            .collect();
        // A status counts its own quota.
        charges.retain(|(index, _)| {
            self.all[*index].quota.used.is_none() || self.all[*index].quota.meta.span != object.meta.span
        });
        charges
    }

    pub(in crate::admission) fn count_existing_object(&mut self, object: &Counted) {
        self.count_existing(self.object_charges(object), 1);
    }

    pub(in crate::admission) fn admit_object(&mut self, object: &Counted) -> Option<StatusCause> {
        let charges = self.object_charges(object);
        let refusal = charges.iter().find_map(|(index, usage)| self.all[*index].exceeded(usage, object.meta.span));
        charges.iter().filter(|_| refusal.is_none()).for_each(|(index, usage)| self.all[*index].charge(usage, 1));
        refusal
    }

    /// Admits as many new replicas as there is room for. A pod that waits for a class is not charged.
    pub(in crate::admission) fn admit_pods(&mut self, pod: &mut Pod) {
        let (wanted, is_first) = (pod.count.new_pods(), pod.count.pasted + pod.count.running == 0);
        if !pod.is_valid || (wanted == 0 && !is_first) {
            return;
        }
        let (charges, unspecified) = (self.charges(pod), self.unspecified(pod));
        let room = if unspecified.is_some() { 0 } else { self.room(&charges) };
        pod.admitted = room.min(wanted);
        if !pod.errors.is_empty() {
            return;
        }
        charges.iter().for_each(|(index, usage)| self.all[*index].charge(usage, pod.admitted));
        let exceeded =
            || charges.iter().find_map(|(index, usage)| self.all[*index].exceeded(usage, pod.workload.meta.span));
        if room == 0 && is_first {
            pod.errors.extend(unspecified.or_else(exceeded));
        } else if room < wanted {
            pod.out_of_quota = unspecified.or_else(exceeded);
        }
    }

    pub(in crate::admission) fn replica_headroom(&self, pod: &Pod) -> Option<u64> {
        self.headroom(pod, &self.charges(pod))
    }

    pub(in crate::admission) fn surge_headroom(&self, pod: &Pod) -> Option<u64> {
        self.headroom(pod, &self.pod_charges(pod))
    }

    fn headroom(&self, pod: &Pod, charges: &[(usize, Usage)]) -> Option<u64> {
        if !pod.is_valid || pod.admitted < pod.count.new_pods() || self.unspecified(pod).is_some() {
            return None;
        }
        let uncharged = if pod.errors.is_empty() { 0 } else { pod.admitted };
        match self.room(charges) {
            u64::MAX => Some(u64::MAX),
            room => Some(room.saturating_sub(uncharged)),
        }
    }

    /// Every bound that one more replica would be charged against, for its claims and its pod.
    pub fn replica_bounds(&self, pod: &Pod) -> Vec<Bound<'_>> {
        self.bounds_of(&self.charges(pod))
    }

    /// Every bound that a surge pod of a rollout would be charged against.
    pub fn surge_bounds(&self, pod: &Pod) -> Vec<Bound<'_>> {
        self.bounds_of(&self.pod_charges(pod))
    }

    // OLD NAME
    pub fn bounds(&self, pod: &Pod) -> Vec<Bound<'_>> {
        self.replica_bounds(pod)
    }

    fn bounds_of(&self, charges: &[(usize, Usage)]) -> Vec<Bound<'_>> {
        let mut bounds = Vec::new();
        for (index, usage) in charges {
            let status = &self.all[*index];
            for (key, hard, charge, room) in status.room(usage) {
                bounds.push(Bound {
                    status,
                    ledger: status, // OLD NAME
                    key: key.clone(),
                    hard: hard.clone(),
                    charge,
                    room,
                });
            }
        }
        bounds
    }
}

pub struct Bound<'a> {
    pub status: &'a QuotaStatus,
    pub ledger: &'a QuotaStatus, // OLD NAME
    pub key: Name,
    pub hard: Amount,
    pub charge: Quantity,
    /// How many more such pods it has room for.
    pub room: u64,
}

impl Bound<'_> {
    /// What it would have to be for this many more pods.
    pub fn needed_for(&self, pods: u64) -> Quantity {
        self.status.used(&self.key) + self.charge.times(pods)
    }
}
