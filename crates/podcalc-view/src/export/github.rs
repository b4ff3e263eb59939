//! Problems as the workflow commands that GitHub Actions turns into annotations.

use podcalc_yaml::Severity;

use super::inert;
use crate::Notice;

pub fn github(notices: &[Notice]) -> String {
    notices.iter().map(annotation).collect()
}

fn annotation(notice: &Notice) -> String {
    let level = match notice.severity {
        Severity::Error => "error",
        Severity::Warning => "warning",
        Severity::Info => "notice",
    };
    // The runner also obeys the older `##[command]` anywhere in a line.
    let data = |text: &str| inert(text).replace('%', "%25").replace("##[", "## [");
    let property = |text: &str| data(text).replace(':', "%3A").replace(',', "%2C");
    let place = &notice.location;
    let place = place.file.iter().map(|file| {
        format!("file={},line={},col={},", property(file.trim_start_matches("./")), place.line, place.column)
    });
    let title = notice.rule.as_ref().map_or("podcalc", |(name, _)| name);
    let sentences = [Some(&notice.message), notice.hint.as_ref(), notice.rule.as_ref().map(|(_, why)| why)];
    let message: Vec<String> = sentences.into_iter().flatten().map(|sentence| data(&sentence.to_string())).collect();
    format!("::{level} {}title={}::{}\n", place.collect::<String>(), property(title), message.join("%0A"))
}
