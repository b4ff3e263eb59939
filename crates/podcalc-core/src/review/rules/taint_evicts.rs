//! # What it does
//! Finds a `NoExecute` taint that pods on its node do not tolerate.
//!
//! # Why it matters
//! Kubernetes deletes those pods at once. podcalc still counts them where they stand.
//!
//! # Example
//! ```diff
//!  apiVersion: v1
//!  kind: Node
//!  metadata: {name: small}
//! -spec: {taints: [{key: retired, effect: NoExecute}]}
//! +spec: {taints: [{key: retired, effect: NoSchedule}]}
//!  status: {capacity: {cpu: 4}}
//!  ---
//!  apiVersion: v1
//!  kind: Pod
//!  metadata: {name: web}
//!  spec: {nodeName: small, containers: [{name: app, image: app}]}
//! ```

use podcalc_yaml::{code, count, markup, quoted};

use crate::admission::Pod;
use crate::facts::Facts;
use crate::matching::tolerations_tolerate_taint;
use crate::model::{Detail, Effect, Taint};
use crate::review::finding::{Findings, warning};
use crate::review::{Check, Rule};

pub const RULE: Rule = Rule {
    name: "taint-evicts",
    why: || "Kubernetes deletes those pods immediately. podcalc's figures still count them on this node.".into(),
    is_verbatim: false,
    check: Check::Input(check),
};

fn check(facts: &Facts, findings: &mut Findings<'_>) {
    for (node, info) in facts.nodes.iter().zip(&facts.placement.after) {
        for taint in node.object.taints.iter().filter(|taint| taint.effect == Effect::NoExecute) {
            let evicted = info.pods().iter().filter(|pods| is_evicted(&facts.pods()[pods.pod], taint));
            let evicted: u64 = evicted.map(|pods| pods.count).sum();
            if evicted == 0 {
                continue;
            }
            let pods = count(evicted, "pod");
            let message =
                markup!["The taint ", quoted(&taint.key), " evicts ", pods, " from ", quoted(node.name()), "."];
            let hint = markup!["To keep only new pods away, use the effect ", code("NoSchedule"), "."];
            findings.add_for(&node.object.meta, warning(taint.span, message).with_hint(hint));
        }
    }
}

/// A row of `kubectl describe node` shows no tolerations, and a static pod is not the API server's to delete.
fn is_evicted(pod: &Pod, taint: &Taint) -> bool {
    let meta = &pod.workload.meta;
    let stays_anyway = meta.detail == Detail::Totals || meta.mirror || meta.terminating;
    !stays_anyway && !tolerations_tolerate_taint(&pod.spec.tolerations, taint)
}
