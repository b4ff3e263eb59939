//! One run of the pipeline, kept so that the report and any detail can be drawn from it.

use crate::admission::{self, Pod};
use crate::cgroup::{self, Host};
use crate::model::{Documents, Inventory, WorkloadKind};
use crate::node::{Kubelet, Node};
use crate::options::Options;
use crate::release::{Release, Switches};
use crate::review::{self, Finding};
use crate::scheduler::{self, NodeInfo};
use crate::source::{Caveat, Source, SourceMap, Topic, listed};
use crate::workload::daemon_set;

/// Analyses an input again and again as it is edited, parsing only the documents that changed.
#[derive(Debug, Default)]
pub struct Analyzer {
    documents: Documents,
}

impl Analyzer {
    pub fn analyze(&mut self, sources: &[Source<'_>], options: &Options) -> Analysis {
        let (mut inventory, map) = self.documents.read(sources);
        let of_nodes = || inventory.nodes.iter().find_map(|node| Release::of_kubelet(node.kubelet_version.as_deref()?));
        let switches = options.kubernetes.or_else(of_nodes).unwrap_or_default().switches();

        let kubelet = Kubelet::new(inventory.kubelet.as_ref(), switches);
        let nodes: Vec<Node> = inventory.nodes.iter().map(|node| Node::new(node, &kubelet)).collect();
        let mut problems = kubelet.problems();
        let pods = admission::admit_all(&inventory, &switches, &mut problems);
        let snapshot = scheduler::snapshot(&inventory, &nodes, &pods);
        let findings = review::review(&pods);

        inventory.problems.append(&mut problems);
        Analysis { options: options.clone(), switches, map, inventory, kubelet, nodes, pods, snapshot, findings }
    }
}

/// What was worked out from one input.
#[derive(Debug)]
pub struct Analysis {
    pub(crate) options: Options,
    pub(crate) switches: Switches,
    pub(crate) map: SourceMap,
    pub(crate) inventory: Inventory,
    pub(crate) kubelet: Kubelet,
    pub(crate) nodes: Vec<Node>,
    pub(crate) pods: Vec<Pod>,
    pub(crate) snapshot: Vec<NodeInfo>,
    pub(crate) findings: Vec<Finding>,
}

impl Analysis {
    pub(crate) fn host(&self, node: Option<usize>, explain: bool) -> Host<'_> {
        let node = node.and_then(|index| self.nodes.get(index));
        Host { options: &self.options, switches: &self.switches, kubelet: &self.kubelet, node, explain }
    }

    pub(crate) fn assigned_node(&self, pod: &Pod) -> Option<usize> {
        self.inventory.node_named(&pod.spec.node_name.as_ref()?.value)
    }

    /// The node that a pod's figures are for: its own, else the first.
    pub(crate) fn home(&self, pod: &Pod) -> Option<usize> {
        self.assigned_node(pod).or((!self.nodes.is_empty()).then_some(0))
    }

    pub(crate) fn replicas(&self, pod: &Pod) -> u64 {
        match pod.workload.kind {
            WorkloadKind::DaemonSet => {
                self.nodes.iter().filter(|node| daemon_set::should_run_on(&pod.spec.placement, &node.written)).count()
                    as u64
            }
            _ => pod.workload.replicas.into(),
        }
    }

    /// Each node as one more pod of this workload would find it.
    pub(crate) fn candidates(&self, workload: usize) -> impl ExactSizeIterator<Item = (&Node, NodeInfo)> {
        self.nodes.iter().zip(&self.snapshot).map(move |(node, info)| (node, info.without(workload, &self.pods)))
    }

    pub(crate) fn feasible(&self, workload: usize) -> Vec<&Node> {
        let fits = |(node, info): &(&Node, NodeInfo)| {
            scheduler::node_resources_fit::demands(&self.pods[workload], node, info).all(|demand| demand.fits())
        };
        self.candidates(workload).filter(fits).map(|(node, _)| node).collect()
    }

    pub(crate) fn caveats(&self, pod: &Pod) -> Vec<Caveat> {
        let mut caveats = pod.caveats.clone();
        caveats.extend(cgroup::caveats(&self.host(self.home(pod), false), pod));
        if let Some(block) =
            pod.spec.resources.as_ref().filter(|block| !block.is_empty() && !self.switches.kubectl_counts_pod_level)
        {
            let message = "The scheduler and quota count pod-level resources, but `kubectl describe node` leaves them out before 1.36.";
            caveats.push(Caveat::new(Topic::Breakdown, block.span, message));
        }
        if pod.spec.node_name.is_none() && !self.nodes.is_empty() {
            let placement = &pod.spec.placement;
            let written = || self.nodes.iter().map(|node| &node.written);
            let of_nodes = [
                ("`nodeSelector`", placement.node_selector.iter().next().map(|(_, value)| value.span)),
                ("node affinity", placement.node_affinity.as_ref().map(|terms| terms.span)),
                ("taints", written().find_map(|node| Some(node.taints.first()?.span))),
                ("cordoned nodes", written().find_map(|node| node.unschedulable)),
            ];
            let unchecked: Vec<_> = of_nodes
                .into_iter()
                .filter_map(|(name, span)| Some((name, span?)))
                .chain(placement.unchecked.iter().map(|each| (each.value, each.span)))
                .collect();
            if let Some((_, span)) = unchecked.first() {
                let names = listed(unchecked.iter().map(|(name, _)| name.to_string()));
                caveats.push(Caveat::new(
                    Topic::Fit,
                    *span,
                    format!("Not checked: {names}. They can rule out a node that has room."),
                ));
            }
        }
        caveats
    }
}
