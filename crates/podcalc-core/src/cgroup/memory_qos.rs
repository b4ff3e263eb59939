//! MemoryQoS: `memory.min`, `memory.low` and `memory.high`. cgroup v1 has none of them.

use podcalc_yaml::{Markup, Span, code, markup};

use super::memory::{PAGE_BYTES, bytes, in_pages};
use super::{Contents, File, Host};
use crate::model::{Container, Side};
use crate::pod::QosClass;
use crate::quantity::{MEMORY, Quantity};
use crate::working::Working;

/// Requested memory that a cgroup's protection would cover.
pub struct Protected<'a> {
    /// It is protected as this class is.
    pub class: QosClass,
    pub amount: Quantity,
    pub spans: Vec<Span>,
    pub subject: &'a str,
}

/// Why nothing is written, when MemoryQoS is off.
fn switched_off(host: &Host<'_>) -> Option<Working> {
    let (is_on, gate) = host.kubelet.memory_qos();
    let mut working = host.working();
    working
        .step(gate, || markup!["The ", code("MemoryQoS"), " feature gate is off, so this keeps the kernel's default."]);
    (!is_on).then_some(working)
}

pub fn protection(host: &Host<'_>, protected: Protected<'_>) -> Vec<File> {
    let nothing = |name, mut working: Working| {
        working.means(|| "None of its memory is protected from reclaim.".into());
        File::new(name, Contents::Number(0), working).minor()
    };
    if !host.is_v2() {
        return Vec::new();
    }
    if let Some(working) = switched_off(host) {
        return vec![nothing("memory.min", working)];
    }
    let mut working = host.working();
    let (has_tiers, tiered) = (host.features.memory_reservation_policy, host.kubelet.config.tiered_reservation);
    if has_tiers && tiered.is_none() {
        working.step([], || {
            markup!["MemoryQoS protects requests only with ", code("memoryReservationPolicy: TieredReservation"), "."]
        });
        return vec![nothing("memory.min", working)];
    }

    let Protected { class, amount, spans, subject } = protected;
    let is_soft = has_tiers && class != QosClass::Guaranteed;
    let setting = tiered.filter(|_| has_tiers).or(host.kubelet.memory_qos().1);
    working.step(spans.into_iter().chain(setting), || markup!["MemoryQoS protects ", subject, ": ", amount, "."]);
    let kept = in_pages(amount, &mut working);
    let (name, when) = if is_soft { ("memory.low", " while it can reclaim elsewhere") } else { ("memory.min", "") };
    working.means(|| markup!["The kernel does not reclaim its first ", bytes(kept), when, "."]);
    let file = if kept == 0 { nothing(name, working) } else { File::new(name, Contents::Number(kept), working) };
    let mut hard = host.working();
    hard.step(tiered, || markup![code("TieredReservation"), " keeps ", code("memory.min"), " for Guaranteed pods."]);
    is_soft.then(|| nothing("memory.min", hard)).into_iter().chain([file]).collect()
}

fn unthrottled(host: &Host<'_>, why: Markup) -> File {
    let mut working = switched_off(host).unwrap_or_else(|| {
        let mut working = host.working();
        working.step([], || why);
        working
    });
    working.means(|| "It is not slowed down before it reaches a limit.".into());
    File::new("memory.high", Contents::Max, working).minor()
}

/// `memory.high` of any cgroup above a container.
pub fn no_throttle(host: &Host<'_>) -> Option<File> {
    host.is_v2().then(|| unthrottled(host, "MemoryQoS sets this on containers only.".into()))
}

/// request + factor × (limit - request), where the node's unreserved memory stands in for a missing limit.
pub fn throttle(host: &Host<'_>, class: QosClass, container: &Container) -> File {
    let Some((factor, factor_span)) = host.kubelet.memory_throttling_factor().filter(|_| host.kubelet.memory_qos().0)
    else {
        return unthrottled(host, markup![code("memoryThrottlingFactor"), " is not set."]);
    };
    let [request, limit] = Side::BOTH.map(|side| container.resources.quantity(side, MEMORY));
    if request == limit && !(class == QosClass::BestEffort && host.features.memory_throttling_is_opt_in) {
        return unthrottled(host, "The container's memory request equals its limit, or it has neither.".into());
    }
    let mut working = host.working();
    let (ceiling, called) = match host.node.and_then(|node| node.resources.get(MEMORY)) {
        _ if !limit.is_zero() => (limit, "limit"),
        Some(share) => (share.unreserved(), "unreserved node memory"),
        None => return File::needs_node("memory.high", working),
    };
    let (low, high) = (request.value() as f64, ceiling.value() as f64);
    let kept = ((low + (high - low) * factor).floor() / PAGE_BYTES as f64) as i128 * PAGE_BYTES;
    if kept <= request.value() {
        return unthrottled(host, "The throttling point would not be above the request.".into());
    }
    let spans = Side::BOTH.into_iter().filter_map(|side| Some(container.resources.side(side).get(MEMORY)?.span));
    working.step(spans.chain(factor_span), || {
        markup![
            "Request ",
            request,
            " + ",
            factor,
            " × (",
            called,
            " ",
            ceiling,
            " − ",
            request,
            ") = ",
            kept,
            " bytes, in whole pages."
        ]
    });
    working.means(|| markup!["Slowed down above ", bytes(kept), "."]);
    File::new("memory.high", Contents::Number(kept), working)
}
