//! NodeResourcesBalancedAllocation.
//!
//! balance = (1 - the standard deviation of the shares taken of each resource) × 100
//! score = the balance with the pod, or in newer releases 50 + (50 + balance with - balance without) ÷ 2

use super::NodeInfo;
use super::node_resources_fit::Need;
use crate::admission::Pod;
use crate::model::Profile;
use crate::node::Node;

use crate::release::Features;

#[derive(PartialEq)]
pub struct BalancedAllocation<'a> {
    needs: Vec<Need<'a>>,
    scores_change: bool,
}

impl<'a> BalancedAllocation<'a> {
    /// `None` if it skips this pod.
    pub fn new(pod: &Pod, profile: &'a Profile, features: &Features) -> Option<Self> {
        let all =
            profile.balanced_resources.iter().map(|(resource, _)| Need::new(resource, pod.requests.amount(resource)));
        let needs: Vec<_> = all.filter(Need::is_scored).collect();
        let is_skipped = features.balance_skips_best_effort && needs.iter().all(|need| need.amount == 0);
        (!is_skipped).then_some(Self { needs, scores_change: features.balance_scores_change })
    }

    pub fn score(&self, node: &Node, info: &NodeInfo) -> i64 {
        let with = self.balance(node, info, true);
        if self.scores_change { 50 + (50 + with - self.balance(node, info, false)) / 2 } else { with }
    }

    fn balance(&self, node: &Node, info: &NodeInfo, has_pod: bool) -> i64 {
        let shares = self.needs.iter().filter_map(|need| {
            let allocatable = Some(node.room.get(need.resource)).filter(|allocatable| *allocatable > 0)?;
            let taken = info.requested.get(need.resource).saturating_add(if has_pod { need.amount } else { 0 });
            Some((taken as f64 / allocatable as f64).min(1.0))
        });
        let mut first = shares.clone();
        let deviation = match (first.next(), first.next(), first.next()) {
            (_, None, _) | (None, ..) => 0.0,
            (Some(a), Some(b), None) => ((a - b) / 2.0).abs(),
            _ => {
                let count = shares.clone().count() as f64;
                let mean = shares.clone().sum::<f64>() / count;
                (shares.map(|share| (share - mean) * (share - mean)).sum::<f64>() / count).sqrt()
            }
        };
        ((1.0 - deviation) * 100.0) as i64
    }
}
