//! # What it does
//! Finds a custom resource whose operator will make pods that podcalc cannot work out.
//!
//! # Why it matters
//! Totals, quota and node fit leave those pods out, so they look better than they are.
//!
//! # Example
//! Paste the pods that the operator makes.
//! ```diff
//! -apiVersion: monitoring.coreos.com/v1
//! -kind: Prometheus
//! -metadata: {name: main}
//! -spec: {}
//! +apiVersion: v1
//! +kind: Pod
//! +metadata: {name: prometheus-main-0}
//! +spec: {containers: [{name: prometheus, image: prometheus}]}
//! ```

use podcalc_yaml::{code, markup, quoted};

use crate::facts::Facts;
use crate::review::finding::{Findings, info};
use crate::review::{Check, Rule};

pub const RULE: Rule = Rule {
    name: "unseen-pods",
    why: || "The totals, the quota and the node fit do not include those pods, so the real usage is higher.".into(),
    is_verbatim: false,
    check: Check::Input(check),
};

fn check(facts: &Facts, findings: &mut Findings<'_>) {
    for (_, object) in &facts.inventory.counted {
        if !object.hides_pods {
            continue;
        }
        let name = quoted(&object.meta.name);
        let message = markup!["The ", object.kind, " ", name, " will create pods that podcalc cannot see."];
        let hint = markup!["Paste the pods that its operator creates, from ", code("kubectl get pods -o yaml"), "."];
        findings.add_for(&object.meta, info(object.meta.span, message).with_hint(hint));
    }
}
