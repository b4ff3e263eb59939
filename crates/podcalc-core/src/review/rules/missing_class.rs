//! # What it does
//! Finds a RuntimeClass or a PriorityClass that a pod names and the input does not have.
//!
//! # Why it matters
//! The API server refuses the pod unless the cluster has the class. Without the class, podcalc also cannot know the
//! pod's overhead or priority.
//!
//! # Example
//! ```diff
//!  priorityClassName: high
//!  containers: [{name: app, image: app}]
//! +---
//! +apiVersion: scheduling.k8s.io/v1
//! +kind: PriorityClass
//! +metadata: {name: high}
//! +value: 1000
//! ```

use podcalc_yaml::{markup, quoted};

use crate::admission::Pod;
use crate::facts::Facts;
use crate::review::finding::{Findings, info};
use crate::review::{Check, Rule};

pub const RULE: Rule = Rule {
    name: "missing-class",
    why: || "The pod is refused unless the class exists in the cluster.".into(),
    is_verbatim: false,
    check: Check::Workload(check),
};

fn check(pod: &Pod, _: &Facts, findings: &mut Findings<'_>) {
    for cause in &pod.errors {
        if let Some((kind, name)) = &cause.missing_class {
            findings.add(info(cause.span, markup!["The ", kind, " ", quoted(name), " is not in your YAML."]));
        }
    }
}
