//! The host ports that are in use on a node. Upstream: `k8s.io/kube-scheduler/framework/types.go`.

use crate::admission::Pod;
use crate::ids::WorkloadId;
use crate::model::{HostPort, Role};
use crate::release::Features;

const ANY_ADDRESS: &str = "0.0.0.0";

/// As in the scheduler, this is a set: if two bound pods claim one port, preempting either of them frees it.
#[derive(Clone, Debug, Default)]
pub struct HostPortInfo(Vec<UsedPort>);

#[derive(Clone, Debug)]
pub struct UsedPort {
    pub port: HostPort,
    /// The first workload that claimed the port.
    pub workload: WorkloadId,
}

impl HostPortInfo {
    pub fn add(&mut self, port: &HostPort, workload: WorkloadId) {
        if !self.0.iter().any(|used| is_same_port(&used.port, port)) {
            self.0.push(UsedPort { port: port.clone(), workload });
        }
    }

    pub fn remove(&mut self, port: &HostPort) {
        self.0.retain(|used| !is_same_port(&used.port, port));
    }

    /// A port in use with the same number and protocol, on an address that overlaps.
    #[doc(alias = "CheckConflict")]
    pub fn check_conflict(&self, wanted: &HostPort) -> Option<&UsedPort> {
        self.0.iter().find(|used| conflicts(&used.port, wanted))
    }
}

/// The ports that a pod holds for as long as it runs. Upstream: `pkg/scheduler/util/utils.go`.
#[doc(alias = "GetHostPorts")]
pub fn get_host_ports<'a>(pod: &'a Pod, features: &Features) -> impl Iterator<Item = &'a HostPort> {
    let counts_sidecars = features.sidecars_hold_host_ports;
    let ports = pod.spec.placement.host_ports.iter();
    ports.filter(move |port| port.role == Role::App || (counts_sidecars && port.role == Role::Sidecar))
}

fn address(port: &HostPort) -> &str {
    port.address.as_deref().unwrap_or(ANY_ADDRESS)
}

fn conflicts(a: &HostPort, b: &HostPort) -> bool {
    if a.port != b.port || a.protocol != b.protocol {
        return false;
    }
    address(a) == address(b) || address(a) == ANY_ADDRESS || address(b) == ANY_ADDRESS
}

fn is_same_port(a: &HostPort, b: &HostPort) -> bool {
    a.port == b.port && a.protocol == b.protocol && address(a) == address(b)
}
