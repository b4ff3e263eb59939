//! The figures in the load views are those of the report's simulations.
//!
//! Few inputs say anything about load, so each is given random usage, and its controllers an HPA and a VPA.

use std::collections::BTreeMap;
use std::fmt::Debug;
use std::path::{Path, PathBuf};

use fastrand::Rng;
use podcalc_core::report::{Horizontal, LoadStep, NodeUnderLoad, Resized, Simulations, Workload};
use podcalc_core::stages::order::{Order, distinct};
use podcalc_core::stages::quantity::{
    CPU, EPHEMERAL_STORAGE, MEMORY, Quantity, noun, parse_quantity, say, say_with_noun,
};
use podcalc_core::{Analysis, Analyzer, ContainerUsage, Load, Options, Report, Source};
use podcalc_view::{Id, LoadTopic, LoadView, Panel, PanelKind, Picture, Question, Section, Tone, WorkloadId};
use serde::Deserialize;

use crate::pick;

/// A suite with more cases than this is sampled, to keep the test quick.
const MOST_CASES_OF_A_SUITE: usize = 60;
/// How many times each example is tried, with other usage each time.
const RUNS_OF_AN_EXAMPLE: usize = 8;
const MOST_WORKLOADS: usize = 3;
const MOST_NODES: usize = 2;
/// A view's tables and timelines stop after this many rows.
const MOST_ROWS: usize = 30;

#[derive(Clone, Deserialize)]
struct Case {
    name: String,
    input: String,
    #[serde(default)]
    options: Options,
}

#[test]
fn the_load_views_show_the_figures_of_the_report() {
    let mut comparison = Comparison::default();
    let mut rng = Rng::with_seed(0);
    for case in cases(&mut rng) {
        comparison.case = case.name.clone();
        check_analysis(&mut comparison, &under_load(&case, &mut rng));
    }
    for (topic, least) in [
        ("throttling", 800),
        ("contention", 600),
        ("limits", 100),
        ("eviction order", 500),
        ("oom order", 600),
        ("burst", 400),
        ("hpa", 400),
        ("load step", 300),
        ("vpa", 300),
        ("right size", 5000),
    ] {
        let compared = comparison.counts.get(topic).copied().unwrap_or(0);
        assert!(compared >= least, "only {compared} figures of {topic} were compared");
    }
}

/// Compares figures, and counts them by topic.
#[derive(Default)]
struct Comparison {
    case: String,
    counts: BTreeMap<&'static str, usize>,
}

impl Comparison {
    fn equal<T: PartialEq + Debug>(&mut self, topic: &'static str, shown: &[T], reported: &[T]) {
        assert_eq!(shown, reported, "{topic} in {}", self.case);
        *self.counts.entry(topic).or_default() += reported.len();
    }

    /// The section's lead or one of its notes has these words.
    fn says(&mut self, topic: &'static str, section: &Section, words: &str) {
        let mut sentences = section.notes.iter().chain([&section.lead]);
        let is_said = sentences.any(|sentence| sentence.text.to_string().contains(words));
        self.holds(topic, is_said, &(words, section));
    }

    fn holds(&mut self, topic: &'static str, agrees: bool, evidence: &dyn Debug) {
        assert!(agrees, "{topic} in {}: {evidence:#?}", self.case);
        *self.counts.entry(topic).or_default() += 1;
    }
}

fn files(folder: &str) -> Vec<PathBuf> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(folder);
    distinct(folder.read_dir().unwrap().map(|entry| entry.unwrap().path()))
}

fn cases(rng: &mut Rng) -> Vec<Case> {
    let mut cases = Vec::new();
    for path in files("tests/conformance") {
        if path.extension().is_some_and(|extension| extension == "jsonl") {
            let suite = std::fs::read_to_string(path).unwrap();
            let lines = rng.choose_multiple(suite.lines(), MOST_CASES_OF_A_SUITE);
            cases.extend(lines.into_iter().map(|line| serde_json::from_str::<Case>(line).unwrap()));
        }
    }
    for path in files("web/examples") {
        let input = std::fs::read_to_string(&path).unwrap();
        let case = Case { name: path.display().to_string(), input, options: Options::default() };
        cases.extend(vec![case; RUNS_OF_AN_EXAMPLE]);
    }
    cases
}

fn under_load(case: &Case, rng: &mut Rng) -> Analysis {
    let mut load = Load::default();
    load.threads = pick(rng, &[1, 2, 8]);
    load.work_ms = pick(rng, &[5, 25, 200, 3000]);
    load.step_percent = pick(rng, &[150, 300, 1000]);
    let mut autoscalers = String::new();
    for workload in &podcalc_core::analyze(&case.input, &case.options).workloads {
        for container in &workload.containers {
            load.usage.insert(format!("{}/{}", qualified_name(workload), container.name), random_usage(rng));
        }
        if workload.autoscaling.is_none() && ["Deployment", "StatefulSet"].contains(&&*workload.kind) {
            autoscalers += &random_autoscalers(workload, rng);
        }
    }
    let mut options = case.options.clone();
    options.scenario.load = Some(load);
    Analyzer::default().analyze(&[Source::new(&case.input), Source::new(&autoscalers)], &options)
}

fn random_usage(rng: &mut Rng) -> ContainerUsage {
    let mut usage = ContainerUsage::default();
    usage.millicores = Some(rng.u32(1..1500));
    usage.memory_mib = Some(pick(rng, &[10, 100, 1000]) * rng.u32(1..5));
    usage.storage_mib = Some(rng.u32(1..3000));
    usage
}

fn random_autoscalers(workload: &Workload, rng: &mut Rng) -> String {
    let Workload { kind, namespace, name, .. } = workload;
    let metadata = format!("metadata: {{name: {name:?}, namespace: {namespace:?}}}");
    let target = format!("{{apiVersion: apps/v1, kind: {kind}, name: {name:?}}}");
    let max_replicas = workload.replicas + rng.u64(1..20);
    let mut recommendations = String::new();
    for container in &workload.containers {
        let target = format!("{{cpu: {}m, memory: {}Mi}}", rng.u32(1..2000), rng.u32(1..2000));
        recommendations += &format!("{{containerName: {:?}, target: {target}}}, ", container.name);
    }
    format!(
        "---\napiVersion: autoscaling/v2\nkind: HorizontalPodAutoscaler\n{metadata}\n\
        spec: {{scaleTargetRef: {target}, maxReplicas: {max_replicas}}}\n\
        ---\napiVersion: autoscaling.k8s.io/v1\nkind: VerticalPodAutoscaler\n{metadata}\n\
        spec: {{targetRef: {target}}}\n\
        status: {{recommendation: {{containerRecommendations: [{recommendations}]}}}}\n"
    )
}

fn check_analysis(comparison: &mut Comparison, analysis: &Analysis) {
    let report = analysis.report();
    let load = report.load.as_ref().unwrap();
    check_limits(comparison, &view(analysis, LoadTopic::Memory, None, None), load);
    for (index, node) in load.nodes.iter().enumerate().take(MOST_NODES) {
        check_contention(comparison, &view(analysis, LoadTopic::Cpu, None, Some(&node.name)), node);
        let memory = view(analysis, LoadTopic::Memory, None, Some(&node.name));
        check_node_pressure(comparison, &memory, node, &report.nodes[index].eviction_order);
    }
    for (id, workload) in WorkloadId::enumerate(&report.workloads).take(MOST_WORKLOADS) {
        if has_namesake(&report, workload) {
            continue;
        }
        check_throttling(comparison, &view(analysis, LoadTopic::Cpu, Some(id), None), load, workload);
        check_autoscalers(comparison, &view(analysis, LoadTopic::Autoscalers, Some(id), None), workload);
        check_right_size(comparison, &view(analysis, LoadTopic::RightSize, Some(id), None), load, workload);
    }
}

/// The report's simulations name a workload without its kind, so they cannot tell namesakes apart.
fn has_namesake(report: &Report, workload: &Workload) -> bool {
    report.workloads.iter().filter(|other| qualified_name(other) == qualified_name(workload)).count() > 1
}

fn check_throttling(comparison: &mut Comparison, view: &LoadView, load: &Simulations, workload: &Workload) {
    let mut reported: Vec<_> = load.throttling.iter().filter(|it| it.workload == qualified_name(workload)).collect();
    reported.order_by_key(|it| it.throttled_periods == 0);
    let sections: Vec<_> = sections(view, "Throttling of").collect();
    assert_eq!(sections.len(), reported.len(), "{}", comparison.case);
    for (section, it) in sections.into_iter().zip(reported) {
        let latencies = [it.latency_ms, it.unlimited_latency_ms].map(|latency| format!("{latency} ms"));
        comparison.equal("throttling", &captions(section), &latencies);
        let quota = format!("allows {} ms of CPU time in each period of {} ms.", it.quota_ms, it.period_ms);
        comparison.says("throttling", section, &quota);
        if it.throttled_periods > 0 {
            let stall = format!("paused for {} ms in all, over {} period", it.stall_ms, it.throttled_periods);
            comparison.says("throttling", section, &stall);
            comparison.says("throttling", section, &format!("reports {} ms of throttling", it.counted_ms));
        }
    }
}

/// The report lists containers, which are the bars with no bar beneath them.
fn check_contention(comparison: &mut Comparison, view: &LoadView, node: &NodeUnderLoad) {
    let section = sections(view, "CPU shares when").next().unwrap();
    if !section.notes.is_empty() {
        // The note says that the tree was cut short.
        return;
    }
    let mut shown = Vec::new();
    for (index, bar) in section.bars.iter().enumerate() {
        if section.bars.get(index + 1).is_none_or(|next| next.depth <= bar.depth) {
            shown.push(bar.caption.split([' ', ',']).next().unwrap().to_string());
        }
    }
    let reported: Vec<_> = node.contention.iter().map(|share| said(CPU, &share.cpu)).collect();
    comparison.equal("contention", &shown, &reported);
}

fn check_limits(comparison: &mut Comparison, view: &LoadView, load: &Simulations) {
    for (resource, title) in [(MEMORY, "Container limits"), (EPHEMERAL_STORAGE, "Disk limits")] {
        let over = load.over_limit.iter().filter(|over| over.resource == resource);
        let reported: Vec<_> =
            over.map(|over| format!("{} of {}", said(resource, &over.usage), said(resource, &over.limit))).collect();
        let section = sections(view, title).next();
        let is_bad = section.is_some_and(|section| section.tone == Tone::Bad);
        // A kill that the cluster reported outranks the simulation.
        let is_overruled =
            section.is_some_and(|section| section.lead.text.to_string().contains("do not show that peak"));
        assert_eq!(is_bad, is_overruled || !reported.is_empty(), "{resource} in {}", comparison.case);
        for bar in section.iter().flat_map(|section| &section.bars) {
            let (_, share_over) = bar.parts[1];
            if share_over > 0.0 {
                comparison.holds("limits", reported.contains(&bar.caption), &(bar, &reported));
            }
        }
    }
}

fn check_node_pressure(comparison: &mut Comparison, view: &LoadView, node: &NodeUnderLoad, eviction_order: &[String]) {
    let Some(oom) = sections(view, "If the node runs out").next() else {
        assert_eq!(node.oom_order, [], "{}", comparison.case);
        return;
    };
    let victims = node.oom_order.iter().take(MOST_ROWS);
    let reported: Vec<_> =
        victims.map(|it| format!("{}/{} {}", bare_name(&it.pod), it.container, it.badness)).collect();
    // A row of `kubectl describe node` is shown without the container that podcalc makes up for it.
    let reported: Vec<_> = reported.iter().map(|row| row.replace("/total ", " ")).collect();
    let shown: Vec<_> = oom.table[1..].iter().map(|row| format!("{} {}", row[0], row[3])).collect();
    comparison.equal("oom order", &shown, &reported);

    for (title, order) in [("Node memory", eviction_order), ("Node disk", &node.storage_eviction_order)] {
        let Some(section) = sections(view, title).next() else { continue };
        let shown: Vec<_> = section.table[1..].iter().map(|row| row[0].split(" ×").next().unwrap()).collect();
        let reported: Vec<_> = order.iter().take(MOST_ROWS).map(|pod| bare_name(pod)).collect();
        comparison.equal("eviction order", &shown, &reported);
    }

    let burst = sections(view, "If all pods grow").next().unwrap();
    match node.burst_percent {
        Some(percent) => comparison.says("burst", burst, &format!("its request plus {percent}% of the gap")),
        None if burst.tone == Tone::Good || burst.lead.text.to_string().contains("That is not certain.") => {
            comparison.says("burst", burst, "for every pod to reach its limit")
        }
        None => comparison.says("burst", burst, "not every pod has a memory limit"),
    }
    if let Some(victim) = &node.burst_victim {
        comparison.says("burst", burst, &format!("would evict `{}` first.", bare_name(victim)));
    }
}

fn check_autoscalers(comparison: &mut Comparison, view: &LoadView, workload: &Workload) {
    let Some(autoscaling) = &workload.autoscaling else { return };
    if let Some(hpa) = &autoscaling.horizontal {
        check_hpa(comparison, sections(view, "HPA of").next().unwrap(), hpa);
        if let Some(step) = &hpa.load_step {
            check_load_step(comparison, sections(view, "After a sudden rise").next().unwrap(), step);
        }
    }
    if let Some(vpa) = &autoscaling.vertical
        && let Some(result) = &vpa.result
    {
        let section = sections(view, "VPA of").next().unwrap();
        check_resized(comparison, "vpa", section, result);
        match vpa.feasible.as_ref().map(Vec::len) {
            Some(0) if result.errors.is_empty() => comparison.says("vpa", section, "fits no node"),
            Some(nodes) if result.errors.is_empty() => comparison.says("vpa", section, &format!("fits {nodes} of")),
            _ => {}
        }
    }
}

fn check_hpa(comparison: &mut Comparison, section: &Section, hpa: &Horizontal) {
    let current = hpa.current_replicas;
    if let (Some(desired), Some(next)) = (hpa.desired_replicas, hpa.next_replicas) {
        let verb = if desired == current { "keeps".into() } else { format!("scales from {current} to") };
        comparison.says("hpa", section, &format!("The HPA {verb} {desired} replica"));
        if desired != current && next != desired {
            comparison.says("hpa", section, &format!("Its first step is to {next}."));
        }
    }
    for metric in &hpa.metrics {
        let resource = &metric.resource;
        for error in &metric.errors {
            comparison.says("hpa", section, error);
        }
        if let Some(usage) = &metric.scales_up_from {
            comparison.says("hpa", section, &format!("average usage reaches {},", said(resource, usage)));
        }
        if let Some(usage) = &metric.scales_down_below {
            comparison.says("hpa", section, &format!("removes pods below {}.", said(resource, usage)));
        }
        if let Some(percent) = metric.utilization {
            comparison.says("hpa", section, &format!("Usage is {percent}%"));
        }
    }
    for (resource, request) in hpa.request_per_pod.iter() {
        comparison.says("hpa", section, &format!("% of the {} that", said(resource, request)));
    }
    for (subject, replicas) in [("quota has room for", hpa.quota_holds), ("nodes have room for", hpa.nodes_hold)] {
        let Some(replicas) = replicas else { continue };
        let extent = if replicas == u64::from(hpa.max_replicas) { "all" } else { "only" };
        comparison.says("hpa", section, &format!("The {subject} {extent} {replicas} "));
    }
}

fn check_load_step(comparison: &mut Comparison, section: &Section, step: &LoadStep) {
    let mut reported = Vec::new();
    for moment in step.timeline.iter().take(MOST_ROWS) {
        let pods = [moment.ready, moment.starting, moment.pending].map(|pods| pods.to_string());
        reported.push((format!("{} s", moment.seconds), pods.to_vec()));
    }
    let mut shown = Vec::new();
    for row in &section.table[1..] {
        shown.push((row[0].split(':').next().unwrap().to_string(), row[1..].to_vec()));
    }
    comparison.equal("load step", &shown, &reported);
    if step.new_nodes > 0 {
        comparison.says("load step", section, &format!("wait for {} new node", step.new_nodes));
    }
    if step.headroom_pods > 0 {
        comparison.says("load step", section, &format!("room for {} pod", step.headroom_pods));
        for (resource, amount) in step.headroom.iter() {
            comparison.says("load step", section, &say_with_noun(resource, quantity(amount)));
        }
    }
}

fn check_right_size(comparison: &mut Comparison, view: &LoadView, load: &Simulations, workload: &Workload) {
    let Some(reported) = load.right_sizing.iter().find(|it| it.workload == qualified_name(workload)) else { return };
    let section = view.sections.last().unwrap();
    check_resized(comparison, "right size", section, &reported.result);
    let lead = section.lead.text.to_string();
    let (frees, takes) = lead.split_once("needs another").unwrap_or((&lead, ""));
    for (resource, freed) in reported.freed.iter() {
        let freed = quantity(freed);
        if freed.is_zero() {
            continue;
        }
        let (clause, amount) = if freed.is_positive() { (frees, freed) } else { (takes, Quantity::ZERO - freed) };
        // The report prints binary bytes without a suffix unless they are whole KiB, and those read back as decimal.
        let binary = if resource == MEMORY { Quantity::from_bytes(amount.value()) } else { amount };
        let spellings = [amount, binary].map(|amount| format!(" {}", say_with_noun(resource, amount)));
        let is_said = spellings.iter().any(|words| clause.contains(words));
        comparison.holds("right size", is_said, &(&spellings, &lead));
    }
}

/// Each row is a container's resource, and ends with its request and its limit as `before → after`.
fn check_resized(comparison: &mut Comparison, topic: &'static str, section: &Section, resized: &Resized) {
    for row in &section.table[1..] {
        let (name, shown_resource) = row[0].rsplit_once(' ').unwrap();
        let resource = if shown_resource == noun(CPU) { CPU } else { MEMORY };
        let mut namesakes = resized.containers.iter().filter(|container| container.name == name);
        let container = namesakes.next().unwrap();
        if namesakes.next().is_some() {
            continue;
        }
        let shown = [&row[2], &row[3]].map(|cell| cell.rsplit(" → ").next().unwrap().to_string());
        let reported = [container.requests.get(resource), container.limits.get(resource)];
        let reported = reported.map(|amount| amount.map_or("none".into(), |amount| said(resource, amount)));
        comparison.equal(topic, &shown, &reported);
    }
    if resized.errors.is_empty() {
        comparison.says(topic, section, &format!(" {}", resized.qos_class));
    }
}

fn view(analysis: &Analysis, topic: LoadTopic, workload: Option<WorkloadId>, node: Option<&str>) -> LoadView {
    let node = node.map(String::from);
    let question = Question { panel: Some(PanelKind::Load(topic)), workload, node, ..Question::default() };
    let Some(Panel::Load(_, view)) = podcalc_view::panel(analysis, &question, None) else { panic!("no load view") };
    view.sections.iter().for_each(check_shapes);
    view
}

/// Every shape lies inside its plot, and every axis has few enough labels for a phone.
fn check_shapes(section: &Section) {
    let Some(Picture::Chart(chart)) = &section.picture else { return };
    assert!((1..=7).contains(&chart.ticks.len()), "{chart:#?}");
    for area in chart.plots.iter().flat_map(|plot| &plot.areas) {
        for (from, to) in [area.across, area.up] {
            assert!(0.0 <= from && from <= to && to <= 1.0, "{area:?}");
        }
    }
}

fn sections<'a>(view: &'a LoadView, start_of_title: &'a str) -> impl Iterator<Item = &'a Section> {
    view.sections.iter().filter(move |section| section.title.to_string().starts_with(start_of_title))
}

fn captions(section: &Section) -> Vec<String> {
    section.bars.iter().map(|bar| bar.caption.clone()).collect()
}

fn qualified_name(workload: &Workload) -> String {
    format!("{}/{}", workload.namespace, workload.name)
}

fn bare_name(qualified_name: &str) -> &str {
    qualified_name.split_once('/').unwrap().1
}

fn quantity(reported: &str) -> Quantity {
    parse_quantity(reported).unwrap().quantity
}

/// One of the report's amounts, as a view says it.
fn said(resource: &str, reported: &str) -> String {
    say(resource, quantity(reported))
}
