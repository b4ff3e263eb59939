//! A quantity to the text that Kubernetes prints for it.

use std::fmt;

use super::{BINARY_SUFFIXES, DECIMAL_SUFFIXES, Format, Quantity, SMALLEST_DECIMAL_EXPONENT};

/// A total stops growing a little above this, so a larger one is spelled as this round lower bound, `100e33`.
const LARGEST_SPELLED_MILLI: i128 = 10_i128.pow(38);

/// `number` times a base to the power of `exponent`.
struct Scaled {
    number: i128,
    exponent: i32,
}

impl fmt::Display for Quantity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.milli.unsigned_abs() > LARGEST_SPELLED_MILLI.unsigned_abs() {
            return canonicalize_bytes(Self::from_milli(self.milli.signum() * LARGEST_SPELLED_MILLI), f);
        }
        canonicalize_bytes(*self, f)
    }
}

podcalc_yaml::display_as_words!(Quantity);

/// Writes a whole number with the largest suffix that keeps it whole.
///
/// Upstream: `k8s.io/apimachinery/pkg/api/resource/quantity.go`.
#[doc(alias = "CanonicalizeBytes")]
fn canonicalize_bytes(quantity: Quantity, f: &mut fmt::Formatter<'_>) -> fmt::Result {
    if quantity.is_zero() {
        return f.write_str("0");
    }
    // A binary amount that is small or has a fraction is spelled as a decimal one.
    if quantity.format == Format::BinarySI && quantity.is_whole() && quantity.value().abs() >= 1024 {
        let Scaled { number, exponent } = as_canonical_base1024_bytes(quantity.value());
        return write!(f, "{number}{}", BINARY_SUFFIXES[exponent as usize]);
    }
    let Scaled { number, exponent } = as_canonical_bytes(quantity.milli);
    let wants_suffix = quantity.format != Format::DecimalExponent || exponent == 0;
    if wants_suffix && let Some(suffix) = DECIMAL_SUFFIXES.get((exponent - SMALLEST_DECIMAL_EXPONENT) as usize / 3) {
        return write!(f, "{number}{suffix}");
    }
    write!(f, "{number}e{exponent}")
}

/// Moves the factors of 1000 into a power of ten. `milli` must not be zero.
///
/// Upstream: `k8s.io/apimachinery/pkg/api/resource/amount.go`.
#[doc(alias = "AsCanonicalBytes")]
fn as_canonical_bytes(milli: i128) -> Scaled {
    let mut scaled = Scaled { number: milli, exponent: -3 };
    while scaled.number % 1000 == 0 {
        scaled.number /= 1000;
        scaled.exponent += 3;
    }
    scaled
}

/// Moves the factors of 1024 into a power of 1024, as far as there are suffixes.
///
/// Upstream: `k8s.io/apimachinery/pkg/api/resource/amount.go`.
#[doc(alias = "AsCanonicalBase1024Bytes")]
fn as_canonical_base1024_bytes(value: i128) -> Scaled {
    let exponent = (value.trailing_zeros() as usize / 10).min(BINARY_SUFFIXES.len() - 1);
    Scaled { number: value >> (10 * exponent), exponent: exponent as i32 }
}
