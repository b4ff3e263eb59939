//! What an init container costs the pod long after it has exited.

use podcalc_yaml::{Diagnostic, markup, quoted};

use super::{Check, Fix, Found, Rule, Settings};
use crate::admission::DefaultedPod;
use crate::model::{Role, Side};
use crate::pod::{self, Holder, PodResourcesOptions, QosClass, Total};
use crate::quantity::{self, CPU, MEMORY, say};

pub const INFLATES_REQUEST: Rule = Rule::new("init-inflates-request", Check::Spec(inflates), || {
    markup!["The node keeps the start-up peak reserved for as long as the pod lives."]
});
pub const COSTS_GUARANTEED: Rule = Rule::new("init-costs-guaranteed", Check::Spec(costs_guaranteed), || {
    markup!["Init containers count towards the QoS class, which sets the pod's OOM score and its right to whole CPUs."]
});

fn inflates(pod: &DefaultedPod, _: &Settings<'_>) -> Vec<Found> {
    let judge = |resource| {
        let total = Total::of(&pod.spec, Side::Requests, resource, PodResourcesOptions::SPEC);
        let index = total.peak.starter.filter(|_| total.pod_level.is_none())?;
        let (own, running) = (total.terms[index].as_ref()?, total.running().filter(|running| running.is_positive())?);
        let idle = total.peak.sum? - running;
        let name = quoted(&pod.spec.containers[index].name);
        let problem = Diagnostic::info(
            own.span,
            markup![
                name,
                " keeps ",
                say(resource, idle),
                " of ",
                quantity::noun(resource),
                " reserved after it has exited."
            ],
        );
        // A lower request is safe beside the same limit, unless it takes the pod out of Guaranteed.
        let lowered =
            Some(own.quantity - idle).filter(|lowered| lowered.is_positive() && pod.qos != QosClass::Guaranteed);
        let fix = lowered.and_then(|to| {
            Fix::set(
                format!("Request {to}"),
                &pod.workload.spec.containers[index],
                &[(Side::Requests, resource, to.to_string())],
            )
        });
        Some(Found(problem.hint("Request no more than the app containers do, and let it burst."), fix))
    };
    [CPU, MEMORY].into_iter().filter_map(judge).collect()
}

fn costs_guaranteed(pod: &DefaultedPod, settings: &Settings<'_>) -> Vec<Found> {
    let init = |holder| match holder {
        Holder::Container(index) => Some(&pod.spec.containers[index]).filter(|container| container.role == Role::Init),
        Holder::Pod => None,
    };
    let spoilers: Option<Vec<_>> = pod::shortcomings(&pod.spec, settings.features)
        .into_iter()
        .map(|shortcoming| init(shortcoming.holder))
        .collect();
    let found = spoilers.and_then(|spoilers| spoilers.first().copied()).map(|first| {
        let problem = Diagnostic::info(
            first.span,
            markup!["The pod would be Guaranteed but for the init container ", quoted(&first.name), "."],
        );
        let fix = Fix::guarantee(&pod.workload.spec, &pod::guarantee(&pod.spec, settings.features).changes);
        Found(problem.hint("Give it CPU and memory limits that equal its requests."), fix)
    });
    Vec::from_iter(found)
}
