//! A node's total: each plugin's score from 0 to 100, times the plugin's weight.

use super::cycle_state::ActivePlugin;
use super::{AllNodes, CycleState};
use crate::ids::NodeId;
use crate::node::Node;
use crate::scheduler::{PLUGINS, Snapshot};

#[doc(alias = "MaxNodeScore")]
pub const MAX_NODE_SCORE: i64 = 100;

/// A feasible node. On the fast path it stands for all the nodes that have its signature.
#[derive(Clone, Copy)]
pub struct Candidate {
    pub node: NodeId,
    /// How many nodes it stands for, itself included.
    pub count: usize,
}

#[derive(Clone, Copy)]
pub struct NodeScore {
    pub node: NodeId,
    pub score: i64,
}

impl NodeScore {
    #[inline]
    pub fn add(&mut self, score: i64, weight: i64) {
        self.score = self.score.saturating_add(weighted(score, weight));
    }
}

/// Wasm checks a product of 64 bits for overflow in a slow routine, and two factors of 32 bits need no check.
#[inline]
fn weighted(score: i64, weight: i64) -> i64 {
    let are_small = i32::try_from(score).is_ok() && i32::try_from(weight).is_ok();
    if are_small { score * weight } else { score.saturating_mul(weight) }
}

#[doc(alias = "NodePluginScores")]
#[derive(Clone, Copy, Debug)]
pub struct Score {
    pub node: NodeId,
    /// In the order of [`PLUGINS`], after their weights. `None` for a plugin that gave no score.
    pub by_plugin: [Option<i64>; PLUGINS.len()],
    pub total: i64,
}

impl CycleState<'_> {
    /// Upstream: `pkg/scheduler/schedule_one.go`.
    #[doc(alias = "prioritizeNodes", alias = "RunScorePlugins")]
    pub(in crate::scheduler) fn prioritize_nodes(&mut self, feasible: &[NodeId], snapshot: &Snapshot) -> Vec<Score> {
        let mut candidates = Vec::with_capacity(feasible.len());
        let mut totals = Vec::with_capacity(feasible.len());
        for &node in feasible {
            candidates.push(Candidate { node, count: 1 });
            totals.push(Score { node, by_plugin: [None; PLUGINS.len()], total: 0 });
        }
        let nodes = self.handle.scheduler.nodes;
        for plugin in &mut self.plugins {
            plugin.weighted_scores(&candidates, nodes, snapshot, &mut self.scores);
            for (total, scored) in totals.iter_mut().zip(&self.scores) {
                total.by_plugin[plugin.id.index()] = Some(scored.score);
                total.total = total.total.saturating_add(scored.score);
            }
        }
        totals
    }
}

impl ActivePlugin<'_> {
    /// PreScore, Score, NormalizeScore and the weight. It overwrites `scores`, with none if the plugin gives none.
    pub(super) fn weighted_scores(
        &mut self,
        candidates: &[Candidate],
        nodes: &[Node],
        snapshot: &Snapshot,
        scores: &mut Vec<NodeScore>,
    ) {
        scores.clear();
        let Some(weight) = self.weight else { return };
        if !self.state.pre_score(candidates) {
            return;
        }
        scores.extend(candidates.iter().map(|each| NodeScore { node: each.node, score: 0 }));
        self.state.score_each(AllNodes { nodes, infos: snapshot }, 1, scores);
        self.state.normalize_score(scores);
        for scored in scores {
            scored.score = weighted(scored.score, weight);
        }
    }
}

/// Scales the scores so that the highest is 100. Upstream: `pkg/scheduler/framework/plugins/helper/normalize_score.go`.
#[doc(alias = "DefaultNormalizeScore")]
pub fn default_normalize_score(scores: &mut [NodeScore]) {
    let highest = scores.iter().map(|scored| scored.score).max().unwrap_or(0);
    for scored in scores {
        scored.score = (MAX_NODE_SCORE * scored.score).checked_div(highest).unwrap_or(0);
    }
}
