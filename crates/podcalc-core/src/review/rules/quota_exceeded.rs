//! # What it does
//! Finds replicas that a ResourceQuota keeps out.
//!
//! # Why it matters
//! The quota is checked for each pod and not for its controller. The apply succeeds, and the workload runs with fewer
//! replicas than it asks for.
//!
//! # Example
//! ```diff
//!  apiVersion: apps/v1
//!  kind: Deployment
//!  metadata: {name: web}
//!  spec:
//!    replicas: 3
//!    template:
//!      spec:
//!        containers: [{name: app, image: app, resources: {limits: {cpu: 1, memory: 1Gi}}}]
//!  ---
//!  apiVersion: v1
//!  kind: ResourceQuota
//!  metadata: {name: team}
//! -spec: {hard: {pods: 2}}
//! +spec: {hard: {pods: 4}}
//! ```

use podcalc_yaml::{code, count, markup, quoted};

use crate::admission::Pod;
use crate::facts::Facts;
use crate::review::finding::{Findings, error};
use crate::review::{Check, Rule};

pub const RULE: Rule = Rule {
    name: "quota-exceeded",
    why: || "Applying the workload succeeds with no error, but it runs fewer replicas than you asked for.".into(),
    is_verbatim: false,
    check: Check::Workload(check),
};

fn check(pod: &Pod, facts: &Facts, findings: &mut Findings<'_>) {
    let Some(cause) = &pod.out_of_quota else { return };
    let name = quoted(&facts.inventory.unambiguous_name(&pod.workload));
    if pod.replicas_given_classes() == pod.count.desired {
        let message = markup![
            "The quota refuses the ephemeral volumes of ",
            count(pod.without_claims, "pod"),
            " of ",
            name,
            ", which would stay Pending."
        ];
        return findings.add(error(cause.span, message).with_hint(markup![
            "The next volume claim is refused with ",
            code(&cause.message),
            "."
        ]));
    }
    let desired = count(pod.count.desired, "pod");
    let message = markup!["The quota allows ", pod.replicas_given_classes(), " of the ", desired, " of ", name, "."];
    findings.add(error(cause.span, message).with_hint(markup![
        "The next pod is refused with ",
        code(&cause.message),
        "."
    ]));
}
