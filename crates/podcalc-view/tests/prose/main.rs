//! Snapshots of everything that podcalc says. CONTRIBUTING.md tells how to accept a change.

mod diagnostics;
mod outline;
mod rule_docs;
mod rules;
mod views;

use podcalc_core::{Analysis, Analyzer, Options, Source};
use podcalc_view::Location;

fn analyze(text: &str, options: &Options) -> Analysis {
    Analyzer::default().analyze(&[Source::new(text)], options)
}

/// The title and the text of each case in a file where a line of `=== title` starts one.
fn cases(file: &str) -> impl Iterator<Item = (&str, &str)> {
    file.split("=== ").skip(1).map(|case| case.split_once('\n').unwrap())
}

/// The line and the very characters that a location points at.
fn pointed_at(text: &str, location: &Location) -> String {
    let Some(line) = text.lines().nth((location.line as usize).wrapping_sub(1)) else { return "no line".into() };
    let units: Vec<u16> = line.encode_utf16().collect();
    let marked = String::from_utf16_lossy(&units[location.column as usize - 1..location.end_column as usize - 1]);
    format!("line {}, {marked:?}", location.line)
}
