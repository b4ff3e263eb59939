//! # What it does
//! Finds an amount of CPU in the wrong unit, such as `100Mi` or `500`.
//!
//! It reports 200 CPUs or more that are written with a unit for memory, or with no unit. Without a unit, a node may
//! have up to 2,000, and a quota or a maximum any number.
//!
//! # Why it matters
//! No node has so many CPUs. A pod with such a request stays Pending, and such a limit never holds a container back.
//!
//! # Example
//! ```diff
//! -requests: {cpu: 100Mi}
//! +requests: {cpu: 100m}
//! ```

use podcalc_yaml::{code, markup};

use crate::model::Amount;
use crate::quantity::CPU;
use crate::review::units::{self, Scale, WrongUnit, split_suffix};
use crate::review::{Check, Rule};

pub const RULE: Rule = Rule {
    name: "cpu-unit",
    why: || {
        "No node has this many CPUs. A pod with such a request stays Pending, and such a limit has no effect.".into()
    },
    is_verbatim: false,
    check: Check::Pod(|pod, _, findings| units::check_pod(pod, wrong_unit, findings)),
};

/// The same rule outside a pod's containers, where it matters for another reason.
pub const IN_SETTINGS: Rule = Rule {
    name: RULE.name,
    why: || "Kubernetes uses the amount exactly as written, so this is far more CPUs than you probably meant.".into(),
    is_verbatim: false,
    check: Check::Input(|facts, findings| units::check_settings(&facts.inventory, wrong_unit, findings)),
};

/// More CPUs than a pod asks for, and yet a common number of millicores.
const TOO_MANY_CPUS: i128 = 200;

/// More CPUs than the largest machines have.
const TOO_MANY_NODE_CPUS: i128 = 2000;

fn wrong_unit(resource: &str, amount: &Amount, scale: Scale) -> Option<WrongUnit> {
    if resource != CPU || amount.quantity.value() < TOO_MANY_CPUS {
        return None;
    }
    let typed = amount.typed();
    let (number, suffix) = split_suffix(&typed);
    let is_integer = number.bytes().all(|byte| byte.is_ascii_digit());
    let reason = match suffix {
        "M" => markup![code(suffix), " means millions"],
        "Ki" | "Mi" | "G" | "Gi" | "T" | "Ti" | "P" | "Pi" | "E" | "Ei" => {
            markup![code(suffix), " is a unit for memory"]
        }
        "" if is_integer && is_too_many(amount.quantity.value(), scale) => "it has no unit".into(),
        _ => return None,
    };
    Some(WrongUnit { reason, meant: format!("{number}{}", meant_suffix(number, suffix)) })
}

fn is_too_many(cpus: i128, scale: Scale) -> bool {
    match scale {
        Scale::Pod => cpus >= TOO_MANY_CPUS,
        Scale::Node => cpus >= TOO_MANY_NODE_CPUS,
        Scale::Maximum => false,
    }
}

/// `M` and `Mi` look like `m`. With another suffix, as in `2Gi`, a small number is more likely to be whole CPUs.
fn meant_suffix(number: &str, suffix: &str) -> &'static str {
    let is_small = number.parse().is_ok_and(|number: f64| number < TOO_MANY_CPUS as f64);
    if is_small && !suffix.starts_with('M') { "" } else { "m" }
}
