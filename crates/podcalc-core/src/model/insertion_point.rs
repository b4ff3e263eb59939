//! Where a fix can add a key to a mapping.

use std::borrow::Cow;

use podcalc_yaml::{Data, InsertionPoint};

use super::field::Field;

pub(super) fn insertion_point(mapping: Field<'_>) -> Option<InsertionPoint> {
    let Some(Data::Map(entries)) =
        mapping.data().filter(|data| !matches!(data, Data::Map(entries) if entries.is_empty()))
    else {
        return (mapping.exists() && !mapping.key.is_empty())
            .then_some(InsertionPoint::Empty { key: mapping.key_span });
    };
    let first = entries.first()?.key_span;
    let on_one_line = entries.iter().rfind(|entry| {
        let is_scalar = matches!(entry.value.data, Data::Text(Cow::Borrowed(_)) | Data::Number { .. });
        is_scalar && entry.value.span.end > entry.value.span.start
    });
    Some(on_one_line.map_or(InsertionPoint::Before { first }, |entry| InsertionPoint::After {
        first,
        key: entry.key_span,
        value: entry.value.span,
    }))
}
