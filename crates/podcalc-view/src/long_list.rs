//! How much of a long list the page shows, since every keystroke works out and draws what is shown.

/// A list is shown whole up to this length, and grows by as much when the reader asks for more.
pub const PAGE_OF_ROWS: usize = 50;
/// A list that is too long for that starts with about a screenful.
const FIRST_ROWS: usize = 20;

/// How many of `length` rows are shown once the reader has asked for `more`.
pub(crate) fn shown_rows(length: usize, more: usize) -> usize {
    let first = if length <= PAGE_OF_ROWS { length } else { FIRST_ROWS };
    length.min(first.saturating_add(more))
}
