//! All nodes together, once every pod of the input has been placed.

use std::cmp::Reverse;

use super::advice::{is_tied_to_nodes, open_nodes};
use super::node_usage::requested_by;
use super::{Facts, NodeUsage};
use crate::ids::{Id, NodeId, WorkloadId};
use crate::order::{Order, distinct};
use crate::quantity::{CPU, MEMORY, PODS, Quantity};
use crate::scheduler::{FitError, PlacementCounts};

#[derive(Clone, Debug)]
pub struct ClusterUsage {
    /// Of all workloads together.
    pub pods: PlacementCounts,
    /// The workloads that have pods without a node, in input order.
    pub unplaced: Vec<WorkloadId>,
    /// How many of the placed pods have a constraint that is not checked, or name a node that is not in the input.
    pub unchecked: u64,
    /// How many of those get a node from Autopilot or Fargate.
    pub hosted: u64,
    /// How many pods the API server refuses. They are not among `pods`.
    pub refused: u64,
}

#[derive(Clone, Debug, Default)]
pub struct ClusterResource {
    pub allocatable: Quantity,
    pub requested: Quantity,
    pub limits: Quantity,
    /// Free, but on nodes that are full of another resource.
    pub stranded: Quantity,
    /// Some of that is on a node that has reached its maximum number of pods.
    pub is_stranded_by_pod_count: bool,
}

impl ClusterUsage {
    pub fn of(facts: &Facts) -> Self {
        facts.cluster_usage.get_or_init(|| Self::new(facts)).clone()
    }

    fn new(facts: &Facts) -> Self {
        let mut pods = PlacementCounts::default();
        let mut unplaced = Vec::new();
        let (mut unchecked, mut hosted) = (0, 0);
        for (workload, counts) in WorkloadId::enumerate(&facts.placement.placement_counts) {
            let failed = facts.kubelet_refusals.get(&workload).map_or(counts.failed, |refusal| refusal.pods);
            // A pasted Pod that the kubelet fails is among the placed.
            pods.placed += (counts.placed + counts.failed).saturating_sub(failed);
            if counts.placed > 0 && facts.has_unchecked_placement(&facts.pods()[workload]) {
                unchecked += counts.placed;
                let pod = &facts.pods()[workload];
                if pod.skips_pasted_nodes() && !facts.is_bound(pod) {
                    hosted += counts.placed;
                }
            }
            pods.pending += counts.pending;
            pods.displaced += counts.displaced;
            pods.lost += counts.lost;
            pods.failed += failed;
            if counts.pending + counts.lost + failed > 0 {
                unplaced.push(workload);
            }
        }
        let refused = facts.pods().iter().map(|pod| pod.refused_pods()).fold(0, u64::saturating_add);
        Self { pods, unplaced, unchecked, hosted, refused }
    }

    pub fn all_pods(&self) -> u64 {
        self.pods.placed + self.pods.pending + self.pods.lost + self.pods.failed
    }

    pub fn everything_fits(&self) -> bool {
        self.unplaced.is_empty()
    }
}

impl ClusterResource {
    pub fn of_all_nodes(facts: &Facts, resource: &str) -> Self {
        Self::of_nodes(facts, &Vec::from_iter(NodeId::all(facts.nodes.len())), resource)
    }

    pub fn of_nodes(facts: &Facts, nodes: &[NodeId], resource: &str) -> Self {
        let mut sum = Self::default();
        for &node in nodes {
            let usage = NodeUsage::of(facts, node);
            sum.allocatable = sum.allocatable + usage.node.allocatable(resource);
            sum.requested = sum.requested + usage.requested(resource);
            sum.limits = sum.limits + usage.limits(resource);
            let stranded = usage.stranded(resource);
            sum.stranded = sum.stranded + stranded;
            sum.is_stranded_by_pod_count |= stranded.is_positive() && usage.is_full(PODS);
        }
        sum
    }

    pub fn requested_percent(&self) -> i128 {
        percent(self.requested, self.allocatable)
    }

    pub fn limits_percent(&self) -> i128 {
        percent(self.limits, self.allocatable)
    }

    pub fn is_overcommitted(&self) -> bool {
        self.limits_percent() > 100
    }
}

/// To the nearest whole percent.
pub(super) fn percent(part: Quantity, whole: Quantity) -> i128 {
    (part.share_of(whole) * 100.0).round() as i128
}

/// Why some pods of a workload have no node.
pub enum PendingCause {
    /// Its node was taken away, and no controller would make the pod again.
    LostWithNode,
    FailedByKubelet {
        pods: u64,
    },
    /// A quota refuses the claims of its ephemeral volumes.
    WithoutClaims {
        pods: u64,
    },
    /// Each pod of a DaemonSet is tried on one node. This is the first of those that says no.
    OnOwnNode {
        pods: u64,
        node: NodeId,
        message: String,
    },
    /// `error` is `None` if placement stopped at its limit before it reached these pods.
    Unschedulable {
        pods: u64,
        error: Option<FitError>,
    },
}

impl PendingCause {
    pub fn of(facts: &Facts, workload: WorkloadId) -> Self {
        let counts = facts.placement.placement_counts[workload];
        if counts.lost > 0 {
            return Self::LostWithNode;
        }
        if let Some(refusal) = facts.kubelet_refusals.get(&workload) {
            return Self::FailedByKubelet { pods: refusal.pods };
        }
        if counts.pending == facts.pods()[workload].without_claims {
            return Self::WithoutClaims { pods: counts.pending };
        }
        if is_tied_to_nodes(facts, workload) {
            let diagnoser = facts.scheduler().diagnose(workload, &facts.placement.after);
            for node in open_nodes(facts, workload, &facts.placement.after) {
                let Some(reason) = diagnoser.reasons(node).into_iter().next() else { continue };
                return Self::OnOwnNode { pods: counts.pending, node, message: reason.message(&facts.features) };
            }
        }
        let result = facts.scheduler().feasibility(workload, &facts.placement.after, &facts.feasibility_after);
        Self::Unschedulable { pods: counts.pending, error: result.fit_error }
    }
}

/// The top-level workloads that take the largest shares of their nodes' CPU and memory, in input order.
pub fn largest_workloads(facts: &Facts, most: usize) -> Vec<WorkloadId> {
    const MILLIONTHS: f64 = 1e6;
    let mut shares = vec![0.0; facts.pods().len()];
    for (node, info) in facts.nodes.iter().zip(&facts.placement.after) {
        for pods in info.pods() {
            let of_cpu = requested_by(facts, pods, CPU).share_of(node.allocatable(CPU));
            let of_memory = requested_by(facts, pods, MEMORY).share_of(node.allocatable(MEMORY));
            shares[facts.top_controller(pods.pod)] += of_cpu + of_memory;
        }
    }
    let mut ranked: Vec<_> = WorkloadId::enumerate(shares).filter(|(_, share)| *share > 0.0).collect();
    ranked.order_by_key(|(_, share)| Reverse((share * MILLIONTHS) as u64));
    distinct(ranked.into_iter().take(most).map(|(workload, _)| workload))
}
