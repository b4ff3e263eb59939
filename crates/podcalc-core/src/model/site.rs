//! Where a fix can add a key to a mapping.

use std::borrow::Cow;

use super::field::Field;
use crate::input::Data;
use crate::source::Span;

#[derive(Clone, Copy, Debug)]
pub enum Site {
    /// After an entry whose value is a scalar on one line. `first` is the mapping's first key.
    After { first: Span, key: Span, value: Span },
    /// Before the first key, because the end of a nested value is not known.
    Before { first: Span },
    /// In place of the `{}` or the null that follows this key.
    Empty { key: Span },
}

impl Site {
    pub(super) fn of(mapping: Field<'_>) -> Option<Self> {
        let Some(Data::Map(entries)) =
            mapping.data().filter(|data| !matches!(data, Data::Map(entries) if entries.is_empty()))
        else {
            return (mapping.exists() && !mapping.key.is_empty()).then_some(Self::Empty { key: mapping.key_span });
        };
        let first = entries.first()?.key_span;
        let on_one_line = entries.iter().rfind(|entry| {
            let is_scalar = matches!(entry.value.data, Data::Text(Cow::Borrowed(_)) | Data::Number { .. });
            is_scalar && entry.value.span.end > entry.value.span.start
        });
        Some(on_one_line.map_or(Self::Before { first }, |entry| Self::After {
            first,
            key: entry.key_span,
            value: entry.value.span,
        }))
    }
}
