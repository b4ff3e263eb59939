//! Amounts that are legal, and almost surely in the wrong unit.

mod settings;

use podcalc_yaml::{Diagnostic, Markup, code, markup, quoted};

use super::{Check, Fix, Found, Rule};
use crate::admission::DefaultedPod;
use crate::model::{Amount, Origin, Side};
use crate::quantity::{self, CPU, exact};

pub const MEMORY_UNIT: Rule = Rule::new("memory-unit", Check::Spec(|pod, _| slips(pod, memory)), || {
    markup!["A container cannot start in a few bytes, and the API server warns only when a fraction is left."]
});
pub const CPU_UNIT: Rule = Rule::new("cpu-unit", Check::Spec(|pod, _| slips(pod, cpu)), || {
    markup!["No node has so many CPUs, so a request never fits and a limit never binds."]
});
pub const MEMORY_UNIT_IN_SETTINGS: Rule =
    Rule::new(MEMORY_UNIT.name, Check::Settings(|facts| settings::slips(&facts.inventory, memory)), || {
        markup!["Kubernetes takes the amount as it is written, so this is only a few bytes."]
    });
pub const CPU_UNIT_IN_SETTINGS: Rule =
    Rule::new(CPU_UNIT.name, Check::Settings(|facts| settings::slips(&facts.inventory, cpu)), || {
        markup!["Kubernetes takes the amount as it is written, so this is far more CPUs than was meant."]
    });

/// More than a pod asks for, and less than the millicores that people write.
const TOO_MANY_CPUS: i128 = 200;

/// More than the largest machines have.
const TOO_MANY_NODE_CPUS: i128 = 2000;

/// What an amount is for, which decides how many CPUs can be meant.
#[derive(Clone, Copy)]
enum Scale {
    Pod,
    Node,
    /// A quota or a maximum, which may be as large as its author likes.
    Bound,
}

impl Scale {
    fn is_too_many_cpus(self, cpus: i128) -> bool {
        match self {
            Self::Pod => cpus >= TOO_MANY_CPUS,
            Self::Node => cpus >= TOO_MANY_NODE_CPUS,
            Self::Bound => false,
        }
    }
}

struct Slip {
    /// Why the amount is not what it looks like.
    because: Markup,
    meant: String,
}

type Judge = fn(&str, &Amount, Scale) -> Option<Slip>;

/// Of every amount that stands in the text, the LimitRange's and the RuntimeClass's included.
fn slips(pod: &DefaultedPod, judge: Judge) -> Vec<Found> {
    let slip = |resource: &str, amount: &Amount| {
        judge(resource, amount, Scale::Pod)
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
                .map(|amount| (amount, slip(resource, amount).map(|slip| slip.meant)))
                .collect();
            mended.dedup_by_key(|(amount, _)| amount.span);
            let after = |(amount, meant): &(&Amount, Option<String>)| {
                meant.as_ref().and_then(|meant| quantity::parse(meant).ok()).map_or(amount.quantity, |it| it.quantity)
            };
            let is_sound = mended.is_sorted_by_key(after);
            let replacements = mended.into_iter().filter_map(|(amount, meant)| Some((amount, meant?)));
            found.push(finding(resource, amount, &own, is_sound.then(|| Fix::replace(replacements))));
        }
    }
    for (resource, amount) in pod.spec.overhead.iter() {
        let Some(own) = slip(resource, amount) else { continue };
        found.push(finding(resource, amount, &own, Some(Fix::replace([(amount, own.meant.clone())]))));
    }
    found
}

fn finding(resource: &str, amount: &Amount, Slip { because, meant }: &Slip, fix: Option<Fix>) -> Found {
    let message =
        markup![quoted(&amount.typed()), " is ", exact(resource, amount.quantity), ", because ", because, "."];
    Found(Diagnostic::warning(amount.span, message).hint(markup!["Did you mean ", code(meant), "?"]), fix)
}

/// The number and the suffix of an amount, such as `100` and `Mi`.
fn split_suffix(typed: &str) -> (&str, &str) {
    typed.split_at(typed.trim_end_matches(|c: char| c.is_ascii_alphabetic()).len())
}

fn memory(resource: &str, amount: &Amount, _: Scale) -> Option<Slip> {
    // kubectl prints 1.1Gi as 1181116006400m, which is no slip.
    let is_tiny = amount.quantity.is_positive() && amount.quantity.value() < 1 << 17;
    if !quantity::is_in_bytes(resource) || !is_tiny {
        return None;
    }
    let typed = amount.typed();
    let (number, suffix) = split_suffix(&typed);
    let (because, unit) = match suffix {
        "m" => (markup![code("m"), " means thousandths"], "Mi"),
        "u" => (markup![code("u"), " means millionths"], "Mi"),
        "n" => (markup![code("n"), " means billionths"], "Mi"),
        "" if number.ends_with(|c: char| c.is_ascii_digit()) && !number.contains(['e', 'E']) => {
            ("it has no unit".into(), if amount.quantity.value() < 32 { "Gi" } else { "Mi" })
        }
        _ => return None,
    };
    Some(Slip { because, meant: format!("{number}{unit}") })
}

fn cpu(resource: &str, amount: &Amount, scale: Scale) -> Option<Slip> {
    if resource != CPU || amount.quantity.value() < TOO_MANY_CPUS {
        return None;
    }
    let typed = amount.typed();
    let (number, suffix) = split_suffix(&typed);
    let is_small = number.parse().is_ok_and(|number: f64| number < TOO_MANY_CPUS as f64);
    let (because, unit) = match suffix {
        "M" | "Mi" => (markup![code("M"), " means millions"], "m"),
        "Ki" | "G" | "Gi" | "T" | "Ti" | "P" | "Pi" | "E" | "Ei" => {
            (markup![code(suffix), " is a unit for memory"], if is_small { "" } else { "m" })
        }
        "" if number.bytes().all(|byte| byte.is_ascii_digit()) && scale.is_too_many_cpus(amount.quantity.value()) => {
            ("it has no unit".into(), "m")
        }
        _ => return None,
    };
    Some(Slip { because, meant: format!("{number}{unit}") })
}
