//! A kind, a namespace and a name are one object, and each pod counts once.

use podcalc_core::Report;
use serde_json::json;

use crate::{containers, deployment, live, live_pod, node, nodes, pod, report, report_with, top};

fn web(replicas: u32, cpu: &str) -> String {
    deployment("web", &format!("replicas: {replicas}"), &containers(&format!("requests: {{cpu: {cpu}}}")))
}

fn pods_and_cpu(report: &Report) -> (u64, &str) {
    (report.totals.pods, report.totals.requests.get("cpu").unwrap_or("0"))
}

#[test]
fn a_manifest_replaces_its_live_object_wherever_it_stands() {
    let (old, new) = (live(&web(3, "1"), 3), web(2, "500m"));
    for text in [old.clone() + &new, new + &old] {
        let report = report(&(text + &nodes(1, "cpu: 8")));
        assert_eq!((report.workloads.len(), pods_and_cpu(&report)), (1, (2, "1")));
    }
}

#[test]
fn a_manifest_without_replicas_keeps_the_live_count() {
    let new = deployment("web", "minReadySeconds: 1", &containers("requests: {cpu: 1}"));
    assert_eq!(pods_and_cpu(&report(&(live(&web(4, "500m"), 4) + &new + &nodes(1, "cpu: 8")))), (4, "4"));
}

#[test]
fn a_patch_is_merged_by_container_name() {
    let patch = "---\napiVersion: apps/v1\nkind: Deployment\nmetadata: {name: web}\n\
        spec: {template: {spec: {containers: [{name: app, resources: {requests: {memory: 1Gi}}}]}}}\n";
    let report = report(&(web(3, "1") + patch));
    assert_eq!((report.workloads.len(), pods_and_cpu(&report)), (1, (3, "3")));
    assert_eq!(report.totals.requests.get("memory"), Some("3Gi"));
}

#[test]
fn a_manifest_without_a_namespace_is_told_of_its_live_namesake() {
    let in_shop = live(&web(1, "1"), 1).replacen("name: web", "namespace: shop, name: web", 1);
    let text = in_shop + &web(1, "2");
    assert!(report(&text).diagnostics[0].message.contains("in addition to the live one in `shop`"));
    assert_eq!(report_with(&text, json!({"namespace": "shop"})).workloads.len(), 1);
}

#[test]
fn a_reading_belongs_only_to_a_controller_that_could_have_made_its_name() {
    let shop = deployment("shop", "replicas: 1", &containers("requests: {cpu: 1}"));
    let report = report(&(shop + &top([("shop-postgresql-0", 900, 4000), ("shop-7d9c6b5f44-k2x9q", 100, 100)])));
    let sized = &report.load.unwrap().right_sizing[0].result.containers[0];
    assert_eq!((sized.requests.get("cpu"), sized.requests.get("memory")), (Some("100m"), Some("100Mi")));
}

#[test]
fn a_lost_node_moves_only_its_own_pods_and_not_its_daemon_set() {
    let spec = containers("requests: {cpu: 1}");
    let agent = live(&deployment("agent", "minReadySeconds: 1", &spec).replace("Deployment", "DaemonSet"), 2);
    let text = node("a", "east", "cpu: 3")
        + &node("b", "west", "cpu: 3")
        + &agent
        + &live(&web(2, "1"), 2)
        + &live_pod("agent-bcdfg", "DaemonSet/agent", "a", &spec)
        + &live_pod("agent-hjklm", "DaemonSet/agent", "b", &spec)
        + &live_pod("web-7d9c6b5f44-bcdfg", "ReplicaSet/web-7d9c6b5f44", "a", &spec)
        + &live_pod("web-7d9c6b5f44-hjklm", "ReplicaSet/web-7d9c6b5f44", "b", &spec);
    let report = report_with(&text, json!({"scenario": {"lostZones": ["west"]}}));
    assert_eq!((pods_and_cpu(&report), report.totals.pending), ((3, "3"), Some(0)));
}

#[test]
fn a_quota_may_count_huge_pages_in_any_amount() {
    let report = report(&(pod("p", &containers("")) + &crate::quota("hugepages-2Mi: 3Mi")));
    assert!(report.findings.iter().all(|finding| finding.rule != "invalid-policy"));
}

#[test]
fn the_kubelet_fails_only_the_pod_that_overfills_its_node() {
    let bound = |name| pod(name, &format!("nodeName: n0, {}", containers("requests: {cpu: 1}")));
    let report = report(&(bound("a") + &bound("b") + &bound("c") + &nodes(1, "cpu: 2")));
    let refusals = report.findings.iter().filter(|finding| finding.rule == "kubelet-refuses");
    let messages: Vec<_> = refusals.map(|finding| &finding.message).collect();
    assert_eq!(messages, ["The kubelet of `n0` would reject `c` with `OutOfcpu`."]);
}
