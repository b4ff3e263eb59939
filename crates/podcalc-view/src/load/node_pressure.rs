//! A node that runs short: the kubelet's eviction order, the kernel's OOM order, and a burst of all its pods.

use podcalc_core::stages::ids::NodeId;
use podcalc_core::stages::quantity::{MEMORY, noun, say};
use podcalc_core::stages::simulate::burst::Burst;
use podcalc_core::stages::simulate::eviction::{EvictionCandidate, NodePressure, exceed_memory_requests};
use podcalc_core::stages::simulate::oom::OomCandidate;
use podcalc_core::stages::simulate::pod_usage::PodUsage;
use podcalc_yaml::{code, listed, markup, number, quoted};

use super::Section;
use super::limits::{gauge, gauge_on_scale};
use super::section::Verdict;
use super::words::with_copies;
use crate::{Context, Tone};

const EVICTION_RULE: &str = "Pods over their request go first, then those of lower priority, \
    then those more bytes over. The QoS class plays no part.";

pub(super) fn eviction_section(context: Context<'_>, node: NodeId, pods: &[PodUsage<'_>], resource: &str) -> Section {
    let pressure = NodePressure::of_node(context.simulation(), node, resource);
    let candidates = EvictionCandidate::ranked(context.simulation(), pods, resource);
    let title = if resource == MEMORY { "2. Evicted by the kubelet" } else { "Disk: evicted when the node runs short" };
    let mut section = Section::judged(title, eviction_verdict(pressure, candidates.first()));
    if let Some(allocatable) = pressure.allocatable {
        section.bars.push(gauge(context.node_name(node), pressure.used, allocatable));
    }
    section.note(EVICTION_RULE);
    let mut rows = candidates.iter().map(|candidate| eviction_row(candidate, resource));
    section.tabulate(&["First to go", "Usage", "Request", "Over by", "Priority", "QoS"], &mut rows);
    section
}

fn eviction_verdict(pressure: NodePressure, first: Option<&EvictionCandidate<'_>>) -> Verdict {
    let tone = if pressure.is_short() { Tone::Bad } else { Tone::Plain };
    let Some(first) = first else {
        return Verdict::new(tone, "Every pod here is critical, so none is evicted.");
    };
    let name = quoted(&first.pod.name());
    if pressure.is_short() {
        let text = markup!["The pods use more than is allocatable, so the kubelet evicts ", name, " first."];
        return Verdict::new(tone, text);
    }
    Verdict::new(tone, markup!["If the node ran short now, ", name, " would go first."])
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
        section.note(markup!["On ", names, ", the pods use more ", noun(resource), " than is allocatable."]);
    }
}

pub(super) fn oom_section(context: Context<'_>, node: NodeId, pods: &[PodUsage<'_>]) -> Section {
    let candidates = OomCandidate::ranked(context.simulation(), node, pods);
    let mut section = Section::new("3. Killed when the node runs out", "");
    if let Some(first) = candidates.first() {
        let name = quoted(&oom_label(first));
        section.lead.text =
            markup!["If memory runs out between the kubelet's checks, 10 s apart, the kernel kills ", name, "."];
    }
    section.note(markup![
        "Badness is the pages in use, plus ",
        code("oom_score_adj"),
        " thousandths of the node's pages. Priority plays no part."
    ]);
    section.tabulate(&["First to die", "Usage", "oom_score_adj", "Badness"], &mut candidates.iter().map(oom_row));
    section
}

fn oom_label(candidate: &OomCandidate<'_>) -> String {
    format!("{}/{}", candidate.pod.name(), candidate.container.name)
}

fn oom_row(candidate: &OomCandidate<'_>) -> Vec<String> {
    let usage = say(MEMORY, candidate.usage);
    vec![oom_label(candidate), usage, candidate.oom_score_adj.to_string(), number(candidate.badness)]
}

pub(super) fn burst_section(context: Context<'_>, node: NodeId, pods: &[PodUsage<'_>]) -> Section {
    let burst = Burst::new(context.simulation(), node, pods);
    let mut section = Section::judged("If all burst together", burst_verdict(&burst));
    let scale = burst.limits.max(burst.allocatable);
    section.bars.push(gauge_on_scale("Requests".into(), burst.requests, burst.allocatable, scale));
    section.bars.push(gauge_on_scale("Limits".into(), burst.limits, burst.allocatable, scale));
    if burst.has_pod_without_limit {
        section.note("A pod without a limit counts as all of allocatable.");
    }
    section
}

fn burst_verdict(burst: &Burst<'_>) -> Verdict {
    let Some(percent) = burst.percent else {
        return Verdict::new(Tone::Good, "Every pod can reach its limit at once.");
    };
    let victim = burst.victim.map(|pod| markup![", with ", quoted(&pod.name())]);
    let text = markup!["They get ", percent, "% of the way from requests to limits. Then eviction begins", victim, "."];
    Verdict::new(Tone::Caution, text)
}
