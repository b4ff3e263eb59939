//! # What it does
//! Finds a limit of more than 20 times the CPU request, or 8 times the memory request, in an app container or a
//! sidecar.
//!
//! # Why it matters
//! The scheduler fills nodes by requests. If such pods all use their limits at once, they compete for CPU or are
//! evicted for memory.
//!
//! # Example
//! ```diff
//! -requests: {memory: 64Mi}
//! +requests: {memory: 1Gi}
//!  limits: {memory: 2Gi}
//! ```

use podcalc_yaml::{markup, quoted};

use crate::admission::DefaultedPod;
use crate::model::{Container, Side};
use crate::quantity::{CPU, MEMORY, noun};
use crate::review::containers::long_running_containers;
use crate::review::finding::{Findings, info};
use crate::review::{Check, NodeSettings, Rule};

pub const RULE: Rule = Rule {
    name: "limit-ratio",
    why: || {
        "The scheduler fills nodes by requests, not limits. If many pods use their limits at once, they compete for \
        CPU or are evicted for memory."
            .into()
    },
    is_verbatim: false,
    check: Check::Pod(check),
};

// The ratios of Istio's default sidecar, which is as far as sound manifests commonly go.
const MAX_CPU_RATIO: u64 = 20;
const MAX_MEMORY_RATIO: u64 = 8;

fn check(pod: &DefaultedPod, _: &NodeSettings, findings: &mut Findings<'_>) {
    for container in long_running_containers(pod) {
        check_resource(container.defaulted, CPU, MAX_CPU_RATIO, findings);
        check_resource(container.defaulted, MEMORY, MAX_MEMORY_RATIO, findings);
    }
}

fn check_resource(container: &Container, resource: &str, max_ratio: u64, findings: &mut Findings<'_>) {
    let Some(request) = container.resources.positive(Side::Requests, resource) else { return };
    let Some(limit) = container.resources.positive(Side::Limits, resource) else { return };
    if limit.quantity <= request.quantity.times(max_ratio) {
        return;
    }
    let ratio = limit.quantity.milli_value() / request.quantity.milli_value();
    let name = quoted(&container.name);
    let message = markup!["The ", noun(resource), " limit of ", name, " is ", ratio, " times its request."];
    findings.add(info(limit.span, message).with_hint("Raise the request to about what the container really uses."));
}
