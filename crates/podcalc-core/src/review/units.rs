//! Amounts that are legal, and almost surely in the wrong unit.

use super::{Check, Context, Fix, Found, Rule};
use crate::admission::Pod;
use crate::model::{Amount, Origin};
use crate::quantity::{self, CPU, exact};
use crate::source::{Problem, quoted};

pub const MEMORY_UNIT: Rule = Rule::new(
    "memory-unit",
    Check::Manifest(memory),
    "A container cannot start in a few bytes, and the API server warns only when a fraction is left.",
);
pub const CPU_UNIT: Rule = Rule::new(
    "cpu-unit",
    Check::Manifest(cpu),
    "No node has so many CPUs, so a request never fits and a limit never binds.",
);

/// More than a node has, and less than the millicores that people write.
const TOO_MANY_CPUS: i128 = 200;

/// Every amount that stands in the text, the LimitRange's and the RuntimeClass's included.
fn amounts(pod: &Pod) -> impl Iterator<Item = (&str, &Amount)> {
    let blocks = pod.spec.containers.iter().map(|container| &container.resources).chain(&pod.spec.resources);
    let amounts =
        blocks.flat_map(|block| block.requests.iter().chain(block.limits.iter())).chain(pod.spec.overhead.iter());
    amounts
        .filter(|(_, amount)| matches!(amount.origin, Origin::Written | Origin::LimitRange | Origin::RuntimeClass))
        .map(|(resource, amount)| (&**resource, amount))
}

fn found(resource: &str, amount: &Amount, because: &str, meant: &str) -> Found {
    let message = format!("{} is {}, because {because}.", quoted(&amount.typed()), exact(resource, amount.quantity));
    Found(
        Problem::warning(amount.span, message).hint(format!("Did you mean `{meant}`?")),
        Some(Fix::replace(amount, meant)),
    )
}

fn memory(pod: &Pod, _: &Context<'_>) -> Vec<Found> {
    let judge = |(resource, amount): (&str, &Amount)| {
        // kubectl prints 1.1Gi as 1181116006400m, which is no slip.
        let is_tiny =
            quantity::is_in_bytes(resource) && amount.quantity.is_positive() && amount.quantity.value() < 1 << 17;
        let typed = is_tiny.then(|| amount.typed())?;
        match typed.strip_suffix('m') {
            Some(number) => Some(found(resource, amount, "`m` means thousandths", &format!("{number}Mi"))),
            None if typed.ends_with(|c: char| c.is_ascii_digit()) && !typed.contains(['e', 'E']) => Some(found(
                resource,
                amount,
                "it has no unit",
                &format!("{typed}{}", if amount.quantity.value() < 32 { "Gi" } else { "Mi" }),
            )),
            None => None,
        }
    };
    amounts(pod).filter_map(judge).collect()
}

fn cpu(pod: &Pod, _: &Context<'_>) -> Vec<Found> {
    let judge = |(resource, amount): (&str, &Amount)| {
        let typed = (resource == CPU && amount.quantity.value() >= TOO_MANY_CPUS).then(|| amount.typed())?;
        match typed.strip_suffix("Mi").or(typed.strip_suffix('M')) {
            Some(number) => Some(found(resource, amount, "`M` means millions", &format!("{number}m"))),
            None => typed
                .bytes()
                .all(|byte| byte.is_ascii_digit())
                .then(|| found(resource, amount, "it has no unit", &format!("{typed}m"))),
        }
    };
    amounts(pod).filter_map(judge).collect()
}
