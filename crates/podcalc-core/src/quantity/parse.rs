//! Text to a quantity.

use super::{BINARY_SUFFIXES, DECIMAL_SUFFIXES, Format, Quantity};

/// Kubernetes sets no bound on digits or size. These keep every sum and product inside an `i128`.
const MAX_DIGITS: usize = 64;
const MAX_MILLI: i128 = 10_i128.pow(30);
/// Kubernetes clamps an amount with a binary suffix here.
const MAX_BINARY_MILLI: i128 = i64::MAX as i128 * 1000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ParseError {
    Malformed,
    TooLarge,
}

#[derive(Clone, Copy, Debug)]
pub struct Parsed {
    pub quantity: Quantity,
    /// The API server keeps a spelling that looks canonical enough, such as `+1` or `1.500`.
    pub stored_as_typed: bool,
}

/// Reads a quantity and rounds it away from zero to a thousandth, as defaulting does.
pub fn parse(text: &str) -> Result<Parsed, ParseError> {
    if text.is_empty() {
        return Err(ParseError::Malformed);
    }
    let (whole, rest) = leading_digits(text.strip_prefix(['+', '-']).unwrap_or(text));
    let (fraction, suffix) = rest.strip_prefix('.').map_or(("", rest), leading_digits);
    let (mut format, exponent) = interpret(suffix).ok_or(ParseError::Malformed)?;
    let whole = match whole.trim_start_matches('0') {
        "" => "0",
        digits => digits,
    };
    if whole.len() + fraction.len() > MAX_DIGITS {
        return Err(ParseError::TooLarge);
    }

    let mut digits: Vec<u8> = whole.bytes().chain(fraction.bytes()).map(|digit| digit - b'0').collect();
    let mut scale = -(fraction.len() as i64);
    let (milli, stored_as_typed);
    if format == Format::BinarySI {
        let fits_i64 = whole.len() as i64 + exponent * 3 / 10 <= 14;
        stored_as_typed = fraction.is_empty() && fits_i64 && whole.parse::<u64>().is_ok_and(|n| n % 8 != 0);
        multiply(&mut digits, 1 << exponent);
        milli = to_milli(&digits, scale).unwrap_or(i128::MAX).min(MAX_BINARY_MILLI);
        if milli < 1000 {
            format = Format::DecimalSI;
        }
    } else {
        scale += exponent;
        let tidy = digits[0] != 0 && !digits.ends_with(&[0, 0, 0]);
        stored_as_typed = digits.len() <= 18 && scale >= -3 && scale % 3 == 0 && tidy;
        milli = to_milli(&digits, scale).filter(|milli| *milli <= MAX_MILLI).ok_or(ParseError::TooLarge)?;
    }
    let milli = if text.starts_with('-') { -milli } else { milli };
    Ok(Parsed { quantity: Quantity { milli, format }, stored_as_typed })
}

fn leading_digits(text: &str) -> (&str, &str) {
    text.split_at(text.bytes().take_while(u8::is_ascii_digit).count())
}

/// The format and the exponent, of two for a binary suffix and of ten otherwise.
fn interpret(suffix: &str) -> Option<(Format, i64)> {
    let position = |suffixes: &[&str]| suffixes.iter().position(|known| *known == suffix).map(|at| at as i64);
    if let Some(at) = position(&DECIMAL_SUFFIXES) {
        return Some((Format::DecimalSI, at * 3 - 9));
    }
    if let Some(at) = position(&BINARY_SUFFIXES) {
        return Some((Format::BinarySI, at * 10));
    }
    let exponent: i32 = suffix.strip_prefix(['e', 'E'])?.parse().ok()?;
    Some((Format::DecimalExponent, exponent.into()))
}

/// Long multiplication, because a long fraction times 2^60 passes an `i128` before it is rounded.
fn multiply(digits: &mut Vec<u8>, factor: u128) {
    let mut carry = 0;
    for digit in digits.iter_mut().rev() {
        carry += u128::from(*digit) * factor;
        *digit = (carry % 10) as u8;
        carry /= 10;
    }
    while carry > 0 {
        digits.insert(0, (carry % 10) as u8);
        carry /= 10;
    }
}

/// `digits` x 10^`scale` in thousandths, rounded up, or `None` on overflow.
fn to_milli(digits: &[u8], scale: i64) -> Option<i128> {
    let shift = scale + 3;
    let kept = (digits.len() as i64 + shift).clamp(0, digits.len() as i64) as usize;
    let (head, tail) = digits.split_at(kept);
    let mut milli = head.iter().try_fold(0_i128, |sum, digit| sum.checked_mul(10)?.checked_add((*digit).into()))?;
    if shift > 0 && milli != 0 {
        milli = milli.checked_mul(10_i128.checked_pow(shift.try_into().ok()?)?)?;
    }
    milli.checked_add(tail.iter().any(|digit| *digit != 0).into())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_canonical_spelling_reads_back_as_the_same_amount() {
        let mut rng = fastrand::Rng::with_seed(1);
        let suffixes = ["", "m", "u", "k", "M", "G", "Ki", "Mi", "Gi", "Ti", "e3", "e-2"];
        for _ in 0..5000 {
            let suffix = suffixes[rng.usize(..suffixes.len())];
            let text = format!("{}.{}{suffix}", rng.u32(..100_000), rng.u32(..1000));
            let quantity = parse(&text).unwrap().quantity;
            assert_eq!(parse(&quantity.to_string()).unwrap().quantity, quantity, "{text}");
        }
    }

    #[test]
    fn extreme_exponents_and_lengths_end_quickly() {
        assert_eq!(parse("1e2000000000").unwrap_err(), ParseError::TooLarge);
        assert_eq!(parse("1e-2000000000").unwrap().quantity.milli(), 1);
        assert_eq!(parse("0e2000000000").unwrap().quantity.milli(), 0);
        assert_eq!(parse(&"9".repeat(100_000)).unwrap_err(), ParseError::TooLarge);
        let nearly_one = format!("0.{}Ei", "9".repeat(60));
        assert_eq!(parse(&nearly_one).unwrap().quantity.to_string(), "1Ei");
    }
}
