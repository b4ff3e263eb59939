//! Places in the input, and what is said about them.

mod map;
mod prose;
mod working;

use serde::{Deserialize, Serialize};

pub use map::{SourceMap, lines_with_offsets};
pub use prose::{LARGEST_EXACT, closest, count, listed, number, quoted};
pub use working::{Step, Working};

/// One input: a file, or the text in the editor.
#[derive(Clone, Copy, Debug)]
pub struct Source<'a> {
    pub(crate) name: Option<&'a str>,
    pub(crate) text: &'a str,
}

impl<'a> Source<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { name: None, text }
    }

    /// A source whose name stands in the report as `file`.
    pub fn named(name: &'a str, text: &'a str) -> Self {
        Self { name: Some(name), text }
    }
}

/// Names a stretch of the input for as long as its text is unchanged.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct DocumentId(pub u32);

/// Byte offsets within one document, so an edit elsewhere leaves them valid.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Span {
    pub document: DocumentId,
    pub start: u32,
    pub end: u32,
}

impl Span {
    pub fn new(document: DocumentId, range: std::ops::Range<usize>) -> Self {
        Self { document, start: range.start as u32, end: range.end as u32 }
    }
}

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
pub struct Problem {
    pub severity: Severity,
    pub span: Span,
    pub message: String,
    pub hint: Option<String>,
    /// kubectl would refuse the text, but its meaning is plain.
    pub recovered: bool,
}

impl Problem {
    pub fn new(severity: Severity, span: Span, message: impl Into<String>) -> Self {
        Self { severity, span, message: message.into(), hint: None, recovered: false }
    }

    pub fn error(span: Span, message: impl Into<String>) -> Self {
        Self::new(Severity::Error, span, message)
    }

    pub fn warning(span: Span, message: impl Into<String>) -> Self {
        Self::new(Severity::Warning, span, message)
    }

    pub fn info(span: Span, message: impl Into<String>) -> Self {
        Self::new(Severity::Info, span, message)
    }

    pub fn recovered(span: Span, message: impl Into<String>) -> Self {
        Self { recovered: true, ..Self::warning(span, message) }
    }

    pub fn hint(self, hint: impl Into<String>) -> Self {
        Self { hint: Some(hint.into()), ..self }
    }
}

/// The answer that an assumption could change.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Topic {
    Breakdown,
    Qos,
    Cgroups,
    Fit,
}

/// Something that podcalc assumed or does not model.
#[derive(Clone, Debug)]
pub struct Caveat {
    pub topic: Topic,
    pub span: Option<Span>,
    pub message: String,
}

impl Caveat {
    pub fn new(topic: Topic, span: impl Into<Option<Span>>, message: impl Into<String>) -> Self {
        Self { topic, span: span.into(), message: message.into() }
    }
}
