//! What a plugin can promise, so that placement need not run it on every node for every replica.

use std::hash::{Hash, Hasher};

use super::cycle_state::ActivePlugin;
use super::{Candidate, CycleState, NodeScore, PackedNodes, Plugin};
use crate::ids::{Id, NodeId};
use crate::scheduler::{NodeInfo, PLUGINS, Snapshot};

/// Placement takes the fast path only if no plugin that runs for the pod is [`NotSafe`](Self::NotSafe).
///
/// On the fast path one state serves all the replicas of a workload. So every other variant also promises that
/// `add_pod` and `reserve` keep the state equal to what a new PreFilter would make.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum FastPath {
    /// PreFilter runs again for each replica, and every node is filtered and scored, as upstream does it.
    NotSafe,
    /// Filter and Score read only the node and the pods on it, and there is no PreScore or NormalizeScore. So their
    /// answers for a node change only when a pod is placed on that node.
    PerNode,
    /// Filter is as for `PerNode`. Nodes with equal signatures get equal scores.
    ScoresBySignature,
    /// Nodes with equal signatures get equal answers from both Filter and Score.
    BySignature,
}

/// All that the plugins which go by signature see of a node.
pub type NodeSignature = Vec<i64>;

/// All that the plugins see of a pod. It keeps the values whole, so unlike a hash it has no collisions.
#[derive(Debug, PartialEq, Eq, Hash)]
pub struct PodSignature(Vec<u8>);

impl Default for PodSignature {
    fn default() -> Self {
        const USUAL_LENGTH: usize = 256;
        Self(Vec::with_capacity(USUAL_LENGTH))
    }
}

impl PodSignature {
    pub fn add(&mut self, value: impl Hash) {
        value.hash(self);
    }
}

/// `Hash` is used only as a way to turn values into bytes.
impl Hasher for PodSignature {
    fn write(&mut self, bytes: &[u8]) {
        self.0.extend_from_slice(bytes);
    }

    fn finish(&self) -> u64 {
        self.0.len() as u64
    }
}

impl<'a> CycleState<'a> {
    pub(in crate::scheduler) fn is_fast_path_safe(&self) -> bool {
        self.plugins.iter().all(|plugin| plugin.fast_path != FastPath::NotSafe)
    }

    /// Stops running a filter whose work the caller takes over, and gives false if it was not running.
    pub(in crate::scheduler) fn take_over_filter(&mut self, name: &str) -> bool {
        let mut plugins = self.plugins.iter_mut().filter(|plugin| plugin.runs_filter);
        let Some(plugin) = plugins.find(|plugin| PLUGINS[plugin.id.index()].name == name) else { return false };
        (plugin.runs_filter, plugin.fast_path) = (false, FastPath::PerNode);
        true
    }

    /// Pods with equal signatures get the same answers from every plugin. `None` unless each of them promises that.
    pub(in crate::scheduler) fn pod_signature(&self) -> Option<PodSignature> {
        let mut signature = PodSignature::default();
        signature.add(std::ptr::from_ref(self.handle.profile).addr());
        // Backwards, because the plugins that often give no signature come late in the list.
        for plugin in self.plugins.iter().rev() {
            let start = signature.0.len();
            if !plugin.state.sign_pod(&mut signature) {
                return None;
            }
            // So that one plugin's values cannot pass for another's.
            signature.add((plugin.id.index(), start));
        }
        Some(signature)
    }

    /// The nodes that pass the filters which depend on the node alone.
    pub(in crate::scheduler) fn filter_per_node(&self, mut nodes: Vec<NodeId>, snapshot: &Snapshot) -> Vec<NodeId> {
        for plugin in self.per_node_filters() {
            plugin.state.filter_each(self.all_nodes(snapshot), &mut nodes);
        }
        nodes
    }

    /// The sum of the scores that depend on the node alone. `None` if a filter that depends on it alone rejects it.
    pub(in crate::scheduler) fn per_node_score(&self, node: NodeId, info: &NodeInfo) -> Option<NodeScore> {
        let mut total = NodeScore { node, score: 0 };
        let node = self.node_ref(node, info);
        if !self.per_node_filters().all(|plugin| plugin.passes(node)) {
            return None;
        }
        for (plugin, weight) in self.per_node_scorers() {
            total.add(plugin.score(node), weight);
        }
        Some(total)
    }

    /// Each node with the sum of the scores that depend on it alone.
    pub(in crate::scheduler) fn per_node_scores(&self, nodes: Vec<NodeId>, snapshot: &Snapshot) -> Vec<NodeScore> {
        let mut totals: Vec<_> = nodes.into_iter().map(|node| NodeScore { node, score: 0 }).collect();
        for (plugin, weight) in self.per_node_scorers() {
            plugin.score_each(self.all_nodes(snapshot), weight, &mut totals);
        }
        totals
    }

    /// The same sums, for every node.
    pub(in crate::scheduler) fn packed_scores(&self, packed: &PackedNodes, snapshot: &Snapshot) -> Vec<i64> {
        let all = self.all_nodes(snapshot);
        let mut totals = vec![0; snapshot.len()];
        for (plugin, weight) in self.per_node_scorers() {
            if plugin.score_packed(packed, weight, &mut totals) {
                continue;
            }
            for node in NodeId::all(snapshot.len()) {
                totals[node] = totals[node].saturating_add(plugin.score(all.get(node)).saturating_mul(weight));
            }
        }
        totals
    }

    fn per_node_filters(&self) -> impl Iterator<Item = &ActivePlugin<'a>> {
        self.filter_plugins().filter(|plugin| plugin.fast_path != FastPath::BySignature)
    }

    /// Each with its weight.
    fn per_node_scorers(&self) -> impl Iterator<Item = (&dyn Plugin, i64)> {
        let plugins = self.plugins.iter().filter(|plugin| plugin.fast_path == FastPath::PerNode);
        plugins.filter_map(|plugin| Some((&*plugin.state, plugin.weight?)))
    }

    /// Overwrites `signature`.
    pub(in crate::scheduler) fn node_signature(&self, node: NodeId, info: &NodeInfo, signature: &mut NodeSignature) {
        let node = self.node_ref(node, info);
        signature.clear();
        for plugin in &self.plugins {
            if plugin.fast_path != FastPath::PerNode {
                plugin.state.node_signature(node, signature);
            }
        }
    }

    /// The plugins that go by signature see nothing of a node. All signatures have one length, so one node tells.
    pub(in crate::scheduler) fn has_empty_node_signatures(&self, snapshot: &Snapshot) -> bool {
        let mut signature = NodeSignature::new();
        for (node, info) in NodeId::enumerate(snapshot).take(1) {
            self.node_signature(node, info, &mut signature);
        }
        signature.is_empty()
    }

    pub(in crate::scheduler) fn passes_filters_by_signature(&self, node: NodeId, info: &NodeInfo) -> bool {
        let node = self.node_ref(node, info);
        self.filter_plugins().all(|plugin| plugin.fast_path != FastPath::BySignature || plugin.passes(node))
    }

    /// `totals` has an entry for each candidate.
    pub(in crate::scheduler) fn add_scores_by_signature(
        &mut self,
        candidates: &[Candidate],
        snapshot: &Snapshot,
        totals: &mut [NodeScore],
    ) {
        let nodes = self.handle.scheduler.nodes;
        for plugin in self.plugins.iter_mut().filter(|plugin| plugin.fast_path != FastPath::PerNode) {
            plugin.weighted_scores(candidates, nodes, snapshot, &mut self.scores);
            for (total, scored) in totals.iter_mut().zip(&self.scores) {
                total.score = total.score.saturating_add(scored.score);
            }
        }
    }
}
