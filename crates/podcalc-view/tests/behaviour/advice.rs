//! The Fit answer: its verdict on all the replicas, the room on each node, and what it advises.

use podcalc_core::{Analyzer, Source};
use podcalc_view::{Fit, Id, Panel, PanelKind, Question, Tone, WorkloadId};

use crate::{containers, deployment, node, pod, quota};

const FOUR_CPUS: &str = "cpu: 4, memory: 16Gi";
const ANTI_AFFINITY: &str = "affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: \
    [{topologyKey: kubernetes.io/hostname, labelSelector: {matchLabels: {app: web}}}]}}";

/// Of the first workload.
fn fit(documents: &[String]) -> Fit {
    let analysis = Analyzer::default().analyze(&[Source::new(&documents.concat())], &Default::default());
    assert!(!analysis.report().has_errors(), "{:?}", analysis.report().diagnostics);
    podcalc_view::explain(&analysis, WorkloadId::from_index(0), None).unwrap().fit
}

fn card(fit: &Fit) -> (&str, Tone) {
    (&fit.verdict, fit.tone)
}

fn outlook(fit: &Fit) -> Vec<String> {
    fit.outlook.iter().map(|phrase| phrase.text.to_string()).collect()
}

fn cpu(amount: &str) -> String {
    containers(&format!("requests: {{cpu: {amount}}}"))
}

fn node_with(spec: &str) -> String {
    format!("{}spec: {{{spec}}}\n", node("a", "east", FOUR_CPUS))
}

fn three_nodes() -> String {
    [node("a", "east", FOUR_CPUS), node("b", "east", FOUR_CPUS), node("c", "west", FOUR_CPUS)].concat()
}

#[test]
fn the_change_names_the_container_and_its_own_amount() {
    let two = "containers: [{name: logs, image: logs, resources: {requests: {cpu: 1}}},\n  \
        {name: app, image: app, resources: {requests: {cpu: 3500m}}}]";
    let fit = fit(&[pod("web", two), node_with("")]);
    let change = "The smallest change that makes the pod fit is to lower the CPU request of container `app` from \
        `3500m` to `3` (line 6). It then fits on `a`.";
    assert_eq!(
        outlook(&fit),
        ["A Pending pod needs a node like `a`, but with 4500m of CPU free. Add such a node.", change]
    );
    assert!(fit.fix.is_some());
}

#[test]
fn no_change_is_offered_that_a_limit_range_would_refuse() {
    let range = "---\napiVersion: v1\nkind: LimitRange\nmetadata: {name: big}\n\
        spec: {limits: [{type: Pod, min: {cpu: 5}}]}\n";
    let fit = fit(&[pod("web", &cpu("6")), node_with(""), range.into()]);
    assert_eq!(outlook(&fit), ["A Pending pod needs a node like `a`, but with 6 CPUs free. Add such a node."]);
    assert_eq!(fit.fix, None);
}

#[test]
fn a_temporary_state_is_ended_and_not_tolerated() {
    let taint = |key: &str| format!("taints: [{{key: node.kubernetes.io/{key}, effect: NoSchedule}}]");
    for (spec, step) in [
        (format!("unschedulable: true, {}", taint("unschedulable")), "uncordon it"),
        (taint("not-ready"), "wait until it is ready"),
        (taint("unreachable"), "bring it back online"),
        (taint("memory-pressure"), "wait until its memory pressure ends"),
    ] {
        let fit = fit(&[pod("web", &cpu("1")), node_with(&spec)]);
        assert_eq!((card(&fit), &*fit.nodes[0].verdict), (("Pending", Tone::Bad), "Blocked now"));
        assert_eq!(outlook(&fit), [format!("`a` has room for this pod. To use that node, {step}.")]);
    }
    assert_eq!(fit(&[pod("web", &cpu("5")), node_with("unschedulable: true")]).verdict, "Never fits");
}

#[test]
fn a_pod_keeps_its_gpus_and_stays_off_the_control_plane() {
    let gpus = pod("train", &containers("limits: {nvidia.com/gpu: 2}"));
    for allocatable in [FOUR_CPUS, "cpu: 4, nvidia.com/gpu: 1"] {
        let advice = outlook(&fit(&[gpus.clone(), node("a", "east", allocatable)]));
        assert_eq!(advice, ["A Pending pod needs a node like `a`, but with 2 nvidia.com/gpu free. Add such a node."]);
    }
    let control_plane = node_with("taints: [{key: node-role.kubernetes.io/control-plane, effect: NoSchedule}]");
    assert_eq!(fit(&[pod("web", &cpu("1")), control_plane]).fix, None);
}

#[test]
fn a_workload_is_not_green_while_a_replica_has_no_node() {
    let crowded = fit(&[deployment("web", "replicas: 6", &cpu("2100m")), three_nodes()]);
    assert_eq!(card(&crowded), ("3 of 6 placed", Tone::Bad));
    assert!(outlook(&crowded)[1].ends_with("from `2100m` to `2` (line 5). After that, no pod stays Pending."));

    let out_of_quota = fit(&[deployment("web", "replicas: 3", &cpu("1")), three_nodes(), quota("pods: 2")]);
    assert_eq!(card(&out_of_quota), ("2 of 3 placed", Tone::Bad));
}

#[test]
fn a_live_controller_whose_pods_all_run_is_not_pending() {
    let live = deployment("web", "replicas: 1", &cpu("3")).replace("{name: web}", "{name: web, resourceVersion: '1'}");
    let owner = "ownerReferences: [{apiVersion: apps/v1, kind: StatefulSet, name: web, controller: true}]";
    let running = pod(&format!("web-0, resourceVersion: '1', {owner}"), &format!("nodeName: a, {}", cpu("3")));
    let fit = fit(&[live.replace("Deployment", "StatefulSet"), running, node_with("")]);
    assert_eq!(card(&fit), ("1 of 1 placed", Tone::Good));
    assert!(fit.outlook.is_empty(), "{:?}", fit.outlook);
}

#[test]
fn an_unchecked_constraint_is_not_green() {
    let claim = "volumes: [{name: data, persistentVolumeClaim: {claimName: data}}]";
    for constraint in [claim, "schedulingGates: [{name: wait}]", "schedulerName: volcano"] {
        let fit = fit(&[pod("web", &format!("{constraint}, {}", cpu("1"))), node_with("")]);
        assert_eq!((card(&fit), fit.nodes[0].tone), (("May fit", Tone::Caution), Tone::Caution), "{constraint}");
    }
}

#[test]
fn room_respects_every_constraint() {
    let room = |spec: String, nodes: String| {
        fit(&[deployment("web", "replicas: 3", &spec), nodes]).nodes[0].reasons[0].text.to_string()
    };
    let small = cpu("500m");
    assert_eq!(room(small.clone(), three_nodes()), "The node has room for 8 of these pods, then CPU runs out.");
    assert_eq!(
        room(format!("{ANTI_AFFINITY}, {small}"), three_nodes()),
        "The node has room for 1 of these pods, then the pod's anti-affinity allows no more on this node."
    );
    let port = small.replace("image: app", "image: app, ports: [{containerPort: 80, hostPort: 80}]");
    assert_eq!(room(port, three_nodes()), "The node has room for 1 of these pods, then host port 80 is taken.");

    let spread = format!(
        "{small}, topologySpreadConstraints: [{{maxSkew: 2, topologyKey: topology.kubernetes.io/zone, \
        whenUnsatisfiable: DoNotSchedule, labelSelector: {{matchLabels: {{app: web}}}}}}]"
    );
    assert!(room(spread.clone(), three_nodes()).starts_with("The node has room for 2 of these pods, then `maxSkew`"));
    assert_eq!(room(spread, node_with("")), "The node has room for 8 of these pods, then CPU runs out.");
}

#[test]
fn no_view_is_green_about_a_pod_that_the_api_server_refuses() {
    let over_quota = pod("a", &containers("requests: {cpu: 2}"));
    let invalid_and_too_large = pod("b", &containers("requests: {cpu: 9}, limits: {cpu: 8}"));
    for (pods, quota_tone) in [
        (over_quota.clone(), Tone::Bad),
        (invalid_and_too_large.clone(), Tone::Plain),
        (over_quota + &invalid_and_too_large, Tone::Bad),
    ] {
        let text = [pods, quota("requests.cpu: 1"), node("n1", "a", FOUR_CPUS)].concat();
        let analysis = Analyzer::default().analyze(&[Source::new(&text)], &Default::default());
        let answer = |panel| podcalc_view::answer(&analysis, &Question { panel, ..Question::default() }, None);

        let fit = podcalc_view::explain(&analysis, WorkloadId::from_index(0), None).unwrap().fit;
        assert_eq!(card(&fit), ("Refused", Tone::Bad));
        assert!(fit.summary.to_string().starts_with("The API server refuses this pod"));
        let Some(Panel::Cluster(cluster)) = answer(Some(PanelKind::Cluster)).panel else { panic!("no nodes") };
        assert!(cluster.headline.starts_with("No pod runs.") && cluster.tone == Tone::Plain, "{}", cluster.headline);
        let Some(Panel::Quota(quotas)) = answer(Some(PanelKind::Quota)).panel else { panic!("no quotas") };
        assert_eq!(quotas.quotas[0].tone, quota_tone);
        assert!(answer(None).summary.is_none_or(|summary| summary.fit == "All refused"));
    }
}
