//! # What it does
//! Finds pods that would have no node after the loss that the Cluster document's `survive` asks the pools to survive.
//!
//! # Why it matters
//! They stay Pending for as long as that node or zone is down.
//!
//! # Example
//! ```diff
//!  requests: {cpu: 1}
//!  ---
//!  apiVersion: podcalc/v1
//!  kind: Cluster
//!  spec:
//!    survive: zone
//! -  nodePools: [{name: general, instance: m5.large, zones: [a]}]
//! +  nodePools: [{name: general, instance: m5.large, zones: [a, b]}]
//! ```

use podcalc_yaml::{count, markup, quoted};

use crate::facts::Facts;
use crate::review::finding::{Findings, warning};
use crate::review::{Check, Rule};

pub const RULE: Rule = Rule {
    name: "pool-loss",
    why: || "The pods stay Pending for as long as that node or zone is down.".into(),
    is_verbatim: false,
    check: Check::Input(check),
};

fn check(facts: &Facts, findings: &mut Findings<'_>) {
    let Some(plan) = &facts.pools else { return };
    let Some((loss, stranded)) = &plan.sizing.unsurvived else { return };
    for untaken in stranded {
        let pod = &facts.pods()[untaken.workload];
        let (pods, name) = (count(untaken.pods, "pod"), quoted(&facts.inventory.unambiguous_name(&pod.workload)));
        let message = markup!["The loss of ", loss.in_words(), " would leave ", pods, " of ", name, " without a node."];
        let meta = &pod.workload.meta;
        findings.add_for(meta, warning(meta.span, message).with_hint(untaken.why(&plan.catalog, pod)));
    }
}
