//! A request of zero under a limit.

use podcalc_yaml::{Diagnostic, markup, quoted};

use super::{Check, Fix, Found, Rule, Settings, containers};
use crate::admission::DefaultedPod;
use crate::model::{Container, Side};
use crate::quantity::{self, CPU, MEMORY};

pub const RULE: Rule = Rule::new("zero-request", Check::Spec(check), || {
    markup!["A zero stops the limit from being copied to the request, so nothing is set aside for it."]
});

fn check(pod: &DefaultedPod, _: &Settings<'_>) -> Vec<Found> {
    let judge = |container: &Container, written: &Container, resource: &'static str| {
        let request = container.resources.requests.get(resource).filter(|request| request.quantity.is_zero())?;
        let limit = container.resources.positive(Side::Limits, resource)?.quantity;
        let message = markup![
            quoted(&container.name),
            " requests no ",
            quantity::noun(resource),
            ", and may use up to ",
            limit,
            "."
        ];
        let fix = Fix::set(format!("Request {limit}"), written, &[(Side::Requests, resource, limit.to_string())]);
        Some(Found(Diagnostic::warning(request.span, message).hint("Request what it uses on a normal day."), fix))
    };
    containers(pod)
        .flat_map(|(container, written)| [CPU, MEMORY].map(|resource| judge(container, written, resource)))
        .flatten()
        .collect()
}
