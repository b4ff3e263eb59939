//! # What it does
//! Finds a CPU or a memory request of zero under a limit.
//!
//! # Why it matters
//! A missing request takes the value of the limit, but a zero stays zero. Nothing is set aside for the container,
//! although it may use up to its limit.
//!
//! # Example
//! ```diff
//! -requests: {cpu: 0}
//! +requests: {cpu: "1"}
//!  limits: {cpu: 1}
//! ```

use podcalc_yaml::{markup, quoted};

use crate::admission::DefaultedPod;
use crate::model::Side;
use crate::quantity::{CPU, MEMORY, noun};
use crate::review::containers::{ManifestContainer, manifest_containers};
use crate::review::finding::{Findings, warning};
use crate::review::fix::{Assignment, Fix};
use crate::review::{Check, NodeSettings, Rule};

pub const RULE: Rule = Rule {
    name: "zero-request",
    why: || {
        "A missing request defaults to the limit, but a request of 0 stays 0. The scheduler then reserves nothing \
        for the container."
            .into()
    },
    is_verbatim: false,
    check: Check::Pod(check),
};

fn check(pod: &DefaultedPod, _: &NodeSettings, findings: &mut Findings<'_>) {
    for container in manifest_containers(pod) {
        check_resource(&container, CPU, findings);
        check_resource(&container, MEMORY, findings);
    }
}

fn check_resource(container: &ManifestContainer<'_>, resource: &str, findings: &mut Findings<'_>) {
    let resources = &container.defaulted.resources;
    let Some(request) = resources.requests.get(resource) else { return };
    let Some(limit) = resources.positive(Side::Limits, resource) else { return };
    if !request.quantity.is_zero() {
        return;
    }
    let name = quoted(&container.defaulted.name);
    let message = markup![name, " requests no ", noun(resource), ", but may use up to ", limit.quantity, "."];
    let assignment = Assignment::new(Side::Requests, resource, limit.quantity);
    let fix = Fix::set(format!("Request {}", limit.quantity), container.original, &[assignment]);
    findings.add(
        warning(request.span, message).with_hint("Request what the container uses on a normal day.").with_fix(fix),
    );
}
