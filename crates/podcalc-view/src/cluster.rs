//! Every node with everything placed on it.

use std::collections::BTreeMap;

use podcalc_core::stages::ids::{Id, NodeId, WorkloadId};
use podcalc_core::stages::model::Side;
use podcalc_core::stages::order::{Order, distinct};
use podcalc_core::stages::quantity::{self, CPU, MEMORY, PODS, Quantity, say};
use podcalc_core::stages::scheduler::node_resources_fit::Demand;
use podcalc_core::stages::scheduler::{NodeInfo, PlacedBy, PlacementCounts, PodsOnNode};
use podcalc_yaml::{code, count, listed, markup, number, quoted};
use serde::{Deserialize, Serialize};

use super::bar::share;
use super::{Footer, Phrase, Segment, SegmentKind, Tone};
use crate::Context;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Cluster {
    pub headline: String,
    pub tone: Tone,
    /// Each workload with pods that find no node, by its index.
    pub pending: Vec<(WorkloadId, Phrase)>,
    /// How full the nodes are, what is stranded, and how far limits are overcommitted.
    pub remarks: Vec<String>,
    /// The workloads that have a colour, with that colour.
    pub legend: Vec<(usize, Phrase)>,
    pub nodes: Vec<ClusterNode>,
    pub unlisted_nodes: usize,
    pub lost_nodes: Vec<String>,
    pub zones: Vec<String>,
    pub footer: Footer,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ClusterNode {
    pub name: Phrase,
    /// Its zone, its pods, and whether it is cordoned or tainted.
    pub about: String,
    pub bars: Vec<NodeBar>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct NodeBar {
    pub title: String,
    pub segments: Vec<Segment>,
    /// What is requested of what is allocatable, and what limits come to.
    pub caption: String,
}

const MAX_LISTED_NODES: usize = 60;
const MAX_LISTED_PENDING: usize = 20;
/// The largest workloads get a colour each, and the rest share one.
const COLOURED: usize = 6;
/// A node this full of one resource takes hardly any more pods, so what it has of the others is stranded.
const FULL: f64 = 0.9;

fn percent(ratio: f64) -> i128 {
    (ratio * 100.0).round() as i128
}

impl Context<'_> {
    pub(super) fn cluster(&self) -> Cluster {
        let placement_counts = &self.placement.placement_counts;
        let sum = |part: fn(&PlacementCounts) -> u64| placement_counts.iter().map(part).sum::<u64>();
        let (placed, pending, displaced, lost) = (
            sum(|tally| tally.placed),
            sum(|tally| tally.pending),
            sum(|tally| tally.displaced),
            sum(|tally| tally.lost),
        );
        let nodes = count(self.nodes.len(), "node");
        let (mut headline, tone) = match pending + lost {
            0 => (format!("Everything fits: {} on {nodes}.", count(placed, "pod")), Tone::Good),
            _ => (format!("{placed} of {} fit on {nodes}.", count(placed + pending + lost, "pod")), Tone::Bad),
        };
        if displaced > 0 {
            headline += &format!(" {} had to move.", count(displaced, "pod"));
        }
        let coloured = self.largest_workloads();
        let every_node = self.inventory.nodes.iter().chain(&self.inventory.lost_nodes);
        let mut caveats = vec![self.phrase([], "Pods are placed in input order, a tie goes to the first node, and nothing is preempted. A real cluster breaks ties at random.")];
        caveats.extend(
            self.placement
                .is_cut_short
                .then(|| self.phrase([], "Placement stopped after 200,000 pods, and the rest count as Pending.")),
        );
        Cluster {
            headline,
            tone,
            pending: WorkloadId::all(placement_counts.len())
                .filter(|index| placement_counts[*index].pending + placement_counts[*index].lost > 0)
                .take(MAX_LISTED_PENDING)
                .map(|index| (index, self.why_pending(index)))
                .collect(),
            remarks: self.cluster_remarks(),
            legend: coloured
                .iter()
                .enumerate()
                .map(|(colour, index)| {
                    (colour, self.phrase([self.pods()[*index].workload.meta.span], self.pods()[*index].workload.name()))
                })
                .collect(),
            nodes: NodeId::all(self.nodes.len())
                .take(MAX_LISTED_NODES)
                .map(|node| self.cluster_node(node, &coloured))
                .collect(),
            unlisted_nodes: self.nodes.len().saturating_sub(MAX_LISTED_NODES),
            lost_nodes: self.inventory.lost_nodes.iter().map(|node| node.meta.name.to_string()).collect(),
            zones: distinct(every_node.filter_map(|node| node.zone()).map(|zone| zone.to_string())),
            footer: Footer {
                caveats,
                confirm: vec![
                    "kubectl describe nodes".into(),
                    "kubectl get pods -A --field-selector status.phase=Pending".into(),
                ],
            },
        }
    }

    /// The workload that a pod belongs to, through any pasted controllers.
    pub(super) fn root(&self, workload: WorkloadId) -> WorkloadId {
        std::iter::successors(Some(workload), |index| self.pods()[*index].count.controller).last().unwrap_or(workload)
    }

    fn largest_workloads(&self) -> Vec<WorkloadId> {
        let mut sizes = vec![0.0; self.pods().len()];
        for (node, info) in self.nodes.iter().zip(&self.placement.after) {
            for holding in &info.holdings {
                let share =
                    |resource| holding.amount(&self.pods()[holding.pod], resource).share_of(node.allocatable(resource));
                sizes[self.root(holding.pod)] += share(CPU) + share(MEMORY);
            }
        }
        let mut largest: Vec<_> = WorkloadId::enumerate(sizes).filter(|(_, size)| *size > 0.0).collect();
        largest.order_by_key(|(_, size)| std::cmp::Reverse((size * 1e6) as u64));
        // In input order, so that a colour stays put while an amount is edited.
        distinct(largest.into_iter().take(COLOURED).map(|(index, _)| index))
    }

    fn why_pending(&self, index: WorkloadId) -> Phrase {
        let (workload, tally) = (&self.pods()[index].workload, self.placement.placement_counts[index]);
        let text = if tally.lost > 0 {
            "is lost with its node, and nothing would make it again.".into()
        } else {
            let message = self.scheduler().attempt(index, &self.placement.after).message.unwrap_or_default();
            let reasons = message
                .split_once(": ")
                .map_or("its own nodes are full", |(_, rest)| rest.split(". ").next().unwrap_or(rest));
            markup![
                "has ",
                count(tally.pending, "pod"),
                " Pending: ",
                code(reasons.trim_end_matches('.').replace('`', "'"))
            ]
        };
        self.phrase([workload.meta.span], markup![quoted(&workload.name()), " ", text])
    }

    fn limits_on(&self, info: &NodeInfo, resource: &str) -> Quantity {
        let limits = info
            .holdings
            .iter()
            .map(|holding| self.pods()[holding.pod].totals(Side::Limits).amount(resource).times(holding.count));
        limits.sum::<Quantity>() + info.unattributed[1].amount(resource)
    }

    fn cluster_remarks(&self) -> Vec<String> {
        let nodes = || self.nodes.iter().zip(&self.placement.after);
        let shares = |amount: &dyn Fn(&NodeInfo, &str) -> Quantity| {
            [CPU, MEMORY].map(|resource| {
                percent(
                    nodes()
                        .map(|(_, info)| amount(info, resource))
                        .sum::<Quantity>()
                        .share_of(nodes().map(|(node, _)| node.allocatable(resource)).sum()),
                )
            })
        };
        let ([cpu, memory], [cpu_limits, memory_limits]) = (
            shares(&|info, resource| info.requested(resource)),
            shares(&|info, resource| self.limits_on(info, resource)),
        );
        let stranded = [CPU, MEMORY].into_iter().filter_map(|resource| {
            let is_full = |node: &podcalc_core::stages::node::Node, info: &NodeInfo, of| {
                node.allocatable(of).is_positive()
                    && info.requested(of).share_of(node.allocatable(of)) >= if of == PODS { 1.0 } else { FULL }
            };
            let blocked = nodes().filter(|(node, info)| {
                !is_full(node, info, resource)
                    && [CPU, MEMORY, PODS].into_iter().any(|other| is_full(node, info, other))
            });
            let free: Quantity =
                blocked.map(|(node, info)| Demand::new(resource, Quantity::ZERO, node, info).free()).sum();
            free.is_positive().then(|| format!("{} of {}", say(resource, free), quantity::noun(resource)))
        });
        let stranded = Some(listed(stranded)).filter(|stranded| !stranded.is_empty());
        let overcommit =
            if memory_limits > 100 { " If the pods use their memory limits together, some are evicted." } else { "" };
        [
            Some(format!("Requests take {}% of the CPU and {}% of the memory.", number(cpu), number(memory))),
            (cpu_limits > 0 || memory_limits > 0)
                .then(|| format!("Limits come to {}% and {}%.{overcommit}", number(cpu_limits), number(memory_limits))),
            stranded.map(|stranded| {
                markup!["Stranded on nodes that are full of something else: ", stranded, "."].to_string()
            }),
        ]
        .into_iter()
        .flatten()
        .collect()
    }

    fn cluster_node(&self, index: NodeId, coloured: &[WorkloadId]) -> ClusterNode {
        let (node, info) = (&self.nodes[index], &self.placement.after[index]);
        let mut by_workload: BTreeMap<(bool, WorkloadId), Vec<&PodsOnNode>> = BTreeMap::new();
        for holding in &info.holdings {
            by_workload
                .entry((holding.placed_by != PlacedBy::DaemonSet, self.root(holding.pod)))
                .or_default()
                .push(holding);
        }
        let bar = |resource: &str| {
            let allocatable = node.allocatable(resource);
            let segment = |label, kind, spans: Vec<_>, amount: Quantity| Segment {
                label,
                kind,
                amount: self.figure(spans, resource, Some(amount)),
                width: share(amount, allocatable),
            };
            let segments = by_workload.iter().map(|((_, root), holdings)| {
                let (workload, pods) =
                    (&self.pods()[*root].workload, holdings.iter().map(|holding| holding.count).sum::<u64>());
                let label = if pods > 1 { format!("{} ×{pods}", workload.name()) } else { workload.name() };
                let kind =
                    coloured.iter().position(|each| each == root).map_or(SegmentKind::Plain, SegmentKind::Coloured);
                segment(
                    label,
                    kind,
                    vec![workload.meta.span],
                    holdings.iter().map(|holding| holding.amount(&self.pods()[holding.pod], resource)).sum(),
                )
            });
            let rest =
                segment("its pods".into(), SegmentKind::Plain, Vec::new(), info.unattributed[0].amount(resource));
            let limits = Some(self.limits_on(info, resource))
                .filter(|limits| limits.is_positive() && quantity::is_cpu_or_memory(resource));
            let limits = limits
                .map(|limits| format!(", limits {}%", number(percent(limits.share_of(allocatable)))))
                .unwrap_or_default();
            NodeBar {
                title: quantity::title(resource).into(),
                segments: segments.chain([rest]).filter(|segment| segment.width > 0.0).collect(),
                caption: format!(
                    "{} of {}{limits}",
                    say(resource, info.requested(resource)),
                    say(resource, allocatable)
                ),
            }
        };
        let is_drawn = |resource: &str| {
            quantity::is_cpu_or_memory(resource)
                || (resource != PODS
                    && (info.requested(resource).is_positive()
                        || (resource.contains("nvidia.com/") && node.allocatable(resource).is_positive())))
        };
        let mut resources: Vec<&str> =
            node.resources.names().map(|name| &**name).filter(|name| is_drawn(name)).collect();
        resources.order_by_key(|resource| quantity::reading_order(resource));
        let written = &node.written;
        let about = [
            written.zone().map(|zone| zone.to_string()),
            Some(format!("{} of {} pods", info.requested(PODS).value(), number(node.allocatable(PODS).value()))),
            written.unschedulable.map(|_| "cordoned".into()),
            (!written.taints.is_empty()).then(|| "tainted".into()),
        ];
        ClusterNode {
            name: self.phrase([written.meta.span], &**node.name()),
            about: about.into_iter().flatten().collect::<Vec<_>>().join(", "),
            bars: resources.into_iter().map(bar).collect(),
        }
    }
}
