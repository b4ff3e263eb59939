//! Every node's CPU and memory, in the forms that the two resource plugins read them in.
//!
//! Those plugins see every node for every workload. From these lists they read little memory, and repeat no work that
//! depends on the node alone.

use crate::ids::{Id, NodeId};
use crate::node::{Node, ResourceKey};
use crate::order::Order;
use crate::quantity::{CPU, MEMORY, PODS};
use crate::scheduler::NodeInfo;
use crate::scheduler::balance::{balance_of_two, share};
use crate::scheduler::resources::Request;

/// Up to here, the sum of two amounts is exact as an `f64`, and a hundred times an amount fits an `i64`.
const LARGEST_AMOUNT: i64 = 1 << 52;

/// Each list has an entry for each node. A pair is CPU and then memory.
pub struct PackedNodes {
    /// Of each of [`Self::FILTERED`].
    pub free: Vec<[i64; 3]>,
    /// What is left of allocatable, with a default for each absent request.
    pub unrequested: Vec<[Percent; 2]>,
    pub loads: Vec<Load>,
    /// Unlike the other lists, this has the nodes in the order of their names.
    pub by_rank: Vec<NodeId>,
}

/// 100 × an amount ÷ `allocatable`, in integers and with nothing rounded away.
#[derive(Clone, Copy, Default)]
pub struct Percent {
    pub allocatable: i64,
    quotient: i64,
    remainder: i64,
}

/// As floats, because NodeResourcesBalancedAllocation divides them as floats.
#[derive(Clone, Copy, Default)]
pub struct Load {
    requested: [f64; 2],
    allocatable: [f64; 2],
    /// With no new pod.
    pub balance: i64,
}

impl PackedNodes {
    pub const FILTERED: [&str; 3] = [CPU, MEMORY, PODS];

    /// `None` if a node has no CPU or no memory, or an amount is out of range.
    pub fn new(nodes: &[Node], infos: &[NodeInfo]) -> Option<Self> {
        let mut packed = Self {
            free: vec![Default::default(); infos.len()],
            unrequested: vec![Default::default(); infos.len()],
            loads: vec![Load::default(); infos.len()],
            by_rank: NodeId::all(infos.len()).collect(),
        };
        packed.by_rank.order_by_key(|id| nodes[*id].rank);
        for (id, info) in NodeId::enumerate(infos) {
            packed.repack(id, &nodes[id], info)?;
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

    fn repack(&mut self, id: NodeId, node: &Node, info: &NodeInfo) -> Option<()> {
        let keys = Self::FILTERED.map(ResourceKey::new);
        self.free[id] = keys.map(|key| node.allocatable_units.get(key).saturating_sub(info.requested.get(key)));
        for (at, &key) in keys[..2].iter().enumerate() {
            let allocatable = in_range(node.allocatable_units.get(key)).filter(|units| *units > 0)?;
            let unrequested = allocatable - in_range(info.non_zero_requested.get(key))?;
            self.unrequested[id][at] = Percent::new(unrequested.max(0), allocatable);
            let load = &mut self.loads[id];
            load.requested[at] = in_range(info.requested.get(key))? as f64;
            load.allocatable[at] = allocatable as f64;
        }
        self.loads[id].balance = self.loads[id].balance_with([0.0; 2]);
        Some(())
    }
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
    pub fn new(amount: i64, allocatable: i64) -> Self {
        Self { allocatable, quotient: 100 * amount / allocatable, remainder: 100 * amount % allocatable }
    }

    /// The difference of two percentages of one allocatable, rounded down. It takes no division.
    #[inline]
    pub fn minus(self, other: Self) -> i64 {
        self.quotient - other.quotient - i64::from(self.remainder < other.remainder)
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
                let (allocatable, left, taken) = (rng.i64(1..=largest), rng.i64(0..=largest), rng.i64(0..=largest));
                let difference = Percent::new(left, allocatable).minus(Percent::new(taken, allocatable));
                assert_eq!(
                    difference,
                    (100 * (left - taken)).div_euclid(allocatable),
                    "{left} - {taken} of {allocatable}"
                );
            }
        }
    }
}
