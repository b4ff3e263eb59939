//! Where the documents of one source stand. It is worked out once, and serves for as long as the source is unchanged.

use std::ops::Range;
use std::sync::Arc;

use podcalc_yaml::{Diagnostic, DocumentId, LineIndex, List, Span};

use super::document::Document;
use super::object::paste_a_manifest;

/// Spans are 32 bits wide.
const MAX_SOURCE_BYTES: usize = 1 << 30;

#[derive(Debug)]
pub struct Layout {
    /// For the spans that count from the start of the source.
    pub file: DocumentId,
    pub lines: Arc<LineIndex>,
    /// Those that are about no single document.
    pub diagnostics: Vec<Diagnostic>,
    pub parts: Vec<Part>,
    length: usize,
}

#[derive(Debug)]
pub enum Part {
    Document {
        range: Range<usize>,
        is_item: bool,
        /// `None` until it has been read, and if it is not kept.
        read: Option<Box<Document>>,
    },
    /// A List lacks its start or its end.
    Cut { diagnostic: Box<Diagnostic>, follows_partial_item: bool },
}

/// A layout whose documents have all been read. They hold most of the source's text, so only the rest is copied.
#[derive(Debug)]
pub struct KeptSource {
    pub layout: Layout,
    between_documents: String,
}

impl Layout {
    pub fn new(file: DocumentId, text: &str) -> Self {
        let (length, is_too_large) = (text.len(), text.len() > MAX_SOURCE_BYTES);
        let lines = Arc::new(LineIndex::new(if is_too_large { "" } else { text }));
        if is_too_large {
            let diagnostic = Diagnostic::error(Span::new(file, 0..0), "This file is larger than 1 GiB.");
            let diagnostics = vec![diagnostic.hint("Split it into several files.")];
            return Self { file, lines, diagnostics, parts: Vec::new(), length };
        }

        let mut split = podcalc_yaml::split(file, text);
        // Leaving text out is no recovery when nothing remains.
        if split.documents.is_empty()
            && let Some(left_out) = split.diagnostics.pop_if(|diagnostic| diagnostic.recovered)
        {
            let diagnostic = Diagnostic::error(left_out.span, "There is no YAML or JSON here.");
            split.diagnostics.push(diagnostic.hint(paste_a_manifest()));
        }
        let mut layout = Self { file, lines, diagnostics: split.diagnostics, parts: Vec::new(), length };
        for range in split.documents {
            match podcalc_yaml::list_items(&text[range.clone()]) {
                Some(list) => layout.add_items(range.start, list),
                None => layout.parts.push(Part::Document { range, is_item: false, read: None }),
            }
        }
        layout
    }

    fn add_items(&mut self, offset: usize, list: List) {
        let in_source = |range: Range<usize>| offset + range.start..offset + range.end;
        if let Some(line) = list.lost_head {
            let diagnostic = List::lost_head_at(Span::new(self.file, in_source(line))).into();
            self.parts.push(Part::Cut { diagnostic, follows_partial_item: false });
        }
        // An item in JSON is read only if it has its closing bracket.
        let follows_partial_item = !list.is_json && !list.items.is_empty();
        for item in list.items {
            self.parts.push(Part::Document { range: in_source(item), is_item: true, read: None });
        }
        if let Some(line) = list.lost_end {
            let diagnostic = List::lost_end_at(Span::new(self.file, in_source(line))).into();
            self.parts.push(Part::Cut { diagnostic, follows_partial_item });
        }
    }

    fn documents(&self) -> impl Iterator<Item = (Range<usize>, &Document)> {
        self.parts.iter().filter_map(|part| match part {
            Part::Document { range, read: Some(document), .. } => Some((range.clone(), &**document)),
            _ => None,
        })
    }

    /// `text` has this layout's length. `None` if its documents do not start and end at whole characters.
    fn between_documents(&self, text: &str) -> Option<String> {
        let mut between = String::new();
        let mut covered = 0;
        for (range, _) in self.documents() {
            between += text.get(covered..range.start.max(covered))?;
            covered = covered.max(range.end);
        }
        Some(between + text.get(covered..)?)
    }
}

impl KeptSource {
    pub fn new(layout: Layout, text: &str) -> Option<Self> {
        if layout.length > MAX_SOURCE_BYTES {
            return None;
        }
        Some(Self { between_documents: layout.between_documents(text)?, layout })
    }

    pub fn has_text(&self, text: &str) -> bool {
        let mut documents = self.layout.documents();
        self.layout.length == text.len()
            && documents.all(|(range, document)| is_equal(&text.as_bytes()[range], document.text.as_bytes()))
            && self.layout.between_documents(text).is_some_and(|between| between == self.between_documents)
    }
}

/// In wasm, `==` on slices goes one byte at a time.
pub fn is_equal(a: &[u8], b: &[u8]) -> bool {
    let ((words_of_a, rest_of_a), (words_of_b, rest_of_b)) = (a.as_chunks(), b.as_chunks());
    a.len() == b.len()
        && words_of_a.iter().zip(words_of_b).all(|(a, b)| u64::from_ne_bytes(*a) == u64::from_ne_bytes(*b))
        && rest_of_a == rest_of_b
}
