//! Spans to files, lines and columns.

use std::collections::HashMap;
use std::hash::{BuildHasherDefault, Hasher};
use std::ops::Range;
use std::sync::Arc;

use crate::lines::lines;
use crate::{DocumentId, Span};

const LINES_IN_A_BLOCK: usize = 32;

#[derive(Clone, Debug, Default)]
pub struct SourceMap {
    files: Vec<File>,
    documents: PlacedDocuments,
    /// More of them, which clones do not copy.
    shared_documents: Arc<PlacedDocuments>,
}

type PlacedDocuments = HashMap<DocumentId, PlacedDocument, BuildHasherDefault<IdHasher>>;

/// podcalc numbers the documents itself, so no input can choose ids that collide, and one multiplication is enough.
#[derive(Default)]
struct IdHasher(u64);

impl Hasher for IdHasher {
    fn write(&mut self, bytes: &[u8]) {
        bytes.iter().for_each(|byte| self.write_u32((*byte).into()));
    }

    fn write_u32(&mut self, id: u32) {
        const GOLDEN_RATIO: u64 = 0x9E37_79B9_7F4A_7C15;
        self.0 = (self.0 ^ u64::from(id)).wrapping_mul(GOLDEN_RATIO);
    }

    fn finish(&self) -> u64 {
        self.0
    }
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

impl FileRange {
    pub fn file_index(self) -> usize {
        self.file_index
    }
}

/// Where a document starts in the present input. An edit above it moves it, and leaves its spans as they are.
#[derive(Clone, Debug)]
struct PlacedDocument {
    file_index: usize,
    offset: u32,
    /// `None` unless a fix may edit it.
    text: Option<Arc<str>>,
}

#[derive(Clone, Debug)]
struct File {
    name: Option<String>,
    lines: Arc<LineIndex>,
}

/// Where a text's lines start, and what its columns count.
#[derive(Debug)]
pub struct LineIndex {
    /// Never empty, because even an empty file has a first line.
    line_starts: Vec<u32>,
    /// The first of each [`LINES_IN_A_BLOCK`] of those. A search starts here, because a dump's whole list outgrows the
    /// processor's cache.
    block_starts: Vec<u32>,
    multibyte_characters: Vec<MultibyteCharacter>,
}

/// A character that takes more bytes in UTF-8 than units in UTF-16.
#[derive(Debug)]
struct MultibyteCharacter {
    end: u32,
    /// How many more bytes than units the file has up to `end`.
    extra_bytes: u32,
}

impl LineIndex {
    pub fn new(text: &str) -> Self {
        // A dump has millions of lines, and a list that grew to hold them would leave as much again behind.
        let mut line_starts = Vec::with_capacity(memchr::memchr_iter(b'\n', text.as_bytes()).count() + 1);
        line_starts.extend(lines(text).map(|line| line.offset as u32));
        if line_starts.is_empty() {
            line_starts.push(0);
        }
        let block_starts = line_starts.iter().copied().step_by(LINES_IN_A_BLOCK).collect();
        Self { line_starts, block_starts, multibyte_characters: multibyte_characters(text) }
    }

    /// It counts from 1.
    fn line_at(&self, offset: u32) -> usize {
        let first = (self.block_starts.partition_point(|start| *start <= offset) - 1) * LINES_IN_A_BLOCK;
        let block = &self.line_starts[first..self.line_starts.len().min(first + LINES_IN_A_BLOCK)];
        first + block.partition_point(|start| *start <= offset)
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
    pub fn add_file(&mut self, name: Option<&str>, lines: Arc<LineIndex>) {
        self.files.push(File { name: name.map(String::from), lines });
    }

    /// Makes room for this many more documents.
    pub fn reserve(&mut self, documents: usize) {
        self.documents.reserve(documents);
    }

    /// Records that a document starts at `offset` in the file that was added last. With its text, a fix may edit it.
    pub fn place(&mut self, document: DocumentId, offset: usize, text: Option<Arc<str>>) {
        let file_index = self.files.len().saturating_sub(1);
        self.documents.insert(document, PlacedDocument { file_index, offset: offset as u32, text });
    }

    /// The same map, whose clones share the documents that it has so far.
    pub fn into_shared(mut self) -> Self {
        Arc::make_mut(&mut self.shared_documents).extend(std::mem::take(&mut self.documents));
        self
    }

    fn placed(&self, document: DocumentId) -> Option<&PlacedDocument> {
        self.documents.get(&document).or_else(|| self.shared_documents.get(&document))
    }

    /// The text of a document that a fix may edit.
    pub fn editable_text(&self, document: DocumentId) -> Option<&str> {
        self.placed(document)?.text.as_deref()
    }

    pub fn file_name(&self, file_index: usize) -> Option<&str> {
        self.files.get(file_index)?.name.as_deref()
    }

    /// A sort key that puts spans in input order.
    pub fn offset(&self, span: Span) -> Option<FileRange> {
        let PlacedDocument { file_index, offset, .. } = *self.placed(span.document)?;
        Some(FileRange { file_index, start: offset + span.start, end: offset + span.end })
    }

    /// The [offsets](Self::offset) of the spans that start on a line. `None` if the file has no such line.
    pub fn offsets_on_line(&self, file_index: usize, line: u32) -> Option<Range<FileRange>> {
        let line_starts = &self.files.get(file_index)?.lines.line_starts;
        let start = *line_starts.get(line.checked_sub(1)? as usize)?;
        let next_start = line_starts.get(line as usize).copied().unwrap_or(u32::MAX);
        Some(FileRange { file_index, start, end: 0 }..FileRange { file_index, start: next_start, end: 0 })
    }

    /// Where a span starts, and where it ends or leaves that line.
    pub fn position(&self, span: Span) -> Option<Position> {
        let FileRange { file_index, start, end } = self.offset(span)?;
        let file = &self.files.get(file_index)?.lines;
        let line = file.line_at(start);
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
    use super::{DocumentId, LineIndex, SourceMap, Span};

    #[test]
    fn columns_count_utf16_units_after_any_line_ending() {
        let text = "é\r\na\rb😀: value\n";
        let mut map = SourceMap::default();
        map.add_file(None, LineIndex::new(text).into());
        map.place(DocumentId(1), 0, None);
        let start = text.find("value").unwrap();
        let position = map.position(Span::new(DocumentId(1), start..start + 5)).unwrap();
        assert_eq!((position.line, position.column, position.end_column), (3, 6, 11));
    }
}
