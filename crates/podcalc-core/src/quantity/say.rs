//! Amounts as people say them.

use super::{CPU, Format, Quantity, is_in_bytes};

/// A short form, such as `1250m` or `1.5 GiB`. It starts with `≈` when it is rounded.
pub fn say(resource: &str, amount: Quantity) -> String {
    if amount.is_zero() {
        "0".into()
    } else if let Some(size) = too_large_to_say(resource, amount) {
        size
    } else if is_in_bytes(resource) {
        bytes(amount)
    } else if amount.is_whole() {
        amount.value().to_string()
    } else {
        format!("{}m", amount.milli)
    }
}

/// The full figure in the resource's base unit, such as `1,610,612,736 bytes`.
pub fn exact(resource: &str, amount: Quantity) -> String {
    if let Some(size) = too_large_to_say(resource, amount) {
        return size;
    }
    let unit = match resource {
        CPU => " CPU",
        _ if is_in_bytes(resource) => " byte",
        _ => return decimal(amount.milli),
    };
    format!("{}{unit}{}", decimal(amount.milli), if amount.milli == 1000 { "" } else { "s" })
}

/// The scheduler holds an amount in an `int64`, and sums stop at the end of that, so larger digits may be wrong.
fn too_large_to_say(resource: &str, amount: Quantity) -> Option<String> {
    let (units, size) = match resource {
        CPU => (amount.milli, "9e15"),
        _ if is_in_bytes(resource) => (amount.value(), "7.8 EiB"),
        _ => (amount.value(), "9e18"),
    };
    const LARGEST_UNITS: i128 = 9_000_000_000_000_000_000;
    if units > LARGEST_UNITS {
        return Some(format!("over {size}"));
    }
    (units < -LARGEST_UNITS).then(|| format!("under -{size}"))
}

fn bytes(amount: Quantity) -> String {
    let in_units = |base: i128, names: [&'static str; 6]| {
        let size = |power: &usize| base.pow(*power as u32 + 1) * 1000;
        let power = (0..names.len()).rev().find(|power| amount.milli.unsigned_abs() >= size(power) as u128)?;
        let hundredth = size(&power) / 100;
        let rounded = amount.milli.saturating_add(amount.milli.signum() * hundredth / 2) / hundredth;
        let is_exact = amount.milli % hundredth == 0;
        Some((format!("{} {}", decimal(rounded * 10), names[power]), is_exact))
    };
    let binary = in_units(1024, ["KiB", "MiB", "GiB", "TiB", "PiB", "EiB"]);
    let metric = in_units(1000, ["kB", "MB", "GB", "TB", "PB", "EB"]);
    match (binary, metric) {
        (_, Some((text, true))) if amount.format != Format::BinarySI => text,
        (Some((text, true)), _) => text,
        // 1774Mi reads better as it was written than as ≈1.73 GiB.
        _ if amount.milli % (1000 << 20) == 0 && amount.value().abs() < 10_000 << 20 => {
            format!("{} MiB", amount.value() >> 20)
        }
        (Some((text, false)), _) => format!("≈{text}"),
        (None, _) => exact(super::MEMORY, amount),
    }
}

/// Thousandths as a decimal with grouped digits.
fn decimal(milli: i128) -> String {
    let whole = (milli.unsigned_abs() / 1000).to_string();
    let mut text = String::from(if milli < 0 { "-" } else { "" });
    for (index, digit) in whole.chars().enumerate() {
        if index > 0 && whole.len() > 4 && (whole.len() - index).is_multiple_of(3) {
            text.push(',');
        }
        text.push(digit);
    }
    let fraction = format!(".{:03}", milli.unsigned_abs() % 1000);
    text + fraction.trim_end_matches('0').trim_end_matches('.')
}

#[cfg(test)]
mod tests {
    use super::super::parse;
    use super::*;

    #[test]
    fn amounts_are_said_shortly_and_marked_when_rounded() {
        for (resource, text, short, full) in [
            ("memory", "1536Mi", "1.5 GiB", "1,610,612,736 bytes"),
            ("memory", "2G", "2 GB", "2,000,000,000 bytes"),
            ("memory", "1774Mi", "1774 MiB", "1,860,173,824 bytes"),
            ("memory", "3561476Ki", "≈3.4 GiB", "3,646,951,424 bytes"),
            ("memory", "268435456", "256 MiB", "268,435,456 bytes"),
            ("memory", "512m", "0.512 bytes", "0.512 bytes"),
            ("cpu", "1.25", "1250m", "1.25 CPUs"),
            ("cpu", "1000m", "1", "1 CPU"),
            ("nvidia.com/gpu", "2", "2", "2"),
        ] {
            let amount = parse(text).unwrap().quantity;
            assert_eq!((say(resource, amount).as_str(), exact(resource, amount).as_str()), (short, full));
        }
    }
}
