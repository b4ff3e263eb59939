//! The kernel's choice when the node runs out: pages used + `oom_score_adj` × a thousandth of all pages.

use std::cmp::Reverse;

use super::usage::PodUsage;
use super::{Simulation, running};
use crate::cgroup;
use crate::ids::NodeId;
use crate::order::Order;
use crate::quantity::{MEMORY, Quantity};

const PAGE_BYTES: i128 = 4096;

pub struct Victim {
    /// An index into the node's tenants.
    pub tenant: usize,
    pub container: usize,
    pub usage: Quantity,
    pub adjustment: i32,
    pub badness: i128,
}

impl Simulation<'_> {
    /// First to die first. Each container is taken to be one process.
    pub fn oom_order(self, node: NodeId, tenants: &[PodUsage]) -> Vec<Victim> {
        let (host, machine) = (self.host(Some(node)), &self.scheduler.nodes[node]);
        let swap = machine.written.swap.as_ref().map_or(Quantity::ZERO, |swap| Quantity::from_bytes(swap.value.into()));
        let pages = (machine.capacity(MEMORY) + swap).value() / PAGE_BYTES;
        let mut order = Vec::new();
        for (index, tenant) in tenants.iter().enumerate() {
            let pod = self.pod(tenant.workload);
            for (container, spec) in running(pod) {
                let Some(adjustment) = cgroup::oom_score_adj(&host, pod, spec).0 else { continue };
                let usage = tenant.sample.or_request(pod, container, MEMORY);
                let badness = usage.value() / PAGE_BYTES + i128::from(adjustment) * (pages / 1000);
                order.push(Victim { tenant: index, container, usage, adjustment, badness });
            }
        }
        order.order_by_key(|victim| Reverse(victim.badness));
        order
    }
}
