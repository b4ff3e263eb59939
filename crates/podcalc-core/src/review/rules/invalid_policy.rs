//! # What it does
//! Finds a LimitRange, a ResourceQuota, a RuntimeClass or a PriorityClass that the API server refuses.
//!
//! # Why it matters
//! The policy is never created, so it gives no defaults and sets no bounds. podcalc does not apply it either.
//!
//! # Example
//! ```diff
//!  apiVersion: v1
//!  kind: ResourceQuota
//!  metadata: {name: team}
//! -spec: {hard: {pods: -1}}
//! +spec: {hard: {pods: 10}}
//! ```

use podcalc_yaml::{Severity, markup};

use crate::facts::Facts;
use crate::review::finding::Findings;
use crate::review::{Check, Rule, status_causes};

pub const RULE: Rule = Rule {
    name: "invalid-policy",
    why: || "The object is never created, so it has no effect on any pod.".into(),
    is_verbatim: true,
    check: Check::Input(check),
};

fn check(facts: &Facts, findings: &mut Findings<'_>) {
    for policy in &facts.admission.invalid_policies {
        for finding in status_causes::as_findings(Severity::Error, &policy.causes) {
            let hint = markup!["The API server would refuse this ", policy.kind, ", so podcalc does not apply it."];
            findings.add_for(&policy.meta, finding.with_hint(hint));
        }
    }
}
