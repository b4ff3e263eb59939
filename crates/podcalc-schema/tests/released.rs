//! Today's JSON Schemas promise all that the released ones did.

use std::collections::BTreeSet;
use std::process::Command;

use serde_json::{Value, json};

const REPORT: &str = include_str!("../../../tests/fixtures/released/report.schema.json");
const OPTIONS: &str = include_str!("../../../tests/fixtures/released/options.schema.json");

/// Programs read the report and write the options, so what breaks them differs.
#[derive(Clone, Copy, PartialEq)]
enum Use {
    Read,
    Written,
}

fn schemas() -> Value {
    let output = Command::new(env!("CARGO_BIN_EXE_podcalc-schema")).output().unwrap();
    serde_json::from_slice(&output.stdout).unwrap()
}

fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

/// A schema and each of its alternatives. The derived ones are never nested deeper.
fn alternatives(schema: &Value) -> impl Iterator<Item = &Value> {
    [schema].into_iter().chain(["allOf", "anyOf", "oneOf"].into_iter().flat_map(|key| items(&schema[key])))
}

/// The values of these keywords in all alternatives, whether they stand alone or in a list.
fn gather(schema: &Value, keywords: &[&str]) -> BTreeSet<String> {
    let mut found = BTreeSet::new();
    for alternative in alternatives(schema) {
        for keyword in keywords {
            match &alternative[keyword] {
                Value::Null => {}
                Value::Array(values) => found.extend(values.iter().map(Value::to_string)),
                value => _ = found.insert(value.to_string()),
            }
        }
    }
    found
}

/// Each way in which `today` breaks a program that relies on `released`.
fn breaks(path: &str, released: &Value, today: &Value, usage: Use) -> Vec<String> {
    if today.is_null() {
        return vec![format!("{path} is gone")];
    }
    let mut found = Vec::new();
    for keywords in [&["type", "$ref"][..], &["enum", "const"], &["required"]] {
        let (old, new) = (gather(released, keywords), gather(today, keywords));
        found.extend(old.difference(&new).map(|value| format!("{path} lost the {} {value}", keywords[0])));
        // A reader is not ready for a new type, such as null, nor a writer for a field that it must now give.
        if matches!((keywords[0], usage), ("type", Use::Read) | ("required", Use::Written)) {
            found.extend(new.difference(&old).map(|value| format!("{path} gained the {} {value}", keywords[0])));
        }
    }
    for group in ["properties", "definitions"] {
        for (name, old) in released[group].as_object().into_iter().flatten() {
            found.extend(breaks(&format!("{path}/{name}"), old, &today[group][name], usage));
        }
    }
    for inner in ["items", "additionalProperties"] {
        if released[inner].is_object() {
            found.extend(breaks(&format!("{path}/{inner}"), &released[inner], &today[inner], usage));
        }
    }
    found
}

#[test]
fn the_report_and_the_options_keep_every_field_type_and_value() {
    let today = schemas();
    for (name, released, usage) in [("report", REPORT, Use::Read), ("options", OPTIONS, Use::Written)] {
        assert_eq!(breaks(name, &serde_json::from_str(released).unwrap(), &today[name], usage), [""; 0]);
    }
}

#[test]
fn each_kind_of_break_is_found_and_an_addition_is_none() {
    let released: Value = serde_json::from_str(REPORT).unwrap();
    let changed = |pointer: &str, value: Value| {
        let mut today = released.clone();
        *today["definitions"].pointer_mut(pointer).unwrap() = value;
        breaks("", &released, &today, Use::Read)
    };
    assert_eq!(changed("/Placement", Value::Null), ["/Placement is gone"]);
    assert_eq!(changed("/Placement/properties/placed", Value::Null), ["/Placement/placed is gone"]);
    assert_eq!(changed("/Placement/required", json!(["placed"])), [r#"/Placement lost the required "pending""#]);
    assert_eq!(changed("/Severity/enum", json!(["info", "error"])), [r#"/Severity lost the enum "warning""#]);
    assert_eq!(
        changed("/Fit/properties/best/items/type", json!(["string", "null"])),
        [r#"/Fit/best/items gained the type "null""#]
    );
    assert_eq!(changed("/Placement/required", json!(["placed", "pending", "lost"])), [""; 0]);

    let options: Value = serde_json::from_str(OPTIONS).unwrap();
    let mut stricter = options.clone();
    stricter["required"] = json!(["cgroup"]);
    assert_eq!(breaks("", &options, &stricter, Use::Written), [r#" gained the required "cgroup""#]);
}
