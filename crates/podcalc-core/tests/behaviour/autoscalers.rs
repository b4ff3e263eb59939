//! The horizontal, vertical and cluster autoscalers, against figures worked by hand.

use podcalc_core::Report;
use podcalc_core::report::Horizontal;
use serde_json::json;

use crate::{containers, deployment, node, quota, report, report_with, top};

const TARGET: &str = "{apiVersion: apps/v1, kind: Deployment, name: web}";

fn hpa(more: &str) -> String {
    format!(
        "---\napiVersion: autoscaling/v2\nkind: HorizontalPodAutoscaler\nmetadata: {{name: web}}\n\
        spec: {{scaleTargetRef: {TARGET}, maxReplicas: 100, \
        metrics: [{{type: Resource, resource: {{name: cpu, target: {{type: Utilization, averageUtilization: 50}}}}}}], {more}}}\n"
    )
}

fn vpa(policy: &str) -> String {
    format!(
        "---\napiVersion: autoscaling.k8s.io/v1\nkind: VerticalPodAutoscaler\nmetadata: {{name: web}}\n\
        spec: {{targetRef: {TARGET}, resourcePolicy: {{containerPolicies: [{{containerName: '*', {policy}}}]}}}}\n\
        status: {{recommendation: {{containerRecommendations: [{{containerName: app, target: {{cpu: 500m}}}}]}}}}\n"
    )
}

/// One replica of 500m for each figure of usage.
fn web(usage: &[u32]) -> String {
    let suffixes = "bcdfghjklmnpqrstvwxz2456789".chars();
    let rows = usage.iter().zip(suffixes).map(|(cpu, last)| (format!("web-6b7f9c5d4f-2xk8{last}"), *cpu, 10));
    deployment("web", &format!("replicas: {}", usage.len()), &containers("requests: {cpu: 500m}")) + &top(rows)
}

fn horizontal(report: &Report) -> &Horizontal {
    report.workloads[0].autoscaling.as_ref().unwrap().horizontal.as_ref().unwrap()
}

fn rules(report: &Report) -> Vec<&str> {
    report.findings.iter().map(|finding| finding.rule.as_str()).collect()
}

#[test]
fn desired_replicas_follow_the_controllers_own_arithmetic() {
    // 56/50 × 25 is 28, and a little more in floating point.
    for (usage, expected) in [(&[400, 400, 400, 310][..], (75, 6)), (&[280; 25], (56, 29))] {
        let report = report(&(web(usage) + &hpa("")));
        let found = horizontal(&report);
        assert_eq!((found.metrics[0].utilization.unwrap(), found.desired_replicas.unwrap()), expected);
    }
}

#[test]
fn the_edge_of_the_tolerance_depends_on_the_release() {
    let on = |release| {
        horizontal(&report_with(&(web(&[275; 4]) + &hpa("")), json!({"kubernetes": release}))).desired_replicas
    };
    assert_eq!([on("1.32"), on("1.33")], [Some(5), Some(4)]);
}

#[test]
fn any_behavior_changes_the_first_step() {
    let step = |more| {
        let report = report(&(web(&[2500]) + &hpa(more)));
        (horizontal(&report).desired_replicas, horizontal(&report).next_replicas)
    };
    assert_eq!(step(""), (Some(10), Some(4)));
    assert_eq!(step("behavior: {scaleDown: {stabilizationWindowSeconds: 60}}"), (Some(10), Some(5)));
}

#[test]
fn a_sidecar_without_a_request_breaks_the_metric_and_an_init_container_does_not() {
    let with = |policy: &str| {
        let spec =
            format!("initContainers: [{{name: proxy, image: a, {policy}}}], {}", containers("requests: {cpu: 1}"));
        report(&(deployment("web", "replicas: 2", &spec) + &hpa("")))
    };
    let broken = with("restartPolicy: Always");
    assert!(broken.findings.iter().any(|it| it.rule == "autoscaler-metric-fails" && it.message.contains("proxy")));
    assert!(!rules(&with("")).contains(&"autoscaler-metric-fails"));
}

#[test]
fn the_maximum_is_held_against_quota_and_nodes() {
    let report =
        report(&(web(&[250; 2]) + &hpa("") + &quota("requests.cpu: 3") + &node("a", "z", "cpu: 2, memory: 1Gi")));
    assert_eq!((horizontal(&report).quota_holds, horizontal(&report).nodes_hold), (Some(6), Some(4)));
    let unbounded = crate::report(&(web(&[250; 2]) + &hpa("")));
    assert_eq!((horizontal(&unbounded).quota_holds, horizontal(&unbounded).nodes_hold), (None, None));
}

#[test]
fn a_recommendation_is_capped_by_the_limit_range_and_then_by_the_policy() {
    let range = "---\napiVersion: v1\nkind: LimitRange\nmetadata: {name: cap}\nspec: {limits: [{type: Container, max: {cpu: 1200m}}]}\n";
    let workload = deployment("web", "replicas: 2", &containers("requests: {cpu: 100m}, limits: {cpu: 300m}"));
    for (policy, request, limit, is_refused) in [
        ("", "400m", "1200m", false),
        ("minAllowed: {cpu: 450m}", "450m", "1350m", true),
        ("controlledValues: RequestsOnly", "300m", "300m", false),
    ] {
        let report = report(&(workload.clone() + range + &vpa(policy)));
        let result = report.workloads[0].autoscaling.clone().unwrap().vertical.unwrap().result.unwrap();
        let container = &result.containers[0];
        assert_eq!(
            [container.requests.get("cpu"), container.limits.get("cpu")],
            [Some(request), Some(limit)],
            "{policy}"
        );
        assert_eq!([!result.errors.is_empty(), rules(&report).contains(&"recommendation-refused")], [is_refused; 2]);
    }
}

#[test]
fn two_autoscalers_conflict_only_on_the_same_resource() {
    let conflict =
        |policy| rules(&report(&(web(&[250; 2]) + &hpa("") + &vpa(policy)))).contains(&"autoscalers-conflict");
    assert_eq!([conflict(""), conflict("controlledResources: [memory]")], [true, false]);
}

#[test]
fn a_new_node_starts_with_its_daemon_sets() {
    let agent = deployment("agent", "minReadySeconds: 0", &containers("requests: {cpu: 200m}"))
        .replace("Deployment", "DaemonSet");
    let text = web(&[250; 2]) + &hpa("") + &agent + &node("a", "z", "cpu: 1930m, memory: 7Gi");
    // 2 pods grow to 13. The node has room for 3, and each new one takes 3 of the other 10.
    let report = report_with(
        &text.replace("maxReplicas: 100", "maxReplicas: 13"),
        json!({"scenario": {"load": {"stepPercent": 1000}}}),
    );
    let step = horizontal(&report).load_step.as_ref().unwrap();
    assert_eq!((step.headroom_pods, step.new_nodes, step.headroom.get("cpu")), (10, 4, Some("5")));
}

fn scaled_between(min: u32, max: u32, metrics: &str) -> String {
    format!(
        "---\napiVersion: autoscaling/v2\nkind: HorizontalPodAutoscaler\nmetadata: {{name: web}}\n\
        spec: {{scaleTargetRef: {{kind: Deployment, name: web}}, minReplicas: {min}, maxReplicas: {max}, metrics: \
        [{{type: Resource, resource: {{name: cpu, target: {{type: Utilization, averageUtilization: 50}}}}}}, {metrics}]}}\n"
    )
}

#[test]
fn a_metric_that_cannot_be_worked_out_prevents_a_scale_down_but_not_a_scale_up() {
    let desired =
        |usage, metrics| horizontal(&report(&(web(&[usage; 4]) + &scaled_between(1, 20, metrics)))).desired_replicas;
    let external = "{type: External, external: {metric: {name: queue}}}";
    assert_eq!([desired(10, ""), desired(10, external), desired(500, external)], [Some(1), Some(4), Some(8)]);
}

#[test]
fn a_count_above_the_maximum_drops_at_once_whatever_the_usage() {
    let report = report(&(web(&[500; 6]) + &scaled_between(1, 2, "")));
    let found = horizontal(&report);
    assert_eq!((found.current_replicas, found.desired_replicas, found.next_replicas), (6, Some(2), Some(2)));
}

#[test]
fn a_pod_limit_range_counts_the_container_without_a_recommendation() {
    let spec = "containers: [{name: app, image: a, resources: {limits: {cpu: 1}}}, \
        {name: logs, image: a, resources: {limits: {cpu: 500m}}}]";
    let policies = "---\napiVersion: v1\nkind: LimitRange\nmetadata: {name: l}\nspec: {limits: [{type: Pod, max: {cpu: 2}}]}\n\
        ---\napiVersion: autoscaling.k8s.io/v1\nkind: VerticalPodAutoscaler\nmetadata: {name: web}\n\
        spec: {targetRef: {kind: Deployment, name: web}}\n\
        status: {recommendation: {containerRecommendations: [{containerName: app, target: {cpu: 3500m}}]}}\n";
    let report = report(&(deployment("web", "replicas: 2", spec) + policies));
    let result = report.workloads[0].autoscaling.as_ref().unwrap().vertical.as_ref().unwrap().result.as_ref().unwrap();
    let requests: Vec<_> = result.containers.iter().map(|container| container.requests.get("cpu").unwrap()).collect();
    assert_eq!((requests, result.errors.len()), (vec!["1750m", "250m"], 0));
}
