//! Findings, quota planning and comparison.

use podcalc_core::compare::Comparison;
use podcalc_core::report::Severity;
use podcalc_core::view::{Panel, PanelKind, Question};
use podcalc_core::{Analyzer, Report, Source, share};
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

#[test]
fn the_generated_quota_admits_everything_and_lets_it_roll() {
    let text = deployment("web", "replicas: 5", &containers(SOUND))
        + &deployment("api", "replicas: 2", &containers("limits: {cpu: 300m, memory: 1G}"));
    let analysis = Analyzer::default().analyze(&[Source::new(&text)], &Default::default());
    let Some(Panel::Quota(quotas)) =
        analysis.panel(&Question { panel: Some(PanelKind::Quota), ..Question::default() }, None)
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
    let before = report(&(app(SOUND) + &same + &pod("old", &containers(SOUND))));
    let comparison = Comparison::between(&before, &report(&(app("limits: {cpu: 1, memory: 1024Mi}") + &same)));
    let objects: Vec<_> = comparison.objects.iter().map(|object| (&*object.name, &*object.change)).collect();
    assert_eq!((objects, comparison.unchanged), (vec![("default/web", "changed"), ("default/old", "removed")], 1));
    let fields = &comparison.objects[0].fields;
    assert!(fields.iter().any(|field| field.after.as_deref() == Some("Guaranteed")), "{fields:?}");
    assert!(!fields.iter().any(|field| field.field.contains("memory")), "1Gi is 1024Mi: {fields:?}");
}
