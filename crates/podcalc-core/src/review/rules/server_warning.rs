//! # What it does
//! Finds a pod that the API server accepts with a warning.
//!
//! # Why it matters
//! kubectl prints the warning on every apply, and it usually points at a mistake. `1.1Gi`, for one, is not a whole
//! number of bytes.
//!
//! # Example
//! ```diff
//! -limits: {memory: 1.1Gi}
//! +limits: {memory: 1126Mi}
//! ```

use podcalc_yaml::Severity;

use crate::admission::Pod;
use crate::facts::Facts;
use crate::review::finding::Findings;
use crate::review::{Check, Rule, status_causes};

pub const RULE: Rule = Rule {
    name: "server-warning",
    why: || "kubectl prints this warning on every apply.".into(),
    is_verbatim: true,
    check: Check::Workload(check),
};

fn check(pod: &Pod, _: &Facts, findings: &mut Findings<'_>) {
    if !pod.glance.has_warnings {
        return;
    }
    for finding in status_causes::as_findings(Severity::Warning, &pod.warnings) {
        findings.add(finding);
    }
}
