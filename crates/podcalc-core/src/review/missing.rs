//! Containers that run for long without a request or a memory limit.

use podcalc_yaml::{Diagnostic, listed, markup, quoted};

use super::{Check, Fix, Found, Rule, Settings, containers};
use crate::admission::DefaultedPod;
use crate::model::{Container, Role, Side};
use crate::quantity::{self, CPU, MEMORY};

pub const REQUESTS: Rule = Rule::new("missing-requests", Check::Spec(requests), || {
    markup![
        "The scheduler packs it as if it used nothing, it gets the least CPU on a busy node, and it is early in line for eviction."
    ]
});
pub const MEMORY_LIMIT: Rule = Rule::new("missing-memory-limit", Check::Spec(memory_limit), || {
    markup!["A leak can take the whole node's memory, and its neighbours with it."]
});

fn lacks(pod: &DefaultedPod, container: &Container, side: Side, resource: &str) -> bool {
    let blocks = [Some(&container.resources), pod.spec.resources.as_ref()];
    container.role != Role::Init && blocks.into_iter().flatten().all(|block| !block.side(side).contains(resource))
}

fn requests(pod: &DefaultedPod, _: &Settings<'_>) -> Vec<Found> {
    let judge = |(container, written): (&Container, &Container)| {
        let starters = [(CPU, "100m"), (MEMORY, "128Mi")]
            .into_iter()
            .filter(|(resource, _)| lacks(pod, container, Side::Requests, resource));
        let settings: Vec<_> =
            starters.map(|(resource, amount)| (Side::Requests, resource, amount.to_string())).collect();
        let what = settings.iter().map(|(_, resource, _)| quantity::noun(resource)).collect::<Vec<_>>().join(" or ");
        let message = markup![quoted(&container.name), " has no ", what, " request."];
        // With one of the two, leaving out the other is a choice that many sound charts make.
        let problem = if settings.len() == 2 {
            Diagnostic::warning(container.span, message)
        } else {
            Diagnostic::info(container.span, message)
        };
        let title = markup!["Request ", listed(settings.iter().map(|(.., amount)| amount.clone())), " to start with"];
        (!settings.is_empty()).then(|| {
            Found(
                problem.hint("Request what it uses on a normal day."),
                Fix::set(title.to_string(), written, &settings),
            )
        })
    };
    containers(pod).filter_map(judge).collect()
}

/// It has no fix, because a guessed limit could get the container killed.
fn memory_limit(pod: &DefaultedPod, _: &Settings<'_>) -> Vec<Found> {
    let lacking =
        containers(pod).map(|(container, _)| container).filter(|container| lacks(pod, container, Side::Limits, MEMORY));
    let problem = |container: &Container| {
        Diagnostic::info(container.span, markup![quoted(&container.name), " has no memory limit."])
            .hint("Set it a little above its peak use.")
    };
    lacking.map(|container| Found(problem(container), None)).collect()
}
