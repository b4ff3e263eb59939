//! Rollouts, played against the quotas and the nodes together.

use podcalc_core::Report;

use crate::{containers, deployment, live, live_pod, nodes, one_per_node, quota, report};

fn web(spec: &str, cpu: &str, placement: &str) -> String {
    deployment("web", spec, &format!("{}, {placement}", containers(&format!("requests: {{cpu: {cpu}}}"))))
}

fn completes(report: &Report) -> bool {
    report.workloads[0].rollout.as_ref().unwrap().completes
}

fn update(report: &Report) -> (bool, u64) {
    let update = report.workloads[0].update.as_ref().unwrap();
    (update.completes, update.updated)
}

fn stall(report: &Report) -> String {
    let finding = report.findings.iter().find(|finding| finding.rule == "rollout-stalls").unwrap();
    format!("{} {}", finding.message, finding.hint.as_ref().unwrap())
}

#[test]
fn anti_affinity_on_every_node_stalls_until_an_old_pod_may_go_or_a_node_is_added() {
    let spread =
        |spec: &str, node_count| report(&(web(spec, "1", &one_per_node("web")) + &nodes(node_count, "cpu: 8")));
    let stalled = spread("replicas: 3", 3);
    assert!(!completes(&stalled) && stall(&stalled).contains("Set `maxUnavailable: 1`"));
    assert!(completes(&spread("replicas: 3, strategy: {rollingUpdate: {maxUnavailable: 1}}", 3)));
    assert!(completes(&spread("replicas: 3", 4)));
}

#[test]
fn anti_affinity_within_one_revision_lets_new_pods_stand_beside_old_ones() {
    let by_revision = one_per_node("web").replace("topologyKey", "matchLabelKeys: [pod-template-hash], topologyKey");
    assert!(completes(&report(&(web("replicas: 3", "1", &by_revision) + &nodes(3, "cpu: 8")))));
}

#[test]
fn an_update_stalls_at_the_step_where_the_quota_runs_out() {
    // With one pod updated, 2 + 2 CPUs are held, and the next new pod would make 6.
    let text = live(&web("replicas: 3", "1", ""), 3) + &web("replicas: 3", "2", "") + &nodes(1, "cpu: 32");
    let stalled = report(&(text.clone() + &quota("requests.cpu: 5")));
    assert_eq!((update(&stalled), stalled.totals.requests.get("cpu")), ((false, 1), Some("4")));
    assert!(stall(&stalled).contains("Raise `requests.cpu` in the quota `team` to 7"), "{}", stall(&stalled));
    assert_eq!(update(&report(&(text + &quota("requests.cpu: 7")))), (true, 3));
}

#[test]
fn a_stateful_set_and_a_daemon_set_replace_their_pods_in_place() {
    for (kind, spec) in [("StatefulSet", "replicas: 2"), ("DaemonSet", "minReadySeconds: 1")] {
        let of = |cpu| web(spec, cpu, "").replace("Deployment", kind);
        let old = live(&of("1500m"), 2).replace("status: {", "status: {currentNumberScheduled: 2, ");
        let to = |cpu| update(&report(&(old.clone() + &of(cpu) + &nodes(2, "cpu: 2"))));
        assert_eq!([to("2"), to("3")], [(true, 2), (false, 0)], "{kind}");
    }
}

#[test]
fn a_live_rollout_past_its_deadline_is_stuck() {
    let condition = "conditions: [{type: Progressing, status: \"False\", reason: ProgressDeadlineExceeded}], ";
    let stuck = live(&web("replicas: 2", "1", ""), 2).replace("status: {", &format!("status: {{{condition}"));
    assert!(stall(&report(&stuck)).starts_with("The rollout of `web` is stuck"));
}

#[test]
fn a_key_that_a_manifest_adds_to_a_live_quota_counts_the_pods_that_run() {
    let live_quota = quota("requests.cpu: 8").replace("{name:", "{resourceVersion: \"1\", name:")
        + "status: {used: {requests.cpu: 3}}\n";
    let text = live(&web("replicas: 3", "1", ""), 3) + &live_quota;
    let capped = report(&(text.clone() + &quota("requests.cpu: 8, pods: 3")));
    assert_eq!((capped.quotas[0].used.get("pods"), capped.quotas[0].used.get("requests.cpu")), (Some("3"), Some("3")));
    assert!(!completes(&capped));
    assert!(stall(&report(&(text + &quota("limits.memory: 8Gi")))).contains("must specify limits.memory"));
}

#[test]
fn a_manifest_beside_only_its_live_pods_is_rolled_out_over_them() {
    let running =
        live_pod("web-7d9c6b5f44-bcdfg", "ReplicaSet/web-7d9c6b5f44", "n0", &containers("requests: {cpu: 500m}"));
    let to = |cpu| report(&(web("replicas: 1", cpu, "") + &running + &nodes(1, "cpu: 2")));
    assert!(completes(&to("1500m")));
    assert!(stall(&to("1600m")).starts_with("The rollout of `web` will stall at step 1"));
}
