//! Every diagnostic, with its place and its hint.

use std::fmt::Write;

use podcalc_core::Options;
use serde_json::json;

use crate::{cases, pointed_at};

/// Characters that an editor would hide or change.
const ESCAPES: [(&str, &str); 4] = [("<NBSP>", "\u{a0}"), ("<ZWSP>", "\u{200b}"), ("<TAB>", "\t"), ("<BEL>", "\u{7}")];

fn describe(snapshot: &mut String, title: &str, text: &str, options: &Options, skipped: usize) {
    let diagnostics = podcalc_core::analyze(text, options).diagnostics;
    assert!(diagnostics.len() > skipped, "{title} has no diagnostic");
    writeln!(snapshot, "=== {title}").unwrap();
    for diagnostic in &diagnostics[skipped..] {
        let recovered = if diagnostic.recovered { " (recovered)" } else { "" };
        let place = pointed_at(text, &in_view(&diagnostic.location));
        writeln!(snapshot, "{:?}{recovered} at {place}\n  {}", diagnostic.severity, diagnostic.message).unwrap();
        if let Some(hint) = &diagnostic.hint {
            writeln!(snapshot, "  hint: {hint}").unwrap();
        }
    }
}

#[test]
fn of_text() {
    let mut snapshot = String::new();
    for (title, text) in cases(include_str!("diagnostics.txt")) {
        let text = ESCAPES.iter().fold(text.to_string(), |text, (name, character)| text.replace(name, character));
        let mut options = Options::default();
        options.kubernetes = title.rsplit_once(" on ").and_then(|(_, release)| release.parse().ok());
        describe(&mut snapshot, title, &text, &options, 0);
    }
    insta::assert_snapshot!(snapshot);
}

#[test]
fn of_size() {
    let (mut snapshot, options) = (String::new(), Options::default());
    describe(&mut snapshot, "too many diagnostics", &"cpu: 1\n---\n".repeat(1003), &options, 1000);
    let containers = format!("containers:\n{}", "- {}\n".repeat(10_001));
    describe(&mut snapshot, "too many containers", &containers, &options, 0);
    insta::assert_snapshot!(snapshot);
}

#[test]
fn of_a_new_node() {
    let a100 =
        |layout: &[&str]| json!({"cpus": 8, "memoryGib": 64, "gpus": 1, "gpuModel": "A100-40GB", "migLayout": layout});
    let mut mixed = a100(&["1g.5gb", "2g.10gb"]);
    mixed["migSingle"] = true.into();
    let mut snapshot = String::new();
    for node in [
        json!({"instance": "m5.larg"}),
        json!({"instance": "abacus"}),
        json!({"memoryGib": 8}),
        json!({"cpus": 2}),
        json!({"cpus": 2, "memoryGib": 8, "maxPods": 0}),
        json!({"cpus": 2, "memoryGib": 8, "migLayout": ["1g.5gb"]}),
        a100(&["9g.5gb"]),
        a100(&["4g.20gb", "4g.20gb"]),
        mixed,
    ] {
        let options = serde_json::from_value(json!({"scenario": {"newNode": node}})).unwrap();
        describe(&mut snapshot, &node.to_string(), "", &options, 0);
    }
    insta::assert_snapshot!(snapshot);
}

fn in_view(at: &podcalc_core::report::Location) -> podcalc_view::Location {
    podcalc_view::Location { file: None, file_index: 0, line: at.line, column: at.column, end_column: at.end_column }
}
