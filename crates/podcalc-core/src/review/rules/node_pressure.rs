//! # What it does
//! Finds a node with pods on it that is short of memory, disk or process IDs, by the taint that Kubernetes gives it.
//!
//! # Why it matters
//! The kubelet evicts pods until the pressure ends. It goes by what they use, so this happens even if their requests fit.
//!
//! # Example
//! ```diff
//!  apiVersion: v1
//!  kind: Node
//!  metadata: {name: small}
//! -spec: {taints: [{key: node.kubernetes.io/memory-pressure, effect: NoSchedule}]}
//!  status: {capacity: {cpu: 4}}
//!  ---
//!  apiVersion: v1
//!  kind: Pod
//!  metadata: {name: web}
//!  spec: {nodeName: small, containers: [{name: app, image: app}]}
//! ```

use podcalc_yaml::{Markup, code, markup, quoted};

use crate::facts::{Facts, Pressure};
use crate::review::finding::{Findings, warning};
use crate::review::{Check, Rule};

pub const RULE: Rule = Rule {
    name: "node-pressure",
    why: || "The kubelet evicts pods by what they use, even if their requests fit.".into(),
    is_verbatim: false,
    check: Check::Input(check),
};

fn check(facts: &Facts, findings: &mut Findings<'_>) {
    for (node, info) in facts.nodes.iter().zip(&facts.placement.after) {
        if info.pods().is_empty() {
            continue;
        }
        for (pressure, taint) in Pressure::on(node) {
            let message = markup![
                "The node ",
                quoted(node.name()),
                " is short of ",
                pressure.noun(),
                ", so its pods may be evicted."
            ];
            findings.add_for(&node.object.meta, warning(taint.span, message).with_hint(hint(pressure)));
        }
    }
}

fn hint(pressure: Pressure) -> Markup {
    match pressure {
        Pressure::Memory => markup!["Add the output of ", code("kubectl top pods -A"), " to see which pods go first."],
        Pressure::Disk => markup!["Look for large logs, images and ", code("emptyDir"), " volumes on it."],
        Pressure::Pid => {
            markup!["Look for a pod that leaks processes, and set the kubelet's ", code("podPidsLimit"), "."]
        }
    }
}
