//! The smallest change, once it is made in the text, gives the pods the nodes that it promised.

use fastrand::Rng;
use podcalc_core::facts::Advice;
use podcalc_view::{FixRequest, Id, Tone, WorkloadId};
use serde_json::{Value, json};

use crate::fixes::{apply, readable};
use crate::{analysis, for_seeds, pick, styles};

fn resources(rng: &mut Rng) -> Value {
    let (cpu, memory) = (rng.u32(1..12) * 250, rng.u32(1..12) * 300);
    let amounts = |times: u32| json!({"cpu": format!("{}m", cpu * times), "memory": format!("{}Mi", memory * times)});
    let both = json!({"requests": amounts(1), "limits": amounts(2)});
    pick(rng, &[json!({"requests": amounts(1)}), json!({"limits": amounts(1)}), both, json!({})])
}

fn container(rng: &mut Rng, name: &str) -> Value {
    json!({"name": name, "image": "app", "resources": resources(rng)})
}

fn pod_spec(rng: &mut Rng, name: &str) -> Value {
    let containers: Vec<_> = ["app", "logs"][..rng.usize(1..3)].iter().map(|name| container(rng, name)).collect();
    let mut spec = json!({"containers": containers});
    if rng.u8(..3) == 0 {
        spec["initContainers"] = json!([container(rng, "proxy"), container(rng, "migrate")]);
        spec["initContainers"][0]["restartPolicy"] = json!("Always");
    }
    if rng.bool() {
        spec["tolerations"] = pick(rng, &[json!([]), json!(null), json!([{"key": "other", "operator": "Exists"}])]);
    }
    match rng.u8(..8) {
        0 => spec["nodeSelector"] = json!({"zone": pick(rng, &["east", "eats"])}),
        1 => spec["runtimeClassName"] = json!("sandbox"),
        2 => spec["resources"] = json!({"requests": {"cpu": "6"}}),
        3 | 4 => {
            spec["topologySpreadConstraints"] = json!([{"maxSkew": 1, "topologyKey": "zone",
                "whenUnsatisfiable": "DoNotSchedule", "labelSelector": {"matchLabels": {"app": name}}}]);
        }
        _ => {}
    }
    spec
}

fn workload(rng: &mut Rng, name: &str) -> Value {
    let (kind, labels) = (pick(rng, &["Deployment", "Deployment", "StatefulSet", "DaemonSet"]), json!({"app": name}));
    let mut workload = json!({"apiVersion": "apps/v1", "kind": kind, "metadata": {"name": name}, "spec": {
        "selector": {"matchLabels": labels}, "template": {"metadata": {"labels": labels}, "spec": pod_spec(rng, name)},
    }});
    if kind != "DaemonSet" {
        workload["spec"]["replicas"] = json!(rng.u8(1..5));
    }
    workload
}

fn node(rng: &mut Rng, index: u8) -> Value {
    let taints = match rng.u8(..8) {
        0 => json!([{"key": "team", "value": "data", "effect": "NoSchedule"}, {"key": "spot", "effect": "NoExecute"}]),
        1 => json!([{"key": "spot", "effect": "NoSchedule"}]),
        2 => json!([{"key": "node.kubernetes.io/unreachable", "effect": "NoSchedule"}]),
        _ => json!([]),
    };
    json!({"apiVersion": "v1", "kind": "Node",
        "metadata": {"name": format!("n{index}"), "labels": {"zone": pick(rng, &["east", "west"])}},
        "spec": {"unschedulable": rng.u8(..9) == 0, "taints": taints},
        "status": {"allocatable": {"cpu": rng.u8(2..9), "memory": format!("{}Ki", rng.u32(2_000_000..12_000_000))}}})
}

fn documents(rng: &mut Rng) -> Vec<Value> {
    let mut documents = vec![json!({"apiVersion": "node.k8s.io/v1", "kind": "RuntimeClass",
        "metadata": {"name": "sandbox"}, "handler": "kata", "overhead": {"podFixed": {"cpu": "250m"}}})];
    let limits = [
        json!({"type": "Container", "min": {"cpu": "250m"}, "default": {"cpu": "6", "memory": "8Gi"}}),
        json!({"type": "Container", "maxLimitRequestRatio": {"cpu": "2"}}),
        json!({"type": "Pod", "min": {"cpu": "1"}}),
    ];
    if rng.bool() {
        documents.push(json!({"apiVersion": "v1", "kind": "LimitRange", "metadata": {"name": "bounds"},
            "spec": {"limits": [pick(rng, &limits)]}}));
    }
    documents.extend((0..rng.u8(1..4)).map(|index| node(rng, index)));
    documents.extend(["web", "jobs"][..rng.usize(1..3)].iter().map(|name| workload(rng, name)));
    documents
}

#[test]
fn the_smallest_change_makes_the_pod_fit() {
    let mut offered = Vec::new();
    for_seeds(1200, |rng| {
        let documents = documents(rng);
        let text = styles::write(rng, &documents);
        let before = analysis(&text);
        for workload in WorkloadId::all(before.facts().pods().len()) {
            let Some(smallest) = Advice::of(before.facts(), workload).smallest_change else { continue };
            let fixed = apply(&text, podcalc_view::fix(&before, FixRequest::Fit(workload)));
            let story = format!("{:?}\n{text}\nbecame\n{fixed}", smallest.change);
            assert!(readable(&fixed, &text).workloads[workload.index()].admission.admitted, "{story}");
            assert_eq!(fixed.matches("kubernetes.io").count(), text.matches("kubernetes.io").count(), "{story}");

            let after = analysis(&fixed);
            let [old, new] = [&before, &after].map(|analysis| analysis.facts().placement_counts[workload]);
            assert!(new.placed > old.placed, "{story}");
            if old.pending > 0 {
                assert!(new.pending <= smallest.still_pending, "{story}");
            }
            let fit = |analysis| podcalc_view::explain(analysis, workload, None).unwrap().fit;
            assert_eq!(fit(&after).tone == Tone::Good, new.pending == 0, "{story}");
            offered.push(fit(&before).outlook.last().unwrap().text.to_string());
        }
    });
    let kinds = ["CPU request", "memory request", "CPU limit", "`migrate`", "as a whole", "LimitRange's", "its limit"];
    for kind in
        kinds.into_iter().chain(["tolerate", "select", "maxSkew", "no pod stays Pending", "would still be Pending"])
    {
        assert!(offered.iter().any(|words| words.contains(kind)), "none of {} changes had {kind:?}", offered.len());
    }
}
