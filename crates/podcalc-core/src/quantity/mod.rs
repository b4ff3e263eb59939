//! Exact amounts, read and spelled as `k8s.io/apimachinery/pkg/api/resource` does.

mod parse;
mod resource;
mod say;
mod suggest;

use std::cmp::Ordering;
use std::fmt;
use std::iter::Sum;
use std::ops::{Add, Sub};

pub use parse::{ParseError, parse};
pub use resource::*;
pub use say::{exact, say};
pub use suggest::suggest;

const BINARY_SUFFIXES: [&str; 7] = ["", "Ki", "Mi", "Gi", "Ti", "Pi", "Ei"];
/// From 10^-9 to 10^18, in steps of a thousand.
const DECIMAL_SUFFIXES: [&str; 10] = ["n", "u", "m", "", "k", "M", "G", "T", "P", "E"];

/// A total stops growing a little above this, so a larger one is spelled as this round lower bound, `100e33`.
const LARGEST_SPELLED_MILLI: i128 = 10_i128.pow(38);

/// The family of suffixes that an amount is spelled with.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Format {
    #[default]
    DecimalSI,
    BinarySI,
    DecimalExponent,
}

/// An amount in thousandths, which is as fine as the API server stores one. Compared by value.
#[derive(Clone, Copy, Debug, Default)]
pub struct Quantity {
    milli: i128,
    format: Format,
}

impl Quantity {
    pub const ZERO: Self = Self::from_milli(0);

    pub const fn from_milli(milli: i128) -> Self {
        Self { milli, format: Format::DecimalSI }
    }

    pub const fn from_units(units: i128) -> Self {
        Self::from_milli(units.saturating_mul(1000))
    }

    pub const fn from_bytes(bytes: i128) -> Self {
        Self { milli: bytes.saturating_mul(1000), format: Format::BinarySI }
    }

    pub const fn milli(self) -> i128 {
        self.milli
    }

    pub const fn format(self) -> Format {
        self.format
    }

    pub const fn in_format(self, format: Format) -> Self {
        Self { format, ..self }
    }

    /// Whole units, rounded away from zero.
    pub const fn value(self) -> i128 {
        self.milli / 1000 + (self.milli % 1000).signum()
    }

    pub const fn is_zero(self) -> bool {
        self.milli == 0
    }

    pub const fn is_positive(self) -> bool {
        self.milli > 0
    }

    pub const fn is_whole(self) -> bool {
        self.milli % 1000 == 0
    }

    pub fn rounded_up(self) -> Self {
        Self { milli: self.value().saturating_mul(1000), ..self }
    }

    /// The same amount as it reads back from its canonical spelling.
    pub fn as_stored(self) -> Self {
        parse(&self.to_string()).map_or(self, |parsed| parsed.quantity)
    }

    pub fn times(self, count: u64) -> Self {
        // Checking 128 bits for overflow is slow in wasm.
        if count == 1 { self } else { Self { milli: self.milli.saturating_mul(count.into()), ..self } }
    }

    /// This amount as a fraction of `whole`, for drawing.
    pub fn share_of(self, whole: Self) -> f64 {
        if whole.is_positive() { self.milli as f64 / whole.milli as f64 } else { 0.0 }
    }

    fn combined(self, other: Self, milli: i128) -> Self {
        Self { milli, format: if self.is_zero() { other.format } else { self.format } }
    }
}

impl Add for Quantity {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        self.combined(other, self.milli.saturating_add(other.milli))
    }
}

impl Sub for Quantity {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        self.combined(other, self.milli.saturating_sub(other.milli))
    }
}

impl Sum for Quantity {
    fn sum<I: Iterator<Item = Self>>(amounts: I) -> Self {
        amounts.fold(Self::ZERO, Add::add)
    }
}

impl PartialEq for Quantity {
    fn eq(&self, other: &Self) -> bool {
        self.milli == other.milli
    }
}

impl Eq for Quantity {}

impl PartialOrd for Quantity {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Ord for Quantity {
    fn cmp(&self, other: &Self) -> Ordering {
        self.milli.cmp(&other.milli)
    }
}

/// The canonical spelling: no fraction, and the largest suffix that keeps it so.
impl fmt::Display for Quantity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.is_zero() {
            return f.write_str("0");
        }
        if self.milli.unsigned_abs() > LARGEST_SPELLED_MILLI.unsigned_abs() {
            return Self::from_milli(self.milli.signum() * LARGEST_SPELLED_MILLI).fmt(f);
        }
        if self.format == Format::BinarySI && self.is_whole() && self.value().abs() >= 1024 {
            let power = (self.value().trailing_zeros() as usize / 10).min(BINARY_SUFFIXES.len() - 1);
            return write!(f, "{}{}", self.value() >> (10 * power), BINARY_SUFFIXES[power]);
        }
        let (mut number, mut exponent) = (self.milli, -3_i32);
        while number % 1000 == 0 {
            number /= 1000;
            exponent += 3;
        }
        match DECIMAL_SUFFIXES.get((exponent + 9) as usize / 3) {
            Some(suffix) if self.format != Format::DecimalExponent || exponent == 0 => write!(f, "{number}{suffix}"),
            _ => write!(f, "{number}e{exponent}"),
        }
    }
}

podcalc_yaml::display_as_words!(Quantity);
