//! The table of workloads, by top-level controller.

use podcalc_core::report::Severity;
use podcalc_core::{Analysis, Analyzer, Source};
use podcalc_view::{Column, Overview, Question, TableSettings, Wanted};

use crate::{containers, deployment, live, live_pod, pod};

fn analysis(text: &str) -> Analysis {
    Analyzer::default().analyze(&[Source::new(text)], &Default::default())
}

fn overview(text: &str) -> Overview {
    podcalc_view::overview(&analysis(text))
}

/// Each group's name with its number of members, and how many groups match.
fn shown(text: &str, settings: TableSettings) -> (Vec<String>, usize) {
    let table = podcalc_view::table(&analysis(text), &settings, 0);
    (table.groups.iter().map(|group| format!("{} {}", group.row.name, group.members.len())).collect(), table.matching)
}

/// Each requests as many CPUs as its number.
fn numbered_pods(count: u32) -> String {
    (1..=count).map(|n| pod(&format!("pod-{n}"), &containers(&format!("requests: {{cpu: {n}}}")))).collect()
}

fn opened(text: &str, wanted: Wanted) -> Result<Option<String>, String> {
    let answer = podcalc_view::answer(&analysis(text), &Question { wanted: Some(wanted), ..Question::default() }, None);
    answer.opening_error.map_or(Ok(answer.open_workload.and_then(|open| open.shortest_name)), Err)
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
    let text = live_web() + &pod("cache", &containers(""));
    let filtered = |filter: &str| shown(&text, TableSettings { filter: filter.into(), ..Default::default() }).0;
    assert_eq!(filtered(" "), ["cache 0", "web 2"]);
    assert_eq!(filtered("hjklm"), ["web 1"]);
    assert_eq!(filtered("default/cache"), ["cache 0"]);
    assert_eq!(overview(&text).summary, "Read 2 workloads, 2 pods and 2 other objects.");
    assert_eq!((overview(&text).workloads, overview(&text).groups), (6, 2));
}

#[test]
fn the_whole_table_is_sorted_before_it_is_cut() {
    let by_cpu = |reversed| {
        shown(&numbered_pods(60), TableSettings { sort: Column::CpuRequest, reversed, ..Default::default() })
    };
    assert_eq!(by_cpu(false), ((41..=60).rev().map(|n| format!("pod-{n} 0")).collect(), 60));
    assert_eq!(by_cpu(true), ((1..=20).map(|n| format!("pod-{n} 0")).collect(), 60));
}

#[test]
fn a_table_is_shown_whole_up_to_a_page_and_a_longer_one_grows_when_asked() {
    let rows =
        |pods, more| podcalc_view::table(&analysis(&numbered_pods(pods)), &Default::default(), more).groups.len();
    assert_eq!([rows(50, 0), rows(51, 0), rows(51, 50), rows(80, 50)], [50, 20, 51, 70]);
}

#[test]
fn names_are_sorted_by_the_value_of_their_numbers() {
    let names = ["web-10", "web-2", "api", "web-02a", "web", "web-1-b", "web-1-a"];
    let text = names.map(|name| pod(name, &containers(""))).concat();
    let (rows, _) = shown(&text, TableSettings { sort: Column::Name, ..Default::default() });
    assert_eq!(
        rows,
        ["api", "web", "web-1-a", "web-1-b", "web-2", "web-02a", "web-10"].map(|name| format!("{name} 0"))
    );
}

#[test]
fn many_suggestions_are_all_counted_and_more_are_listed_when_asked() {
    let analysis = analysis(
        &(0..60)
            .map(|n| deployment(&format!("app-{n}"), "replicas: 2", &containers("limits: {cpu: 1, memory: 1Gi}")))
            .collect::<String>(),
    );
    let listed = |wants_more_suggestions| {
        let overview =
            podcalc_view::answer(&analysis, &Question { wants_more_suggestions, ..Question::default() }, None).overview;
        assert_eq!(overview.notices.len() + overview.omitted, overview.suggestions);
        overview.notices.iter().filter(|notice| !notice.fixes.is_empty()).count()
    };
    assert!(listed(false) <= 20);
    assert_eq!(listed(true), 60);
}

#[test]
fn what_is_refused_comes_before_what_is_pending_and_that_before_what_fits() {
    let node = "---\n{apiVersion: v1, kind: Node, metadata: {name: n0}, status: {capacity: {cpu: 4, pods: 9}}}\n";
    let pods = [("fits", 1), ("pending", 9), ("refused", -1)]
        .map(|(name, cpu)| pod(name, &containers(&format!("requests: {{cpu: {cpu}}}"))));
    let (rows, _) = shown(&(pods.concat() + node), TableSettings::default());
    assert_eq!(rows, ["refused 0", "pending 0", "fits 0"]);
}

#[test]
fn a_wanted_name_may_be_short_or_full() {
    let text = deployment("web", "replicas: 1", &containers("")) + &pod("web", &containers(""));
    let named = |name: &str| opened(&text, Wanted::Named(name.into()));
    assert_eq!(named("web"), Ok(Some("web".into())));
    assert_eq!(named("default/web"), Ok(Some("web".into())));
    assert_eq!(named("pod/default/web"), Ok(Some("Pod/default/web".into())));
    assert_eq!(named("éb"), Err("The text has no workload named éb.".into()));
}

#[test]
fn a_position_counts_a_live_object_and_its_manifest_as_two() {
    let web = deployment("web", "replicas: 1", &containers(""));
    let text = live(&web, 1) + &pod("a", &containers("")) + &web + &pod("b", &containers(""));
    let names =
        [0, 1, 2, 3, 4].map(|position| opened(&text, Wanted::AtPosition(position)).unwrap().unwrap_or_default());
    assert_eq!(names, ["web", "a", "web", "b", ""]);
}

#[test]
fn a_total_of_limits_says_when_some_pods_have_none() {
    let limited = pod("a", &containers("limits: {cpu: 1, memory: 1Gi}"));
    let note = overview(&(limited.clone() + &deployment("web", "replicas: 2", &containers("limits: {memory: 1Gi}"))))
        .limits_note;
    assert!(note.unwrap().starts_with("2 pods have no CPU limit, so "));
    assert_eq!(overview(&limited).limits_note, None);
}

#[test]
fn what_is_said_of_a_manifest_comes_before_what_is_said_of_a_live_cluster() {
    let cluster: String =
        (0..60).map(|n| live(&deployment(&format!("app-{n}"), "replicas: 2", &containers("")), 2)).collect();
    let overview = overview(&(cluster.clone() + &pod("mine", &containers(""))));
    let last_line_of_cluster = cluster.lines().count() as u32;
    let first_suggestion = overview.notices.iter().find(|notice| notice.severity == Severity::Info).unwrap();
    assert!(first_suggestion.location.line > last_line_of_cluster, "{first_suggestion:?}");
    let listed = overview.notices.iter().filter(|notice| notice.severity == Severity::Info).count();
    assert_eq!((listed, listed + overview.omitted), (100, overview.suggestions));
}
