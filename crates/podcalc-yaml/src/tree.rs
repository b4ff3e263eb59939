//! A document as kubectl would send it, with the place of every key and value.

use std::borrow::Cow;
use std::ptr;

use serde::{Serialize, Serializer};
use serde_json::value::RawValue;

use crate::Span;

#[derive(Clone, Debug)]
pub struct Value<'a> {
    pub data: Data<'a>,
    /// A scalar's own text with its quotes. For a collection, the key above it or its first key.
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum Data<'a> {
    Null,
    Bool {
        value: bool,
        /// The spelling in the text, such as `yes`.
        typed: &'a str,
    },
    Number {
        /// The spelling that kubectl puts in its JSON, which decides a quantity's format.
        json: String,
        /// The spelling in the text, such as `0x10`.
        typed: &'a str,
    },
    Text(Cow<'a, str>),
    List(Vec<Value<'a>>),
    /// In the order written, duplicates included. The last one wins.
    Map(Vec<Entry<'a>>),
}

#[derive(Clone, Debug)]
pub struct Entry<'a> {
    pub key: Cow<'a, str>,
    pub key_span: Span,
    pub value: Value<'a>,
    /// The entry was merged in from another mapping, through the key `<<`.
    pub merged: bool,
}

impl<'a> Value<'a> {
    pub fn entries(&self) -> &[Entry<'a>] {
        match &self.data {
            Data::Map(entries) => entries,
            _ => &[],
        }
    }

    /// Of several entries with this key, the last counts.
    pub fn entry(&self, key: &str) -> Option<&Entry<'a>> {
        self.entries().iter().rev().find(|entry| entry.key == key)
    }

    pub fn text(&self) -> Option<&str> {
        match &self.data {
            Data::Text(text) => Some(text),
            _ => None,
        }
    }

    /// The value on one line, as kubectl would send it, but with duplicate keys kept.
    pub fn to_json(&self) -> String {
        serde_json::to_string(self).unwrap_or_default()
    }

    /// Such an entry is left out of the JSON, where it would turn into a duplicate key.
    fn is_overridden_merge(&self, entry: &Entry<'a>) -> bool {
        entry.merged && self.entry(&entry.key).is_some_and(|last| !ptr::eq(last, entry))
    }
}

impl Serialize for Value<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match &self.data {
            Data::Null => serializer.serialize_unit(),
            Data::Bool { value, .. } => serializer.serialize_bool(*value),
            Data::Number { json, .. } => match serde_json::from_str::<&RawValue>(json) {
                Ok(number) => number.serialize(serializer),
                // JSON has no `.inf` or `.nan`.
                Err(_) => serializer.serialize_str(json),
            },
            Data::Text(text) => serializer.serialize_str(text),
            Data::List(items) => serializer.collect_seq(items),
            Data::Map(entries) => {
                let kept = entries.iter().filter(|entry| !self.is_overridden_merge(entry));
                serializer.collect_map(kept.map(|entry| (&entry.key, &entry.value)))
            }
        }
    }
}
