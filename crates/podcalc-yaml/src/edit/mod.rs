//! Turns a fix into edits that keep the comments, layout and style of the text around them.

use serde::{Deserialize, Serialize};

use crate::{SourceMap, Span};

/// Where a key can be added to a mapping.
#[derive(Clone, Copy, Debug)]
pub enum InsertionPoint {
    /// After an entry whose value is a scalar on one line. `first` is the mapping's first key.
    After { first: Span, key: Span, value: Span },
    /// Before the first key, because the end of a nested value is not known.
    Before { first: Span },
    /// In place of the `{}` or the null that follows this key.
    Empty { key: Span },
}

#[derive(Clone, Debug)]
pub enum Step {
    /// Of a number, a quantity or a percentage.
    Replace(Span, Yaml),
    Insert(InsertionPoint, Vec<(String, Yaml)>),
}

#[derive(Clone, Debug)]
pub enum Yaml {
    Text(String),
    Number(u64),
    Map(Vec<(String, Yaml)>),
    List(Vec<Yaml>),
}

impl Yaml {
    pub fn text(text: impl ToString) -> Self {
        Self::Text(text.to_string())
    }

    pub fn map<const N: usize>(entries: [(&str, Yaml); N]) -> Self {
        Self::Map(entries.map(|(key, value)| (key.into(), value)).into())
    }
}

/// Replaces part of one line. Columns count UTF-16 units from 1.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct TextEdit {
    pub line: u32,
    pub column: u32,
    pub end_column: u32,
    pub text: String,
}

impl Step {
    pub fn applies(&self, map: &SourceMap) -> bool {
        resolve(self, map).is_some()
    }

    pub fn text_edit(&self, map: &SourceMap) -> Option<TextEdit> {
        let (span, text) = resolve(self, map)?;
        let at = map.position(span)?;
        Some(TextEdit { line: at.line, column: at.column, end_column: at.end_column, text })
    }
}

/// How the text around an edit is written.
#[derive(Clone, Copy)]
struct Style {
    is_json: bool,
    newline: &'static str,
}

fn resolve(step: &Step, map: &SourceMap) -> Option<(Span, String)> {
    let (Step::Replace(anchor, _)
    | Step::Insert(
        InsertionPoint::After { key: anchor, .. }
        | InsertionPoint::Before { first: anchor }
        | InsertionPoint::Empty { key: anchor },
        _,
    )) = step;
    let text = map.editable_text(anchor.document)?;
    let (start, end) = (anchor.start as usize, anchor.end as usize);
    let written = text.get(start..end)?;
    let line_end = |from: usize| from + text[from..].find(['\r', '\n']).unwrap_or(text.len() - from);
    let first_break = &text[line_end(0)..];
    let newline = if first_break.starts_with("\r\n") { "\r\n" } else { "\n" };
    let at = |range| Span::new(anchor.document, range);

    let (site, entries) = match step {
        Step::Insert(site, entries) => (site, entries),
        Step::Replace(_, value) => {
            // The span of a null or of a block scalar is not the value's own text.
            let bare = written.trim_matches(['"', '\'']);
            let style = Style { is_json: bare.len() < written.len(), newline };
            let is_json_number = text[..start].trim_end_matches([' ', ':']).ends_with('"');
            return bare
                .starts_with(|c: char| c.is_ascii_digit() || c == '.' || c == '+')
                .then(|| (*anchor, flow(value, Style { is_json: style.is_json || is_json_number, ..style })));
        }
    };
    let style = Style { is_json: written.starts_with('"'), newline };
    let column = text[..start].bytes().rev().take_while(|byte| !b"\r\n".contains(byte)).count();
    let indent = format!("{newline}{:column$}", "");
    let is_alone_on_line = text[start - column..start].trim().is_empty();
    let comma = if is_alone_on_line { format!(",{indent}") } else { ", ".into() };
    let flow_entries = || entries.iter().map(|entry| flow_entry(entry, style)).collect::<Vec<_>>().join(&comma);
    match *site {
        InsertionPoint::After { first, value, .. } if is_flow(text, first) => {
            Some((at(value.end as usize..value.end as usize), format!("{comma}{}", flow_entries())))
        }
        InsertionPoint::After { value, .. } => {
            let end = line_end(value.end as usize);
            Some((at(end..end), format!("{indent}{}", block(entries, column, style))))
        }
        InsertionPoint::Before { first } if is_flow(text, first) => {
            Some((at(start..start), format!("{}{comma}", flow_entries())))
        }
        InsertionPoint::Before { .. } => Some((at(start..start), format!("{}{indent}", block(entries, column, style)))),
        InsertionPoint::Empty { .. } => {
            let colon = end + text[end..].find(':').filter(|gap| text[end..end + gap].trim().is_empty())? + 1;
            let rest = &text[colon..line_end(colon)];
            let old = ["{}", "{ }", "null", "~"].into_iter().find(|old| rest.trim_start().starts_with(old));
            let is_bare = rest.trim().is_empty() || rest.trim_start().starts_with('#');
            // With nothing on its line, the value may still be a `{}` on the next.
            let is_continued = text[line_end(colon)..].trim_start().starts_with(['{', '~']);
            let length = match old {
                Some(old) => rest.len() - rest.trim_start().len() + old.len(),
                None if is_bare && !is_continued => 0,
                None => return None,
            };
            Some((at(colon..colon + length), format!(" {}", flow(&Yaml::Map(entries.clone()), style))))
        }
    }
}

/// Whether a `{` opens the mapping that starts with this key.
fn is_flow(text: &str, first_key: Span) -> bool {
    let lines = text[..first_key.start as usize].rsplit(['\n', '\r']);
    let mut code =
        lines.map(
            |line| if line.trim_start().starts_with('#') { "" } else { line.split(" #").next().unwrap_or(line).trim() },
        );
    let on_same_line = text[..first_key.start as usize].trim_end_matches([' ', '\t']).ends_with('{');
    on_same_line || code.find(|line| !line.is_empty()).is_some_and(|line| line.ends_with('{'))
}

/// Plain only where YAML is sure to read it back as this very string.
pub fn scalar(text: &str, is_json: bool) -> String {
    let is_word = text.len() > 3
        && text.starts_with(|c: char| c.is_ascii_alphabetic())
        && !["true", "false", "null"].contains(&text.to_lowercase().as_str());
    let is_amount = text.starts_with(|c: char| c.is_ascii_digit()) && text.ends_with(['m', 'k', 'M', 'G', 'T', 'i']);
    let is_plain = (is_word || is_amount || ["cpu", "app"].contains(&text))
        && text.chars().all(|c| c.is_ascii_alphanumeric() || "-._/".contains(c));
    if is_plain && !is_json { text.into() } else { serde_json::Value::from(text).to_string() }
}

fn flow_entry((key, value): &(String, Yaml), style: Style) -> String {
    format!("{}: {}", scalar(key, style.is_json), flow(value, style))
}

fn flow(value: &Yaml, style: Style) -> String {
    match value {
        Yaml::Text(text) => scalar(text, style.is_json),
        Yaml::Number(number) => number.to_string(),
        Yaml::Map(entries) => {
            format!("{{{}}}", entries.iter().map(|entry| flow_entry(entry, style)).collect::<Vec<_>>().join(", "))
        }
        Yaml::List(items) => format!("[{}]", items.iter().map(|item| flow(item, style)).collect::<Vec<_>>().join(", ")),
    }
}

/// Entries whose keys stand at `column`, without the indentation of the first.
fn block(entries: &[(String, Yaml)], column: usize, style: Style) -> String {
    let line = |column| format!("{}{:column$}", style.newline, "");
    let entry = |entry: &(String, Yaml)| match &entry.1 {
        Yaml::Map(inner) => {
            format!("{}:{}{}", scalar(&entry.0, style.is_json), line(column + 2), block(inner, column + 2, style))
        }
        Yaml::List(items) => {
            items.iter().fold(format!("{}:", scalar(&entry.0, style.is_json)), |text, item| match item {
                Yaml::Map(inner) => format!("{text}{}- {}", line(column), block(inner, column + 2, style)),
                _ => format!("{text}{}- {}", line(column), flow(item, style)),
            })
        }
        _ => flow_entry(entry, style),
    };
    entries.iter().map(entry).collect::<Vec<_>>().join(&line(column))
}
