//! Where each request and limit comes from.

use podcalc_core::stages::admission::Pod;
use podcalc_core::stages::model::{Origin, Side};
use podcalc_core::stages::order::Order;
use podcalc_core::stages::quantity::reading_order;
use serde::{Deserialize, Serialize};

use super::{Figure, Phrase};
use crate::Context;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Value {
    pub holder: String,
    pub container: Option<usize>,
    /// Such as `limits.cpu`.
    pub field: String,
    pub amount: Figure,
    pub origin: Phrase,
    pub is_written: bool,
}

impl Context<'_> {
    pub(super) fn values(&self, pod: &Pod) -> Vec<Value> {
        let containers = pod
            .spec
            .containers
            .iter()
            .enumerate()
            .map(|(index, container)| (&*container.name, Some(index), &container.resources));
        let mut values = Vec::new();
        for (holder, container, block) in
            pod.spec.resources.iter().map(|block| ("pod-level", None, block)).chain(containers)
        {
            for side in Side::BOTH {
                let mut amounts: Vec<_> = block.side(side).iter().collect();
                amounts.order_by_key(|(resource, _)| reading_order(resource));
                values.extend(amounts.into_iter().map(|(resource, amount)| Value {
                    holder: holder.into(),
                    container,
                    field: format!("{}.{resource}", side.key()),
                    amount: self.figure([amount.span], resource, Some(amount.quantity)),
                    origin: self.phrase([amount.span], words(amount.origin)),
                    is_written: amount.origin == Origin::Written,
                }));
            }
        }
        values
    }
}

fn words(origin: Origin) -> &'static str {
    match origin {
        Origin::Written => "written",
        Origin::Limit => "copied from the limit",
        Origin::Containers => "the containers' total",
        Origin::Status => "from the status",
        Origin::RuntimeClass => "from the RuntimeClass",
        Origin::LimitRange => "from the LimitRange",
        Origin::Injected => "added by its controller",
    }
}
