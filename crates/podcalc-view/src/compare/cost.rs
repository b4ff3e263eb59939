//! How a change moves the monthly cost of the nodes, and of the pods' requests on them.

use podcalc_core::facts::Facts;
use podcalc_core::facts::cost::{Bill, Cents};
use podcalc_yaml::Markup;

use super::TotalChange;
use crate::cost::{change_in_usd, price_basis, usd};

/// The rows that differ, and the same in a sentence. `None` unless both sides have prices and some figure moves.
pub(super) fn changes(before: &Facts, after: &Facts) -> Option<(Vec<TotalChange>, Markup)> {
    let (old, new) = (Bill::of(before), Bill::of(after));
    if !old.is_priced() || !new.is_priced() {
        return None;
    }
    let figures = [("nodes", old.total, new.total), ("requests", old.requested(), new.requested())];
    let mut rows = Vec::new();
    for (subject, before, after) in figures.into_iter().filter(|(_, before, after)| before != after) {
        let label = format!("Monthly cost of the {subject}").into();
        rows.push(TotalChange {
            label,
            before: usd(before),
            after: usd(after),
            difference: change_in_usd(before, after),
        });
    }
    if rows.is_empty() {
        return None;
    }
    let basis = price_basis(&new);
    let mut sentence = if old.total == new.total {
        let change = more_or_less(old.requested(), new.requested());
        format!("The requests take {change} a month of the nodes' cost, at {basis}. The nodes cost the same as before.")
    } else {
        format!("The nodes cost {} a month, at {basis}.", more_or_less(old.total, new.total))
    };
    if !old.unpriced.is_empty() || !new.unpriced.is_empty() {
        sentence += " Nodes without a price are left out.";
    }
    if old.total == new.total && new.pending != old.pending {
        sentence += " Pods that get no node are counted as if they had one.";
    }
    if old.total != new.total && new.pending > old.pending {
        sentence += " More pods are left without a node.";
    }
    Some((rows, sentence.into()))
}

fn more_or_less(before: Cents, after: Cents) -> String {
    format!("{} {}", usd(Cents(after.0.saturating_sub(before.0))), if after > before { "more" } else { "less" })
}
