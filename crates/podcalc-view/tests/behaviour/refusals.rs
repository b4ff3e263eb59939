//! What Kubernetes would refuse, or might, is never green.

use podcalc_core::report::Severity;
use podcalc_core::{Analysis, Analyzer, Options, Source};
use podcalc_view::{Panel, PanelKind, Question, Tone};

use crate::{containers, deployment, live, live_pod, node, quota};

const HIGH: &str = "priorityClassName: high";
const NODE_TERM: &str =
    "affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [IT]}}}";
const NODE_PREFERENCE: &str = "affinity: {nodeAffinity: {preferredDuringSchedulingIgnoredDuringExecution: [IT]}}";
const POD_TERM: &str = "affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [IT]}}";
const POD_PREFERENCE: &str = "affinity: {podAffinity: {preferredDuringSchedulingIgnoredDuringExecution: [IT]}}";
const SPREAD: &str = "topologySpreadConstraints: [IT]";
const TOLERATION: &str = "tolerations: [IT]";

/// Each with whether kube-apiserver 1.34.3 refuses it.
const PLACEMENT_FIELDS: &[(&str, &str, bool)] = &[
    (TOLERATION, "{operator: Exists}", false),
    (TOLERATION, "{key: a, operator: Exists, value: ''}", false),
    (TOLERATION, "{key: a, effect: NoExecute, tolerationSeconds: 5}", false),
    (TOLERATION, "{key: a, operator: Exists, value: b}", true),
    (TOLERATION, "{effect: NoSchedule}", true),
    (TOLERATION, "{key: a, effect: NoSchedule, tolerationSeconds: 5}", true),
    (TOLERATION, "{key: a, tolerationSeconds: 5}", true),
    (TOLERATION, "{key: example.com/a_b, value: C.1}", false),
    (TOLERATION, "{key: a=b, operator: Exists}", true),
    (TOLERATION, "{key: a, value: 'b:NoSchedule'}", true),
    (NODE_TERM, "{}", false),
    (NODE_TERM, "{matchExpressions: [{operator: Exists}]}", true),
    (NODE_TERM, "{matchExpressions: [{key: a b, operator: Exists}]}", true),
    (NODE_TERM, "{matchExpressions: [{key: a, operator: DoesNotExist, values: []}]}", false),
    (NODE_TERM, "{matchExpressions: [{key: a, operator: Gt, values: ['1']}]}", false),
    (NODE_TERM, "", true),
    (NODE_TERM, "{matchExpressions: [{key: a, operator: NotIn}]}", true),
    (NODE_TERM, "{matchExpressions: [{key: a, operator: Exists, values: [b]}]}", true),
    (NODE_TERM, "{matchExpressions: [{key: a, operator: Lt, values: ['1', '2']}]}", true),
    (NODE_TERM, "{matchExpressions: [{key: a, values: [b]}]}", true),
    (NODE_PREFERENCE, "{weight: 100, preference: {}}", false),
    (NODE_PREFERENCE, "{weight: 101, preference: {}}", true),
    (NODE_PREFERENCE, "{preference: {}}", true),
    (NODE_PREFERENCE, "{weight: 1, preference: {matchExpressions: [{key: a, operator: In}]}}", true),
    (POD_TERM, "{topologyKey: a}", false),
    (POD_TERM, "{labelSelector: {}}", true),
    (POD_TERM, "{topologyKey: a b}", true),
    (POD_TERM, "{topologyKey: a, labelSelector: {matchExpressions: [{key: a, operator: In}]}}", true),
    (POD_TERM, "{topologyKey: a, namespaceSelector: {matchExpressions: [{key: a, operator: In}]}}", true),
    (POD_PREFERENCE, "{weight: 1, podAffinityTerm: {topologyKey: a}}", false),
    (POD_PREFERENCE, "{weight: 0, podAffinityTerm: {topologyKey: a}}", true),
    (POD_PREFERENCE, "{weight: 1, podAffinityTerm: {}}", true),
    (SPREAD, "{maxSkew: 1, topologyKey: a, whenUnsatisfiable: DoNotSchedule, minDomains: 1}", false),
    (SPREAD, "{maxSkew: 0, topologyKey: a, whenUnsatisfiable: DoNotSchedule}", true),
    (SPREAD, "{topologyKey: a, whenUnsatisfiable: DoNotSchedule}", true),
    (SPREAD, "{maxSkew: 1, whenUnsatisfiable: DoNotSchedule}", true),
    (SPREAD, "{maxSkew: 1, topologyKey: a}", true),
    (SPREAD, "{maxSkew: 1, topologyKey: a, whenUnsatisfiable: DoNotSchedule, matchLabelKeys: [b]}", true),
    (SPREAD, "{maxSkew: 1, topologyKey: a, whenUnsatisfiable: ScheduleAnyway, minDomains: 2}", true),
    (SPREAD, "{maxSkew: 1, topologyKey: a, whenUnsatisfiable: DoNotSchedule, minDomains: 0}", true),
    (SPREAD, "&a {maxSkew: 1, topologyKey: a, whenUnsatisfiable: DoNotSchedule}, *a", true),
];

fn analysis(text: &str) -> Analysis {
    Analyzer::default().analyze(&[Source::new(text)], &Options::default())
}

fn workload(name: &str, replicas: u32, pod_fields: &str) -> String {
    let resources = containers("requests: {cpu: 1}, limits: {memory: 1Gi}");
    deployment(name, &format!("replicas: {replicas}"), &format!("{resources}, {pod_fields}"))
}

fn on_a_node(replicas: u32, pod_fields: &str) -> String {
    workload("web", replicas, pod_fields) + &node("a", "z", "cpu: 8, memory: 16Gi")
}

fn errors(text: &str) -> Vec<String> {
    let findings = analysis(text).report().findings.into_iter();
    findings.filter(|finding| finding.severity == Severity::Error).map(|finding| finding.message).collect()
}

/// The Fit card, the table's status, and whether the page opens in green.
fn verdicts(text: &str) -> (String, String, bool) {
    let analysis = analysis(text);
    let fit = podcalc_view::explain(&analysis, Default::default(), None).unwrap().fit;
    let is_green = podcalc_view::overview(&analysis).all_clear.is_some_and(|(_, tone)| tone == Tone::Good);
    (fit.verdict, podcalc_view::rows(&analysis).remove(0).status, is_green)
}

#[test]
fn placement_fields_are_refused_as_the_api_server_refuses_them() {
    for (around, item, is_refused) in PLACEMENT_FIELDS {
        let text = on_a_node(1, &around.replace("IT", item));
        let refusals = errors(&text).iter().filter(|error| error.contains("would refuse the Deployment")).count();
        assert_eq!(refusals, usize::from(*is_refused), "{text}");
    }
}

#[test]
fn a_manifest_that_cannot_be_applied_does_not_fit() {
    let wrong_selector = on_a_node(1, "").replacen("app: web", "app: other", 1);
    let too_large = wrong_selector.replace("cpu: 1", "cpu: 9");
    for text in [wrong_selector, too_large, on_a_node(3, &POD_TERM.replace("IT", "{labelSelector: {}}"))] {
        assert_eq!(verdicts(&text), ("Refused".into(), "Refused".into(), false), "{text}");
        let question = Question { panel: Some(PanelKind::Rollouts), ..Question::default() };
        let Some(Panel::Rollouts(view)) = podcalc_view::panel(&analysis(&text), &question, None) else { panic!() };
        assert_eq!(view.sections[0].tone, Tone::Bad, "{text}");
        assert!(view.sections[0].lead.text.to_string().ends_with("the API server refuses the manifest."), "{text}");
    }
}

#[test]
fn a_manifest_that_cannot_be_applied_leaves_its_live_object_as_it_is() {
    let running = live(&workload("web", 2, ""), 2) + &node("a", "z", "cpu: 8, memory: 16Gi");
    let other_selector = workload("web", 3, "").replace("app: web", "app: other");
    for manifest in [workload("web", 3, "tolerations: [{value: a}]"), other_selector] {
        let text = running.clone() + &manifest;
        let report = analysis(&text).report();
        let web = report.workloads.iter().find(|workload| workload.update.is_some()).unwrap();
        assert!(!web.update.as_ref().unwrap().completes && !web.rollout.as_ref().unwrap().completes, "{text}");
        assert_eq!(report.totals.pods, 2, "{text}");
        assert_eq!(errors(&text).len(), 1, "{text}");
    }
}

#[test]
fn a_patch_may_mend_a_placement_field_and_need_not_repeat_a_whole_spread_constraint() {
    let patch = |fields: &str| {
        format!(
            "---\n{{apiVersion: apps/v1, kind: Deployment, metadata: {{name: web}}, spec: {{template: {{spec: {{{fields}}}}}}}}}\n"
        )
    };
    let broken = on_a_node(1, "tolerations: [{value: a}]");
    assert_eq!(errors(&(broken.clone() + &patch("nodeSelector: {}"))).len(), 1);
    assert_eq!(errors(&(broken + &patch("tolerations: [{key: a}]"))), [""; 0]);
    let constraint = "{maxSkew: 1, topologyKey: kubernetes.io/hostname, whenUnsatisfiable: DoNotSchedule}";
    let wider = patch(&SPREAD.replace("IT", "{maxSkew: 2, topologyKey: kubernetes.io/hostname}"));
    assert_eq!(errors(&wider.replace("topologySpread", "containers: [{name: a}], topologySpread")), [""; 0]);
    assert_eq!(errors(&on_a_node(1, &SPREAD.replace("IT", "{topologyKey: a, $patch: delete}"))), [""; 0]);
    assert_eq!(errors(&(on_a_node(1, &SPREAD.replace("IT", constraint)) + &wider)), [""; 0]);
}

#[test]
fn a_class_that_was_not_pasted_hides_no_refusal() {
    let limit_range = "---\n{apiVersion: v1, kind: LimitRange, metadata: {name: a}, \
        spec: {limits: [{type: Container, max: {memory: 128Mi}}]}}\n";
    for class in [HIGH, "runtimeClassName: kata"] {
        for (policy, words) in [
            (quota("requests.cpu: 100m"), "exceeded quota"),
            (quota("limits.cpu: 9"), "must specify limits.cpu"),
            (limit_range.into(), "maximum memory usage per Container"),
        ] {
            let text = on_a_node(1, class) + &policy;
            assert!(errors(&text).iter().any(|error| error.contains(words)), "{text}");
            assert_eq!(verdicts(&text), ("Refused".into(), "Refused".into(), false), "{text}");
        }
        assert_eq!(errors(&(on_a_node(5, class) + &quota("pods: 2"))), ["The quota allows 2 of the 5 pods of `web`."]);
        assert_eq!(errors(&(on_a_node(2, class) + &quota("pods: 9"))), [""; 0]);
    }
}

#[test]
fn workloads_that_wait_for_a_class_share_the_quota() {
    let text = on_a_node(2, HIGH) + &workload("other", 2, HIGH) + &quota("pods: 3");
    assert_eq!(errors(&text), ["The quota allows 1 of the 2 pods of `other`."]);
}

#[test]
fn a_daemon_set_that_waits_for_a_class_is_tried_against_the_quota_without_nodes() {
    let text = workload("agent", 1, HIGH).replace("Deployment", "DaemonSet").replace("replicas: 1,", "");
    assert!(errors(&(text.clone() + &quota("requests.cpu: 100m")))[0].contains("exceeded quota"));
    assert_eq!(errors(&(text + &quota("requests.cpu: 1"))), [""; 0]);
}

#[test]
fn the_nodes_of_a_running_cluster_are_not_taken_to_be_empty() {
    let text = on_a_node(1, "").replace("name: a,", "name: a, resourceVersion: '1',");
    assert_eq!(verdicts(&text), ("May fit".into(), "May fit".into(), false));
    assert!(analysis(&text).report().totals.complete);
    let running = live(&workload("dns", 1, ""), 1) + &live_pod("dns-1", "Deployment/dns", "a", &containers(""));
    assert_eq!(verdicts(&(text + &running)).0, "Fits");
}

#[test]
fn an_obstacle_that_podcalc_sees_and_does_not_check_takes_the_green_away() {
    let namespace =
        |metadata: &str| format!("---\n{{apiVersion: v1, kind: Namespace, metadata: {{name: default, {metadata}}}}}\n");
    let plain = on_a_node(1, "");
    for text in [
        on_a_node(1, "runtimeClassName: kata"),
        on_a_node(1, &format!("{HIGH}, runtimeClassName: kata")),
        on_a_node(1, "os: {name: windows}"),
        plain.replacen("name: web", "name: web, labels: {kueue.x-k8s.io/queue-name: a}", 1),
        plain.clone() + "---\n{apiVersion: quota.openshift.io/v1, kind: ClusterResourceQuota, metadata: {name: a}}\n",
        plain.clone() + &namespace("annotations: {openshift.io/node-selector: a=b}"),
        plain.clone() + &namespace("deletionTimestamp: '2026-01-01T00:00:00Z'"),
    ] {
        let (fit, _, is_green) = verdicts(&text);
        assert_eq!((fit.as_str(), is_green), ("May fit", false), "{text}");
    }
    let without_selector = plain + &namespace("annotations: {openshift.io/node-selector: ''}");
    assert_eq!(verdicts(&without_selector), ("Fits".into(), "Fits".into(), true));
}
