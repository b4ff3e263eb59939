//! What was worked out from one input. The report, the review and the views only read this.
//!
//! [`Facts`] holds the result of each stage. What follows from several stages is a typed value with a file of its
//! own here, and is worked out when it is asked for.

mod advice;
mod breakdown;
mod caveats;
mod cluster;
pub mod cost;
mod devices;
mod fit;
mod guarantee;
mod kubelet_refusals;
mod node_sets;
mod node_usage;
mod notices;
mod operators;
mod pod_change;
mod pool_gaps;
mod pools;
mod pressure;
mod quota;
mod shrink;
mod status;
mod totals;
mod unknowns;
mod unseen_containers;
mod volumes;

pub use advice::{Advice, NodeAdvice, SmallestChange};
pub use breakdown::{PhaseAmount, PhaseSum, ResourceTotals, request_spans};
pub use caveats::{caveats, cgroup_assumptions, node_assumptions, pod_level_unseen_by_kubectl};
pub use cluster::{ClusterResource, ClusterUsage, PendingCause, largest_workloads};
pub(crate) use devices::device_gaps;
pub use devices::{DeviceFit, Owner, Standing};
pub use fit::{
    BoundState, FitVerdict, NodeFit, NodeFitVerdict, PodFit, RankedNode, Replicas, feasibility, schedule_one,
    shown_resource_fits,
};
pub use guarantee::{RequestChange, WayToGuaranteed};
pub use kubelet_refusals::KubeletRefusal;
pub(crate) use kubelet_refusals::kubelet_refusals;
pub use node_sets::{Grouping, NodeSet};
pub use node_usage::{BoundPods, NodeUsage, ResourceHolder, WorkloadOnNode, resource_holders};
pub use notices::{NoticeFact, corrections, listed_diagnostics, notices, shown_findings};
pub(crate) use operators::gaps_of_operated;
pub use pod_change::PodChange;
pub(crate) use pool_gaps::pool_gaps;
pub use pools::{KeptOut, PoolRow};
pub use pressure::Pressure;
pub(crate) use pressure::pressure_gaps;
pub use quota::{DemandKind, KeyDemand, QuotaUsage, RolloutVerdict, Uncounted};
pub use shrink::Cut;
pub use status::WorkloadStatus;
pub use totals::{InputTotals, PodTotals};
pub(crate) use unknowns::objects_with_unseen_pods;
pub use unknowns::{Unknowns, Verdict};
pub use volumes::VolumeHold;

#[cfg(feature = "facts")]
pub use crate::analysis::{Reader, Reading};
#[cfg(feature = "facts")]
pub use crate::model::Keeps;
pub use crate::report::build::workloads as report_workloads;
pub use crate::report::streamed::streamed_report;

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::sync::OnceLock;

use podcalc_yaml::{SourceMap, Span};

use crate::admission::{Admission, Pod, top_controller};
use crate::cgroup::Host;
use crate::ids::{Id, NodeId, WorkloadId};
use crate::model::{ByName, Inventory};
use crate::node::{Kubelet, Node, NodeTemplate};
use crate::options::Options;
use crate::release::Features;
use crate::report::Location;
use crate::rollout::{Rollout, Update};
use crate::scheduler::{FeasibilityCache, Placement, PlacementCounts, Scheduler, Snapshot, Topologies};
use crate::simulate::Simulation;
use crate::simulate::usage::Usage;
use crate::symptoms::Complaints;

#[derive(Debug)]
pub struct Facts {
    pub options: Options,
    pub features: Features,
    pub map: SourceMap,
    pub inventory: Inventory,
    pub kubelet: Kubelet,
    pub nodes: Vec<Node>,
    /// Each resource that some node time-slices, with the line where the first such node says so.
    pub time_sliced: ByName<Span>,
    pub topologies: Topologies,
    pub(crate) devices: crate::devices::Devices,
    pub admission: Admission,
    pub placement: Placement,
    /// For the two snapshots of `placement`.
    pub(crate) feasibility_before: FeasibilityCache,
    pub(crate) feasibility_after: FeasibilityCache,
    /// Several views ask for it, through [`ClusterUsage::of`].
    pub(crate) cluster_usage: OnceLock<ClusterUsage>,
    /// For each workload, the counts of all its pods, including those that were pasted beside it.
    pub placement_counts: Vec<PlacementCounts>,
    pub kubelet_refusals: BTreeMap<WorkloadId, KubeletRefusal>,
    /// For each manifest that replaces a live controller.
    pub updates: BTreeMap<WorkloadId, Update>,
    /// Read these through [`Self::rollout`].
    pub(crate) next_rollouts: BTreeMap<WorkloadId, Rollout>,
    pub node_template: Option<NodeTemplate>,
    /// The pools that the input describes. Their nodes are among `nodes`.
    pub pools: Option<crate::pools::PoolPlan>,
    pub usage: Usage,
    pub unknowns: Unknowns,
    /// What the cluster reported.
    pub complaints: Complaints,
}

impl Facts {
    pub fn location(&self, span: Span) -> Location {
        let Some(at) = self.map.position(span) else { return Location::default() };
        let file = self.map.file_name(at.file).map(String::from);
        Location { file, line: at.line, column: at.column, end_column: at.end_column }
    }

    /// One for each workload. Index it with a [`WorkloadId`].
    pub fn pods(&self) -> &[Pod] {
        &self.admission.pods
    }

    /// The workloads that the report and the views list: all but the live objects that a manifest replaces.
    pub fn listed_pods(&self) -> &[Pod] {
        &self.pods()[..self.pods().len() - self.inventory.replaced_workloads]
    }

    /// The rollout that the input starts or is in, or else the next one. `None` if the controller replaces no pods.
    pub fn rollout(&self, workload: WorkloadId) -> Option<&Rollout> {
        let of_update = self.updates.get(&workload).and_then(|update| update.rollout.as_ref());
        of_update.or_else(|| self.next_rollouts.get(&workload))
    }

    /// The input has a node or a pool, though the scenario may have taken it away.
    pub fn has_any_node(&self) -> bool {
        !self.nodes.is_empty() || !self.inventory.lost_nodes.is_empty() || self.pools.is_some()
    }

    /// Something that podcalc cannot check could keep the pod from a node that it was given.
    pub fn has_unchecked_placement(&self, pod: &Pod) -> bool {
        if self.is_bound(pod) {
            return !self.nodes.is_empty() && self.assigned_node(pod).is_none();
        }
        if pod.skips_pasted_nodes() {
            return true;
        }
        self.scheduler().own_profile(pod).is_none() || !caveats::unchecked_constraints(self, pod).is_empty()
    }

    /// podcalc gives every pod of the workload a node, so it disagrees with a scheduler that found none.
    pub fn contradicts_scheduler(&self, workload: WorkloadId) -> bool {
        let counts = self.placement_counts[workload];
        !self.nodes.is_empty()
            && counts.placed > 0
            && counts.pending == 0
            && !self.pods()[workload].skips_pasted_nodes()
    }

    /// Each of these nodes once.
    pub fn in_order_of_name(&self, nodes: &[NodeId]) -> impl Iterator<Item = &Node> {
        let mut by_rank = vec![None; self.nodes.len()];
        for node in nodes.iter().map(|node| &self.nodes[*node]) {
            by_rank[node.rank] = Some(node);
        }
        by_rank.into_iter().flatten()
    }

    /// `namespace/name`.
    pub fn qualified_name(&self, workload: WorkloadId) -> String {
        let workload = &self.pods()[workload].workload;
        format!("{}/{}", workload.namespace(), workload.name())
    }

    /// The topmost pasted controller of a workload, or the workload itself if it has none.
    pub fn top_controller(&self, workload: WorkloadId) -> WorkloadId {
        top_controller(self.pods(), workload)
    }

    pub fn scheduler(&self) -> Scheduler<'_> {
        Scheduler {
            inventory: &self.inventory,
            nodes: &self.nodes,
            topologies: &self.topologies,
            devices: &self.devices,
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
            complaints: &self.complaints,
        }
    }

    /// The machine that cgroup values are for. `explain` asks for their working too.
    pub fn host(&self, node: Option<NodeId>, explain: bool) -> Host<'_> {
        let node = node.and_then(|node| self.nodes.get(node.index()));
        Host { options: &self.options, features: &self.features, kubelet: &self.kubelet, node, explain }
    }

    /// The pod has a `nodeName`, and the scenario has not taken that node away.
    pub fn is_bound(&self, pod: &Pod) -> bool {
        pod.spec.node_name.as_ref().is_some_and(|name| !self.inventory.is_lost(&name.value))
    }

    /// The node that the pod's `nodeName` names, if it was pasted.
    pub fn assigned_node(&self, pod: &Pod) -> Option<NodeId> {
        self.inventory.node_named(&pod.spec.node_name.as_ref()?.value)
    }

    /// The node that a pod's figures are for: the one that it is assigned to, else the first.
    pub fn node_for_figures(&self, pod: &Pod) -> Option<NodeId> {
        self.assigned_node(pod).or(NodeId::all(self.nodes.len()).next())
    }

    /// The nodes as one new pod of this workload finds them.
    pub fn nodes_before(&self, workload: WorkloadId) -> Cow<'_, Snapshot> {
        self.scheduler().without_own_pods(workload, &self.placement.before)
    }
}
