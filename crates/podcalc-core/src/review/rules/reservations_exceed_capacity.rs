//! # What it does
//! Finds a kubelet whose reservations and hard eviction threshold come to more than a node has.
//!
//! # Why it matters
//! The kubelet checks this when it starts, and exits. The node never becomes Ready.
//!
//! # Example
//! ```diff
//! -kubeReserved: {memory: 8Gi}
//! +kubeReserved: {memory: 800Mi}
//!  ---
//!  capacity: {cpu: 4, memory: 4Gi}
//! ```

use podcalc_yaml::{code, count, markup, quoted};

use crate::facts::Facts;
use crate::model::Node;
use crate::node::{ExcessReservation, validate_node_allocatable};
use crate::quantity::{CPU, EPHEMERAL_STORAGE, MEMORY, noun, say};
use crate::review::finding::{FindingDetails, Findings, warning};
use crate::review::{Check, Rule};

pub const RULE: Rule = Rule {
    name: "reservations-exceed-capacity",
    why: || {
        "The kubelet exits at start-up if it reserves more than the node has, so the node never becomes Ready.".into()
    },
    is_verbatim: false,
    check: Check::Input(check),
};

fn check(facts: &Facts, findings: &mut Findings<'_>) {
    for resource in [CPU, MEMORY, EPHEMERAL_STORAGE] {
        // One finding stands for many nodes, so a node that ignores the rule must not hide the others.
        let nodes = facts.inventory.nodes.iter().filter(|node| !RULE.is_ignored_by(&node.meta));
        let mut failing =
            nodes.filter_map(|node| Some((node, validate_node_allocatable(node, &facts.kubelet, resource)?)));
        let Some((first_node, excess)) = failing.next() else { continue };

        let mut finding = finding(first_node, resource, &excess);
        let others = failing.count();
        if others > 0 {
            finding.message.push(markup![" The same is true of ", count(others, "other node"), "."]);
        }
        findings.add(finding);
    }
}

fn finding(node: &Node, resource: &str, excess: &ExcessReservation) -> FindingDetails {
    let reserved = markup![noun(resource), " (", say(resource, excess.reserved), ")"];
    let capacity = say(resource, excess.capacity);
    let mut message = markup!["The kubelet will not start on ", quoted(&node.meta.name), ". "];
    message.push(markup!["It is set to reserve more ", reserved, " than the node has (", capacity, ")."]);
    let settings = markup![code("kubeReserved"), ", ", code("systemReserved"), " and ", code("evictionHard")];
    let hint = markup!["Check the units. ", settings, " together must fit in the capacity."];
    warning(excess.span, message).with_hint(hint)
}
