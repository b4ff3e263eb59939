//! GPUs that cannot be cut or shared as the input says.

use podcalc_yaml::{Diagnostic, code, count, markup, quoted};

use super::{Check, Fix, Found, Rule, containers};
use crate::admission::Pod;
use crate::facts::Facts;
use crate::model::{Meta, Node};
use crate::node::mig::Card;
use crate::quantity::Quantity;

pub const IMPOSSIBLE_LAYOUT: Rule = Rule::new("mig-layout", Check::Input(layouts), || {
    markup!["No real node would advertise this, so the fit that it gives is too good."]
});
pub const SHARED_REQUEST: Rule = Rule::new("time-sliced-request", Check::Manifest(shared_requests), || {
    markup!["A slice is a turn on a shared GPU, so more slices buy no more of it."]
});

/// Beyond this many cards in a node, the search for a layout is not run.
const MOST_CARDS: u32 = 8;

fn layout_fault(node: &Node) -> Option<Diagnostic> {
    let card = Card::named(node.meta.labels.get("nvidia.com/gpu.product")?)?;
    let (mut wanted, mut span) = (vec![0; card.profiles.len()], None);
    for (resource, amount) in node.capacity.iter().filter(|(_, amount)| amount.quantity.is_positive()) {
        let Some(name) = resource.strip_prefix("nvidia.com/mig-") else { continue };
        let Some(profile) = card.profile(name.trim_end_matches(".shared")) else {
            return Some(
                Diagnostic::warning(amount.span, markup!["The ", card.name, " has no profile ", quoted(name), "."])
                    .hint(format!("It has {}.", card.profiles.join(", "))),
            );
        };
        wanted[profile] += amount.quantity.value().min(1000) as u32;
        span = span.or(Some(amount.span));
    }
    // A live node's figures are real, and may be multiplied by time-slicing.
    let cards: u32 = node
        .meta
        .labels
        .get("nvidia.com/gpu.count")?
        .parse()
        .ok()
        .filter(|cards| *cards <= MOST_CARDS && !node.meta.live)?;
    let problem = Diagnostic::warning(span?, format!("These MIG profiles do not fit on {}.", count(cards, card.name)));
    (!card.can_offer(cards, wanted))
        .then(|| problem.hint("Profiles take memory slices at fixed places, so adding up their sizes is not enough."))
}

fn layouts(facts: &Facts) -> Vec<(&Meta, Found)> {
    facts.inventory.nodes.iter().filter_map(|node| Some((&node.meta, Found(layout_fault(node)?, None)))).collect()
}

fn shared_requests(pod: &Pod, facts: &Facts) -> Vec<Found> {
    let slicing = facts.inventory.time_slicing.as_deref();
    let is_sliced = |resource: &str| {
        let is_configured = |slicing: &crate::model::TimeSlicing| {
            slicing.resources.iter().any(|(name, _)| {
                resource.strip_prefix(&**name) == Some(if slicing.rename_by_default { ".shared" } else { "" })
            })
        };
        slicing.is_some_and(is_configured) || facts.time_sliced.contains(resource)
    };
    let mut found = Vec::new();
    for (container, written) in containers(pod) {
        for (resource, limit) in container.resources.limits.iter().filter(|(resource, limit)| {
            limit.quantity > Quantity::from_units(1) && resource.starts_with("nvidia.com/") && is_sliced(resource)
        }) {
            let asks = markup![
                quoted(&container.name),
                " asks for ",
                limit.quantity,
                " of the time-sliced ",
                quoted(resource)
            ];
            let problem = match slicing.is_some_and(|slicing| slicing.fail_requests_greater_than_one) {
                true => Diagnostic::error(
                    limit.span,
                    markup![asks, ", so it is scheduled and then fails with ", code("UnexpectedAdmissionError"), "."],
                ),
                false => Diagnostic::warning(limit.span, markup![asks, ", and may get the same GPU each time."]),
            };
            let sides =
                crate::model::Side::BOTH.into_iter().filter(|side| written.resources.side(*side).contains(resource));
            let settings: Vec<_> = sides.map(|side| (side, &**resource, "1".to_string())).collect();
            found.push(Found(
                problem.hint("Ask for 1."),
                Fix::set("Ask for 1", written, &settings).filter(|_| !settings.is_empty()),
            ));
        }
    }
    found
}
