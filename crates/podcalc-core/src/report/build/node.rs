//! The report's entry for a node.

use super::{amounts, cgroup};
use crate::cgroup::tiers;
use crate::facts::{BoundPods, Facts};
use crate::ids::NodeId;
use crate::quantity::MEMORY;
use crate::report::simulations;
use crate::report::{Entries, Node, NodeCgroups};

pub(super) fn node(facts: &Facts, id: NodeId) -> Node {
    let node = &facts.nodes[id];
    let bound = BoundPods::on(facts, id);
    let tiers = tiers(&facts.host(Some(id), false), &bound.pods);
    Node {
        name: node.name().to_string(),
        capacity: Entries::new(node.resources.iter().map(|(name, each)| (name, each.capacity.to_string()))),
        allocatable: Entries::new(node.resources.iter().map(|(name, each)| (name, each.allocatable.to_string()))),
        requests: amounts(&bound.requests),
        limits: amounts(&bound.limits),
        cgroups: NodeCgroups {
            kubepods: cgroup(tiers.kubepods),
            burstable: cgroup(tiers.burstable),
            besteffort: cgroup(tiers.besteffort),
        },
        eviction_order: simulations::eviction_order(facts, id, MEMORY),
    }
}
