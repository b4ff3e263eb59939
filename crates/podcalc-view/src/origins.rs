//! Where each request and limit comes from.

use podcalc_core::stages::admission::Pod;
use podcalc_core::stages::model::{Container, Origin, Requirements, Side};
use podcalc_core::stages::order::Order;
use podcalc_core::stages::quantity::reading_order;
use podcalc_core::stages::simulate::right_size::has_known_containers;
use serde::{Deserialize, Serialize};

use crate::{Context, Figure, Phrase};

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

pub(crate) fn values(context: Context<'_>, pod: &Pod) -> Vec<Value> {
    let mut values = Vec::new();
    if let Some(block) = &pod.spec.resources {
        values.extend(values_of_block(context, "pod-level", None, block));
    }
    for (container_index, container) in pod.spec.containers.iter().enumerate() {
        values.extend(values_of_block(context, &label(container), Some(container_index), &container.resources));
    }
    values
}

/// A row of `kubectl describe node` is read as one container, whose name is podcalc's own and on no cluster.
pub(crate) fn name_in_view<'a>(pod: &Pod, container: &'a Container) -> &'a str {
    if has_known_containers(pod) { &container.name } else { "all containers" }
}

/// A container's name in a table.
pub(crate) fn label(container: &Container) -> String {
    let mark = if container.injected_by.is_some() { " (injected)" } else { "" };
    format!("{}{mark}", container.name)
}

fn values_of_block(
    context: Context<'_>,
    owner: &str,
    container_index: Option<usize>,
    block: &Requirements,
) -> Vec<Value> {
    let mut values = Vec::new();
    for side in Side::BOTH {
        let mut amounts: Vec<_> = block.side(side).iter().collect();
        amounts.order_by_key(|(resource, _)| reading_order(resource));
        for (resource, amount) in amounts {
            values.push(Value {
                holder: owner.into(),
                container: container_index,
                field: format!("{}.{resource}", side.key()),
                amount: context.figure([amount.span], resource, Some(amount.quantity)),
                origin: context.phrase([amount.span], words(amount.origin)),
                is_written: amount.origin == Origin::Manifest,
            });
        }
    }
    values
}

fn words(origin: Origin) -> &'static str {
    match origin {
        Origin::Manifest => "set in your YAML",
        Origin::Limit => "copied from the limit",
        Origin::Containers => "the containers' total",
        Origin::Status => "from the pod's status",
        Origin::RuntimeClass => "from the RuntimeClass",
        Origin::OperatorDefault => "the operator's default",
        Origin::Operator => "worked out by the operator",
        Origin::LimitRange => "from the LimitRange",
        Origin::InjectorDefault => "the injector's default, assumed",
        Origin::Annotation => "from an annotation",
        Origin::Platform => "set by Autopilot, estimated",
        Origin::Injected => "added by its controller",
    }
}
