//! How a change moves the totals, and the room that is left in each quota and on the nodes.

use podcalc_core::facts::{ClusterResource, DemandKind, Facts, InputTotals, KeyDemand, QuotaUsage};
use podcalc_core::stages::order::Order;
use podcalc_core::stages::quantity::{self, CPU, MEMORY, PODS, Quantity, say};
use podcalc_yaml::{Markup, code, markup, quoted};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TotalChange {
    pub label: Markup,
    pub before: String,
    pub after: String,
    /// Such as `+500m`. Empty if only one side has the figure.
    pub difference: String,
}

struct Total {
    /// The same on both sides.
    key: String,
    label: Markup,
    resource: String,
    amount: Quantity,
    kind: TotalKind,
}

#[derive(Clone, Copy, PartialEq)]
enum TotalKind {
    /// A side that lacks it has none of the resource.
    Sum,
    /// A side that lacks it has no such bound.
    Room,
    /// Room at a peak, which is worth a row only if it runs out.
    PeakRoom,
}

/// Only the figures that differ.
pub(super) fn changes(before: &Facts, after: &Facts) -> Vec<TotalChange> {
    let mut old = totals(before);
    old.order_by(|a, b| a.key.cmp(&b.key));
    let mut is_gone = vec![true; old.len()];
    let mut changes = Vec::new();
    for new in totals(after) {
        let index = old.binary_search_by(|old| old.key.cmp(&new.key)).ok();
        if let Some(index) = index {
            is_gone[index] = false;
        }
        changes.extend(new.change(index.map(|index| old[index].amount), Some(new.amount)));
    }
    for (old, is_gone) in old.iter().zip(is_gone) {
        if is_gone {
            changes.extend(old.change(Some(old.amount), None));
        }
    }
    changes
}

impl Total {
    fn new(label: Markup, resource: &str, amount: Quantity, kind: TotalKind) -> Self {
        Self { key: label.to_string(), label, resource: resource.into(), amount, kind }
    }

    fn change(&self, mut before: Option<Quantity>, mut after: Option<Quantity>) -> Option<TotalChange> {
        if self.kind == TotalKind::Sum {
            before.get_or_insert_default();
            after.get_or_insert_default();
        }
        let runs_out = [before, after].iter().flatten().any(|room| *room < Quantity::ZERO);
        if before == after || (self.kind == TotalKind::PeakRoom && !runs_out) {
            return None;
        }
        let difference = match (before, after) {
            (Some(before), Some(after)) if after > before => self.signed("+", after - before),
            (Some(before), Some(after)) => self.signed("−", before - after),
            _ => String::new(),
        };
        Some(TotalChange { label: self.label.clone(), before: self.said(before), after: self.said(after), difference })
    }

    /// The mark of a rounded amount comes before the sign.
    fn signed(&self, sign: &str, amount: Quantity) -> String {
        let said = say(&self.resource, amount);
        match said.strip_prefix('≈') {
            Some(rounded) => format!("≈ {sign}{rounded}"),
            None => format!("{sign}{said}"),
        }
    }

    fn said(&self, amount: Option<Quantity>) -> String {
        match amount {
            None => "–".into(),
            Some(amount) if amount < Quantity::ZERO => {
                format!("{} short", say(&self.resource, (Quantity::ZERO - amount).in_format(amount.format())))
            }
            Some(amount) => say(&self.resource, amount),
        }
    }
}

fn totals(facts: &Facts) -> Vec<Total> {
    let input = InputTotals::of(facts);
    let pods =
        |label: &str, pods: u64| Total::new(label.into(), PODS, Quantity::from_units(pods.into()), TotalKind::Sum);
    let mut totals = vec![pods("Admitted pods", input.all.pods), pods("Pending pods", input.pending.unwrap_or(0))];
    for (sums, role) in [(&input.all.requests, " requests"), (&input.all.limits, " limits")] {
        for (resource, sum) in sums.iter() {
            totals.push(Total::new(markup![quantity::title(resource), role], resource, *sum, TotalKind::Sum));
        }
    }
    for status in &facts.admission.quotas.all {
        let meta = &status.quota.meta;
        let name = format!("{}/{}", meta.namespace(), meta.name);
        let usage = QuotaUsage::of(facts, status);
        for key in &usage.keys {
            add_quota_room(&mut totals, &name, key, usage.has_autoscaler);
        }
    }
    if !facts.nodes.is_empty() {
        for resource in [CPU, MEMORY] {
            let sum = ClusterResource::of_all_nodes(facts, resource);
            let label = markup!["Free ", quantity::noun(resource), " on the nodes"];
            totals.push(Total::new(label, resource, sum.allocatable - sum.requested, TotalKind::Room));
        }
    }
    totals
}

fn add_quota_room(totals: &mut Vec<Total>, quota: &str, key: &KeyDemand<'_>, has_autoscaler: bool) {
    for demand in DemandKind::ALL {
        let (when, kind) = match demand {
            DemandKind::Steady => ("", TotalKind::Room),
            DemandKind::RolloutPeak => (", if all workloads roll out at once", TotalKind::PeakRoom),
            DemandKind::Autoscaled if has_autoscaler => (", with autoscalers at their maximum", TotalKind::PeakRoom),
            DemandKind::Autoscaled => continue,
        };
        let label = markup!["Free ", code(key.key), " in the quota ", quoted(quota), when];
        let mut total = Total::new(label, resource_of(key.key), key.hard.quantity - key.demand(demand), kind);
        // The label cuts a long name short.
        total.key += quota;
        totals.push(total);
    }
}

/// The resource in whose unit a quota's key is counted.
pub(super) fn resource_of(key: &str) -> &str {
    if key.ends_with("requests.storage") {
        return MEMORY;
    }
    key.strip_prefix("requests.").or(key.strip_prefix("limits.")).unwrap_or(key)
}
