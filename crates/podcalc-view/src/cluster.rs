//! Every node with everything placed on it.

use podcalc_core::facts::{
    ClusterResource, ClusterUsage, Grouping, NodeUsage, PendingCause, Verdict, largest_workloads,
};
use podcalc_core::stages::ids::{NodeId, WorkloadId};
use podcalc_core::stages::order::{Order, distinct};
use podcalc_core::stages::quantity::{self, CPU, MEMORY, PODS, Quantity, say};
use podcalc_yaml::{Span, code, count, markup, number, quoted};
use serde::{Deserialize, Serialize};

use crate::bar::share;
use crate::node_groups::{drawn_resources, grouping, node_group};
use crate::reported::{is_well, overrule_room, status_suffix};
use crate::unknown::{in_plain_words, what_is_missing};
use crate::{Context, Footer, NodeGroup, Phrase, Segment, SegmentKind, Tone};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Cluster {
    pub headline: String,
    pub tone: Tone,
    /// Each workload with pods that find no node, by its index.
    pub pending: Vec<(WorkloadId, Phrase)>,
    /// How full the nodes are, what is stranded, and how far limits are overcommitted.
    pub remarks: Vec<String>,
    /// The workloads that have a colour, with that colour.
    pub legend: Vec<(usize, Phrase)>,
    pub groups: Vec<NodeGroup>,
    /// If the groups are zones, the subtotals of the pools that cut across them.
    pub pools: Vec<NodeGroup>,
    /// Group by group.
    pub nodes: Vec<ClusterNode>,
    pub unlisted_nodes: usize,
    pub lost_nodes: Vec<String>,
    pub zones: Vec<String>,
    pub footer: Footer,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ClusterNode {
    pub name: Phrase,
    /// Its zone or pool unless its group says that, its pods, and whether it is cordoned or tainted.
    pub about: String,
    pub bars: Vec<NodeBar>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct NodeBar {
    pub title: String,
    pub segments: Vec<Segment>,
    /// What is requested of what is allocatable, and what limits come to.
    pub caption: String,
}

const MOST_LISTED_NODES: usize = 60;
const MOST_LISTED_PENDING: usize = 20;
/// The largest workloads get a colour each, and the rest share one.
const MOST_COLOURED_WORKLOADS: usize = 6;

pub(crate) fn cluster(context: Context<'_>) -> Cluster {
    let usage = ClusterUsage::of(&context);
    // In input order, so that a colour stays put while an amount is edited.
    let coloured = largest_workloads(&context, MOST_COLOURED_WORKLOADS);
    let listed_pending = usage.unplaced.iter().take(MOST_LISTED_PENDING);
    let grouping = grouping(context);
    let (groups, nodes) = grouped_nodes(context, grouping, &coloured);
    let inventory = &context.inventory;
    let zones = inventory.nodes.iter().chain(&inventory.lost_nodes).filter_map(|node| node.zone());
    let (headline, tone) = overrule_room(context, verdict(context, &usage));
    Cluster {
        headline,
        tone,
        pending: listed_pending.map(|workload| (*workload, why_pending(context, *workload))).collect(),
        remarks: remarks(context, &usage),
        legend: coloured.iter().map(|workload| context.workload_name(*workload)).enumerate().collect(),
        groups,
        pools: if grouping == Some(Grouping::Zone) { pool_subtotals(context) } else { Vec::new() },
        unlisted_nodes: context.nodes.len() - nodes.len(),
        nodes,
        lost_nodes: inventory.lost_nodes.iter().map(|node| node.meta.name.to_string()).collect(),
        zones: distinct(zones.map(|zone| zone.to_string())),
        footer: footer(context),
    }
}

/// If there are too many nodes to list, each group lists its first few.
fn grouped_nodes(
    context: Context<'_>,
    grouping: Option<Grouping>,
    coloured: &[WorkloadId],
) -> (Vec<NodeGroup>, Vec<ClusterNode>) {
    let mut sets = grouping.unwrap_or(Grouping::Zone).sets(&context);
    sets.truncate(MOST_LISTED_NODES);
    let lists_all = context.nodes.len() <= MOST_LISTED_NODES;
    let most_in_group = if lists_all { MOST_LISTED_NODES } else { MOST_LISTED_NODES / sets.len() };
    let (mut groups, mut nodes) = (Vec::new(), Vec::new());
    for set in &sets {
        let first = nodes.len();
        for &node in set.nodes.iter().take(most_in_group) {
            nodes.push(cluster_node(context, node, grouping, coloured));
        }
        groups.push(NodeGroup { listed: first..nodes.len(), ..node_group(context, grouping, set) });
    }
    (groups, nodes)
}

fn pool_subtotals(context: Context<'_>) -> Vec<NodeGroup> {
    let sets = Grouping::Pool.sets(&context);
    if sets.len() < 2 {
        return Vec::new();
    }
    sets.iter().take(MOST_LISTED_NODES).map(|set| node_group(context, Some(Grouping::Pool), set)).collect()
}

/// Such as `3 nodes`, or `2 pasted nodes and 1 planned node`.
pub(crate) fn nodes_in_words(facts: &podcalc_core::facts::Facts) -> String {
    match (facts.nodes.len() - facts.planned_nodes(), facts.planned_nodes()) {
        (pasted, 0) => count(pasted, "node"),
        (0, planned) => count(planned, "planned node"),
        (pasted, planned) => format!("{} and {}", count(pasted, "pasted node"), count(planned, "planned node")),
    }
}

fn verdict(context: Context<'_>, usage: &ClusterUsage) -> (String, Tone) {
    let nodes = &nodes_in_words(&context);
    let Some(gap) = context.unknowns.doubt(Verdict::Room) else {
        if usage.refused > 0 && tone(usage) == Tone::Good {
            return (beside_refused_pods(usage, nodes), Tone::Plain);
        }
        return (headline(usage, nodes), tone(usage));
    };
    let missing = in_plain_words(&what_is_missing(&context, gap));
    if usage.everything_fits() {
        let known = where_pods_run(usage, nodes);
        return (format!("podcalc placed {known}, but cannot tell whether everything fits. {missing}"), Tone::Caution);
    }
    let is_certain = usage.unplaced.iter().any(|workload| !context.may_fit_after_all(&context.pods()[*workload]));
    (format!("{} {missing}", headline(usage, nodes)), if is_certain { Tone::Bad } else { Tone::Caution })
}

fn beside_refused_pods(usage: &ClusterUsage, nodes: &str) -> String {
    let refusal = format!("The API server refuses {} before scheduling.", count(usage.refused, "pod"));
    if usage.all_pods() == 0 {
        return format!("No pod runs. {refusal}");
    }
    format!("The admitted pods fit: {}. {refusal}", where_pods_run(usage, nodes))
}

fn tone(usage: &ClusterUsage) -> Tone {
    if !usage.everything_fits() {
        return Tone::Bad;
    }
    if usage.unchecked > 0 { Tone::Plain } else { Tone::Good }
}

/// Autopilot's and Fargate's pods are on none of the pasted nodes.
fn where_pods_run(usage: &ClusterUsage, nodes: &str) -> String {
    let on_pasted = usage.all_pods().saturating_sub(usage.hosted);
    let pasted = format!("{} on {nodes}", count(on_pasted, "pod"));
    let hosted = format!("{} on nodes that the platform starts", count(usage.hosted, "pod"));
    match (on_pasted, usage.hosted) {
        (_, 0) => pasted,
        (0, _) => hosted,
        _ => format!("{pasted}, and {hosted}"),
    }
}

fn headline(usage: &ClusterUsage, nodes: &str) -> String {
    let placed = where_pods_run(usage, nodes);
    let mut headline = if usage.everything_fits() && usage.unchecked > 0 {
        format!("Everything may fit: {placed}.")
    } else if usage.everything_fits() {
        format!("Everything fits: {placed}.")
    } else {
        let pods = count(usage.all_pods().saturating_sub(usage.hosted), "pod");
        format!("{} of {pods} fit on {nodes}.", usage.pods.placed.saturating_sub(usage.hosted))
    };
    if usage.pods.displaced > 0 {
        headline += &format!(" {} had to leave a removed node.", count(usage.pods.displaced, "pod"));
    }
    headline
}

fn why_pending(context: Context<'_>, id: WorkloadId) -> Phrase {
    let workload = &context.pods()[id].workload;
    let name = quoted(&context.inventory.unambiguous_name(workload));
    let text = match PendingCause::of(&context, id) {
        PendingCause::LostWithNode => {
            markup![name, " is lost with its node, because no controller would create it again."]
        }
        PendingCause::FailedByKubelet { pods } => {
            markup![name, " has ", count(pods, "pod"), " that the kubelet refuses to run."]
        }
        PendingCause::WithoutClaims { pods } => {
            markup![
                name,
                " has ",
                count(pods, "pod"),
                " Pending, because the claims of their ephemeral volumes are refused."
            ]
        }
        PendingCause::OnOwnNode { pods, node, message } => {
            let node = quoted(context.nodes[node].name());
            markup![name, " has ", count(pods, "pod"), " Pending. On ", node, ": ", code(message)]
        }
        PendingCause::Unschedulable { pods, error: Some(error) } => {
            let reasons = code(error.filter_summary().unwrap_or_else(|| error.message()));
            let hold = crate::volumes::hold(context, id).map(|hold| markup![". ", hold.text]);
            markup![name, " has ", count(pods, "pod"), " Pending: ", reasons, hold]
        }
        PendingCause::Unschedulable { pods, error: None } => {
            markup![name, " has ", count(pods, "pod"), " that podcalc did not place."]
        }
    };
    context.phrase([workload.meta.span], text)
}

fn remarks(context: Context<'_>, usage: &ClusterUsage) -> Vec<String> {
    let [cpu, memory] = &[CPU, MEMORY].map(|resource| ClusterResource::of_all_nodes(&context, resource));
    let (of_cpu, of_memory) = (number(cpu.requested_percent()), number(memory.requested_percent()));
    let mut remarks = vec![format!("The pods request {of_cpu}% of the nodes' CPU and {of_memory}% of their memory.")];

    let mut limits = Vec::new();
    for (percent, noun) in [(cpu.limits_percent(), "CPU"), (memory.limits_percent(), "memory")] {
        if percent > 0 {
            limits.push(format!("{}% of the {noun}", number(percent)));
        }
    }
    if !limits.is_empty() {
        let mut remark = format!("Their limits add up to {}.", limits.join(" and "));
        if memory.is_overcommitted() {
            remark += " If all pods reach their memory limits at the same time, some will be evicted.";
        }
        remarks.push(remark);
    }

    if usage.hosted > 0 {
        let pods = count(usage.hosted, "pod");
        remarks.push(format!("The platform starts nodes for {pods}, so these figures for your nodes leave them out."));
    }
    if usage.unchecked > usage.hosted {
        let pods = count(usage.unchecked - usage.hosted, "pod");
        remarks.push(format!(
            "podcalc cannot be sure about {pods}. Either the node is not in your YAML, or there is a scheduling rule \
            that podcalc does not check, such as the zone of a volume that was not pasted."
        ));
    }

    remarks.extend(stranded_remark(cpu, CPU, MEMORY));
    remarks.extend(stranded_remark(memory, MEMORY, CPU));
    remarks
}

fn stranded_remark(sum: &ClusterResource, resource: &str, other: &str) -> Option<String> {
    if !sum.stranded.is_positive() {
        return None;
    }
    let (amount, noun, other) = (say(resource, sum.stranded), quantity::noun(resource), quantity::noun(other));
    let mut cause = format!("have almost no {other} left");
    if sum.is_stranded_by_pod_count {
        cause = format!("run their maximum number of pods or {cause}");
    }
    Some(format!("{amount} of {noun} is free but unusable, because those nodes {cause}."))
}

fn footer(context: Context<'_>) -> Footer {
    let method = "podcalc places pods in the order of your YAML, and preempts none. If two nodes score the same, it \
        picks the first by name, where a real scheduler picks at random.";
    let mut caveats = vec![method.into()];
    if context.planned_nodes() > 0 {
        caveats.push("On planned nodes, pods that choose their nodes go first, and then the largest.".into());
    }
    if context.placement.is_cut_short {
        caveats.push("podcalc stopped after placing 200,000 pods, and counts the rest as Pending.".into());
    }
    let commands = ["kubectl describe nodes", "kubectl get pods -A --field-selector status.phase=Pending"];
    Footer { caveats, confirm: commands.map(String::from).into() }
}

fn cluster_node(
    context: Context<'_>,
    node: NodeId,
    grouping: Option<Grouping>,
    coloured: &[WorkloadId],
) -> ClusterNode {
    let usage = NodeUsage::of(&context, node);
    let resources = drawn_resources(usage);
    ClusterNode {
        name: context.node_name(node),
        about: about(usage, grouping),
        bars: resources.into_iter().map(|resource| node_bar(context, usage, resource, coloured)).collect(),
    }
}

fn about(usage: NodeUsage<'_>, grouping: Option<Grouping>) -> String {
    let object = &usage.node.object;
    let mut parts = Vec::new();
    for (other, noun) in [(Grouping::Zone, "zone"), (Grouping::Pool, "pool")] {
        if let Some(name) = other.name_for(object)
            && grouping != Some(other)
        {
            parts.push(format!("{noun} {name}"));
        }
    }
    let slots = number(usage.node.allocatable(PODS).value());
    parts.push(format!("{} of {slots} pods", usage.requested(PODS).value()));
    if object.is_planned() {
        parts.push("planned".into());
    }
    if object.unschedulable.is_some() {
        parts.push("cordoned".into());
    }
    if !object.taints.is_empty() {
        parts.push("tainted".into());
    }
    parts.join(", ")
}

fn node_bar(context: Context<'_>, usage: NodeUsage<'_>, resource: &str, coloured: &[WorkloadId]) -> NodeBar {
    let allocatable = usage.node.allocatable(resource);
    let mut bar = StackedBar { context, resource, allocatable, segments: Vec::new() };
    let mut groups = usage.by_workload(resource);
    groups.order_by_key(|group| is_well(context, group.workload));
    for group in groups {
        let workload = &context.pods()[group.workload].workload;
        let label = if group.pods > 1 { format!("{} ×{}", workload.name(), group.pods) } else { workload.name() };
        let label = label + &status_suffix(context, group.workload);
        let colour = coloured.iter().position(|each| *each == group.workload);
        bar.add(label, colour, Some(workload.meta.span), group.requested);
    }
    bar.add("other pods".into(), None, None, usage.unattributed_request(resource));

    let mut caption = format!("{} of {}", say(resource, usage.requested(resource)), say(resource, allocatable));
    if quantity::is_cpu_or_memory(resource) && usage.limits(resource).is_positive() {
        caption += &format!(", limits {}%", number(usage.limits_percent(resource)));
    }
    if let Some(in_use) = usage.in_use(resource) {
        caption += &format!(", {} in use", say(resource, in_use));
    }
    NodeBar { title: quantity::title(resource).into(), segments: bar.segments, caption }
}

struct StackedBar<'a> {
    context: Context<'a>,
    resource: &'a str,
    allocatable: Quantity,
    segments: Vec<Segment>,
}

impl StackedBar<'_> {
    fn add(&mut self, label: String, colour: Option<usize>, span: Option<Span>, amount: Quantity) {
        let width = share(amount, self.allocatable);
        if width > 0.0 {
            let kind = colour.map_or(SegmentKind::Plain, SegmentKind::Coloured);
            self.segments.push(Segment {
                label,
                kind,
                amount: self.context.figure(span, self.resource, Some(amount)),
                width,
            });
        }
    }
}
