//! Validation of a RuntimeClass and a PriorityClass.

use super::field;
use super::resources::validate_overhead;
use crate::admission::StatusCause;
use crate::model::{PriorityClass, RuntimeClass};
use crate::release::Features;

const HIGHEST_USER_DEFINABLE_PRIORITY: i32 = 1_000_000_000;

/// Upstream: `pkg/apis/node/validation/validation.go`.
#[doc(alias = "ValidateRuntimeClass")]
pub fn validate_runtime_class(class: &RuntimeClass, features: &Features) -> Vec<StatusCause> {
    match &class.overhead {
        Some(overhead) => validate_overhead(overhead, class.meta.span, "overhead", features),
        None => Vec::new(),
    }
}

/// Upstream: `pkg/apis/scheduling/validation/validation.go`.
#[doc(alias = "ValidatePriorityClass")]
pub fn validate_priority_class(class: &PriorityClass) -> Vec<StatusCause> {
    if class.value <= HIGHEST_USER_DEFINABLE_PRIORITY || class.meta.name.starts_with("system-") {
        return Vec::new();
    }
    let detail = format!("maximum allowed value of a user defined priority is {HIGHEST_USER_DEFINABLE_PRIORITY}");
    vec![field::forbidden(class.meta.span, "value", &detail)]
}
