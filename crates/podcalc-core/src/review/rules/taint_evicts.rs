//! # What it does
//! Finds a `NoExecute` taint that pods on its node do not tolerate, or tolerate only for a time.
//!
//! # Why it matters
//! Kubernetes deletes those pods. podcalc still counts them where they stand.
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

use podcalc_yaml::{Markup, code, count, markup, quoted};

use crate::admission::Pod;
use crate::facts::Facts;
use crate::matching::{matching_toleration, tolerations_tolerate_taint};
use crate::model::{Detail, Effect, Taint};
use crate::review::finding::{Findings, warning};
use crate::review::{Check, Rule};

pub const RULE: Rule = Rule {
    name: "taint-evicts",
    why: || "Kubernetes deletes those pods. podcalc's figures still count them on this node.".into(),
    is_verbatim: false,
    check: Check::Input(check),
};

fn check(facts: &Facts, findings: &mut Findings<'_>) {
    for (node, info) in facts.nodes.iter().zip(&facts.placement.after) {
        for taint in node.object.taints.iter().filter(|taint| taint.effect == Effect::NoExecute) {
            let on_node = info.pods().iter().map(|pods| (&facts.pods()[pods.pod], pods.count));
            let evicted: Vec<_> = on_node.filter(|(pod, _)| is_evicted(pod, taint)).collect();
            if evicted.is_empty() {
                continue;
            }
            let pods = count(evicted.iter().map(|(_, count)| count).sum::<u64>(), "pod");
            let is_later = evicted.iter().all(|(pod, _)| tolerations_tolerate_taint(&pod.spec.tolerations, taint));
            let when = is_later.then(|| markup![", after the time in ", code("tolerationSeconds")]);
            let message =
                markup!["The taint ", quoted(&taint.key), " evicts ", pods, " from ", quoted(node.name()), when, "."];
            findings.add_for(&node.object.meta, warning(taint.span, message).with_hint(hint(taint)));
        }
    }
}

fn hint(taint: &Taint) -> Markup {
    if matches!(&*taint.key, "node.kubernetes.io/not-ready" | "node.kubernetes.io/unreachable") {
        return "The node is down. Bring it back, or check that its pods fit on the other nodes.".into();
    }
    markup!["To keep only new pods away, use the effect ", code("NoSchedule"), "."]
}

/// A row of `kubectl describe node` shows no tolerations, and a static pod is not the API server's to delete.
fn is_evicted(pod: &Pod, taint: &Taint) -> bool {
    let meta = &pod.workload.meta;
    let stays_anyway = meta.detail == Detail::Totals || meta.mirror || meta.terminating;
    !stays_anyway && matching_toleration(&pod.spec.tolerations, taint).is_none_or(|toleration| toleration.is_temporary)
}
