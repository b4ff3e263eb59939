//! NodeResourcesBalancedAllocation.
//!
//! balance = (1 - the standard deviation of the shares taken of each resource) × 100
//! score = the balance with the pod, or in newer releases 50 + (50 + balance with - balance without) ÷ 2

use super::node_resources_fit::{Demand, is_scored};
use super::{Cycle, NodeInfo};
use crate::quantity::Quantity;

pub fn score(cycle: &Cycle<'_>, feasible: &[usize], infos: &[NodeInfo]) -> Option<Vec<i64>> {
    let switches = cycle.scheduler.switches;
    let needs: Vec<_> = cycle
        .profile
        .balanced_resources
        .iter()
        .map(|(resource, _)| (&**resource, cycle.pod.requests.amount(resource)))
        .collect();
    if switches.balance_skips_best_effort && needs.iter().all(|(_, needed)| needed.is_zero()) {
        return None;
    }
    let of_node = |index: &usize| {
        let node = &cycle.scheduler.nodes[*index];
        let scored = needs.iter().filter(|(resource, needed)| is_scored(resource, *needed, node));
        let demands: Vec<_> =
            scored.map(|(resource, needed)| Demand::new(resource, *needed, node, &infos[*index])).collect();
        let with = balance(&demands, |demand| demand.requested + demand.needed);
        if switches.balance_scores_change {
            50 + (50 + with - balance(&demands, |demand| demand.requested)) / 2
        } else {
            with
        }
    };
    Some(feasible.iter().map(of_node).collect())
}

fn balance(demands: &[Demand<'_>], taken: fn(&Demand<'_>) -> Quantity) -> i64 {
    // In the scheduler's units, since a float of millibytes could round differently.
    let units = |demand: &Demand<'_>, amount: Quantity| if demand.resource == crate::quantity::CPU { amount.milli() } else { amount.value() } as f64;
    let share = |demand: &Demand<'_>| (units(demand, taken(demand)) / units(demand, demand.allocatable)).min(1.0);
    let deviation = match demands {
        [] | [_] => 0.0,
        [a, b] => ((share(a) - share(b)) / 2.0).abs(),
        _ => {
            let mean = demands.iter().map(share).sum::<f64>() / demands.len() as f64;
            (demands.iter().map(|demand| (share(demand) - mean) * (share(demand) - mean)).sum::<f64>()
                / demands.len() as f64)
                .sqrt()
        }
    };
    ((1.0 - deviation) * 100.0) as i64
}
