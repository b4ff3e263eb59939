//! What pods use, and the volumes that cap it.

use podcalc_yaml::Diagnostic;

use super::field::Field;
use super::resources::read_list;
use super::{Amount, Meta, Name, ResourceList};
use crate::quantity::EPHEMERAL_STORAGE;

#[derive(Clone, Debug)]
pub struct PodMetrics {
    pub meta: Meta,
    /// A reading without a name is of the whole pod.
    pub containers: Vec<(Option<Name>, ResourceList)>,
}

impl PodMetrics {
    pub(super) fn read(object: Field<'_>) -> Self {
        let reading = |container: Field<'_>| {
            let usage = read_list(container.get("usage"));
            for (_, amount) in usage.iter().filter(|(_, amount)| amount.quantity.milli() < 0) {
                object
                    .report(Diagnostic::error(amount.span, "Usage cannot be negative.").hint("Remove the minus sign."));
            }
            (container.get("name").name(), usage)
        };
        Self { meta: Meta::read(object), containers: object.get("containers").items().map(reading).collect() }
    }
}

/// Each emptyDir that has a `sizeLimit`.
pub(super) fn read_size_limits(spec: Field<'_>) -> Vec<(Name, Amount)> {
    let limit = |volume: Field<'_>| {
        let amount = Amount::read(volume.peek("emptyDir").peek("sizeLimit").if_set()?, EPHEMERAL_STORAGE)?;
        Some((volume.get("name").name()?, amount)).filter(|(_, amount)| amount.quantity.is_positive())
    };
    spec.get("volumes").items().filter_map(limit).collect()
}
