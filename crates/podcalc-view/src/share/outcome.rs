//! Tells whether two texts give the same answers.

use podcalc_core::report::Report;
use serde_json::Value;

/// A report without what only says how the text is written.
#[derive(PartialEq)]
pub struct Outcome(Value);

impl Outcome {
    pub fn of(mut report: Report) -> Self {
        report.skipped.clear();
        report.diagnostics.retain(|diagnostic| !diagnostic.recovered);
        let mut fields = serde_json::to_value(report).unwrap_or_default();
        remove_positions(&mut fields);
        Self(fields)
    }
}

fn remove_positions(value: &mut Value) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(remove_positions),
        Value::Object(fields) => {
            fields.retain(|key, _| !["line", "column", "endColumn"].contains(&key.as_str()));
            fields.values_mut().for_each(remove_positions);
        }
        _ => {}
    }
}
