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
use crate::ids::{Id, WorkloadId};
use crate::model::WorkloadKind;
use crate::review::finding::{Findings, error};
use crate::review::{Check, Rule};

pub const RULE: Rule = Rule {
    name: "kubelet-refuses",
    why: || "A pod that names its node does not wait for room. It fails, and its controller makes another.".into(),
    is_verbatim: false,
    check: Check::Input(check),
};

fn check(facts: &Facts, findings: &mut Findings<'_>) {
    for (workload, pod) in WorkloadId::enumerate(facts.pods()) {
        let (Some(name), Some(node)) = (&pod.spec.node_name, facts.assigned_node(pod)) else { continue };
        let failed = facts.placement.placement_counts[workload].failed;
        let is_new_pod = pod.workload.kind == WorkloadKind::Pod && pod.admitted > 0;
        if failed == 0 && !is_new_pod {
            continue;
        }
        // A pasted Pod is on its node already, and would be in its own way.
        let mut info = facts.placement.before[node].clone();
        if is_new_pod {
            info.remove_workload(workload, facts.scheduler());
        }
        let room = facts.scheduler().kubelet_room(pod, node, &info);
        if is_new_pod && room.pods > 0 {
            continue;
        }
        let name_of_pods = quoted(&pod.workload.name());
        let pods = if is_new_pod { name_of_pods } else { markup![count(failed, "pod"), " of ", name_of_pods] };
        let message =
            markup!["The kubelet of ", quoted(&name.value), " would fail ", pods, " with ", quoted(&room.reason), "."];
        let hint = markup!["Remove ", code("nodeName"), ", so that the scheduler finds a node or waits for one."];
        findings.add_for(&pod.workload.meta, error(name.span, message).with_hint(hint));
    }
}
