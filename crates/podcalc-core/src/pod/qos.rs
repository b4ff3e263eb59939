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
pub enum ResourcesLevel {
    Pod,
    Container(usize),
}

/// A reason why the pod is not Guaranteed.
#[derive(Clone, Copy, Debug)]
pub struct QosMismatch {
    pub level: ResourcesLevel,
    pub holder: ResourcesLevel, // OLD NAME
    pub resource: &'static str,
    pub kind: QosMismatchKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum QosMismatchKind {
    NeitherSet,
    NoLimit,
    Unequal,
}

impl ResourcesLevel {
    /// Pod-level resources decide alone when they are there.
    pub fn deciding_qos(spec: &PodSpec, features: &Features) -> Vec<Self> {
        match &spec.resources {
            Some(block) if !(features.pod_level_fixes && block.is_empty()) => vec![Self::Pod],
            _ => (0..spec.containers.len()).map(Self::Container).collect(),
        }
    }

    // OLD NAME
    pub fn judged(spec: &PodSpec, features: &Features) -> Vec<Self> {
        Self::deciding_qos(spec, features)
    }

    // OLD NAME
    pub fn block(self, spec: &PodSpec) -> Option<&Requirements> {
        self.resources(spec)
    }

    pub fn resources(self, spec: &PodSpec) -> Option<&Requirements> {
        match self {
            Self::Pod => spec.resources.as_ref(),
            Self::Container(index) => spec.containers.get(index).map(|container| &container.resources),
        }
    }
}

pub fn qos_mismatches(spec: &PodSpec, features: &Features) -> Vec<QosMismatch> {
    let judge = |level: ResourcesLevel, resource| {
        let amount = |side| level.resources(spec)?.positive(side, resource).map(|amount| amount.quantity);
        let kind = match (amount(Side::Requests), amount(Side::Limits)) {
            (None, None) => QosMismatchKind::NeitherSet,
            (Some(_), None) => QosMismatchKind::NoLimit,
            (request, limit) if request != limit => QosMismatchKind::Unequal,
            _ => return None,
        };
        Some(QosMismatch {
            level,
            holder: level, // OLD NAME
            resource,
            kind,
        })
    };
    ResourcesLevel::deciding_qos(spec, features)
        .into_iter()
        .flat_map(|level| [CPU, MEMORY].map(|resource| judge(level, resource)))
        .flatten()
        .collect()
}

pub fn compute_pod_qos(spec: &PodSpec, features: &Features) -> QosClass {
    let found = qos_mismatches(spec, features);
    let unset = found.iter().filter(|mismatch| mismatch.kind == QosMismatchKind::NeitherSet).count();
    match found.len() {
        _ if unset == 2 * ResourcesLevel::deciding_qos(spec, features).len() => QosClass::BestEffort,
        0 => QosClass::Guaranteed,
        _ => QosClass::Burstable,
    }
}

podcalc_yaml::display_as_words!(QosClass);
