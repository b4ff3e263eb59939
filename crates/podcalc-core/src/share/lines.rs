//! Finds secrets by lines and indentation alone, which works on text that does not parse.

use super::secrets::{is_copy_of_object, is_env};
use super::{LeftOut, PLACEHOLDER};

pub const SECRET_REMARK: &str = "# A Secret was left out.\n";

/// A line read as `key: value`, with or without a list's dash, quotes or a comment's `#`.
struct Line<'a> {
    indent: usize,
    key_column: usize,
    key: &'a str,
    /// Up to and with the colon.
    head: &'a str,
    value: &'a str,
}

impl<'a> Line<'a> {
    fn read(line: &'a str) -> Self {
        let content = line.trim_start_matches(|c: char| c.is_whitespace() || "-–#".contains(c));
        let margin = &line[..line.len() - content.len()];
        let (key, value) = content.split_once(':').unwrap_or(("", content));
        Self {
            indent: line.chars().take_while(|c| c.is_whitespace()).count(),
            key_column: margin.chars().count(),
            key: key.trim_matches(['"', '\'', ' ']),
            head: &line[..line.len() - value.len()],
            value: value.trim(),
        }
    }
}

/// Blanks each variable under `Environment:` in the output of `kubectl describe`.
pub fn without_described_environment(text: &str, left_out: &mut LeftOut) -> String {
    let (mut clean, mut section, mut names_at) = (String::new(), None, None);
    for raw in text.split_inclusive('\n') {
        let line = Line::read(raw);
        let is_blank = raw.trim().is_empty();
        if !section.is_some_and(|indent| line.indent > indent || is_blank) {
            (section, names_at) = ((raw.trim() == "Environment:").then_some(line.indent), None);
            clean += raw;
        } else if is_blank {
            clean += raw;
        } else if line.indent <= *names_at.get_or_insert(line.indent) && !line.key.is_empty() {
            let is_reference = ["<set to the key", "(v1:"].iter().any(|start| line.value.starts_with(start));
            if is_reference || ["", PLACEHOLDER].contains(&line.value) {
                clean += raw;
            } else {
                left_out.env_values += 1;
                clean += &format!("{}  {PLACEHOLDER}\n", line.head);
            }
        }
    }
    clean
}

/// Blanks `env` values and copies of the object, with the lines that they run on to.
pub fn without_values(text: &str, left_out: &mut LeftOut) -> String {
    let (mut clean, mut env_at, mut value_at) = (String::new(), None, None);
    for raw in text.split_inclusive('\n') {
        let line = Line::read(raw);
        let content = raw.trim();
        if value_at.is_some_and(|column| line.indent > column || content.is_empty()) {
            continue;
        }
        value_at = None;
        // Comments and a template's actions stand at any indentation.
        let is_aside = content.is_empty() || content.starts_with('#') || content.starts_with("{{");
        env_at = env_at.filter(|column| is_aside || line.key_column > *column);

        let is_variable = line.key == "value" || (line.key.contains(char::is_uppercase) && is_shouted(line.key));
        let count = if is_copy_of_object(line.key) {
            &mut left_out.annotations
        } else if env_at.is_some() && is_variable {
            &mut left_out.env_values
        } else {
            env_at = env_at.or(is_env(line.key).then_some(line.key_column));
            clean += raw;
            continue;
        };
        *count += 1;
        value_at = Some(line.key_column);
        let comma = if line.head.ends_with("\":") && line.value.ends_with(',') { "," } else { "" };
        clean += &format!("{} {PLACEHOLDER}{comma}\n", line.head);
    }
    clean
}

fn is_shouted(key: &str) -> bool {
    key.chars().all(|c| c.is_ascii_uppercase() || c.is_ascii_digit() || c == '_')
}

/// With no tree to go by, this leaves out too much rather than too little.
pub fn clean_unparsed(text: &str, left_out: &mut LeftOut) -> String {
    let (mut clean, mut part) = (String::new(), String::new());
    for line in text.split_inclusive('\n').chain(["---"]) {
        if !["---", "```"].iter().any(|boundary| line.starts_with(boundary)) {
            part += line;
            continue;
        }
        let part = std::mem::take(&mut part);
        let bare = squeezed(&part).to_lowercase();
        let is_secret = bare.split("kind:secret").skip(1).any(|rest| !rest.starts_with(['s', 'p']));
        if (is_secret && bare.contains("data:")) || bare.contains("stringdata:") {
            left_out.secrets += 1;
            clean += SECRET_REMARK;
        } else {
            clean += &without_inline_values(&without_values(&part, left_out), left_out);
        }
        clean += line;
    }
    clean.truncate(clean.len() - "---".len());
    clean
}

fn squeezed(text: &str) -> String {
    text.replace([' ', '\t', '"', '\'', '\\', '“', '”', '\u{a0}'], "")
}

/// Cuts a line of flow style or JSON at the first value, whose end cannot be told.
fn without_inline_values(text: &str, left_out: &mut LeftOut) -> String {
    let (mut clean, mut after_env) = (String::new(), false);
    for line in text.split_inclusive('\n') {
        let bare = squeezed(line);
        after_env |= bare.to_lowercase().contains("env:");
        let has_value = after_env && ["{value:", ",value:"].iter().any(|key| bare.contains(key));
        let value = line.find("value").filter(|_| has_value);
        let copy = line.find("last-applied").filter(|_| !line.trim_end().trim_end_matches(',').ends_with(PLACEHOLDER));
        left_out.env_values += usize::from(value.is_some());
        left_out.annotations += usize::from(copy.is_some());
        match value.into_iter().chain(copy).min() {
            Some(cut) => clean.extend([&line[..cut], PLACEHOLDER, "\n"]),
            None => clean += line,
        }
    }
    clean
}
