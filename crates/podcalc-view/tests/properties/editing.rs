//! What an `Analyzer` remembers never shows in its answers.

use fastrand::Rng;
use podcalc_core::facts::{Keeps, Reader};
use podcalc_core::{Analyzer, Options, Source};
use serde_json::{Value, json};

use crate::{fixes, for_seeds, pick, placement, styles};

fn document(rng: &mut Rng) -> Value {
    let object = |kind: &str, rest: Value| {
        let mut object = json!({"kind": kind, "metadata": {"name": "a"}});
        object.as_object_mut().unwrap().extend(rest.as_object().unwrap().clone());
        object
    };
    let amounts = json!({"cpu": rng.u8(1..4), "memory": format!("{}Gi", rng.u8(1..4))});
    match rng.u8(..9) {
        0 => object("LimitRange", json!({"spec": {"limits": [{"type": "Container", "default": amounts}]}})),
        1 => object("RuntimeClass", json!({"handler": "a", "overhead": {"podFixed": amounts}})),
        2 => object("PriorityClass", json!({"value": rng.u8(..), "globalDefault": true})),
        3 => json!({"kind": "KubeletConfiguration", "cpuCFSQuota": rng.bool()}),
        4 => object("Pod", json!({"spec": {"runtimeClassName": "a", "containers": [{"name": "a", "image": "a"}]}})),
        5 => placement::Cluster::random(rng).documents().remove(0),
        _ => fixes::manifests(rng).remove(0),
    }
}

#[test]
fn an_edited_input_gets_the_report_of_a_fresh_one() {
    for_seeds(40, |rng| {
        let (mut analyzer, mut texts, mut options) = (Analyzer::default(), Vec::<String>::new(), Options::default());
        for _ in 0..20 {
            let (at, new) = (rng.usize(..=texts.len()), [document(rng)]);
            match rng.u8(..8) {
                0 if at < texts.len() => drop(texts.remove(at)),
                1 if at < texts.len() => texts.push(texts[at].clone()),
                2 | 3 if at < texts.len() => texts[at] = styles::write(rng, &new),
                4 => {
                    let choices = [
                        json!({}),
                        json!({"kubernetes": "1.31"}),
                        json!({"namespace": "x"}),
                        json!({"ignore": ["missing-requests"]}),
                    ];
                    options = serde_json::from_value(pick(rng, &choices)).unwrap();
                }
                _ => texts.insert(at, styles::write(rng, &new)),
            }
            let text = texts.join("---\n");
            assert_eq!(
                analyzer.analyze(&[Source::new(&text)], &options).report(),
                podcalc_core::analyze(&text, &options),
                "{text}"
            );
        }
    });
}

#[test]
fn several_sources_get_the_report_of_fresh_ones_whichever_of_them_changes() {
    for_seeds(20, |rng| {
        let mut analyzer = Analyzer::default();
        let (mut of_revisions, mut revisions) = (Analyzer::default(), Vec::new());
        let cluster = placement::Cluster::random(rng).documents();
        let mut texts = vec![styles::write(rng, &cluster), String::new()];
        for _ in 0..15 {
            let (at, new) = (rng.usize(..texts.len()), [document(rng)]);
            match rng.u8(..8) {
                0 => texts.push(texts[at].clone()),
                1 => rng.shuffle(&mut texts),
                // These two keep the length: inside a document, and between two.
                2 => texts[at] = texts[at].replacen('1', "2", 1),
                3 => texts[at] = texts[at].replacen("---\n", "#--\n", 1),
                4 => texts[at] = texts[at].chars().take(rng.usize(..=texts[at].len())).collect(),
                5 => texts[at].insert_str(0, "# A remark moves every line.\n"),
                _ => texts[at] += &format!("\n---\n{}", styles::write(rng, &new)),
            }
            let names: Vec<_> = (0..texts.len()).map(|index| format!("{index}.yaml")).collect();
            let sources: Vec<_> = names.iter().zip(&texts).map(|(name, text)| Source::named(name, text)).collect();
            let mut options = Options::default();
            options.namespace = (rng.u8(..6) == 0).then(|| "x".into());

            let reused = analyzer.analyze(&sources, &options);
            let mut with_revision = sources.clone();
            if rng.u8(..8) > 0 {
                let revision = revisions.iter().position(|text| *text == texts[0]).unwrap_or_else(|| {
                    revisions.push(texts[0].clone());
                    revisions.len() - 1
                });
                with_revision[0] = sources[0].with_revision(revision as u64);
            }
            let on_base = of_revisions.analyze(&with_revision, &options);
            assert_eq!(on_base.report(), reused.report(), "{texts:?}");
            assert_eq!(podcalc_view::overview(&on_base), podcalc_view::overview(&reused), "{texts:?}");

            let fresh = Analyzer::default().analyze(&sources, &options);
            assert_eq!(reused.report(), fresh.report(), "{texts:?}");
            assert_eq!(podcalc_view::overview(&reused), podcalc_view::overview(&fresh), "{texts:?}");
            assert_eq!(podcalc_view::rows(&reused), podcalc_view::rows(&fresh), "{texts:?}");
            let reading =
                Reader::new(Keeps { for_next_reading: false, for_fixes: false }).read(&sources, &[], &options);
            assert_eq!(reading.analyze(&mut Analyzer::default(), &options).report(), fresh.report());
        }
    });
}

/// Each pair is an edit of one of the fields that the counts of pods follow from, or of one that they do not.
const EDITS: [(&str, &str); 12] = [
    ("cpu: 1", "cpu: 2"),
    ("replicas: 3", "replicas: 5"),
    ("status: {replicas: 2}", "status: {replicas: 1}"),
    ("{name: web, ", "{name: api, "),
    ("namespace: a", "namespace: b"),
    ("kind: Deployment\n", "kind: StatefulSet\n"),
    ("name: web-5f44b6c9d7}", "name: other}"),
    ("phase: Running", "phase: Succeeded"),
    ("phase: Running", "phase: Pending"),
    ("uid: x", "deletionTimestamp: x"),
    ("resourceVersion: '1'", "generation: 1"),
    ("disk: ssd", "disk: hdd"),
];

#[test]
fn the_counts_of_pods_follow_each_edit() {
    let spec = "{containers: [{name: a, image: a, resources: {requests: {cpu: 1}}}], nodeSelector: {disk: ssd}}";
    let template =
        format!("selector: {{matchLabels: {{a: a}}}}, template: {{metadata: {{labels: {{a: a}}}}, spec: {spec}}}");
    let stored = "namespace: a, uid: x, resourceVersion: '1'";
    let documents = [
        "kind: Node\nmetadata: {name: n0, labels: {disk: ssd}}\nstatus: {allocatable: {cpu: 5, memory: 9Gi, pods: 9}}"
            .into(),
        format!(
            "kind: Deployment\nmetadata: {{name: web, {stored}}}\nspec: {{replicas: 3, {template}}}\nstatus: {{replicas: 2}}"
        ),
        format!("kind: Deployment\nmetadata: {{name: web, namespace: a}}\nspec: {{{template}}}"),
        format!("kind: DaemonSet\nmetadata: {{name: logs, {stored}}}\nspec: {{{template}}}"),
        format!(
            "kind: Pod\nmetadata: {{name: p, {stored}, ownerReferences: [{{kind: ReplicaSet, name: web-5f44b6c9d7}}]}}\n\
            spec: {spec}\nstatus: {{phase: Running}}"
        ),
    ];
    for_seeds(10, |rng| {
        let (mut analyzer, mut texts) = (Analyzer::default(), documents.clone());
        for _ in 0..100 {
            let (at, (one, other)) = (rng.usize(..texts.len()), EDITS[rng.usize(..EDITS.len())]);
            texts[at] =
                if texts[at].contains(one) { texts[at].replace(one, other) } else { texts[at].replace(other, one) };
            let (text, options) = (texts.join("\n---\n"), Options::default());
            let reused = analyzer.analyze(&[Source::new(&text)], &options);
            assert_eq!(reused.report(), podcalc_core::analyze(&text, &options), "{text}");
        }
    });
}
