//! Amounts that are legal, and almost surely in the wrong unit.

use super::{Check, Fix, Found, Rule};
use crate::admission::Stored;
use crate::model::{Amount, Origin, Side};
use crate::quantity::{self, CPU, exact};
use crate::source::{Problem, quoted};

pub const MEMORY_UNIT: Rule = Rule::new(
    "memory-unit",
    Check::Spec(|pod, _| slips(pod, memory)),
    "A container cannot start in a few bytes, and the API server warns only when a fraction is left.",
);
pub const CPU_UNIT: Rule = Rule::new(
    "cpu-unit",
    Check::Spec(|pod, _| slips(pod, cpu)),
    "No node has so many CPUs, so a request never fits and a limit never binds.",
);

/// More than a node has, and less than the millicores that people write.
const TOO_MANY_CPUS: i128 = 200;

/// Why an amount is not what it looks like, and what was meant.
type Slip = (&'static str, String);

/// Of every amount that stands in the text, the LimitRange's and the RuntimeClass's included.
fn slips(pod: &Stored, judge: fn(&str, &Amount) -> Option<Slip>) -> Vec<Found> {
    let slip = |resource: &str, amount: &Amount| {
        judge(resource, amount)
            .filter(|_| matches!(amount.origin, Origin::Written | Origin::LimitRange | Origin::RuntimeClass))
    };
    let mut found = Vec::new();
    for block in pod.spec.containers.iter().map(|container| &container.resources).chain(&pod.spec.resources) {
        for (resource, amount) in block.requests.iter().chain(block.limits.iter()) {
            let Some(own) = slip(resource, amount) else { continue };
            // Mending one side alone could put the request above the limit.
            let sides = Side::BOTH.into_iter().filter_map(|side| block.side(side).get(resource));
            let mut mended: Vec<_> = sides
                .filter(|amount| amount.origin != Origin::Limit)
                .map(|amount| (amount, slip(resource, amount).map(|(_, meant)| meant)))
                .collect();
            mended.dedup_by_key(|(amount, _)| amount.span);
            let after = |(amount, meant): &(&Amount, Option<String>)| {
                meant.as_ref().and_then(|meant| quantity::parse(meant).ok()).map_or(amount.quantity, |it| it.quantity)
            };
            let is_sound = mended.is_sorted_by_key(after);
            let replacements = mended.into_iter().filter_map(|(amount, meant)| Some((amount, meant?)));
            found.push(finding(resource, amount, own, is_sound.then(|| Fix::replace(replacements))));
        }
    }
    for (resource, amount) in pod.spec.overhead.iter() {
        let Some(own) = slip(resource, amount) else { continue };
        found.push(finding(resource, amount, own.clone(), Some(Fix::replace([(amount, own.1)]))));
    }
    found
}

fn finding(resource: &str, amount: &Amount, (because, meant): Slip, fix: Option<Fix>) -> Found {
    let message = format!("{} is {}, because {because}.", quoted(&amount.typed()), exact(resource, amount.quantity));
    Found(Problem::warning(amount.span, message).hint(format!("Did you mean `{meant}`?")), fix)
}

fn memory(resource: &str, amount: &Amount) -> Option<Slip> {
    // kubectl prints 1.1Gi as 1181116006400m, which is no slip.
    let is_tiny = quantity::is_in_bytes(resource) && amount.quantity.is_positive() && amount.quantity.value() < 1 << 17;
    let typed = is_tiny.then(|| amount.typed())?;
    match typed.strip_suffix('m') {
        Some(number) => Some(("`m` means thousandths", format!("{number}Mi"))),
        None if typed.ends_with(|c: char| c.is_ascii_digit()) && !typed.contains(['e', 'E']) => {
            Some(("it has no unit", format!("{typed}{}", if amount.quantity.value() < 32 { "Gi" } else { "Mi" })))
        }
        None => None,
    }
}

fn cpu(resource: &str, amount: &Amount) -> Option<Slip> {
    let typed = (resource == CPU && amount.quantity.value() >= TOO_MANY_CPUS).then(|| amount.typed())?;
    match typed.strip_suffix("Mi").or(typed.strip_suffix('M')) {
        Some(number) => Some(("`M` means millions", format!("{number}m"))),
        None => typed.bytes().all(|byte| byte.is_ascii_digit()).then(|| ("it has no unit", format!("{typed}m"))),
    }
}
