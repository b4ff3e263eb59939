//! A document that can be changed, and written out again as YAML.

use std::ops::Range;

use crate::input::{self, Data, Value};
use crate::source::DocumentId;

#[derive(Clone, Debug, PartialEq)]
pub enum Tree {
    /// As it is written in YAML.
    Scalar(String),
    List(Vec<Tree>),
    Map(Vec<(String, Tree)>),
}

/// The whole text in order: each document, marked `true`, and what lies between them.
pub fn stretches(text: &str) -> Vec<(&str, bool)> {
    let (mut found, mut done) = (Vec::new(), 0);
    for Range { start, end } in input::split(DocumentId::default(), text).documents {
        if let (Some(gap), Some(document)) = (text.get(done..start), text.get(start..end)) {
            found.extend([(gap, false), (document, true)]);
            done = end;
        }
    }
    found.push((&text[done..], false));
    found
}

/// One tree for YAML and any number for JSON. `None` if it does not parse.
pub fn parse(document: &str) -> Option<Vec<Tree>> {
    let mut trees = Vec::new();
    input::parse(DocumentId::default(), document, &mut |value| trees.push(Tree::of(value)));
    (!trees.is_empty()).then_some(trees)
}

pub fn write_all(trees: &[Tree]) -> String {
    let written = trees.iter().map(|tree| {
        let mut yaml = String::new();
        tree.write(0, &mut yaml);
        yaml
    });
    written.collect::<Vec<_>>().join("---\n")
}

impl Tree {
    fn of(value: &Value<'_>) -> Self {
        match &value.data {
            Data::Null => Self::Scalar("null".into()),
            Data::Bool { value, .. } => Self::Scalar(value.to_string()),
            Data::Number { json, .. } => Self::Scalar(json.clone()),
            Data::Text(text) => Self::Scalar(spelled(text)),
            Data::List(items) => Self::List(items.iter().map(Self::of).collect()),
            Data::Map(entries) => {
                // Written out, a merged key that is overridden would become a duplicate.
                let wins = |entry: &&input::Entry<'_>| {
                    !entry.merged || value.entry(&entry.key).is_some_and(|last| std::ptr::eq(last, *entry))
                };
                let kept = entries.iter().filter(wins);
                Self::Map(kept.map(|entry| (entry.key.to_string(), Self::of(&entry.value))).collect())
            }
        }
    }

    pub fn get(&self, wanted: &str) -> Option<&Self> {
        let Self::Map(entries) = self else { return None };
        entries.iter().rev().find(|(key, _)| key == wanted).map(|(_, value)| value)
    }

    pub fn kind(&self) -> &str {
        if let Some(Self::Scalar(kind)) = self.get("kind") { kind } else { "" }
    }

    /// The first line is indented already.
    fn write(&self, indent: usize, yaml: &mut String) {
        let margin = |yaml: &mut String, width| yaml.extend(std::iter::repeat_n(' ', width));
        match self {
            Self::Scalar(text) => yaml.extend([text, "\n"]),
            Self::List(items) if items.is_empty() => yaml.push_str("[]\n"),
            Self::Map(entries) if entries.is_empty() => yaml.push_str("{}\n"),
            Self::List(items) => {
                for (index, item) in items.iter().enumerate() {
                    margin(yaml, if index == 0 { 0 } else { indent });
                    yaml.push_str("- ");
                    item.write(indent + 2, yaml);
                }
            }
            Self::Map(entries) => {
                for (index, (key, value)) in entries.iter().enumerate() {
                    margin(yaml, if index == 0 { 0 } else { indent });
                    yaml.push_str(&spelled(key));
                    let below = match value {
                        Self::List(items) if !items.is_empty() => Some(indent),
                        Self::Map(entries) if !entries.is_empty() => Some(indent + 2),
                        _ => None,
                    };
                    yaml.push_str(if below.is_some() { ":\n" } else { ": " });
                    margin(yaml, below.unwrap_or(0));
                    value.write(below.unwrap_or(0), yaml);
                }
            }
        }
    }
}

/// Bare only where no version of YAML could take it for anything but a string.
fn spelled(text: &str) -> String {
    const WORDS: [&str; 9] = ["y", "n", "yes", "no", "on", "off", "true", "false", "null"];
    let is_word = text.starts_with(|c: char| c.is_ascii_alphabetic())
        && text.chars().all(|c| c.is_ascii_alphanumeric() || "-_./:".contains(c))
        && !text.ends_with(':')
        && !WORDS.iter().any(|word| word.eq_ignore_ascii_case(text));
    let unit = text.trim_start_matches(|c: char| c.is_ascii_digit() || c == '.');
    if is_word || ["m", "k", "M", "G", "T", "Ki", "Mi", "Gi", "Ti"].contains(&unit) {
        return text.into();
    }
    let mut quoted = String::from('"');
    for c in text.chars() {
        match c {
            '"' | '\\' => quoted.extend(['\\', c]),
            '\n' => quoted.push_str("\\n"),
            _ if c == ' ' || c.is_ascii_graphic() || c.is_alphanumeric() => quoted.push(c),
            _ => quoted += &format!("\\U{:08x}", u32::from(c)),
        }
    }
    quoted + "\""
}
