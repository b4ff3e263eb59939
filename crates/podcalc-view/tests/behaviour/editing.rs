//! The editor's notes and outline, and the fix of a mistyped quantity.

use podcalc_core::{Analysis, Analyzer, Source};
use podcalc_view::Change;
use podcalc_view::editing::{notes, outline};
use serde_json::json;

use crate::{containers, node, options, pod};

const POD: &str = "\
apiVersion: v1
kind: Pod
metadata:
  name: web
spec:
  containers:
    - name: app
      resources:
        requests:
          cpu: 250m
        limits:
          cpu: 500m
";
const LIMIT_RANGE: &str = "---
{apiVersion: v1, kind: LimitRange, metadata: {name: d}, spec: {limits: [{type: Container, default: {memory: 1Gi}}]}}
";

fn analyze(text: &str) -> Analysis {
    Analyzer::default().analyze(&[Source::new(text)], &Default::default())
}

fn hints(analysis: &Analysis, lines: &[u32]) -> Vec<String> {
    notes(analysis, lines).into_iter().map(|note| format!("{} {}", note.line, note.hint)).collect()
}

#[test]
fn only_the_lines_that_were_asked_for_get_notes() {
    let analysis = analyze(&format!("{POD}{LIMIT_RANGE}"));
    assert_eq!(hints(&analysis, &[12]), ["12 cpu.max 50000 100000"]);
    assert_eq!(hints(&analysis, &[8]), ["8 LimitRange adds requests memory 1 GiB; limits memory 1 GiB"]);
    // A default is no amount of the LimitRange's own.
    assert_eq!(hints(&analysis, &[1, 2, 14]), [""; 0]);
}

#[test]
fn a_hint_follows_the_cgroup_version() {
    let analysis = Analyzer::default().analyze(&[Source::new(POD)], &options(json!({"cgroup": "v1"})));
    assert_eq!(hints(&analysis, &[10, 12]), ["10 cpu.shares 256", "12 cpu.cfs_quota_us 50000"]);
}

#[test]
fn a_workload_fits_only_if_it_has_a_node() {
    let with_node = |cpu| hints(&analyze(&format!("{POD}---\n{}", node("n", "a", cpu))), &[4]);
    assert_eq!(with_node("cpu: 1, memory: 1Gi"), ["4 Burstable · Fits"]);
    assert_eq!(with_node("cpu: 100m, memory: 1Gi"), ["4 Burstable · Pending"]);
    assert_eq!(hints(&analyze(POD), &[4]), ["4 Burstable · Admitted"]);
}

#[test]
fn the_outline_has_each_object_once_in_the_order_of_the_text() {
    let service = "---\n{apiVersion: v1, kind: Service, metadata: {name: s, namespace: shop}}\n";
    let text = format!("{POD}---\n{}{LIMIT_RANGE}{service}", node("n", "a", "cpu: 1"));
    let entries: Vec<_> =
        outline(&analyze(&text)).iter().map(|entry| format!("{} {}", entry.kind, entry.name)).collect();
    assert_eq!(entries, ["Pod web", "Node n", "LimitRange d", "Service shop/s"]);
}

#[test]
fn a_mistyped_quantity_has_a_fix_for_each_likely_spelling() {
    let written = |text: &str| {
        let analysis = analyze(text);
        let mut written = Vec::new();
        for (request, title) in podcalc_view::notices(&analysis, 0).remove(0).fixes {
            let Some(Change::Edits(edits)) = podcalc_view::fix(&analysis, request) else { panic!("{title}") };
            written.push(format!("{title}: {}", edits[0].text));
        }
        written
    };
    assert_eq!(written(&pod("a", &containers("limits: {memory: 2GB}"))), ["Write 2Gi: 2Gi", "Write 2G: 2G"]);
    assert_eq!(written(r#"{"limits": {"cpu": "2 cores"}}"#), [r#"Write 2: "2""#]);
    assert_eq!(written("limits: {cpu: lots}"), [""; 0]);
    assert_eq!(written("limits: {memory: 2$UNIT}"), [""; 0]);
}
