//! One resource of one node, from capacity down to what is left.

use podcalc_core::stages::admission::Pod;
use podcalc_core::stages::model::Side;
use podcalc_core::stages::node::{Deduction, DeductionKind, Node};
use podcalc_core::stages::order::Order;
use podcalc_core::stages::pod::Total;
use podcalc_core::stages::quantity::{self, PODS, Quantity};
use podcalc_core::stages::scheduler::node_resources_fit::Demand;
use podcalc_core::stages::scheduler::{NodeInfo, PlacedBy};
use podcalc_yaml::{Span, count};
use serde::{Deserialize, Serialize};

use super::{Figure, bar};
use crate::Context;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Waterfall {
    pub title: String,
    pub rows: Vec<WaterfallRow>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct WaterfallRow {
    pub label: String,
    pub kind: WaterfallKind,
    pub amount: Figure,
    /// Where its bar starts and how long it is, as fractions of the chart.
    pub start: f64,
    pub width: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum WaterfallKind {
    /// Capacity or allocatable.
    Level,
    Reserved,
    Held,
    ThisPod,
    Left,
    Short,
}

/// Smaller holders are drawn as one.
const MAX_HOLDERS: usize = 4;

impl Context<'_> {
    pub(super) fn waterfall(&self, pod: &Pod, node: &Node, info: &NodeInfo, demand: &Demand<'_>) -> Waterfall {
        let resource = demand.resource;
        let left = demand.free() - demand.needed;
        let floor = left.min(Quantity::ZERO);
        let range = node.capacity(resource).max(demand.allocatable) - floor;
        let mut rows = Vec::new();
        // Each bar ends at `top`. A shortfall reaches to the left of zero.
        let mut row = |label: String, kind, spans: Vec<Span>, top: Quantity, amount: Quantity| {
            let (start, width) = (bar::share(top - amount - floor, range), bar::share(amount, range));
            rows.push(WaterfallRow { label, kind, amount: self.figure(spans, resource, Some(amount)), start, width });
            top - amount
        };

        let share = node.resources.get(resource);
        if let Some(share) = share.filter(|share| !share.deductions.is_empty()) {
            let mut top = share.capacity;
            row("Capacity".into(), WaterfallKind::Level, Vec::from_iter(share.capacity_span), top, top);
            for deduction in &share.deductions {
                top = row(
                    label(deduction),
                    WaterfallKind::Reserved,
                    Vec::from_iter(deduction.span),
                    top,
                    deduction.amount,
                );
            }
        }
        let mut top = demand.allocatable;
        let span =
            share.and_then(|share| share.allocatable_span.or(share.capacity_span)).unwrap_or(node.written.meta.span);
        row("Allocatable".into(), WaterfallKind::Level, vec![span], top, top);
        for (label, spans, amount) in self.holders(info, resource) {
            top = row(label, WaterfallKind::Held, spans, top, amount);
        }
        row("this pod".into(), WaterfallKind::ThisPod, self.request_spans(pod, resource), top, demand.needed);
        if left < Quantity::ZERO {
            row(
                if demand.fits() { "Overfull by" } else { "Short by" }.into(),
                WaterfallKind::Short,
                Vec::new(),
                Quantity::ZERO,
                Quantity::ZERO - left,
            );
        } else {
            row("Left".into(), WaterfallKind::Left, Vec::new(), left, left);
        }
        Waterfall { title: quantity::title(resource).into(), rows }
    }

    pub(super) fn request_spans(&self, pod: &Pod, resource: &str) -> Vec<Span> {
        match resource {
            PODS => vec![pod.workload.meta.span],
            _ => Total::of(&pod.spec, Side::Requests, resource, pod.counting(&self.features)).spans(&pod.spec),
        }
    }

    /// Who holds the resource, largest first.
    fn holders(&self, info: &NodeInfo, resource: &str) -> Vec<(String, Vec<Span>, Quantity)> {
        let mut held: Vec<_> = info
            .holdings
            .iter()
            .map(|holding| (holding, holding.amount(&self.pods()[holding.pod], resource)))
            .collect();
        held.retain(|(_, amount)| amount.is_positive());
        held.order_by_key(|(_, amount)| std::cmp::Reverse(*amount));
        let named = match held.len() {
            _ if resource == PODS => 0,
            all @ ..=MAX_HOLDERS => all,
            _ => MAX_HOLDERS - 1,
        };
        let (large, small) = held.split_at(named);
        let mut rows: Vec<_> = large
            .iter()
            .map(|(holding, amount)| {
                let pod = &self.pods()[holding.pod];
                let suffix = if holding.placed_by == PlacedBy::DaemonSet { " (DaemonSet)" } else { "" };
                (format!("{}{suffix}", pod.workload.name()), self.request_spans(pod, resource), *amount)
            })
            .collect();
        let rest = info.unattributed[0].amount(resource);
        rows.extend(rest.is_positive().then(|| ("pods on it".into(), Vec::new(), rest)));
        if !small.is_empty() {
            let pods: u64 = small.iter().map(|(holding, _)| holding.count).sum();
            let spans = small.iter().map(|(holding, _)| self.pods()[holding.pod].workload.meta.span).collect();
            rows.push((count(pods, "other pod"), spans, small.iter().map(|(_, amount)| *amount).sum()));
        }
        rows
    }
}

fn label(deduction: &Deduction) -> String {
    match deduction.kind {
        DeductionKind::KubeReserved => "kube-reserved".into(),
        DeductionKind::SystemReserved => "system-reserved".into(),
        DeductionKind::EvictionThreshold(None) => "eviction threshold".into(),
        DeductionKind::EvictionThreshold(Some(percent)) => format!("eviction threshold, {percent}%"),
        DeductionKind::Hugepages => "hugepages".into(),
        DeductionKind::Unitemised => "kept by the node".into(),
    }
}
