//! # What it does
//! Finds a Node that advertises MIG instances which its GPUs cannot be cut into.
//!
//! # Why it matters
//! No real node would advertise these instances, so pods that fit here would stay Pending in the cluster.
//!
//! # Example
//! ```diff
//!  apiVersion: v1
//!  kind: Node
//!  metadata: {name: gpu, labels: {nvidia.com/gpu.product: A100-40GB, nvidia.com/gpu.count: "1"}}
//! -status: {capacity: {nvidia.com/mig-4g.20gb: 2}}
//! +status: {capacity: {nvidia.com/mig-3g.20gb: 2}}
//! ```

use podcalc_yaml::{code, count, markup, quoted};

use crate::facts::Facts;
use crate::node::mig::{self, ImpossibleLayout};
use crate::review::finding::{FindingDetails, Findings, warning};
use crate::review::{Check, Rule};

pub const RULE: Rule = Rule {
    name: "mig-layout",
    why: || {
        "No real node can offer these MIG instances, so a pod that fits here may stay Pending in your cluster.".into()
    },
    is_verbatim: false,
    check: Check::Input(check),
};

fn check(facts: &Facts, findings: &mut Findings<'_>) {
    for node in &facts.inventory.nodes {
        if let Some(layout) = mig::impossible_layout(node) {
            findings.add_for(&node.meta, finding(layout));
        }
    }
}

fn finding(layout: ImpossibleLayout<'_>) -> FindingDetails {
    match layout {
        ImpossibleLayout::UnknownProfile { card, profile, span } => {
            let message = markup!["The ", card.name, " has no profile ", quoted(profile), "."];
            warning(span, message).with_hint(markup!["It has ", card.profiles.join(", "), "."])
        }
        ImpossibleLayout::MisspelledMedia { profile, span } => {
            let message = markup!["A resource name cannot contain the ", code("+"), " in ", quoted(profile), "."];
            warning(span, message).with_hint(markup![
                "The device plugin writes ",
                quoted(&profile.replace('+', ".")),
                "."
            ])
        }
        ImpossibleLayout::TooManyMedia { cards, span } => {
            let message = markup!["This node has more ", code(".me"), " instances than its ", count(cards, "GPU"), "."];
            warning(span, message).with_hint("Only one instance on each GPU can have the media extensions.")
        }
        ImpossibleLayout::DoesNotFit { card, cards, span } => {
            let message = markup!["These MIG profiles do not fit on ", count(cards, card.name), "."];
            let hint = "Each profile can start only at certain positions in the GPU's memory, so a layout can fail \
                even if the sizes add up.";
            warning(span, message).with_hint(hint)
        }
    }
}
