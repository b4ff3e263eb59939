//! A node's total: each plugin's score from 0 to 100, times its weight.

use super::{CycleState, NodeInfo, node_affinity, taint_toleration};
use crate::ids::NodeId;
use crate::model::Profile;
use crate::node::Node;

pub struct Plugin {
    pub name: &'static str,
    weight: i64,
    scorer: Scorer,
}

/// Each gives `None` if it has nothing to say about this pod.
enum Scorer {
    /// It looks at one node alone.
    Absolute(fn(&CycleState<'_>, &Node, &NodeInfo) -> Option<i64>),
    /// It holds the feasible nodes against each other.
    Relative(fn(&CycleState<'_>, &[Candidate]) -> Option<Vec<i64>>),
}

/// A feasible node. It stands for `count` nodes that no relative scorer can tell apart.
#[derive(Clone, Copy)]
pub struct Candidate {
    pub node: NodeId,
    pub count: usize,
}

use Scorer::{Absolute, Relative};

pub const PLUGINS: [Plugin; 7] = [
    Plugin { name: "TaintToleration", weight: 3, scorer: Relative(taint_toleration::score) },
    Plugin { name: "NodeAffinity", weight: 2, scorer: Relative(node_affinity::score) },
    Plugin {
        name: "NodeResourcesFit",
        weight: 1,
        scorer: Absolute(|cycle, node, info| Some(cycle.fit.score(node, info))),
    },
    Plugin {
        name: "NodeResourcesBalancedAllocation",
        weight: 1,
        scorer: Absolute(|cycle, node, info| Some(cycle.balance.as_ref()?.score(node, info))),
    },
    Plugin { name: "PodTopologySpread", weight: 2, scorer: Relative(|cycle, nodes| cycle.spread.score(nodes)) },
    Plugin { name: "InterPodAffinity", weight: 2, scorer: Relative(|cycle, nodes| cycle.affinity.score(nodes)) },
    Plugin { name: "ImageLocality", weight: 1, scorer: Absolute(|cycle, node, _| Some(cycle.images.score(node))) },
];

/// In the order of [`PLUGINS`]. `None` for one that the profile turns off.
pub(super) type Weights = [Option<i64>; PLUGINS.len()];

pub(super) fn weights(profile: &Profile) -> Weights {
    PLUGINS.map(|plugin| profile.weight(plugin.name, plugin.weight))
}

#[derive(Clone, Copy, Debug)]
pub struct Score {
    pub node: NodeId,
    /// In the order of [`PLUGINS`], after their weights.
    pub by_plugin: [Option<i64>; PLUGINS.len()],
    pub total: i64,
}

impl CycleState<'_> {
    pub(super) fn scores(&self, feasible: &[NodeId], infos: &[NodeInfo]) -> Vec<Score> {
        let candidates: Vec<_> = feasible.iter().map(|node| Candidate { node: *node, count: 1 }).collect();
        let mut scores: Vec<_> =
            feasible.iter().map(|node| Score { node: *node, by_plugin: [None; PLUGINS.len()], total: 0 }).collect();
        let mut add = |at: usize, plugin: usize, points: i64| {
            scores[at].by_plugin[plugin] = Some(points);
            scores[at].total += points;
        };
        self.relative_scores(&candidates, &mut add);
        for (at, node) in feasible.iter().enumerate() {
            self.absolute_scores(*node, &infos[*node], |plugin, points| add(at, plugin, points));
        }
        scores
    }

    /// Hands `add` a plugin's number and its points.
    pub(super) fn absolute_scores(&self, node: NodeId, info: &NodeInfo, mut add: impl FnMut(usize, i64)) {
        for (index, plugin) in PLUGINS.iter().enumerate() {
            if let (Absolute(score), Some(weight)) = (&plugin.scorer, self.weights[index])
                && let Some(points) = score(self, &self.scheduler.nodes[node], info)
            {
                add(index, points * weight);
            }
        }
    }

    /// Hands `add` a candidate's number, a plugin's number and its points.
    pub(super) fn relative_scores(&self, candidates: &[Candidate], add: &mut dyn FnMut(usize, usize, i64)) {
        for (index, plugin) in PLUGINS.iter().enumerate() {
            if let (Relative(score), Some(weight)) = (&plugin.scorer, self.weights[index]) {
                for (at, points) in score(self, candidates).into_iter().flatten().enumerate() {
                    add(at, index, points * weight);
                }
            }
        }
    }
}

/// Scales the highest to 100.
pub(super) fn normalized(
    cycle: &CycleState<'_>,
    candidates: &[Candidate],
    raw: fn(&CycleState<'_>, NodeId) -> i64,
) -> Vec<i64> {
    let raws: Vec<_> = candidates.iter().map(|candidate| raw(cycle, candidate.node)).collect();
    let most = raws.iter().copied().max().unwrap_or(0);
    raws.into_iter().map(|raw| (100 * raw).checked_div(most).unwrap_or(0)).collect()
}
