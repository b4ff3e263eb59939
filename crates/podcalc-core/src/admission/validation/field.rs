//! Field errors, spelled as `k8s.io/apimachinery/pkg/util/validation/field` spells them.

use podcalc_yaml::Span;

use crate::admission::StatusCause;
use crate::model::Amount;

pub fn required(span: Span, path: &str, detail: &str) -> StatusCause {
    if detail.is_empty() {
        return StatusCause::new(span, format!("{path}: Required value"));
    }
    StatusCause::new(span, format!("{path}: Required value: {detail}"))
}

pub fn forbidden(span: Span, path: &str, detail: &str) -> StatusCause {
    StatusCause::new(span, format!("{path}: Forbidden: {detail}"))
}

pub fn duplicate(span: Span, path: &str, value: &str) -> StatusCause {
    StatusCause::new(span, format!("{path}: Duplicate value: {value:?}"))
}

pub fn not_supported(span: Span, path: &str, value: &str, supported: &[&str]) -> StatusCause {
    let supported = supported.join("\", \"");
    StatusCause::new(span, format!("{path}: Unsupported value: {value:?}: supported values: \"{supported}\""))
}

pub fn invalid(span: Span, path: &str, value: &str, detail: &str) -> StatusCause {
    invalid_unquoted(span, path, &format!("{value:?}"), detail)
}

pub fn invalid_unquoted(span: Span, path: &str, value: &str, detail: &str) -> StatusCause {
    StatusCause::new(span, format!("{path}: Invalid value: {value}: {detail}"))
}

pub fn invalid_amount(path: &str, amount: &Amount, detail: &str) -> StatusCause {
    invalid(amount.span, path, &amount.stored(), detail)
}
