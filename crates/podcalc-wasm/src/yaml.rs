//! YAML to JSON, for the page, which has no YAML parser of its own.

use podcalc_yaml::{DocumentId, Severity, parse};
use wasm_bindgen::prelude::*;

/// One document of YAML or JSON. Throws a sentence that names the line of the first error. Not public API.
#[wasm_bindgen(js_name = yamlToJson)]
pub fn yaml_to_json(text: &str) -> Result<String, String> {
    let mut json = String::from("null");
    let diagnostics = parse(DocumentId::default(), text, &mut |tree| json = tree.to_json());
    let Some(error) = diagnostics.iter().find(|each| each.severity == Severity::Error) else { return Ok(json) };
    let line = 1 + text.bytes().take(error.span.start as usize).filter(|byte| *byte == b'\n').count();
    Err(format!("Line {line}: {}", error.message))
}
