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

use crate::facts::Facts;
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
        for taint in &node.object.taints {
            let Some((resource, hint)) = shortage(&taint.key) else { continue };
            let message =
                markup!["The node ", quoted(node.name()), " is short of ", resource, ", so its pods may be evicted."];
            findings.add_for(&node.object.meta, warning(taint.span, message).with_hint(hint));
        }
    }
}

/// What a node with this taint is short of, and what to do about it.
fn shortage(taint_key: &str) -> Option<(&'static str, Markup)> {
    Some(match taint_key {
        "node.kubernetes.io/memory-pressure" => {
            ("memory", markup!["Add the output of ", code("kubectl top pods -A"), " to see which pods go first."])
        }
        "node.kubernetes.io/disk-pressure" => {
            ("disk space", markup!["Look for large logs, images and ", code("emptyDir"), " volumes on it."])
        }
        "node.kubernetes.io/pid-pressure" => (
            "process IDs",
            markup!["Look for a pod that leaks processes, and set the kubelet's ", code("podPidsLimit"), "."],
        ),
        _ => return None,
    })
}
