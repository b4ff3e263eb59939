//! The DefaultTolerationSeconds admission plugin.
//!
//! Upstream: `plugin/pkg/admission/defaulttolerationseconds/admission.go`.

use std::sync::Arc;

use crate::model::{Effect, PodSpec, Toleration};

/// Lets the pod stay on a node that is briefly not ready or unreachable, unless the pod has its own toleration for that.
#[doc(alias = "DefaultTolerationSeconds")]
pub fn admit(spec: &mut PodSpec) {
    for condition in ["not-ready", "unreachable"] {
        let default = Toleration::of_condition(condition, Effect::NoExecute);
        if !spec.placement.tolerations.iter().any(|own| overrides(own, &default)) {
            Arc::make_mut(&mut spec.placement).tolerations.push(default);
        }
    }
}

/// The plugin compares only the key and the effect, and not the operator or the value.
fn overrides(own: &Toleration, default: &Toleration) -> bool {
    let covers_key = own.key.is_empty() || own.key == default.key;
    let covers_effect = own.effect.is_none() || own.effect == default.effect;
    covers_key && covers_effect
}
