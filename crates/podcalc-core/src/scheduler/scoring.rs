//! A node's total: each plugin's score from 0 to 100, times its weight.

use super::{
    Cycle, NodeInfo, image_locality, node_affinity, node_resources_balanced_allocation, node_resources_fit,
    taint_toleration,
};

pub struct Plugin {
    pub name: &'static str,
    weight: i64,
    score: Scorer,
}

/// One score for each feasible node, or `None` if it has nothing to say about this pod.
type Scorer = fn(&Cycle<'_>, &[usize], &[NodeInfo]) -> Option<Vec<i64>>;

pub const PLUGINS: [Plugin; 7] = [
    Plugin { name: "TaintToleration", weight: 3, score: taint_toleration::score },
    Plugin { name: "NodeAffinity", weight: 2, score: node_affinity::score },
    Plugin { name: "NodeResourcesFit", weight: 1, score: node_resources_fit::score },
    Plugin { name: "NodeResourcesBalancedAllocation", weight: 1, score: node_resources_balanced_allocation::score },
    Plugin { name: "PodTopologySpread", weight: 2, score: |cycle, feasible, _| cycle.spread.score(feasible) },
    Plugin { name: "InterPodAffinity", weight: 2, score: |cycle, feasible, _| cycle.affinity.score(feasible) },
    Plugin { name: "ImageLocality", weight: 1, score: image_locality::score },
];

#[derive(Clone, Copy, Debug)]
pub struct Score {
    pub node: usize,
    /// In the order of [`PLUGINS`], after their weights.
    pub by_plugin: [Option<i64>; PLUGINS.len()],
    pub total: i64,
}

impl Cycle<'_> {
    pub(super) fn scores(&self, feasible: &[usize], infos: &[NodeInfo]) -> Vec<Score> {
        let mut scores: Vec<_> =
            feasible.iter().map(|node| Score { node: *node, by_plugin: [None; PLUGINS.len()], total: 0 }).collect();
        for (index, plugin) in PLUGINS.iter().enumerate() {
            let Some(weight) = self.profile.weight(plugin.name, plugin.weight) else { continue };
            for (score, points) in scores.iter_mut().zip((plugin.score)(self, feasible, infos).unwrap_or_default()) {
                score.by_plugin[index] = Some(points * weight);
                score.total += points * weight;
            }
        }
        scores
    }
}

/// Scales the highest to 100.
pub(super) fn normalized(raws: Vec<i64>) -> Vec<i64> {
    let most = raws.iter().copied().max().unwrap_or(0);
    raws.into_iter().map(|raw| (100 * raw).checked_div(most).unwrap_or(0)).collect()
}
