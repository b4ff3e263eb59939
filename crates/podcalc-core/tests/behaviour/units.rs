//! A wrong unit is flagged wherever an amount can stand, and so is a kubelet that reserves too much.

use podcalc_core::Report;
use serde_json::json;

use crate::{containers, kubelet, pod, quota, report, report_with};

fn object(api_version: &str, kind: &str, rest: &str) -> String {
    format!("---\n{{apiVersion: {api_version}, kind: {kind}, metadata: {{name: a}}, {rest}}}\n")
}

fn node(capacity: &str) -> String {
    object("v1", "Node", &format!("status: {{capacity: {{{capacity}}}}}"))
}

fn found(report: &Report, rule: &str) -> Vec<String> {
    let findings = report.findings.iter().filter(|finding| finding.rule == rule);
    findings.map(|finding| format!("{} {}", finding.message, finding.hint.as_deref().unwrap_or(""))).collect()
}

/// One input for each place in which an amount of any resource can stand.
fn places(resource: &str, amount: &str) -> Vec<String> {
    let list = format!("{{{resource}: {amount}}}");
    let limit_range =
        |key| object("v1", "LimitRange", &format!("spec: {{limits: [{{type: Container, {key}: {list}}}]}}"));
    let vertical = |rest: String| object("autoscaling.k8s.io/v1", "VerticalPodAutoscaler", &rest);
    let policy = |key| vertical(format!("spec: {{resourcePolicy: {{containerPolicies: [{{{key}: {list}}}]}}}}"));
    let metric = format!("{{resource: {{name: {resource}, target: {{averageValue: {amount}}}}}}}");
    vec![
        pod("web", &containers(&format!("requests: {list}"))),
        kubelet(&format!("kubeReserved: {list}")),
        kubelet(&format!("systemReserved: {list}")),
        object("v1", "Node", &format!("status: {{capacity: {list}}}")),
        object("v1", "Node", &format!("status: {{allocatable: {list}}}")),
        quota(&format!("{resource}: {amount}")),
        quota(&format!("requests.{resource}: {amount}")),
        quota(&format!("limits.{resource}: {amount}")),
        limit_range("min"),
        limit_range("max"),
        limit_range("defaultRequest"),
        limit_range("default") + &pod("web", &containers("")),
        object("node.k8s.io/v1", "RuntimeClass", &format!("handler: a, overhead: {{podFixed: {list}}}")),
        object("autoscaling/v2", "HorizontalPodAutoscaler", &format!("spec: {{maxReplicas: 2, metrics: [{metric}]}}")),
        policy("minAllowed"),
        policy("maxAllowed"),
        vertical(format!("status: {{recommendation: {{containerRecommendations: [{{target: {list}}}]}}}}")),
        object("metrics.k8s.io/v1beta1", "PodMetrics", &format!("containers: [{{name: a, usage: {list}}}]")),
    ]
}

#[test]
fn a_memory_unit_on_cpu_is_flagged_once_everywhere() {
    for (amount, said) in [
        ("100Mi", "`100Mi` is 104,857,600 CPUs, because `Mi` is a unit for memory. Did you mean `100m`?"),
        ("2Gi", "`2Gi` is 2,147,483,648 CPUs, because `Gi` is a unit for memory. Did you mean `2`?"),
    ] {
        for text in places("cpu", amount) {
            assert_eq!(found(&report(&text), "cpu-unit"), [said], "{text}");
            assert!(found(&report_with(&text, json!({"ignore": ["cpu-unit"]})), "cpu-unit").is_empty());
        }
    }
}

#[test]
fn a_cpu_unit_on_bytes_is_flagged_once_everywhere() {
    let only_bytes = [
        kubelet("evictionHard: {memory.available: 100m, nodefs.available: 10%}"),
        kubelet("evictionSoft: {nodefs.available: 100m, pid.available: '100'}"),
        quota("gold.storageclass.storage.k8s.io/requests.storage: 100m"),
        object("v1", "PersistentVolumeClaim", "spec: {resources: {requests: {storage: 100m}}}"),
        pod("web", &format!("volumes: [{{name: a, emptyDir: {{sizeLimit: 100m}}}}], {}", containers(""))),
    ];
    for text in places("memory", "100m").into_iter().chain(only_bytes) {
        let said = "`100m` is 0.1 bytes, because `m` means thousandths. Did you mean `100Mi`?";
        assert_eq!(found(&report(&text), "memory-unit"), [said], "{text}");
    }
}

#[test]
fn sound_amounts_and_large_clusters_are_not_flagged() {
    let large = [node("cpu: 448, example.com/storage: 2"), quota("cpu: 5000, limits.cpu: 10k, count/a.storage: 2")];
    for text in places("cpu", "100m").into_iter().chain(places("memory", "100Mi")).chain(large) {
        let report = report(&text);
        assert!(report.findings.iter().all(|finding| !finding.rule.ends_with("-unit")), "{text}");
    }
}

#[test]
fn reservations_beyond_capacity_stop_the_kubelet() {
    let excess = |settings: &str| {
        found(&report(&(kubelet(settings) + &node("cpu: 4, memory: 1Gi"))), "reservations-exceed-capacity").concat()
    };
    assert!(excess("kubeReserved: {cpu: 100Mi}").starts_with(
        "The kubelet will not start on `a`. It is set to reserve more CPU (104857600) than the node has (4)."
    ));
    // The default eviction threshold of 100Mi counts too.
    assert!(excess("systemReserved: {memory: 925Mi}").contains("more memory (1025 MiB) than the node has (1 GiB)"));
    assert_eq!(excess("systemReserved: {memory: 924Mi, cpu: 1}\nkubeReserved: {cpu: 3}"), "");
}
