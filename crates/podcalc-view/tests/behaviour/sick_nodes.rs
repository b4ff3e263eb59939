//! A live cluster whose pods stand on nodes that are closed, down or gone is never all clear.

use podcalc_core::{Analysis, Analyzer, Source};
use podcalc_view::Tone;
use podcalc_view::compare::{Comparison, Sides};

use crate::{containers, deployment, live, live_pod, node};

const RESOURCES: &str = "requests: {cpu: 1, memory: 1Gi}, limits: {memory: 1Gi}";
const UNREACHABLE: &str = "taints: [{key: node.kubernetes.io/unreachable, effect: NoExecute}]";

fn analysis(text: &str) -> Analysis {
    Analyzer::default().analyze(&[Source::new(text)], &Default::default())
}

fn node_with(name: &str, spec: &str) -> String {
    node(name, "a", "cpu: 8, memory: 16Gi, pods: 110") + &format!("spec: {{{spec}}}\n")
}

/// A Deployment whose four pods run on `n0`.
fn web(pod_spec: &str) -> String {
    let spec = format!("{}, {pod_spec}", containers(RESOURCES));
    let pod = |suffix| live_pod(&format!("web-7d9c6b5f44-{suffix}"), "ReplicaSet/web-7d9c6b5f44", "n0", &spec);
    live(&deployment("web", "replicas: 4", &spec), 4) + &["bbbbb", "ccccc", "ddddd", "fffff"].map(pod).concat()
}

fn statuses(text: &str) -> Vec<String> {
    podcalc_view::groups(&analysis(text)).into_iter().map(|group| group.row.status).collect()
}

fn messages_of(rule: &str, text: &str) -> Vec<String> {
    let notices = podcalc_view::overview(&analysis(text)).notices.into_iter();
    notices
        .filter(|it| it.rule.as_ref().is_some_and(|(name, _)| name == rule))
        .map(|it| it.message.to_string())
        .collect()
}

#[test]
fn an_old_pod_makes_no_room_on_a_node_that_takes_no_new_one() {
    let closed = [
        ("unschedulable: true", ""),
        ("taints: [{key: retired, effect: NoSchedule}]", ""),
        ("", "nodeSelector: {kubernetes.io/hostname: n1}"),
    ];
    for (node_spec, pod_spec) in closed {
        let alone = node_with("n0", node_spec) + &web(pod_spec);
        assert_eq!(statuses(&alone), ["Next rollout stalls"], "{alone}");
        assert_eq!(statuses(&(alone + &node_with("n1", ""))), ["Fits"]);
    }
}

#[test]
fn a_new_revision_cannot_stand_beside_the_old_one_on_a_closed_node() {
    let apart = "affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{labelSelector: \
        {matchLabels: {app: web}}, matchLabelKeys: [pod-template-hash], topologyKey: kubernetes.io/hostname}]}}";
    let spec = format!("{}, {apart}", containers(RESOURCES));
    let web = live(&deployment("web", "replicas: 1", &spec), 1)
        + &live_pod("web-7d9c6b5f44-bbbbb", "ReplicaSet/web-7d9c6b5f44", "n0", &containers(RESOURCES));
    assert_eq!(statuses(&(node_with("n0", "") + &web)), ["Fits"]);
    assert_eq!(statuses(&(node_with("n0", "unschedulable: true") + &web)), ["Next rollout stalls"]);
}

#[test]
fn a_node_that_is_down_evicts_the_pods_that_tolerate_it_only_for_a_time() {
    let evictions = |pod_spec: &str| messages_of("taint-evicts", &(node_with("n0", UNREACHABLE) + &web(pod_spec)));
    let later =
        "The taint `node.kubernetes.io/unreachable` evicts 4 pods from `n0`, after the time in `tolerationSeconds`.";
    assert_eq!(evictions(""), [later]);
    assert_eq!(evictions("tolerations: [{operator: Exists, effect: NoExecute, tolerationSeconds: 30}]"), [later]);
    assert!(evictions("tolerations: [{operator: Exists}]").is_empty());
}

#[test]
fn a_node_under_pressure_is_named_if_it_has_pods() {
    for (taint, resource) in [("memory", "memory"), ("disk", "disk space"), ("pid", "process IDs")] {
        let spec = format!("taints: [{{key: node.kubernetes.io/{taint}-pressure, effect: NoSchedule}}]");
        let text = node_with("n0", &spec) + &node_with("empty", &spec) + &node_with("n1", "") + &web("");
        let message = format!("The node `n0` is short of {resource}, so its pods may be evicted.");
        assert_eq!(messages_of("node-pressure", &text), [message]);
    }
}

#[test]
fn a_new_pod_that_the_kubelet_of_a_node_under_pressure_turns_away_only_may_fit() {
    const TOLERATES: &str = "tolerations: [{operator: Exists}], nodeSelector: {kubernetes.io/hostname: n0}";
    let input = |pressure: &str, resources: &str, pod_spec: &str| {
        let taints = format!("taints: [{{key: node.kubernetes.io/{pressure}-pressure, effect: NoSchedule}}]");
        let web = deployment("web", "replicas: 1", &format!("{}, {pod_spec}", containers(resources)));
        let elsewhere = deployment("other", "replicas: 1", &containers(RESOURCES));
        node_with("n0", &taints) + &node_with("n1", "") + &web + &elsewhere
    };
    assert_eq!(statuses(&input("disk", RESOURCES, TOLERATES)), ["May fit", "Fits"]);
    assert_eq!(statuses(&input("pid", RESOURCES, "nodeName: n0")), ["May fit", "Fits"]);
    for (pressure, resources, pod_spec, is_turned_away) in [
        ("disk", RESOURCES, "nodeName: n0, priorityClassName: system-node-critical", false),
        ("memory", RESOURCES, "nodeName: n0", false),
        ("memory", "", "nodeName: n0", true),
        ("memory", "", TOLERATES, false),
    ] {
        let text = input(pressure, resources, pod_spec);
        let analysis = analysis(&text);
        let facts = analysis.facts();
        assert_eq!(facts.unknowns.about_start(&facts.pods()[0]).is_some(), is_turned_away, "{text}");
    }
}

#[test]
fn pods_on_a_node_that_is_gone_keep_a_comparison_from_being_green() {
    let without = node_with("n1", "") + &web("");
    let (before, after) = (analysis(&(node_with("n0", "") + &without)), analysis(&without));
    assert_eq!(Comparison::new(&Sides::new(&before, &before)).verdict.tone, Tone::Good);

    let comparison = Comparison::new(&Sides::new(&before, &after));
    assert_eq!(comparison.verdict.tone, Tone::Plain);
    assert!(comparison.verdict.details[0].to_string().contains("the node n0, which is not in your YAML"));
    assert_eq!(comparison.objects[0].name, "n0", "the cause comes before its side effects");
    assert!(podcalc_view::overview(&after).all_clear.unwrap().0.contains("the node n0"));
}

#[test]
fn pending_pods_are_counted_among_all_replicas() {
    let text = node_with("n0", "") + &web("").replacen("replicas: 4", "replicas: 10", 1);
    assert_eq!(messages_of("pending", &text), ["2 of the 10 pods of `web` would stay Pending on these nodes."]);
}
