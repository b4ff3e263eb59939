//! A document as kubectl would send it, with the place of every key and value.

use std::borrow::Cow;

use crate::source::Span;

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
        typed: &'a str,
    },
    Number {
        /// The spelling that kubectl puts in its JSON, which decides a quantity's format.
        json: String,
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
    /// It came in through `<<`.
    pub merged: bool,
}

impl<'a> Value<'a> {
    pub fn entries(&self) -> &[Entry<'a>] {
        match &self.data {
            Data::Map(entries) => entries,
            _ => &[],
        }
    }

    pub fn entry(&self, key: &str) -> Option<&Entry<'a>> {
        self.entries().iter().rev().find(|entry| entry.key == key)
    }
}
