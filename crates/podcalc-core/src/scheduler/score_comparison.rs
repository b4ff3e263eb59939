//! Which plugins decide between the feasible nodes, and which give them all the same.

use super::{PLUGINS, ScheduleResult, Score};

/// A plugin that is registered with a weight.
#[derive(Clone, Copy)]
pub struct ScorePlugin {
    pub name: &'static str,
    /// Its place among the plugins that score. It is the same for every pod, so a chart can colour by it.
    pub position: usize,
    position_in_registry: usize,
}

impl ScorePlugin {
    fn all() -> Vec<Self> {
        let mut plugins = Vec::new();
        for (position_in_registry, plugin) in PLUGINS.iter().enumerate() {
            if plugin.weight.is_some() {
                plugins.push(Self { name: plugin.name, position: plugins.len(), position_in_registry });
            }
        }
        plugins
    }

    /// What it gave a node, after its weight. Zero if it gave no score.
    pub fn points(self, score: &Score) -> i64 {
        score.by_plugin[self.position_in_registry].unwrap_or(0)
    }
}

pub struct ScoreComparison<'a> {
    pub top: &'a Score,
    /// The plugins that tell the nodes apart.
    pub deciding: Vec<ScorePlugin>,
    /// The plugins that give every node the same points, above zero.
    pub common: Vec<ScorePlugin>,
    /// The part of the top total that comes from the deciding plugins.
    pub top_deciding_points: i64,
}

impl ScheduleResult {
    /// `None` if no node was scored.
    pub fn compare_scores(&self) -> Option<ScoreComparison<'_>> {
        let top = self.scores.first()?;
        let mut comparison = ScoreComparison { top, deciding: Vec::new(), common: Vec::new(), top_deciding_points: 0 };
        for plugin in ScorePlugin::all() {
            let points = plugin.points(top);
            if self.scores.iter().any(|score| plugin.points(score) != points) {
                comparison.deciding.push(plugin);
                comparison.top_deciding_points = comparison.top_deciding_points.saturating_add(points);
            } else if points > 0 {
                comparison.common.push(plugin);
            }
        }
        Some(comparison)
    }
}
