//! Amounts as the scheduler holds them: an `int64` of millicores, or of whole units for everything else.

use crate::model::{ByName, Name};
use crate::quantity::{self, CPU, EPHEMERAL_STORAGE, MEMORY, PODS, Quantity};

/// Every node has these, so they are found without a search.
const COMMON: [&str; 4] = [CPU, MEMORY, EPHEMERAL_STORAGE, PODS];

/// A resource's name, looked up once for all nodes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ResourceKey<'a> {
    pub name: &'a str,
    /// The place in [`COMMON`], or one past its end for any other resource.
    index: usize,
}

impl<'a> ResourceKey<'a> {
    #[inline]
    pub fn new(name: &'a str) -> Self {
        Self { name, index: COMMON.iter().position(|common| *common == name).unwrap_or(COMMON.len()) }
    }

    pub fn units(self, amount: Quantity) -> i64 {
        let units = if self.name == CPU { amount.milli_value() } else { amount.value() };
        units.clamp(i64::MIN.into(), i64::MAX.into()) as i64
    }

    pub fn quantity(self, units: i64) -> Quantity {
        match self.name {
            CPU => Quantity::from_milli(units.into()),
            name if quantity::is_in_bytes(name) => Quantity::from_bytes(units.into()),
            _ => Quantity::from_units(units.into()),
        }
    }
}

/// An amount for each resource. It does the job of `Resource` in `pkg/scheduler/framework/types.go`.
#[derive(Clone, Debug, Default)]
pub struct ResourceUnits {
    common: [i64; COMMON.len()],
    others: ByName<i64>,
}

impl ResourceUnits {
    #[inline]
    pub fn get(&self, key: ResourceKey<'_>) -> i64 {
        match self.common.get(key.index) {
            Some(units) => *units,
            None => self.get_other(key.name),
        }
    }

    /// Kept apart, so that the loops over nodes stay small.
    #[inline(never)]
    fn get_other(&self, name: &str) -> i64 {
        self.others.get(name).copied().unwrap_or(0)
    }

    /// Adds `copies` times the amount. A negative number subtracts.
    pub fn add(&mut self, resource: &str, amount: Quantity, copies: i64) {
        let key = ResourceKey::new(resource);
        self.add_units(key, key.units(amount), copies);
    }

    pub fn add_units(&mut self, key: ResourceKey<'_>, units: i64, copies: i64) {
        let total = match self.common.get_mut(key.index) {
            Some(total) => total,
            None => self.others.get_or_insert(&Name::from(key.name), || 0),
        };
        // Checking a product for overflow is slow in wasm.
        *total = total.saturating_add(if copies == 1 { units } else { units.saturating_mul(copies) });
    }
}
