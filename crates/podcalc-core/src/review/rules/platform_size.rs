//! # What it does
//! Finds a pod that Autopilot or Fargate gives another size than it requests, or that Fargate does not run.
//!
//! Fargate starts the smallest of its machines that holds the requests and 256 MB more. Autopilot fills in missing
//! requests, and raises them to its minimums and to its ratio of memory to CPU. Both are estimates.
//!
//! # Why it matters
//! You pay for the size that the platform chooses. On Fargate that size also caps the pod, whatever its limits say.
//!
//! # Example
//! ```diff
//! -requests: {cpu: 100m, memory: 2Gi}
//! +requests: {cpu: 500m, memory: 2Gi}
//!  ---
//!  apiVersion: podcalc/v1
//!  kind: Cluster
//!  spec: {provider: gke-autopilot}
//! ```

use podcalc_yaml::{Markup, listed, markup, quoted};

use crate::admission::{DefaultedPod, FargateSize, Pod, RaisedRequest};
use crate::facts::Facts;
use crate::model::WorkloadKind;
use crate::quantity::{CPU, MEMORY, noun, say, say_with_noun};
use crate::review::finding::{FindingDetails, Findings, error, info, warning};
use crate::review::{Check, Rule};

pub const RULE: Rule = Rule {
    name: "platform-size",
    why: || "Autopilot and Fargate choose a size from the pod's requests, and you pay for that size.".into(),
    is_verbatim: false,
    check: Check::EditableWorkload(check),
};

fn check(pod: &Pod, facts: &Facts, findings: &mut Findings<'_>) {
    let Some(hosting) = &pod.hosting else { return };
    let name = quoted(&facts.inventory.unambiguous_name(&pod.workload));
    if let Some(refusal) = &hosting.refusal {
        let message = markup![hosting.title, " does not run ", name, ", because ", refusal.value, "."];
        findings.add(if pod.workload.kind == WorkloadKind::DaemonSet {
            warning(refusal.span, message).with_hint("Run it as a sidecar in each pod that needs it.")
        } else {
            error(refusal.span, message).with_hint("The pod stays Pending. Change it, or run it on EC2 nodes.")
        });
    } else if let Some(size) = hosting.size {
        findings.add(fargate_size(pod, name, size));
    } else if !hosting.raised.is_empty() {
        let changes = listed(hosting.raised.iter().map(change));
        let message = markup!["Autopilot raises the requests of ", name, ": ", changes, ". This is an estimate."];
        let hint =
            "You pay for the raised requests. Write them in the manifest, or choose amounts that suit its rules.";
        findings.add(info(pod.workload.meta.span, message).with_hint(hint));
    }
}

fn change(&RaisedRequest { resource, from, to }: &RaisedRequest) -> String {
    let from = if from.is_zero() { "none".into() } else { say(resource, from) };
    format!("{} from {from} to {}", noun(resource), say(resource, to))
}

fn fargate_size(pod: &DefaultedPod, name: Markup, size: FargateSize) -> FindingDetails {
    let machine =
        format!("{} vCPU and {} GB", decimal(size.cpu.milli_value()), decimal(size.memory.milli_value() >> 30));
    let mut message = markup!["Fargate gives ", name, " a machine with ", machine, "."];
    if !size.is_reported {
        message.push(" This is an estimate: the requests and 256 MB more, rounded up to one of its sizes.");
    }
    let mut unreachable = Vec::new();
    for (resource, most) in [(CPU, size.cpu), (MEMORY, size.memory)] {
        if pod.limits.amount(resource) > most {
            unreachable.push(say_with_noun(resource, pod.limits.amount(resource)));
        }
    }
    let span = pod.workload.meta.span;
    if unreachable.is_empty() {
        return info(span, message).with_hint("You pay for the whole machine, so the requests may as well fill it.");
    }
    message.push(markup![" Its limits allow ", listed(unreachable), ", which the machine does not have."]);
    warning(span, message).with_hint("Fargate looks only at requests. Make them equal to the limits.")
}

/// As Fargate writes its sizes, such as `0.25`.
fn decimal(thousandths: i128) -> String {
    let text = format!("{}.{:03}", thousandths / 1000, thousandths % 1000);
    text.trim_end_matches('0').trim_end_matches('.').into()
}
