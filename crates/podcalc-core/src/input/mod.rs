//! Text to a tree with positions. The only module that knows serde_yaml.

mod build;
mod describe;
mod encoding;
mod list;
mod repair;
mod scalar;
mod simple;
mod split;
mod syntax;
mod tokens;
mod tree;

use serde::de::DeserializeSeed;

use crate::source::{DocumentId, Problem, Span};
use build::Builder;
use repair::Repaired;

pub use describe::{ALLOCATED, DESCRIBED};
pub use encoding::decode;
pub use list::items;
pub use split::split;
pub use tokens::{Extent, Tokens};
pub use tree::{Data, Entry, Value};

/// Parses one piece from [`split`] and hands `read` each value in it: one for YAML, any number for JSON.
pub fn parse(document: DocumentId, text: &str, read: &mut dyn FnMut(&Value<'_>)) -> Vec<Problem> {
    if is_description(text) {
        return describe::parse(document, text, read);
    }
    let (repaired, mut problems) = repair::repair(document, text);
    let text = repaired.text();
    let opens_like_json = text.trim_start().starts_with(['{', '[']);
    let json = opens_like_json.then(|| parse_json(&repaired));
    match json {
        Some(Ok(values)) => values.iter().for_each(read),
        _ => match parse_yaml(&repaired) {
            Ok(value) => read(&value),
            Err(yaml) => problems.push(syntax::explain(&repaired, &yaml, json.and_then(Result::err))),
        },
    }
    problems
}

/// Whether it is the output of `kubectl describe` or `kubectl top`.
pub fn is_description(text: &str) -> bool {
    text.lines().next().is_some_and(describe::opens)
}

fn parse_json<'a>(source: &'a Repaired<'a>) -> Result<Vec<Value<'a>>, serde_json::Error> {
    let builder = Builder::new(source);
    let mut deserializer = serde_json::Deserializer::from_str(source.text());
    let mut values = Vec::new();
    while deserializer.end().is_err() {
        values.push(builder.seed().deserialize(&mut deserializer)?);
    }
    Ok(values)
}

fn parse_yaml<'a>(source: &'a Repaired<'a>) -> Result<Value<'a>, serde_yaml::Error> {
    simple::read(source.text(), Builder::new(source).seed()).or_else(|_| parse_any_yaml(source))
}

/// Whether the short cut takes this text. Panics if serde_yaml reads it in another way.
#[cfg(any(test, feature = "fuzzing"))]
pub fn readers_agree(text: &str) -> bool {
    let (source, _) = repair::repair(DocumentId::default(), text);
    let Ok(quick) = simple::read(source.text(), Builder::new(&source).seed()) else { return false };
    assert_eq!(format!("Ok({quick:?})"), format!("{:?}", parse_any_yaml(&source)), "{text:?}");
    true
}

fn parse_any_yaml<'a>(source: &'a Repaired<'a>) -> Result<Value<'a>, serde_yaml::Error> {
    if let Some(offset) = syntax::too_deep(source.text()) {
        let line = source.text()[..offset].matches('\n').count() + 1;
        return Err(serde::de::Error::custom(format!("recursion limit exceeded on its line {line}")));
    }
    Builder::new(source).seed().deserialize(serde_yaml::Deserializer::from_str(source.text()))
}

/// The span of a whole line, without its indentation.
fn line_span(document: DocumentId, offset: usize, line: &str) -> Span {
    let start = offset + line.len() - line.trim_start().len();
    Span::new(document, start..start + line.trim().len())
}

/// Whether a fix may edit the document: it has no alias, which would carry the change elsewhere, and needs no repair.
pub fn is_editable(text: &str) -> bool {
    !has_alias(text) && !is_description(text) && repair::repair(DocumentId::default(), text).1.is_empty()
}

fn has_alias(text: &str) -> bool {
    let is_node_start =
        |at: usize| text[..at].ends_with([' ', '[', ',']) && text[..at].trim_end().ends_with([':', '-', '[', ',']);
    text.match_indices('*')
        .any(|(at, _)| is_node_start(at) && text[at + 1..].starts_with(|c: char| c.is_alphanumeric() || c == '_'))
}
