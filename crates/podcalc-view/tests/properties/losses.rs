//! Losing part of the input changes no figure in silence, and gives no green verdict that the whole would not.

use std::collections::BTreeSet;

use fastrand::Rng;
use podcalc_core::Analysis;
use podcalc_core::report::Severity;
use podcalc_core::stages::ids::{Id, WorkloadId};
use podcalc_view::{Panel, PanelKind, Question, Tone};
use serde::Serialize;
use serde_json::{Value, json};

use crate::{analysis, for_seeds, pick};

fn objects(rng: &mut Rng) -> Vec<Value> {
    let mut objects = vec![
        json!({"apiVersion": "v1", "kind": "ResourceQuota", "metadata": {"name": "team"},
            "spec": {"hard": {"requests.cpu": rng.u8(4..30)}}}),
        json!({"apiVersion": "node.k8s.io/v1", "kind": "RuntimeClass", "metadata": {"name": "kata"},
            "handler": "kata", "overhead": {"podFixed": {"cpu": 1}}}),
    ];
    for index in 0..2 {
        let taints = json!([{"key": pick(rng, &["gpu", "spot"]), "effect": "NoSchedule"}]);
        objects.push(json!({"apiVersion": "v1", "kind": "Node",
            "metadata": {"name": format!("n{index}"), "labels": {"disk": pick(rng, &["ssd", "hdd"])}},
            "spec": {"taints": taints}, "status": {"allocatable": {"cpu": rng.u8(4..20), "memory": "8Gi"}}}));
        let labels = json!({"app": format!("web{index}")});
        let container = |name, cpu| json!({"name": name, "image": "a", "resources": {"requests": {"cpu": cpu}}});
        objects.push(json!({"apiVersion": "apps/v1", "kind": "Deployment", "metadata": {"name": labels["app"]},
            "spec": {"replicas": rng.u8(1..4), "selector": {"matchLabels": labels},
                "strategy": {"rollingUpdate": {"maxSurge": rng.u8(1..4), "maxUnavailable": 0}},
                "template": {"metadata": {"labels": labels}, "spec": {
                    "containers": [container("app", 1)], "initContainers": [container("init", rng.u8(1..4))],
                    "nodeSelector": {"disk": "ssd"}, "runtimeClassName": "kata",
                    "tolerations": [{"key": "spot", "operator": "Exists"}]}}}}));
    }
    rng.shuffle(&mut objects);
    objects
}

fn figures(analysis: &Analysis) -> Value {
    let report = analysis.report();
    let workloads: Vec<_> =
        report.workloads.iter().map(|it| json!([it.name, it.requests, it.placement, it.fit, it.rollout])).collect();
    json!([workloads, report.totals, report.nodes.len(), report.quotas.len()])
}

fn green_verdicts(analysis: &Analysis) -> BTreeSet<String> {
    let overview = podcalc_view::overview(analysis);
    let mut verdicts: Vec<(String, Tone)> = overview.all_clear.into_iter().collect();
    for (workload, row) in WorkloadId::enumerate(podcalc_view::rows(analysis)) {
        verdicts.push((format!("the status of {}", row.name), row.tone));
        let fit = podcalc_view::explain(analysis, workload, None).unwrap().fit;
        verdicts.push((format!("the fit of {}", row.name), fit.tone));
        verdicts.extend(fit.nodes.iter().map(|node| (format!("{} on {}", row.name, node.name.text), node.tone)));
    }
    for kind in [PanelKind::Quota, PanelKind::Cluster, PanelKind::Rollouts] {
        match podcalc_view::panel(analysis, &Question { panel: Some(kind), ..Question::default() }, None).unwrap() {
            Panel::Quota(view) => {
                verdicts.extend(view.quotas.iter().map(|quota| ("the quota".into(), quota.tone)));
                verdicts.extend(view.workloads.iter().map(|row| (format!("the pace of {}", row.name.text), row.tone)));
            }
            Panel::Cluster(view) if !overview.node_names.is_empty() => verdicts.push(("the nodes".into(), view.tone)),
            Panel::Rollouts(view) => verdicts.extend(view.sections.iter().map(|it| (it.title.to_string(), it.tone))),
            _ => {}
        }
    }
    verdicts.into_iter().filter(|(_, tone)| *tone == Tone::Good).map(|(what, _)| what).collect()
}

/// Returns how many verdicts of the whole input are green.
fn check(whole: &str, damaged: &str) -> usize {
    let (before, after) = (analysis(whole), analysis(damaged));
    assert_eq!(before.report().diagnostics.len(), 0, "{whole}");
    let is_told = after.report().diagnostics.iter().any(|diagnostic| diagnostic.severity > Severity::Info);
    assert!(is_told || figures(&before) == figures(&after), "{damaged}");
    let (green_before, green_after) = (green_verdicts(&before), green_verdicts(&after));
    assert!(green_after.is_subset(&green_before), "{green_after:?} for\n{damaged}");
    green_before.len()
}

fn as_kubectl_prints(rng: &mut Rng, objects: &[Value]) -> String {
    let list = json!({"apiVersion": "v1", "items": objects, "kind": "List", "metadata": {"resourceVersion": ""}});
    if rng.bool() {
        return serde_yaml::to_string(&list).unwrap();
    }
    let mut json = Vec::new();
    let formatter = serde_json::ser::PrettyFormatter::with_indent(b"    ");
    list.serialize(&mut serde_json::Serializer::with_formatter(&mut json, formatter)).unwrap();
    String::from_utf8(json).unwrap() + "\n"
}

#[test]
fn a_dump_that_is_cut_is_never_taken_for_the_whole() {
    let mut green = 0;
    for_seeds(120, |rng| {
        let objects = objects(rng);
        let whole = as_kubectl_prints(rng, &objects);
        let mut at = rng.usize(60..whole.len() - 80);
        if rng.bool() {
            at = whole[..at].rfind('\n').unwrap() + 1;
        }
        let damaged = if rng.bool() { &whole[..at] } else { &whole[at..] };
        green += check(&whole, damaged);
        let link = podcalc_view::share::prepare(damaged, &Default::default(), false);
        assert_eq!(figures(&analysis(&link.text)), figures(&analysis(damaged)), "{damaged}\n{}", link.text);
    });
    assert!(green > 50, "{green}");
}

/// The JSON pointer of each mapping.
fn mappings(value: &Value, path: String, found: &mut Vec<String>) {
    for (index, item) in value.as_array().into_iter().flatten().enumerate() {
        mappings(item, format!("{path}/{index}"), found);
    }
    if let Some(entries) = value.as_object() {
        for (key, child) in entries {
            mappings(child, format!("{path}/{key}"), found);
        }
        found.push(path);
    }
}

#[test]
fn a_field_at_the_wrong_depth_is_never_dropped_in_silence() {
    const MOVED: &str = "replicas selector strategy rollingUpdate maxSurge maxUnavailable template spec containers \
        initContainers resources requests nodeSelector runtimeClassName tolerations hard overhead podFixed taints \
        allocatable labels";
    let mut green = 0;
    for_seeds(600, |rng| {
        let mut objects = objects(rng);
        let write = |objects: &[Value]| objects.iter().map(|object| format!("{object}\n---\n")).collect::<String>();
        let whole = write(&objects);
        let (mut places, mut fields) = (Vec::new(), Vec::new());
        mappings(&objects[0], String::new(), &mut places);
        for place in &places {
            let keys = MOVED.split(' ').filter(|key| objects[0].pointer(place).unwrap().get(key).is_some());
            fields.extend(keys.map(|key| (place, key)));
        }
        let (from, key) = pick(rng, &fields);
        let value = objects[0].pointer_mut(from).unwrap().as_object_mut().unwrap().remove(key).unwrap();
        let to = pick(rng, &places);
        // These moves give another valid manifest: a label, a pod's own resources, or the labels of the controller.
        let is_label = value.is_string() && ["abels", "nodeSelector"].iter().any(|map| to.ends_with(map));
        let is_valid = (key == "resources" && to == "/spec/template/spec") || (key == "labels" && to == "/metadata");
        let Some(target) = objects[0].pointer_mut(&to).filter(|target| target.get(key).is_none()) else { return };
        target[key] = value;
        if !is_label && !is_valid {
            green += check(&whole, &write(&objects));
        }
    });
    assert!(green > 200, "{green}");
}
