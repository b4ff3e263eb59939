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
use crate::ids::{Id, WorkloadId};
use crate::review::finding::{Findings, warning};
use crate::review::{Check, Rule};

pub const RULE: Rule = Rule {
    name: "pending",
    why: || {
        "A Pending pod does not run. It waits until a node has room, or until it can evict pods of lower priority."
            .into()
    },
    is_verbatim: false,
    check: Check::Input(check),
};

fn check(facts: &Facts, findings: &mut Findings<'_>) {
    if !facts.has_any_node() {
        return;
    }
    for (workload, pod) in WorkloadId::enumerate(facts.pods()) {
        let counts = facts.placement.placement_counts[workload];
        // `rollout-stalls` and `quota-exceeded` report the pods that wait for those reasons.
        let is_rolling = facts.updates.get(&workload).is_some_and(|update| update.rollout.is_some());
        if counts.pending <= pod.without_claims || is_rolling || pod.is_refused_by_platform() {
            continue;
        }
        let name = quoted(&facts.inventory.unambiguous_name(&pod.workload));
        let subject = match (pod.own_pods() + pod.count.pasted).min(pod.count.desired).max(pod.own_pods()) {
            1 => name,
            pods => markup![counts.pending, " of the ", count(pods, "pod"), " of ", name],
        };
        let meta = &pod.workload.meta;
        let finding = match facts.why_no_pool_takes(workload) {
            Some(why) if facts.may_fit_after_all(pod) => {
                let message =
                    markup![subject, " may stay Pending: podcalc cannot tell whether a pool has a node that helps."];
                warning(meta.span, message).with_hint(why)
            }
            Some(why) => {
                warning(meta.span, markup![subject, " would stay Pending, and no pool can add a node that helps."])
                    .with_hint(why)
            }
            None => warning(meta.span, markup![subject, " would stay Pending on these nodes."]),
        };
        findings.add_for(meta, finding);
    }
}
