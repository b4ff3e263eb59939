//! The small parts that every view is made of.

use podcalc_yaml::Markup;
use serde::{Deserialize, Serialize};

use crate::files::line_number;

/// Some words, and the lines of the input that they are about. A line says which file it is in: see [`crate::files`].
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Phrase {
    pub text: Markup,
    pub lines: Vec<u32>,
}

impl Phrase {
    /// The lines to show after the words. There are none if the words already say where to look.
    pub fn lines_to_append(&self) -> &[u32] {
        let words = self.text.to_string();
        let is_named = |line: &u32| names_line(&words, line_number(*line));
        if self.lines.iter().any(is_named) { &[] } else { &self.lines }
    }
}

fn names_line(words: &str, number: u32) -> bool {
    words.split(&format!("line {number}")).skip(1).any(|rest| !rest.starts_with(|c: char| c.is_ascii_digit()))
}

impl<T: Into<Markup>> From<T> for Phrase {
    fn from(text: T) -> Self {
        Self { text: text.into(), lines: Vec::new() }
    }
}

/// An amount as people say it, with the exact value at hand.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Figure {
    pub text: String,
    pub exact: String,
    pub lines: Vec<u32>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Tone {
    #[default]
    Plain,
    Good,
    Caution,
    Bad,
}

/// What stands at the foot of each answer.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Footer {
    pub caveats: Vec<Phrase>,
    /// Shell commands or Prometheus queries that show the same thing on a real cluster.
    pub confirm: Vec<String>,
}
