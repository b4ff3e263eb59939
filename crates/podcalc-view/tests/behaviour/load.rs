//! A load view shows only a few workloads, replicas or nodes, but judges all of them.

use podcalc_core::{Analyzer, Source};
use podcalc_view::{LoadTopic, LoadView, Panel, PanelKind, Question, Section, Tone};
use serde_json::{Value, json};

use crate::{containers, deployment, node, options, pod, top};

const LIMITS: &str = "Container limits";
const EVICTION: &str = "Node memory";
const SMALL: &str = "requests: {cpu: 100m, memory: 50Mi}, limits: {memory: 100Mi}";
const CPU_METRIC: &str = "{type: Resource, resource: {name: cpu, target: {type: Utilization, averageUtilization: 50}}}";

fn view(text: &str, topic: LoadTopic, load: Value, node: Option<&str>) -> LoadView {
    let analysis = Analyzer::default().analyze(&[Source::new(text)], &options(json!({"scenario": {"load": load}})));
    assert!(!analysis.report().has_errors(), "{:#?}", analysis.report().diagnostics);
    let question =
        Question { panel: Some(PanelKind::Load(topic)), node: node.map(String::from), ..Question::default() };
    let Some(Panel::Load(_, view)) = podcalc_view::panel(&analysis, &question, None) else { panic!("no load view") };
    view
}

fn memory(text: &str) -> LoadView {
    view(text, LoadTopic::Memory, json!({}), None)
}

fn section<'a>(view: &'a LoadView, title: &str) -> &'a Section {
    let found = view.sections.iter().find(|section| section.title.to_string() == title);
    found.unwrap_or_else(|| panic!("no section {title} in {view:#?}"))
}

fn lead(section: &Section) -> (String, Tone) {
    (section.lead.text.to_string(), section.tone)
}

fn notes(section: &Section) -> Vec<String> {
    section.notes.iter().map(|note| note.text.to_string()).collect()
}

fn bars(section: &Section) -> Vec<String> {
    section.bars.iter().map(|bar| format!("{}: {}", bar.label.text, bar.caption)).collect()
}

fn killed(names: &str) -> (String, Tone) {
    let outcome = "The kernel kills a container that passes its limit, even if the node has free memory. The container \
        restarts with the reason `OOMKilled`.";
    (format!("Usage is over the limit for {names}. {outcome}"), Tone::Bad)
}

/// The pods `p0`, `p1` and so on, all with the same resources.
fn pods(count: u32, resources: &str) -> String {
    (0..count).map(|index| pod(&format!("p{index}"), &containers(resources))).collect()
}

/// Usage of 10m for each of those pods, with its memory in MiB.
fn usage(memory: &[u32]) -> String {
    top(memory.iter().enumerate().map(|(index, memory)| (format!("p{index}"), 10, *memory)))
}

fn on_node(name: &str, node: &str, resources: &str) -> String {
    pod(name, &format!("nodeName: {node}, {}", containers(resources)))
}

fn two_nodes() -> String {
    node("a", "z", "cpu: 4, memory: 1Gi") + &node("b", "z", "cpu: 4, memory: 1Gi")
}

fn hpa(target: &str, spec: &str) -> String {
    format!(
        "---\napiVersion: autoscaling/v2\nkind: HorizontalPodAutoscaler\nmetadata: {{name: {target}}}\n\
        spec: {{scaleTargetRef: {{apiVersion: apps/v1, kind: Deployment, name: {target}}}, {spec}}}\n"
    )
}

#[test]
fn the_tenth_workload_is_judged_and_shown_first_if_it_is_over_its_limit() {
    let view = memory(&(pods(10, SMALL) + &usage(&[60, 60, 60, 60, 60, 60, 60, 60, 60, 150])));
    let limits = section(&view, LIMITS);
    assert_eq!(lead(limits), killed("`p9`"));
    assert_eq!(bars(limits)[..2], ["p9: 150 MiB of 100 MiB", "p0: 60 MiB of 100 MiB"]);
    assert_eq!(limits.bars.len(), 8);
}

#[test]
fn nothing_is_over_its_limit_if_all_ten_are_within_theirs() {
    let view = memory(&(pods(10, SMALL) + &usage(&[100; 10])));
    assert_eq!(lead(section(&view, LIMITS)), ("No container is using more memory than its limit.".into(), Tone::Good));
}

#[test]
fn workloads_that_are_over_and_not_shown_are_counted() {
    let view = memory(&(pods(11, SMALL) + &usage(&[60, 150, 150, 150, 150, 150, 150, 150, 150, 150, 150])));
    assert_eq!(lead(section(&view, LIMITS)), killed("`p1`, `p2`, `p3`, `p4`, `p5` and 5 more"));
    assert_eq!(
        view.footer.caveats[0].text.to_string(),
        "Not shown: 3 more workloads, including 2 over a memory limit. Open a workload to see its results."
    );
}

#[test]
fn a_pod_on_another_node_is_judged() {
    let text = on_node("p0", "a", SMALL) + &on_node("p1", "b", SMALL) + &two_nodes() + &usage(&[60, 150]);
    let view = view(&text, LoadTopic::Memory, json!({}), Some("a"));
    assert_eq!(lead(section(&view, LIMITS)), killed("`p1`"));
    assert_eq!(bars(section(&view, LIMITS)), ["p1: 150 MiB of 100 MiB", "p0: 60 MiB of 100 MiB"]);
}

#[test]
fn a_replica_that_uses_less_in_all_is_judged() {
    let spec = "containers: [{name: app, image: app, resources: {limits: {memory: 1Gi}}}, \
        {name: proxy, image: proxy, resources: {limits: {memory: 100Mi}}}]";
    let usage = "---\nPOD  NAME  CPU(cores)  MEMORY(bytes)\n\
        web-6b7f9c5d4f-2xk8b  app  1m  900Mi\nweb-6b7f9c5d4f-2xk8b  proxy  1m  10Mi\n\
        web-6b7f9c5d4f-2xk8c  app  1m  100Mi\nweb-6b7f9c5d4f-2xk8c  proxy  1m  150Mi\n";
    let view = memory(&(deployment("web", "replicas: 2", spec) + usage));
    assert_eq!(lead(section(&view, LIMITS)), killed("`proxy`"));
    assert_eq!(bars(section(&view, LIMITS)), ["proxy: 150 MiB of 100 MiB", "app: 900 MiB of 1 GiB"]);
}

#[test]
fn the_limit_of_an_old_replica_set_binds_only_while_it_has_pods() {
    let owned = "metadata: {name: web-old, ownerReferences: \
        [{apiVersion: apps/v1, kind: Deployment, name: web, uid: u, controller: true}]}";
    for (replicas, tone) in [("replicas: 0", Tone::Good), ("replicas: 1", Tone::Bad)] {
        let old = deployment("web-old", replicas, &containers(SMALL))
            .replace("kind: Deployment", "kind: ReplicaSet")
            .replace("metadata: {name: web-old}", owned);
        let text = deployment("web", "replicas: 1", &containers("limits: {memory: 1Gi}")) + &old;
        let view = view(&text, LoadTopic::Memory, json!({"usage": {"default/web/app": {"memoryMib": 500}}}), None);
        assert_eq!(section(&view, LIMITS).tone, tone, "{replicas}");
    }
}

#[test]
fn the_only_workload_with_a_disk_limit_is_judged_wherever_it_stands() {
    let text = pods(9, SMALL) + &pod("logs", &containers("limits: {ephemeral-storage: 1Gi}"));
    let view = view(&text, LoadTopic::Memory, json!({"usage": {"default/logs/app": {"storageMib": 2048}}}), None);
    let limits = section(&view, "Disk limits");
    assert_eq!((bars(limits), limits.tone), (vec!["logs: 2 GiB of 1 GiB".into()], Tone::Bad));
}

#[test]
fn sliders_keep_their_places_as_one_is_dragged_past_a_limit() {
    let text = pods(10, SMALL) + &usage(&[60, 60, 60, 60, 60, 60, 60, 60, 60, 150]);
    for load in [
        json!({}),
        json!({"usage": {"default/p9/app": {"memoryMib": 64}}}),
        json!({"usage": {"default/p3/app": {"memoryMib": 128}}}),
    ] {
        let view = view(&text, LoadTopic::Memory, load, None);
        let labels: Vec<_> = section(&view, "Memory in use").knobs.iter().map(|knob| knob.label.clone()).collect();
        assert_eq!(labels, [0, 1, 2, 3, 4, 5, 6, 9].map(|index| format!("p{index} memory")));
    }
}

#[test]
fn a_node_that_is_short_of_memory_is_shown_first_or_else_named() {
    let text = on_node("p0", "a", "") + &on_node("p1", "b", "") + &two_nodes() + &usage(&[60, 2048]);
    let evicts = "The pods use 2 GiB of memory, and eviction starts at 1 GiB. The kubelet evicts `p1` first.";
    assert_eq!(lead(section(&memory(&text), EVICTION)), (evicts.into(), Tone::Bad));

    let on_a = view(&text, LoadTopic::Memory, json!({}), Some("a"));
    assert_eq!(notes(section(&on_a, EVICTION))[1], "Eviction starts on `b`, where the pods use too much memory.");
}

#[test]
fn a_lone_pod_without_a_limit_is_not_said_to_be_safe_from_eviction() {
    for (resources, tone) in [("limits: {memory: 1Gi}", Tone::Good), ("requests: {memory: 100Mi}", Tone::Caution)] {
        let view = memory(&(on_node("p0", "a", resources) + &two_nodes()));
        assert_eq!(section(&view, "If all pods grow at once").tone, tone, "{resources}");
    }
}

#[test]
fn a_throttled_container_is_shown_before_nine_that_are_not() {
    let text = pods(9, "limits: {cpu: 1}") + &pod("slow", &containers("limits: {cpu: 100m}"));
    let first = &view(&text, LoadTopic::Cpu, json!({}), None).sections[0];
    assert_eq!(first.title.to_string(), "Throttling of `slow`");
    assert_eq!(
        lead(first),
        (
            "A call that needs 25 ms of CPU time takes 205 ms. Without the CPU limit, it takes 25 ms.".into(),
            Tone::Caution
        )
    );
}

#[test]
fn a_failing_hpa_is_shown_before_nine_that_work() {
    let mut text = String::new();
    for index in 0..10 {
        let name = format!("d{index}");
        text += &deployment(&name, "replicas: 1", &containers(if index == 9 { "" } else { SMALL }));
        text += &hpa(&name, "maxReplicas: 3");
    }
    let first = &view(&text, LoadTopic::Autoscalers, json!({}), None).sections[0];
    assert_eq!((first.title.to_string(), first.tone), ("HPA of `d9`".into(), Tone::Bad));
}

#[test]
fn right_sizing_shows_the_workload_that_requests_too_little() {
    let text = pods(10, SMALL) + &usage(&[40, 40, 40, 40, 40, 40, 40, 40, 40, 90]);
    let view = view(&text, LoadTopic::RightSize, json!({}), None);
    assert_eq!(
        lead(section(&view, "`p9`")).0,
        "Matching the requests to the usage frees 90m of CPU, and needs another 40 MiB of memory."
    );
}

#[test]
fn an_hpa_is_not_green_while_one_of_its_metrics_is_unknown() {
    let external = "{type: External, external: {metric: {name: queue}, target: {type: Value, value: 5}}}";
    let load = json!({"usage": {"default/web/app": {"millicores": 50}}});
    for (metrics, text, tone) in [
        (CPU_METRIC.to_string(), "The HPA keeps 2 replicas.", Tone::Good),
        (
            format!("{CPU_METRIC}, {external}"),
            "podcalc can calculate only 1 of the HPA's 2 metrics, and finds no need for more than 2 replicas. The HPA \
            scales down only when every metric agrees.",
            Tone::Plain,
        ),
    ] {
        let input = deployment("web", "replicas: 2", &containers(SMALL))
            + &hpa("web", &format!("maxReplicas: 9, metrics: [{metrics}]"));
        let view = view(&input, LoadTopic::Autoscalers, load.clone(), None);
        assert_eq!(lead(section(&view, "HPA of `web`")), (text.into(), tone));
    }
}

#[test]
fn a_scale_up_that_outlasts_the_simulated_hour_is_not_called_done() {
    // The load wants 30 pods. One is added at 30 s, and one more at 1830 s.
    let behavior = "behavior: {scaleUp: {policies: [{type: Pods, value: 1, periodSeconds: 1800}]}}";
    let text = deployment("web", "replicas: 10", &containers(SMALL))
        + &hpa("web", &format!("maxReplicas: 50, metrics: [{CPU_METRIC}], {behavior}"))
        + &node("a", "z", "cpu: 16, memory: 64Gi");
    let view = view(&text, LoadTopic::Autoscalers, json!({}), None);
    let expected = ("After an hour, the workload is still scaling up, with 12 pods ready.".into(), Tone::Caution);
    assert_eq!(lead(section(&view, "After a sudden rise in load")), expected);
}

#[test]
fn replicas_that_were_not_tried_are_not_said_to_lack_room() {
    let text = deployment("web", "replicas: 1", &containers("requests: {cpu: 1m}"))
        + &hpa("web", "maxReplicas: 6000")
        + &node("a", "z", "cpu: 16, memory: 64Gi, pods: 9000");
    let view = view(&text, LoadTopic::Autoscalers, json!({}), None);
    assert_eq!(
        notes(section(&view, "HPA of `web`"))[1],
        "The nodes have room for at least 5001 of the 6000 replicas that `maxReplicas` allows."
    );
}
