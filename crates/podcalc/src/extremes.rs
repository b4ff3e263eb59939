//! Extreme amounts in every numeric field, and every view of the result as text and as Markdown.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::ops::Range;
use std::path::Path;

use clap::Parser;
use fastrand::Rng;
use podcalc_core::{Analysis, Analyzer, Options, Source};
use podcalc_view::{Id, LoadTopic, PanelKind, Question, WorkloadId, export};
use serde_json::{Value, json};

use crate::args::Args;
use crate::{markdown, text};

const EXTREMES: [&str; 10] =
    ["0", "1n", "100m", "100Mi", "8Ei", "9E", "1e27", "2147483647", "9223372036854775806", "-1"];
const VIEWS: [&str; 12] = [
    "breakdown",
    "qos",
    "cgroups",
    "fit",
    "quota",
    "nodes",
    "capacity",
    "compare",
    "cpu",
    "memory",
    "autoscalers",
    "right-size",
];
const COUNTS: [&str; 3] = ["0", "1", "2147483647"];
/// The ends of `u64` and `i128`, and the largest safe integer of JavaScript.
const SENTINELS: [&str; 5] =
    ["18446744073709551615", "18,446,744,073", "170141183460469", "170,141,183,460", "9007199254740991"];
/// Kubernetes itself reads `8Ei` as the end of `i64`, so that is a sentinel only with these units.
const SENTINELS_IN_WORDS: [&str; 4] = ["9223372036854775807%", "9223372036854775807m", "4294967295 MiB", "NaN"];
/// The fields of the views that hold the length of a bar, or a list of them.
const BAR_FIELDS: [&str; 9] =
    ["width", "start", "share", "hard_share", "held_share", "needed_share", "parts", "marks", "fill"];
const LONGEST_LINE: usize = 2000;

fn inputs() -> Vec<String> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    let examples = fs::read_dir(root.join("web/examples")).unwrap().map(|entry| entry.unwrap().path());
    let paths: BTreeSet<_> = examples.chain([root.join("tests/fixtures/every-number.yaml")]).collect();
    paths.iter().map(|path| fs::read_to_string(path).unwrap()).collect()
}

/// Each word that starts with a digit and is a value, or a cell of a printed table.
fn numeric_fields(text: &str) -> Vec<Range<usize>> {
    let mut fields = Vec::new();
    for (start, _) in text.match_indices(|c: char| c.is_ascii_digit()) {
        let before = text[..start].trim_end_matches('"');
        if before.ends_with(": ") || before.ends_with("  ") {
            let length = text[start..].find(|c: char| !c.is_ascii_alphanumeric() && c != '.');
            fields.push(start..length.map_or(text.len(), |length| start + length));
        }
    }
    fields
}

fn assert_bars_fit(value: &Value, is_bar: bool) {
    match value {
        Value::Number(number) if is_bar && number.is_f64() => {
            assert!((0.0..=1.0).contains(&number.as_f64().unwrap()), "a bar is {number} long");
        }
        // JSON has no NaN.
        Value::Null => assert!(!is_bar, "a bar's length is no number"),
        Value::Array(items) => items.iter().for_each(|item| assert_bars_fit(item, is_bar)),
        Value::Object(fields) => {
            fields.iter().for_each(|(name, field)| assert_bars_fit(field, BAR_FIELDS.contains(&name.as_str())));
        }
        _ => {}
    }
}

fn assert_readable(output: &str) {
    for line in output.lines() {
        assert!(line.chars().count() < LONGEST_LINE, "a line of {} bytes", line.len());
        assert!(!SENTINELS.iter().chain(&SENTINELS_IN_WORDS).any(|digits| line.contains(digits)), "{line}");
    }
}

fn check_page(analysis: &Analysis, workload: WorkloadId, view: &str) {
    let question = Question { workload: Some(workload), view: Some(view.into()), ..Question::default() };
    let baseline = Analyzer::default().analyze(&[], &Options::default()).into();
    assert_readable(&export::markdown(analysis, &question, Some(&baseline)));
}

fn check_bars(analysis: &Analysis, workload: WorkloadId) {
    assert_bars_fit(&json!(podcalc_view::explain(analysis, workload, None)), false);
    let loads = [LoadTopic::Cpu, LoadTopic::Memory, LoadTopic::Autoscalers].map(PanelKind::Load);
    for kind in
        [PanelKind::Quota, PanelKind::Cluster, PanelKind::Rollouts, PanelKind::Capacity].into_iter().chain(loads)
    {
        assert_bars_fit(
            &json!(podcalc_view::panel(analysis, &Question { panel: Some(kind), ..Question::default() }, None)),
            false,
        );
    }
}

fn check(text: &str, rng: &mut Rng) {
    // A plan tries many sizes of node, which takes longer than all the rest.
    let plan = (rng.u8(..8) == 0).then_some("--plan=m5.large");
    let args = Args::parse_from(["podcalc", "--explain", "--load"].into_iter().chain(plan));
    let options = args.options().unwrap();
    let analysis = Analyzer::default().analyze(&[Source::new(text)], &options);
    let workload = WorkloadId::from_index(rng.usize(..podcalc_view::overview(&analysis).workloads.max(1)));

    check_bars(&analysis, workload);
    assert_readable(&text::render(&analysis, &podcalc_view::notices(&analysis, usize::MAX), &args).unwrap());
    assert_readable(&markdown::render(&analysis, &args, &[]).unwrap());
    for view in VIEWS {
        check_page(&analysis, workload, view);
    }
    let for_programs = export::csv(&analysis) + &json!(analysis.report()).to_string();
    // Twice `8Ei` CPUs and a little more is a true sum that starts like the end of `u64`.
    let for_programs = for_programs.replace("18446744073709551615600m", "");
    for digits in SENTINELS {
        assert!(!for_programs.contains(digits), "{digits} in {for_programs}");
    }
}

/// A count that is no whole number is an error, and its object would reach no view.
fn extreme_for(before: &str, rng: &mut Rng) -> &'static str {
    let key = before.trim_end_matches([':', ' ', '"']).to_lowercase();
    let is_count = ["replicas", "parallelism", "surge", "unavailable", "skew", "seconds", "utilization", " value"]
        .iter()
        .any(|ending| key.ends_with(ending));
    if is_count { COUNTS[rng.usize(..COUNTS.len())] } else { EXTREMES[rng.usize(..EXTREMES.len())] }
}

#[test]
fn no_number_stops_a_view_or_shows_a_sentinel() {
    let mut rng = Rng::with_seed(1);
    let mut changed_fields = 0;
    for input in inputs() {
        let mut fields = numeric_fields(&input);
        rng.shuffle(&mut fields);
        // Several at a time, because some overflows need a huge amount for a huge number of replicas.
        for chosen in fields.chunks(4) {
            let mut text = input.clone();
            let in_order: BTreeMap<usize, usize> = chosen.iter().map(|field| (field.start, field.end)).collect();
            for (start, end) in in_order.into_iter().rev() {
                text.replace_range(start..end, extreme_for(&input[..start], &mut rng));
            }
            let changed_lines = input.lines().zip(text.lines()).filter(|(old, new)| old != new);
            println!("{:?}", changed_lines.map(|(_, new)| new.trim()).collect::<Vec<_>>());
            check(&text, &mut rng);
            changed_fields += chosen.len();
        }
    }
    assert!(changed_fields > 150, "only {changed_fields} fields were found");
}
