//! Throttling, contention, eviction, the OOM killer and right-sizing, against figures worked by hand.

use podcalc_core::report::Simulations;
use serde_json::{Value, json};

use crate::{containers, deployment, node, pod, report, report_with, top};

const NODE: &str = "---\napiVersion: v1\nkind: Node\nmetadata: {name: a}\nstatus: {capacity: {cpu: 4, memory: 16Gi}}\n";

fn under(text: &str, load: Value) -> Simulations {
    report_with(text, json!({"scenario": {"load": load}})).load.unwrap()
}

fn requesting(name: &str, memory: &str, more: &str) -> String {
    pod(name, &format!("{}, {more}", containers(&format!("requests: {{memory: {memory}}}"))))
}

#[test]
fn nothing_is_simulated_unasked() {
    assert_eq!(report(&(pod("web", &containers("limits: {cpu: 1}")) + NODE)).load, None);
}

#[test]
fn a_quota_stalls_a_request_until_the_next_period() {
    for (limit, threads, work, expected) in [
        ("500m", 4, 200, (312.5, 50.0, 262.5, 1050.0, 3)),
        ("100m", 1, 25, (205.0, 25.0, 180.0, 180.0, 2)),
        ("1", 1, 500, (500.0, 500.0, 0.0, 0.0, 0)),
        ("2", 4, 200, (50.0, 50.0, 0.0, 0.0, 0)),
    ] {
        let text = pod("web", &containers(&format!("limits: {{cpu: {limit}}}")));
        let it = &under(&text, json!({"threads": threads, "workMs": work})).throttling[0];
        let found = (it.latency_ms, it.unlimited_latency_ms, it.stall_ms, it.counted_ms, it.throttled_periods);
        assert_eq!(found, expected, "{limit}");
    }
}

#[test]
fn a_saturated_node_is_split_tier_by_tier() {
    let text = pod("guaranteed", &containers("limits: {cpu: 1, memory: 1Gi}"))
        + &pod("small", &containers("requests: {cpu: 500m}"))
        + &pod("large", &containers("requests: {cpu: 1}"))
        + &pod("none", &containers(""))
        + NODE;
    let load = under(&text, json!({}));
    let cores = |name: &str| {
        let cpu = &load.nodes[0].contention.iter().find(|it| it.workload == format!("default/{name}")).unwrap().cpu;
        cpu.strip_suffix('m').map_or_else(|| cpu.parse().unwrap(), |milli| milli.parse::<f64>().unwrap() / 1000.0)
    };
    assert_eq!(["guaranteed", "small", "large", "none"].map(cores), [1.0, 1.0, 1.95, 0.05]);
}

#[test]
fn eviction_goes_by_excess_then_priority_then_bytes() {
    let class = "---\napiVersion: scheduling.k8s.io/v1\nkind: PriorityClass\nmetadata: {name: high}\nvalue: 1000\n";
    let pods = [
        ("a", "100Mi", ""),
        ("b", "4000Mi", ""),
        ("c", "0", ""),
        ("d", "0", "priorityClassName: high"),
        ("e", "1024Mi", ""),
    ];
    let usage = top([("a", 1, 300), ("b", 1, 4400), ("c", 1, 50), ("d", 1, 900), ("e", 1, 900)]);
    let text = pods.map(|(name, memory, more)| requesting(name, memory, more)).concat() + class + NODE + &usage;
    assert_eq!(report(&text).nodes[0].eviction_order, ["b", "a", "c", "d", "e"].map(|name| format!("default/{name}")));
}

#[test]
fn critical_pods_are_never_evicted() {
    let text = requesting("dns", "10Mi", "priorityClassName: system-cluster-critical") + &requesting("web", "1Gi", "");
    assert_eq!(
        report(&(text + NODE + &top([("dns", 1, 900), ("web", 1, 10)]))).nodes[0].eviction_order,
        ["default/web"]
    );
}

#[test]
fn a_burstable_container_over_its_request_outscores_best_effort() {
    let text = pod("idle", &containers(""))
        + &requesting("cache", "2Gi", "")
        + NODE
        + &top([("idle", 1, 100), ("cache", 1, 3072)]);
    let load = report(&text).load.unwrap();
    let order: Vec<_> = load.nodes[0].oom_order.iter().map(|it| (&*it.pod, it.badness)).collect();
    assert_eq!(order, [("default/cache", 4456182), ("default/idle", 4219600)]);
}

#[test]
fn usage_past_a_limit_is_named() {
    let text = pod("web", &containers("limits: {memory: 100Mi, ephemeral-storage: 1Gi}"));
    let over = |memory: u32, storage: u32| {
        let load = under(&text, json!({"usage": {"default/web/app": {"memoryMib": memory, "storageMib": storage}}}));
        load.over_limit.into_iter().filter(|it| it.container.is_some()).map(|it| it.resource).collect::<Vec<_>>()
    };
    assert_eq!(over(101, 1), ["memory"]);
    assert_eq!(over(1, 1025), ["ephemeral-storage"]);
    assert!(over(99, 1024).is_empty());
}

#[test]
fn pods_burst_together_until_allocatable_is_used() {
    let burst = |limit: &str| {
        let resources = containers(&format!("requests: {{memory: 1Gi}}, limits: {{memory: {limit}}}"));
        let text = deployment("web", "replicas: 4", &resources) + &node("a", "z", "cpu: 4, memory: 8Gi");
        under(&text, json!({})).nodes[0].burst_percent
    };
    assert_eq!([burst("5Gi"), burst("1536Mi")], [Some(25), None]);
}

#[test]
fn right_sizing_follows_usage_and_leaves_memory_headroom() {
    let text = deployment("web", "replicas: 3", &containers("requests: {cpu: 1, memory: 1Gi}, limits: {memory: 2Gi}"));
    let load = under(&text, json!({"usage": {"default/web/app": {"millicores": 200, "memoryMib": 500}}}));
    let (sized, freed) = (&load.right_sizing[0].result.containers[0], &load.right_sizing[0].freed);
    let amounts =
        [sized.requests.get("cpu"), sized.requests.get("memory"), sized.limits.get("memory"), freed.get("cpu")];
    assert_eq!(amounts, ["200m", "500Mi", "600Mi", "2400m"].map(Some));
}

#[test]
fn pod_metrics_say_what_top_says() {
    let metrics = "---\napiVersion: metrics.k8s.io/v1beta1\nkind: PodMetrics\nmetadata: {name: web}\n\
        containers: [{name: app, usage: {cpu: 250000000n, memory: 307200Ki}}]\n";
    let by_container = "---\nPOD  NAME  CPU(cores)  MEMORY(bytes)\nweb  app  250m  300Mi\n";
    let load = |usage: &str| report(&(requesting("web", "1Gi", "") + NODE + usage)).load.unwrap();
    assert_eq!(load(metrics), load(&top([("web", 250, 300)])));
    assert_eq!(load(metrics), load(by_container));
}
