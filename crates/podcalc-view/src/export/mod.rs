//! The answers as files to hand on. The page and the command both call these.

mod answers;
mod comparison;
mod csv;
mod github;
mod left_out;
pub(crate) mod markdown;
mod open_view;
mod panels;
mod reported;
mod summary;

use std::borrow::Cow;

pub use comparison::comparison;
pub use csv::csv;
pub use github::github;
pub use left_out::left_out;
pub use open_view::markdown;
pub use podcalc_core::facts::streamed_report as json;
pub use summary::{Summary, markdown_of};

/// Spells out control characters and those that reorder text, so that a name cannot break a line or drive a terminal.
pub fn inert(text: &str) -> Cow<'_, str> {
    // Nearly all text is printable ASCII, which needs no decoding.
    if text.bytes().all(|byte| matches!(byte, b' '..=b'~')) || !text.contains(is_active) {
        return text.into();
    }
    let mut shown = String::with_capacity(text.len());
    for c in text.chars() {
        if is_active(c) { shown.extend(c.escape_default()) } else { shown.push(c) }
    }
    shown.into()
}

fn is_active(c: char) -> bool {
    c.is_control() || matches!(c, '\u{2028}'..='\u{202E}' | '\u{2066}'..='\u{2069}')
}
