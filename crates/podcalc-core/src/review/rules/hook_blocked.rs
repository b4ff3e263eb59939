//! # What it does
//! Finds a Helm hook of an install or an upgrade whose pod a quota refuses or no node takes.
//!
//! It is an error if the pod can never run, and a warning if it lacks room only beside the other workloads.
//!
//! # Why it matters
//! Helm waits for the hook until it times out, and then the release fails.
//!
//! # Example
//! ```diff
//!  apiVersion: v1
//!  kind: Pod
//!  metadata: {name: migrate, annotations: {helm.sh/hook: pre-upgrade}}
//!  spec:
//! -  containers: [{name: app, image: app, resources: {requests: {cpu: 20}}}]
//! +  containers: [{name: app, image: app, resources: {requests: {cpu: 2}}}]
//!  ---
//!  capacity: {cpu: 4, memory: 8Gi}
//! ```

use podcalc_yaml::{Markup, Severity, code, markup, quoted};

use crate::admission::quota::PodCharge;
use crate::facts::Facts;
use crate::ids::{Id, WorkloadId};
use crate::review::finding::{FindingDetails, Findings};
use crate::review::{Check, Rule};
use crate::scheduler::Snapshot;

pub const RULE: Rule = Rule {
    name: "hook-blocked",
    why: || "Helm waits for the hook until it times out, and then the release fails.".into(),
    is_verbatim: false,
    check: Check::Input(check),
};

fn check(facts: &Facts, findings: &mut Findings<'_>) {
    for (workload, pod) in WorkloadId::enumerate(facts.listed_pods()) {
        // `refused` reports a hook that has errors of its own.
        if !pod.glance.is_helm_hook || pod.workload.occasional_pods == 0 || !pod.errors.is_empty() {
            continue;
        }
        let Some((severity, outcome, hint)) = obstacle(facts, workload) else { continue };
        let message =
            markup!["The Helm hook ", quoted(&facts.inventory.unambiguous_name(&pod.workload)), " ", outcome, "."];
        let meta = &pod.workload.meta;
        findings.add_for(meta, FindingDetails::new(severity, meta.span, message).with_hint(hint));
    }
}

fn obstacle(facts: &Facts, workload: WorkloadId) -> Option<(Severity, &'static str, Markup)> {
    let pod = &facts.pods()[workload];
    let gets = |message: &str| markup!["The error for its pod is ", code(message), "."];
    let mut quotas = facts.admission.quotas.copy_namespace(pod.workload.namespace());
    if let Some(error) = quotas.check_constraints(pod) {
        return Some((Severity::Error, "is refused by the quota", gets(&error.message)));
    }
    if let Some(message) = scheduling_error(facts, workload, &Snapshot::of_empty_nodes(facts.nodes.len())) {
        return Some((Severity::Error, "does not fit on any node, even an empty one", gets(&message)));
    }
    if let (_, Some(error)) = quotas.admit_up_to(pod, 1, PodCharge::Pod) {
        return Some((
            Severity::Warning,
            "does not fit in the quota together with the other workloads",
            gets(&error.message),
        ));
    }
    let message = scheduling_error(facts, workload, &facts.placement.after)?;
    Some((Severity::Warning, "does not fit on the nodes together with the other workloads", gets(&message)))
}

fn scheduling_error(facts: &Facts, workload: WorkloadId, snapshot: &Snapshot) -> Option<String> {
    let needs_other_pods = !facts.pods()[workload].spec.placement.affinity.required.is_empty();
    let gets_new_node = facts.pools.as_ref().is_some_and(|plan| plan.can_add_node_for(&facts.pods()[workload]));
    if facts.nodes.is_empty()
        || gets_new_node
        || (needs_other_pods && snapshot.iter().all(|info| info.pods().is_empty()))
    {
        return None;
    }
    facts.scheduler().schedule_pod(workload, snapshot).fit_error?.filter_summary()
}
