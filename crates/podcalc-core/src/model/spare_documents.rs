//! The documents of the sources that have changed, from which the new sources take those that they still have.

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hasher};

use super::document::Document;
use super::layout::{Layout, Part, is_equal};

#[derive(Default)]
pub struct SpareDocuments {
    /// In input order. Each is taken only once, because a document's id stands for one place.
    documents: Vec<Option<Box<Document>>>,
    /// The one after the last that was taken. An edit leaves most documents in their order, so it is tried first.
    next: usize,
    /// By the hash of their text, with the first last. It is made when `next` first fails.
    by_hash: Option<HashMap<u64, Vec<usize>>>,
}

impl SpareDocuments {
    pub fn add(&mut self, layout: Layout) {
        for part in layout.parts {
            if let Part::Document { read, .. } = part {
                self.documents.push(read);
            }
        }
    }

    pub fn take(&mut self, text: &str) -> Option<Box<Document>> {
        if self.documents.is_empty() {
            return None;
        }
        if let Some(document) = self.take_at(self.next, text) {
            return Some(document);
        }
        let hash = hash(text);
        loop {
            let by_hash = self.by_hash.get_or_insert_with(|| index(&mut self.documents));
            let place = by_hash.get_mut(&hash)?.pop()?;
            if let Some(document) = self.take_at(place, text) {
                return Some(document);
            }
        }
    }

    fn take_at(&mut self, place: usize, text: &str) -> Option<Box<Document>> {
        let document = self.documents.get_mut(place)?.take_if(|it| is_equal(it.text.as_bytes(), text.as_bytes()))?;
        self.next = place + 1;
        Some(document)
    }
}

fn index(documents: &mut [Option<Box<Document>>]) -> HashMap<u64, Vec<usize>> {
    let mut by_hash = HashMap::<u64, Vec<usize>>::with_capacity(documents.len());
    for (place, document) in documents.iter_mut().enumerate().rev() {
        if let Some(Document { text, text_hash, .. }) = document.as_deref_mut() {
            by_hash.entry(*text_hash.get_or_insert_with(|| hash(text))).or_default().push(place);
        }
    }
    by_hash
}

fn hash(text: &str) -> u64 {
    let mut hasher = DefaultHasher::new();
    hasher.write(text.as_bytes());
    hasher.finish()
}
