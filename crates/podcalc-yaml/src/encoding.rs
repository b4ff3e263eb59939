//! Bytes to text, and the diagnostics for text that came from bytes in another encoding.
//!
//! The diagnostics look at the text, because the page and the JavaScript API never see the bytes.

use std::borrow::Cow;
use std::char::REPLACEMENT_CHARACTER;

use crate::lines::{lines, structural_lines};
use crate::{Diagnostic, DocumentId, Span, code, markup};

/// So many ASCII characters in a row, each beside a zero byte, are taken for UTF-16.
const UTF16_RUN: usize = 4;

/// Reads a file as UTF-8, or as UTF-16 if it starts with that byte order mark, as PowerShell's `>` writes it.
///
/// Bytes that are not valid become U+FFFD. An analysis reports those where they could change its result.
// The wasm modules must not call this, or they would carry encoding_rs's tables. A browser decodes for them.
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    let (text, _, _) = encoding_rs::UTF_8.decode(bytes);
    text
}

/// Says so if a document was not saved as UTF-8. After an error, the document must not be parsed.
pub fn check(document: DocumentId, text: &str) -> Option<Diagnostic> {
    check_for_utf16(document, text).or_else(|| check_for_lost_characters(document, text))
}

fn check_for_utf16(document: DocumentId, text: &str) -> Option<Diagnostic> {
    memchr::memchr(0, text.as_bytes())?;
    let line = lines(text).find(|line| line.text.as_bytes().windows(2 * UTF16_RUN).any(is_ascii_in_utf16))?;
    let message = "Your YAML is UTF-16 that was read as UTF-8, so every second character is a zero byte.";
    let hint = "Save the file as UTF-8. podcalc reads UTF-16 only from a file that starts with a byte order mark.";
    Some(Diagnostic::error(Span::new(document, line.content_range()), message).hint(hint))
}

fn is_ascii_in_utf16(bytes: &[u8]) -> bool {
    bytes.chunks(2).all(|pair| matches!(pair, [b' '..=b'~', 0]))
}

/// A lost character in a comment or in a block scalar changes no result, and gets no diagnostic.
fn check_for_lost_characters(document: DocumentId, text: &str) -> Option<Diagnostic> {
    if text.is_ascii() || !text.contains(REPLACEMENT_CHARACTER) {
        return None;
    }
    let mut first_in_a_value = None;
    for line in structural_lines(text) {
        let content = line.text.split_once(" #").map_or(line.text, |(content, _)| content);
        let first_colon = content.find(':').unwrap_or(0);
        for (at, lost) in content.match_indices(REPLACEMENT_CHARACTER) {
            let span = Span::new(document, line.offset + at..line.offset + at + lost.len());
            let before = &content[..at];
            let is_in_key = at < first_colon;
            if !has_open_quote(before) && (is_in_key || is_start_of_key_or_value(before)) {
                return Some(lost_structure(span));
            }
            first_in_a_value.get_or_insert(span);
        }
    }
    first_in_a_value.map(lost_letter)
}

fn has_open_quote(text: &str) -> bool {
    ['"', '\''].into_iter().any(|quote| text.matches(quote).count() % 2 == 1)
}

fn is_start_of_key_or_value(before: &str) -> bool {
    let before = before.trim_end();
    before.is_empty() || before.ends_with([':', '-', ',', '{', '['])
}

fn lost_structure(span: Span) -> Diagnostic {
    let message =
        markup!["A character here was not saved as UTF-8, and was read as ", code(REPLACEMENT_CHARACTER), "."];
    let hint = "It may have been a curly quote, a long dash or a no-break space. \
        Type it again as a plain one, or save the original file as UTF-8.";
    Diagnostic::error(span, message).hint(hint)
}

fn lost_letter(span: Span) -> Diagnostic {
    let message =
        markup!["A character in this value was not saved as UTF-8, and was read as ", code(REPLACEMENT_CHARACTER), "."];
    Diagnostic::warning(span, message).hint("Type it again, or save the original file as UTF-8.")
}

#[cfg(test)]
mod tests {
    use super::decode;

    #[test]
    fn a_byte_order_mark_names_the_encoding() {
        let text = "name: “é”";
        let marked = format!("\u{feff}{text}");
        let little_endian: Vec<u8> = marked.encode_utf16().flat_map(u16::to_le_bytes).collect();
        let big_endian: Vec<u8> = marked.encode_utf16().flat_map(u16::to_be_bytes).collect();
        for bytes in [text.as_bytes(), marked.as_bytes(), &little_endian, &big_endian] {
            assert_eq!(decode(bytes), text);
        }
    }
}
