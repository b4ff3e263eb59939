//! The time-slicing settings of NVIDIA's device plugin, bare or inside a ConfigMap.

use podcalc_yaml::Span;

use super::field::Field;
use super::{Name, Spanned};

#[derive(Clone, Debug)]
pub struct TimeSlicing {
    /// How many pods may share each device of a resource.
    pub resources: Vec<(Name, Spanned<u32>)>,
    pub rename_by_default: bool,
    pub fail_requests_greater_than_one: bool,
}

impl TimeSlicing {
    /// `place` stands in for spans that would point into a nested document.
    pub(super) fn read(config: Field<'_>, place: Option<Span>) -> Option<Self> {
        let slicing = config.peek("sharing").peek("timeSlicing").if_set()?;
        let resource = |item: Field<'_>| {
            let (name, replicas) = (item.get("name").name()?, item.get("replicas"));
            let value = replicas
                .count()
                .filter(|replicas| *replicas > 1)
                .or_else(|| replicas.wrong_type("2 or more", "With fewer, nothing is shared."))?;
            Some((
                if name.contains('/') { name } else { format!("nvidia.com/{name}").into() },
                Spanned { value, span: place.unwrap_or(replicas.span()) },
            ))
        };
        let flag = |key| slicing.get(key).boolean().unwrap_or(false);
        Some(Self {
            resources: slicing.get("resources").items().filter_map(resource).collect(),
            rename_by_default: flag("renameByDefault"),
            fail_requests_greater_than_one: flag("failRequestsGreaterThanOne"),
        })
    }

    /// The first such configuration in a ConfigMap's data.
    pub(super) fn in_config_map(config_map: Field<'_>) -> Option<Self> {
        let mut found = None;
        config_map.log().search(|| {
            found = config_map.get("data").entries().find_map(|entry| {
                entry.embedded_document("timeSlicing", |config| Self::read(config, Some(entry.key_span)))
            });
            found.is_some()
        });
        found
    }
}
