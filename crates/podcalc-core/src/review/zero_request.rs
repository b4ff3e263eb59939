//! A request of zero under a limit.

use super::{Check, Fix, Found, Rule, Settings, containers};
use crate::admission::Stored;
use crate::model::{Container, Side};
use crate::quantity::{self, CPU, MEMORY};
use crate::source::{Problem, quoted};

pub const RULE: Rule = Rule::new(
    "zero-request",
    Check::Spec(check),
    "A zero stops the limit from being copied to the request, so nothing is set aside for it.",
);

fn check(pod: &Stored, _: &Settings<'_>) -> Vec<Found> {
    let judge = |container: &Container, written: &Container, resource: &'static str| {
        let request = container.resources.requests.get(resource).filter(|request| request.quantity.is_zero())?;
        let limit = container.resources.positive(Side::Limits, resource)?.quantity;
        let message =
            format!("{} requests no {}, and may use up to {limit}.", quoted(&container.name), quantity::noun(resource));
        let fix = Fix::set(format!("Request {limit}"), written, &[(Side::Requests, resource, limit.to_string())]);
        Some(Found(Problem::warning(request.span, message).hint("Request what it uses on a normal day."), fix))
    };
    containers(pod)
        .flat_map(|(container, written)| [CPU, MEMORY].map(|resource| judge(container, written, resource)))
        .flatten()
        .collect()
}
