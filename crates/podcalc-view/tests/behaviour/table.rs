//! The table of workloads, by top-level controller.

use podcalc_core::{Analyzer, Source};
use podcalc_view::{Id, Overview};

use crate::{containers, deployment, live, live_pod, pod};

fn overview(text: &str) -> Overview {
    podcalc_view::overview(&Analyzer::default().analyze(&[Source::new(text)], &Default::default()))
}

fn replica_set(hash: &str, replicas: u32) -> String {
    let owner = "ownerReferences: [{kind: Deployment, name: web, controller: true}], name:";
    let manifest = deployment(&format!("web-{hash}"), &format!("replicas: {replicas}"), &containers(""));
    live(&manifest.replace("Deployment", "ReplicaSet"), replicas).replacen(" name:", &format!(" {owner}"), 1)
}

fn live_web() -> String {
    let web_pod = |name| live_pod(name, "ReplicaSet/web-7d9c6b5f44", "n0", &containers(""));
    web_pod("web-7d9c6b5f44-bcdfg")
        + &web_pod("web-7d9c6b5f44-hjklm")
        + &live(&deployment("web", "replicas: 2", &containers("")), 2)
        + &replica_set("7d9c6b5f44", 2)
        + &replica_set("5f44b6c9d7", 0)
}

#[test]
fn pods_are_one_level_down_and_replica_sets_are_left_out() {
    let overview = overview(&(live_web() + &pod("cache", &containers(""))));
    let shown = |filter| {
        let groups = overview.groups(filter);
        groups.iter().map(|group| format!("{} {}", group.row.name, group.members.len())).collect::<Vec<_>>()
    };
    assert_eq!(shown(""), ["web 2", "cache 0"]);
    assert_eq!(shown("hjklm"), ["web 1"]);
    assert_eq!(shown("cache"), ["cache 0"]);
}

#[test]
fn a_position_counts_a_live_object_and_its_manifest_as_two() {
    let web = deployment("web", "replicas: 1", &containers(""));
    let overview = overview(&(live(&web, 1) + &pod("a", &containers("")) + &web + &pod("b", &containers(""))));
    let name_at = |position| Some(&*overview.rows[overview.workload_at_position(position)?.index()].name);
    assert_eq!([0, 1, 2, 3, 4].map(name_at), [Some("web"), Some("a"), Some("web"), Some("b"), None]);
}

#[test]
fn a_total_of_limits_says_when_some_pods_have_none() {
    let limited = pod("a", &containers("limits: {cpu: 1, memory: 1Gi}"));
    let note = overview(&(limited.clone() + &deployment("web", "replicas: 2", &containers("limits: {memory: 1Gi}"))))
        .limits_note;
    assert!(note.unwrap().starts_with("2 pods have no CPU limit, so "));
    assert_eq!(overview(&limited).limits_note, None);
}
