//! The small parts that every view is made of.

use podcalc_yaml::Markup;
use serde::{Deserialize, Serialize};

/// Some words, and the lines of the input that they are about. A line says which file it is in: see [`crate::files`].
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Phrase {
    pub text: Markup,
    pub lines: Vec<u32>,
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
