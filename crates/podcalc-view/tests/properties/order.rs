//! Nodes, policies and live objects count the same wherever they stand. Only manifests are admitted in their order.

use fastrand::Rng;
use podcalc_core::analyze;
use podcalc_core::stages::quantity::parse_quantity;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::{Case, conformance_cases};

const SHUFFLES: u64 = 2;
const MOVABLE_KINDS: [&str; 7] =
    ["Node", "LimitRange", "ResourceQuota", "RuntimeClass", "PriorityClass", "Namespace", "HorizontalPodAutoscaler"];

/// `None` unless the input is plain objects that serde_yaml and podcalc read alike.
fn objects(case: &Case) -> Option<Vec<Value>> {
    let mut objects = Vec::new();
    for document in serde_yaml::Deserializer::from_str(&case.input) {
        match Value::deserialize(document).ok()? {
            Value::Null => {}
            Value::Object(object) if object.contains_key("items") => {
                objects.extend(object["items"].as_array()?.clone())
            }
            object => objects.push(object),
        }
    }
    objects.iter().all(|object| object["kind"].is_string()).then_some(objects)
}

fn is_movable(object: &Value) -> bool {
    object["metadata"]["resourceVersion"].is_string() || MOVABLE_KINDS.contains(&object["kind"].as_str().unwrap())
}

fn shuffled(objects: &[Value], rng: &mut Rng) -> Vec<Value> {
    let (movable, mut all): (Vec<_>, Vec<_>) = objects.iter().cloned().partition(is_movable);
    for object in movable {
        all.insert(rng.usize(..=all.len()), object);
    }
    all
}

fn totals(objects: &[Value], case: &Case) -> Value {
    let text: String = objects.iter().map(|object| format!("---\n{object}\n")).collect();
    let report = serde_json::to_value(analyze(&text, &case.options)).unwrap();
    let mut totals = json!({"all": report["totals"]});
    for (list, fields) in [("quotas", ["used", "hard"]), ("nodes", ["requests", "limits"])] {
        for item in report[list].as_array().unwrap() {
            totals[format!("{list} {} {}", item["namespace"], item["name"])] = json!(fields.map(|field| &item[field]));
        }
    }
    by_value(&mut totals);
    totals
}

/// A sum is spelled in the notation of its first part.
fn by_value(value: &mut Value) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(by_value),
        Value::Object(fields) => fields.values_mut().for_each(by_value),
        Value::String(amount) => *amount = parse_quantity(amount).unwrap().quantity.milli_value().to_string(),
        _ => {}
    }
}

/// Of two LimitRanges in a namespace, Kubernetes itself takes the defaults of whichever it lists first.
fn has_rival_defaults(objects: &[Value]) -> bool {
    objects.iter().filter(|object| object["kind"] == "LimitRange").count() > 1
}

#[test]
fn moving_nodes_policies_and_live_objects_changes_no_total() {
    let mut checked = 0;
    let mut failures = Vec::new();
    for case in conformance_cases() {
        let Some(objects) = objects(&case) else { continue };
        if objects.len() < 2 || !objects.iter().any(is_movable) || has_rival_defaults(&objects) {
            continue;
        }
        let expected = totals(&objects, &case);
        for seed in 0..SHUFFLES {
            let found = totals(&shuffled(&objects, &mut Rng::with_seed(seed)), &case);
            if found != expected {
                failures.push(format!("{}, seed {seed}: {} for {}", case.name, found["all"], expected["all"]));
            }
        }
        checked += 1;
    }
    println!("{checked} inputs");
    assert!(checked > 1000, "only {checked} inputs were checked");
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}
