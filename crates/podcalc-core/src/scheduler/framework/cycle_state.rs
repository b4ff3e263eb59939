//! Runs the plugins for one pod. Upstream: `pkg/scheduler/framework/runtime/framework.go`.

use super::{
    AllNodes, Diagnosis, FastPath, Handle, NodeRef, NodeScore, Plugin, PostFilterResult, PreFilterResult, Preemption,
    Reasons, Registration, Room, Status, WatchedPods,
};
use crate::admission::Pod;
use crate::ids::{Id, NodeId, WorkloadId};
use crate::scheduler::{ClusterState, NodeInfo, PLUGINS, PlacedBy, PodsOnNode, Scheduler, Snapshot};

/// One pod's scheduling cycle, with the state of each plugin that did not skip the pod.
pub struct CycleState<'a> {
    pub handle: Handle<'a>,
    pub(super) plugins: Vec<ActivePlugin<'a>>,
    /// One plugin's scores. Reused, to avoid an allocation for each plugin and replica.
    pub(super) scores: Vec<NodeScore>,
}

/// A plugin, by its place in [`PLUGINS`].
#[derive(Clone, Copy, PartialEq)]
pub(super) struct PluginId(usize);

impl PluginId {
    pub fn index(self) -> usize {
        self.0
    }
}

/// A plugin's state, with what is asked of it only once so that the loops over nodes need not ask.
pub(super) struct ActivePlugin<'a> {
    pub id: PluginId,
    pub state: Box<dyn Plugin + 'a>,
    pub runs_filter: bool,
    /// `None` if it does not score in this profile.
    pub weight: Option<i64>,
    pub fast_path: FastPath,
    pub watched_pods: WatchedPods,
}

impl<'a> ActivePlugin<'a> {
    /// `None` if the profile disables the plugin, or the plugin skips the pod.
    fn new(id: PluginId, registration: &Registration, handle: Handle<'a>, snapshot: &Snapshot) -> Option<Self> {
        let pre_filter = registration.pre_filter?;
        let runs_filter = handle.profile.runs_filter(registration.name);
        let weight = registration.weight.and_then(|default| handle.profile.score_weight(registration.name, default));
        if !runs_filter && weight.is_none() {
            return None;
        }
        let state = pre_filter(handle, snapshot)?;
        Some(Self { id, runs_filter, weight, fast_path: state.fast_path(), watched_pods: state.watched_pods(), state })
    }

    pub fn passes(&self, node: NodeRef<'_>) -> bool {
        let mut status = Status::without_reasons();
        self.state.filter(node, &mut status);
        status.is_success()
    }

    pub fn watches_pods(&self) -> bool {
        self.watched_pods != WatchedPods::Nothing
    }
}

impl<'a> CycleState<'a> {
    /// The pod need not be one of the input's.
    #[doc(alias = "RunPreFilterPlugins")]
    pub fn new(scheduler: Scheduler<'a>, pod: &'a Pod, snapshot: &Snapshot) -> Self {
        Self::with_handle(Handle { scheduler, pod, profile: scheduler.profile(pod), only_filters: false }, snapshot)
    }

    /// A cycle that is quicker to start, for a caller that asks for no score.
    pub fn for_filters(scheduler: Scheduler<'a>, pod: &'a Pod, snapshot: &Snapshot) -> Self {
        Self::with_handle(Handle { scheduler, pod, profile: scheduler.profile(pod), only_filters: true }, snapshot)
    }

    fn with_handle(handle: Handle<'a>, snapshot: &Snapshot) -> Self {
        let mut cycle = Self { handle, plugins: Vec::with_capacity(PLUGINS.len()), scores: Vec::new() };
        for (index, registration) in PLUGINS.iter().enumerate() {
            if let Some(plugin) = ActivePlugin::new(PluginId(index), registration, handle, snapshot) {
                cycle.plugins.push(plugin);
            }
        }
        cycle.add_existing_pods(snapshot);
        for plugin in &mut cycle.plugins {
            plugin.runs_filter &= !plugin.state.skips_filter();
        }
        cycle
    }

    #[doc(alias = "RunPreFilterExtensionAddPod")]
    pub fn run_add_pod(&mut self, node: NodeId, workload: WorkloadId, count: u64) {
        for plugin in self.plugins.iter_mut().filter(|plugin| plugin.watches_pods()) {
            plugin.state.add_pod(node, workload, count);
        }
    }

    #[doc(alias = "RunPreFilterExtensionRemovePod")]
    pub fn run_remove_pod(&mut self, node: NodeId, workload: WorkloadId) {
        for plugin in self.plugins.iter_mut().filter(|plugin| plugin.watches_pods()) {
            plugin.state.remove_pod(node, workload);
        }
    }

    /// Each with the name of its plugin.
    pub(in crate::scheduler) fn pre_filter_results(&self) -> impl Iterator<Item = (&'static str, PreFilterResult<'_>)> {
        self.plugins.iter().map(|plugin| (PLUGINS[plugin.id.index()].name, plugin.state.pre_filter_result()))
    }

    pub(super) fn filter_plugins(&self) -> impl Iterator<Item = &ActivePlugin<'a>> {
        self.plugins.iter().filter(|plugin| plugin.runs_filter)
    }

    pub(super) fn node_ref<'n>(&'n self, node: NodeId, info: &'n NodeInfo) -> NodeRef<'n> {
        NodeRef { id: node, node: &self.handle.scheduler.nodes[node], info }
    }

    pub(super) fn all_nodes<'n>(&self, snapshot: &'n Snapshot) -> AllNodes<'n>
    where
        'a: 'n,
    {
        AllNodes { nodes: self.handle.scheduler.nodes, infos: snapshot }
    }

    pub fn passes_filters(&self, node: NodeId, info: &NodeInfo) -> bool {
        let node = self.node_ref(node, info);
        self.filter_plugins().all(|plugin| plugin.passes(node))
    }

    /// Upstream: `pkg/scheduler/schedule_one.go`. Unlike upstream, this does not stop once it has found enough.
    #[doc(alias = "findNodesThatFitPod", alias = "findNodesThatPassFilters")]
    pub fn find_nodes_that_fit_pod(&self, snapshot: &Snapshot) -> Vec<NodeId> {
        if self.filter_error(snapshot).is_some() {
            return Vec::new();
        }
        let mut nodes = NodeId::all(snapshot.len()).collect();
        for plugin in self.filter_plugins() {
            plugin.state.filter_each(self.all_nodes(snapshot), &mut nodes);
        }
        nodes
    }

    /// What the scheduler reports of a node, which comes from the first plugin that rejects it.
    #[doc(alias = "RunFilterPlugins")]
    pub fn run_filter_plugins<'n>(&'n self, node: NodeId, info: &'n NodeInfo) -> Reasons<'n> {
        let node = self.node_ref(node, info);
        let mut status = Status::with_reasons();
        for plugin in self.filter_plugins() {
            plugin.state.filter(node, &mut status);
            if status.is_success() {
                continue;
            }
            let mut reasons = status.into_reasons();
            if !plugin.state.reports_every_reason() {
                reasons.truncate(1);
            }
            return reasons;
        }
        Vec::new()
    }

    /// Every reason of every plugin against a node.
    pub fn all_reasons<'n>(&'n self, node: NodeId, info: &'n NodeInfo) -> Reasons<'n> {
        let node = self.node_ref(node, info);
        let mut status = Status::with_reasons();
        for plugin in self.filter_plugins() {
            plugin.state.filter(node, &mut status);
        }
        status.into_reasons()
    }

    /// Some filter has passed a node because it could not tell.
    pub fn is_unsure(&self) -> bool {
        self.plugins.iter().any(|plugin| plugin.state.is_unsure())
    }

    /// Runs Reserve of one plugin alone.
    pub(in crate::scheduler) fn run_reserve_of(&mut self, name: &str, node: NodeId, state: &mut ClusterState) {
        for plugin in self.plugins.iter_mut().filter(|plugin| PLUGINS[plugin.id.index()].name == name) {
            plugin.state.reserve(node, state);
        }
    }

    /// The least room that any filter leaves on a node that passes them all.
    pub fn room(&self, node: NodeId, info: &NodeInfo) -> Option<Room> {
        let node = self.node_ref(node, info);
        self.filter_plugins().filter_map(|plugin| plugin.state.room(node)).min_by_key(|room| room.pods)
    }

    /// The preemption that would let the pod in, if any, and the end of the FailedScheduling message.
    #[doc(alias = "RunPostFilterPlugins")]
    pub(in crate::scheduler) fn run_post_filter_plugins(
        &mut self,
        snapshot: &Snapshot,
        diagnosis: &Diagnosis,
    ) -> (Option<Preemption>, String) {
        let mut messages = Vec::new();
        for registration in PLUGINS {
            let Some(post_filter) = registration.post_filter else { continue };
            if !self.handle.profile.runs_post_filter(registration.name) {
                continue;
            }
            match post_filter(self, snapshot, diagnosis) {
                PostFilterResult::Nominated(preemption, message) => return (Some(preemption), message),
                PostFilterResult::Error(message) => return (None, message),
                PostFilterResult::Unschedulable(message) if message.is_empty() => {}
                PostFilterResult::Unschedulable(message) => messages.push(message),
            }
        }
        (None, messages.join(", "))
    }

    /// Puts one pod of the cycle's workload on a node, and runs Reserve. Upstream: `pkg/scheduler/schedule_one.go`.
    #[doc(alias = "RunReservePluginsReserve")]
    pub(in crate::scheduler) fn assume(
        &mut self,
        workload: WorkloadId,
        node: NodeId,
        placed_by: PlacedBy,
        snapshot: &mut Snapshot,
    ) {
        snapshot.add_pod(node, PodsOnNode { pod: workload, count: 1, placed_by }, self.handle.scheduler);
        for plugin in &mut self.plugins {
            plugin.state.reserve(node, &mut snapshot.cluster_state);
        }
    }

    #[doc(alias = "RunReservePluginsUnreserve")]
    pub(in crate::scheduler) fn run_unreserve(&mut self, node: NodeId, state: &mut ClusterState) {
        for plugin in self.plugins.iter_mut().rev() {
            plugin.state.unreserve(node, state);
        }
    }
}
