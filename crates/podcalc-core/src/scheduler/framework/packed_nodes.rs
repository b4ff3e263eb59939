//! Every node's CPU and memory, in the forms that the two resource plugins score them in.
//!
//! Those plugins see every node for every workload. From these lists they read little memory, and repeat no work that
//! depends on the node alone. A pair is CPU and then memory.

use std::ops::Range;

use multiversion::multiversion;

use crate::ids::{Id, NodeId};
use crate::node::{Node, ResourceKey};
use crate::order::Order;
use crate::quantity::{CPU, MEMORY};
use crate::scheduler::NodeInfo;
use crate::scheduler::balance::{balance_of_two, share};
use crate::scheduler::resources::Request;

/// With amounts of so many bits, the sum of two is exact as an `f64`, and a [`Percent`] fits an `i64`.
const AMOUNT_BITS: u32 = 52;
const LARGEST_AMOUNT: i64 = (1 << AMOUNT_BITS) - 1;

pub struct PackedNodes {
    /// For each node, what is left of allocatable, with a default for each absent request.
    pub unrequested: Vec<[Percent; 2]>,
    /// One for each node.
    pub loads: Vec<Load>,
    /// The places of neighbours in those two lists that have the same allocatable, and that allocatable.
    pub runs_of_one_size: Vec<(Range<usize>, [i64; 2])>,
    /// In the order of their names.
    by_rank: Vec<NodeId>,
}

/// 100 × an amount ÷ allocatable, with nothing rounded away. The high bits are the quotient, and the low the remainder.
#[derive(Clone, Copy, Default)]
pub struct Percent(i64);

/// As floats, because NodeResourcesBalancedAllocation divides them as floats.
#[derive(Clone, Copy, Default)]
pub struct Load {
    requested: [f64; 2],
    allocatable: [f64; 2],
    /// With no new pod.
    pub balance: i64,
}

impl PackedNodes {
    /// `None` if a node has no CPU or no memory, or an amount is out of range.
    pub fn new(nodes: &[Node], infos: &[NodeInfo]) -> Option<Self> {
        let mut packed = Self {
            unrequested: vec![Default::default(); infos.len()],
            loads: vec![Load::default(); infos.len()],
            runs_of_one_size: Vec::new(),
            by_rank: NodeId::all(infos.len()).collect(),
        };
        for (id, info) in NodeId::enumerate(infos) {
            packed.repack(id, &nodes[id], info)?;
        }
        packed.by_rank.order_by_key(|id| nodes[*id].rank);
        let mut start = 0;
        for run in nodes[..infos.len()].chunk_by(|a, b| allocatable(a) == allocatable(b)) {
            packed.runs_of_one_size.push((start..start + run.len(), allocatable(&run[0])));
            start += run.len();
        }
        Some(packed)
    }

    /// For after the pods on one node have changed.
    pub fn updated(mut self, id: NodeId, node: &Node, info: &NodeInfo) -> Option<Self> {
        self.repack(id, node, info)?;
        Some(self)
    }

    /// A pod's amounts as a pair. `None` unless they are CPU and memory, and in range.
    pub fn pair(cpu: &Request<'_>, memory: &Request<'_>) -> Option<[i64; 2]> {
        if cpu.resource.name != CPU || memory.resource.name != MEMORY {
            return None;
        }
        Some([in_range(cpu.amount)?, in_range(memory.amount)?])
    }

    /// The node with the highest total, and of equals the first by name.
    pub fn best(&self, totals: &[i64]) -> Option<NodeId> {
        let highest = highest(totals);
        self.by_rank.iter().copied().find(|node| totals[*node] == highest)
    }

    fn repack(&mut self, id: NodeId, node: &Node, info: &NodeInfo) -> Option<()> {
        let load = &mut self.loads[id];
        for (at, key) in [CPU, MEMORY].map(ResourceKey::new).into_iter().enumerate() {
            let allocatable = in_range(node.allocatable_units.get(key)).filter(|units| *units > 0)?;
            let unrequested = allocatable - in_range(info.non_zero_requested.get(key))?;
            self.unrequested[id][at] = Percent::new(unrequested, allocatable);
            load.requested[at] = in_range(info.requested.get(key))? as f64;
            load.allocatable[at] = allocatable as f64;
        }
        load.balance = load.balance_with([0.0; 2]);
        Some(())
    }
}

/// Adds each node's score, times the weight, to its total. It scores as many at once as the processor can.
#[multiversion(targets("x86_64+avx512f+avx512dq+avx512vl", "x86_64+avx2"))]
pub fn add_scores<Packed>(totals: &mut [i64], weight: i64, nodes: &[Packed], score: impl Fn(&Packed) -> i64) {
    for (total, node) in totals.iter_mut().zip(nodes) {
        *total += score(node) * weight;
    }
}

#[multiversion(targets("x86_64+avx512f+avx512dq+avx512vl", "x86_64+avx2"))]
fn highest(totals: &[i64]) -> i64 {
    totals.iter().copied().fold(i64::MIN, i64::max)
}

fn allocatable(node: &Node) -> [i64; 2] {
    [CPU, MEMORY].map(|name| node.allocatable_units.get(ResourceKey::new(name)))
}

fn in_range(amount: i64) -> Option<i64> {
    (0..=LARGEST_AMOUNT).contains(&amount).then_some(amount)
}

impl Load {
    #[inline]
    pub fn balance_with(&self, new_pod: [f64; 2]) -> i64 {
        let share_at = |at: usize| share(self.requested[at] + new_pod[at], self.allocatable[at]);
        balance_of_two([share_at(0), share_at(1)])
    }
}

impl Percent {
    /// It is never below 0 or above 100.
    pub fn new(amount: i64, allocatable: i64) -> Self {
        let hundredfold = 100 * amount.clamp(0, allocatable);
        Self(((hundredfold / allocatable) << AMOUNT_BITS) | (hundredfold % allocatable))
    }

    /// The difference of two percentages of one allocatable, rounded down and at least 0. It takes no division, because
    /// a remainder that is too small borrows from the quotient.
    #[inline]
    pub fn minus(self, other: Self) -> i64 {
        (self.0 - other.0).max(0) >> AMOUNT_BITS
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_difference_of_percentages_is_the_percentage_of_the_difference() {
        let rng = &mut fastrand::Rng::with_seed(1);
        for largest in [7, 1000, LARGEST_AMOUNT] {
            for _ in 0..2000 {
                let allocatable = rng.i64(1..=largest);
                let (left, taken) = (rng.i64(-largest / 4..=allocatable), rng.i64(0..=largest));
                let difference = Percent::new(left, allocatable).minus(Percent::new(taken, allocatable));
                assert_eq!(difference, 100 * (left - taken).max(0) / allocatable, "{left} - {taken} of {allocatable}");
            }
        }
    }
}
