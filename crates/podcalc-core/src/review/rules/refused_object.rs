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

use podcalc_yaml::{Severity, markup};

use crate::facts::Facts;
use crate::review::finding::Findings;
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
}
