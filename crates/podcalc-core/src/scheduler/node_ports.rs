//! NodePorts: two pods cannot have the same port and protocol on overlapping addresses.

use super::{CycleState, NodeInfo, Reason, Scheduler};
use crate::ids::{NodeId, WorkloadId};
use crate::model::{HostPort, Role};

const ANY_ADDRESS: &str = "0.0.0.0";

/// Each port with a pod that holds it. As in the scheduler this is a set: where two bound pods
/// claim one port, preempting either frees it.
#[derive(Clone, Debug, Default)]
pub struct UsedPorts(Vec<(WorkloadId, HostPort)>);

impl UsedPorts {
    pub fn add(&mut self, pod: WorkloadId, scheduler: Scheduler<'_>) {
        for port in host_ports(pod, scheduler) {
            if !self.0.iter().any(|(_, held)| is_same(held, port)) {
                self.0.push((pod, port.clone()));
            }
        }
    }

    pub fn remove(&mut self, pod: WorkloadId, scheduler: Scheduler<'_>) {
        self.0.retain(|(_, held)| !host_ports(pod, scheduler).any(|port| is_same(held, port)));
    }
}

fn address(port: &HostPort) -> &str {
    port.address.as_deref().unwrap_or(ANY_ADDRESS)
}

fn clash(a: &HostPort, b: &HostPort) -> bool {
    let addresses = [a, b].map(address);
    a.port == b.port && a.protocol == b.protocol && (addresses[0] == addresses[1] || addresses.contains(&ANY_ADDRESS))
}

fn is_same(a: &HostPort, b: &HostPort) -> bool {
    clash(a, b) && address(a) == address(b)
}

fn host_ports(pod: WorkloadId, scheduler: Scheduler<'_>) -> impl Iterator<Item = &HostPort> {
    scheduler.pods[pod].spec.placement.host_ports.iter().filter(move |port| is_held(port, scheduler))
}

fn is_held(port: &HostPort, scheduler: Scheduler<'_>) -> bool {
    port.role == Role::App || (port.role == Role::Sidecar && scheduler.features.sidecars_hold_host_ports)
}

pub fn filter<'a>(cycle: &CycleState<'a>, _: NodeId, info: &NodeInfo, reasons: &mut Vec<Reason<'a>>) {
    for wanted in cycle.pod.spec.placement.host_ports.iter().filter(|port| is_held(port, cycle.scheduler)) {
        let found = info.used_ports.0.iter().find(|(_, held)| clash(held, wanted));
        reasons.extend(found.map(|(holder, held)| Reason::HostPort { wanted, holder: *holder, held: held.span }));
    }
}
