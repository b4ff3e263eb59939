//! NodePorts: two pods on a node cannot have the same host port and protocol on overlapping addresses.
//!
//! Upstream: `pkg/scheduler/framework/plugins/nodeports/node_ports.go`.

use podcalc_yaml::{markup, quoted};

use crate::model::HostPort;
use crate::release::Features;
use crate::scheduler::Snapshot;
use crate::scheduler::framework::*;
use crate::scheduler::host_ports::{UsedPort, get_host_ports};

pub const PLUGIN: Registration = Registration::named("NodePorts").pre_filter(pre_filter);

struct NodePorts<'a> {
    wanted_ports: Vec<&'a HostPort>,
}

fn pre_filter<'a>(handle: Handle<'a>, _: &Snapshot) -> PluginState<'a> {
    let wanted_ports: Vec<_> = get_host_ports(handle.pod, handle.scheduler.features).collect();
    if wanted_ports.is_empty() {
        return None;
    }
    Some(Box::new(NodePorts { wanted_ports }))
}

impl Plugin for NodePorts<'_> {
    #[doc(alias = "fitsPorts")]
    fn filter<'r>(&'r self, node: NodeRef<'r>, status: &mut Status<'r>) {
        for wanted in &self.wanted_ports {
            if let Some(used) = node.info.used_ports.check_conflict(wanted) {
                status.reject(PortInUse { wanted, used });
            }
        }
    }

    fn room(&self, _: NodeRef<'_>) -> Option<Room> {
        Some(Room { pods: 1, then: markup!["host port ", self.wanted_ports.first()?.port, " is taken"] })
    }

    fn fast_path(&self) -> FastPath {
        FastPath::PerNode
    }
}

struct PortInUse<'a> {
    wanted: &'a HostPort,
    used: &'a UsedPort,
}

impl Reason for PortInUse<'_> {
    fn message(&self, _: &Features) -> String {
        "node(s) didn't have free ports for the requested pod ports".into()
    }

    fn explain(&self, context: ExplainContext<'_>) -> ReasonExplanation {
        let other_pod = context.scheduler.pods[self.used.workload].workload.name();
        ReasonExplanation {
            text: markup![quoted(&other_pod), " already uses host port ", self.wanted.port, "."],
            spans: vec![self.wanted.span, self.used.port.span],
            remedy: Remedy::NodeWith(markup!["host port ", self.wanted.port, " free"]),
        }
    }

    fn is_permanent(&self) -> bool {
        false
    }
}
