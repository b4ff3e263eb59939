//! # What it does
//! Finds an amount of memory or storage in the wrong unit, such as `512m`.
//!
//! It reports less than 128 KiB that is written with no unit, or with `m`, `u` or `n`.
//!
//! # Why it matters
//! `512m` is about half a byte. A container cannot start in so little, and the API server warns only when the amount is
//! not a whole number of bytes.
//!
//! # Example
//! ```diff
//! -limits: {memory: 512m}
//! +limits: {memory: 512Mi}
//! ```

use podcalc_yaml::{code, markup};

use crate::model::Amount;
use crate::quantity;
use crate::review::units::{self, Scale, WrongUnit, split_suffix};
use crate::review::{Check, Rule};

pub const RULE: Rule = Rule {
    name: "memory-unit",
    why: || {
        "A container cannot start with only a few bytes. The API server warns only if the amount is not a whole \
        number of bytes."
            .into()
    },
    is_verbatim: false,
    check: Check::Pod(|pod, _, findings| units::check_pod(pod, wrong_unit, findings)),
};

/// The same rule outside a pod's containers, where it matters for another reason.
pub const IN_SETTINGS: Rule = Rule {
    name: RULE.name,
    why: || "Kubernetes uses the amount exactly as written, so this is only a few bytes.".into(),
    is_verbatim: false,
    check: Check::Input(|facts, findings| units::check_settings(&facts.inventory, wrong_unit, findings)),
};

/// From here up, any unit may be meant. kubectl itself prints 1.1Gi as 1181116006400m.
const FEWEST_SENSIBLE_BYTES: i128 = 128 << 10;

/// A bare number below this was probably meant as Gi, and a larger one as Mi.
const FEWEST_SENSIBLE_MEBIBYTES: i128 = 32;

fn wrong_unit(resource: &str, amount: &Amount, _: Scale) -> Option<WrongUnit> {
    let is_tiny = amount.quantity.is_positive() && amount.quantity.value() < FEWEST_SENSIBLE_BYTES;
    if !is_tiny || !quantity::is_in_bytes(resource) {
        return None;
    }
    let typed = amount.typed();
    let (number, suffix) = split_suffix(&typed);
    let reason = match suffix {
        "m" => markup![code(suffix), " means thousandths"],
        "u" => markup![code(suffix), " means millionths"],
        "n" => markup![code(suffix), " means billionths"],
        "" if is_plain_number(number) => "it has no unit".into(),
        _ => return None,
    };
    let unit = if suffix.is_empty() && amount.quantity.value() < FEWEST_SENSIBLE_MEBIBYTES { "Gi" } else { "Mi" };
    Some(WrongUnit { reason, meant: format!("{number}{unit}") })
}

/// A suffix can follow such a number. It cannot follow an exponent.
fn is_plain_number(number: &str) -> bool {
    number.ends_with(|c: char| c.is_ascii_digit()) && !number.contains(['e', 'E'])
}
