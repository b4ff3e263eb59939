//! Text to a quantity.

use super::{BINARY_SUFFIXES, DECIMAL_SUFFIXES, Format, Quantity, SMALLEST_DECIMAL_EXPONENT};

/// Kubernetes sets no bound on digits or size. These keep every sum and product inside an `i128`.
const MAX_DIGITS: usize = 64;
const MAX_MILLI: i128 = 10_i128.pow(30);
/// Kubernetes clamps an amount with a binary suffix here.
const MAX_BINARY_MILLI: i128 = i64::MAX as i128 * 1000;
/// Kubernetes can keep the typed spelling only of an amount that it is sure fits an `int64`. It judges that by digits.
const MAX_INT64_DIGITS: usize = 18;
const MAX_INT64_DIGITS_WITH_BINARY_SUFFIX: i64 = 14;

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

/// The parts of a text such as `-1.5Gi`.
struct Parts<'a> {
    is_negative: bool,
    /// The digits before the point, without leading zeros. It is `0` if there are no others.
    whole: &'a str,
    fraction: &'a str,
    suffix: &'a str,
}

/// What a suffix means.
struct Suffix {
    format: Format,
    /// A power of two for a binary suffix, and a power of ten for any other.
    exponent: i64,
}

/// Reads a quantity, and rounds it away from zero to a thousandth, as the API server's defaulting does.
///
/// Upstream: `k8s.io/apimachinery/pkg/api/resource/quantity.go`.
#[doc(alias = "ParseQuantity")]
pub fn parse_quantity(text: &str) -> Result<Parsed, ParseError> {
    if text.is_empty() {
        return Err(ParseError::Malformed);
    }
    let parts = parse_quantity_string(text);
    let suffix = interpret(parts.suffix).ok_or(ParseError::Malformed)?;
    if parts.whole.len() + parts.fraction.len() > MAX_DIGITS {
        return Err(ParseError::TooLarge);
    }
    let mut parsed = match suffix.format {
        Format::BinarySI => binary_magnitude(&parts, &suffix),
        Format::DecimalSI | Format::DecimalExponent => decimal_magnitude(&parts, &suffix)?,
    };
    if parts.is_negative {
        parsed.quantity.milli = -parsed.quantity.milli;
    }
    Ok(parsed)
}

/// Upstream: `k8s.io/apimachinery/pkg/api/resource/quantity.go`.
#[doc(alias = "parseQuantityString")]
fn parse_quantity_string(text: &str) -> Parts<'_> {
    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
    let (whole, after_whole) = split_after_digits(unsigned);
    let (fraction, suffix) = after_whole.strip_prefix('.').map_or(("", after_whole), split_after_digits);
    let whole = whole.trim_start_matches('0');
    Parts { is_negative: text.starts_with('-'), whole: if whole.is_empty() { "0" } else { whole }, fraction, suffix }
}

fn split_after_digits(text: &str) -> (&str, &str) {
    text.split_at(text.bytes().take_while(u8::is_ascii_digit).count())
}

/// Upstream: `interpret` in `k8s.io/apimachinery/pkg/api/resource/suffix.go`.
fn interpret(suffix: &str) -> Option<Suffix> {
    if let Some(index) = DECIMAL_SUFFIXES.iter().position(|known| *known == suffix) {
        let exponent = i64::from(SMALLEST_DECIMAL_EXPONENT) + 3 * index as i64;
        return Some(Suffix { format: Format::DecimalSI, exponent });
    }
    if let Some(index) = BINARY_SUFFIXES.iter().position(|known| *known == suffix) {
        return Some(Suffix { format: Format::BinarySI, exponent: 10 * index as i64 });
    }
    let exponent: i32 = suffix.strip_prefix(['e', 'E'])?.parse().ok()?;
    Some(Suffix { format: Format::DecimalExponent, exponent: exponent.into() })
}

fn binary_magnitude(parts: &Parts<'_>, suffix: &Suffix) -> Parsed {
    let milli = binary_milli(parts, suffix).unwrap_or(i128::MAX).min(MAX_BINARY_MILLI);
    // An amount below one unit has no binary spelling.
    let format = if milli < 1000 { Format::DecimalSI } else { Format::BinarySI };

    // Ten bits are about three digits.
    let fits_int64 = parts.whole.len() as i64 + suffix.exponent * 3 / 10 <= MAX_INT64_DIGITS_WITH_BINARY_SUFFIX;
    // Kubernetes looks at the last three bits alone to rule out a larger suffix.
    let has_largest_suffix = parts.whole.parse::<u64>().is_ok_and(|whole| whole % 8 != 0);
    let stored_as_typed = parts.fraction.is_empty() && fits_int64 && has_largest_suffix;
    Parsed { quantity: Quantity { milli, format }, stored_as_typed }
}

/// `None` on overflow.
fn binary_milli(parts: &Parts<'_>, suffix: &Suffix) -> Option<i128> {
    if parts.fraction.is_empty() {
        return i128::from(parts.whole.parse::<u64>().ok()?).checked_mul(1000 << suffix.exponent);
    }
    let mut digits = parts.digits();
    multiply(&mut digits, 1 << suffix.exponent);
    to_milli(&digits, parts.scale())
}

fn decimal_magnitude(parts: &Parts<'_>, suffix: &Suffix) -> Result<Parsed, ParseError> {
    let digits = parts.digits();
    let scale = parts.scale() + suffix.exponent;
    let milli = to_milli(&digits, scale).ok_or(ParseError::TooLarge)?;
    if milli > MAX_MILLI {
        return Err(ParseError::TooLarge);
    }

    let has_canonical_digits = digits[0] != 0 && !digits.ends_with(&[0, 0, 0]);
    let has_canonical_scale = scale >= -3 && scale % 3 == 0;
    let stored_as_typed = digits.len() <= MAX_INT64_DIGITS && has_canonical_digits && has_canonical_scale;
    Ok(Parsed { quantity: Quantity { milli, format: suffix.format }, stored_as_typed })
}

impl Parts<'_> {
    /// The value of each digit, without the point.
    fn digits(&self) -> Vec<u8> {
        self.whole.bytes().chain(self.fraction.bytes()).map(|digit| digit - b'0').collect()
    }

    /// The power of ten of the last digit.
    fn scale(&self) -> i64 {
        -(self.fraction.len() as i64)
    }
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

/// `digits` times 10^`scale`, in thousandths and rounded up. `None` on overflow.
fn to_milli(digits: &[u8], scale: i64) -> Option<i128> {
    let shift = scale + 3;
    let length = digits.len() as i64;
    let (kept, rounded_off) = digits.split_at((length + shift).clamp(0, length) as usize);
    let mut milli = 0_i128;
    for digit in kept {
        milli = milli.checked_mul(10)?.checked_add(i128::from(*digit))?;
    }
    if shift > 0 && milli != 0 {
        let factor = 10_i128.checked_pow(shift.try_into().ok()?)?;
        milli = milli.checked_mul(factor)?;
    }
    if rounded_off.iter().any(|digit| *digit != 0) {
        milli = milli.checked_add(1)?;
    }
    Some(milli)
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
            let quantity = parse_quantity(&text).unwrap().quantity;
            assert_eq!(parse_quantity(&quantity.to_string()).unwrap().quantity, quantity, "{text}");
        }
    }

    #[test]
    fn extreme_exponents_and_lengths_end_quickly() {
        assert_eq!(parse_quantity("1e2000000000").unwrap_err(), ParseError::TooLarge);
        assert_eq!(parse_quantity("1e-2000000000").unwrap().quantity.milli_value(), 1);
        assert_eq!(parse_quantity("0e2000000000").unwrap().quantity.milli_value(), 0);
        assert_eq!(parse_quantity(&"9".repeat(100_000)).unwrap_err(), ParseError::TooLarge);
        let nearly_one = format!("0.{}Ei", "9".repeat(60));
        assert_eq!(parse_quantity(&nearly_one).unwrap().quantity.to_string(), "1Ei");
    }
}
