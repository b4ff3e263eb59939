//! kubectl's reading of unquoted scalars, which is YAML 1.1 where serde_yaml's is 1.2.

use crate::Data;

/// Go's JSON writes a float with an exponent from this size up, and below `SMALLEST_WITHOUT_EXPONENT`.
const SMALLEST_WITH_EXPONENT: f64 = 1e21;
const SMALLEST_WITHOUT_EXPONENT: f64 = 1e-6;

/// The boolean or number that kubectl sees in an unquoted scalar which serde_yaml took for text.
pub fn resolve(typed: &str) -> Option<Data<'_>> {
    if let Some(value) = boolean(typed) {
        return Some(Data::Bool { value, typed });
    }
    if !could_be_number(typed) {
        return None;
    }
    let number = typed.replace('_', "");
    if let Some(integer) = parse_integer(&number) {
        return Some(Data::Number { json: integer_json(integer), typed });
    }
    let float: f64 = number.parse().ok()?;
    if !float.is_finite() {
        return None;
    }
    Some(Data::Number { json: float_json(float), typed })
}

fn boolean(typed: &str) -> Option<bool> {
    match typed {
        "y" | "Y" | "yes" | "Yes" | "YES" | "on" | "On" | "ON" => Some(true),
        "n" | "N" | "no" | "No" | "NO" | "off" | "Off" | "OFF" => Some(false),
        _ => None,
    }
}

/// Rules out most text without an allocation.
fn could_be_number(typed: &str) -> bool {
    typed.starts_with(|c: char| c.is_ascii_digit() || "+-.".contains(c))
        && typed.bytes().all(|byte| byte.is_ascii_hexdigit() || b"+-._xXoO".contains(&byte))
}

/// As Go's `ParseInt` does with base 0, where a prefix gives the base and a leading zero means octal.
fn parse_integer(text: &str) -> Option<i128> {
    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
    let (radix, digits) = match unsigned.as_bytes() {
        [b'0', b'x' | b'X', ..] => (16, &unsigned[2..]),
        [b'0', b'o' | b'O', ..] => (8, &unsigned[2..]),
        [b'0', b'b' | b'B', ..] => (2, &unsigned[2..]),
        [b'0', _, ..] => (8, &unsigned[1..]),
        _ => (10, unsigned),
    };
    // Rust would accept a second sign here.
    if digits.starts_with('+') {
        return None;
    }
    let magnitude = i128::from(u64::from_str_radix(digits, radix).ok()?);
    Some(if text.starts_with('-') { -magnitude } else { magnitude })
}

/// kubectl holds a number as an `int64` if it can, and as a `float64` otherwise.
pub fn integer_json(integer: i128) -> String {
    if i64::try_from(integer).is_ok() { integer.to_string() } else { float_json(integer as f64) }
}

/// The spelling of Go's `encoding/json`.
pub fn float_json(float: f64) -> String {
    let size = float.abs();
    if size >= SMALLEST_WITH_EXPONENT {
        return format!("{float:e}").replace('e', "e+");
    }
    if size != 0.0 && size < SMALLEST_WITHOUT_EXPONENT {
        return format!("{float:e}");
    }
    float.to_string()
}
