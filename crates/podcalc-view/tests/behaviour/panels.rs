//! Planning, comparison and links, against the report.

use podcalc_core::report::Severity;
use podcalc_core::{Analyzer, Source};
use podcalc_view::compare::{Comparison, Sides};
use podcalc_view::{Change, FixRequest, Panel, PanelKind, Question, share};
use serde_json::json;

use crate::{containers, deployment, nodes, options, pod, quota, report};

const SOUND: &str = "requests: {cpu: 1, memory: 1Gi}, limits: {memory: 1Gi}";

fn app(resources: &str) -> String {
    pod("web", &containers(resources))
}

#[test]
fn the_planned_nodes_hold_everything_and_one_fewer_does_not() {
    let agent = deployment("agent", "minReadySeconds: 0", &containers("requests: {cpu: 500m}"))
        .replace("Deployment", "DaemonSet");
    let text = deployment("web", "replicas: 7", &containers("requests: {cpu: 600m, memory: 1Gi}")) + &agent;
    let options = options(json!({"scenario": {"newNode": {"instance": "m5.large"}}}));
    let analysis = Analyzer::default().analyze(&[Source::new(&text)], &options);
    let plan = analysis.report().capacity.unwrap().plan;
    // 1930m less the agent's 500m holds two.
    assert_eq!((plan.nodes, &*plan.limited_by), (4, "cpu"));
    for (count, pending) in [(4, 0), (3, 1)] {
        let Some(Change::Append(nodes)) = podcalc_view::fix(&analysis, FixRequest::AddNodes(count)) else {
            panic!("no nodes")
        };
        assert_eq!(report(&format!("{text}---\n{nodes}")).workloads[0].placement.pending, pending);
    }
}

#[test]
fn the_generated_quota_admits_everything_and_lets_it_roll() {
    let text = deployment("web", "replicas: 5", &containers(SOUND))
        + &deployment("api", "replicas: 2", &containers("limits: {cpu: 300m, memory: 1G}"));
    let analysis = Analyzer::default().analyze(&[Source::new(&text)], &Default::default());
    let Some(Panel::Quota(quotas)) =
        podcalc_view::panel(&analysis, &Question { panel: Some(PanelKind::Quota), ..Question::default() }, None)
    else {
        panic!("no quota panel")
    };
    let report = report(&format!("{text}---\n{}", quotas.fitting));
    assert_eq!(report.quotas[0].hard.get("pods"), Some("10"));
    assert!(report.workloads.iter().all(|each| each.admission.admitted_replicas == each.replicas));
    assert!(report.findings.iter().all(|finding| finding.severity == Severity::Info), "{:?}", report.findings);
}

#[test]
fn a_link_drops_a_counted_secrets_data_and_keeps_the_count() {
    let text = quota("secrets: 5")
        + "---\napiVersion: v1\nkind: Secret\nmetadata: {name: db}\nstringData: {password: hunter2}\n";
    let shared = share::prepare(&text, &Default::default(), false);
    assert!(!shared.text.contains("hunter2"), "{}", shared.text);
    assert_eq!(report(&shared.text).quotas[0].used.get("secrets"), Some("1"));
}

#[test]
fn a_comparison_lists_what_changed_and_counts_the_rest() {
    let same = pod("same", &containers(SOUND));
    let analysis = |text: String| {
        podcalc_core::Analyzer::default().analyze(&[podcalc_core::Source::new(&text)], &Default::default())
    };
    let before = analysis(app(SOUND) + &same + &pod("old", &containers(SOUND)));
    let comparison = Comparison::new(&Sides::new(&before, &analysis(app("limits: {cpu: 1, memory: 1024Mi}") + &same)));
    let objects: Vec<_> = comparison.objects.iter().map(|object| (&*object.name, &*object.change)).collect();
    assert_eq!((objects, comparison.unchanged), (vec![("default/web", "changed"), ("default/old", "removed")], 1));
    let fields = &comparison.objects[0].fields;
    assert!(fields.iter().any(|field| field.after.as_deref() == Some("Guaranteed")), "{fields:?}");
    assert!(!fields.iter().any(|field| field.field.contains("memory")), "1Gi is 1024Mi: {fields:?}");
}

#[test]
fn a_daemon_sets_pending_pod_gets_the_reason_of_its_own_node() {
    let port = "containers: [{name: app, image: app, ports: [{containerPort: 80, hostPort: 80}]}]";
    let agent = deployment("agent", "minReadySeconds: 1", port).replace("Deployment", "DaemonSet");
    let text = agent + &pod("proxy", &format!("nodeName: n1, {port}")) + &nodes(2, "cpu: 4");
    let analysis = Analyzer::default().analyze(&[Source::new(&text)], &Default::default());
    let question = Question { panel: Some(PanelKind::Cluster), ..Question::default() };
    let Some(Panel::Cluster(cluster)) = podcalc_view::panel(&analysis, &question, None) else { panic!("no view") };
    let expected = "`agent` has 1 pod Pending. On `n1`: `node(s) didn't have free ports for the requested pod ports`";
    assert_eq!(cluster.pending[0].1.text.to_string(), expected);
}
