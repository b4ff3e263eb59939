//! Pieces of GitHub-flavoured Markdown in which the user's text stays text. Each is safe in a table cell.

use podcalc_yaml::{Markup, Piece};

use super::inert;
use crate::{Footer, Phrase, Segment};

/// Escapes plain words, so that a renderer finds no markup, link or mention in them.
pub(crate) fn text(words: &str) -> String {
    let mut escaped = String::with_capacity(words.len());
    for c in inert(words).chars() {
        match c {
            // Entities, because renderers disagree about a backslash before these.
            '<' => escaped.push_str("&lt;"),
            '>' => escaped.push_str("&gt;"),
            '&' => escaped.push_str("&amp;"),
            '\\' => escaped.push_str("&#92;"),
            // The word joiner keeps GitHub from notifying the user whose name follows.
            '@' => escaped.push_str("@&#8288;"),
            '`' | '*' | '_' | '[' | ']' | '|' | '~' | '$' | '#' => escaped.extend(['\\', c]),
            _ => escaped.push(c),
        }
    }
    escaped.replace("://", "\\://").replace("www.", "www\\.")
}

/// A name or a value as code, or as plain words if it could break out of a code span or a cell.
pub(crate) fn code(words: &str) -> String {
    if words.trim().is_empty() || words.contains(['`', '|']) { text(words) } else { format!("`{}`", inert(words)) }
}

/// A sentence from the engine.
pub(crate) fn prose(sentence: &Markup) -> String {
    let mut written = String::new();
    for piece in sentence.pieces() {
        written += &match piece {
            // Two code spans that touched would read as one with a longer fence.
            Piece::Code(words) if !written.ends_with('`') => code(words),
            Piece::Code(words) | Piece::Words(words) => text(words),
        };
    }
    written
}

/// Several sentences from the engine on one line.
pub(crate) fn sentences(phrases: &[Phrase]) -> String {
    phrases.iter().map(|phrase| prose(&phrase.text)).collect::<Vec<_>>().join(" ")
}

/// The parts of a bar, each with its amount.
pub(crate) fn segments(segments: &[Segment]) -> String {
    let parts: Vec<_> =
        segments.iter().map(|part| format!("{} {}", code(&part.label), text(&part.amount.text))).collect();
    parts.join(", ")
}

/// A view's caveats as a list.
pub(crate) fn notes(footer: &Footer) -> String {
    list(footer.caveats.iter().map(|caveat| format!("Note: {}", prose(&caveat.text))))
}

/// A block of code, behind a fence that is longer than any run of backticks in it.
pub(crate) fn fenced(language: &str, code: &str) -> String {
    let longest_run = code.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat((longest_run + 1).max(3));
    let lines: Vec<_> = code.lines().map(inert).collect();
    format!("{fence}{language}\n{}\n{fence}", lines.join("\n"))
}

#[derive(Clone, Copy)]
pub(crate) enum Align {
    Left,
    Right,
}

impl Align {
    fn delimiter(self) -> &'static str {
        match self {
            Self::Left => "---",
            Self::Right => "--:",
        }
    }
}

/// Titles and cells are Markdown already.
pub(crate) fn table<const N: usize>(
    columns: [(&str, Align); N],
    rows: impl IntoIterator<Item = [String; N]>,
) -> String {
    let titles = columns.map(|(title, _)| title.to_string());
    let delimiters = columns.map(|(_, align)| align.delimiter().to_string());
    let mut lines = vec![table_line(&titles), table_line(&delimiters)];
    for cells in rows {
        lines.push(table_line(&cells));
    }
    lines.join("\n")
}

/// The first row is the heading. Cells are plain words.
pub(crate) fn table_of_rows(rows: &[Vec<String>]) -> String {
    let Some(heading) = rows.first() else { return String::new() };
    let mut lines = Vec::new();
    for row in rows {
        let cells: Vec<String> = row.iter().map(|cell| text(cell)).collect();
        lines.push(table_line(&cells));
    }
    lines.insert(1, table_line(&vec![Align::Left.delimiter().to_string(); heading.len()]));
    lines.join("\n")
}

fn table_line(cells: &[String]) -> String {
    format!("| {} |", cells.join(" | "))
}

/// ` (words)`, or nothing if there are no words.
pub(crate) fn aside(words: &str) -> String {
    if words.is_empty() { String::new() } else { format!(" ({})", text(words)) }
}

/// Items are Markdown already.
pub(crate) fn list(items: impl IntoIterator<Item = String>) -> String {
    items.into_iter().map(|item| format!("- {item}")).collect::<Vec<_>>().join("\n")
}

/// Puts a blank line between blocks, and leaves out empty ones.
pub(crate) fn document(blocks: impl IntoIterator<Item = String>) -> String {
    blocks.into_iter().filter(|block| !block.is_empty()).collect::<Vec<_>>().join("\n\n") + "\n"
}
