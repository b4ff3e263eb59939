//! Each rule's documentation is true, and the table in `docs/review.md` is made from it.

use std::fmt::Write;
use std::fs;
use std::path::PathBuf;

use podcalc_core::{Analysis, Options};
use podcalc_view::{Change, FixRequest, rule_names};

use crate::analyze;

const RULES_DIRECTORY: &str = "crates/podcalc-core/src/review/rules";
const PAGE: &str = "docs/review.md";
const TABLE_HEADER: &str = "| Rule | Finds | Fix |\n|---|---|---|\n";
const REGENERATE: &str = "UPDATE_DOCS=1 cargo test -p podcalc-view --test prose rule_docs";

struct RuleDoc {
    name: &'static str,
    /// From the repository's root.
    path: String,
    /// The first paragraph of "What it does".
    summary: String,
    before: String,
    after: String,
}

fn in_repository(path: &str) -> PathBuf {
    PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("../..").join(path)
}

impl RuleDoc {
    fn read(name: &'static str) -> Self {
        let path = format!("{RULES_DIRECTORY}/{}.rs", name.replace('-', "_"));
        let source = fs::read_to_string(in_repository(&path)).unwrap_or_else(|error| panic!("{path}: {error}"));
        let lines = source.lines().map_while(|line| line.strip_prefix("//!"));
        let comment: Vec<&str> = lines.map(|line| line.strip_prefix(' ').unwrap_or(line)).collect();

        let headings: Vec<_> = comment.iter().copied().filter(|line| line.starts_with("# ")).collect();
        assert_eq!(headings, ["# What it does", "# Why it matters", "# Example"], "in {path}");
        let summary = between(&comment, "# What it does", "").join(" ");
        let diff = between(&comment, "```diff", "```");
        Self { name, path, summary, before: side_of_diff(&diff, '-'), after: side_of_diff(&diff, '+') }
    }

    /// The rule's findings in a text, each with the number of its fix if it has one.
    fn findings(&self, analysis: &Analysis) -> Vec<Option<usize>> {
        let mut notices = analysis.notices(usize::MAX);
        notices.retain(|notice| notice.rule.as_ref().is_some_and(|(name, _)| name == self.name));
        notices.into_iter().map(|notice| notice.fix.map(|(number, _)| number)).collect()
    }

    /// The example after the fix of its first finding. `None` if that finding has no fix.
    fn fixed_example(&self) -> Option<String> {
        let analysis = analyze(&self.before, &Options::default());
        let number = (*self.findings(&analysis).first()?)?;
        let Some(Change::Edits(edits)) = podcalc_view::fix(&analysis, FixRequest::Finding(number)) else {
            panic!("the fix of {} has no edits", self.name)
        };
        // The examples are ASCII, so a column is a byte.
        let mut lines: Vec<String> = self.before.split('\n').map(String::from).collect();
        for edit in edits.iter().rev() {
            let columns = edit.column as usize - 1..edit.end_column as usize - 1;
            lines[edit.line as usize - 1].replace_range(columns, &edit.text);
        }
        Some(lines.join("\n"))
    }
}

fn between<'a>(lines: &[&'a str], start: &str, end: &str) -> Vec<&'a str> {
    lines.iter().copied().skip_while(|line| *line != start).skip(1).take_while(|line| *line != end).collect()
}

/// The unchanged lines of a diff, and those with this sign.
fn side_of_diff(diff: &[&str], sign: char) -> String {
    diff.iter().filter_map(|line| line.strip_prefix([' ', sign])).flat_map(|line| [line, "\n"]).collect()
}

fn table() -> String {
    let mut table = String::from(TABLE_HEADER);
    for rule in rule_names().map(RuleDoc::read) {
        let Some(finds) = rule.summary.strip_prefix("Finds ") else {
            panic!("\"What it does\" must start with \"Finds\" in {}", rule.path)
        };
        let finds = finds[..1].to_uppercase() + finds[1..].trim_end_matches('.');
        let fix = if rule.fixed_example().is_some() { "✓ " } else { "" };
        writeln!(table, "| [`{}`](../{}) | {finds} | {fix}|", rule.name, rule.path).unwrap();
    }
    table
}

#[test]
fn each_example_is_reported_before_its_change_and_not_after() {
    for rule in rule_names().map(RuleDoc::read) {
        let before = analyze(&rule.before, &Options::default());
        assert_ne!(rule.findings(&before), [], "{} does not report its example", rule.name);
        let after = analyze(&rule.after, &Options::default());
        assert_eq!(rule.findings(&after), [], "{} still reports its corrected example", rule.name);
        assert!(!after.report().has_errors(), "the corrected example of {} cannot be read", rule.name);
    }
}

#[test]
fn each_fix_makes_the_change_that_its_example_shows() {
    for rule in rule_names().map(RuleDoc::read) {
        if let Some(fixed) = rule.fixed_example() {
            assert_eq!(fixed, rule.after, "in {}", rule.path);
        }
    }
}

#[test]
fn the_table_of_rules_is_up_to_date() {
    let page = fs::read_to_string(in_repository(PAGE)).unwrap().replace("\r\n", "\n");
    let start = page.find(TABLE_HEADER).expect("the page has the table's header");
    let end = start + page[start..].find("\n\n").expect("a blank line follows the table") + 1;
    let table = table();
    if std::env::var_os("UPDATE_DOCS").is_some() {
        fs::write(in_repository(PAGE), [&page[..start], &table, &page[end..]].concat()).unwrap();
        return;
    }
    assert!(
        page[start..end] == table,
        "The table in {PAGE} differs from the rules. To regenerate it, run:\n{REGENERATE}"
    );
}
