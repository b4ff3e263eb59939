//! Builds the tree from a deserializer.
//!
//! Neither serde_yaml nor serde_json reports positions. But both hand over a string without escapes as a borrowed slice
//! of the input, and a slice's address gives its offset. Any other scalar is looked for just after its key.

use std::borrow::Cow;
use std::cell::Cell;
use std::fmt;
use std::ops::Range;

use serde::de::{self, DeserializeSeed, Deserializer, EnumAccess, MapAccess, SeqAccess, VariantAccess, Visitor};

use crate::repair::Repaired;
use crate::{AliasAllowance, AliasCost, Data, Entry, Value, scalar};

/// The error with which the builder stops a parser when the alias allowance is used up.
pub const TOO_MANY_VALUES: &str = "aliases expand too far";
/// A long scalar or key counts as many values, so that aliases of one cannot fill memory either.
const BYTES_PER_VALUE: usize = 64;
/// A few values are free in any document, because an empty one is one value in no bytes.
const SLACK_VALUES: usize = 16;
/// How far after its key the end of a scalar is looked for.
const LONGEST_WORD: usize = 100;
/// The key that merges another mapping into this one.
const MERGE_KEY: &str = "<<";

pub struct Builder<'a> {
    source: &'a Repaired<'a>,
    last_key_start: Cell<usize>,
    last_key_end: Cell<usize>,
    values: Cell<usize>,
    /// How many values the document may hold without taking from the allowance.
    free_values: usize,
    allowance: AliasAllowance,
}

impl<'a> Builder<'a> {
    pub fn new(source: &'a Repaired<'a>, allowance: AliasAllowance) -> Self {
        Self {
            source,
            last_key_start: Cell::new(0),
            last_key_end: Cell::new(0),
            values: Cell::new(0),
            free_values: source.text().len() + SLACK_VALUES,
            allowance,
        }
    }

    pub fn seed(&self) -> Seed<'_, 'a> {
        Seed { builder: self }
    }

    pub fn alias_cost(&self) -> AliasCost {
        let added = self.values.get().saturating_sub(self.free_values);
        AliasCost { values: added.min(self.allowance.values()), ran_out: added > self.allowance.values() }
    }

    fn count_values<E: de::Error>(&self, values: usize) -> Result<(), E> {
        self.values.set(self.values.get() + values);
        if self.alias_cost().ran_out { Err(E::custom(TOO_MANY_VALUES)) } else { Ok(()) }
    }

    /// Where a borrowed scalar stands, with its quotes if it has any. `None` if it is no slice of the input.
    fn locate(&self, borrowed: &str) -> Option<Range<usize>> {
        let text = self.source.text().as_bytes();
        let start = borrowed.as_ptr().addr().checked_sub(text.as_ptr().addr())?;
        let end = start + borrowed.len();
        if end > text.len() {
            return None;
        }
        let before = text[..start].last();
        let is_quoted = matches!(before, Some(b'"' | b'\'')) && before == text.get(end);
        Some(if is_quoted { start - 1..end + 1 } else { start..end })
    }

    fn last_key(&self) -> Range<usize> {
        self.last_key_start.get()..self.last_key_end.get()
    }

    /// The range is empty if the line ends after the key.
    fn word_after_last_key(&self) -> Range<usize> {
        let text = self.source.text();
        let rest = text[self.last_key_end.get()..].trim_start_matches([':', ' ', '\t']);
        let start = text.len() - rest.len();
        let length = rest.bytes().take(LONGEST_WORD).take_while(is_part_of_word).count();
        start..start + length
    }

    fn has_string_tag_before(&self, offset: usize) -> bool {
        self.source.text()[..offset].trim_ascii_end().ends_with("!!str")
    }

    fn value<E: de::Error>(&self, range: Range<usize>, data: Data<'a>) -> Result<Value<'a>, E> {
        let bytes = match &data {
            Data::Text(text) => text.len(),
            Data::Number { typed, .. } => typed.len(),
            _ => 0,
        };
        self.count_values(1 + bytes / BYTES_PER_VALUE)?;
        Ok(Value { data, span: self.source.span(range) })
    }

    fn value_after_last_key<E: de::Error>(&self, data: Data<'a>) -> Result<Value<'a>, E> {
        self.value(self.word_after_last_key(), data)
    }

    fn number_after_last_key<E: de::Error>(&self, json: String) -> Result<Value<'a>, E> {
        let range = self.word_after_last_key();
        let typed = &self.source.text()[range.clone()];
        self.value(range, Data::Number { json, typed })
    }
}

fn is_part_of_word(byte: &u8) -> bool {
    byte.is_ascii_graphic() && !b",]}#".contains(byte)
}

/// Reads one value of any type.
#[derive(Clone, Copy)]
pub struct Seed<'b, 'a> {
    builder: &'b Builder<'a>,
}

impl<'a> DeserializeSeed<'a> for Seed<'_, 'a> {
    type Value = Value<'a>;

    fn deserialize<D: Deserializer<'a>>(self, deserializer: D) -> Result<Value<'a>, D::Error> {
        deserializer.deserialize_any(self)
    }
}

impl<'a> Visitor<'a> for Seed<'_, 'a> {
    type Value = Value<'a>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a value")
    }

    fn visit_unit<E: de::Error>(self) -> Result<Value<'a>, E> {
        self.builder.value_after_last_key(Data::Null)
    }

    fn visit_none<E: de::Error>(self) -> Result<Value<'a>, E> {
        self.visit_unit()
    }

    fn visit_bool<E: de::Error>(self, value: bool) -> Result<Value<'a>, E> {
        self.builder.value_after_last_key(Data::Bool { value, typed: if value { "true" } else { "false" } })
    }

    fn visit_i64<E: de::Error>(self, integer: i64) -> Result<Value<'a>, E> {
        self.visit_i128(integer.into())
    }

    fn visit_u64<E: de::Error>(self, integer: u64) -> Result<Value<'a>, E> {
        self.visit_i128(integer.into())
    }

    fn visit_i128<E: de::Error>(self, integer: i128) -> Result<Value<'a>, E> {
        self.builder.number_after_last_key(scalar::integer_json(integer))
    }

    fn visit_u128<E: de::Error>(self, integer: u128) -> Result<Value<'a>, E> {
        self.visit_f64(integer as f64)
    }

    fn visit_f64<E: de::Error>(self, float: f64) -> Result<Value<'a>, E> {
        self.builder.number_after_last_key(scalar::float_json(float))
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Value<'a>, E> {
        self.builder.value_after_last_key(Data::Text(Cow::Owned(text.into())))
    }

    fn visit_borrowed_str<E: de::Error>(self, text: &'a str) -> Result<Value<'a>, E> {
        let Some(range) = self.builder.locate(text) else { return self.visit_str(text) };
        let is_unquoted = range.len() == text.len();
        if is_unquoted
            && let Some(resolved) = scalar::resolve(text)
            && !self.builder.has_string_tag_before(range.start)
        {
            return self.builder.value(range, resolved);
        }
        self.builder.value(range, Data::Text(text.into()))
    }

    fn visit_seq<A: SeqAccess<'a>>(self, mut access: A) -> Result<Value<'a>, A::Error> {
        let range = self.builder.last_key();
        let mut items = Vec::new();
        while let Some(mut item) = access.next_element_seed(self)? {
            // An item has no key of its own, so a mapping in a list stands at its first key.
            if let Some(first) = item.entries().first() {
                item.span = first.key_span;
            }
            items.push(item);
        }
        self.builder.value(range, Data::List(items))
    }

    fn visit_map<A: MapAccess<'a>>(self, mut access: A) -> Result<Value<'a>, A::Error> {
        let range = self.builder.last_key();
        let mut entries = Vec::new();
        while let Some(key) = access.next_key_seed(KeySeed { builder: self.builder })? {
            self.builder.count_values(key.len() / BYTES_PER_VALUE)?;
            let key_span = self.builder.source.span(self.builder.last_key());
            let value = access.next_value_seed(self)?;
            if key == MERGE_KEY {
                merge(&mut entries, value);
            } else {
                entries.push(Entry { key, key_span, value, merged: false });
            }
        }
        self.builder.value(range, Data::Map(entries))
    }

    /// kubectl ignores a tag that it does not know.
    fn visit_enum<A: EnumAccess<'a>>(self, access: A) -> Result<Value<'a>, A::Error> {
        let (_tag, tagged) = access.variant::<de::IgnoredAny>()?;
        tagged.newtype_variant_seed(self)
    }
}

fn merge<'a>(entries: &mut Vec<Entry<'a>>, source: Value<'a>) {
    match source.data {
        Data::Map(merged) => entries.extend(merged.into_iter().map(|entry| Entry { merged: true, ..entry })),
        Data::List(sources) => {
            // The first mapping of a list wins, so it goes in last.
            for source in sources.into_iter().rev() {
                merge(entries, source);
            }
        }
        _ => {}
    }
}

/// Reads a key, and remembers its place.
struct KeySeed<'b, 'a> {
    builder: &'b Builder<'a>,
}

impl<'a> DeserializeSeed<'a> for KeySeed<'_, 'a> {
    type Value = Cow<'a, str>;

    fn deserialize<D: Deserializer<'a>>(self, deserializer: D) -> Result<Self::Value, D::Error> {
        deserializer.deserialize_str(self)
    }
}

impl<'a> Visitor<'a> for KeySeed<'_, 'a> {
    type Value = Cow<'a, str>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a key")
    }

    fn visit_str<E: de::Error>(self, key: &str) -> Result<Self::Value, E> {
        Ok(Cow::Owned(key.into()))
    }

    fn visit_borrowed_str<E: de::Error>(self, key: &'a str) -> Result<Self::Value, E> {
        if let Some(range) = self.builder.locate(key) {
            self.builder.last_key_start.set(range.start);
            self.builder.last_key_end.set(range.end);
        }
        Ok(Cow::Borrowed(key))
    }
}

#[cfg(test)]
mod tests {
    use crate::{DocumentId, Span, parse};

    fn slice(text: &str, span: Span) -> &str {
        &text[span.start as usize..span.end as usize]
    }

    fn keys_and_values(text: &str) -> Vec<(&str, &str)> {
        let mut pairs = Vec::new();
        let diagnostics = parse(DocumentId(1), text, &mut |tree| {
            for entry in tree.entries() {
                pairs.push((slice(text, entry.key_span), slice(text, entry.value.span)));
            }
        });
        assert!(diagnostics.iter().all(|diagnostic| diagnostic.recovered), "{diagnostics:?}");
        pairs
    }

    /// Positions rest on the parsers' borrowing from the input, so an upgrade that changes it must fail here.
    #[test]
    fn keys_and_scalars_know_their_place() {
        assert_eq!(
            keys_and_values("é: 500m\nb: \"1\" # one\n'c':   0x10\nd: true\ne:\n"),
            [("é", "500m"), ("b", "\"1\""), ("'c'", "0x10"), ("d", "true"), ("e", "")]
        );
        assert_eq!(keys_and_values(r#"{"a":1.5,"b": "2Gi"}"#), [("\"a\"", "1.5"), ("\"b\"", "\"2Gi\"")]);
        assert_eq!(keys_and_values("a:\u{a0}1Gi\n\u{200b}b: 2\n"), [("a", "1Gi"), ("b", "2")]);
    }
}
