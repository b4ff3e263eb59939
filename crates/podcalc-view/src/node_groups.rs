//! The zones or pools that the nodes are drawn in, each with its subtotals.

use std::ops::Range;

use podcalc_core::facts::{ClusterResource, Grouping, NodeSet, NodeUsage};
use podcalc_core::stages::order::{Order, distinct};
use podcalc_core::stages::quantity::{self, PODS, say};
use podcalc_yaml::{count, number};
use serde::{Deserialize, Serialize};

use crate::bar::share;
use crate::{Context, NodeBar, Segment, SegmentKind};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct NodeGroup {
    /// `Zone eu-1a` or `Pool gpu`. It is empty for the one group of a cluster that is not divided.
    pub title: String,
    /// How many nodes it has.
    pub about: String,
    /// Of all its nodes, listed or not.
    pub subtotals: Vec<NodeBar>,
    pub has_several_nodes: bool,
    /// Its part of the listed nodes.
    pub listed: Range<usize>,
}

/// Zones if the nodes are in several, and otherwise pools. `None` if all nodes are alike in both.
pub(crate) fn grouping(context: Context<'_>) -> Option<Grouping> {
    [Grouping::Zone, Grouping::Pool].into_iter().find(|grouping| grouping.sets(&context).len() > 1)
}

pub(crate) fn node_group(context: Context<'_>, grouping: Option<Grouping>, set: &NodeSet<'_>) -> NodeGroup {
    let title = match (grouping, set.name) {
        (None, _) => String::new(),
        (Some(Grouping::Zone), Some(name)) => format!("Zone {name}"),
        (Some(Grouping::Pool), Some(name)) => format!("Pool {name}"),
        (Some(Grouping::Zone), None) => "No zone label".into(),
        (Some(Grouping::Pool), None) => "No pool label".into(),
    };
    let mut resources = Vec::new();
    for &node in &set.nodes {
        resources.append(&mut drawn_resources(NodeUsage::of(&context, node)));
    }
    let mut resources = distinct(resources.into_iter());
    resources.order_by_key(|resource| quantity::reading_order(resource));
    NodeGroup {
        title,
        about: count(set.nodes.len(), "node"),
        subtotals: resources.into_iter().map(|resource| subtotal(context, set, resource)).collect(),
        has_several_nodes: set.nodes.len() > 1,
        listed: 0..0,
    }
}

/// GPUs are drawn even while they are idle, because they cost so much.
pub(crate) fn drawn_resources(usage: NodeUsage<'_>) -> Vec<&str> {
    let mut resources = Vec::new();
    for resource in usage.node.resources.names().map(|name| &**name).filter(|name| *name != PODS) {
        let is_gpu = resource.contains("nvidia.com/") && usage.node.allocatable(resource).is_positive();
        if quantity::is_cpu_or_memory(resource) || usage.requested(resource).is_positive() || is_gpu {
            resources.push(resource);
        }
    }
    resources.order_by_key(|resource| quantity::reading_order(resource));
    resources
}

fn subtotal(context: Context<'_>, set: &NodeSet<'_>, resource: &str) -> NodeBar {
    let sum = ClusterResource::of_nodes(&context, &set.nodes, resource);
    let (requested, allocatable) = (say(resource, sum.requested), say(resource, sum.allocatable));
    let segment = Segment {
        label: "all pods".into(),
        kind: SegmentKind::Plain,
        amount: context.figure(None, resource, Some(sum.requested)),
        width: share(sum.requested, sum.allocatable),
    };
    NodeBar {
        title: quantity::title(resource).into(),
        segments: vec![segment],
        caption: format!("{requested} of {allocatable} ({}%)", number(sum.requested_percent())),
    }
}
