//! # What it does
//! Finds an object other than a pod that a ResourceQuota or a LimitRange keeps out.
//!
//! # Why it matters
//! The apply fails at this object, and pods that need it cannot start.
//!
//! # Example
//! ```diff
//!  apiVersion: v1
//!  kind: ConfigMap
//!  metadata: {name: settings}
//!  ---
//!  apiVersion: v1
//!  kind: ResourceQuota
//!  metadata: {name: team}
//! -spec: {hard: {configmaps: 0}}
//! +spec: {hard: {configmaps: 5}}
//! ```

use podcalc_yaml::{Severity, count, markup};

use crate::facts::Facts;
use crate::review::finding::{Findings, error};
use crate::review::{Check, Rule, status_causes};

pub const RULE: Rule = Rule {
    name: "refused-object",
    why: || "Applying this object fails, so pods that need it cannot start.".into(),
    is_verbatim: true,
    check: Check::Input(check),
};

fn check(facts: &Facts, findings: &mut Findings<'_>) {
    for object in &facts.admission.refused {
        for finding in status_causes::as_findings(Severity::Error, &object.causes) {
            let hint = markup!["The API server would refuse this ", object.kind, "."];
            findings.add_for(&object.meta, finding.with_hint(hint));
        }
    }
    for pod in facts.listed_pods().iter().filter(|pod| pod.without_claims > 0) {
        let Some(cause) = &pod.ephemeral_claim_error else { continue };
        let pods = count(pod.without_claims, "pod");
        let hint =
            markup!["A LimitRange refuses the claim of this ephemeral volume, so ", pods, " would stay Pending."];
        findings.add_for(&pod.workload.meta, error(cause.span, cause.message.as_str().into()).with_hint(hint));
    }
}
