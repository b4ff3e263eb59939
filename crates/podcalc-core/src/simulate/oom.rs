//! Whom the kernel kills when the whole node runs out of memory.

use std::cmp::Reverse;

use super::pod_usage::PodUsage;
use super::{Simulation, running_containers};
use crate::cgroup;
use crate::ids::NodeId;
use crate::model::Container;
use crate::node::Node;
use crate::order::Order;
use crate::quantity::{MEMORY, Quantity};

const PAGE_BYTES: i128 = 4096;
/// `oom_score_adj` counts thousandths of the machine's pages.
const OOM_SCORE_ADJ_MAX: i128 = 1000;

/// A container that the OOM killer could choose. Each is taken to be one process.
pub struct OomCandidate<'a> {
    pub pod: &'a PodUsage<'a>,
    pub container: &'a Container,
    pub usage: Quantity,
    pub oom_score_adj: i32,
    /// In pages.
    pub badness: i128,
}

impl<'a> OomCandidate<'a> {
    /// The containers of these pods, with the first to be killed first.
    pub fn ranked(simulation: Simulation<'_>, node: NodeId, pods: &'a [PodUsage<'a>]) -> Vec<Self> {
        let host = simulation.host(Some(node));
        let total_pages = total_pages(&simulation.scheduler.nodes[node]);
        let mut candidates = Vec::new();
        for pod in pods {
            for (index, container) in running_containers(pod.pod) {
                let (Some(oom_score_adj), _) = cgroup::oom_score_adj(&host, pod.pod, container) else { continue };
                let usage = pod.container_usage(index, MEMORY);
                let badness = oom_badness(usage, oom_score_adj, total_pages);
                candidates.push(Self { pod, container, usage, oom_score_adj, badness });
            }
        }
        candidates.order_by_key(|candidate| Reverse(candidate.badness));
        candidates
    }
}

/// The process with the highest result is killed.
///
/// Upstream: `mm/oom_kill.c` in Linux, under the same name.
fn oom_badness(usage: Quantity, oom_score_adj: i32, total_pages: i128) -> i128 {
    let pages_used = usage.value() / PAGE_BYTES;
    pages_used + i128::from(oom_score_adj) * (total_pages / OOM_SCORE_ADJ_MAX)
}

/// The kernel counts swap as well as memory.
fn total_pages(node: &Node) -> i128 {
    let swap = node.object.swap.as_ref().map_or(Quantity::ZERO, |swap| Quantity::from_bytes(swap.value.into()));
    (node.capacity(MEMORY) + swap).value() / PAGE_BYTES
}
