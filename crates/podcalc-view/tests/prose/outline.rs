//! Writes any view as a compact outline, so that a snapshot holds every word and figure of it.

use serde::Serialize;
use serde_yaml::Value;

pub fn outline(view: &impl Serialize) -> String {
    let mut text = String::new();
    write(&mut text, "", &serde_yaml::to_value(view).unwrap(), 0);
    text
}

/// What fits on a line goes on the line of its label, and the rest goes below it.
fn write(text: &mut String, label: &str, value: &Value, depth: usize) {
    let (mut line, mut nested) = (Vec::new(), Vec::new());
    match (inline(value), value) {
        (Some(whole), _) => line.push(whole),
        (None, Value::Tagged(variant)) => {
            return write(text, &format!("{label} {}", variant.tag), &variant.value, depth);
        }
        (None, Value::Sequence(items)) => nested.extend(items.iter().map(|item| ("-".to_string(), item))),
        (None, _) => {
            for (key, field) in fields(value) {
                match inline(field) {
                    Some(short) if short.chars().count() <= 40 => line.push(format!("{key}={short}")),
                    _ => nested.push((format!("{key}:"), field)),
                }
            }
        }
    }
    *text += format!("{}{label} {}", "  ".repeat(depth), line.join(" ")).trim_end();
    text.push('\n');
    for (label, child) in nested {
        write(text, &label, child, depth + 1);
    }
}

fn fields(value: &Value) -> impl Iterator<Item = (&str, &Value)> {
    let fields = value.as_mapping().into_iter().flatten().map(|(key, field)| (key.as_str().unwrap(), field));
    fields.filter(|(_, field)| !is_empty(field))
}

fn is_empty(value: &Value) -> bool {
    match value {
        Value::Null | Value::Bool(false) => true,
        Value::String(text) => text.is_empty(),
        Value::Sequence(items) => items.is_empty(),
        Value::Mapping(_) => fields(value).next().is_none(),
        _ => false,
    }
}

fn inline(value: &Value) -> Option<String> {
    if let Some(markup) = markup(value) {
        return Some(format!("{markup:?}"));
    }
    match value {
        Value::Null => Some("none".into()),
        Value::Bool(flag) => Some(flag.to_string()),
        Value::Number(number) if number.is_f64() => Some(format!("{:.3}", number.as_f64()?)),
        Value::Number(number) => Some(number.to_string()),
        Value::String(text) => Some(format!("{text:?}")),
        Value::Sequence(items) => {
            let items = items.iter().map(inline).collect::<Option<Vec<_>>>()?.join(", ");
            (items.chars().count() <= 100).then(|| format!("[{items}]"))
        }
        Value::Tagged(variant) => Some(format!("{}({})", variant.tag, inline(&variant.value)?)),
        Value::Mapping(_) => phrase(value),
    }
}

/// A phrase or a figure: its text, its exact value, and the lines of the input that it is about.
fn phrase(value: &Value) -> Option<String> {
    let (text, lines) = (inline(value.get("text")?)?, value.get("lines")?);
    let exact = value.get("exact").filter(|exact| !is_empty(exact)).and_then(Value::as_str);
    let exact = exact.map(|exact| format!("({exact})")).unwrap_or_default();
    let lines = if is_empty(lines) { String::new() } else { format!("@{}", inline(lines)?) };
    Some(format!("{text}{exact}{lines}"))
}

/// Pieces of words and code, with the code between backticks. A backtick among the words is spelled out.
fn markup(value: &Value) -> Option<String> {
    let piece = |piece: &Value| match piece {
        Value::Tagged(piece) if piece.tag == "Words" => Some(piece.value.as_str()?.replace('`', "<backtick>")),
        Value::Tagged(piece) if piece.tag == "Code" => Some(format!("`{}`", piece.value.as_str()?)),
        _ => None,
    };
    value.as_sequence()?.iter().map(piece).collect()
}
