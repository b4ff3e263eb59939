//! # What it does
//! Finds a pod that the API server refuses.
//!
//! The message is the API server's own. It comes from validation, a LimitRange, a RuntimeClass, a PriorityClass or a
//! quota.
//!
//! # Why it matters
//! The pod is never created. Applying a Deployment can still succeed, and the error then shows only in the events of
//! its ReplicaSet.
//!
//! # Example
//! ```diff
//!  requests: {cpu: 2}
//! -limits: {cpu: 1}
//! +limits: {cpu: 2}
//! ```

use podcalc_yaml::Severity;

use crate::admission::Pod;
use crate::facts::Facts;
use crate::review::finding::Findings;
use crate::review::{Check, Rule, status_causes};

pub const RULE: Rule = Rule {
    name: "refused",
    why: || {
        "The pod is never created. If a controller such as a Deployment creates the pod, you see the error only in \
        events."
            .into()
    },
    is_verbatim: true,
    check: Check::Workload(check),
};

fn check(pod: &Pod, _: &Facts, findings: &mut Findings<'_>) {
    for finding in status_causes::as_findings(Severity::Error, pod.refusals()) {
        findings.add(finding);
    }
}
