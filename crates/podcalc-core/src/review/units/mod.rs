//! Where to look for an amount in the wrong unit. The rules `memory-unit` and `cpu-unit` say what is wrong.

mod pod;
mod settings;

pub(super) use pod::check_pod;
pub(super) use settings::check_settings;

use podcalc_yaml::{Markup, code, markup, quoted};

use super::finding::{FindingDetails, warning};
use crate::model::Amount;
use crate::quantity::exact;

/// What an amount is the size of, which decides how large it can sensibly be.
#[derive(Clone, Copy)]
pub(super) enum Scale {
    Pod,
    Node,
    /// A quota or a maximum, which may be as large as its author likes.
    Maximum,
}

pub(super) struct WrongUnit {
    /// Why the amount is not what it looks like. It follows "because".
    pub reason: Markup,
    /// The amount that was probably meant.
    pub meant: String,
}

/// Judges one amount of the named resource.
pub(super) type UnitCheck = fn(&str, &Amount, Scale) -> Option<WrongUnit>;

impl WrongUnit {
    fn finding(&self, resource: &str, amount: &Amount) -> FindingDetails {
        let value = exact(resource, amount.quantity);
        let message = markup![quoted(&amount.typed()), " is ", value, ", because ", self.reason, "."];
        warning(amount.span, message).with_hint(markup!["Did you mean ", code(&self.meant), "?"])
    }
}

/// The number and the suffix of an amount as it was typed, such as `100` and `Mi`.
pub(super) fn split_suffix(typed: &str) -> (&str, &str) {
    let number = typed.trim_end_matches(|c: char| c.is_ascii_alphabetic());
    typed.split_at(number.len())
}
