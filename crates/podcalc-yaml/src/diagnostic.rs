//! What is said about text that cannot be read as it stands.

use serde::{Deserialize, Serialize};

use crate::{Correction, Markup, Span};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    Info,
    Warning,
    Error,
}

/// Something wrong with, or worth saying about, a place in the input.
#[derive(Clone, Debug, PartialEq)]
pub struct Diagnostic {
    pub severity: Severity,
    pub span: Span,
    pub message: Markup,
    pub hint: Option<Markup>,
    /// kubectl would refuse the text, but its meaning is plain.
    pub recovered: bool,
    /// It is `recovered`, and the mistake is in an object that people apply, not in the text around it.
    pub is_refusal: bool,
    /// Part of the input was cut off or could not be used, so an answer may be missing something.
    pub is_gap: bool,
    /// Amounts that a fix may write in place of the one at `span`, likeliest first.
    pub replacements: Vec<String>,
    /// The fix of the key at `span`.
    pub correction: Option<Correction>,
}

impl Diagnostic {
    pub fn new(severity: Severity, span: Span, message: impl Into<Markup>) -> Self {
        let message = message.into();
        Self {
            severity,
            span,
            message,
            hint: None,
            recovered: false,
            is_refusal: false,
            is_gap: false,
            replacements: Vec::new(),
            correction: None,
        }
    }

    pub fn error(span: Span, message: impl Into<Markup>) -> Self {
        Self::new(Severity::Error, span, message)
    }

    pub fn warning(span: Span, message: impl Into<Markup>) -> Self {
        Self::new(Severity::Warning, span, message)
    }

    pub fn info(span: Span, message: impl Into<Markup>) -> Self {
        Self::new(Severity::Info, span, message)
    }

    pub fn recovered(span: Span, message: impl Into<Markup>) -> Self {
        Self { recovered: true, ..Self::warning(span, message) }
    }

    pub fn gap(span: Span, message: impl Into<Markup>) -> Self {
        Self { is_gap: true, ..Self::warning(span, message) }
    }

    pub fn hint(self, hint: impl Into<Markup>) -> Self {
        Self { hint: Some(hint.into()), ..self }
    }
}
