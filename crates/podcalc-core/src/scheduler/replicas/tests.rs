//! The heaps and the packed nodes place every pod where scoring every node would.

use fastrand::Rng;
use serde_json::{Value, json};

use crate::ids::{Id, WorkloadId};
use crate::release::Release;
use crate::scheduler::{PlacedBy, PodsOnNode, Snapshot};
use crate::{Analyzer, Options, Source};

const KEYS: [&str; 4] = ["kubernetes.io/hostname", "topology.kubernetes.io/zone", "rack", "serial"];

fn node(rng: &mut Rng, index: usize) -> Value {
    // Now and then two nodes share a hostname, or one lacks a label.
    let values = [index - usize::from(index > 0 && rng.u8(..12) == 0), rng.usize(..3), rng.usize(..8), index];
    let labels = KEYS.iter().zip(values).filter(|_| rng.u8(..12) > 0);
    let labels: Value = labels.map(|(key, value)| (key.to_string(), format!("v{value}"))).collect();
    let taints = Vec::from_iter((rng.u8(..4) == 0).then(|| json!({"key": "soft", "effect": "PreferNoSchedule"})));
    let images = Vec::from_iter(rng.bool().then(|| json!({"names": ["app:1"], "sizeBytes": 900 << 20})));
    json!({"apiVersion": "v1", "kind": "Node", "metadata": {"name": format!("n{index:02}"), "labels": labels},
        "spec": {"taints": taints},
        "status": {"images": images, "allocatable": {"cpu": rng.u8(2..5), "memory": format!("{}Gi", rng.u8(4..6)), "pods": 30}}})
}

fn workload(rng: &mut Rng, index: usize) -> Value {
    let selector = |index: usize| json!({"matchLabels": {"app": format!("w{index}")}});
    let term = |rng: &mut Rng| {
        let other = if rng.bool() { index } else { rng.usize(..6) };
        json!({"topologyKey": KEYS[rng.usize(..4)], "labelSelector": selector(other)})
    };
    let requests = json!({"cpu": format!("{}m", rng.u32(1..6) * 50), "memory": format!("{}Mi", rng.u32(1..6) * 100)});
    let mut spec = json!({"containers": [{"name": "app", "image": "app:1", "resources": {"requests": requests}}]});
    for kind in ["podAffinity", "podAntiAffinity"] {
        if rng.u8(..6) == 0 {
            spec["affinity"][kind]["requiredDuringSchedulingIgnoredDuringExecution"] = json!([term(rng)]);
        }
        if rng.u8(..3) == 0 {
            spec["affinity"][kind]["preferredDuringSchedulingIgnoredDuringExecution"] =
                json!([{"weight": rng.u8(1..100), "podAffinityTerm": term(rng)}]);
        }
    }
    if rng.u8(..3) == 0 {
        spec["affinity"]["nodeAffinity"]["preferredDuringSchedulingIgnoredDuringExecution"] = json!([{"weight": 5,
            "preference": {"matchExpressions": [{"key": "rack", "operator": "In", "values": ["v1", "v2"]}]}}]);
    }
    let mut spread = Vec::new();
    for key in KEYS {
        if rng.u8(..4) == 0 {
            spread.push(json!({"topologyKey": key, "maxSkew": rng.u8(1..4), "labelSelector": selector(index),
                "whenUnsatisfiable": if rng.bool() { "DoNotSchedule" } else { "ScheduleAnyway" }}));
        }
    }
    spec["topologySpreadConstraints"] = spread.into();
    if rng.u8(..3) == 0 {
        // A Job is not spread, so one can take over the heaps of another.
        let tolerations = Vec::from_iter((rng.u8(..4) == 0).then(|| json!({"operator": "Exists"})));
        let app = json!({"name": "app", "image": "app:1", "resources": {"requests": {"cpu": 0.1 * f64::from(rng.u8(4..8) / 7 + 1)}}});
        return json!({"apiVersion": "batch/v1", "kind": "Job", "metadata": {"name": format!("w{index}")}, "spec": {
            "parallelism": rng.u8(1..9), "template": {"metadata": {"labels": selector(index)["matchLabels"]},
            "spec": {"containers": [app], "tolerations": tolerations}}}});
    }
    json!({"apiVersion": "apps/v1", "kind": "Deployment", "metadata": {"name": format!("w{index}")}, "spec": {
        "replicas": rng.u8(1..30), "selector": selector(index),
        "template": {"metadata": {"labels": selector(index)["matchLabels"]}, "spec": spec}}})
}

fn pods_by_node(snapshot: &Snapshot) -> Vec<String> {
    snapshot.iter().map(|info| format!("{:?}", info.pods())).collect()
}

/// Returns how many pods were placed.
fn assert_agrees_with_scoring_every_node(objects: Vec<Value>, options: &Options, seed: u64) -> usize {
    let text = json!({"kind": "List", "items": objects}).to_string();
    let facts = Analyzer::default().analyze(&[Source::new(&text)], options).facts;
    let scheduler = facts.scheduler();
    let mut snapshot = facts.placement.before.clone();
    let mut unplaced: Vec<u64> = facts.pods().iter().map(|pod| pod.own_pods()).collect();
    let (mut placed, mut placed_before_round) = (0, None);
    while placed_before_round != Some(placed) {
        placed_before_round = Some(placed);
        for index in WorkloadId::all(unplaced.len()) {
            while unplaced[index] > 0 {
                let tied = scheduler.schedule_pod(index, &snapshot).best();
                let Some(best) = tied.into_iter().min_by_key(|node| facts.nodes[*node].name()) else { break };
                snapshot.add_pod(best, PodsOnNode { pod: index, count: 1, placed_by: PlacedBy::Placed }, scheduler);
                unplaced[index] -= 1;
                placed += 1;
            }
        }
    }
    assert_eq!(pods_by_node(&facts.placement.after), pods_by_node(&snapshot), "seed {seed}");
    placed
}

#[test]
fn heaps_agree_with_scoring_every_node() {
    let mut placed = 0;
    for seed in 0..120 {
        let rng = &mut Rng::with_seed(seed);
        let mut objects: Vec<_> = (0..rng.usize(1..16)).map(|index| node(rng, index)).collect();
        objects.extend((0..6).map(|index| workload(rng, index)));
        placed += assert_agrees_with_scoring_every_node(objects, &Options::default(), seed);
    }
    assert!(placed > 5000, "only {placed} pods were placed");
}

#[test]
fn heaps_that_keep_only_their_best_nodes_agree_with_scoring_every_node() {
    let mut placed = 0;
    for seed in 0..40 {
        let rng = &mut Rng::with_seed(seed);
        let mut objects: Vec<_> = (0..60).map(|index| node(rng, index)).collect();
        for index in 0..12 {
            let mut few = workload(rng, index);
            if let Some(replicas) = few["spec"].get_mut("replicas") {
                *replicas = rng.u8(1..5).into();
            }
            objects.push(few);
        }
        placed += assert_agrees_with_scoring_every_node(objects, &Options::default(), seed);
    }
    assert!(placed > 1000, "only {placed} pods were placed");
}

/// Mostly an odd amount below `most`. Now and then it is zero, or too large to be packed.
fn amount(rng: &mut Rng, most: u64, unit: &str) -> String {
    match rng.u8(..90) {
        0 | 1 => "0".into(),
        2 => "5P".into(),
        _ => format!("{}{unit}", rng.u64(most / 8..most)),
    }
}

/// Its name does not follow its place in the list, so that a tie shows which of the two decides.
fn plain_node(rng: &mut Rng, index: usize) -> Value {
    let (cpu, memory) =
        if rng.bool() { ("4".into(), "8Gi".into()) } else { (amount(rng, 9000, "m"), amount(rng, 16 << 30, "")) };
    json!({"apiVersion": "v1", "kind": "Node", "metadata": {"name": format!("{}{index}", rng.lowercase())},
        "spec": {"unschedulable": rng.u8(..40) == 0},
        "status": {"allocatable": {"cpu": cpu, "memory": memory, "pods": rng.u8(2..12), "example.com/gpu": rng.u8(..3)}}})
}

fn lone_pod(rng: &mut Rng, index: usize) -> Value {
    let amounts = [
        ("cpu", amount(rng, 1500, "m"), 90),
        ("memory", amount(rng, 3 << 30, ""), 90),
        ("example.com/gpu", "1".into(), 5),
    ];
    let limits: Value = amounts
        .into_iter()
        .filter(|(.., percent)| rng.u8(..100) < *percent)
        .map(|(name, amount, _)| (name, amount))
        .collect();
    json!({"apiVersion": "v1", "kind": "Pod", "metadata": {"name": format!("p{index:02}")},
        "spec": {"containers": [{"name": "app", "image": "app:1", "resources": {"limits": limits}}]}})
}

fn scheduler_configuration(rng: &mut Rng) -> Value {
    let resources = json!([{"name": "cpu", "weight": rng.u8(1..3)}, {"name": "memory", "weight": rng.u8(1..3)}]);
    let strategy = json!({"type": if rng.bool() { "LeastAllocated" } else { "MostAllocated" }, "resources": resources});
    json!({"apiVersion": "kubescheduler.config.k8s.io/v1", "kind": "KubeSchedulerConfiguration", "profiles": [{
        "plugins": {"score": {"enabled": [{"name": "NodeResourcesBalancedAllocation", "weight": rng.u8(1..4)}]}},
        "pluginConfig": [{"name": "NodeResourcesFit", "args": {"scoringStrategy": strategy}}]}]})
}

#[test]
fn packed_nodes_agree_with_scoring_every_node() {
    let mut placed = 0;
    for seed in 0..200 {
        let rng = &mut Rng::with_seed(seed);
        let mut objects: Vec<_> = (0..rng.usize(1..12)).map(|index| plain_node(rng, index)).collect();
        objects.extend((0..40).map(|index| lone_pod(rng, index)));
        objects.extend((rng.u8(..3) == 0).then(|| scheduler_configuration(rng)));
        let options = Options { kubernetes: rng.choice(Vec::from_iter(Release::all())), ..Options::default() };
        placed += assert_agrees_with_scoring_every_node(objects, &options, seed);
    }
    assert!(placed > 4000, "only {placed} pods were placed");
}
