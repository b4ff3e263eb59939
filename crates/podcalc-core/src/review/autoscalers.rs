//! Autoscalers that cannot work as they are written.

use super::{Check, Context, Found, Rule};
use crate::admission::Pod;
use crate::model::{Metric, Target};
use crate::quantity::noun;
use crate::scheduler::Scheduler;
use crate::simulate::{horizontal, vertical};
use crate::source::{Problem, quoted};

pub const BROKEN_METRIC: Rule = Rule::new(
    "autoscaler-metric-fails",
    Check::Manifest(broken_metric),
    "Utilisation is a share of the request, so one container without a request leaves the HPA showing <unknown>.",
);
pub const CONFLICT: Rule = Rule::new(
    "autoscalers-conflict",
    Check::Manifest(conflict),
    "The VPA changes the request that the HPA divides by, so each undoes the other's work.",
);
pub const REFUSED_RECOMMENDATION: Rule = Rule::new(
    "recommendation-refused",
    Check::Manifest(refused_recommendation),
    "The VPA takes a running pod away, and the API server then refuses its replacement.",
);

fn scheduler<'a>(context: &Context<'a>) -> Scheduler<'a> {
    let Context { inventory, nodes, topologies, admission, switches, .. } = *context;
    Scheduler { inventory, nodes, topologies, pods: &admission.pods, switches }
}

fn metrics<'a>(pod: &Pod, context: &Context<'a>) -> &'a [Metric] {
    pod.count.autoscaler.map_or(&[], |index| &context.inventory.autoscalers[index].metrics)
}

fn broken_metric(pod: &Pod, context: &Context<'_>) -> Vec<Found> {
    let mut found = Vec::new();
    for metric in metrics(pod, context).iter().filter(|metric| matches!(metric.target, Some(Target::Utilization(_)))) {
        for fault in horizontal::request(pod, metric).err().into_iter().flatten() {
            let message =
                format!("The HPA of {} cannot scale: {}.", quoted(&pod.workload.name()), quoted(&fault.message));
            let hint = "Give every container a request, or name one that has it in a `ContainerResource` metric.";
            found.push(Found(Problem::warning(fault.span, message).hint(hint), None));
        }
    }
    found
}

fn conflict(pod: &Pod, context: &Context<'_>) -> Vec<Found> {
    let Some(rival) = vertical::autoscaler_of(scheduler(context), pod).filter(|rival| !rival.is_off()) else {
        return Vec::new();
    };
    let is_shared = |metric: &&Metric| {
        let mut counted = pod.spec.apps().filter(|app| metric.container.as_ref().is_none_or(|name| *name == app.name));
        metric.target.is_some() && counted.any(|app| rival.policy(&app.name, &metric.resource).is_some())
    };
    let found = |metric: &Metric| {
        let name = quoted(&pod.workload.name());
        let message = format!("An HPA and a VPA both act on the {} of {name}.", noun(&metric.resource));
        let hint = "Leave that resource out of the VPA's `controlledResources`, or set `updateMode: \"Off\"`.";
        Found(Problem::warning(metric.span, message).hint(hint), None)
    };
    metrics(pod, context).iter().filter(is_shared).map(found).collect()
}

fn refused_recommendation(pod: &Pod, context: &Context<'_>) -> Vec<Found> {
    let applied = vertical::vertical(scheduler(context), &context.admission.policies, pod);
    let found = applied.filter(|it| pod.is_valid && !it.autoscaler.is_off()).and_then(|it| {
        let cause = it.pod.as_ref().filter(|pod| !pod.is_valid)?.errors.first()?;
        let name = quoted(&pod.workload.name());
        let message = format!("With the VPA's recommendation, pods of {name} are refused: {}.", cause.message);
        let hint = "Bring `minAllowed` and `maxAllowed` within the LimitRange, allowing for the limit that scales too.";
        Some(Found(Problem::warning(it.autoscaler.meta.span, message).hint(hint), None))
    });
    Vec::from_iter(found)
}
