//! One document to trees, whichever form it has.

use serde::de::DeserializeSeed;

use crate::build::Builder;
use crate::repair::{Repaired, repair};
use crate::syntax::{self, ParserErrors};
use crate::{
    AliasAllowance, AliasCost, Described, Diagnostic, DocumentId, Severity, Value, describe, encoding, is_description,
};

/// What a tree was made from. It travels beside the tree, so that no manifest can claim to be something else.
#[derive(Clone, Copy, Debug)]
pub enum Provenance<'a> {
    /// YAML or JSON.
    Manifest,
    /// What `kubectl describe` or `kubectl top` printed.
    Described(Described<'a>),
}

/// Parses one document from [`split`](crate::split()), and hands `read` each tree in it.
///
/// YAML gives one tree, and the other forms give any number. The caller takes the cost off the allowance before it
/// parses the next document of the same input.
pub fn parse_objects(
    allowance: AliasAllowance,
    document: DocumentId,
    text: &str,
    read: &mut dyn FnMut(&Value<'_>, Provenance<'_>),
) -> (Vec<Diagnostic>, AliasCost) {
    let mut diagnostics = Vec::new();
    if is_description(text) {
        describe::parse(document, text, &mut |tree, what| read(tree, Provenance::Described(what)), &mut diagnostics);
        return (diagnostics, AliasCost::default());
    }
    if let Some(diagnostic) = encoding::check(document, text) {
        if diagnostic.severity == Severity::Error {
            return (vec![diagnostic], AliasCost::default());
        }
        diagnostics.push(diagnostic);
    }
    let source = repair(document, text, &mut diagnostics);
    let cost = parse_manifest(&source, allowance, read, &mut diagnostics);
    (diagnostics, cost)
}

/// Like [`parse_objects`], for a caller that asks only what was read. A Node's totals come as one more tree.
pub fn parse_within(
    allowance: AliasAllowance,
    document: DocumentId,
    text: &str,
    read: &mut dyn FnMut(&Value<'_>),
) -> (Vec<Diagnostic>, AliasCost) {
    parse_objects(allowance, document, text, &mut |tree, provenance| {
        read(tree);
        if let Provenance::Described(Described::Node { allocated: Some(allocated) }) = provenance {
            read(allocated);
        }
    })
}

/// Like [`parse_within`], for a document that is the whole input.
pub fn parse(document: DocumentId, text: &str, read: &mut dyn FnMut(&Value<'_>)) -> Vec<Diagnostic> {
    let (diagnostics, _) = parse_within(AliasAllowance::WHOLE_INPUT, document, text, read);
    diagnostics
}

fn parse_manifest(
    source: &Repaired<'_>,
    allowance: AliasAllowance,
    read: &mut dyn FnMut(&Value<'_>, Provenance<'_>),
    diagnostics: &mut Vec<Diagnostic>,
) -> AliasCost {
    // Text that opens like JSON and is not JSON may still be YAML in flow style.
    let mut json_error = None;
    if source.text().trim_start().starts_with(['{', '[']) {
        match parse_json(source) {
            Ok(trees) => {
                for tree in &trees {
                    read(tree, Provenance::Manifest);
                }
                return AliasCost::default();
            }
            Err(error) => json_error = Some(error),
        }
    }
    if let Some(diagnostic) = syntax::check_bracket_depth(source) {
        diagnostics.push(diagnostic);
        return AliasCost::default();
    }
    let builder = Builder::new(source, allowance);
    match builder.seed().deserialize(serde_yaml::Deserializer::from_str(source.text())) {
        Ok(tree) => read(&tree, Provenance::Manifest),
        Err(yaml) => diagnostics.push(syntax::explain(source, &ParserErrors { yaml, json: json_error }, allowance)),
    }
    builder.alias_cost()
}

/// JSON values may follow each other without a separator, as jq prints them.
fn parse_json<'a>(source: &'a Repaired<'a>) -> Result<Vec<Value<'a>>, serde_json::Error> {
    let builder = Builder::new(source, AliasAllowance::NONE);
    let mut deserializer = serde_json::Deserializer::from_str(source.text());
    let mut trees = Vec::new();
    while deserializer.end().is_err() {
        trees.push(builder.seed().deserialize(&mut deserializer)?);
    }
    Ok(trees)
}
