//! Asks the engine whether another text gives the same result, so that nothing here knows which fields matter.

use crate::analysis::Analyzer;
use crate::options::Options;
use crate::report::Report;
use crate::source::Source;

/// The report's keys that say only where something stands.
const PLACES: [&str; 3] = ["\"line\":", "\"column\":", "\"endColumn\":"];

pub struct Judge {
    analyzer: Analyzer,
    options: Options,
    expected: Outcome,
    /// Bytes read and written so far, which stands in for a clock.
    pub work: usize,
}

#[derive(PartialEq)]
struct Outcome {
    answers: String,
    diagnostics: String,
}

impl Judge {
    pub fn new(text: &str, options: &Options) -> Self {
        let mut analyzer = Analyzer::default();
        let report = analyzer.analyze(&[Source::new(text)], options).report();
        let options = Options { kubernetes: Some(report.kubernetes), ..options.clone() };
        Self { analyzer, options, expected: Outcome::of(report), work: 0 }
    }

    /// The options, with the release that the first text was read for.
    pub fn into_options(self) -> Options {
        self.options
    }

    pub fn is_unchanged(&mut self, text: &str) -> bool {
        self.outcome(text) == self.expected
    }

    /// Judges by `text` from now on, if it differs at most in remarks on how it is written.
    pub fn accept_rewriting(&mut self, text: &str) -> bool {
        let outcome = self.outcome(text);
        let is_same = outcome.answers == self.expected.answers;
        if is_same {
            self.expected = outcome;
        }
        is_same
    }

    fn outcome(&mut self, text: &str) -> Outcome {
        let outcome = Outcome::of(self.analyzer.analyze(&[Source::new(text)], &self.options).report());
        self.work += text.len() + outcome.answers.len();
        outcome
    }
}

impl Outcome {
    fn of(mut report: Report) -> Self {
        report.skipped.clear();
        let diagnostics = without_places(serde_json::to_string(&report.diagnostics).unwrap_or_default());
        report.diagnostics.retain(|diagnostic| diagnostic.severity == crate::source::Severity::Error);
        Self { answers: without_places(serde_json::to_string(&report).unwrap_or_default()), diagnostics }
    }
}

/// Inside a JSON string a quote is escaped, so only real keys match.
fn without_places(json: String) -> String {
    PLACES.iter().fold(json, |json, key| {
        json.split(key).map(|rest| rest.trim_start_matches(|c: char| c.is_ascii_digit())).collect()
    })
}
