//! A node that runs short: the kubelet's eviction order, the kernel's OOM order, and a burst of all its pods.

use podcalc_core::facts;
use podcalc_core::stages::ids::NodeId;
use podcalc_core::stages::quantity::{MEMORY, noun, say};
use podcalc_core::stages::simulate::burst::Burst;
use podcalc_core::stages::simulate::eviction::{EvictionCandidate, NodePressure, exceed_memory_requests};
use podcalc_core::stages::simulate::oom::OomCandidate;
use podcalc_core::stages::simulate::pod_usage::PodUsage;
use podcalc_core::stages::simulate::right_size::has_known_containers;
use podcalc_yaml::{Markup, code, listed, markup, number, quoted};

use super::limits::gauge;
use super::node_chart::{burst_chart, usage_chart};
use super::section::Verdict;
use super::words::{node_bytes, with_copies};
use super::{Paint, Picture, Section};
use crate::{Context, Tone};

const EVICTION_RULE: &str = "The kubelet first evicts pods that use more than they request. Among those, it starts \
    with the lowest priority, and then with the pod that is furthest above its request. It does not look at the QoS class.";

pub(super) fn eviction_section(context: Context<'_>, node: NodeId, pods: &[PodUsage<'_>], resource: &str) -> Section {
    let pressure = NodePressure::of_node(context.simulation(), node, resource);
    let candidates = EvictionCandidate::ranked(context.simulation(), pods, resource);
    let (title, noun) = if resource == MEMORY { ("Node memory", "memory") } else { ("Node disk", "disk space") };
    let mut section = Section::judged(title, eviction_verdict(pressure, candidates.first(), noun));
    if let Some(allocatable) = pressure.allocatable {
        section.bars.push(gauge(context.node_name(node), Paint::Plain, pressure.used, allocatable));
        section.picture = Some(Picture::Chart(usage_chart(pressure, allocatable, &candidates)));
        section.legend = usage_legend(pressure, &candidates);
    }
    section.note(EVICTION_RULE);
    let mut rows = candidates.iter().map(|candidate| eviction_row(candidate, resource));
    section.tabulate(&["Eviction order", "Usage", "Request", "Above request", "Priority", "QoS"], &mut rows);
    section
}

fn usage_legend(pressure: NodePressure, candidates: &[EvictionCandidate<'_>]) -> Vec<(Paint, String)> {
    let mut legend = Vec::new();
    if let Some(first) = candidates.first() {
        legend.push((Paint::Active, format!("{}, evicted first", first.pod.name())));
    }
    if candidates.len() > 1 || pressure.used_by_critical_pods.is_positive() {
        legend.push((Paint::Plain, "other pods".into()));
    }
    if candidates.iter().any(exceed_memory_requests) {
        legend.push((Paint::Over, "usage above the request".into()));
    }
    if Some(pressure.capacity) > pressure.allocatable {
        legend.push((Paint::Reserved, "reserved, not for pods".into()));
    }
    legend
}

fn eviction_verdict(pressure: NodePressure, first: Option<&EvictionCandidate<'_>>, noun: &str) -> Verdict {
    let tone = if pressure.is_short() { Tone::Bad } else { Tone::Plain };
    let mut text = Markup::default();
    if let Some(allocatable) = pressure.allocatable {
        let (used, allocatable) = (node_bytes(pressure.used), node_bytes(allocatable));
        text.push(format!("The pods use {used} of {noun}, and eviction starts at {allocatable}. "));
    }
    text.push(match first.map(|first| quoted(&first.pod.name())) {
        None => "The kubelet evicts none of these pods, because they are all critical.".into(),
        Some(name) if pressure.is_short() => markup!["The kubelet evicts ", name, " first."],
        Some(name) => markup!["If the node runs low, the kubelet evicts ", name, " first."],
    });
    Verdict::new(tone, text)
}

fn eviction_row(candidate: &EvictionCandidate<'_>, resource: &str) -> Vec<String> {
    let pod = candidate.pod;
    let excess = if exceed_memory_requests(candidate) { say(resource, candidate.excess()) } else { "–".into() };
    vec![
        with_copies(pod.name(), pod.copies),
        say(resource, candidate.usage),
        say(resource, candidate.request),
        excess,
        pod.pod.priority.to_string(),
        pod.pod.qos.to_string(),
    ]
}

/// A view has room for one node, so it names the other nodes on which eviction begins.
pub(super) fn note_other_short_nodes(
    context: Context<'_>,
    shown: NodeId,
    short_nodes: &[NodeId],
    resource: &str,
    section: &mut Section,
) {
    let others = short_nodes.iter().filter(|node| **node != shown);
    let names = listed(others.map(|node| quoted(context.nodes[*node].name())));
    if !names.is_empty() {
        section.note(markup!["Eviction starts on ", names, ", where the pods use too much ", noun(resource), "."]);
    }
}

pub(super) fn oom_section(context: Context<'_>, node: NodeId, pods: &[PodUsage<'_>]) -> Section {
    let candidates = OomCandidate::ranked(context.simulation(), node, pods);
    let mut section = Section::new("If the node runs out of memory", "");
    if let Some(first) = candidates.first() {
        let name = quoted(&oom_label(first));
        section.lead.text = markup![
            "The kubelet checks memory only every 10 s. If memory runs out before it can evict a pod, the kernel kills ",
            name,
            "."
        ];
    }
    section.note(markup![
        "The kernel kills the container with the highest score, and ignores pod priority. The score is the number of \
        memory pages in use, plus ",
        code("oom_score_adj"),
        " × 0.1% of the node's pages."
    ]);
    section.tabulate(&["Kill order", "Usage", "oom_score_adj", "Score"], &mut candidates.iter().map(oom_row));
    section
}

fn oom_label(candidate: &OomCandidate<'_>) -> String {
    if !has_known_containers(candidate.pod.pod) {
        return candidate.pod.name();
    }
    format!("{}/{}", candidate.pod.name(), candidate.container.name)
}

fn oom_row(candidate: &OomCandidate<'_>) -> Vec<String> {
    let usage = say(MEMORY, candidate.usage);
    vec![oom_label(candidate), usage, candidate.oom_score_adj.to_string(), number(candidate.badness)]
}

pub(super) fn burst_section(context: Context<'_>, node: NodeId, pods: &[PodUsage<'_>]) -> Section {
    let burst = Burst::new(context.simulation(), node, pods);
    let mut section = Section::judged("If all pods grow at once", burst_verdict(&burst));
    context.qualify(&mut section, facts::Verdict::Room);
    section.picture = Some(Picture::Chart(burst_chart(&burst)));
    section.bars.push(gauge("Requests".into(), Paint::Plain, burst.requests, burst.allocatable));
    section.bars.push(gauge("Limits".into(), Paint::Plain, burst.limits, burst.allocatable));
    if let Some(percent) = burst.percent {
        section.note(format!(
            "Before eviction starts, each pod can use its request plus {percent}% of the gap up to its limit."
        ));
    }
    if burst.has_pod_without_limit {
        let allocatable = node_bytes(burst.allocatable);
        section
            .note(format!("A pod with no memory limit is counted as {allocatable}, all that the node has for pods."));
    }
    section
}

fn burst_verdict(burst: &Burst<'_>) -> Verdict {
    if burst.percent.is_none() && !burst.has_pod_without_limit {
        return Verdict::new(
            Tone::Good,
            "The node has enough memory for every pod to reach its limit at the same time.",
        );
    }
    let mut text = markup!["Eviction starts when these pods together use ", node_bytes(burst.allocatable), ". "];
    if burst.has_pod_without_limit {
        text.push("They can reach that, because not every pod has a memory limit.");
    } else {
        text.push(format!("Their limits allow {}.", node_bytes(burst.limits)));
    }
    text.push(burst.victim.map(|pod| markup![" The kubelet would evict ", quoted(&pod.name()), " first."]));
    Verdict::new(Tone::Caution, text)
}
