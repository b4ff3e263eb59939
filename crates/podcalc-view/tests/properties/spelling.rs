//! How objects are written and ordered changes no figure.

use std::collections::BTreeSet;

use fastrand::Rng;
use serde_json::{Value, json};

use crate::{analysis, fixes, for_seeds, placement, styles};

/// The report without what points into the text.
fn figures(text: &str) -> Value {
    let mut report = serde_json::to_value(analysis(text).report()).unwrap();
    assert_eq!(report["diagnostics"], json!([]), "{text}");
    for list in ["workloads", "findings"] {
        for entry in report[list].as_array_mut().unwrap() {
            entry.as_object_mut().unwrap().retain(|key, _| !["line", "column", "endColumn"].contains(&key.as_str()));
        }
    }
    let findings: BTreeSet<_> = report["findings"].as_array().unwrap().iter().map(Value::to_string).collect();
    report["findings"] = json!(findings);
    report
}

fn objects(rng: &mut Rng) -> Vec<Value> {
    if rng.bool() { fixes::manifests(rng) } else { placement::Cluster::random(rng).documents() }
}

#[test]
fn yaml_json_and_lists_agree() {
    for_seeds(150, |rng| {
        let objects = objects(rng);
        let json: Vec<_> = objects.iter().map(Value::to_string).collect();
        let expected = figures(&json.join("\n"));
        assert_eq!(figures(&styles::write(rng, &objects)), expected);
        let list = json!({"apiVersion": "v1", "kind": "List", "items": objects});
        assert_eq!(figures(&styles::write(rng, &[list])), expected);
    });
}

#[test]
fn policies_may_stand_anywhere() {
    let named = json!({"name": "policy"});
    let policies = [
        json!({"apiVersion": "v1", "kind": "LimitRange", "metadata": named,
            "spec": {"limits": [{"type": "Container", "default": {"cpu": 9, "memory": "7Gi"}}]}}),
        json!({"apiVersion": "v1", "kind": "ResourceQuota", "metadata": named, "spec": {"hard": {"limits.cpu": 60}}}),
        json!({"apiVersion": "scheduling.k8s.io/v1", "kind": "PriorityClass", "metadata": named, "value": 5, "globalDefault": true}),
        json!({"apiVersion": "node.k8s.io/v1", "kind": "RuntimeClass", "metadata": named, "handler": "kata",
            "overhead": {"podFixed": {"cpu": "250m"}}}),
        json!({"apiVersion": "kubelet.config.k8s.io/v1beta1", "kind": "KubeletConfiguration", "cgroupDriver": "systemd"}),
    ];
    for_seeds(100, |rng| {
        let mut objects = objects(rng);
        objects.retain(|object| object["kind"] != "ResourceQuota");
        objects.last_mut().unwrap()["spec"]["template"]["spec"]["runtimeClassName"] = json!("policy");
        let expected = figures(&styles::write(rng, &[&policies[..], &objects].concat()));
        assert_ne!(figures(&styles::write(rng, &objects))["workloads"], expected["workloads"]);
        for policy in &policies {
            objects.insert(rng.usize(..=objects.len()), policy.clone());
        }
        assert_eq!(figures(&styles::write(rng, &objects)), expected);
    });
}
