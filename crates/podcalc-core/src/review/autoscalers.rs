//! Autoscalers that cannot work as they are written.

use podcalc_yaml::{Diagnostic, code, markup, quoted};

use super::{Check, Found, Rule};
use crate::admission::Pod;
use crate::facts::Facts;
use crate::model::{Metric, Target};
use crate::quantity::noun;
use crate::simulate::{horizontal, vertical};

pub const BROKEN_METRIC: Rule = Rule::new("autoscaler-metric-fails", Check::Manifest(broken_metric), || {
    markup![
        "Utilisation is a share of the request, so one container without a request leaves the HPA showing <unknown>."
    ]
});
pub const CONFLICT: Rule = Rule::new("autoscalers-conflict", Check::Manifest(conflict), || {
    markup!["The VPA changes the request that the HPA divides by, so each undoes the other's work."]
});
pub const REFUSED_RECOMMENDATION: Rule =
    Rule::new("recommendation-refused", Check::Manifest(refused_recommendation), || {
        markup!["The VPA takes a running pod away, and the API server then refuses its replacement."]
    });

fn metrics<'a>(pod: &Pod, facts: &'a Facts) -> &'a [Metric] {
    pod.count.autoscaler.map_or(&[], |index| &facts.inventory.autoscalers[index].metrics)
}

fn broken_metric(pod: &Pod, facts: &Facts) -> Vec<Found> {
    let mut found = Vec::new();
    for metric in metrics(pod, facts).iter().filter(|metric| matches!(metric.target, Some(Target::Utilization(_)))) {
        for fault in horizontal::request(pod, metric).err().into_iter().flatten() {
            let message =
                markup!["The HPA of ", quoted(&pod.workload.name()), " cannot scale: ", quoted(&fault.message), "."];
            let hint = markup![
                "Give every container a request, or name one that has it in a ",
                code("ContainerResource"),
                " metric."
            ];
            found.push(Found(Diagnostic::warning(fault.span, message).hint(hint), None));
        }
    }
    found
}

fn conflict(pod: &Pod, facts: &Facts) -> Vec<Found> {
    let Some(rival) = vertical::autoscaler_of(facts.scheduler(), pod).filter(|rival| !rival.is_off()) else {
        return Vec::new();
    };
    let is_shared = |metric: &&Metric| {
        let mut counted = pod.spec.apps().filter(|app| metric.container.as_ref().is_none_or(|name| *name == app.name));
        metric.target.is_some() && counted.any(|app| rival.policy(&app.name, &metric.resource).is_some())
    };
    let found = |metric: &Metric| {
        let name = quoted(&pod.workload.name());
        let message = markup!["An HPA and a VPA both act on the ", noun(&metric.resource), " of ", name, "."];
        let hint = markup![
            "Leave that resource out of the VPA's ",
            code("controlledResources"),
            ", or set ",
            code("updateMode: \"Off\""),
            "."
        ];
        Found(Diagnostic::warning(metric.span, message).hint(hint), None)
    };
    metrics(pod, facts).iter().filter(is_shared).map(found).collect()
}

fn refused_recommendation(pod: &Pod, facts: &Facts) -> Vec<Found> {
    let applied = vertical::vertical(facts.scheduler(), &facts.admission.policies, pod);
    let found = applied.filter(|it| pod.is_valid && !it.autoscaler.is_off()).and_then(|it| {
        let cause = it.pod.as_ref().filter(|pod| !pod.is_valid)?.errors.first()?;
        let name = quoted(&pod.workload.name());
        let message = markup!["With the VPA's recommendation, pods of ", name, " are refused: ", cause.message, "."];
        let hint = markup![
            "Bring ",
            code("minAllowed"),
            " and ",
            code("maxAllowed"),
            " within the LimitRange, allowing for the limit that scales too."
        ];
        Some(Found(Diagnostic::warning(it.autoscaler.meta.span, message).hint(hint), None))
    });
    Vec::from_iter(found)
}
