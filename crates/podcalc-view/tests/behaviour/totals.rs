//! The report's `totals`, and what a class that was not pasted does to the counts.

use podcalc_core::{Analyzer, Options, Source, analyze};
use podcalc_view::{Panel, PanelKind, Question, Tone};
use serde_json::json;

use crate::{containers, deployment, node, pod, quota, report};

fn web(replicas: u32, pod_fields: &str) -> String {
    let containers = containers("requests: {cpu: 1, memory: 1Gi}, limits: {memory: 2Gi}");
    deployment("web", &format!("replicas: {replicas}"), &format!("{containers}, {pod_fields}"))
}

#[test]
fn totals_count_each_pod_that_would_exist() {
    let finished = pod("done", &containers("requests: {cpu: 7}")) + "status: {phase: Succeeded}\n";
    let nodes = node("a", "z", "cpu: 2, memory: 8Gi, pods: 10");
    let report = report(&(quota("requests.cpu: 3") + &web(5, "") + &finished + &nodes));
    let expected = json!({
        "pods": 3,
        "pending": 1,
        "requests": {"cpu": "3", "memory": "3Gi"},
        "limits": {"memory": "6Gi"},
        "usdPerMonth": null,
        "complete": true,
    });
    assert_eq!(json!(report.totals), expected);
}

#[test]
fn without_nodes_it_is_unknown_how_many_pods_are_pending() {
    assert_eq!(report(&web(2, "")).totals.pending, None);
}

#[test]
fn totals_are_incomplete_when_pods_may_be_missing() {
    let daemon_set = web(1, "").replace("Deployment", "DaemonSet").replace("replicas: 1, ", "");
    for unseen in ["---\nkind: [Pod\n", &daemon_set] {
        let totals = analyze(&(web(2, "") + unseen), &Options::default()).totals;
        assert_eq!((totals.pods, totals.complete), (2, false), "{unseen}");
    }
}

#[test]
fn with_a_class_that_was_not_pasted_no_view_says_that_the_pods_are_admitted() {
    let text = quota("requests.cpu: 10") + &web(3, "priorityClassName: gold");
    let analysis = Analyzer::default().analyze(&[Source::new(&text)], &Options::default());
    assert_eq!(analysis.report().workloads[0].admission.admitted_replicas, 0);

    let question = Question { panel: Some(PanelKind::Quota), ..Question::default() };
    let Some(Panel::Quota(quotas)) = podcalc_view::panel(&analysis, &question, None) else { panic!("no quota view") };
    let row = &quotas.workloads[0];
    assert_eq!(
        (&*row.admitted, &*row.pace, row.tone),
        ("0 of 3 pods", "cannot be checked without its PriorityClass", Tone::Caution)
    );

    let overview = podcalc_view::overview(&analysis);
    assert_eq!(podcalc_view::rows(&analysis)[0].status, "Paste its PriorityClass");
    assert_eq!(overview.totals[0].label, "All pods, if their classes exist");
}
