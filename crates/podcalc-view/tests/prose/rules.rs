//! Every rule: why it matters, what it says, and what its fix writes.

use std::collections::BTreeSet;
use std::fmt::Write;

use podcalc_core::Options;
use podcalc_view::{Change, rule_names};

use crate::{analyze, cases, pointed_at};

const CASES: &str = include_str!("rules.txt");

#[test]
fn every_rule_has_a_case() {
    let with_case: BTreeSet<_> = cases(CASES).map(|(rule, _)| rule).collect();
    for rule in rule_names() {
        assert!(with_case.contains(rule), "add `=== {rule}` and an input that it reports to tests/prose/rules.txt");
    }
}

#[test]
fn findings() {
    let mut snapshot = String::new();
    for (rule, text) in cases(CASES) {
        let analysis = analyze(text, &Options::default());
        let mut notices = podcalc_view::overview(&analysis).notices;
        notices.retain(|notice| notice.rule.as_ref().is_some_and(|(name, _)| name == rule));
        let (_, why) = notices.first().and_then(|first| first.rule.clone()).expect(rule);
        writeln!(snapshot, "=== {rule}\nwhy: {why}").unwrap();
        for notice in notices {
            let place = pointed_at(text, &notice.location);
            writeln!(snapshot, "{:?} at {place}\n  {}", notice.severity, notice.message).unwrap();
            if let Some(hint) = &notice.hint {
                writeln!(snapshot, "  hint: {hint}").unwrap();
            }
            let Some((request, title)) = notice.fixes.first() else { continue };
            writeln!(snapshot, "  fix: {title}").unwrap();
            let Some(Change::Edits(edits)) = podcalc_view::fix(&analysis, *request) else { panic!("{rule}") };
            for edit in edits {
                writeln!(snapshot, "    {}:{}-{} {:?}", edit.line, edit.column, edit.end_column, edit.text).unwrap();
            }
        }
    }
    insta::assert_snapshot!(snapshot);
}
