//! GPUs that cannot be cut or shared as the input says.

use super::{Check, Context, Fix, Found, Rule, containers};
use crate::admission::Pod;
use crate::model::{Meta, Node};
use crate::node::mig::Card;
use crate::quantity::Quantity;
use crate::source::{Problem, count, quoted};

pub const IMPOSSIBLE_LAYOUT: Rule = Rule::new(
    "mig-layout",
    Check::Input(layouts),
    "No real node would advertise this, so the fit that it gives is too good.",
);
pub const SHARED_REQUEST: Rule = Rule::new(
    "time-sliced-request",
    Check::Manifest(shared_requests),
    "A slice is a turn on a shared GPU, so more slices buy no more of it.",
);

/// Beyond this many cards in a node, the search for a layout is not run.
const MOST_CARDS: u32 = 8;

fn layout_fault(node: &Node) -> Option<Problem> {
    let card = Card::named(node.meta.labels.get("nvidia.com/gpu.product")?)?;
    let (mut wanted, mut span) = (vec![0; card.profiles.len()], None);
    for (resource, amount) in node.capacity.iter().filter(|(_, amount)| amount.quantity.is_positive()) {
        let Some(name) = resource.strip_prefix("nvidia.com/mig-") else { continue };
        let Some(profile) = card.profile(name.trim_end_matches(".shared")) else {
            return Some(
                Problem::warning(amount.span, format!("The {} has no profile {}.", card.name, quoted(name)))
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
    let problem = Problem::warning(span?, format!("These MIG profiles do not fit on {}.", count(cards, card.name)));
    (!card.can_offer(cards, wanted))
        .then(|| problem.hint("Profiles take memory slices at fixed places, so adding up their sizes is not enough."))
}

fn layouts<'a>(context: &Context<'a>) -> Vec<(&'a Meta, Found)> {
    context.inventory.nodes.iter().filter_map(|node| Some((&node.meta, Found(layout_fault(node)?, None)))).collect()
}

fn shared_requests(pod: &Pod, context: &Context<'_>) -> Vec<Found> {
    let slicing = context.inventory.time_slicing.as_deref();
    let is_sliced = |resource: &str| {
        let is_configured = |slicing: &crate::model::TimeSlicing| {
            slicing.resources.iter().any(|(name, _)| {
                resource.strip_prefix(&**name) == Some(if slicing.rename_by_default { ".shared" } else { "" })
            })
        };
        slicing.is_some_and(is_configured) || context.time_sliced.contains(resource)
    };
    let mut found = Vec::new();
    for (container, written) in containers(pod) {
        for (resource, limit) in container.resources.limits.iter().filter(|(resource, limit)| {
            limit.quantity > Quantity::from_units(1) && resource.starts_with("nvidia.com/") && is_sliced(resource)
        }) {
            let asks = format!(
                "{} asks for {} of the time-sliced {}",
                quoted(&container.name),
                limit.quantity,
                quoted(resource)
            );
            let problem = match slicing.is_some_and(|slicing| slicing.fail_requests_greater_than_one) {
                true => Problem::error(
                    limit.span,
                    format!("{asks}, so it is scheduled and then fails with `UnexpectedAdmissionError`."),
                ),
                false => Problem::warning(limit.span, format!("{asks}, and may get the same GPU each time.")),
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
