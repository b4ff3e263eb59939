//! One input of an analysis.

/// One input: a file, or the text in the editor.
#[derive(Clone, Copy, Debug)]
pub struct Source<'a> {
    pub(crate) name: Option<&'a str>,
    pub(crate) text: &'a str,
    pub(crate) revision: Option<u64>,
}

impl<'a> Source<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { name: None, text, revision: None }
    }

    /// A source whose name stands in the report as `file`.
    pub fn named(name: &'a str, text: &'a str) -> Self {
        Self { name: Some(name), text, revision: None }
    }

    /// For a large first source that seldom changes. The caller promises that each text gets a revision of its own,
    /// so an [`Analyzer`](crate::Analyzer) need not look at the text to know that it has read it.
    #[cfg(feature = "facts")]
    pub fn with_revision(self, revision: u64) -> Self {
        Self { revision: Some(revision), ..self }
    }
}
