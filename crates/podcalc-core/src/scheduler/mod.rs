//! Whether a pod fits a node, as kube-scheduler judges it.

mod node_info;
pub mod node_resources_fit;

use std::collections::BTreeMap;

pub use node_info::{Holding, NodeInfo, Tenure};

use crate::admission::Pod;
use crate::model::{Inventory, WorkloadKind};
use crate::node::Node;
use crate::release::Switches;
use crate::workload::daemon_set;

/// Every node with what it holds before any new pod comes: bound pods, then DaemonSets.
pub fn snapshot(inventory: &Inventory, nodes: &[Node], pods: &[Pod]) -> Vec<NodeInfo> {
    let mut infos = vec![NodeInfo::default(); nodes.len()];
    let viable = || pods.iter().enumerate().filter(|(_, pod)| pod.is_viable && !pod.workload.status.finished);
    for (index, pod) in viable() {
        if let Some(node) = pod.spec.node_name.as_ref().and_then(|name| inventory.node_named(&name.value)) {
            infos[node].add(Holding { pod: index, count: pod.workload.replicas.into(), tenure: Tenure::Bound }, pod);
        }
    }
    for (index, pod) in
        viable().filter(|(_, pod)| pod.workload.kind == WorkloadKind::DaemonSet && pod.spec.node_name.is_none())
    {
        for (node, info) in nodes.iter().zip(&mut infos) {
            let is_its_own = |holding: &Holding| pods[holding.pod].workload.is_controlled_by(&pod.workload);
            if daemon_set::should_run_on(&pod.spec.placement, &node.written)
                && !info.holdings.iter().any(is_its_own)
                && node_resources_fit::demands(pod, node, info).all(|demand| demand.fits())
            {
                info.add(Holding { pod: index, count: 1, tenure: Tenure::DaemonSet }, pod);
            }
        }
    }
    infos
}

/// The text of the FailedScheduling event for a pod that no node has room for.
pub fn failure_message<'a>(
    pod: &Pod,
    nodes: impl ExactSizeIterator<Item = (&'a Node, NodeInfo)>,
    switches: &Switches,
) -> String {
    let total = nodes.len();
    if total == 0 {
        return "no nodes available to schedule pods".into();
    }
    let (mut reasons, mut preemption) = (BTreeMap::new(), BTreeMap::new());
    for (node, info) in nodes {
        let short: Vec<_> = node_resources_fit::demands(pod, node, &info).filter(|demand| !demand.fits()).collect();
        for demand in &short {
            *reasons.entry(demand.reason()).or_insert(0) += 1;
        }
        let is_hopeless = switches.oversized_pod_is_unresolvable && short.iter().any(|demand| demand.never_fits());
        let verdict = if is_hopeless {
            "Preemption is not helpful for scheduling"
        } else {
            "No preemption victims found for incoming pod"
        };
        *preemption.entry(verdict.to_string()).or_insert(0) += 1;
    }
    let tally = |counts: BTreeMap<String, usize>| {
        let mut entries: Vec<String> = counts.iter().map(|(reason, count)| format!("{count} {reason}")).collect();
        entries.sort();
        format!("0/{total} nodes are available: {}.", entries.join(", "))
    };
    let claims = if switches.scheduler_deallocates_claims { "no new claims to deallocate, " } else { "" };
    format!("{} {claims}preemption: {}", tally(reasons), tally(preemption))
}
