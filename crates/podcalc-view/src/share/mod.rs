//! Makes a text fit to put in a link. The link keeps what podcalc reads, and no other free text.

mod described;
mod document;
mod outcome;
mod prune;
#[cfg(test)]
mod tests;
mod text;
mod typed_fields;

use podcalc_core::Options;
use podcalc_yaml::{count, listed};
use serde::{Deserialize, Serialize};

use outcome::Outcome;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Shared {
    pub text: String,
    /// With the release pinned, so that a newer default cannot change the answers.
    pub options: Options,
    pub left_out: LeftOut,
    /// Whether something that was left out had a bearing on the report.
    pub changes_result: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct LeftOut {
    pub secrets: usize,
    /// Values that podcalc does not read. A whole list or mapping counts as one.
    pub values: usize,
    /// Lines that did not parse, that stand around the YAML, or that podcalc skips in `kubectl describe` text.
    pub lines: usize,
}

impl LeftOut {
    /// Such as "1 Secret and 4 values". `None` if nothing was left out.
    pub fn summary(self) -> Option<String> {
        let mut parts = Vec::new();
        if self.secrets > 0 {
            parts.push(count(self.secrets, "Secret"));
        }
        if self.values > 0 {
            parts.push(count(self.values, "value"));
        }
        if self.lines > 0 {
            parts.push(format!("{} of other text", count(self.lines, "line")));
        }
        (!parts.is_empty()).then(|| listed(parts).to_string())
    }
}

pub fn prepare(text: &str, options: &Options, include_everything: bool) -> Shared {
    let report = podcalc_core::analyze(text, options);
    let mut options = options.clone();
    options.kubernetes = Some(report.kubernetes);
    if include_everything {
        return Shared { text: text.into(), options, left_out: LeftOut::default(), changes_result: false };
    }
    // A quota may count the Secrets.
    let keeps_secret_names = !report.quotas.is_empty();
    let (clean, left_out) = text::clean(text, keeps_secret_names);
    let changes_result = clean != text && Outcome::of(report) != Outcome::of(podcalc_core::analyze(&clean, &options));
    Shared { text: clean, options, left_out, changes_result }
}
