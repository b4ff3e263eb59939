//! kubectl's reading of unquoted scalars, which is YAML 1.1 where serde_yaml's is 1.2.

use super::Data;

/// The boolean or number that kubectl sees in an unquoted scalar which serde_yaml took for text.
pub fn resolve(typed: &str) -> Option<Data<'_>> {
    match typed {
        "y" | "Y" | "yes" | "Yes" | "YES" | "on" | "On" | "ON" => return Some(Data::Bool { value: true, typed }),
        "n" | "N" | "no" | "No" | "NO" | "off" | "Off" | "OFF" => return Some(Data::Bool { value: false, typed }),
        _ if !typed.starts_with(|c: char| c.is_ascii_digit() || "+-.".contains(c)) => return None,
        _ if !typed.bytes().all(|b| b.is_ascii_hexdigit() || b"+-._xXoO".contains(&b)) => return None,
        _ => {}
    }
    let plain = typed.replace('_', "");
    let json = match integer(&plain) {
        Some(integer) => integer_json(integer),
        None => float_json(plain.parse().ok().filter(|float: &f64| float.is_finite())?),
    };
    Some(Data::Number { json, typed })
}

/// Go's `ParseInt` with base 0.
fn integer(text: &str) -> Option<i128> {
    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
    let (radix, digits) = match unsigned.as_bytes() {
        [b'0', b'x' | b'X', ..] => (16, &unsigned[2..]),
        [b'0', b'o' | b'O', ..] => (8, &unsigned[2..]),
        [b'0', b'b' | b'B', ..] => (2, &unsigned[2..]),
        [b'0', _, ..] => (8, &unsigned[1..]),
        _ => (10, unsigned),
    };
    let magnitude = i128::from(u64::from_str_radix(digits, radix).ok().filter(|_| !digits.starts_with('+'))?);
    Some(if text.starts_with('-') { -magnitude } else { magnitude })
}

/// kubectl holds a number as an `int64` if it can, and as a `float64` otherwise.
pub fn integer_json(integer: i128) -> String {
    if i64::try_from(integer).is_ok() { integer.to_string() } else { float_json(integer as f64) }
}

/// Go's `encoding/json` spelling.
pub fn float_json(float: f64) -> String {
    match float.abs() {
        size if size >= 1e21 => format!("{float:e}").replace('e', "e+"),
        size if size != 0.0 && size < 1e-6 => format!("{float:e}"),
        _ => float.to_string(),
    }
}
