//! The QoS class. Only CPU and memory count, and a zero counts as unset.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::model::{PodSpec, Requirements, Side};
use crate::quantity::{CPU, MEMORY};
use crate::release::Features;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub enum QosClass {
    BestEffort,
    Burstable,
    Guaranteed,
}

impl fmt::Display for QosClass {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(self, f)
    }
}

/// Whose `resources` block is judged.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Holder {
    Pod,
    Container(usize),
}

/// A reason why the pod is not Guaranteed.
#[derive(Clone, Copy, Debug)]
pub struct Shortcoming {
    pub holder: Holder,
    pub resource: &'static str,
    pub kind: ShortcomingKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ShortcomingKind {
    NeitherSet,
    NoLimit,
    Unequal,
}

impl Holder {
    /// Pod-level resources decide alone when they are there.
    pub fn judged(spec: &PodSpec, features: &Features) -> Vec<Self> {
        match &spec.resources {
            Some(block) if !(features.pod_level_fixes && block.is_empty()) => vec![Self::Pod],
            _ => (0..spec.containers.len()).map(Self::Container).collect(),
        }
    }

    pub fn block(self, spec: &PodSpec) -> Option<&Requirements> {
        match self {
            Self::Pod => spec.resources.as_ref(),
            Self::Container(index) => spec.containers.get(index).map(|container| &container.resources),
        }
    }
}

pub fn shortcomings(spec: &PodSpec, features: &Features) -> Vec<Shortcoming> {
    let judge = |holder: Holder, resource| {
        let amount = |side| holder.block(spec)?.positive(side, resource).map(|amount| amount.quantity);
        let kind = match (amount(Side::Requests), amount(Side::Limits)) {
            (None, None) => ShortcomingKind::NeitherSet,
            (Some(_), None) => ShortcomingKind::NoLimit,
            (request, limit) if request != limit => ShortcomingKind::Unequal,
            _ => return None,
        };
        Some(Shortcoming { holder, resource, kind })
    };
    Holder::judged(spec, features)
        .into_iter()
        .flat_map(|holder| [CPU, MEMORY].map(|resource| judge(holder, resource)))
        .flatten()
        .collect()
}

pub fn qos_class(spec: &PodSpec, features: &Features) -> QosClass {
    let found = shortcomings(spec, features);
    let unset = found.iter().filter(|shortcoming| shortcoming.kind == ShortcomingKind::NeitherSet).count();
    match found.len() {
        _ if unset == 2 * Holder::judged(spec, features).len() => QosClass::BestEffort,
        0 => QosClass::Guaranteed,
        _ => QosClass::Burstable,
    }
}

podcalc_yaml::display_as_words!(QosClass);
