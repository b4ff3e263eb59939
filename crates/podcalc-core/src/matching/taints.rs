//! Taints and tolerations.

use crate::model::{Effect, Node, Taint, Toleration};

pub fn tolerates(tolerations: &[Toleration], key: &str, value: &str, effect: Effect) -> bool {
    tolerations.iter().any(|toleration| {
        toleration.effect.is_none_or(|tolerated| tolerated == effect)
            && (toleration.key.is_empty() || &*toleration.key == key)
            && toleration.value.as_deref().is_none_or(|tolerated| tolerated == value)
    })
}

/// The taints that keep a pod off the node.
pub fn untolerated<'a>(tolerations: &[Toleration], node: &'a Node) -> impl Iterator<Item = &'a Taint> {
    let hard = node.taints.iter().filter(|taint| taint.effect != Effect::PreferNoSchedule);
    hard.filter(|taint| !tolerates(tolerations, &taint.key, &taint.value, taint.effect))
}
