//! The derivation of a figure, written by the code that computes it.

use podcalc_yaml::{Markup, Span};

use crate::cgroup::Contents;

#[derive(Clone, Debug)]
pub struct Step {
    pub text: Markup,
    pub spans: Vec<Span>,
}

/// Collects steps when someone asked for them, and otherwise costs nothing.
#[derive(Clone, Debug, Default)]
pub struct Working {
    wanted: bool,
    pub steps: Vec<Step>,
    /// What the figure means, in a line.
    pub meaning: Markup,
    /// Moves into `cgroup::File` once no view builds a `File` field by field.
    pub(crate) contents: Contents,
}

impl Working {
    pub fn new(wanted: bool) -> Self {
        Self { wanted, ..Self::default() }
    }

    pub fn step(&mut self, spans: impl IntoIterator<Item = Span>, text: impl FnOnce() -> Markup) {
        if self.wanted {
            self.steps.push(Step { text: text(), spans: spans.into_iter().collect() });
        }
    }

    pub fn means(&mut self, text: impl FnOnce() -> Markup) {
        if self.wanted {
            self.meaning = text();
        }
    }
}
