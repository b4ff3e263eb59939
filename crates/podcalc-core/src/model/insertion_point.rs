//! Where a fix can add a key to a mapping.

use std::borrow::Cow;

use podcalc_yaml::{Data, Entry, InsertionPoint};

use super::field::Field;

/// `None` if the mapping's own key is not in the text.
pub(super) fn insertion_point(mapping: Field<'_>) -> Option<InsertionPoint> {
    if let Data::Map(entries) = mapping.data()?
        && let Some(first) = entries.first()
    {
        let first = first.key_span;
        return Some(match entries.iter().rfind(|entry| has_known_end(entry)) {
            Some(entry) => InsertionPoint::After { first, key: entry.key_span, value: entry.value.span },
            None => InsertionPoint::Before { first },
        });
    }
    let is_whole_document = mapping.key.is_empty();
    if is_whole_document { None } else { Some(InsertionPoint::Empty { key: mapping.key_span }) }
}

/// The span of a number is exact, and so is that of a string which the parser could borrow from one line.
fn has_known_end(entry: &Entry<'_>) -> bool {
    let is_plain_scalar = matches!(entry.value.data, Data::Text(Cow::Borrowed(_)) | Data::Number { .. });
    is_plain_scalar && entry.value.span.end > entry.value.span.start
}
