//! What the stages worked out. The report, the review and the views only read this.

mod notices;

pub use crate::report::streamed::streamed_report;
pub use notices::{NoticeFact, listed_diagnostics, notices, shown_findings};

use std::borrow::Cow;

use podcalc_yaml::{SourceMap, Span};

use crate::admission::{Admission, Pod};
use crate::cgroup::Host;
use crate::ids::{Id, NodeId, WorkloadId};
use crate::model::{ByName, Inventory};
use crate::node::{Kubelet, Node, NodeTemplate};
use crate::options::Options;
use crate::release::Features;
use crate::report::Location;
use crate::scheduler::{NodeInfo, Placement, PlacementCounts, Scheduler, Topologies};
use crate::simulate::Simulation;
use crate::simulate::usage::Usage;

/// What was worked out from one input.
#[derive(Debug)]
pub struct Facts {
    pub options: Options,
    pub features: Features,
    pub map: SourceMap,
    pub inventory: Inventory,
    pub kubelet: Kubelet,
    pub nodes: Vec<Node>,
    /// Each resource that some node shares, with where the first such node says so.
    pub time_sliced: ByName<Span>,
    pub topologies: Topologies,
    pub admission: Admission,
    pub placement: Placement,
    /// For each workload, all its pods, those that were pasted beside it included.
    pub placement_counts: Vec<PlacementCounts>,
    pub node_template: Option<NodeTemplate>,
    pub usage: Usage,
}

impl Facts {
    pub fn location(&self, span: Span) -> Location {
        let Some(at) = self.map.position(span) else { return Location::default() };
        let file = self.map.file_name(at.file).map(String::from);
        Location { file, line: at.line, column: at.column, end_column: at.end_column }
    }

    /// How many objects were read from each source, in the order of the sources.
    pub fn objects_by_source(&self) -> &[usize] {
        &self.inventory.objects_by_source
    }

    pub fn pods(&self) -> &[Pod] {
        &self.admission.pods
    }

    pub fn scheduler(&self) -> Scheduler<'_> {
        Scheduler {
            inventory: &self.inventory,
            nodes: &self.nodes,
            topologies: &self.topologies,
            pods: self.pods(),
            features: &self.features,
        }
    }

    pub fn simulation(&self) -> Simulation<'_> {
        let Self { admission, placement, kubelet, options, usage, .. } = self;
        Simulation {
            scheduler: self.scheduler(),
            admission,
            placement,
            kubelet,
            options,
            node_template: self.node_template.as_ref(),
            usage,
        }
    }

    pub fn host(&self, node: Option<NodeId>, explain: bool) -> Host<'_> {
        let node = node.and_then(|index| self.nodes.get(index.index()));
        Host { options: &self.options, features: &self.features, kubelet: &self.kubelet, node, explain }
    }

    /// It has a node, and the scenario has not taken that away.
    pub fn is_bound(&self, pod: &Pod) -> bool {
        pod.spec.node_name.as_ref().is_some_and(|name| !self.inventory.is_lost(&name.value))
    }

    pub fn assigned_node(&self, pod: &Pod) -> Option<NodeId> {
        self.inventory.node_named(&pod.spec.node_name.as_ref()?.value)
    }

    /// The node that a pod's figures are for: its own, else the first.
    pub fn home(&self, pod: &Pod) -> Option<NodeId> {
        self.assigned_node(pod).or((!self.nodes.is_empty()).then_some(NodeId::default()))
    }

    /// The nodes as one new pod of this workload finds them.
    pub fn nodes_before(&self, workload: WorkloadId) -> Cow<'_, [NodeInfo]> {
        self.scheduler().without(workload, &self.placement.before)
    }
}
