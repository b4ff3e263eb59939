//! Every node with everything placed on it.

use podcalc_core::facts::{ClusterUsage, NodeUsage, PendingCause, largest_workloads};
use podcalc_core::stages::ids::{Id, NodeId, WorkloadId};
use podcalc_core::stages::order::{Order, distinct};
use podcalc_core::stages::quantity::{self, CPU, MEMORY, PODS, Quantity, say};
use podcalc_yaml::{Span, code, count, listed, markup, number, quoted};
use serde::{Deserialize, Serialize};

use crate::bar::share;
use crate::{Context, Footer, Phrase, Segment, SegmentKind, Tone};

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
    pub nodes: Vec<ClusterNode>,
    pub unlisted_nodes: usize,
    pub lost_nodes: Vec<String>,
    pub zones: Vec<String>,
    pub footer: Footer,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ClusterNode {
    pub name: Phrase,
    /// Its zone, its pods, and whether it is cordoned or tainted.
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
    let listed_nodes = NodeId::all(context.nodes.len()).take(MOST_LISTED_NODES);
    let inventory = &context.inventory;
    let zones = inventory.nodes.iter().chain(&inventory.lost_nodes).filter_map(|node| node.zone());
    Cluster {
        headline: headline(&usage, context.nodes.len()),
        tone: tone(&usage),
        pending: listed_pending.map(|workload| (*workload, why_pending(context, *workload))).collect(),
        remarks: remarks(&usage),
        legend: coloured.iter().map(|workload| context.workload_name(*workload)).enumerate().collect(),
        nodes: listed_nodes.map(|node| cluster_node(context, node, &coloured)).collect(),
        unlisted_nodes: context.nodes.len().saturating_sub(MOST_LISTED_NODES),
        lost_nodes: inventory.lost_nodes.iter().map(|node| node.meta.name.to_string()).collect(),
        zones: distinct(zones.map(|zone| zone.to_string())),
        footer: footer(context),
    }
}

fn tone(usage: &ClusterUsage) -> Tone {
    if !usage.everything_fits() {
        return Tone::Bad;
    }
    if usage.unchecked > 0 { Tone::Plain } else { Tone::Good }
}

fn headline(usage: &ClusterUsage, nodes: usize) -> String {
    let (pods, nodes) = (count(usage.all_pods(), "pod"), count(nodes, "node"));
    let mut headline = if usage.everything_fits() && usage.unchecked > 0 {
        format!("Everything may fit: {pods} on {nodes}.")
    } else if usage.everything_fits() {
        format!("Everything fits: {pods} on {nodes}.")
    } else {
        format!("{} of {pods} fit on {nodes}.", usage.pods.placed)
    };
    if usage.pods.displaced > 0 {
        headline += &format!(" {} had to move.", count(usage.pods.displaced, "pod"));
    }
    headline
}

fn why_pending(context: Context<'_>, id: WorkloadId) -> Phrase {
    let workload = &context.pods()[id].workload;
    let name = quoted(&workload.name());
    let text = match PendingCause::of(&context, id) {
        PendingCause::LostWithNode => markup![name, " is lost with its node, and nothing would make it again."],
        PendingCause::FailedByKubelet { pods } => {
            markup![name, " has ", count(pods, "pod"), " that the kubelet refuses."]
        }
        PendingCause::WithoutClaims { pods } => {
            markup![name, " has ", count(pods, "pod"), " Pending, because the quota refuses their ephemeral volumes."]
        }
        PendingCause::OnOwnNode { pods, node, message } => {
            let node = quoted(context.nodes[node].name());
            markup![name, " has ", count(pods, "pod"), " Pending. On ", node, ": ", code(message)]
        }
        PendingCause::Unschedulable { pods, error: Some(error) } => {
            let reasons = code(error.filter_summary().unwrap_or_else(|| error.message()));
            markup![name, " has ", count(pods, "pod"), " Pending: ", reasons]
        }
        PendingCause::Unschedulable { pods, error: None } => {
            markup![name, " has ", count(pods, "pod"), " that podcalc did not place."]
        }
    };
    context.phrase([workload.meta.span], text)
}

fn remarks(usage: &ClusterUsage) -> Vec<String> {
    let ClusterUsage { cpu, memory, .. } = usage;
    let (of_cpu, of_memory) = (number(cpu.requested_percent()), number(memory.requested_percent()));
    let mut remarks = vec![format!("Requests take {of_cpu}% of the CPU and {of_memory}% of the memory.")];

    if cpu.limits_percent() > 0 || memory.limits_percent() > 0 {
        let (of_cpu, of_memory) = (number(cpu.limits_percent()), number(memory.limits_percent()));
        let mut remark = format!("Limits come to {of_cpu}% and {of_memory}%.");
        if memory.is_overcommitted() {
            remark += " If the pods use their memory limits together, some are evicted.";
        }
        remarks.push(remark);
    }

    if usage.unchecked > 0 {
        let pods = count(usage.unchecked, "pod");
        remarks.push(format!("For {pods}, the node is not in the input, or a rule such as a volume's is not checked."));
    }

    let mut stranded = Vec::new();
    for (resource, amount) in [(CPU, cpu.stranded), (MEMORY, memory.stranded)] {
        if amount.is_positive() {
            stranded.push(format!("{} of {}", say(resource, amount), quantity::noun(resource)));
        }
    }
    if !stranded.is_empty() {
        remarks.push(format!("Stranded on nodes that are full of something else: {}.", listed(stranded)));
    }
    remarks
}

fn footer(context: Context<'_>) -> Footer {
    let method = "Pods are placed in input order, a tie goes to the first node by name, and nothing is preempted. \
        A real cluster breaks ties at random.";
    let mut caveats = vec![method.into()];
    if context.placement.is_cut_short {
        caveats.push("Placement stopped after 200,000 pods, and the rest count as Pending.".into());
    }
    let commands = ["kubectl describe nodes", "kubectl get pods -A --field-selector status.phase=Pending"];
    Footer { caveats, confirm: commands.map(String::from).into() }
}

fn cluster_node(context: Context<'_>, node: NodeId, coloured: &[WorkloadId]) -> ClusterNode {
    let usage = NodeUsage::of(&context, node);
    let names = usage.node.resources.names().map(|name| &**name);
    let mut resources: Vec<&str> = names.filter(|resource| is_drawn(usage, resource)).collect();
    resources.order_by_key(|resource| quantity::reading_order(resource));
    ClusterNode {
        name: context.node_name(node),
        about: about(usage),
        bars: resources.into_iter().map(|resource| node_bar(context, usage, resource, coloured)).collect(),
    }
}

/// GPUs are drawn even while they are idle, because they cost so much.
fn is_drawn(usage: NodeUsage<'_>, resource: &str) -> bool {
    if resource == PODS {
        return false;
    }
    let is_gpu = resource.contains("nvidia.com/") && usage.node.allocatable(resource).is_positive();
    quantity::is_cpu_or_memory(resource) || usage.requested(resource).is_positive() || is_gpu
}

fn about(usage: NodeUsage<'_>) -> String {
    let object = &usage.node.object;
    let mut parts = Vec::new();
    if let Some(zone) = object.zone() {
        parts.push(zone.to_string());
    }
    let slots = number(usage.node.allocatable(PODS).value());
    parts.push(format!("{} of {slots} pods", usage.requested(PODS).value()));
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
    for group in usage.by_workload(resource) {
        let workload = &context.pods()[group.workload].workload;
        let label = if group.pods > 1 { format!("{} ×{}", workload.name(), group.pods) } else { workload.name() };
        let colour = coloured.iter().position(|each| *each == group.workload);
        bar.add(label, colour, Some(workload.meta.span), group.requested);
    }
    bar.add("its pods".into(), None, None, usage.unattributed_request(resource));

    let mut caption = format!("{} of {}", say(resource, usage.requested(resource)), say(resource, allocatable));
    if quantity::is_cpu_or_memory(resource) && usage.limits(resource).is_positive() {
        caption += &format!(", limits {}%", number(usage.limits_percent(resource)));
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
