//! The time-slicing settings of NVIDIA's device plugin, bare or inside a ConfigMap.

use super::field::Field;
use super::{Name, Spanned};

#[derive(Clone, Debug)]
pub struct TimeSlicing {
    /// Its key in a ConfigMap, by which a node's label picks it.
    pub key: Option<Name>,
    /// How many pods may share each device of a resource.
    pub resources: Vec<(Name, Spanned<u32>)>,
    pub rename_by_default: bool,
    pub fail_requests_greater_than_one: bool,
}

impl TimeSlicing {
    pub(super) fn read(config: Field<'_>) -> Option<Self> {
        let slicing = config.peek_at("sharing.timeSlicing").if_set()?;
        Some(Self {
            key: None,
            resources: slicing.get("resources").items().filter_map(read_shared_resource).collect(),
            rename_by_default: slicing.get("renameByDefault").is_true(),
            fail_requests_greater_than_one: slicing.get("failRequestsGreaterThanOne").is_true(),
        })
    }

    /// Each such configuration in a ConfigMap's data.
    pub(super) fn in_config_map(config_map: Field<'_>) -> Vec<Self> {
        let mut found = Vec::new();
        config_map.context().search(|| {
            found = config_map.get("data").entries().filter_map(Self::in_entry).collect();
            !found.is_empty()
        });
        found
    }

    fn in_entry(entry: Field<'_>) -> Option<Self> {
        let mut slicing = entry.embedded_document("timeSlicing", Self::read)?;
        slicing.key = Some(entry.key.into());
        // A span inside the string counts from the string's start, so the entry's key stands in for it.
        for (_, replicas) in &mut slicing.resources {
            replicas.span = entry.key_span;
        }
        Some(slicing)
    }
}

fn read_shared_resource(item: Field<'_>) -> Option<(Name, Spanned<u32>)> {
    let name = item.get("name").name()?;
    let replicas = item.get("replicas");
    let Some(count @ 2..) = replicas.count() else {
        return replicas.wrong_type("2 or more", "A GPU is shared only if it has at least 2 replicas.");
    };
    let resource = if name.contains('/') { name } else { format!("nvidia.com/{name}").into() };
    Some((resource, replicas.spanned(count)))
}
