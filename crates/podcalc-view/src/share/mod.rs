//! Makes a text fit to put in a link. The link keeps what podcalc reads, and no other free text.

mod described;
mod document;
mod outcome;
mod prune;
#[cfg(test)]
mod tests;
mod text;
mod typed_fields;

use podcalc_core::{Analyzer, Options};
use podcalc_yaml::{count, listed};
use serde::{Deserialize, Serialize};

use crate::files::{self, File};
use outcome::Outcome;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Shared {
    pub text: String,
    pub files: Vec<File>,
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
    fn add(&mut self, other: Self) {
        self.secrets += other.secrets;
        self.values += other.values;
        self.lines += other.lines;
    }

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
    prepare_files(text, &[], options, include_everything)
}

pub fn prepare_files(text: &str, files: &[File], options: &Options, include_everything: bool) -> Shared {
    let report_of = |text: &str, files: &[File], options: &Options| {
        Analyzer::default().analyze(&files::all_sources(text, files), options).report()
    };
    let report = report_of(text, files, options);
    let mut options = options.clone();
    options.kubernetes = Some(report.kubernetes);
    let mut shared = Shared {
        text: text.into(),
        files: files.to_vec(),
        options,
        left_out: LeftOut::default(),
        changes_result: false,
    };
    if include_everything {
        return shared;
    }
    // A quota may count the Secrets.
    let keeps_secret_names = !report.quotas.is_empty();
    let mut clean_texts = Vec::new();
    for text in files::split(text, files).unwrap_or_else(|| vec![text]) {
        let (clean, left_out) = text::clean(text, keeps_secret_names);
        shared.left_out.add(left_out);
        clean_texts.push(clean);
    }
    for (file, clean) in shared.files.iter_mut().zip(&clean_texts) {
        file.lines = files::line_count(clean);
    }
    shared.text = clean_texts.join(files::SEPARATOR);
    shared.changes_result = shared.text != text
        && Outcome::of(report) != Outcome::of(report_of(&shared.text, &shared.files, &shared.options));
    shared
}
