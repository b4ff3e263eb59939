//! `memory.swap.max`. With `LimitedSwap`, a Burstable container gets swap in proportion to its memory request.

use podcalc_yaml::{Markup, code, markup};

use super::memory::{round_down_to_pages, say_bytes};
use super::{Contents, File, Host};
use crate::admission::DefaultedPod;
use crate::model::{Container, Side};
use crate::pod::QosClass;
use crate::quantity::{MEMORY, Quantity};

const NAME: &str = "memory.swap.max";

/// All in bytes.
///
/// `calcSwapForBurstablePods` in `pkg/kubelet/kuberuntime/kuberuntime_container_linux.go`.
#[doc(alias = "calcSwapForBurstablePods")]
fn calc_swap_for_burstable_pods(memory_request: i128, node_memory: i128, node_swap: i128) -> i128 {
    let proportion = memory_request as f64 / node_memory as f64;
    (proportion * node_swap as f64) as i128
}

/// `ConfigureLimitedSwap` in `pkg/kubelet/kuberuntime/kuberuntime_container_linux.go`.
#[doc(alias = "ConfigureLimitedSwap")]
pub fn swap_max(host: &Host<'_>, pod: &DefaultedPod, container: &Container) -> File {
    if host.kubelet.limited_swap().is_none() {
        return no_swap(host, not_configured).minor();
    }
    let is_critical = pod.is_critical() && host.features.critical_pods_never_swap;
    if pod.qos != QosClass::Burstable || is_critical {
        return no_swap(host, || {
            markup!["With ", code("LimitedSwap"), ", only Burstable pods that are not critical may swap."]
        });
    }
    let request = container.resources.quantity(Side::Requests, MEMORY);
    let limit = container.resources.quantity(Side::Limits, MEMORY);
    if request == limit || request.is_zero() {
        return no_swap(host, || {
            markup![
                "With ",
                code("LimitedSwap"),
                ", a container may swap only if it has a memory request that differs from its limit."
            ]
        });
    }
    let Some(node) = host.node else { return File::needs_node(NAME, host.working()) };
    let node_memory = node.capacity(MEMORY);
    let node_swap = match &node.object.swap {
        Some(swap) if request <= node_memory => swap,
        _ => return no_swap(host, node_has_none),
    };

    let swap_bytes = node_swap.value.into();
    let allowed = calc_swap_for_burstable_pods(request.value(), node_memory.value(), swap_bytes);
    let request_span = container.resources.requests.get(MEMORY).map(|request| request.span);
    let mut working = host.working();
    working.step(request_span.into_iter().chain([node_swap.span]), || {
        let proportion = markup!["Request ", request, " ÷ node memory ", node_memory];
        markup![proportion, " × node swap ", say_bytes(swap_bytes), " = ", allowed, " bytes."]
    });
    let bytes = round_down_to_pages(Quantity::from_bytes(allowed), &mut working);
    working.means(|| markup!["May use up to ", say_bytes(bytes), " of swap."]);
    File::new(NAME, Contents::Number(bytes), working)
}

fn no_swap(host: &Host<'_>, why: fn() -> Markup) -> File {
    let mut working = host.working();
    working.step(host.kubelet.limited_swap(), why);
    working.means(|| "Cannot use swap.".into());
    File::new(NAME, Contents::Number(0), working)
}

fn not_configured() -> Markup {
    markup![code("memorySwap.swapBehavior"), " is ", code("NoSwap"), " unless a KubeletConfiguration says otherwise."]
}

fn node_has_none() -> Markup {
    markup!["The Node reports no ", code("status.nodeInfo.swap.capacity"), ", or has less memory than the request."]
}
