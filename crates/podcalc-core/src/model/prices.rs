//! The Cluster document's `prices`: what the user pays for an hour of each instance type.

use super::ByName;
use super::field::Field;

/// Far above any real price, and low enough for the sums to stay exact.
pub const MOST_USD_PER_HOUR: f64 = 10_000.0;

/// By the type's name in lower case.
pub(super) fn read_prices(prices: Field<'_>) -> ByName<f64> {
    let mut all = Vec::new();
    for entry in prices.entries() {
        all.extend(read_usd_per_hour(entry).map(|price| (entry.key.to_ascii_lowercase().into(), price)));
    }
    all.into_iter().collect()
}

pub(super) fn read_usd_per_hour(field: Field<'_>) -> Option<f64> {
    let price: f64 = field.number("US dollars an hour, such as 0.096")?;
    if !(0.0..=MOST_USD_PER_HOUR).contains(&price) {
        return field.wrong_type(
            format!("between 0 and {}", MOST_USD_PER_HOUR as u32),
            "Write the price of one node in US dollars an hour.",
        );
    }
    Some(price)
}
