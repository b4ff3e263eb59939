//! A parser's error, put in plain words at its line.

use super::AliasAllowance;
use super::build::TOO_MANY_VALUES;
use super::repair::Repaired;
use crate::{Diagnostic, code, lines_with_offsets, markup};

/// The depth at which both parsers give up.
const MAX_DEPTH: usize = 128;

/// Where a run of opening brackets passes [`MAX_DEPTH`]. libyaml takes quadratic time to find that out.
pub fn too_deep(text: &str) -> Option<usize> {
    let mut depth = 0_usize;
    text.bytes().position(|byte| {
        match byte {
            b'[' | b'{' => depth += 1,
            b']' | b'}' => depth = depth.saturating_sub(1),
            _ => {}
        }
        // Brackets in strings count too, so leave them a wide margin.
        depth > MAX_DEPTH * 8
    })
}

pub fn explain(
    source: &Repaired<'_>,
    yaml: &serde_yaml::Error,
    json: Option<serde_json::Error>,
    allowance: AliasAllowance,
) -> Diagnostic {
    let text = source.text();
    let said = yaml.to_string();
    let line_at = |number: usize| lines_with_offsets(text).take(number.max(1)).last().unwrap_or((0, ""));
    let error_at = |(offset, line): (usize, &str), message: &str| {
        let start = offset + line.len() - line.trim_start().len();
        Diagnostic::error(source.span(start..start + line.trim().len()), message)
    };
    let reported = line_at(yaml.location().map_or(1, |location| location.line()));

    if said.contains("recursion limit") {
        return error_at(reported, &format!("This is nested more than {MAX_DEPTH} levels deep."))
            .hint("No Kubernetes object is. Check for an alias inside its own anchor, or for unclosed brackets.");
    }
    if said.contains(TOO_MANY_VALUES) && allowance != AliasAllowance::WHOLE_INPUT {
        return error_at(reported, "The aliases in this document and in those before it expand to too many values.")
            .hint(
                "podcalc limits the whole input. Use fewer aliases of aliases, or give it fewer documents at a time.",
            );
    }
    if said.contains(TOO_MANY_VALUES) || said.contains("repetition limit") {
        return error_at(reported, "The aliases in this document expand to too many values.")
            .hint("kubectl refuses such a document too. Use fewer aliases of aliases.");
    }
    if let Some(line) = lines_with_offsets(text).find(|(_, line)| is_template_action(line)) {
        return error_at(line, "This is an unrendered template, not YAML yet.").hint(markup![
            "Render it with ",
            code("helm template NAME CHART"),
            ", and paste what that prints."
        ]);
    }
    if let Some(json) = json.filter(|_| text.trim_start_matches(['{', '[', ' ', '\t', '\r', '\n']).starts_with('"')) {
        let hint = if json.is_eof() {
            "It is cut short. Paste it again, to its last bracket."
        } else {
            "Check the commas, quotes and brackets here."
        };
        return error_at(line_at(json.line()), &format!("This is not valid JSON: {}.", cause(&json.to_string())))
            .hint(hint);
    }

    let (at, hint) = if reported.1.trim_start_matches(' ').starts_with('\t') {
        (reported, markup!["Indent with spaces. YAML allows no tab there."])
    } else if said.contains("quoted scalar") {
        (
            opening_line(&said).map_or(reported, line_at),
            markup!["Close the quote that opens here, and double any backslash inside it."],
        )
    } else if said.contains("flow") {
        (
            opening_line(&said).map_or(reported, line_at),
            markup!["Check that what opens here is closed, with commas between its items."],
        )
    } else if said.contains("unknown anchor") {
        (reported, markup!["An alias needs its ", code("&anchor"), " earlier in the same document."])
    } else if said.contains("expected ':'") {
        (
            opening_line(&said).map_or(reported, line_at),
            markup!["Write ", code("key: value"), ", with a space after the colon."],
        )
    } else if said.contains("mapping values are not allowed") {
        (
            reported,
            markup![
                "Line this key up with the one above it, and check that the line above has a space after its colon."
            ],
        )
    } else if said.contains("control characters") {
        (reported, markup!["Remove the control characters, or save the file as UTF-8 text."])
    } else {
        (reported, markup!["Check the indentation here and in the line above."])
    };
    error_at(at, &format!("This is not valid YAML: {}.", cause(&said))).hint(hint)
}

/// `{{` where YAML structure or an unquoted value should be.
fn is_template_action(line: &str) -> bool {
    line.split_once("{{").is_some_and(|(before, _)| !before.contains(['"', '\'', '#']))
}

/// The parser's words without its positions, which count from the document and not from the file.
fn cause(said: &str) -> &str {
    said.split(" at line ").next().and_then(|cause| cause.split(" at position ").next()).unwrap_or(said)
}

/// The line in libyaml's "while scanning ... at line N".
fn opening_line(said: &str) -> Option<usize> {
    said.split_once("while ")?.1.split_once(" at line ")?.1.split(' ').next()?.parse().ok()
}
