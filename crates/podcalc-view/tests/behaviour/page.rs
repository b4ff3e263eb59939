//! What the page alone asks for: its verdict, its files, and the workload that stays open.

use podcalc_core::{Analysis, Analyzer, Options};
use podcalc_view::files::{File, all_sources, line_number};
use podcalc_view::{Answer, Id, Question, Tone, WorkloadId, share};

use crate::{containers, deployment, nodes, pod, quota};

const SOUND: &str = "requests: {cpu: 1, memory: 1Gi}, limits: {memory: 1Gi}";
const ROOMY: &str = "cpu: 8, memory: 32Gi";

fn analysis(text: &str, files: &[File]) -> Analysis {
    Analyzer::default().analyze(&all_sources(text, files), &Options::default())
}

fn answer(text: &str, question: &Question) -> Answer {
    podcalc_view::answer(&analysis(text, &[]), question, None)
}

fn joined(parts: &[(&str, &str)]) -> (String, Vec<File>) {
    let file = |(name, text): &(&str, &str)| File {
        name: name.to_string(),
        lines: text.split('\n').count(),
        cluster: *name == "Cluster",
    };
    (parts.iter().map(|(_, text)| *text).collect::<Vec<_>>().join("\n---\n"), parts.iter().map(file).collect())
}

#[test]
fn the_all_clear_is_green_only_when_everything_was_checked() {
    let tone = |text: String| answer(&text, &Question::default()).overview.all_clear.map(|(_, tone)| tone);
    let web = pod("web", &containers(SOUND));
    assert_eq!(tone(web.clone() + &nodes(1, ROOMY)), Some(Tone::Good));
    assert_eq!(tone(web.clone()), Some(Tone::Plain));
    let gated = pod("web", &format!("schedulingGates: [{{name: a}}], {}", containers(SOUND)));
    assert_eq!(tone(gated + &nodes(1, ROOMY)), Some(Tone::Plain));
    assert_eq!(tone(web + &nodes(1, "cpu: 500m, memory: 32Gi")), None);
}

#[test]
fn the_open_workload_is_found_by_name_and_through_a_change_of_name() {
    let question = Question {
        workload: Some(WorkloadId::from_index(1)),
        workload_name: Some("Pod/default/b".into()),
        workload_count: 2,
        ..Question::default()
    };
    let open = |names: &[&str]| {
        let text: String = names.iter().map(|name| pod(name, &containers(SOUND))).collect();
        Some(answer(&text, &question).explanation?.name.text.to_string())
    };
    assert_eq!(open(&["new", "a", "b"]).as_deref(), Some("b"));
    assert_eq!(open(&["a", "bee"]).as_deref(), Some("bee"));
    assert_eq!(open(&["a", "c", "d"]), None);
}

#[test]
fn the_shares_of_a_summary_add_up_to_the_total() {
    let text: String =
        (1..10).map(|n| deployment(&format!("w{n}"), &format!("replicas: {n}"), &containers(SOUND))).collect();
    let summary = answer(&text, &Question::default()).summary.unwrap();
    let (_, cpu) = &summary.shares[0];
    let parts: Vec<_> = cpu.iter().map(|part| format!("{} {}", part.label, part.amount.text)).collect();
    assert_eq!(parts, ["w4 4", "w5 5", "w6 6", "w7 7", "w8 8", "w9 9", "others 6"]);
    assert_eq!(summary.request.cpu.text, "45");
}

#[test]
fn a_problem_names_its_file_and_its_own_line() {
    let (text, files) = joined(&[("Cluster", &nodes(1, ROOMY)), ("web.yaml", "# one\nlimits: {memory: 512m}")]);
    let location = &podcalc_view::overview(&analysis(&text, &files)).notices[0].location;
    assert_eq!(
        (location.file.as_deref(), location.file_index, line_number(location.as_line())),
        (Some("web.yaml"), 1, 2)
    );
}

#[test]
fn a_link_cleans_each_file_and_keeps_them_apart() {
    let secret = "apiVersion: v1\nkind: Secret\nmetadata: {name: db}\nstringData:\n  key: hunter2\n";
    let (text, files) = joined(&[
        ("Cluster", &(quota("pods: 5") + "---\n" + secret)),
        ("a.yaml", secret),
        ("b.yaml", &pod("web", &containers(SOUND))),
    ]);
    let shared = share::prepare_files(&text, &files, &Options::default(), false);
    assert!(!shared.text.contains("hunter2") && !shared.changes_result, "{}", shared.text);
    assert_eq!(analysis(&shared.text, &shared.files).report().workloads[0].location.file.as_deref(), Some("b.yaml"));
}
