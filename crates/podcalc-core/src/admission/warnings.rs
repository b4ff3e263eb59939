//! The warnings about resources that the API server returns with a pod or a pod template that it accepts.
//!
//! Upstream: `pkg/api/pod/warnings.go`.

use podcalc_yaml::{code, markup, quoted};

use super::StatusCause;
use crate::model::{Amount, PodSpec, ResourceList, Side};
use crate::quantity::{self, EPHEMERAL_STORAGE, MEMORY};

/// `path` is the way from the object to the pod spec.
#[doc(alias = "warningsForPodSpecAndMeta", alias = "GetWarningsForPod", alias = "GetWarningsForPodTemplate")]
pub fn warnings_for_pod_spec(spec: &PodSpec, path: &str) -> Vec<StatusCause> {
    let mut warnings = Vec::new();
    for (resource, amount) in fractional_bytes(&spec.overhead) {
        warnings.push(fractional_bytes_warning(&format!("{path}.overhead"), resource, amount));
    }
    for container in &spec.containers {
        for side in [Side::Limits, Side::Requests] {
            for (resource, amount) in fractional_bytes(container.resources.side(side)) {
                let path = format!("{path}.{}.resources.{}", container.path(), side.key());
                warnings.push(fractional_bytes_warning(&path, resource, amount));
            }
        }
    }
    warnings
}

fn fractional_bytes(list: &ResourceList) -> impl Iterator<Item = (&'static str, &Amount)> {
    [MEMORY, EPHEMERAL_STORAGE]
        .into_iter()
        .filter_map(|resource| Some((resource, list.get(resource)?)))
        .filter(|(_, amount)| !amount.quantity.is_whole())
}

fn fractional_bytes_warning(path: &str, resource: &str, amount: &Amount) -> StatusCause {
    let stored = amount.stored();
    let message = format!("{path}[{resource}]: fractional byte value {stored:?} is invalid, must be an integer");
    let typed = quoted(&amount.typed());
    let bytes = quantity::exact(resource, amount.quantity);
    let hint = markup![
        typed,
        " is ",
        bytes,
        ", which is rounded up. To avoid that, write a whole number of ",
        code("Mi"),
        "."
    ];
    StatusCause::new(amount.span, message).with_hint(Some(hint))
}
