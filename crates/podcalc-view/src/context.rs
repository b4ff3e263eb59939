//! What every view needs: the facts, and the lines of the input that they come from.

use std::ops::Deref;

use podcalc_core::Analysis;
use podcalc_core::facts::Facts;
use podcalc_core::stages::order::distinct;
use podcalc_core::stages::quantity::{self, Quantity};
use podcalc_core::stages::working::Step;
use podcalc_yaml::{Markup, Span};

use crate::{Figure, Phrase};

#[derive(Clone, Copy)]
pub(crate) struct Context<'a> {
    pub analysis: &'a Analysis,
}

impl Deref for Context<'_> {
    type Target = Facts;

    fn deref(&self) -> &Facts {
        self.analysis.facts()
    }
}

impl<'a> Context<'a> {
    pub fn new(analysis: &'a Analysis) -> Self {
        Self { analysis }
    }

    pub fn lines(&self, spans: impl IntoIterator<Item = Span>) -> Vec<u32> {
        distinct(spans.into_iter().filter_map(|span| Some(self.map.position(span)?.line)))
    }

    pub fn phrase(&self, spans: impl IntoIterator<Item = Span>, text: impl Into<Markup>) -> Phrase {
        Phrase { text: text.into(), lines: self.lines(spans) }
    }

    pub fn steps(&self, steps: Vec<Step>) -> Vec<Phrase> {
        steps.into_iter().map(|step| self.phrase(step.spans, step.text)).collect()
    }

    pub fn figure(&self, spans: impl IntoIterator<Item = Span>, resource: &str, amount: Option<Quantity>) -> Figure {
        let lines = self.lines(spans);
        let Some(amount) = amount else { return Figure { text: "none".into(), exact: String::new(), lines } };
        Figure { text: quantity::say(resource, amount), exact: quantity::exact(resource, amount), lines }
    }
}
