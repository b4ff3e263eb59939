//! MemoryQoS: `memory.min`, `memory.low` and `memory.high`. cgroup v1 has none of them.

use podcalc_yaml::{Markup, Span, code, markup};

use super::memory::{PAGE_BYTES, round_down_to_pages, say_bytes};
use super::{Contents, File, Host};
use crate::model::{Container, Side};
use crate::pod::QosClass;
use crate::quantity::{MEMORY, Quantity};
use crate::working::Working;

const MIN: &str = "memory.min";
const LOW: &str = "memory.low";
const HIGH: &str = "memory.high";

/// The requested memory that a cgroup would protect from reclaim.
pub struct Protected<'a> {
    /// The class decides between `memory.min` and `memory.low`.
    pub class: QosClass,
    pub amount: Quantity,
    pub spans: Vec<Span>,
    /// What the amount is, for the working.
    pub subject: &'a str,
}

/// `memory.min`, and `memory.low` too where the request goes there.
pub fn protection(host: &Host<'_>, protected: Protected<'_>) -> Vec<File> {
    if !host.is_v2() {
        return Vec::new();
    }
    let gate = host.kubelet.memory_qos();
    let mut working = host.working();
    if !gate.value {
        working.step(gate.span, gate_is_off);
        return vec![unprotected(MIN, working)];
    }
    // Before `memoryReservationPolicy` existed, the gate alone protected every request.
    if !host.features.memory_reservation_policy {
        return vec![protect(host, MIN, protected, gate.span)];
    }
    let Some(policy) = host.kubelet.config.tiered_reservation else {
        working.step([], || {
            markup!["MemoryQoS protects requests only with ", code("memoryReservationPolicy: TieredReservation"), "."]
        });
        return vec![unprotected(MIN, working)];
    };
    if protected.class == QosClass::Guaranteed {
        return vec![protect(host, MIN, protected, Some(policy))];
    }
    working.step([policy], || markup![code("TieredReservation"), " sets ", code(MIN), " only for Guaranteed pods."]);
    vec![unprotected(MIN, working), protect(host, LOW, protected, Some(policy))]
}

/// `setting` is the line that switches the protection on.
fn protect(host: &Host<'_>, name: &'static str, protected: Protected<'_>, setting: Option<Span>) -> File {
    let Protected { amount, spans, subject, .. } = protected;
    let mut working = host.working();
    working.step(spans.into_iter().chain(setting), || markup!["MemoryQoS protects ", subject, ": ", amount, "."]);
    let bytes = round_down_to_pages(amount, &mut working);
    if bytes == 0 {
        return unprotected(name, working);
    }
    let condition = if name == LOW { ", unless there is no other memory to reclaim" } else { "" };
    working.means(|| {
        markup!["The kernel does not take back the first ", say_bytes(bytes), " that it uses", condition, "."]
    });
    File::new(name, Contents::Number(bytes), working)
}

fn unprotected(name: &'static str, mut working: Working) -> File {
    working.means(|| "None of its memory is protected when the kernel reclaims memory.".into());
    File::new(name, Contents::Number(0), working).minor()
}

fn gate_is_off() -> Markup {
    markup!["The ", code("MemoryQoS"), " feature gate is off, so this keeps the kernel's default."]
}

/// The point between a request and a limit where the kernel starts to slow a container, in bytes of whole pages.
///
/// Part of `generateLinuxContainerResources` in `pkg/kubelet/kuberuntime/kuberuntime_container_linux.go`.
fn memory_high(request: i128, limit: i128, throttling_factor: f64) -> i128 {
    let bytes = request as f64 + (limit as f64 - request as f64) * throttling_factor;
    let pages = (bytes.floor() / PAGE_BYTES as f64) as i128;
    pages * PAGE_BYTES
}

/// A container's `memory.high`.
pub fn high(host: &Host<'_>, class: QosClass, container: &Container) -> File {
    let Some(factor) = host.kubelet.memory_throttling_factor() else {
        return unthrottled(host, || markup![code("memoryThrottlingFactor"), " is not set."]);
    };
    let request = container.resources.quantity(Side::Requests, MEMORY);
    let limit = container.resources.quantity(Side::Limits, MEMORY);
    let throttles_best_effort = class == QosClass::BestEffort && host.features.memory_throttling_is_opt_in;
    if request == limit && !throttles_best_effort {
        return unthrottled(host, || "The container's memory request equals its limit, or it has neither.".into());
    }
    let (ceiling, ceiling_name) = if limit.is_zero() {
        let Some(memory) = host.node_resource(MEMORY) else { return File::needs_node(HIGH, host.working()) };
        (memory.get_node_allocatable_absolute(), "unreserved node memory")
    } else {
        (limit, "limit")
    };
    let bytes = memory_high(request.value(), ceiling.value(), factor.value);
    if bytes <= request.value() {
        return unthrottled(host, || {
            "The kubelet does not set this, because the value would not be above the request.".into()
        });
    }

    let spans = Side::BOTH.into_iter().filter_map(|side| Some(container.resources.side(side).get(MEMORY)?.span));
    let mut working = host.working();
    working.step(spans.chain(factor.span), || {
        let range = markup!["(", ceiling_name, " ", ceiling, " − ", request, ")"];
        markup!["Request ", request, " + ", factor.value, " × ", range, " = ", bytes, " bytes, in whole pages."]
    });
    working.means(|| markup!["Slowed down above ", say_bytes(bytes), "."]);
    File::new(HIGH, Contents::Number(bytes), working)
}

/// The `memory.high` of a pod's cgroup, or of one above that.
pub fn high_above_containers(host: &Host<'_>) -> Option<File> {
    if !host.is_v2() {
        return None;
    }
    Some(unthrottled(host, || "MemoryQoS sets this on containers only.".into()))
}

/// `why` applies when the gate is on.
fn unthrottled(host: &Host<'_>, why: fn() -> Markup) -> File {
    let gate = host.kubelet.memory_qos();
    let mut working = host.working();
    if gate.value {
        working.step([], why);
    } else {
        working.step(gate.span, gate_is_off);
    }
    working.means(|| "This cgroup is not slowed down before it reaches a memory limit.".into());
    File::new(HIGH, Contents::Max, working).minor()
}
