//! The text of the FailedScheduling event (`FitError`).

use crate::ids::{Id, NodeId};
use crate::order::Order;

use super::preemption::Outcome;
use super::{CycleState, NodeInfo, node_affinity};

#[derive(Clone, Debug)]
pub struct FitError {
    text: String,
    filter_summary: Option<String>,
}

impl FitError {
    pub fn message(&self) -> String {
        self.text.clone()
    }

    pub fn filter_summary(&self) -> Option<String> {
        self.filter_summary.clone()
    }
}

pub fn failed_scheduling(cycle: &CycleState<'_>, infos: &[NodeInfo], outcome: &Outcome) -> FitError {
    let (nodes, features) = (cycle.scheduler.nodes, cycle.scheduler.features);
    if nodes.is_empty() {
        return FitError { text: "no nodes available to schedule pods".into(), filter_summary: None };
    }
    let heading = format!("0/{} nodes are available:", nodes.len());
    let named = node_affinity::named_nodes(&cycle.pod.spec.placement);
    let conflicts = named.as_ref().is_some_and(|named| named.is_empty());
    let of_node = |(node, info): (NodeId, &NodeInfo)| match &named {
        Some(named) if named.binary_search(&&**nodes[node].name()).is_err() => Vec::from_iter(
            features.unnamed_nodes_have_a_reason.then(|| "node(s) didn't satisfy plugin(s) [NodeAffinity]".into()),
        ),
        _ => cycle.status(node, info).iter().map(|reason| reason.message(features)).collect(),
    };
    let filters = if conflicts {
        " pod affinity terms conflict.".into()
    } else {
        tally(NodeId::enumerate(infos.iter()).flat_map(of_node))
    };

    let claims = if features.scheduler_deallocates_claims { " no new claims to deallocate," } else { "" };
    let after = match outcome {
        // DynamicResources fails on a state that it never got to write.
        _ if conflicts && features.scheduler_deallocates_claims => " not found".into(),
        Outcome::Found(found) if features.preemption_reports_success => {
            format!(
                " preemption: found a potential placement for pod on node {}, preempting {} victims",
                nodes[found.node].name(),
                found.victims.len()
            )
        }
        Outcome::Found(_) => String::new(),
        Outcome::Disabled => claims.trim_end_matches(',').into(),
        Outcome::NotEligible => format!("{claims} preemption: not eligible due to preemptionPolicy=Never."),
        Outcome::Failed(words) => format!("{claims} preemption: {heading}{}", tally(words.iter().cloned())),
    };
    let filter_summary = filters.trim_start().strip_suffix('.').map(String::from);
    FitError { text: format!("{heading}{filters}{after}"), filter_summary }
}

/// Sorted as text with their counts in front, so `10 ...` comes before `2 ...`.
fn tally(reasons: impl Iterator<Item = String>) -> String {
    let mut reasons: Vec<String> = reasons.collect();
    reasons.order();
    let mut entries: Vec<String> =
        reasons.chunk_by(|a, b| a == b).map(|same| format!("{} {}", same.len(), same[0])).collect();
    entries.order();
    if entries.is_empty() { String::new() } else { format!(" {}.", entries.join(", ")) }
}
