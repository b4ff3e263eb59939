//! The message under the editor that says what has just happened, and how that is undone.

use super::opening::Source;
use crate::link::Link;
use crate::store::{Cleared, Durability};

pub struct Toast {
    pub text: String,
    pub undo: Option<Undo>,
}

pub enum Undo {
    /// The editor's own last step.
    Edit,
    /// Back to what was open, however many examples have come since.
    Replacement(Box<Link>),
    Clear,
}

impl Toast {
    pub fn plain(text: String) -> Self {
        Self { text, undo: None }
    }

    pub fn with_undo(text: &str, undo: Undo) -> Self {
        Self { text: text.into(), undo: Some(undo) }
    }

    pub fn cleared(cleared: &Cleared, source: Source) -> Self {
        let mut text = match source {
            Source::Link { .. } => "This text was cleared. Your draft and your earlier texts are untouched.".into(),
            _ => what_was_cleared(cleared),
        };
        if !cleared.is_stored() {
            text.push_str(" You can undo that until a reload.");
        }
        Self::with_undo(&text, Undo::Clear)
    }

    /// `durability` is how long the old text lasts in the list of replaced texts, if it went there.
    pub fn replaced(what_happened: &str, old: Link, durability: Option<Durability>) -> Self {
        let promise = match durability {
            None => "",
            Some(Durability::Stored) => " You can get yours back later too, under Examples.",
            Some(_) => " Yours is under Examples, but this browser will not store it, so a reload loses it.",
        };
        Self::with_undo(&format!("{what_happened}{promise}"), Undo::Replacement(old.into()))
    }
}

fn what_was_cleared(cleared: &Cleared) -> String {
    let list = match cleared.earlier_texts() {
        0 => return "Your text was cleared.".into(),
        1 => "list of 1 earlier text under Examples".into(),
        count => format!("list of {count} earlier texts under Examples"),
    };
    if cleared.had_text() {
        format!("Your text was cleared, and so was the {list}.")
    } else {
        format!("Your {list} was cleared.")
    }
}
