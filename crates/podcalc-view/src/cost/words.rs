//! Money, and where a price comes from, in words.

use podcalc_core::facts::cost::{Bill, Cents, HOURS_A_MONTH};
use podcalc_core::stages::node::instances::{PriceList, price_list};
use podcalc_yaml::{Markup, code, markup};

/// Such as `$1,121.28`.
pub(crate) fn usd(amount: Cents) -> String {
    let cents = amount.0.unsigned_abs();
    format!("{}.{:02}", whole_usd(cents / 100), cents % 100)
}

/// Such as `$1,121`.
pub(crate) fn rounded_usd(amount: Cents) -> String {
    whole_usd((amount.0.unsigned_abs() + 50) / 100)
}

/// Such as `about $1,121`. An estimate in a sentence has no cents.
pub(crate) fn about_usd(amount: Cents) -> String {
    if amount.0.unsigned_abs() < 100 { "under $1".into() } else { format!("about {}", rounded_usd(amount)) }
}

pub(super) fn whole_usd(dollars: u64) -> String {
    if dollars < 1000 { format!("${dollars}") } else { format!("{},{:03}", whole_usd(dollars / 1000), dollars % 1000) }
}

/// Such as `−$70.08`.
pub(crate) fn change_in_usd(before: Cents, after: Cents) -> String {
    let sign = if after < before { "−" } else { "+" };
    format!("{sign}{}", usd(Cents(after.0.saturating_sub(before.0))))
}

/// Such as `list prices (AWS us-east-1, 2026-07-20)`. It stands beside every figure that comes from the bill.
pub(crate) fn price_basis(bill: &Bill) -> String {
    let lists: Vec<_> = bill.lists.iter().filter_map(|it| price_list(*it)).map(|list| list.to_string()).collect();
    if lists.is_empty() {
        return "your own prices".into();
    }
    let own = if bill.pools.iter().any(|pool| pool.is_own_price) { "your own prices and " } else { "" };
    format!("{own}list prices ({})", lists.join("; "))
}

pub(super) fn credit(list: PriceList) -> String {
    let PriceList { cloud, region, date, sources } = list;
    format!(
        "These are estimates from {cloud}'s on-demand prices for Linux in {region} on {date}, at {HOURS_A_MONTH} hours \
        a month. They leave out discounts, disks, traffic and the control plane. The list comes from {sources} \
        (Apache-2.0)."
    )
}

pub(super) fn own_prices() -> Markup {
    markup![
        "To use your own prices, in US dollars an hour, give a Cluster document ",
        code("spec: {prices: {m5.large: 0.06}}"),
        ", or set a pool's ",
        code("usdPerHour"),
        "."
    ]
}
