//! The derivation of a figure, in sentences that point at the lines they rest on.

use podcalc_yaml::{Markup, Span};

#[derive(Clone, Debug)]
pub struct Step {
    pub text: Markup,
    pub spans: Vec<Span>,
}

/// The steps that lead to one figure.
///
/// Sentences are passed as closures, because the report asks for the figures of thousands of pods and no sentences.
#[derive(Clone, Debug, Default)]
pub struct Working {
    is_wanted: bool,
    pub steps: Vec<Step>,
    /// What the figure means, in one line.
    pub meaning: Markup,
}

impl Working {
    /// A `Working` that is not wanted stays empty.
    pub fn new(is_wanted: bool) -> Self {
        Self { is_wanted, ..Self::default() }
    }

    pub fn step(&mut self, spans: impl IntoIterator<Item = Span>, text: impl FnOnce() -> Markup) {
        if self.is_wanted {
            self.steps.push(Step { text: text(), spans: spans.into_iter().collect() });
        }
    }

    pub fn means(&mut self, text: impl FnOnce() -> Markup) {
        if self.is_wanted {
            self.meaning = text();
        }
    }
}
