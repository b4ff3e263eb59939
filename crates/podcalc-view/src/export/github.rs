//! Diagnostics and findings as the workflow commands that GitHub Actions turns into annotations.

use podcalc_yaml::{Severity, count, listed};

use super::inert;
use crate::{Location, Notice};

/// GitHub shows this many annotations of each level for a step, and drops the rest without a word.
const MOST_OF_A_LEVEL: usize = 10;
const LEVELS: [(Severity, &str); 3] =
    [(Severity::Error, "error"), (Severity::Warning, "warning"), (Severity::Info, "notice")];

/// The worst first. If some do not fit, the last annotation says how many.
pub fn github(notices: &[Notice]) -> String {
    let mut output = String::new();
    let mut left_out = Vec::new();
    for (severity, level) in LEVELS {
        let of_level: Vec<&Notice> = notices.iter().filter(|notice| level_of(notice) == severity).collect();
        // The closing annotation is a notice too.
        let needs_closing = severity == Severity::Info && (!left_out.is_empty() || of_level.len() > MOST_OF_A_LEVEL);
        let room = MOST_OF_A_LEVEL - usize::from(needs_closing);
        output.extend(of_level.iter().take(room).map(|notice| annotation(level, notice)));
        if of_level.len() > room {
            left_out.push(count(of_level.len() - room, level));
        }
    }
    if !left_out.is_empty() {
        output += &format!(
            "::notice title=podcalc::Left out: {}. GitHub shows only ten annotations of each level. To see them all, \
            run podcalc with --output table --explain.\n",
            listed(left_out)
        );
    }
    output
}

/// A warning that fails a job as an error is marked as one.
fn level_of(notice: &Notice) -> Severity {
    if notice.is_refusal { Severity::Error } else { notice.severity }
}

fn annotation(level: &str, notice: &Notice) -> String {
    let title = notice.rule.as_ref().map_or("podcalc", |(name, _)| name);

    let mut lines = vec![&notice.message];
    lines.extend(&notice.hint);
    if let Some((_, why)) = &notice.rule {
        lines.push(why);
    }
    let lines: Vec<String> = lines.iter().map(|line| escape_data(&line.to_string())).collect();
    let location = location_properties(&notice.location);
    format!("::{level} {location}title={}::{}\n", escape_property(title), lines.join("%0A"))
}

/// Standard input has no file that an annotation could be attached to.
fn location_properties(location: &Location) -> String {
    let Some(file) = &location.file else { return String::new() };
    let file = escape_property(file.trim_start_matches("./"));
    format!("file={file},line={},col={},", location.line, location.column)
}

fn escape_data(text: &str) -> String {
    // The runner also obeys the older `##[command]` anywhere in a line.
    inert(text).replace('%', "%25").replace("##[", "## [")
}

fn escape_property(text: &str) -> String {
    escape_data(text).replace(':', "%3A").replace(',', "%2C")
}
