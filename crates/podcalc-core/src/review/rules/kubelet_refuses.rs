//! # What it does
//! Finds pods with a `nodeName` that the kubelet of that node refuses.
//!
//! # Why it matters
//! Such a pod skips the scheduler, so it does not wait for room. It fails, and its controller makes another.
//!
//! # Example
//! ```diff
//!  apiVersion: apps/v1
//!  kind: Deployment
//!  metadata: {name: web}
//!  spec:
//! -  replicas: 3
//! +  replicas: 1
//!    template:
//!      spec:
//!        nodeName: node-1
//!        containers: [{name: app, image: app, resources: {limits: {cpu: 2, memory: 1Gi}}}]
//!  ---
//!  capacity: {cpu: 3, memory: 8Gi}
//! ```

use podcalc_yaml::{code, count, markup, quoted};

use crate::facts::Facts;
use crate::model::WorkloadKind;
use crate::review::finding::{Findings, error};
use crate::review::{Check, Rule};

pub const RULE: Rule = Rule {
    name: "kubelet-refuses",
    why: || {
        "A pod that names its node skips the scheduler, so it does not wait for room. It fails, and its controller \
        creates another."
            .into()
    },
    is_verbatim: false,
    check: Check::Input(check),
};

fn check(facts: &Facts, findings: &mut Findings<'_>) {
    for (workload, refusal) in &facts.kubelet_refusals {
        let pod = &facts.pods()[*workload];
        let Some(name) = &pod.spec.node_name else { continue };
        let mut pods = quoted(&facts.inventory.unambiguous_name(&pod.workload));
        if pod.workload.kind != WorkloadKind::Pod {
            pods = markup![count(refusal.pods, "pod"), " of ", pods];
        }
        let message = markup![
            "The kubelet of ",
            quoted(&name.value),
            " would reject ",
            pods,
            " with ",
            quoted(&refusal.reason),
            "."
        ];
        let hint = markup!["Remove ", code("nodeName"), ", so that the scheduler finds a node or waits for one."];
        findings.add_for(&pod.workload.meta, error(name.span, message).with_hint(hint));
    }
}
