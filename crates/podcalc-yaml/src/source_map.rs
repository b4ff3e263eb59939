//! Spans to files, lines and columns.

use std::collections::HashMap;
use std::sync::Arc;

use crate::{DocumentId, Span};

/// Each line without its ending (LF, CRLF or CR), with the offset at which it starts.
pub fn lines_with_offsets(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let mut next = 0;
    std::iter::from_fn(move || {
        let start = next;
        let rest = text.get(start..).filter(|rest| !rest.is_empty())?;
        let length = memchr::memchr2(b'\n', b'\r', rest.as_bytes()).unwrap_or(rest.len());
        next += length + if matches!(rest.as_bytes()[length..], [b'\r', b'\n', ..]) { 2 } else { 1 };
        Some((start, &rest[..length]))
    })
}

#[derive(Debug)]
struct File {
    name: Option<String>,
    line_starts: Vec<u32>,
    /// For each multi-byte character: the offset after it, and how many bytes beyond UTF-16 units precede that.
    surplus: Vec<(u32, u32)>,
}

#[derive(Debug, Default)]
pub struct SourceMap {
    files: Vec<File>,
    /// The file and the offset at which each document now starts.
    origins: HashMap<DocumentId, (usize, u32)>,
    editable: HashMap<DocumentId, Arc<str>>,
}

/// Lines and columns count from 1, and columns count UTF-16 units, as editors do.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Position {
    pub file: usize,
    pub line: u32,
    pub column: u32,
    pub end_column: u32,
}

impl SourceMap {
    pub fn add_file(&mut self, name: Option<&str>, text: &str) {
        let mut line_starts: Vec<u32> = lines_with_offsets(text).map(|(start, _)| start as u32).collect();
        if line_starts.is_empty() {
            line_starts.push(0);
        }
        let mut surplus = Vec::new();
        if !text.is_ascii() {
            let mut total = 0;
            for (offset, c) in text.char_indices().filter(|(_, c)| !c.is_ascii()) {
                total += (c.len_utf8() - c.len_utf16()) as u32;
                surplus.push(((offset + c.len_utf8()) as u32, total));
            }
        }
        self.files.push(File { name: name.map(String::from), line_starts, surplus });
    }

    /// Records that a document starts at `offset` in the file that was added last.
    pub fn place(&mut self, document: DocumentId, offset: usize) {
        self.origins.insert(document, (self.files.len().saturating_sub(1), offset as u32));
    }

    pub fn allow_edits(&mut self, document: DocumentId, text: Arc<str>) {
        self.editable.insert(document, text);
    }

    /// The text of a document that a fix may edit.
    pub fn editable_text(&self, document: DocumentId) -> Option<&str> {
        self.editable.get(&document).map(|text| &**text)
    }

    pub fn file_name(&self, file: usize) -> Option<&str> {
        self.files.get(file)?.name.as_deref()
    }

    /// A key that puts spans in input order.
    pub fn offset(&self, span: Span) -> Option<(usize, u32, u32)> {
        self.origins.get(&span.document).map(|(file, base)| (*file, base + span.start, base + span.end))
    }

    /// Where a span starts, and where it ends or leaves that line.
    pub fn position(&self, span: Span) -> Option<Position> {
        let &(index, base) = self.origins.get(&span.document)?;
        let file = self.files.get(index)?;
        let start = base + span.start;
        let line = file.line_starts.partition_point(|line_start| *line_start <= start);
        let end = (base + span.end).min(file.line_starts.get(line).map_or(u32::MAX, |next| next - 1));
        let units = |offset: u32| {
            let before = file.surplus.partition_point(|(after, _)| *after <= offset);
            offset - file.surplus[..before].last().map_or(0, |(_, total)| *total)
        };
        let column = |offset| units(offset) - units(file.line_starts[line - 1]) + 1;
        Some(Position { file: index, line: line as u32, column: column(start), end_column: column(end.max(start)) })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn columns_count_utf16_units_after_any_line_ending() {
        let text = "é\r\na\rb😀: value\n";
        let mut map = SourceMap::default();
        map.add_file(None, text);
        map.place(DocumentId(1), 0);
        let start = text.find("value").unwrap();
        let position = map.position(Span::new(DocumentId(1), start..start + 5)).unwrap();
        assert_eq!((position.line, position.column, position.end_column), (3, 6, 11));
    }
}
