//! Amounts as people say them.

use super::{CPU, Format, MEMORY, Quantity, is_in_bytes, noun};

const BINARY_UNITS: [&str; 6] = ["KiB", "MiB", "GiB", "TiB", "PiB", "EiB"];
const DECIMAL_UNITS: [&str; 6] = ["kB", "MB", "GB", "TB", "PB", "EB"];
const MILLI_PER_MIB: i128 = 1000 << 20;
/// A whole number of MiB below this is easier to read than a rounded number of GiB.
const MOST_WHOLE_MIB: i128 = 10_000;
/// The scheduler holds an amount in an `int64`, and sums stop at the end of that, so larger digits may be wrong.
const LARGEST_TRUSTED: i128 = 9_000_000_000_000_000_000;

/// A short form, such as `1250m` or `1.5 GiB`. It starts with `≈` when it is rounded.
pub fn say(resource: &str, amount: Quantity) -> String {
    if amount.is_zero() {
        return "0".into();
    }
    if let Some(bound) = bound_if_too_large(resource, amount) {
        return bound;
    }
    if is_in_bytes(resource) {
        return say_bytes(amount);
    }
    if amount.is_whole() {
        return amount.value().to_string();
    }
    if is_said_in_milli(amount) { format!("{}m", amount.milli) } else { decimal(amount.milli).replace(',', "") }
}

/// `1250m` is how people write it, but `83500m` is harder to read than `83.5`.
pub fn is_said_in_milli(amount: Quantity) -> bool {
    !amount.is_whole() && amount.milli.unsigned_abs() < 10_000
}

/// The short form with what it measures, such as `2 CPUs`, `500m of CPU` or `1 nvidia.com/gpu`.
pub fn say_with_noun(resource: &str, amount: Quantity) -> String {
    let (short, noun) = (say(resource, amount), noun(resource));
    if is_in_bytes(resource) || is_said_in_milli(amount) {
        return format!("{short} of {noun}");
    }
    let plural = if resource == CPU && amount.milli != 1000 { "s" } else { "" };
    format!("{short} {noun}{plural}")
}

/// The full figure in the resource's base unit, such as `1,610,612,736 bytes`.
pub fn exact(resource: &str, amount: Quantity) -> String {
    if let Some(bound) = bound_if_too_large(resource, amount) {
        return bound;
    }
    let number = decimal(amount.milli);
    let unit = match resource {
        CPU => "CPU",
        _ if is_in_bytes(resource) => "byte",
        _ => return number,
    };
    let plural = if amount.milli == 1000 { "" } else { "s" };
    format!("{number} {unit}{plural}")
}

/// Words such as `over 7.8 EiB`, for an amount whose digits cannot be trusted.
fn bound_if_too_large(resource: &str, amount: Quantity) -> Option<String> {
    let (in_scheduler_units, bound) = match resource {
        CPU => (amount.milli, "9e15"),
        _ if is_in_bytes(resource) => (amount.value(), "7.8 EiB"),
        _ => (amount.value(), "9e18"),
    };
    if in_scheduler_units > LARGEST_TRUSTED {
        return Some(format!("over {bound}"));
    }
    if in_scheduler_units < -LARGEST_TRUSTED {
        return Some(format!("under -{bound}"));
    }
    None
}

/// Prefers a form that is exact, and then the family of units that the amount was typed in.
fn say_bytes(amount: Quantity) -> String {
    if amount.format != Format::BinarySI
        && let Some(decimal) = in_largest_unit(amount, 1000, &DECIMAL_UNITS)
        && decimal.is_exact
    {
        return decimal.text();
    }
    let Some(binary) = in_largest_unit(amount, 1024, &BINARY_UNITS) else { return exact(MEMORY, amount) };
    if binary.is_exact {
        return binary.text();
    }
    let mebibytes = amount.milli / MILLI_PER_MIB;
    if amount.milli % MILLI_PER_MIB == 0 && mebibytes.abs() < MOST_WHOLE_MIB {
        return format!("{mebibytes} MiB");
    }
    format!("≈{}", binary.text())
}

/// A number with at most two decimals, and its unit.
struct Rounded {
    hundredths: i128,
    unit: &'static str,
    is_exact: bool,
}

impl Rounded {
    fn text(&self) -> String {
        decimal(self.hundredths * 10) + " " + self.unit
    }
}

/// `units` are the powers of `base`, from the first. `None` if the amount is less than that one.
fn in_largest_unit(amount: Quantity, base: i128, units: &[&'static str]) -> Option<Rounded> {
    for (index, unit) in units.iter().enumerate().rev() {
        let milli_per_unit = base.pow(index as u32 + 1) * 1000;
        if amount.milli.unsigned_abs() < milli_per_unit.unsigned_abs() {
            continue;
        }
        let milli_per_hundredth = milli_per_unit / 100;
        let half_hundredth = amount.milli.signum() * milli_per_hundredth / 2;
        let hundredths = amount.milli.saturating_add(half_hundredth) / milli_per_hundredth;
        return Some(Rounded { hundredths, unit, is_exact: amount.milli % milli_per_hundredth == 0 });
    }
    None
}

/// Thousandths as a decimal number. One with five digits or more before the point gets commas.
fn decimal(milli: i128) -> String {
    let whole = (milli.unsigned_abs() / 1000).to_string();
    // A unit usually follows.
    let mut text = String::with_capacity(whole.len() + 16);
    if milli < 0 {
        text.push('-');
    }
    for (index, digit) in whole.chars().enumerate() {
        let starts_group = index > 0 && (whole.len() - index).is_multiple_of(3);
        if starts_group && whole.len() > 4 {
            text.push(',');
        }
        text.push(digit);
    }
    match milli.unsigned_abs() % 1000 {
        0 => text,
        thousandths => text + format!(".{thousandths:03}").trim_end_matches('0'),
    }
}

#[cfg(test)]
mod tests {
    use super::super::parse_quantity;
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
            ("cpu", "83500m", "83.5", "83.5 CPUs"),
            ("cpu", "12345001m", "12345.001", "12,345.001 CPUs"),
            ("cpu", "1000m", "1", "1 CPU"),
            ("nvidia.com/gpu", "2", "2", "2"),
        ] {
            let amount = parse_quantity(text).unwrap().quantity;
            assert_eq!((say(resource, amount).as_str(), exact(resource, amount).as_str()), (short, full));
        }
    }
}
