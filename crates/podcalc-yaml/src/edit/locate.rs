//! Finds an entry again in the text, for a fix that needs a place which the model does not keep.

use crate::{Data, SourceMap, Span, Value, parse};

#[derive(Clone, Copy, Debug)]
pub struct EntrySpans {
    pub key: Span,
    pub value: Span,
}

/// The entry `key` of the mapping that has another key, or the same one, at `sibling`.
///
/// It parses the document again. `None` if there is no such entry, or if the document may not be edited.
pub fn entry_beside(map: &SourceMap, sibling: Span, key: &str) -> Option<EntrySpans> {
    let mut found = None;
    parse(sibling.document, map.editable_text(sibling.document)?, &mut |tree| {
        let entry = mapping_with_key_at(tree, sibling).and_then(|mapping| mapping.entry(key));
        found = entry.map(|entry| EntrySpans { key: entry.key_span, value: entry.value.span });
    });
    found
}

fn mapping_with_key_at<'t, 'a>(value: &'t Value<'a>, key: Span) -> Option<&'t Value<'a>> {
    if let Data::List(items) = &value.data {
        return items.iter().find_map(|item| mapping_with_key_at(item, key));
    }
    for entry in value.entries() {
        if entry.key_span == key {
            return Some(value);
        }
        if let Some(mapping) = mapping_with_key_at(&entry.value, key) {
            return Some(mapping);
        }
    }
    None
}
