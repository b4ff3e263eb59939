//! Nodes that are short of something, and the new pods that their kubelets turn away meanwhile.

use crate::admission::Pod;
use crate::matching::tolerations_tolerate_taint;
use crate::model::{Bearing, Cause, Gap, Subject, Taint};
use crate::node::Node;
use crate::pod::QosClass;
use crate::scheduler::{PlacedBy, Scheduler, Snapshot};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pressure {
    Memory,
    Disk,
    Pid,
}

impl Pressure {
    /// Each with the taint that Kubernetes gives a node for it.
    pub fn on(node: &Node) -> impl Iterator<Item = (Self, &Taint)> {
        node.object.taints.iter().filter_map(|taint| Some((Self::of_taint(&taint.key)?, taint)))
    }

    fn of_taint(key: &str) -> Option<Self> {
        match key {
            "node.kubernetes.io/memory-pressure" => Some(Self::Memory),
            "node.kubernetes.io/disk-pressure" => Some(Self::Disk),
            "node.kubernetes.io/pid-pressure" => Some(Self::Pid),
            _ => None,
        }
    }

    /// What the node is short of.
    pub fn noun(self) -> &'static str {
        match self {
            Self::Memory => "memory",
            Self::Disk => "disk space",
            Self::Pid => "process IDs",
        }
    }

    /// Upstream: `Admit` in `pkg/kubelet/eviction/eviction_manager.go`.
    fn admits(self, pod: &Pod, taint: &Taint) -> bool {
        if pod.is_critical() {
            return true;
        }
        self == Self::Memory
            && (pod.qos != QosClass::BestEffort || tolerations_tolerate_taint(&pod.spec.tolerations, taint))
    }
}

/// A pod gets to such a node by a toleration or a `nodeName`. The pressure may be over by then, so its fit is unknown.
pub(crate) fn pressure_gaps(scheduler: Scheduler<'_>, snapshot: &Snapshot) -> Vec<Gap> {
    let mut gaps = Vec::new();
    for (node, info) in scheduler.nodes.iter().zip(snapshot) {
        for (pressure, taint) in Pressure::on(node) {
            for pods in info.pods() {
                let pod = &scheduler.pods[pods.pod];
                let is_running = pods.placed_by == PlacedBy::Bound && pod.workload.meta.live;
                if !is_running && !pressure.admits(pod, taint) {
                    gaps.push(turned_away(pod, node, pressure, taint));
                }
            }
        }
    }
    gaps
}

fn turned_away(pod: &Pod, node: &Node, pressure: Pressure, taint: &Taint) -> Gap {
    let meta = &pod.workload.meta;
    Gap {
        span: taint.span,
        cause: Cause::NodePressure {
            node: node.name().clone(),
            short_of: pressure.noun(),
            workload: meta.name.clone(),
        },
        bearing: Bearing::Start,
        subject: Subject { namespace: Some(meta.namespace().into()), workload: Some((meta.span, meta.name.clone())) },
    }
}
