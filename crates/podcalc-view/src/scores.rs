//! Each feasible node's total, by plugin.

use podcalc_core::stages::scheduler::{ScheduleResult, Score, ScoreComparison};
use podcalc_yaml::{listed, markup};
use serde::{Deserialize, Serialize};

use super::bar::share_of_count;
use crate::Context;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Scores {
    /// The plugins that tell the nodes apart, each with its fixed place among the plugins that score.
    pub plugins: Vec<(usize, String)>,
    /// What the other plugins give every node alike.
    pub common: String,
    pub bars: Vec<ScoreBar>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ScoreBar {
    pub node: String,
    pub total: i64,
    /// `best`, `tied` or nothing.
    pub mark: String,
    /// For each of the plugins, its points and their share of the chart.
    pub parts: Vec<(i64, f64)>,
}

const MOST_BARS: usize = 12;

/// `None` if no node was scored.
pub(crate) fn scores(context: Context<'_>, result: &ScheduleResult) -> Option<Scores> {
    let comparison = result.compare_scores()?;
    let top_mark = if result.best().len() > 1 { "tied" } else { "best" };
    let mut bars = Vec::new();
    for score in result.scores.iter().take(MOST_BARS) {
        let mark = if score.total == comparison.top.total { top_mark } else { "" };
        bars.push(ScoreBar {
            node: context.nodes[score.node].name().to_string(),
            total: score.total,
            mark: mark.into(),
            parts: bar_parts(&comparison, score),
        });
    }
    let plugins = comparison.deciding.iter().map(|plugin| (plugin.position, plugin.name.into())).collect();
    Some(Scores { plugins, common: common_points(&comparison), bars })
}

/// The top node's bar fills the chart.
fn bar_parts(comparison: &ScoreComparison<'_>, score: &Score) -> Vec<(i64, f64)> {
    let mut parts = Vec::new();
    for plugin in &comparison.deciding {
        let points = plugin.points(score);
        parts.push((points, share_of_count(points.into(), comparison.top_deciding_points.into())));
    }
    parts
}

fn common_points(comparison: &ScoreComparison<'_>) -> String {
    if comparison.common.is_empty() {
        return String::new();
    }
    let entries = comparison.common.iter().map(|plugin| format!("{} {}", plugin.name, plugin.points(comparison.top)));
    markup!["These plugins give every node the same score: ", listed(entries), "."].to_string()
}
