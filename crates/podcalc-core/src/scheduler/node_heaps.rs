//! The nodes that may take a pod, kept so that the best one is found without scoring them all.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};

use super::framework::{Candidate, NodeScore, NodeSignature};
use super::schedule_one::select_host;
use super::volumes::Reach;
use super::{CycleState, NodeInfo, Snapshot};
use crate::ids::NodeId;

/// One heap for each signature. No heap is empty.
#[derive(Default)]
pub struct NodeHeaps {
    /// For each node, its group among those that volumes tell apart. Empty if all replicas reach the same nodes.
    groups: Vec<i64>,
    by_signature: BTreeMap<NodeSignature, Heap>,
    /// No more nodes than this are ever taken out.
    most_taken: usize,
    /// These three are reused, to avoid allocations for each node and each replica.
    signature: NodeSignature,
    candidates: Vec<Candidate>,
    totals: Vec<NodeScore>,
}

/// The highest score is on top of a heap, and of equals the first by name.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct WaitingNode {
    per_node_score: i64,
    rank: Reverse<usize>,
    node: Reverse<NodeId>,
}

/// The nodes of one signature. Those that can never come to the top are only counted.
#[derive(Default)]
struct Heap {
    nodes: BinaryHeap<WaitingNode>,
    /// As many nodes as will ever be taken out are at least as good as this one.
    floor: Option<WaitingNode>,
    below_floor: usize,
}

impl Heap {
    fn push(&mut self, node: WaitingNode, most_taken: usize) {
        if self.floor.is_some_and(|floor| node < floor) {
            self.below_floor += 1;
            return;
        }
        self.nodes.push(node);
        if self.nodes.len() > most_taken.saturating_mul(2) {
            self.keep_best(most_taken);
        }
    }

    fn keep_best(&mut self, count: usize) {
        let mut all = std::mem::take(&mut self.nodes).into_sorted_vec();
        let dropped = all.len() - count;
        all.drain(..dropped);
        self.floor = all.first().copied();
        self.below_floor += dropped;
        self.nodes = all.into();
    }
}

impl NodeHeaps {
    pub fn new(groups: Vec<i64>, most_taken: u64) -> Self {
        Self { groups, most_taken: most_taken.try_into().unwrap_or(usize::MAX), ..Self::default() }
    }

    /// A node that a per-node filter rejects is left out for good: it gets no more pods, so that answer cannot change.
    pub fn put_back(&mut self, cycle: &CycleState<'_>, node: NodeId, snapshot: &Snapshot) {
        self.add(cycle, cycle.per_node_score(node, &snapshot[node]).as_slice(), snapshot);
    }

    pub fn add(&mut self, cycle: &CycleState<'_>, scores: &[NodeScore], snapshot: &Snapshot) {
        let nodes = cycle.handle.scheduler.nodes;
        let mut waiting = scores.iter().map(|&NodeScore { node, score }| WaitingNode {
            per_node_score: score,
            rank: Reverse(nodes[node].rank),
            node: Reverse(node),
        });
        while let Some(next) = waiting.next() {
            let Reverse(node) = next.node;
            self.sign(cycle, node, &snapshot[node]);
            let heap = match self.by_signature.get_mut(&self.signature) {
                Some(heap) => heap,
                None => self.by_signature.entry(self.signature.clone()).or_default(),
            };
            heap.push(next, self.most_taken);
            // All signatures have one length, so no other node needs to be signed.
            if self.signature.is_empty() {
                heap.nodes.extend(&mut waiting);
            }
        }
    }

    fn sign(&mut self, cycle: &CycleState<'_>, node: NodeId, info: &NodeInfo) {
        cycle.node_signature(node, info, &mut self.signature);
        if !self.groups.is_empty() {
            self.signature.push(self.groups[node]);
        }
    }

    /// Takes out the node that the next replica goes to, among those within all of `reaches`.
    pub fn pop_best(&mut self, cycle: &mut CycleState<'_>, reaches: &[Reach], snapshot: &Snapshot) -> Option<NodeId> {
        let nodes = cycle.handle.scheduler.nodes;
        self.candidates.clear();
        self.totals.clear();
        for heap in self.by_signature.values() {
            let WaitingNode { per_node_score, node: Reverse(node), .. } = *heap.nodes.peek()?;
            let is_reached = reaches.iter().all(|reach| reach.includes(&nodes[node].object));
            if is_reached && cycle.passes_filters_by_signature(node, &snapshot[node]) {
                self.candidates.push(Candidate { node, count: heap.nodes.len() + heap.below_floor });
                self.totals.push(NodeScore { node, score: per_node_score });
            }
        }
        cycle.add_scores_by_signature(&self.candidates, snapshot, &mut self.totals);
        let best = select_host(&self.totals, nodes)?;

        self.sign(cycle, best, &snapshot[best]);
        let heap = self.by_signature.get_mut(&self.signature)?;
        heap.nodes.pop();
        if heap.nodes.is_empty() {
            self.by_signature.remove(&self.signature);
        }
        Some(best)
    }
}
