//! Undoes what web pages, wikis and word processors do to YAML.

use std::borrow::Cow;
use std::ops::Range;

use crate::{Diagnostic, DocumentId, Span, code, lines_with_offsets, markup};

/// A document's text as it is parsed, with the way back to the text as it was pasted.
pub struct Repaired<'a> {
    document: DocumentId,
    text: Cow<'a, str>,
    /// For each repair: the offset after it, and how many bytes were removed up to there.
    removed: Vec<(usize, usize)>,
}

impl Repaired<'_> {
    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn span(&self, range: Range<usize>) -> Span {
        let original = |offset: usize| {
            let before = self.removed.partition_point(|(after, _)| *after <= offset);
            offset + self.removed[..before].last().map_or(0, |(_, total)| *total)
        };
        Span::new(self.document, original(range.start)..original(range.end))
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Damage {
    OddSpace,
    Invisible,
    CurlyQuote,
    Dash,
}

impl Damage {
    fn diagnostic(self, span: Span) -> Diagnostic {
        let (message, hint) = match self {
            Self::OddSpace => {
                (markup!["No-break spaces were read as ordinary spaces."], markup!["Replace them with spaces"])
            }
            Self::Invisible => (markup!["Zero-width characters were ignored."], markup!["Delete them"]),
            Self::CurlyQuote => {
                (markup!["Curly quotes were read as straight quotes."], markup!["Replace them with ", code("\"")])
            }
            Self::Dash => (
                markup!["A typographic dash was read as the ", code("-"), " of a list."],
                markup!["Replace it with ", code("-")],
            ),
        };
        Diagnostic::recovered(span, message).hint(markup![hint, " before you give this to kubectl."])
    }
}

pub fn repair(document: DocumentId, text: &str) -> (Repaired<'_>, Vec<Diagnostic>) {
    let damage = if text.is_ascii() { Vec::new() } else { find_damage(text) };
    if damage.is_empty() {
        return (Repaired { document, text: text.into(), removed: Vec::new() }, Vec::new());
    }
    let (mut mended, mut removed, mut diagnostics, mut seen) = (String::new(), Vec::new(), Vec::new(), Vec::new());
    let mut copied = 0;
    for (range, kind) in damage {
        mended.push_str(&text[copied..range.start]);
        mended.push_str(match kind {
            Damage::OddSpace => " ",
            Damage::Invisible => "",
            Damage::CurlyQuote => "\"",
            Damage::Dash => "-",
        });
        copied = range.end;
        removed.push((mended.len(), copied - mended.len()));
        if !seen.contains(&kind) {
            seen.push(kind);
            diagnostics.push(kind.diagnostic(Span::new(document, range)));
        }
    }
    mended.push_str(&text[copied..]);
    (Repaired { document, text: mended.into(), removed }, diagnostics)
}

/// Only where a character breaks the structure. Inside prose it is the author's own.
fn find_damage(text: &str) -> Vec<(Range<usize>, Damage)> {
    let mut found = Vec::new();
    let mut block_scalar_under = None;
    for (offset, line) in lines_with_offsets(text) {
        let indent = line.len() - line.trim_start_matches(' ').len();
        if block_scalar_under.is_some_and(|parent| indent > parent || line.trim().is_empty()) {
            continue;
        }
        let header = line.trim_end().trim_end_matches(['-', '+']);
        block_scalar_under = [": |", ": >", "- |", "- >"].iter().any(|end| header.ends_with(end)).then_some(indent);
        if !line.is_ascii() && !line[indent..].starts_with('#') {
            let shifted = |(range, kind): (Range<usize>, Damage)| (offset + range.start..offset + range.end, kind);
            found.extend(damage_in_line(line).map(shifted));
        }
    }
    found
}

fn damage_in_line(line: &str) -> impl Iterator<Item = (Range<usize>, Damage)> {
    let is_blank = |c: char| c.is_whitespace() || is_invisible(c);
    let content = line.len() - line.trim_start_matches(is_blank).len()..line.trim_end_matches(is_blank).len();
    // Curly quotes around a value alone are dealt with where that value is read.
    let has_curly_key = line.split(':').next().is_some_and(|key| key.ends_with(['”', '“']));
    let mut previous = ' ';
    line.char_indices().filter_map(move |(at, c)| {
        let range = at..at + c.len_utf8();
        let kind = match c {
            _ if c.is_ascii() => None,
            _ if c.is_whitespace() => {
                (!content.contains(&at) || ":-–,{[".contains(previous)).then_some(Damage::OddSpace)
            }
            // Joiners between other scripts' letters, and inside emoji, are meant.
            _ if is_invisible(c) => previous.is_ascii().then_some(Damage::Invisible),
            '“' | '”' | '„' if has_curly_key => Some(Damage::CurlyQuote),
            '–' | '—' if at == content.start && line[range.end..].starts_with(is_blank) => Some(Damage::Dash),
            _ => None,
        };
        if !is_blank(c) {
            previous = c;
        }
        Some((range, kind?))
    })
}

fn is_invisible(c: char) -> bool {
    matches!(c, '\u{200B}'..='\u{200F}' | '\u{2060}' | '\u{FEFF}' | '\u{AD}')
}
