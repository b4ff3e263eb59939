//! Undoes what web pages, wikis and word processors do to YAML.
//!
//! A character is replaced only where it breaks the structure. Inside prose it is the author's own.

use std::borrow::Cow;
use std::ops::Range;

use crate::lines::{Line, structural_lines};
use crate::{Diagnostic, DocumentId, Span, code, markup};

/// A document's text as it is parsed, with the way back to the text as it was pasted.
pub struct Repaired<'a> {
    document: DocumentId,
    text: Cow<'a, str>,
    /// One for each replacement, in the order of the text.
    shifts: Vec<Shift>,
}

/// From `offset` on, the repaired text is `removed_bytes` shorter than the pasted text.
struct Shift {
    offset: usize,
    removed_bytes: usize,
}

impl Repaired<'_> {
    pub fn text(&self) -> &str {
        &self.text
    }

    /// Where a range of the repaired text stands in the pasted text.
    pub fn span(&self, range: Range<usize>) -> Span {
        Span::new(self.document, self.pasted_offset(range.start)..self.pasted_offset(range.end))
    }

    fn pasted_offset(&self, offset: usize) -> usize {
        let shifts_before = self.shifts.partition_point(|shift| shift.offset <= offset);
        offset + self.shifts[..shifts_before].last().map_or(0, |shift| shift.removed_bytes)
    }
}

/// A character that looks like a part of YAML's structure, or like nothing at all.
#[derive(Clone, Copy, PartialEq)]
enum Lookalike {
    NoBreakSpace,
    Invisible,
    CurlyQuote,
    Dash,
}

struct Replacement {
    range: Range<usize>,
    lookalike: Lookalike,
}

impl Lookalike {
    fn plain_text(self) -> &'static str {
        match self {
            Self::NoBreakSpace => " ",
            Self::Invisible => "",
            Self::CurlyQuote => "\"",
            Self::Dash => "-",
        }
    }

    fn diagnostic(self, span: Span) -> Diagnostic {
        let message = match self {
            Self::NoBreakSpace => "No-break spaces were read as ordinary spaces.".into(),
            Self::Invisible => "Zero-width characters were ignored.".into(),
            Self::CurlyQuote => "Curly quotes were read as straight quotes.".into(),
            Self::Dash => markup!["A typographic dash was read as the ", code("-"), " of a list."],
        };
        let advice = match self {
            Self::NoBreakSpace => "Replace them with spaces".into(),
            Self::Invisible => "Delete them".into(),
            Self::CurlyQuote => markup!["Replace them with ", code("\"")],
            Self::Dash => markup!["Replace it with ", code("-")],
        };
        Diagnostic::recovered(span, message).hint(markup![advice, " before you give this to kubectl."])
    }
}

pub fn needs_repair(text: &str) -> bool {
    !find_replacements(text).is_empty()
}

/// Adds a diagnostic for the first lookalike of each kind.
pub fn repair<'a>(document: DocumentId, text: &'a str, diagnostics: &mut Vec<Diagnostic>) -> Repaired<'a> {
    let replacements = find_replacements(text);
    if replacements.is_empty() {
        return Repaired { document, text: text.into(), shifts: Vec::new() };
    }
    let mut repaired = String::new();
    let mut shifts = Vec::new();
    let mut reported = Vec::new();
    let mut copied_to = 0;
    for Replacement { range, lookalike } in replacements {
        repaired.push_str(&text[copied_to..range.start]);
        repaired.push_str(lookalike.plain_text());
        copied_to = range.end;
        shifts.push(Shift { offset: repaired.len(), removed_bytes: copied_to - repaired.len() });
        if !reported.contains(&lookalike) {
            reported.push(lookalike);
            diagnostics.push(lookalike.diagnostic(Span::new(document, range)));
        }
    }
    repaired.push_str(&text[copied_to..]);
    Repaired { document, text: repaired.into(), shifts }
}

fn find_replacements(text: &str) -> Vec<Replacement> {
    let mut replacements = Vec::new();
    if text.is_ascii() {
        return replacements;
    }
    for line in structural_lines(text) {
        if !line.text.is_ascii() {
            find_in_line(line, &mut replacements);
        }
    }
    replacements
}

fn find_in_line(line: Line<'_>, replacements: &mut Vec<Replacement>) {
    let mut scan = LineScan::new(line.text);
    for (at, character) in line.text.char_indices() {
        if let Some(lookalike) = scan.lookalike_at(at, character) {
            let start = line.offset + at;
            replacements.push(Replacement { range: start..start + character.len_utf8(), lookalike });
        }
        if !is_blank(character) {
            scan.last_visible = character;
        }
    }
}

/// What decides whether a character of one line is part of the structure.
struct LineScan<'a> {
    line: &'a str,
    /// From the first visible character to the last.
    content: Range<usize>,
    /// Curly quotes around a value alone are dealt with where that value is read.
    has_curly_key: bool,
    /// The last visible character so far, or a space if there is none.
    last_visible: char,
}

impl<'a> LineScan<'a> {
    fn new(line: &'a str) -> Self {
        let content_start = line.len() - line.trim_start_matches(is_blank).len();
        let content_end = line.trim_end_matches(is_blank).len();
        let key = line.split_once(':').map_or(line, |(key, _)| key);
        Self {
            line, content: content_start..content_end, has_curly_key: key.ends_with(['”', '“']), last_visible: ' '
        }
    }

    fn lookalike_at(&self, at: usize, character: char) -> Option<Lookalike> {
        if character.is_ascii() {
            return None;
        }
        if character.is_whitespace() && (!self.content.contains(&at) || ":-–,{[".contains(self.last_visible)) {
            return Some(Lookalike::NoBreakSpace);
        }
        // A joiner between the letters of another script, or inside an emoji, is meant.
        if is_invisible(character) && self.last_visible.is_ascii() {
            return Some(Lookalike::Invisible);
        }
        if matches!(character, '“' | '”' | '„') && self.has_curly_key {
            return Some(Lookalike::CurlyQuote);
        }
        let after = &self.line[at + character.len_utf8()..];
        if matches!(character, '–' | '—') && at == self.content.start && after.starts_with(is_blank) {
            return Some(Lookalike::Dash);
        }
        None
    }
}

fn is_blank(character: char) -> bool {
    character.is_whitespace() || is_invisible(character)
}

/// Zero-width spaces, joiners and direction marks, the byte order mark, and the soft hyphen.
fn is_invisible(character: char) -> bool {
    matches!(character, '\u{200B}'..='\u{200F}' | '\u{2060}' | '\u{FEFF}' | '\u{AD}')
}
