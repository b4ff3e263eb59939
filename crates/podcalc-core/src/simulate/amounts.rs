//! Arithmetic that the simulations share. It saturates, because a manifest can hold any amount.

use crate::quantity::{CPU, Quantity};

pub const MEBIBYTE: i128 = 1 << 20;
const MILLI_PER_BYTE: i128 = 1000;

#[derive(Clone, Copy, Debug)]
pub struct CpuAndMemory {
    pub cpu: Quantity,
    pub memory: Quantity,
}

/// `amount` × `numerator` ÷ `denominator`, rounded down. It is 0 when the denominator is not positive.
pub fn scaled(amount: i128, numerator: i128, denominator: i128) -> i128 {
    if denominator <= 0 {
        return 0;
    }
    amount.saturating_mul(numerator) / denominator
}

pub fn divide_up(amount: i128, divisor: i128) -> i128 {
    amount.saturating_add(divisor - 1) / divisor
}

/// One millicore or one byte, in thousandths of the resource's unit.
pub fn smallest_step_milli(resource: &str) -> i128 {
    if resource == CPU { 1 } else { MILLI_PER_BYTE }
}

/// Thousandths of a unit, as a quantity that is spelled as the resource usually is. Bytes are whole.
pub fn in_units_of(resource: &str, milli: i128) -> Quantity {
    if resource == CPU { Quantity::from_milli(milli) } else { Quantity::from_bytes(milli / MILLI_PER_BYTE) }
}

pub fn from_mebibytes(mebibytes: i128) -> Quantity {
    Quantity::from_bytes(mebibytes.saturating_mul(MEBIBYTE))
}
