//! # What it does
//! Finds pods that none of the nodes in the input takes.
//!
//! # Why it matters
//! They stay Pending until a node has room, or until they preempt pods of lower priority.
//!
//! # Example
//! ```diff
//! -requests: {cpu: 4}
//! +requests: {cpu: 2}
//!  ---
//!  capacity: {cpu: 2, memory: 8Gi}
//! ```

use podcalc_yaml::{count, markup, quoted};

use crate::facts::Facts;
use crate::review::finding::{Findings, warning};
use crate::review::{Check, Rule};

pub const RULE: Rule = Rule {
    name: "pending",
    why: || "They wait until a node has room, or until they preempt pods of lower priority.".into(),
    is_verbatim: false,
    check: Check::Input(check),
};

fn check(facts: &Facts, findings: &mut Findings<'_>) {
    if facts.nodes.is_empty() {
        return;
    }
    for (pod, counts) in facts.pods().iter().zip(&facts.placement.placement_counts) {
        if counts.pending == 0 {
            continue;
        }
        let name = quoted(&pod.workload.name());
        let subject = match pod.own_pods() {
            1 => name,
            pods => markup![counts.pending, " of the ", count(pods, "pod"), " of ", name],
        };
        let meta = &pod.workload.meta;
        findings.add_for(meta, warning(meta.span, markup![subject, " would stay Pending on these nodes."]));
    }
}
