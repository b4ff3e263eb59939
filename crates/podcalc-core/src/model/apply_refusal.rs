//! A reason why applying a manifest fails, in podcalc's words.

use podcalc_yaml::{Markup, Span};

use super::field::Field;

#[derive(Clone, Debug)]
pub struct ApplyRefusal {
    pub span: Span,
    /// The end of a sentence.
    pub cause: Markup,
    pub hint: Markup,
}

impl ApplyRefusal {
    pub(super) fn new(field: Field<'_>, cause: impl Into<Markup>, hint: impl Into<Markup>) -> Self {
        Self { span: field.key_span, cause: cause.into(), hint: hint.into() }
    }
}
