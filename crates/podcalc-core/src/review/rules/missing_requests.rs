//! # What it does
//! Finds an app container or a sidecar without a CPU or a memory request.
//!
//! A request from a limit, a LimitRange or the pod's `spec.resources` counts.
//!
//! # Why it matters
//! The scheduler places the container as if it used nothing. On a busy node it gets the least CPU, and its pod is among
//! the first to be evicted.
//!
//! # Example
//! The fix writes small amounts to start with. Replace them with what the container uses on a normal day.
//! ```diff
//!  containers:
//!  - name: app
//!    image: app
//! +  resources:
//! +    requests:
//! +      cpu: 100m
//! +      memory: 128Mi
//! ```

use podcalc_yaml::{Severity, markup, quoted};

use crate::admission::DefaultedPod;
use crate::model::Side;
use crate::quantity::{self, CPU, MEMORY};
use crate::review::containers::{has_amount, long_running_containers};
use crate::review::finding::{FindingDetails, Findings};
use crate::review::fix::{Assignment, Fix};
use crate::review::{Check, NodeSettings, Rule};

pub const RULE: Rule = Rule {
    name: "missing-requests",
    why: || {
        "The scheduler reserves only what a container requests. Without requests, it gets the least CPU on a busy \
        node, and its pod is among the first to be evicted."
            .into()
    },
    is_verbatim: false,
    check: Check::Pod(check),
};

/// What the fix requests.
const STARTING_REQUESTS: [(&str, &str); 2] = [(CPU, "100m"), (MEMORY, "128Mi")];

fn check(pod: &DefaultedPod, _: &NodeSettings, findings: &mut Findings<'_>) {
    for container in long_running_containers(pod) {
        let mut nouns = Vec::new();
        let mut amounts = Vec::new();
        let mut assignments = Vec::new();
        for (resource, amount) in STARTING_REQUESTS {
            if !has_amount(pod, container.defaulted, Side::Requests, resource) {
                nouns.push(quantity::noun(resource));
                amounts.push(amount);
                assignments.push(Assignment::new(Side::Requests, resource, amount));
            }
        }
        let severity = match assignments.len() {
            0 => continue,
            // Many sound charts leave out one of the two on purpose.
            1 => Severity::Info,
            _ => Severity::Warning,
        };
        let message = markup![quoted(&container.defaulted.name), " has no ", nouns.join(" or "), " request."];
        let fix =
            Fix::set(format!("Request {} to start with", amounts.join(" and ")), container.original, &assignments);
        let finding = FindingDetails::new(severity, container.defaulted.span, message);
        findings.add(finding.with_hint("Request what the container uses on a normal day.").with_fix(fix));
    }
}
