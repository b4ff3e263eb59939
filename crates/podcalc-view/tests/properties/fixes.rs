//! A fix clears its finding and leaves the rest of the text alone.

use std::collections::BTreeSet;

use fastrand::Rng;
use podcalc_core::Report;
use podcalc_core::report::QosClass;
use podcalc_view::{Change, FixRequest, TextEdit};
use serde_json::{Value, json};

use crate::{analysis, for_seeds, pick, styles};

fn container(rng: &mut Rng, name: &str) -> Value {
    let mut container = json!({"name": name, "image": "café🙂"});
    let amounts = [
        ("cpu", [("10m", "100m"), ("0", "1"), ("2", "2"), ("500M", "500M"), ("4", "8"), ("250m", "250m")]),
        ("memory", [("8Mi", "4Gi"), ("0", "1Gi"), ("1Gi", "1Gi"), ("128m", "512m"), ("4Gi", "6Gi"), ("64m", "1Gi")]),
    ];
    for (resource, pairs) in amounts {
        let (request, limit) = pick(rng, &pairs);
        for (side, amount) in [("requests", request), ("limits", limit)] {
            if rng.u8(..3) > 0 {
                container["resources"][side][resource] =
                    amount.parse::<u8>().ok().filter(|_| rng.bool()).map_or(json!(amount), |number| json!(number));
            }
        }
    }
    if container.get("resources").is_none() && rng.bool() {
        container["resources"] = pick(rng, &[json!({}), json!({"limits": {}}), json!(null)]);
    }
    container
}

pub fn manifests(rng: &mut Rng) -> Vec<Value> {
    let mut spec = json!({"containers": [container(rng, "app")]});
    if rng.bool() {
        spec["containers"].as_array_mut().unwrap().push(container(rng, "logs"));
    }
    if rng.bool() {
        spec["initContainers"] = json!([container(rng, "init")]);
    }
    let (replicas, labels) = (rng.u8(1..9), json!({"app": "web"}));
    let mut deployment = json!({"apiVersion": "apps/v1", "kind": "Deployment", "metadata": {"name": "web"}, "spec": {
        "replicas": replicas, "selector": {"matchLabels": labels}, "template": {"metadata": {"labels": labels}, "spec": spec},
    }});
    if rng.bool() {
        let bounds =
            pick(rng, &[json!({"maxUnavailable": 0}), json!({"maxSurge": "50%", "maxUnavailable": "0%"}), json!({})]);
        deployment["spec"]["strategy"] = json!({"rollingUpdate": bounds});
    }
    let quota = json!({"apiVersion": "v1", "kind": "ResourceQuota", "metadata": {"name": "q"}, "spec": {"hard": {"pods": replicas}}});
    if rng.bool() { vec![deployment] } else { vec![quota, deployment] }
}

/// Checks on the way that each edit only inserts, or replaces one bare value.
pub fn apply(text: &str, change: Option<Change>) -> String {
    let Some(Change::Edits(edits)) = change else { panic!("an offered fix gave no edits:\n{text}") };
    let mut lines: Vec<Vec<u16>> = text.split('\n').map(|line| line.encode_utf16().collect()).collect();
    for TextEdit { line, column, end_column, text: new, .. } in edits.iter().rev() {
        let range = *column as usize - 1..*end_column as usize - 1;
        let old: Vec<u16> = lines[*line as usize - 1].splice(range, new.encode_utf16()).collect();
        let old = String::from_utf16(&old).unwrap();
        let is_value = old.trim_matches(['"', '\'']).chars().all(|c| c.is_ascii_alphanumeric() || c == '%');
        assert!(is_value || ["{}", "null"].contains(&old.trim()), "{old:?} was replaced in\n{text}");
    }
    let fixed = lines.iter().map(|line| String::from_utf16(line).unwrap()).collect::<Vec<_>>().join("\n");
    assert_eq!(fixed.matches(styles::COMMENT).count(), text.matches(styles::COMMENT).count(), "{fixed}");
    assert_eq!(fixed.matches('\n').count() == fixed.matches("\r\n").count(), text.contains('\r'), "mixed line ends");
    if text.starts_with('{') {
        fixed.split("---").for_each(|document| assert!(serde_json::from_str::<Value>(document).is_ok(), "{fixed}"));
    }
    fixed
}

pub fn readable(text: &str, before: &str) -> Report {
    let report = analysis(text).report();
    assert!(report.diagnostics.is_empty(), "{:?}\n{before}\nbecame\n{text}", report.diagnostics);
    report
}

#[test]
fn a_fix_clears_its_finding_and_touches_nothing_else() {
    let mut fixed_rules = BTreeSet::new();
    for_seeds(400, |rng| {
        let manifests = manifests(rng);
        let text = styles::write(rng, &manifests);
        let (analysis, before) = (analysis(&text), readable(&text, ""));
        for notice in podcalc_view::notices(&analysis, usize::MAX) {
            let fix = notice.fixes.into_iter().next();
            let (Some((rule, _)), Some((FixRequest::Finding(number), title))) = (notice.rule, fix) else { continue };
            let fixed = apply(&text, podcalc_view::fix(&analysis, FixRequest::Finding(number)));
            let after = readable(&fixed, &text);
            let message = &before.findings[number].message;
            let count = |report: &Report| {
                report.findings.iter().filter(|each| each.rule == rule && each.message == *message).count()
            };
            assert!(count(&after) < count(&before), "{title:?} left {message:?}:\n{text}\nbecame\n{fixed}");
            let is_admitted = |report: &Report| report.workloads[0].admission.admitted;
            assert!(is_admitted(&after) || !is_admitted(&before), "{title:?} got it refused:\n{text}\nbecame\n{fixed}");
            fixed_rules.insert(rule);
        }
    });
    for rule in ["cpu-unit", "memory-unit", "missing-requests", "rollout-stalls", "unspread-replicas", "zero-request"] {
        assert!(fixed_rules.contains(rule), "only {fixed_rules:?} were tried");
    }
}

#[test]
fn the_way_to_guaranteed_gets_there() {
    let mut tried = 0;
    for_seeds(400, |rng| {
        let manifests = manifests(rng);
        let text = styles::write(rng, &manifests);
        if let change @ Some(_) = podcalc_view::fix(&analysis(&text), FixRequest::Guarantee(Default::default())) {
            let fixed = apply(&text, change);
            assert_eq!(readable(&fixed, &text).workloads[0].qos_class, QosClass::Guaranteed, "{text}\nbecame\n{fixed}");
            tried += 1;
        }
    });
    assert!(tried > 200, "only {tried} had a fix");
}
