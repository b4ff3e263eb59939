//! # What it does
//! Finds an app container or a sidecar without a memory limit.
//!
//! # Why it matters
//! A leak can take all of the node's memory, so that other pods are evicted or OOM-killed.
//!
//! # Example
//! podcalc offers no fix, because a guessed limit could get the container killed.
//! ```diff
//!  requests: {cpu: 1, memory: 1Gi}
//! +limits: {memory: 1Gi}
//! ```

use podcalc_yaml::{markup, quoted};

use crate::admission::DefaultedPod;
use crate::model::Side;
use crate::quantity::MEMORY;
use crate::review::containers::{has_amount, long_running_containers};
use crate::review::finding::{Findings, info};
use crate::review::{Check, NodeSettings, Rule};

pub const RULE: Rule = Rule {
    name: "missing-memory-limit",
    why: || "A memory leak can use up the node's memory, so that other pods are evicted or OOM-killed.".into(),
    is_verbatim: false,
    check: Check::Pod(check),
};

fn check(pod: &DefaultedPod, _: &NodeSettings, findings: &mut Findings<'_>) {
    for container in long_running_containers(pod) {
        let container = container.defaulted;
        if !has_amount(pod, container, Side::Limits, MEMORY) {
            let message = markup![quoted(&container.name), " has no memory limit."];
            findings.add(
                info(container.span, message)
                    .with_hint("Set a memory limit a little above the container's peak usage."),
            );
        }
    }
}
