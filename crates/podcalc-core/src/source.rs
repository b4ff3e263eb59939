//! One input of an analysis.

/// One input: a file, or the text in the editor.
#[derive(Clone, Copy, Debug)]
pub struct Source<'a> {
    pub(crate) name: Option<&'a str>,
    pub(crate) text: &'a str,
}

impl<'a> Source<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { name: None, text }
    }

    /// A source whose name stands in the report as `file`.
    pub fn named(name: &'a str, text: &'a str) -> Self {
        Self { name: Some(name), text }
    }
}
