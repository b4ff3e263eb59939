//! What a lesson or a myth holds. `docs/lessons.md` describes the files.

use podcalc_core::Options;
use podcalc_view::{Markup, code};
use serde::Deserialize;

use crate::link::{Link, OpenView};

#[derive(Debug, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Lesson {
    /// Its link holds this, so it never changes.
    pub name: String,
    pub title: String,
    /// Empty for a myth.
    pub question: String,
    /// Each is a value of the report, and how to say it.
    pub choices: Vec<(String, String)>,
    /// A figure that equals the right choice. For a myth, the truth in words.
    pub answer: String,
    pub explanation: String,
    pub change: Option<Change>,
    pub manifest: String,
    pub options: Options,
    pub open: OpenView,
    /// Only its link opens it.
    pub unlisted: bool,
}

#[derive(Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Change {
    pub task: String,
    /// The task is done when the report bears out these claims, whatever the edit was.
    pub goal: String,
    /// With `to`, one edit that reaches the goal.
    pub from: String,
    pub to: String,
    pub outcome: String,
}

impl Lesson {
    pub fn address(&self) -> String {
        format!("#lesson={}", self.name)
    }

    pub fn link(&self) -> Link {
        Link { text: self.manifest.clone(), options: self.options.clone(), open: self.open.clone(), ..Link::default() }
    }

    pub fn is_myth(&self) -> bool {
        self.question.is_empty()
    }

    pub fn changed_manifest(&self) -> Option<String> {
        self.change.as_ref().map(|change| self.manifest.replacen(&change.from, &change.to, 1))
    }

    pub fn changed_line(&self) -> Option<u32> {
        let (before, _) = self.manifest.split_once(&self.change.as_ref()?.from)?;
        Some(before.matches('\n').count() as u32 + 1)
    }
}

/// Reads a lesson's text, in which its author puts code between backticks.
pub fn markup_of(text: &str) -> Markup {
    let mut markup = Markup::default();
    for (index, part) in text.split('`').enumerate() {
        if index % 2 == 0 {
            markup.push(part);
        } else {
            markup.push(code(part));
        }
    }
    markup
}
