//! Cleans one YAML or JSON document, by editing its text so that comments and layout stay.
//!
//! The pruned tree decides what goes. An edit stands only if it parses to that same tree, and otherwise the tree is
//! written out as JSON.

use std::ops::Range;

use podcalc_yaml::{DocumentId, Extent, Tokens};

use super::LeftOut;
use super::prune::{Replacement, is_mistaken_value, prune};

pub enum Cleaned {
    /// The document's own text, with some values replaced or with none.
    Edited(String),
    /// Each of its values, in JSON.
    Rewritten(Vec<String>),
    Unreadable,
}

/// `is_item` says that it was cut from a List.
pub fn clean(text: &str, is_item: bool, left_out: &mut LeftOut) -> Cleaned {
    let (mut original, mut expected, mut replacements) = (Vec::new(), Vec::new(), Vec::new());
    podcalc_yaml::parse(DocumentId::default(), text, &mut |value| {
        let pruned = prune(text, value, is_item);
        left_out.secrets += pruned.secrets;
        left_out.values += pruned.values;
        original.push(value.to_json());
        expected.push(pruned.value.to_json());
        replacements.extend(pruned.replacements);
    });
    if original.is_empty() {
        return Cleaned::Unreadable;
    }
    let edits = Edits::new(text, replacements);
    let edited = edits.apply();
    let is_sound = parse_to_json(&edited) == expected && edits.keeps_only_real_comments(&original);
    if is_sound { Cleaned::Edited(edited) } else { Cleaned::Rewritten(expected) }
}

fn parse_to_json(text: &str) -> Vec<String> {
    let mut values = Vec::new();
    podcalc_yaml::parse(DocumentId::default(), text, &mut |value| values.push(value.to_json()));
    values
}

struct Edits<'a> {
    text: &'a str,
    /// In the order of the text, and none inside another.
    list: Vec<(Extent, Replacement)>,
}

impl<'a> Edits<'a> {
    fn new(text: &'a str, replacements: Vec<Replacement>) -> Self {
        // Aliases repeat their anchor's keys, and the map keeps one of each.
        let by_key: std::collections::BTreeMap<_, _> = replacements.into_iter().map(|it| (it.key.start, it)).collect();
        let tokens = Tokens::of(text);
        let mut list: Vec<(Extent, Replacement)> = Vec::new();
        for (key_start, replacement) in by_key {
            let Some(extent) = tokens.value_of(key_start as usize) else { continue };
            if list.last().is_none_or(|(last, _)| last.range.end <= extent.range.start) {
                list.push((extent, replacement));
            }
        }
        Self { text, list }
    }

    fn apply(&self) -> String {
        splice(self.text, self.list.iter().map(|(extent, replacement)| self.edit(extent, replacement)))
    }

    fn edit(&self, extent: &Extent, replacement: &Replacement) -> (Range<usize>, String) {
        let mut range = extent.range.clone();
        let mut new = format!(" {}", replacement.json);
        if !extent.is_in_flow && matches!(replacement.json.as_str(), "[]" | "{}") {
            new += " # left out";
        }
        // People often write a Secret's plain value in a comment beside its base64.
        if replacement.is_in_secret {
            range.end = extent.trailing_comment.as_ref().map_or(range.end, |comment| comment.end);
            return (range, new);
        }
        if let Some(comment) = &extent.trailing_comment
            && is_mistaken_value(self.text, comment.start)
        {
            range.end = comment.end;
        }
        for comment in extent.comments.iter().filter(|comment| !is_mistaken_value(self.text, comment.start)) {
            new.extend(["\n", self.indentation_at(comment.start), &self.text[comment.clone()]]);
        }
        if extent.is_in_flow && !extent.comments.is_empty() {
            new.extend(["\n", self.indentation_at(range.end)]);
        }
        (range, new)
    }

    fn indentation_at(&self, offset: usize) -> &'a str {
        let before = &self.text[..offset];
        let line = before.rsplit(['\n', '\r']).next().unwrap_or(before);
        &line[..line.len() - line.trim_start().len()]
    }

    /// A `#` inside a string is no comment. Removing the real ones leaves the document as it was.
    fn keeps_only_real_comments(&self, original: &[String]) -> bool {
        let comments = self.list.iter().flat_map(|(extent, _)| extent.comments.iter().chain(&extent.trailing_comment));
        let removals: Vec<_> = comments.map(|comment| (comment.clone(), String::new())).collect();
        removals.is_empty() || parse_to_json(&splice(self.text, removals)) == original
    }
}

/// The ranges are in order, and do not overlap.
pub fn splice(text: &str, edits: impl IntoIterator<Item = (Range<usize>, String)>) -> String {
    let (mut spliced, mut copied) = (String::new(), 0);
    for (range, new) in edits {
        spliced.extend([&text[copied..range.start], &new]);
        copied = range.end;
    }
    spliced + &text[copied..]
}
