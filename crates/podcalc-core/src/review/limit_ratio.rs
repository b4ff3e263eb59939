//! A limit far above its request.

use podcalc_yaml::{Diagnostic, markup, quoted};

use super::{Check, Found, Rule, Settings, containers};
use crate::admission::DefaultedPod;
use crate::model::{Container, Role, Side};
use crate::quantity::{self, CPU, MEMORY};

pub const RULE: Rule = Rule::new("limit-ratio", Check::Spec(check), || {
    markup!["Nodes are filled by requests, so pods that all use their limits at once starve or evict each other."]
});

/// The ratios of Istio's default sidecar, which is as wide as sound manifests commonly go.
const WIDEST: [(&str, u64); 2] = [(CPU, 20), (MEMORY, 8)];

fn check(pod: &DefaultedPod, _: &Settings<'_>) -> Vec<Found> {
    let judge = |container: &Container, (resource, widest): (&str, u64)| {
        let (request, limit) = (
            container.resources.positive(Side::Requests, resource)?,
            container.resources.positive(Side::Limits, resource)?,
        );
        (container.role != Role::Init && limit.quantity > request.quantity.times(widest)).then(|| {
            let times = limit.quantity.milli() / request.quantity.milli();
            let message = markup![
                "The ",
                quantity::noun(resource),
                " limit of ",
                quoted(&container.name),
                " is ",
                times,
                " times its request."
            ];
            Found(Diagnostic::info(limit.span, message).hint("Raise the request towards what it really uses."), None)
        })
    };
    containers(pod).flat_map(|(container, _)| WIDEST.map(|bound| judge(container, bound))).flatten().collect()
}
