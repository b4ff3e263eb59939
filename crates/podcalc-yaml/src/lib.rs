//! Text to a tree with positions. The only module that knows serde_yaml.

mod aliases;
mod build;
mod describe;
mod diagnostic;
mod edit;
mod encoding;
mod list;
mod markup;
mod prose;
mod repair;
mod scalar;
mod source_map;
mod span;
mod split;
mod syntax;
mod tokens;
mod tree;

use serde::de::DeserializeSeed;

use build::Builder;
use repair::Repaired;

pub use aliases::{AliasAllowance, AliasCost};
pub use describe::{ALLOCATED, DESCRIBED};
pub use diagnostic::{Diagnostic, Severity};
pub use edit::{InsertionPoint, Step, TextEdit, Yaml, scalar, write_document};
pub use encoding::decode;
pub use list::items;
pub use markup::{Markup, Piece, ToMarkup, code};
pub use prose::{LARGEST_EXACT, closest, count, listed, number, quoted};
pub use source_map::{Position, SourceMap, lines_with_offsets};
pub use span::{DocumentId, Span};
pub use split::split;
pub use tokens::{Extent, Tokens};
pub use tree::{Data, Entry, Value};

/// Like [`parse_within`], for a document that is the whole input.
pub fn parse(document: DocumentId, text: &str, read: &mut dyn FnMut(&Value<'_>)) -> Vec<Diagnostic> {
    parse_within(AliasAllowance::WHOLE_INPUT, document, text, read).0
}

/// Parses one piece from [`split`] and hands `read` each value in it: one for YAML, any number for JSON.
///
/// The caller takes the cost off the allowance before it parses the next piece of the same input.
pub fn parse_within(
    allowance: AliasAllowance,
    document: DocumentId,
    text: &str,
    read: &mut dyn FnMut(&Value<'_>),
) -> (Vec<Diagnostic>, AliasCost) {
    if is_description(text) {
        return (describe::parse(document, text, read), AliasCost::default());
    }
    let (repaired, mut diagnostics) = repair::repair(document, text);
    let text = repaired.text();
    let opens_like_json = text.trim_start().starts_with(['{', '[']);
    let json = opens_like_json.then(|| parse_json(&repaired));
    if let Some(Ok(values)) = json {
        values.iter().for_each(read);
        return (diagnostics, AliasCost::default());
    }
    let (yaml, cost) = parse_yaml(&repaired, allowance);
    match yaml {
        Ok(value) => read(&value),
        Err(yaml) => diagnostics.push(syntax::explain(&repaired, &yaml, json.and_then(Result::err), allowance)),
    }
    (diagnostics, cost)
}

/// Whether it is the output of `kubectl describe` or `kubectl top`.
pub fn is_description(text: &str) -> bool {
    text.lines().next().is_some_and(describe::opens)
}

fn parse_json<'a>(source: &'a Repaired<'a>) -> Result<Vec<Value<'a>>, serde_json::Error> {
    let builder = Builder::new(source, AliasAllowance::NONE);
    let mut deserializer = serde_json::Deserializer::from_str(source.text());
    let mut values = Vec::new();
    while deserializer.end().is_err() {
        values.push(builder.seed().deserialize(&mut deserializer)?);
    }
    Ok(values)
}

type ParsedYaml<'a> = (Result<Value<'a>, serde_yaml::Error>, AliasCost);

fn parse_yaml<'a>(source: &'a Repaired<'a>, allowance: AliasAllowance) -> ParsedYaml<'a> {
    if let Some(offset) = syntax::too_deep(source.text()) {
        let line = source.text()[..offset].matches('\n').count() + 1;
        let error = serde::de::Error::custom(format!("recursion limit exceeded on its line {line}"));
        return (Err(error), AliasCost::default());
    }
    let builder = Builder::new(source, allowance);
    let value = builder.seed().deserialize(serde_yaml::Deserializer::from_str(source.text()));
    (value, builder.alias_cost())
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
