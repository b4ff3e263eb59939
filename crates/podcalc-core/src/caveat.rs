//! What an answer assumes.

use podcalc_yaml::{Markup, Span};
use serde::{Deserialize, Serialize};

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
    /// `None` for an assumption about the input as a whole.
    pub span: Option<Span>,
    pub message: Markup,
}

impl Caveat {
    pub fn new(topic: Topic, span: impl Into<Option<Span>>, message: impl Into<Markup>) -> Self {
        Self { topic, span: span.into(), message: message.into() }
    }
}
