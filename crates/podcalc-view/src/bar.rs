//! The lengths of bars. Every one is made here, so whoever draws a bar can count on a number from 0 to 1.

use podcalc_core::stages::quantity::Quantity;

/// How much of a bar as long as `whole` is filled by `part`.
pub(super) fn share(part: Quantity, whole: Quantity) -> f64 {
    clamped(part.share_of(whole))
}

/// The same for counts.
pub(super) fn share_of_count(part: i128, whole: i128) -> f64 {
    share(Quantity::from_milli(part), Quantity::from_milli(whole))
}

pub(super) fn clamped(ratio: f64) -> f64 {
    ratio.clamp(0.0, 1.0)
}

/// A share in words. Only none is `0%`, and only all is `100%`.
pub(super) fn percent(share: f64) -> String {
    match (share * 100.0).round() as i128 {
        0 if share > 0.0 => "<1%".into(),
        100 if share < 1.0 => ">99%".into(),
        percent => format!("{percent}%"),
    }
}
