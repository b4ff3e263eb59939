//! Diagnostics and findings as the workflow commands that GitHub Actions turns into annotations.

use podcalc_yaml::Severity;

use super::inert;
use crate::{Location, Notice};

pub fn github(notices: &[Notice]) -> String {
    notices.iter().map(annotation).collect()
}

fn annotation(notice: &Notice) -> String {
    let level = match notice.severity {
        Severity::Error => "error",
        Severity::Warning => "warning",
        Severity::Info => "notice",
    };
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
