//! What is assumed and what is unknown about the pods that an operator makes.

use podcalc_yaml::markup;

use crate::admission::Pod;
use crate::caveat::{Caveat, Topic};
use crate::model::{Cause, Container, Gap, Origin, Side, Subject};

pub(super) fn add_caveats(pod: &Pod, caveats: &mut Vec<Caveat>) {
    let Some(operated) = &pod.workload.operated else { return };
    let mut message = markup!["This is the pod that ", operated.operator, " ", operated.version, " makes."];
    if pod.spec.containers.iter().any(has_operator_default) {
        message.push(" Some amounts are its defaults, which another version or its settings can change.");
    }
    if operated.has_defaults_as_a_whole {
        message.push(" If you set one amount yourself, the operator drops other defaults, so set them all.");
    }
    caveats.push(Caveat::new(Topic::Breakdown, pod.workload.meta.span, message));
    for note in &operated.notes {
        caveats.push(Caveat::new(Topic::Breakdown, note.span, note.text));
    }
    if let Some(most) = &operated.most_replicas {
        let message =
            markup!["Under load it can grow to ", most.value, " pods. The totals count ", pod.count.desired, "."];
        caveats.push(Caveat::new(Topic::Breakdown, most.span, message));
    }
}

fn has_operator_default(container: &Container) -> bool {
    let mut amounts = Side::BOTH.iter().flat_map(|side| container.resources.side(*side).iter());
    amounts.any(|(_, amount)| amount.origin == Origin::OperatorDefault)
}

/// What the custom resource leaves open. Pods that were pasted show it, so then nothing is unknown.
pub(crate) fn gaps_of_operated(pod: &Pod) -> Vec<Gap> {
    let mut gaps = Vec::new();
    if !pod.glance.is_operated {
        return gaps;
    }
    let workload = &pod.workload;
    let has_unseen_pods = pod.count.pasted < pod.count.desired || workload.occasional_pods > 0;
    let Some(operated) = workload.operated.as_ref().filter(|_| has_unseen_pods) else { return gaps };
    for note in &operated.notes {
        let Some(bearing) = note.bearing else { continue };
        let own = (workload.meta.span, workload.meta.name.clone());
        let subject = Subject { namespace: Some(workload.namespace().into()), workload: Some(own) };
        gaps.push(Gap { span: note.span, cause: Cause::LeftToOperator(note.text), bearing, subject });
    }
    gaps
}
