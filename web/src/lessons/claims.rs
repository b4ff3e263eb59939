//! A lesson's claims about the report, each written `{/pointer = claim}`, and the figures that take their places.

use std::collections::BTreeMap;

use crate::host::Host;
use crate::json::{from_json, to_json};
use crate::lessons::data::Lesson;

/// The values of one report at a lesson's pointers, as JavaScript prints them.
pub struct Figures(pub BTreeMap<String, String>);

impl Figures {
    /// `options` is in JSON.
    pub async fn of(host: &Host, lesson: &Lesson, text: &str, options: &str) -> Result<Self, String> {
        from_json(host.figures(text, options, &to_json(&pointers(lesson))).await).map(Self)
    }

    fn at(&self, pointer: &str) -> &str {
        match self.0.get(pointer).map(String::as_str) {
            None | Some("undefined" | "null") => "none",
            Some(figure) => figure,
        }
    }

    /// The text with the report's figure in place of each claim.
    pub fn fill(&self, text: &str) -> String {
        replace_claims(text, &mut |pointer, _| self.at(pointer).into())
    }

    /// Describes the first claim in the text that the report does not bear out.
    pub fn false_claim(&self, text: &str) -> Option<String> {
        let mut first = None;
        replace_claims(text, &mut |pointer, claim| {
            let figure = self.at(pointer);
            if first.is_none() && figure != claim {
                first = Some(format!("it expects \"{claim}\" at {pointer}, but the report has \"{figure}\""));
            }
            String::new()
        });
        first
    }
}

pub fn pointers(lesson: &Lesson) -> Vec<String> {
    let (goal, outcome) = lesson.change.as_ref().map_or(("", ""), |change| (&change.goal, &change.outcome));
    let mut pointers = Vec::new();
    for text in [&lesson.answer, &lesson.explanation, goal, outcome] {
        replace_claims(text, &mut |pointer, _| {
            pointers.push(pointer.into());
            String::new()
        });
    }
    pointers
}

/// `replacement` takes the pointer and the claim.
fn replace_claims(text: &str, replacement: &mut dyn FnMut(&str, &str) -> String) -> String {
    let mut pieces = text.split("{/");
    let mut replaced = pieces.next().unwrap_or_default().to_string();
    for piece in pieces {
        let (inner, rest) = piece.split_once('}').unwrap_or((piece, ""));
        let (pointer, claim) = inner.split_once(" = ").unwrap_or((inner, ""));
        replaced = replaced + &replacement(&format!("/{pointer}"), claim) + rest;
    }
    replaced
}
