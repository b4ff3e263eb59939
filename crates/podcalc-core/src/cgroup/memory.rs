//! Memory limits, swap and hugepages.

use podcalc_yaml::{Markup, code, markup};

use super::{Contents, File, Host};
use crate::admission::Pod;
use crate::model::{Container, Side};
use crate::pod::QosClass;
use crate::quantity::{self, MEMORY, Quantity, say};
use crate::working::Working;

pub const PAGE_BYTES: i128 = 4096;
/// What v1 prints for no limit, and the most that either version can hold.
const UNLIMITED_BYTES: i128 = i64::MAX as i128 / PAGE_BYTES * PAGE_BYTES;

/// The kernel counts in whole pages.
pub fn in_pages(amount: Quantity, working: &mut Working) -> i128 {
    let bytes = amount.value().clamp(0, i64::MAX.into());
    let kept = bytes / PAGE_BYTES * PAGE_BYTES;
    if kept != bytes {
        working.step([], || {
            markup!["The kernel rounds ", bytes, " down to whole pages of ", PAGE_BYTES, " bytes: ", kept, "."]
        });
    }
    kept
}

pub fn bytes(bytes: i128) -> String {
    say(MEMORY, Quantity::from_bytes(bytes))
}

pub fn limit_name(host: &Host<'_>) -> &'static str {
    if host.is_v2() { "memory.max" } else { "memory.limit_in_bytes" }
}

pub fn limit(host: &Host<'_>, limit: Option<Quantity>, mut working: Working) -> File {
    let kept = limit.map(|limit| in_pages(limit, &mut working)).filter(|kept| *kept < UNLIMITED_BYTES);
    working.means(|| match kept {
        Some(0) => "Less than one page, so nothing can start in it.".into(),
        Some(kept) => markup!["OOM-killed if it cannot stay within ", bytes(kept), "."],
        None => "No memory cap at this level.".into(),
    });
    match kept {
        None if host.is_v2() => File::new(limit_name(host), Contents::Max, working),
        _ => File::new(limit_name(host), Contents::Number(kept.unwrap_or(UNLIMITED_BYTES)), working),
    }
}

pub fn hugetlb(host: &Host<'_>, resource: &str, amount: Quantity, mut working: Working) -> Option<File> {
    let page = quantity::hugepage_size(resource)?.value();
    let (shift, unit) = [(30, "GB"), (20, "MB"), (10, "KB")].into_iter().find(|(shift, _)| page >= 1 << shift)?;
    let name = format!("hugetlb.{}{unit}.{}", page >> shift, if host.is_v2() { "max" } else { "limit_in_bytes" });
    working.means(|| markup!["May use ", amount.value() / page, " huge pages of ", bytes(page), "."]);
    Some(File::new(name, Contents::Number(amount.value()), working))
}

/// With LimitedSwap: request ÷ node memory × node swap, for Burstable containers that can burst.
pub fn swap(host: &Host<'_>, pod: &Pod, container: &Container) -> File {
    const NAME: &str = "memory.swap.max";
    let mut working = host.working();
    let none = |mut working: Working, why: Markup| {
        working.step(host.kubelet.limited_swap(), || why);
        working.means(|| "May not use swap.".into());
        File::new(NAME, Contents::Number(0), working)
    };
    if host.kubelet.limited_swap().is_none() {
        return none(
            working,
            markup![
                code("memorySwap.swapBehavior"),
                " is ",
                code("NoSwap"),
                " unless a KubeletConfiguration says otherwise."
            ],
        )
        .minor();
    }
    let [request, limit] = Side::BOTH.map(|side| container.resources.quantity(side, MEMORY));
    if pod.qos != QosClass::Burstable || (pod.is_critical() && host.features.critical_pods_never_swap) {
        return none(
            working,
            markup!["With ", code("LimitedSwap"), ", only Burstable pods that are not critical may swap."],
        );
    }
    if request == limit || request.is_zero() {
        return none(
            working,
            markup!["With ", code("LimitedSwap"), ", a container needs a memory request that differs from its limit."],
        );
    }
    let Some(node) = host.node else { return File::needs_node(NAME, working) };
    let (capacity, swap) = (node.capacity(MEMORY), node.object.swap.as_ref());
    let Some(swap) = swap.filter(|_| request <= capacity) else {
        return none(
            working,
            markup![
                "The Node reports no ",
                code("status.nodeInfo.swap.capacity"),
                ", or has less memory than the request."
            ],
        );
    };
    let allowed = (request.value() as f64 / capacity.value() as f64 * swap.value as f64) as i128;
    let spans = container.resources.requests.get(MEMORY).map(|amount| amount.span).into_iter().chain([swap.span]);
    working.step(spans, || {
        markup![
            "Request ",
            request,
            " ÷ node memory ",
            capacity,
            " × node swap ",
            bytes(swap.value.into()),
            " = ",
            allowed,
            " bytes."
        ]
    });
    let kept = in_pages(Quantity::from_bytes(allowed), &mut working);
    working.means(|| markup!["May have ", bytes(kept), " in swap."]);
    File::new(NAME, Contents::Number(kept), working)
}
