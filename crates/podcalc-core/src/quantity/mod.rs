//! Exact amounts, read and spelled as `k8s.io/apimachinery/pkg/api/resource` does.

mod canonical;
mod parse;
mod resource;
mod say;
mod suggest;

use std::cmp::Ordering;
use std::iter::Sum;
use std::ops::{Add, Sub};

pub use parse::{ParseError, parse_quantity};
pub use resource::*;
pub use say::{exact, is_said_in_milli, say, say_with_noun};
pub use suggest::suggest;

/// From 1024^0 to 1024^6.
const BINARY_SUFFIXES: [&str; 7] = ["", "Ki", "Mi", "Gi", "Ti", "Pi", "Ei"];
/// From 10^-9 to 10^18, in steps of a thousand.
const DECIMAL_SUFFIXES: [&str; 10] = ["n", "u", "m", "", "k", "M", "G", "T", "P", "E"];
const SMALLEST_DECIMAL_EXPONENT: i32 = -9;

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

    /// The amount in thousandths, such as millicores.
    ///
    /// Upstream: `k8s.io/apimachinery/pkg/api/resource/quantity.go`.
    #[doc(alias = "MilliValue")]
    pub const fn milli_value(self) -> i128 {
        self.milli
    }

    pub const fn format(self) -> Format {
        self.format
    }

    pub const fn in_format(self, format: Format) -> Self {
        Self { format, ..self }
    }

    /// Whole units, rounded away from zero.
    ///
    /// Upstream: `Value` in `k8s.io/apimachinery/pkg/api/resource/quantity.go`.
    pub const fn value(self) -> i128 {
        // Dividing 128 bits is slow, and nearly every amount fits in 64.
        let narrow = self.milli as i64;
        if narrow as i128 == self.milli {
            return (narrow / 1000 + (narrow % 1000).signum()) as i128;
        }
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

    /// Rounds away from zero to whole units, and keeps the format.
    ///
    /// Upstream: `RoundUp` at scale 0, in `k8s.io/apimachinery/pkg/api/resource/quantity.go`.
    #[doc(alias = "RoundUp")]
    pub fn rounded_up(self) -> Self {
        Self { milli: self.value().saturating_mul(1000), ..self }
    }

    /// The amount as the API server reads it back from storage, where only its canonical spelling is kept. That can
    /// change its format, and so the spelling of a later sum.
    pub fn as_stored(self) -> Self {
        parse_quantity(&self.to_string()).map_or(self, |parsed| parsed.quantity)
    }

    pub fn times(self, count: u64) -> Self {
        // Checking 128 bits for overflow is slow in wasm.
        if count == 1 { self } else { Self { milli: self.milli.saturating_mul(count.into()), ..self } }
    }

    /// This amount as a fraction of `whole`, for drawing.
    pub fn share_of(self, whole: Self) -> f64 {
        if whole.is_positive() { self.milli as f64 / whole.milli as f64 } else { 0.0 }
    }

    /// A sum or a difference has the format of its first term, unless that term is zero.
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
