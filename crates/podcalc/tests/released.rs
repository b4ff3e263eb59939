//! A script that was written against the released command keeps working. The fixtures hold what that command did.

use std::fs;
use std::io::Write;
use std::process::{Command, Stdio};

use serde_json::Value;

const FIXTURES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/fixtures/released");

fn fixture(name: &str) -> String {
    fs::read_to_string(format!("{FIXTURES}/{name}")).unwrap()
}

fn cases(name: &str) -> Vec<Value> {
    fixture(name).lines().map(parse).collect()
}

fn parse(json: &str) -> Value {
    serde_json::from_str(json).unwrap()
}

/// The exit status and standard output.
fn run(args: &str, stdin: &str) -> (i32, String) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_podcalc"));
    command.args(args.split_whitespace()).current_dir(FIXTURES);
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    // A wrong call ends before it reads.
    child.stdin.take().unwrap().write_all(stdin.as_bytes()).ok();
    let output = child.wait_with_output().unwrap();
    (output.status.code().unwrap(), String::from_utf8(output.stdout).unwrap())
}

fn strings(list: &Value) -> impl Iterator<Item = &str> {
    list.as_array().into_iter().flatten().map(|item| item.as_str().unwrap())
}

#[test]
fn every_flag_and_value_has_its_effect_and_exit_status() {
    for call in cases("calls.jsonl") {
        let (status, out) = run(call["args"].as_str().unwrap(), call["stdin"].as_str().unwrap_or(""));
        assert_eq!(status, call["status"], "{call}");
        for (pointer, expected) in call["json"].as_object().into_iter().flatten() {
            assert_eq!(parse(&out).pointer(pointer), Some(expected), "{call}");
        }
        assert!(strings(&call["prints"]).all(|words| out.contains(words)), "{call}\n{out}");
        assert!(!strings(&call["omits"]).any(|words| out.contains(words)), "{call}\n{out}");
    }
}

#[test]
fn every_rule_is_reported_and_silenced_by_its_name() {
    for case in cases("rules.jsonl") {
        let (rule, input) = (case["rule"].as_str().unwrap(), case["input"].as_str().unwrap());
        let is_reported = |flags: &str| {
            let report = parse(&run(&format!("-o json --kubernetes 1.34 {flags}"), input).1);
            report["findings"].as_array().unwrap().iter().any(|finding| finding["rule"] == rule)
        };
        assert!(is_reported(""), "{rule} is not reported");
        assert!(!is_reported(&format!("--ignore {rule}")), "{rule} is not silenced");
    }
}

#[test]
fn every_csv_column_is_at_its_position() {
    let rows = |text: &str| {
        let reader = csv::ReaderBuilder::new().has_headers(false).from_reader(text.as_bytes());
        reader.into_deserialize().map(Result::unwrap).collect::<Vec<Vec<String>>>()
    };
    let (released, today) = (rows(&fixture("cluster.csv")), rows(&run("cluster.yaml -o csv --kubernetes 1.34", "").1));
    assert_eq!(today.len(), released.len());
    for (released, today) in released.iter().zip(&today) {
        assert_eq!(today[..released.len()], released[..]);
    }
}

/// Values may be corrected, so only fields and their types are compared.
fn assert_has_fields(path: &str, released: &Value, today: &Value) {
    if released.is_null() {
        return;
    }
    assert_eq!(std::mem::discriminant(released), std::mem::discriminant(today), "{path} is now {today}");
    for (name, field) in released.as_object().into_iter().flatten() {
        let Some(now) = today.get(name) else { panic!("{path}/{name} is gone") };
        assert_has_fields(&format!("{path}/{name}"), field, now);
    }
    if let (Some(released), Some(today)) = (released.as_array(), today.as_array()) {
        for (index, (item, now)) in released.iter().zip(today).enumerate() {
            assert_has_fields(&format!("{path}/{index}"), item, now);
        }
    }
}

/// The schema is derived from the structs, and the command writes its JSON by other code.
#[test]
fn the_printed_report_has_every_released_field() {
    let today = parse(&run("cluster.yaml -o json --kubernetes 1.34 --load --plan m5.large", "").1);
    assert_has_fields("", &parse(&fixture("cluster.report.json")), &today);
}
