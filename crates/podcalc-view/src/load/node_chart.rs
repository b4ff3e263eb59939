//! A node's memory or disk as one bar, with the line at which eviction starts.

use podcalc_core::stages::quantity::Quantity;
use podcalc_core::stages::simulate::burst::Burst;
use podcalc_core::stages::simulate::eviction::{EvictionCandidate, NodePressure};

use super::Paint;
use super::words::{node_bytes, with_copies};
use crate::bar::share;
use crate::chart::{Area, Chart, Plot, Tick, byte_ticks};

const HEIGHT: u16 = 60;
/// The height of the strip that shows what a pod uses above its request.
const STRIP: f64 = 0.25;

/// `candidates` has the first to be evicted first. That pod is drawn last, so that it is nearest to the line.
pub(super) fn usage_chart(
    pressure: NodePressure,
    allocatable: Quantity,
    candidates: &[EvictionCandidate<'_>],
) -> Chart {
    let scale = pressure.capacity.max(allocatable).max(pressure.used);
    let mut plot = plot_with_threshold(allocatable, scale);
    let reserved = (allocatable, pressure.capacity);
    plot.areas.extend(area(Paint::Reserved, "reserved", reserved, scale));
    plot.areas.extend(area(Paint::Free, "free", (pressure.used, allocatable), scale));

    let mut start = pressure.used_by_critical_pods;
    plot.areas.extend(area(Paint::Plain, "critical pods", (Quantity::ZERO, start), scale));
    for (rank, candidate) in candidates.iter().enumerate().rev() {
        let copies = candidate.pod.copies;
        let end = start + candidate.usage.times(copies);
        let paint = if rank == 0 { Paint::Active } else { Paint::Plain };
        plot.areas.extend(area(paint, &with_copies(candidate.pod.name(), copies), (start, end), scale));
        if let Some(excess) =
            area(Paint::Over, "above its request", (end - candidate.excess().times(copies), end), scale)
        {
            plot.areas.push(Area { up: (0.0, STRIP), ..excess });
        }
        start = end;
    }
    Chart { plots: vec![plot], ticks: byte_ticks(scale), axis_title: String::new() }
}

/// The requests and the limits of all pods, against the same line.
pub(super) fn burst_chart(burst: &Burst<'_>) -> Chart {
    let scale = burst.limits.max(burst.allocatable);
    let mut plot = plot_with_threshold(burst.allocatable, scale);
    let lanes = [("Requests", burst.requests), ("Limits", burst.limits)];
    for (lane, (title, amount)) in lanes.into_iter().enumerate() {
        plot.levels.push(Tick::of_lane(title.into(), lane, lanes.len()));
        let within = (0.0, share(amount.min(burst.allocatable), scale));
        plot.areas.push(Area::new(Paint::Plain, within, &node_bytes(amount), "in all").in_lane(lane, lanes.len()));
        if let Some(over) = area(Paint::Over, "over by", (burst.allocatable, amount), scale) {
            plot.areas.push(over.in_lane(lane, lanes.len()));
        }
    }
    Chart { plots: vec![plot], ticks: byte_ticks(scale), axis_title: String::new() }
}

fn plot_with_threshold(allocatable: Quantity, scale: Quantity) -> Plot {
    let label = format!("Eviction starts at {}", node_bytes(allocatable));
    Plot { height: HEIGHT, threshold: Some(Tick { at: share(allocatable, scale), label }), ..Plot::default() }
}

/// `None` if it would hold nothing.
fn area(paint: Paint, label: &str, (start, end): (Quantity, Quantity), scale: Quantity) -> Option<Area> {
    if end <= start {
        return None;
    }
    Some(Area::new(paint, (share(start, scale), share(end, scale)), label, &node_bytes(end - start)))
}
