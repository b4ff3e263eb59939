//! A sentence in which code is told from words by its type, so that no renderer has to parse it.

use std::borrow::Cow;
use std::fmt::{self, Display};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

const BACKTICK: char = '`';

/// Build one with [`markup!`](crate::markup!). A plain string converts to words alone, whatever it holds.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Markup(Vec<Piece>);

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Piece {
    Words(String),
    /// A name, a key, a value or a command.
    Code(String),
}

/// Joins words, numbers and other markup.
///
/// ```
/// use podcalc_yaml::{code, markup};
///
/// let sentence = markup!["Set ", code("replicas"), " to ", 3_u32, "."];
/// assert_eq!(sentence.to_string(), "Set `replicas` to 3.");
/// ```
#[macro_export]
macro_rules! markup {
    ($($part:expr),* $(,)?) => {
        $crate::Markup::concat(&[$(&$part),*])
    };
}

/// Something that can be a part of a sentence.
pub trait ToMarkup {
    fn append_to(&self, markup: &mut Markup);
}

/// Makes types whose `Display` gives plain words usable in [`markup!`](crate::markup!).
#[macro_export]
macro_rules! display_as_words {
    ($($type:ty),*) => {$(
        impl $crate::ToMarkup for $type {
            fn append_to(&self, markup: &mut $crate::Markup) {
                markup.push_words(&self.to_string());
            }
        }
    )*};
}

display_as_words!(u8, u32, u64, u128, usize, i32, i64, i128, f32, f64);

/// Code of podcalc's own. For the user's text, which may be long or hold anything, use [`quoted`](crate::quoted).
pub fn code(text: impl Display) -> Markup {
    Markup(vec![Piece::Code(text.to_string())])
}

impl Markup {
    pub fn concat(parts: &[&dyn ToMarkup]) -> Self {
        let mut markup = Self::default();
        for part in parts {
            part.append_to(&mut markup);
        }
        markup
    }

    pub fn join(parts: impl IntoIterator<Item = impl ToMarkup>, separator: &str) -> Self {
        let mut markup = Self::default();
        for (index, part) in parts.into_iter().enumerate() {
            if index > 0 {
                markup.push_words(separator);
            }
            markup.push(part);
        }
        markup
    }

    pub fn pieces(&self) -> &[Piece] {
        &self.0
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn push(&mut self, part: impl ToMarkup) {
        part.append_to(self);
    }

    pub fn push_words(&mut self, words: &str) {
        if words.is_empty() {
            return;
        }
        match self.0.last_mut() {
            Some(Piece::Words(last)) => last.push_str(words),
            _ => self.0.push(Piece::Words(words.into())),
        }
    }

    /// Makes the first letter a capital, for the start of a sentence. Code keeps its case.
    pub fn capitalized(mut self) -> Self {
        if let Some(Piece::Words(words)) = self.0.first_mut()
            && let Some(first) = words.get_mut(..1)
        {
            first.make_ascii_uppercase();
        }
        self
    }
}

/// Plain text, for the report and the terminal, in which code stands between backticks.
impl Display for Markup {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for piece in &self.0 {
            match piece {
                Piece::Words(words) => f.write_str(words)?,
                Piece::Code(code) => write!(f, "{BACKTICK}{code}{BACKTICK}")?,
            }
        }
        Ok(())
    }
}

impl From<&str> for Markup {
    fn from(words: &str) -> Self {
        markup![words]
    }
}

impl From<String> for Markup {
    fn from(words: String) -> Self {
        markup![words]
    }
}

impl From<&String> for Markup {
    fn from(words: &String) -> Self {
        markup![words]
    }
}

impl ToMarkup for Markup {
    fn append_to(&self, markup: &mut Markup) {
        for piece in &self.0 {
            match piece {
                Piece::Words(words) => markup.push_words(words),
                Piece::Code(_) => markup.0.push(piece.clone()),
            }
        }
    }
}

impl ToMarkup for str {
    fn append_to(&self, markup: &mut Markup) {
        markup.push_words(self);
    }
}

impl ToMarkup for String {
    fn append_to(&self, markup: &mut Markup) {
        self.as_str().append_to(markup);
    }
}

impl ToMarkup for Arc<str> {
    fn append_to(&self, markup: &mut Markup) {
        (**self).append_to(markup);
    }
}

impl ToMarkup for Cow<'_, str> {
    fn append_to(&self, markup: &mut Markup) {
        (**self).append_to(markup);
    }
}

impl<T: ToMarkup + ?Sized> ToMarkup for &T {
    fn append_to(&self, markup: &mut Markup) {
        (**self).append_to(markup);
    }
}

/// `None` adds nothing, which suits a clause that only some sentences have.
impl<T: ToMarkup> ToMarkup for Option<T> {
    fn append_to(&self, markup: &mut Markup) {
        if let Some(part) = self {
            part.append_to(markup);
        }
    }
}
