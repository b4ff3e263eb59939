//! Builds the tree from a deserializer.
//!
//! Neither parser reports positions, but both lend unescaped scalars as slices of the input, and a
//! slice's address gives its offset. A scalar that is not lent is found just after its key.

use std::borrow::Cow;
use std::cell::Cell;
use std::fmt;
use std::ops::Range;

use serde::de::{self, DeserializeSeed, Deserializer, EnumAccess, MapAccess, SeqAccess, VariantAccess, Visitor};

use super::repair::Repaired;
use super::{AliasAllowance, AliasCost, Data, Entry, Value, scalar};

pub const TOO_MANY_VALUES: &str = "aliases expand too far";
/// A long scalar or key counts as many values, so that aliases of one cannot fill memory either.
const BYTES_PER_VALUE: usize = 64;
/// An empty document is one value in no bytes.
const SLACK_VALUES: usize = 16;

pub struct Builder<'a> {
    source: &'a Repaired<'a>,
    last_key: Cell<(usize, usize)>,
    values: Cell<usize>,
    /// How many values the document may hold without taking from the allowance.
    free_values: usize,
    allowance: AliasAllowance,
}

impl<'a> Builder<'a> {
    pub fn new(source: &'a Repaired<'a>, allowance: AliasAllowance) -> Self {
        let free_values = source.text().len() + SLACK_VALUES;
        Self { source, last_key: Cell::new((0, 0)), values: Cell::new(0), free_values, allowance }
    }

    pub fn alias_cost(&self) -> AliasCost {
        let added = self.values.get().saturating_sub(self.free_values);
        AliasCost { values: added.min(self.allowance.values()), ran_out: added > self.allowance.values() }
    }

    fn count<E: de::Error>(&self, values: usize) -> Result<(), E> {
        self.values.set(self.values.get() + values);
        if self.alias_cost().ran_out { Err(E::custom(TOO_MANY_VALUES)) } else { Ok(()) }
    }

    pub fn seed(&self) -> Seed<'_, 'a> {
        Seed(self)
    }

    /// Where a lent scalar stands, with its quotes if it has any.
    fn locate(&self, lent: &str) -> Option<Range<usize>> {
        let text = self.source.text();
        let start = (lent.as_ptr() as usize).checked_sub(text.as_ptr() as usize)?;
        let end = start + lent.len();
        let before = text.get(..start).filter(|_| end <= text.len())?.bytes().next_back();
        let is_quoted = matches!(before, Some(b'"' | b'\'')) && before == text.as_bytes().get(end).copied();
        Some(if is_quoted { start - 1..end + 1 } else { start..end })
    }

    /// The word after the latest key, which is empty if the line ends there.
    fn after_key(&self) -> Range<usize> {
        let text = self.source.text();
        let rest = text[self.last_key.get().1..].trim_start_matches([':', ' ', '\t']);
        let start = text.len() - rest.len();
        start..start + rest.bytes().take(100).take_while(|b| b.is_ascii_graphic() && !b",]}#".contains(b)).count()
    }

    fn key_range(&self) -> Range<usize> {
        let (start, end) = self.last_key.get();
        start..end
    }

    fn value<E: de::Error>(&self, range: Range<usize>, data: Data<'a>) -> Result<Value<'a>, E> {
        let bytes = match &data {
            Data::Text(text) => text.len(),
            Data::Number { typed, .. } => typed.len(),
            _ => 0,
        };
        self.count(1 + bytes / BYTES_PER_VALUE)?;
        Ok(Value { data, span: self.source.span(range) })
    }

    fn unlent<E: de::Error>(&self, data: impl FnOnce(&'a str) -> Data<'a>) -> Result<Value<'a>, E> {
        let range = self.after_key();
        self.value(range.clone(), data(&self.source.text()[range]))
    }
}

#[derive(Clone, Copy)]
pub struct Seed<'b, 'a>(&'b Builder<'a>);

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
        self.0.unlent(|_| Data::Null)
    }

    fn visit_none<E: de::Error>(self) -> Result<Value<'a>, E> {
        self.visit_unit()
    }

    fn visit_bool<E: de::Error>(self, value: bool) -> Result<Value<'a>, E> {
        self.0.unlent(|_| Data::Bool { value, typed: if value { "true" } else { "false" } })
    }

    fn visit_i64<E: de::Error>(self, integer: i64) -> Result<Value<'a>, E> {
        self.visit_i128(integer.into())
    }

    fn visit_u64<E: de::Error>(self, integer: u64) -> Result<Value<'a>, E> {
        self.visit_i128(integer.into())
    }

    fn visit_i128<E: de::Error>(self, integer: i128) -> Result<Value<'a>, E> {
        self.0.unlent(|typed| Data::Number { json: scalar::integer_json(integer), typed })
    }

    fn visit_u128<E: de::Error>(self, integer: u128) -> Result<Value<'a>, E> {
        self.visit_f64(integer as f64)
    }

    fn visit_f64<E: de::Error>(self, float: f64) -> Result<Value<'a>, E> {
        self.0.unlent(|typed| Data::Number { json: scalar::float_json(float), typed })
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Value<'a>, E> {
        self.0.unlent(|_| Data::Text(Cow::Owned(text.into())))
    }

    fn visit_borrowed_str<E: de::Error>(self, text: &'a str) -> Result<Value<'a>, E> {
        let Some(range) = self.0.locate(text) else { return self.visit_str(text) };
        let is_plain = range.len() == text.len();
        let is_tagged = || self.0.source.text()[..range.start].trim_ascii_end().ends_with("!!str");
        let resolved = if is_plain { scalar::resolve(text).filter(|_| !is_tagged()) } else { None };
        self.0.value(range, resolved.unwrap_or(Data::Text(text.into())))
    }

    fn visit_seq<A: SeqAccess<'a>>(self, mut access: A) -> Result<Value<'a>, A::Error> {
        let range = self.0.key_range();
        let mut items = Vec::new();
        while let Some(mut item) = access.next_element_seed(self)? {
            item.span = item.entries().first().map_or(item.span, |first| first.key_span);
            items.push(item);
        }
        self.0.value(range, Data::List(items))
    }

    fn visit_map<A: MapAccess<'a>>(self, mut access: A) -> Result<Value<'a>, A::Error> {
        let range = self.0.key_range();
        let mut entries = Vec::new();
        while let Some(key) = access.next_key_seed(KeySeed(self.0))? {
            self.0.count(key.len() / BYTES_PER_VALUE)?;
            let key_span = self.0.source.span(self.0.key_range());
            let value = access.next_value_seed(self)?;
            if key == "<<" {
                merge(&mut entries, value);
            } else {
                entries.push(Entry { key, key_span, value, merged: false });
            }
        }
        self.0.value(range, Data::Map(entries))
    }

    /// kubectl ignores a tag that it does not know.
    fn visit_enum<A: EnumAccess<'a>>(self, access: A) -> Result<Value<'a>, A::Error> {
        access.variant::<de::IgnoredAny>()?.1.newtype_variant_seed(self)
    }
}

fn merge<'a>(entries: &mut Vec<Entry<'a>>, source: Value<'a>) {
    match source.data {
        Data::Map(merged) => entries.extend(merged.into_iter().map(|entry| Entry { merged: true, ..entry })),
        // The first mapping of a list wins, so it goes in last.
        Data::List(sources) => sources.into_iter().rev().for_each(|source| merge(entries, source)),
        _ => {}
    }
}

struct KeySeed<'b, 'a>(&'b Builder<'a>);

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
        if let Some(range) = self.0.locate(key) {
            self.0.last_key.set((range.start, range.end));
        }
        Ok(Cow::Borrowed(key))
    }
}

#[cfg(test)]
mod tests {
    use crate::{DocumentId, parse};

    fn spans(text: &str) -> Vec<(String, String)> {
        let mut found = Vec::new();
        let diagnostics = parse(DocumentId(1), text, &mut |value| {
            let slice = |span: crate::Span| text[span.start as usize..span.end as usize].to_string();
            found.extend(value.entries().iter().map(|entry| (slice(entry.key_span), slice(entry.value.span))));
        });
        assert!(diagnostics.iter().all(|diagnostic| diagnostic.recovered), "{diagnostics:?}");
        found
    }

    /// Positions rest on how the parsers lend slices, so an upgrade that changes it must fail here.
    #[test]
    fn keys_and_scalars_know_their_place() {
        let pairs =
            |pairs: &[(&str, &str)]| pairs.iter().map(|(k, v)| (k.to_string(), v.to_string())).collect::<Vec<_>>();
        assert_eq!(
            spans("é: 500m\nb: \"1\" # one\n'c':   0x10\nd: true\ne:\n"),
            pairs(&[("é", "500m"), ("b", "\"1\""), ("'c'", "0x10"), ("d", "true"), ("e", "")])
        );
        assert_eq!(spans(r#"{"a":1.5,"b": "2Gi"}"#), pairs(&[("\"a\"", "1.5"), ("\"b\"", "\"2Gi\"")]));
        assert_eq!(spans("a:\u{a0}1Gi\n\u{200b}b: 2\n"), pairs(&[("a", "1Gi"), ("b", "2")]));
    }
}
