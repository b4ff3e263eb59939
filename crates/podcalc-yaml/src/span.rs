//! Places in the input.

use std::ops::Range;

/// Names a stretch of the input for as long as its text is unchanged.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct DocumentId(pub u32);

/// Byte offsets within one document, so an edit elsewhere leaves them valid.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Span {
    pub document: DocumentId,
    pub start: u32,
    pub end: u32,
}

impl Span {
    pub fn new(document: DocumentId, range: Range<usize>) -> Self {
        Self { document, start: range.start as u32, end: range.end as u32 }
    }
}
