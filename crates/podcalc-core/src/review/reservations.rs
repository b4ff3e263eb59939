//! A kubelet that is told to keep back more than its node has.

use super::{Check, Context, Found, FoundIn, Rule};
use crate::model::Node;
use crate::node::{Deduction, kubelet_reservations};
use crate::quantity::{CPU, EPHEMERAL_STORAGE, MEMORY, Quantity, noun, say};
use crate::source::{Problem, count, quoted};

pub const RULE: Rule = Rule::new(
    "reservations-exceed-capacity",
    Check::Settings(check),
    "The kubelet checks this when it starts, and exits, so the node never becomes Ready.",
);

fn check<'a>(context: &Context<'a>) -> Vec<FoundIn<'a>> {
    let mut found = Vec::new();
    for resource in [CPU, MEMORY, EPHEMERAL_STORAGE] {
        let nodes = context.inventory.nodes.iter().filter(|node| !is_silenced(node));
        let mut problems = nodes.filter_map(|node| excess(context, node, resource));
        let Some(mut first) = problems.next() else { continue };
        let others = problems.count();
        if others > 0 {
            first.message += &format!(" The same is true of {}.", count(others, "other node"));
        }
        found.push((None, Found(first, None)));
    }
    found
}

/// One finding stands for many nodes, so a node that ignores the rule must not hide the others.
fn is_silenced(node: &Node) -> bool {
    node.meta.ignored_rules.iter().any(|name| &**name == RULE.name)
}

/// As `validateNodeAllocatable` in `pkg/kubelet/cm/node_container_manager_linux.go`.
fn excess(context: &Context<'_>, node: &Node, resource: &str) -> Option<Problem> {
    let capacity = node.capacity.get(resource).filter(|capacity| capacity.quantity.is_positive())?;
    let reservations = kubelet_reservations(context.kubelet, resource, capacity.quantity);
    let reserved: Quantity = reservations.iter().map(|each| each.amount).sum();
    if reserved <= capacity.quantity {
        return None;
    }
    let largest: &Deduction = reservations.iter().max_by_key(|each| each.amount)?;
    let message = format!(
        "The kubelet will not start on {}. It is set to reserve more {} ({}) than the node has ({}).",
        quoted(&node.meta.name),
        noun(resource),
        say(resource, reserved),
        say(resource, capacity.quantity),
    );
    let hint =
        "Check the units. `kubeReserved`, `systemReserved` and `evictionHard` together must fit in the capacity.";
    Some(Problem::warning(largest.span.unwrap_or(capacity.span), message).hint(hint))
}
