//! A kubelet that is told to keep back more than its node has.

use podcalc_yaml::{Diagnostic, code, count, markup, quoted};

use super::{Check, Found, FoundIn, Rule};
use crate::facts::Facts;
use crate::model::Node;
use crate::node::{Deduction, kubelet_reservations};
use crate::quantity::{CPU, EPHEMERAL_STORAGE, MEMORY, Quantity, noun, say};

pub const RULE: Rule = Rule::new("reservations-exceed-capacity", Check::Settings(check), || {
    markup!["The kubelet checks this when it starts, and exits, so the node never becomes Ready."]
});

fn check<'a>(facts: &'a Facts) -> Vec<FoundIn<'a>> {
    let mut found = Vec::new();
    for resource in [CPU, MEMORY, EPHEMERAL_STORAGE] {
        let nodes = facts.inventory.nodes.iter().filter(|node| !is_silenced(node));
        let mut problems = nodes.filter_map(|node| excess(facts, node, resource));
        let Some(mut first) = problems.next() else { continue };
        let others = problems.count();
        if others > 0 {
            first.message.push(markup![" The same is true of ", count(others, "other node"), "."]);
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
fn excess(facts: &Facts, node: &Node, resource: &str) -> Option<Diagnostic> {
    let capacity = node.capacity.get(resource).filter(|capacity| capacity.quantity.is_positive())?;
    let reservations = kubelet_reservations(&facts.kubelet, resource, capacity.quantity);
    let reserved: Quantity = reservations.iter().map(|each| each.amount).sum();
    if reserved <= capacity.quantity {
        return None;
    }
    let largest: &Deduction = reservations.iter().max_by_key(|each| each.amount)?;
    let message = markup![
        "The kubelet will not start on ",
        quoted(&node.meta.name),
        ". It is set to reserve more ",
        noun(resource),
        " (",
        say(resource, reserved),
        ") than the node has (",
        say(resource, capacity.quantity),
        ")."
    ];
    let hint = markup![
        "Check the units. ",
        code("kubeReserved"),
        ", ",
        code("systemReserved"),
        " and ",
        code("evictionHard"),
        " together must fit in the capacity."
    ];
    Some(Diagnostic::warning(largest.span.unwrap_or(capacity.span), message).hint(hint))
}
