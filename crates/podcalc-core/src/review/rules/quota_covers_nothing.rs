//! # What it does
//! Finds a ResourceQuota on pods that covers none of the workloads in the input.
//!
//! # Why it matters
//! The workloads look as if they fit the quota, but they were never held against it.
//!
//! # Example
//! ```diff
//!  apiVersion: v1
//!  kind: Pod
//! -metadata: {name: web}
//! +metadata: {name: web, namespace: shop}
//!  spec:
//!    containers: [{name: app, image: app}]
//!  ---
//!  apiVersion: v1
//!  kind: ResourceQuota
//!  metadata: {name: team, namespace: shop}
//!  spec: {hard: {pods: 10}}
//! ```

use podcalc_yaml::{code, markup, quoted};

use crate::facts::Facts;
use crate::review::finding::{Findings, info, warning};
use crate::review::{Check, Rule};

pub const RULE: Rule = Rule {
    name: "quota-covers-nothing",
    why: || "The workloads look as if they fit the quota, but the quota does not apply to them.".into(),
    is_verbatim: false,
    check: Check::Input(check),
};

fn check(facts: &Facts, findings: &mut Findings<'_>) {
    let quotas = &facts.admission.quotas.all;
    if quotas.is_empty() || facts.pods().iter().all(|pod| pod.glance.is_live) {
        return;
    }
    let has_no_namespace = facts.pods().iter().any(|pod| pod.workload.meta.namespace.is_none());
    for status in quotas {
        let meta = &status.quota.meta;
        let workloads = &facts.inventory.namespaced().get(meta.namespace()).workloads;
        if workloads.iter().any(|workload| status.covers_pod(&facts.pods()[*workload])) {
            continue;
        }
        let subject = markup!["The quota ", quoted(&meta.name), " applies to none of these workloads: "];
        let finding = if !workloads.is_empty() {
            info(meta.span, markup![subject, "its scopes match none of their pods."])
        } else if has_no_namespace {
            let message = markup![subject, "it is in the namespace ", quoted(meta.namespace()), ", and they are not."];
            let hint = markup![
                "If you deploy them there, set their ",
                code("namespace"),
                ", or give the command ",
                code("--namespace"),
                "."
            ];
            warning(meta.span, message).with_hint(hint)
        } else {
            info(
                meta.span,
                markup![subject, "it is in the namespace ", quoted(meta.namespace()), ", and they are not."],
            )
        };
        findings.add_for(meta, finding);
    }
}
