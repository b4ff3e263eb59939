//! Each feasible node's total, by plugin.

use podcalc_core::stages::scheduler::{PLUGINS, ScheduleResult};
use podcalc_yaml::markup;
use serde::{Deserialize, Serialize};

use super::bar::share_of_count;
use crate::Context;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Scores {
    /// The plugins that tell the nodes apart, each with its fixed place among all plugins.
    pub plugins: Vec<(usize, String)>,
    /// What the others give every node alike.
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

const MAX_BARS: usize = 12;

impl Context<'_> {
    pub(super) fn scores(&self, attempt: &ScheduleResult) -> Option<Scores> {
        let (scores, top) = (&attempt.scores, attempt.scores.first()?);
        let (telling, alike): (Vec<usize>, Vec<usize>) = (0..PLUGINS.len())
            .partition(|plugin| scores.iter().any(|score| score.by_plugin[*plugin] != top.by_plugin[*plugin]));
        let common: i64 = alike.iter().filter_map(|plugin| top.by_plugin[*plugin]).sum();
        let named = alike.iter().filter_map(|plugin| {
            top.by_plugin[*plugin]
                .filter(|points| *points > 0)
                .map(|points| format!("{} {points}", PLUGINS[*plugin].name))
        });
        let mark = if attempt.best().len() > 1 { "tied" } else { "best" };
        let bar = |score: &podcalc_core::stages::scheduler::Score| ScoreBar {
            node: self.nodes[score.node].name().to_string(),
            total: score.total,
            mark: if score.total == top.total { mark } else { "" }.into(),
            parts: telling
                .iter()
                .map(|plugin| score.by_plugin[*plugin].unwrap_or(0))
                .map(|points| (points, share_of_count(points.into(), (top.total - common).into())))
                .collect(),
        };
        Some(Scores {
            plugins: telling.iter().map(|plugin| (*plugin, PLUGINS[*plugin].name.into())).collect(),
            common: if common > 0 {
                markup!["Every node gets the same from ", podcalc_yaml::listed(named), "."].to_string()
            } else {
                String::new()
            },
            bars: scores.iter().take(MAX_BARS).map(bar).collect(),
        })
    }
}
