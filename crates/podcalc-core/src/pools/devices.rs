//! Whether a new node would have the devices that a pod claims, and for how many such pods.

use super::Obstacle;
use super::catalog::Offer;
use crate::devices::{Demand, Failure, Ledger};
use crate::ids::{Id, NodeId, WorkloadId};

/// For all the pods that are tried on one node.
const MOST_STEPS: usize = 20_000;
/// No node has more pod slots than this, unless they were set by hand.
const MOST_PODS: u64 = 1000;

/// How many pods with this demand one more node of the offer takes. `ledger` says which claims have devices by now.
pub(super) fn room(demand: &Demand<'_>, workload: WorkloadId, offer: &Offer, ledger: &Ledger) -> Result<u64, Obstacle> {
    let mut shared = demand.needs.iter().filter(|need| need.is_shared);
    if let Some(need) = shared.find(|need| !ledger.is_available(need.claim, &offer.node, demand.devices)) {
        return Err(Obstacle::DevicesElsewhere(need.claim.meta.name.clone()));
    }
    let model = demand.devices.model_of(&offer.node);
    let node = model.unwrap_or(&offer.node);
    let (mut on_new_node, mut steps_left) = (None, MOST_STEPS.min(demand.devices.search_budget.for_one_node()));
    for pods in 0..MOST_PODS {
        match demand.allocate(node, on_new_node.as_ref().unwrap_or(&Ledger::default()), &mut steps_left) {
            Ok(allocation) if !allocation.is_empty() => {
                let on_new_node = on_new_node.get_or_insert_with(|| Ledger::all_free(demand.devices));
                on_new_node.reserve(demand, &allocation, workload, NodeId::from_index(0));
            }
            Ok(_) | Err(Failure::Unknown(_)) => break,
            Err(_) if pods > 0 => return Ok(pods),
            Err(_) if model.is_some() => return Err(Obstacle::NoDevices),
            Err(_) => return Err(Obstacle::UnknownDevices),
        }
    }
    Ok(u64::MAX)
}
