//! The extension points. Upstream: `pkg/scheduler/framework/interface.go`.

use podcalc_yaml::Markup;

use super::{Candidate, CycleState, Diagnosis, FastPath, NodeScore, NodeSignature, PackedNodes, PodSignature, Status};
use crate::admission::Pod;
use crate::ids::{NodeId, WorkloadId};
use crate::model::{LabelSelector, Profile};
use crate::node::Node;
use crate::scheduler::{ClusterState, NodeInfo, Scheduler, Snapshot};

/// A plugin's entry in the registry.
#[derive(Clone, Copy)]
pub struct Registration {
    /// As a KubeSchedulerConfiguration names it.
    pub name: &'static str,
    /// The weight of its score in the default profile. `None` if it does not score.
    pub weight: Option<i64>,
    pub(super) pre_filter: Option<PreFilter>,
    pub(super) post_filter: Option<PostFilter>,
}

/// Works out what the plugin needs to know of one pod, once for all nodes.
pub type PreFilter = for<'a> fn(Handle<'a>, &Snapshot) -> PluginState<'a>;

/// `None` is upstream's `Skip`: the plugin has nothing to say about this pod, and costs nothing for each node.
pub type PluginState<'a> = Option<Box<dyn Plugin + 'a>>;

/// Runs when no node is feasible. It may add and remove pods in the cycle's state, and must leave that as it was.
pub type PostFilter = fn(&mut CycleState<'_>, &Snapshot, &Diagnosis) -> PostFilterResult;

impl Registration {
    pub const fn named(name: &'static str) -> Self {
        Self { name, weight: None, pre_filter: None, post_filter: None }
    }

    pub const fn pre_filter(self, pre_filter: PreFilter) -> Self {
        Self { pre_filter: Some(pre_filter), ..self }
    }

    pub const fn post_filter(self, post_filter: PostFilter) -> Self {
        Self { post_filter: Some(post_filter), ..self }
    }

    pub const fn score_weight(self, weight: i64) -> Self {
        Self { weight: Some(weight), ..self }
    }
}

/// What a plugin is given for one pod.
#[derive(Clone, Copy)]
pub struct Handle<'a> {
    pub scheduler: Scheduler<'a>,
    pub pod: &'a Pod,
    pub profile: &'a Profile,
    /// The cycle gives no scores, so a plugin may leave out what only those need.
    pub only_filters: bool,
}

/// A node with the pods that are on it.
#[derive(Clone, Copy)]
pub struct NodeRef<'a> {
    pub id: NodeId,
    pub node: &'a Node,
    pub info: &'a NodeInfo,
}

/// Every node, and the pods on each.
#[derive(Clone, Copy)]
pub struct AllNodes<'a> {
    pub nodes: &'a [Node],
    pub infos: &'a [NodeInfo],
}

impl<'a> AllNodes<'a> {
    #[inline]
    pub fn get(self, id: NodeId) -> NodeRef<'a> {
        NodeRef { id, node: &self.nodes[id], info: &self.infos[id] }
    }
}

/// A plugin's state for one pod, with its extension points in the order in which they run.
///
/// A plugin implements only those that it needs.
pub trait Plugin {
    /// The pods that [`add_pod`](Self::add_pod) and [`remove_pod`](Self::remove_pod) are called for.
    fn watched_pods(&self) -> WatchedPods {
        WatchedPods::Nothing
    }

    /// For [`WatchedPods::Selected`], adds the selectors.
    fn watched_selectors<'s>(&'s self, _selectors: &mut Vec<&'s LabelSelector>) {}

    /// Whether a watched pod could change this plugin's state. It is asked once for a workload, where `add_pod` runs
    /// for each node that the workload is on.
    fn is_affected_by(&self, _other: &Pod) -> bool {
        true
    }

    /// Pods of a workload are on a node. It runs for the snapshot's pods straight after PreFilter, and later for each
    /// pod that is placed or that preemption puts back.
    #[doc(alias = "AddPod")]
    fn add_pod(&mut self, _node: NodeId, _workload: WorkloadId, _count: u64) {}

    /// Preemption tries the node without one pod of a workload.
    #[doc(alias = "RemovePod")]
    fn remove_pod(&mut self, _node: NodeId, _workload: WorkloadId) {}

    fn pre_filter_result(&self) -> PreFilterResult<'_> {
        PreFilterResult::AllNodes
    }

    /// Filter would pass every node, so it need not run. This is asked once, after the snapshot's pods were added.
    fn skips_filter(&self) -> bool {
        false
    }

    /// Rejects the node, once for each reason that the plugin has against it.
    #[doc(alias = "Filter")]
    fn filter<'r>(&'r self, _node: NodeRef<'r>, _status: &mut Status<'r>) {}

    /// Filter may give a reason that [is an error](super::Reason::is_error). Its [`FastPath`] must then be `NotSafe`.
    fn may_abort(&self) -> bool {
        false
    }

    /// Filter has passed a node because it could not tell.
    fn is_unsure(&self) -> bool {
        false
    }

    /// How many such pods Filter would let on to a node that it passes, one after another. `None` for any number.
    fn room(&self, _node: NodeRef<'_>) -> Option<Room> {
        None
    }

    /// The FailedScheduling message counts each of this plugin's reasons against a node, and not only the first.
    fn reports_every_reason(&self) -> bool {
        false
    }

    /// Sees the feasible nodes before they are scored. `false` is upstream's `Skip`: the plugin gives no score.
    #[doc(alias = "PreScore")]
    fn pre_score(&mut self, _feasible: &[Candidate]) -> bool {
        true
    }

    /// Runs only for a plugin that is registered with a weight.
    #[doc(alias = "Score")]
    fn score(&self, _node: NodeRef<'_>) -> i64 {
        0
    }

    /// Brings the scores into the range from 0 to [`MAX_NODE_SCORE`](super::MAX_NODE_SCORE).
    #[doc(alias = "NormalizeScore")]
    fn normalize_score(&self, _scores: &mut [NodeScore]) {}

    /// The pod goes to this node. The plugin records what the pod takes from the cluster, for later pods to see.
    #[doc(alias = "Reserve")]
    fn reserve(&mut self, _node: NodeId, _state: &mut ClusterState) {}

    /// Undoes one [`reserve`](Self::reserve) that an earlier cycle made for a pod of the same workload.
    #[doc(alias = "Unreserve")]
    fn unreserve(&mut self, _node: NodeId, _state: &mut ClusterState) {}

    /// What placement may assume of this plugin, to avoid running it on every node for every replica.
    fn fast_path(&self) -> FastPath {
        FastPath::NotSafe
    }

    /// Adds all that the plugin sees of a node, if its [`FastPath`] goes by signature. It must add as many numbers for
    /// every node, and they may change only when a pod is placed on that node.
    fn node_signature(&self, _node: NodeRef<'_>, _signature: &mut NodeSignature) {}

    /// Adds all that the plugin sees of the pod. Two pods of one profile with equal signatures must get the same answers
    /// on every node. Giving false makes no such promise, and is always correct. A signature only makes many alike
    /// workloads quicker to place.
    #[doc(alias = "SignPod")]
    fn sign_pod(&self, _signature: &mut PodSignature) -> bool {
        false
    }

    /// Keeps the nodes that pass [`filter`](Self::filter). No plugin has to implement this or the next methods. They are
    /// here so that each plugin gets a loop of its own, with no dynamic call for each node.
    fn filter_each(&self, all: AllNodes<'_>, nodes: &mut Vec<NodeId>) {
        nodes.retain(|node| {
            let mut status = Status::without_reasons();
            self.filter(all.get(*node), &mut status);
            status.is_success()
        });
    }

    /// Adds each node's [`score`](Self::score) times the weight to its total.
    fn score_each(&self, all: AllNodes<'_>, weight: i64, totals: &mut [NodeScore]) {
        for total in totals {
            total.add(self.score(all.get(total.node)), weight);
        }
    }

    /// Like [`score_each`](Self::score_each), with a total for every node. It gives false, and adds nothing, if the
    /// packed nodes do not tell the score. That is always correct, and only slower.
    fn score_packed(&self, _nodes: &PackedNodes, _weight: i64, _totals: &mut [i64]) -> bool {
        false
    }
}

/// How many pods of one workload a node takes, if none goes to another node meanwhile.
pub struct Room {
    pub pods: u64,
    /// What keeps the next one out, as a clause that follows "then".
    pub then: Markup,
}

/// Which other pods a plugin needs to see. Each variant includes those above it. A plugin may be told of more pods than it asks for.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum WatchedPods {
    Nothing,
    /// The pods whose required anti-affinity selects the pod that is being scheduled. In a cycle that scores, it is
    /// those with any term of pod affinity or anti-affinity that does.
    WithAffinity,
    /// Also the pods in its namespace that one of the plugin's [selectors](Plugin::watched_selectors) matches.
    Selected,
    /// Also every pod in the namespace of the pod that is being scheduled.
    InNamespace,
    All,
}

/// The nodes that PreFilter rules out.
///
/// This decides the FailedScheduling message and where preemption is tried. Filter must reject the same nodes, because
/// the Node fit view explains each of them.
pub enum PreFilterResult<'a> {
    AllNodes,
    /// Sorted.
    NodeNames(Vec<&'a str>),
    /// No node can do, for this reason in the scheduler's words.
    Rejected(String),
}

/// Each holds the plugin's part of the FailedScheduling message, which may be empty.
pub enum PostFilterResult {
    /// The pod will fit once the victims are gone. No later plugin runs.
    Nominated(Preemption, String),
    /// The plugin could not help, and the next one is asked.
    Unschedulable(String),
    /// No later plugin runs.
    Error(String),
}

/// The node that a pod is nominated for, and the pods that must leave it.
#[derive(Clone, Debug)]
pub struct Preemption {
    pub node: NodeId,
    /// The workload of each pod that is evicted.
    pub victims: Vec<WorkloadId>,
    /// How many of those evictions break a disruption budget.
    pub violations: usize,
}
