//! Spans to files, lines and columns.

use std::collections::HashMap;
use std::sync::Arc;

use crate::lines::lines;
use crate::{DocumentId, Span};

#[derive(Debug, Default)]
pub struct SourceMap {
    files: Vec<File>,
    starts: HashMap<DocumentId, DocumentStart>,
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

/// Where a span stands in the whole input, in bytes. These sort in input order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct FileRange {
    file_index: usize,
    start: u32,
    end: u32,
}

/// Where a document starts in the present input. An edit above it moves it, and leaves its spans as they are.
#[derive(Debug)]
struct DocumentStart {
    file_index: usize,
    offset: u32,
}

#[derive(Debug)]
struct File {
    name: Option<String>,
    /// Never empty, because even an empty file has a first line.
    line_starts: Vec<u32>,
    multibyte_characters: Vec<MultibyteCharacter>,
}

/// A character that takes more bytes in UTF-8 than units in UTF-16.
#[derive(Debug)]
struct MultibyteCharacter {
    end: u32,
    /// How many more bytes than units the file has up to `end`.
    extra_bytes: u32,
}

impl File {
    fn new(name: Option<&str>, text: &str) -> Self {
        let mut line_starts: Vec<u32> = lines(text).map(|line| line.offset as u32).collect();
        if line_starts.is_empty() {
            line_starts.push(0);
        }
        Self { name: name.map(String::from), line_starts, multibyte_characters: multibyte_characters(text) }
    }

    fn utf16_offset(&self, offset: u32) -> u32 {
        let count_before = self.multibyte_characters.partition_point(|character| character.end <= offset);
        offset - self.multibyte_characters[..count_before].last().map_or(0, |character| character.extra_bytes)
    }

    fn column(&self, line_start: u32, offset: u32) -> u32 {
        self.utf16_offset(offset) - self.utf16_offset(line_start) + 1
    }
}

fn multibyte_characters(text: &str) -> Vec<MultibyteCharacter> {
    let mut characters = Vec::new();
    if text.is_ascii() {
        return characters;
    }
    let mut extra_bytes = 0;
    for (offset, character) in text.char_indices() {
        if !character.is_ascii() {
            extra_bytes += (character.len_utf8() - character.len_utf16()) as u32;
            characters.push(MultibyteCharacter { end: (offset + character.len_utf8()) as u32, extra_bytes });
        }
    }
    characters
}

impl SourceMap {
    pub fn add_file(&mut self, name: Option<&str>, text: &str) {
        self.files.push(File::new(name, text));
    }

    /// Records that a document starts at `offset` in the file that was added last.
    pub fn place(&mut self, document: DocumentId, offset: usize) {
        let file_index = self.files.len().saturating_sub(1);
        self.starts.insert(document, DocumentStart { file_index, offset: offset as u32 });
    }

    pub fn allow_edits(&mut self, document: DocumentId, text: Arc<str>) {
        self.editable.insert(document, text);
    }

    /// The text of a document that a fix may edit.
    pub fn editable_text(&self, document: DocumentId) -> Option<&str> {
        self.editable.get(&document).map(|text| &**text)
    }

    pub fn file_name(&self, file_index: usize) -> Option<&str> {
        self.files.get(file_index)?.name.as_deref()
    }

    /// A sort key that puts spans in input order.
    pub fn offset(&self, span: Span) -> Option<FileRange> {
        let DocumentStart { file_index, offset } = *self.starts.get(&span.document)?;
        Some(FileRange { file_index, start: offset + span.start, end: offset + span.end })
    }

    /// Where a span starts, and where it ends or leaves that line.
    pub fn position(&self, span: Span) -> Option<Position> {
        let FileRange { file_index, start, end } = self.offset(span)?;
        let file = self.files.get(file_index)?;
        let line = file.line_starts.partition_point(|line_start| *line_start <= start);
        let line_start = file.line_starts[line - 1];
        let line_end = file.line_starts.get(line).map_or(u32::MAX, |next_start| next_start - 1);
        Some(Position {
            file: file_index,
            line: line as u32,
            column: file.column(line_start, start),
            end_column: file.column(line_start, end.min(line_end).max(start)),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::{DocumentId, SourceMap, Span};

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
