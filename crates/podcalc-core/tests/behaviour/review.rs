//! Findings.

use podcalc_core::Report;
use serde_json::json;

use crate::{containers, deployment, node, pod, quota, report, report_with};

const SOUND: &str = "requests: {cpu: 1, memory: 1Gi}, limits: {memory: 1Gi}";

fn rules(report: &Report) -> Vec<&str> {
    report.findings.iter().map(|finding| &*finding.rule).collect()
}

fn app(resources: &str) -> String {
    pod("web", &containers(resources))
}

#[test]
fn a_sound_pod_has_no_findings() {
    assert_eq!(rules(&report(&app(SOUND))), [""; 0]);
}

#[test]
fn each_rule_finds_its_fault_and_can_be_silenced() {
    let with_init = |init: &str, main: &str| {
        pod("web", &format!("initContainers: [{{name: init, image: a, resources: {{{init}}}}}], {}", containers(main)))
    };
    let web = |spec: &str| deployment("web", spec, &containers(SOUND));
    let autoscaler = "---\napiVersion: autoscaling/v2\nkind: HorizontalPodAutoscaler\nmetadata: {name: web}\n\
        spec: {maxReplicas: 9, scaleTargetRef: {kind: Deployment, name: web}}\n";
    let half_limited = "containers: [{name: a, image: a, resources: {limits: {memory: 1Gi}}}, {name: b, image: a}]";
    for (rule, text) in [
        ("refused", app("requests: {cpu: 2}, limits: {cpu: 1}")),
        ("quota-exceeded", web("replicas: 3") + &quota("pods: 2")),
        ("missing-class", pod("web", &format!("priorityClassName: high, {}", containers(SOUND)))),
        ("invalid-policy", quota("pods: -1")),
        ("memory-unit", app("limits: {memory: 512m}")),
        ("cpu-unit", app("requests: {cpu: 500M}")),
        ("rollout-stalls", web("replicas: 2") + &quota("pods: 2")),
        ("rollout-crawls", web("replicas: 8") + &quota("pods: 8")),
        ("autoscaler-over-quota", web("replicas: 2") + &quota("pods: 4") + autoscaler),
        ("pending", app(SOUND) + &node("a", "z", "cpu: 500m, memory: 8Gi")),
        ("missing-requests", app("")),
        ("zero-request", app("requests: {cpu: 0}, limits: {cpu: 1}")),
        ("missing-memory-limit", app("requests: {cpu: 1, memory: 1Gi}")),
        ("init-inflates-request", with_init("requests: {cpu: 8}", SOUND)),
        ("init-costs-guaranteed", with_init("", "limits: {cpu: 1, memory: 1Gi}")),
        ("limit-not-enforced", pod("web", half_limited)),
        ("cpu-throttling", app("limits: {cpu: 100m, memory: 1Gi}")),
        ("limit-ratio", app("requests: {memory: 10Mi}, limits: {memory: 10Gi}")),
        ("unspread-replicas", web("replicas: 3")),
        ("namespace-policy", web("replicas: 1") + &deployment("api", "replicas: 1", &containers(SOUND))),
        (
            "unseen-pods",
            "apiVersion: monitoring.coreos.com/v1\nkind: Prometheus\nmetadata: {name: p}\nspec: {}\n".into(),
        ),
    ] {
        assert!(rules(&report(&text)).contains(&rule), "{rule} is not in {:?}", rules(&report(&text)));
        assert!(!rules(&report_with(&text, json!({"ignore": [rule]}))).contains(&rule), "{rule}");
    }
}

#[test]
fn an_annotation_silences_only_its_own_object() {
    let silenced = pod("quiet, annotations: {podcalc/ignore: \"limit-ratio, missing-requests\"}", &containers(""));
    let report = report(&(silenced + &app("")));
    let lines = report
        .findings
        .iter()
        .filter(|finding| finding.rule == "missing-requests")
        .map(|finding| finding.location.line);
    assert_eq!(lines.collect::<Vec<_>>(), [10]);
}

#[test]
fn values_are_judged_after_defaulting() {
    let range = "---\napiVersion: v1\nkind: LimitRange\nmetadata: {name: d}\n\
        spec: {limits: [{type: Container, default: {cpu: 2, memory: 1Gi}}]}\n";
    assert_eq!(rules(&report(&(app("") + range))), [""; 0]);
}
