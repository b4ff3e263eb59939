//! The phrases that several load views share.

use podcalc_core::stages::ids::WorkloadId;
use podcalc_core::stages::model::{Container, Side};
use podcalc_core::stages::quantity::{MEMORY, Quantity, say};
use podcalc_core::stages::simulate::resize::ResizeVerdict;
use podcalc_core::stages::simulate::right_size::has_known_containers;
use podcalc_core::stages::simulate::running_containers;
use podcalc_yaml::{code, count, markup};

use super::Paint;
use super::section::Verdict;
use crate::{Context, Tone};

/// `workload/container`, or as little of that as tells the container from the others.
pub(super) fn container_label(context: Context<'_>, workload: WorkloadId, container: &Container) -> String {
    let pod = &context.pods()[workload];
    if context.pods().len() == 1 && has_known_containers(pod) {
        return container.name.to_string();
    }
    if running_containers(pod).count() == 1 {
        return pod.workload.name();
    }
    format!("{}/{}", pod.workload.name(), container.name)
}

pub(super) fn container_paint(context: Context<'_>, workload: WorkloadId, container: &Container) -> Paint {
    let containers = &context.pods()[workload].spec.containers;
    Paint::Container(containers.iter().position(|each| each.name == container.name).unwrap_or(0))
}

/// Amounts on the scale of a node are compared with each other, so from 1 GiB up they are all in GiB.
pub(super) fn node_bytes(amount: Quantity) -> String {
    const GIB: i128 = 1 << 30;
    let bytes = amount.value();
    if !(GIB..1024 * GIB).contains(&bytes) {
        return say(MEMORY, amount);
    }
    let hundredths = (bytes * 100 + GIB / 2) / GIB;
    let about = if bytes * 100 % GIB == 0 { "" } else { "≈" };
    let fraction = format!(".{:02}", hundredths % 100);
    format!("{about}{}{} GiB", hundredths / 100, fraction.trim_end_matches('0').trim_end_matches('.'))
}

/// `312.5 ms`, from microseconds.
pub(super) fn milliseconds(micros: i128) -> String {
    let fraction = format!(".{:03}", micros % 1000);
    format!("{}{} ms", micros / 1000, fraction.trim_end_matches('0').trim_end_matches('.'))
}

/// `web`, or `web ×3` for several alike pods.
pub(super) fn with_copies(name: String, copies: u64) -> String {
    if copies > 1 { format!("{name} ×{copies}") } else { name }
}

/// A container's request or limit, if it has one.
pub(super) fn amount_in(container: &Container, side: Side, resource: &str) -> Option<Quantity> {
    Some(container.resources.side(side).get(resource)?.quantity)
}

/// `before → after`, or the one amount if it stays.
pub(super) fn change(resource: &str, before: Option<Quantity>, after: Option<Quantity>) -> String {
    if before == after {
        return amount_or_none(resource, after);
    }
    format!("{} → {}", amount_or_none(resource, before), amount_or_none(resource, after))
}

fn amount_or_none(resource: &str, amount: Option<Quantity>) -> String {
    amount.map_or("none".into(), |amount| say(resource, amount))
}

/// What would become of a pod with other requests and limits.
pub(super) fn resize_verdict(context: Context<'_>, resize: &ResizeVerdict<'_>) -> Verdict {
    let tone = if resize.cannot_run() { Tone::Bad } else { Tone::Plain };
    if let Some(refusal) = resize.refusal {
        // In plain text, a backtick in the message would seem to end the code.
        let message = code(refusal.message.replace('`', "'"));
        return Verdict::new(tone, markup!["The API server would refuse the resized pod: ", message]);
    }
    let class = if resize.qos_before == resize.qos_after {
        format!("The pod's QoS class stays {}", resize.qos_before)
    } else {
        format!("The pod's QoS class changes from {} to {}", resize.qos_before, resize.qos_after)
    };
    let text = match resize.feasible.as_ref().map(Vec::len) {
        None => format!("{class}."),
        Some(0) => format!("{class}. The resized pod fits no node."),
        Some(nodes) => format!("{class}. The resized pod fits {nodes} of {}.", count(context.nodes.len(), "node")),
    };
    Verdict::new(tone, text)
}
