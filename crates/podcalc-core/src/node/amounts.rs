//! Amounts by resource, where those that every node has are found without a search.

use crate::model::{ByName, Name};
use crate::quantity::{CPU, EPHEMERAL_STORAGE, MEMORY, PODS, Quantity};

const COMMON: [&str; 4] = [CPU, MEMORY, EPHEMERAL_STORAGE, PODS];

/// A resource's name, looked up once for all nodes.
#[derive(Clone, Copy, Debug)]
pub struct Key<'a> {
    pub name: &'a str,
    common: Option<usize>,
}

impl<'a> Key<'a> {
    pub fn new(name: &'a str) -> Self {
        Self { name, common: COMMON.iter().position(|common| *common == name) }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Amounts {
    common: [Quantity; COMMON.len()],
    others: ByName<Quantity>,
}

impl Amounts {
    #[inline]
    pub fn get(&self, key: Key<'_>) -> Quantity {
        match key.common {
            Some(index) => self.common[index],
            None => self.others.get(key.name).copied().unwrap_or_default(),
        }
    }

    pub fn change(&mut self, resource: &str, change: impl FnOnce(Quantity) -> Quantity) {
        let amount = match Key::new(resource).common {
            Some(index) => &mut self.common[index],
            None => self.others.get_or_insert(&Name::from(resource), Quantity::default),
        };
        *amount = change(*amount);
    }
}

/// The scheduler counts millicores, and whole units of everything else.
pub fn in_scheduler_units(resource: &str, amount: Quantity) -> Quantity {
    if resource == CPU { amount } else { amount.rounded_up() }
}
