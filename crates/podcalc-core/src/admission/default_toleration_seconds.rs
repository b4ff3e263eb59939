//! The DefaultTolerationSeconds admission plugin.
//!
//! Upstream: `plugin/pkg/admission/defaulttolerationseconds/admission.go`.

use std::sync::LazyLock;

use crate::model::{Effect, PodSpec, Toleration};

/// Lets the pod stay on a node that is briefly not ready or unreachable, unless the pod has its own toleration for that.
#[doc(alias = "DefaultTolerationSeconds")]
pub fn admit(spec: &mut PodSpec) {
    // Nearly every pod gets them, so all share one copy of their keys.
    static DEFAULTS: LazyLock<[Toleration; 2]> = LazyLock::new(|| {
        ["not-ready", "unreachable"]
            .map(|it| Toleration { is_temporary: true, ..Toleration::of_condition(it, Effect::NoExecute) })
    });
    spec.tolerations.reserve_exact(DEFAULTS.len());
    for default in &*DEFAULTS {
        if !spec.tolerations.iter().any(|own| overrides(own, default)) {
            spec.tolerations.push(default.clone());
        }
    }
}

/// The plugin compares only the key and the effect, and not the operator or the value.
fn overrides(own: &Toleration, default: &Toleration) -> bool {
    let covers_key = own.key.is_empty() || own.key == default.key;
    let covers_effect = own.effect.is_none() || own.effect == default.effect;
    covers_key && covers_effect
}
