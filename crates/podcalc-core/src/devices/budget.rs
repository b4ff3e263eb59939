//! How many steps the search for devices may take, so that it is bounded for the whole input.
//!
//! The steps are shared out before any search. A counter that ran down would make an answer depend on what was asked first.

use super::allocator::ALLOCATION_RESULTS_MAX_SIZE;
use super::demand::Need;
use crate::model::{Inventory, Workload};

/// Enough for the largest claim, if it can take the first devices that it finds.
const FEWEST_STEPS_FOR_EACH_NODE: usize = ALLOCATION_RESULTS_MAX_SIZE;
const MOST_STEPS_FOR_EACH_NODE: usize = 1000;
const MOST_SPARE_STEPS: usize = 200_000;
/// For one pod of every workload on every node. The same number again is there for their spare steps.
const STEPS_FOR_THE_INPUT: usize = 4_000_000;

/// The share of one pod. A search that runs out of steps has an unknown result.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct SearchBudget {
    /// A search on one node may always take this many steps.
    pub for_each_node: usize,
    /// The searches for one pod share this many more.
    pub spare: usize,
}

impl SearchBudget {
    pub(super) fn of(inventory: &Inventory) -> Self {
        let workloads = inventory.workloads.iter().filter(|workload| may_backtrack(workload, inventory)).count();
        // The scheduler does not search a planned node.
        Self::shared_by(workloads, inventory.nodes.iter().filter(|node| !node.is_planned()).count())
    }

    fn shared_by(workloads: usize, nodes: usize) -> Self {
        let share = STEPS_FOR_THE_INPUT / workloads.max(1);
        Self {
            for_each_node: (share / nodes.max(1)).clamp(FEWEST_STEPS_FOR_EACH_NODE, MOST_STEPS_FOR_EACH_NODE),
            spare: share.min(MOST_SPARE_STEPS),
        }
    }

    /// For a pod that is tried on one node only.
    pub fn for_one_node(self) -> usize {
        self.for_each_node + self.spare
    }
}

/// One request without constraints takes the first free devices, and a claim that keeps its devices needs no search.
fn may_backtrack(pod: &Workload, inventory: &Inventory) -> bool {
    let has_lost_its_node = || pod.spec.node_name.as_ref().is_some_and(|node| inventory.is_lost(&node.value));
    let mut choices = 0;
    for Need { claim, .. } in pod.spec.resource_claims.iter().filter_map(|claim| Need::of(pod, claim, inventory).ok()) {
        if claim.allocation.is_none() || has_lost_its_node() {
            choices += claim.requests.iter().flatten().count() + claim.constraints.len();
        }
    }
    choices > 1
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_few_workloads_get_every_step_and_many_share_them() {
        assert_eq!(SearchBudget::shared_by(0, 0), SearchBudget { for_each_node: 1000, spare: 200_000 });
        assert_eq!(SearchBudget::shared_by(20, 200), SearchBudget { for_each_node: 1000, spare: 200_000 });
        assert_eq!(SearchBudget::shared_by(200, 100), SearchBudget { for_each_node: 200, spare: 20_000 });
        assert_eq!(SearchBudget::shared_by(2000, 100), SearchBudget { for_each_node: 32, spare: 2000 });
    }
}
