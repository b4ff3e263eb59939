//! # What it does
//! Finds a quota key that nothing is ever charged to.
//!
//! # Why it matters
//! An extended resource is charged only under `requests.`. The API server accepts the key without that prefix, or with
//! `limits.`, and the quota then limits nothing.
//!
//! # Example
//! ```diff
//!  apiVersion: v1
//!  kind: ResourceQuota
//!  metadata: {name: team}
//! -spec: {hard: {nvidia.com/gpu: 1}}
//! +spec: {hard: {requests.nvidia.com/gpu: 1}}
//! ```

use podcalc_yaml::{markup, quoted};

use crate::facts::Facts;
use crate::quantity;
use crate::review::finding::{Findings, warning};
use crate::review::{Check, Rule};

pub const RULE: Rule = Rule {
    name: "idle-quota-key",
    why: || "The API server accepts this key but counts nothing against it, so it limits nothing.".into(),
    is_verbatim: false,
    check: Check::Input(check),
};

fn check(facts: &Facts, findings: &mut Findings<'_>) {
    for status in &facts.admission.quotas.all {
        for (key, hard) in status.quota.hard.iter() {
            if can_be_charged(key) {
                continue;
            }
            let meant = format!("requests.{}", key.trim_start_matches("limits."));
            let finding = warning(hard.span, markup!["A quota on ", quoted(key), " does nothing."]);
            findings.add_for(&status.quota.meta, finding.with_hint(markup!["Did you mean ", quoted(&meant), "?"]));
        }
    }
}

fn can_be_charged(key: &str) -> bool {
    quantity::is_native_resource(key)
        || key.contains(".k8s.io/")
        || key.starts_with("requests.")
        || key.starts_with("count/")
}
