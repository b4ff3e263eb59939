//! The limit on aliases holds for the whole input.

use podcalc_core::{Analyzer, Options, Report, Source, analyze};

use crate::report;

/// A ConfigMap of about 2 kB whose aliases expand to about 60,000 values.
fn heavy(name: &str) -> String {
    let (values, aliases) = (["x"; 1000].join(","), ["*a"; 60].join(","));
    format!("---\n{{apiVersion: v1, kind: ConfigMap, metadata: {{name: {name}}}, a: &a [{values}], b: [{aliases}]}}\n")
}

fn errors(report: &Report) -> Vec<(Option<&str>, u32)> {
    report.diagnostics.iter().map(|each| (each.location.file.as_deref(), each.location.line)).collect()
}

fn anchored_pod(number: usize) -> String {
    format!(
        "---\napiVersion: v1\nkind: Pod\nmetadata: {{name: p{number}}}\nspec:\n  containers:\n  \
        - &base {{name: a, image: a, resources: {{limits: &size {{cpu: 1, memory: 1Gi}}, requests: *size}}}}\n  \
        - {{<<: *base, name: b}}\n  - {{<<: *base, name: c}}\n  - {{<<: *base, name: d}}\n"
    )
}

#[test]
fn documents_share_one_allowance_and_the_rest_is_still_read() {
    let text = heavy("a") + &heavy("b") + &heavy("c") + &anchored_pod(0);
    let report = analyze(&text, &Options::default());
    assert_eq!(errors(&report), [(None, 4), (None, 6)]);
    assert_eq!(
        report.diagnostics[0].message,
        "The aliases in this document and in those before it expand to too many values."
    );
    assert_eq!(report.skipped["ConfigMap"], 1);
    assert_eq!(report.workloads[0].requests.get("cpu"), Some("4"));
}

#[test]
fn files_and_equal_documents_share_it_too() {
    let text = heavy("a");
    let sources = [Source::named("one", &text), Source::named("two", &text)];
    assert_eq!(errors(&Analyzer::default().analyze(&sources, &Options::default()).report()), [(Some("two"), 2)]);
}

#[test]
fn the_items_of_a_list_share_it_too() {
    // With an anchor of this name, the List is still cut into its items.
    let item = |name| heavy(name).replace("---\n", "- ").replace("&a", "&-").replace("*a", "*-");
    let text = format!("apiVersion: v1\nkind: List\nitems:\n{}{}", item("a"), item("b"));
    assert_eq!(errors(&analyze(&text, &Options::default())), [(None, 5)]);
}

#[test]
fn aliases_of_a_long_scalar_count_by_its_length() {
    let text = heavy("a").replace(&["x"; 1000].join(","), &"x".repeat(200_000)).replace("*a", "*a,*a");
    assert_eq!(errors(&analyze(&text, &Options::default())), [(None, 2)]);
}

#[test]
fn a_large_input_with_anchors_in_every_document_is_read_whole() {
    // The aliases add 39 values to each, which is 117,000 in all.
    let text: String = (0..3000).map(anchored_pod).collect();
    assert_eq!(report(&text).workloads.len(), 3000);
}

#[test]
fn the_result_does_not_depend_on_earlier_edits() {
    let (a, b, mut analyzer) = (heavy("a"), heavy("b"), Analyzer::default());
    for documents in [[&*b, ""], [&a, &b], [&b, ""], [&b, &b], [&b, &a], [&a, &b], ["", &b]] {
        let text = documents.concat();
        let edited = analyzer.analyze(&[Source::new(&text)], &Options::default()).report();
        assert_eq!(edited, analyze(&text, &Options::default()));
        assert_eq!(edited.has_errors(), !documents.contains(&""));
    }
}
