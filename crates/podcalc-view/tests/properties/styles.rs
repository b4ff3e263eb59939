//! One object written in each of the ways that people write it.

use fastrand::Rng;
use serde_json::Value;

pub const COMMENT: &str = "# naïve 🙂";

pub fn write(rng: &mut Rng, documents: &[Value]) -> String {
    let style = rng.u8(..5);
    let written: Vec<String> = documents
        .iter()
        .map(|document| match style {
            0 => format!("{document}\n"),
            1 => format!("{document:#}\n"),
            2 => serde_yaml::to_string(document).unwrap(),
            _ => mixed(rng, document, 0).trim_start().to_string() + "\n",
        })
        .collect();
    let text = written.join("---\n");
    if rng.bool() { text } else { text.replace('\n', "\r\n") }
}

/// What follows a key's colon: block and flow style at random, with comments.
fn mixed(rng: &mut Rng, value: &Value, indent: usize) -> String {
    let line = format!("\n{:indent$}", "");
    let step = 2 * rng.usize(1..3);
    let is_block = indent == 0 || rng.u8(..4) > 0;
    match value {
        Value::Object(entries) if is_block && !entries.is_empty() => {
            entries.iter().map(|(key, value)| format!("{line}{key}:{}", mixed(rng, value, indent + step))).collect()
        }
        Value::Array(items) if is_block && !items.is_empty() => {
            items.iter().map(|item| format!("{line}- {}", mixed(rng, item, indent + 2).trim_start())).collect()
        }
        _ if rng.u8(..4) == 0 => format!(" {} {COMMENT}", flow(value)),
        _ => format!(" {}", flow(value)),
    }
}

fn flow(value: &Value) -> String {
    let join = |parts: Vec<String>| parts.join(", ");
    match value {
        Value::Object(entries) => {
            format!("{{{}}}", join(entries.iter().map(|(key, value)| format!("{key}: {}", flow(value))).collect()))
        }
        Value::Array(items) => format!("[{}]", join(items.iter().map(flow).collect())),
        Value::String(text) if text.parse::<f64>().is_err() => text.clone(),
        _ => value.to_string(),
    }
}
