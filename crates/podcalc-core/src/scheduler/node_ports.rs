//! NodePorts: two pods cannot have the same port and protocol on overlapping addresses.

use super::{Cycle, NodeInfo, Reason};
use crate::admission::Pod;
use crate::model::{HostPort, Role};
use crate::release::Switches;

const ANY_ADDRESS: &str = "0.0.0.0";

fn host_ports<'a>(pod: &'a Pod, switches: &Switches) -> impl Iterator<Item = &'a HostPort> {
    let counts_sidecars = switches.sidecars_hold_host_ports;
    pod.spec
        .placement
        .host_ports
        .iter()
        .filter(move |port| port.role == Role::App || (counts_sidecars && port.role == Role::Sidecar))
}

pub fn filter<'a>(cycle: &Cycle<'a>, _: usize, info: &NodeInfo, reasons: &mut Vec<Reason<'a>>) {
    let scheduler = cycle.scheduler;
    for wanted in host_ports(cycle.pod, scheduler.switches) {
        let clashes = |held: &&HostPort| {
            let addresses = [wanted, held].map(|port| port.address.as_deref().unwrap_or(ANY_ADDRESS));
            held.port == wanted.port
                && held.protocol == wanted.protocol
                && (addresses[0] == addresses[1] || addresses.contains(&ANY_ADDRESS))
        };
        reasons.extend(info.holdings.iter().find_map(|holding| {
            let held = host_ports(&scheduler.pods[holding.pod], scheduler.switches).find(clashes)?;
            Some(Reason::HostPort { wanted, holder: holding.pod, held: held.span })
        }));
    }
}
