//! What the cluster reported leads, and outranks what podcalc predicts.

use podcalc_core::report::Severity;
use podcalc_core::{Analyzer, Options, Source};
use podcalc_view::{Answer, LoadTopic, Panel, PanelKind, Question, Tone};

use super::*;

const PENDING: &str = include_str!("../../../../web/examples/symptom.yaml");
const KILLED: &str = "apiVersion: v1\nkind: Pod\nmetadata: {name: db-0, resourceVersion: \"1\"}\n\
    spec: {nodeName: a, containers: [{name: app, image: a, resources: {requests: {memory: 1Gi}, limits: {memory: 1Gi}}}]}\n\
    status: {containerStatuses: [{name: app, restartCount: 14, lastState: {terminated: {reason: OOMKilled}}}]}\n";
const NO_CPU: &str = "0/3 nodes are available: 3 Insufficient cpu.";

fn rows(text: &str) -> Vec<podcalc_view::Row> {
    podcalc_view::rows(&Analyzer::default().analyze(&[Source::new(text)], &Default::default()))
}

fn answer(text: &str, panel: Option<PanelKind>) -> Answer {
    let analysis = Analyzer::default().analyze(&[Source::new(text)], &Options::default());
    podcalc_view::answer(&analysis, &Question { panel, ..Question::default() }, None)
}

fn headline(text: &str) -> String {
    answer(text, None).overview.notices[0].message.to_string()
}

fn reported(text: &str) -> Vec<Severity> {
    answer(text, None).overview.notices.iter().filter(|it| it.is_reported).map(|it| it.severity).collect()
}

#[test]
fn one_line_is_explained_whatever_wraps_it() {
    for (line, words) in [
        (NO_CPU, "3 nodes had too little CPU left"),
        (
            "No nodes are available that match all of the predicates: Insufficient memory (4).",
            "4 nodes had too little memory",
        ),
        (
            "0/2 nodes are available: 2 node(s) had taint {a: b}, \nthat the pod didn't tolerate.",
            "not tolerate (`a=b`).",
        ),
        ("0/2 nodes are available: 2 moon was full.", "`moon was full`"),
        (
            r#"Error: failed: pods \"a\" is forbidden: exceeded quota: q, requested: cpu=6, used: cpu=15500m, limited: cpu=20","code":403"#,
            "refused `a`: it is 1500m short of `cpu`",
        ),
        (
            "pods \"a\" is forbidden: maximum memory usage per Container is 1Gi, but limit is 3Gi",
            "2 GiB over the maximum",
        ),
        ("[1.5] Out of memory: Killed process 7 (java) anon-rss:1024kB", "the whole node ran out"),
        ("nr_periods 200\nnr_throttled 50\nthrottled_time 5000000000", "25% of the periods"),
        ("low 0\nhigh 0\nmax 9\noom 1\noom_kill 1", "at its own limit"),
        ("Last State:  Terminated\n  Reason:  Error\n  Exit Code:  137", "not proof"),
    ] {
        assert!(headline(line).contains(words), "{line}: {}", headline(line));
        assert_eq!(answer(line, None).reported.len(), 1, "{line}");
    }
}

#[test]
fn a_killed_container_is_never_cleared_or_given_less_memory() {
    let text = format!("{KILLED}---\n{}", top([("db-0", 10, 100)]));
    let sections = |topic| match answer(&text, Some(PanelKind::Load(topic))).panel {
        Some(Panel::Load(_, view)) => view.sections,
        _ => panic!("no load view"),
    };
    assert_eq!(sections(LoadTopic::Memory)[1].tone, Tone::Bad);
    assert_eq!(sections(LoadTopic::RightSize)[0].table[2].join(" ").matches("1 GiB").count(), 2);
    assert!(!sections(LoadTopic::RightSize)[0].table[2].join(" ").contains("120 MiB"));
}

#[test]
fn sick_pods_come_first() {
    let table = answer(&format!("{}---\n{KILLED}", pod("well", &containers(""))), None).table.unwrap();
    assert_eq!(table.groups[0].row.status, "OOMKilled");
}

#[test]
fn the_schedulers_word_outranks_a_node_with_room() {
    let node = "apiVersion: v1\nkind: Node\nmetadata: {name: a, labels: {pool: general}}\nstatus: {capacity: {cpu: \
    8, memory: 32Gi}}";
    let answer = answer(&format!("{PENDING}---\n{node}"), None);
    assert_eq!(answer.explanation.unwrap().fit.verdict, "Reported Pending");
    assert_eq!(rows(&format!("{PENDING}---\n{node}"))[0].status, "Pending, though podcalc finds room");
}

#[test]
fn an_event_of_a_pod_that_now_runs_is_history() {
    let event = format!("9m   Warning   FailedScheduling   pod/web-0   {NO_CPU}\n");
    assert_eq!(reported(&event), [Severity::Error]);
    assert_eq!(reported(&format!("{event}web-0   1/1   Running   0   9m\n")), [Severity::Info]);
    assert_eq!(reported(&format!("{event}1m   Normal   Scheduled   pod/web-0   Assigned\n")), [Severity::Info]);
    assert_eq!(reported(&format!("{event}2h   Normal   Scheduled   pod/web-0   Assigned\n")), [Severity::Error]);
}

#[test]
fn thousands_of_events_of_one_workload_are_one_finding() {
    let events: String =
        (0..3000).map(|at| format!("9m Warning FailedScheduling pod/web-{} {NO_CPU}\n", at % 30)).collect();
    assert_eq!(reported(&events).len(), 1);
    assert!(headline(&events).ends_with("29 more pods."));
}

#[test]
fn a_row_of_pods_is_no_workload_and_no_all_clear() {
    let table = "NAME   READY   STATUS   RESTARTS   AGE\nother-0   1/1   Running   0   9m\n";
    let overview = answer(&format!("{table}---\nlimits: {{cpu: 1, memory: 1Gi}}"), None).overview;
    assert_eq!((overview.workloads, overview.all_clear), (1, None));
}

#[test]
fn a_link_keeps_the_message_and_nothing_around_it() {
    let refusal = "pods \"a\" is forbidden: exceeded quota: q, requested: pods=1, used: pods=4, limited: pods=4";
    let event = format!(
        "apiVersion: events.k8s.io/v1\nkind: Event\nregarding: {{kind: Job, name: a}}\nreason: FailedCreate\nnote: \
        '{refusal}'\n"
    );
    for text in [PENDING, KILLED, &event, &format!("Error: token hunter2: {refusal}\n")] {
        let shared = podcalc_view::share::prepare(text, &Options::default(), false);
        assert!(!shared.changes_result && !shared.text.contains("hunter2"), "{}", shared.text);
        assert_eq!(reported(&shared.text), [Severity::Error]);
    }
}

#[test]
fn a_message_without_a_name_leaves_no_workload_sure_to_fit() {
    let node = "{apiVersion: v1, kind: Node, metadata: {name: a}, status: {allocatable: {cpu: 4, memory: 8Gi}}}\n";
    let pod = |name| {
        let container = "{name: app, image: a, resources: {limits: {cpu: 1, memory: 1Gi}}}";
        format!("---\n{{apiVersion: v1, kind: Pod, metadata: {{name: {name}}}, spec: {{containers: [{container}]}}}}\n")
    };
    let text = format!("{node}{}{}", pod("web"), pod("db"));
    let tones = |text: &str| rows(text).iter().map(|row| row.tone).collect::<Vec<_>>();
    assert_eq!(tones(&text), [Tone::Good; 2]);
    assert!(!tones(&format!("{text}---\n{NO_CPU}\n")).contains(&Tone::Good));
}

#[test]
fn an_event_that_is_not_explained_is_named() {
    let event = |reason, message| format!("Events:\n  Warning  {reason}  3m  some-controller  {message}\n");
    assert_eq!(
        headline(&event("Unhealthy", "probe failed")),
        "The cluster reported `Unhealthy`, which podcalc does not explain."
    );
    assert!(headline(&event("FailedGetResourceMetric", "missing request for cpu")).contains("has no request"));
}

#[test]
fn no_all_clear_stands_over_a_warning_event_or_usage_over_a_limit() {
    let sound = "{apiVersion: v1, kind: Node, metadata: {name: a}, status: {allocatable: {cpu: 4, memory: 8Gi}}}\n---\n\
        {apiVersion: v1, kind: Pod, metadata: {name: web}, spec: {containers: [{name: app, image: a, \
        resources: {limits: {cpu: 1, memory: 128Mi}}}]}}\n---\n";
    let is_green = |more: &str| {
        let all_clear = answer(&format!("{sound}{more}"), None).overview.all_clear;
        all_clear.is_some_and(|(_, tone)| tone == Tone::Good)
    };
    let top = |memory| format!("NAME  CPU(cores)  MEMORY(bytes)\nweb   10m         {memory}\n");
    assert!(is_green(&top("100Mi")));
    assert!(!is_green(&top("300Mi")));

    let scheduled = "LAST SEEN  TYPE  REASON  OBJECT  MESSAGE\n2m  Normal  Scheduled  pod/web  Successfully assigned default/web to a\n";
    assert!(is_green(scheduled));
    assert!(!is_green(&format!("{scheduled}1m  Warning  BackOff  pod/web  Back-off restarting failed container\n")));

    let claim = "Name:          data\nNamespace:     default\nStorageClass:  fast\nStatus:        Pending\nVolume:\n\
        Capacity:\nAccess Modes:\nVolumeMode:    Filesystem\nUsed By:       <none>\nEvents:\n  \
        Warning  ProvisioningFailed  4s  persistentvolume-controller  storageclass.storage.k8s.io \"fast\" not found\n";
    assert!(headline(claim).contains("reported `ProvisioningFailed`"), "{}", headline(claim));
}

fn event_object(event_type: &str, reason: &str, message: &str) -> String {
    format!(
        "---\napiVersion: v1\nkind: Event\nmetadata: {{name: web.1}}\ninvolvedObject: {{kind: Pod, name: web}}\n\
        type: {event_type}\nreason: {reason}\nmessage: {message}\n"
    )
}

#[test]
fn a_warning_event_is_never_passed_over_as_an_object_or_as_a_row() {
    let sound = node("a", "one", "cpu: 4, memory: 8Gi") + &pod("web", &containers("limits: {cpu: 1, memory: 1Gi}"));
    let all_clear = |more: &str| answer(&format!("{sound}{more}"), None).overview.all_clear.map(|(_, tone)| tone);
    for (reason, message, words) in [
        ("BackOff", "Back-off restarting failed container", "reported `BackOff`"),
        ("FailedAttachVolume", "Multi-Attach error for volume data", "attached to another node"),
        ("FailedGetResourceMetric", "missing request for cpu", "has no request"),
        ("OOMKilling", "words that no kernel has yet", "reported `OOMKilling`"),
    ] {
        let row = format!("---\nLAST SEEN  TYPE  REASON  OBJECT  MESSAGE\n1m  Warning  {reason}  pod/web  {message}\n");
        let object = event_object("Warning", reason, message);
        let newer = object.replace("v1", "events.k8s.io/v1").replace("involvedObject", "regarding");
        for event in [row, object, newer.replace("message:", "note:")] {
            assert_eq!(all_clear(&event), None, "{event}");
            assert!(headline(&event).contains(words), "{event}");
        }
    }
    assert_eq!(all_clear(&event_object("Warning", "", "no reason")), None);
    assert_eq!(all_clear(&event_object("Normal", "Pulled", "Image is present")), Some(Tone::Good));
    assert_eq!(all_clear(&event_object("Warning", "FailedScheduling", "skip schedule deleting pod")), Some(Tone::Good));
}

#[test]
fn each_unexplained_reason_is_named_once_and_a_link_keeps_it_without_its_message() {
    let text = event_object("Warning", "BackOff", "token hunter2").repeat(3)
        + &event_object("Warning", "Unhealthy", "token hunter2")
        + &event_object("Warning", "FailedAttachVolume", "Multi-Attach error for volume data");
    let warnings = |text: &str| {
        let notices = answer(text, None).overview.notices.into_iter();
        notices.filter(|it| it.severity == Severity::Warning).map(|it| it.message).collect::<Vec<_>>()
    };
    assert_eq!(warnings(&text).len(), 3);
    let shared = podcalc_view::share::prepare(&text, &Options::default(), false);
    assert!(!shared.changes_result && !shared.text.contains("hunter2"), "{}", shared.text);
    assert_eq!(warnings(&shared.text), warnings(&text));
}
