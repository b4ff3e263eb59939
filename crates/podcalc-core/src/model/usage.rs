//! What pods use, from the metrics API or from `kubectl top pod`.

use podcalc_yaml::Diagnostic;

use super::field::Field;
use super::resources::read_list;
use super::{Meta, Name, ResourceList};
use crate::quantity::Quantity;

#[derive(Clone, Debug)]
pub struct PodMetrics {
    pub meta: Meta,
    /// Each container's name and usage. An entry without a name is the usage of the whole pod.
    pub containers: Vec<(Option<Name>, ResourceList)>,
}

impl PodMetrics {
    pub(super) fn read(object: Field<'_>) -> Self {
        let mut containers = Vec::new();
        for container in object.get("containers").items() {
            containers.push((container.get("name").name(), read_usage(container.get("usage"))));
        }
        Self { meta: Meta::read(object), containers }
    }
}

fn read_usage(field: Field<'_>) -> ResourceList {
    let usage = read_list(field);
    for (_, amount) in usage.iter() {
        if amount.quantity < Quantity::ZERO {
            field.report(Diagnostic::error(amount.span, "Usage cannot be negative.").hint("Remove the minus sign."));
        }
    }
    usage
}
