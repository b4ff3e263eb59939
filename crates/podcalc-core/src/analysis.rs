//! One run of the pipeline, kept so that the report and any detail can be drawn from it.

use std::borrow::Cow;
use std::sync::Arc;

use crate::admission::{self, Admission, Pod, Stored};
use crate::cgroup::Host;
use crate::ids::{Id, NodeId, WorkloadId};
use crate::memo::Memo;
use crate::model::{self, ByName, Documents, Inventory};
use crate::node::{Blueprint, Kubelet, Node};
use crate::options::Options;
use crate::release::{Release, Switches};
use crate::review::{self, Finding};
use crate::scheduler::{NodeInfo, Placement, Scheduler, Tally, Topologies};
use crate::simulate::Simulation;
use crate::simulate::usage::Usage;
use crate::source::{Problem, Source, SourceMap, Span};

/// Analyses an input again and again as it is edited, redoing little but the documents that changed.
#[derive(Debug, Default)]
pub struct Analyzer {
    documents: Documents,
    memory: Memory,
}

/// What was worked out for each workload by itself.
#[derive(Debug, Default)]
struct Memory {
    /// All else that it rests on: the release, the ignored rules, and each policy by where it was read.
    basis: (Release, Vec<String>, Vec<Span>),
    stored: Memo<model::Workload, Arc<Stored>>,
    reviewed: review::Reviewed,
}

impl Analyzer {
    pub fn analyze(&mut self, sources: &[Source<'_>], options: &Options) -> Analysis {
        let (mut inventory, map) = self.documents.read(sources, options.namespace.as_deref());
        let of_nodes = || inventory.nodes.iter().find_map(|node| Release::of_kubelet(node.kubelet_version.as_deref()?));
        let switches = options.kubernetes.or_else(of_nodes).unwrap_or_default().switches();
        let blueprint = apply_scenario(&mut inventory, options);

        let kubelet = Kubelet::new(inventory.kubelet.as_ref(), switches);
        inventory.problems.extend(kubelet.problems());
        let nodes: Vec<_> =
            inventory.nodes.iter().map(|node| Node::new(node, &kubelet, inventory.time_slicing.as_deref())).collect();
        admission::decode(&mut inventory, &switches);
        let basis = (switches.release, options.ignore.clone(), policy_spans(&inventory));
        if basis != self.memory.basis {
            self.memory = Memory { basis, ..Memory::default() };
        }
        let admission = admission::admit(&inventory, &switches, &mut self.memory.stored);
        let topologies = Topologies::default();
        let placement = Scheduler {
            inventory: &inventory,
            nodes: &nodes,
            topologies: &topologies,
            pods: &admission.pods,
            switches: &switches,
        }
        .place();
        let time_sliced = time_sliced(&nodes);
        let context = review::Context {
            time_sliced: &time_sliced,
            inventory: &inventory,
            admission: &admission,
            placement: &placement,
            nodes: &nodes,
            topologies: &topologies,
            kubelet: &kubelet,
            switches: &switches,
            map: &map,
        };
        let findings = review::review(&context, &options.ignore, &mut self.memory.reviewed);

        let tallies = with_controlled_pods(&admission.pods, &placement.tallies);
        Analysis {
            usage: Usage::new(&inventory, &admission.pods, &placement),
            time_sliced,
            options: options.clone(),
            switches,
            map,
            inventory,
            kubelet,
            nodes,
            topologies,
            admission,
            placement,
            tallies,
            blueprint,
            findings,
        }
    }
}

/// A document that is edited gets a new identity, and so do its spans.
fn policy_spans(inventory: &Inventory) -> Vec<Span> {
    let mut spans = Vec::from_iter(inventory.kubelet.as_ref().map(|kubelet| kubelet.span));
    spans.extend(inventory.limit_ranges.iter().map(|range| range.meta.span));
    spans.extend(inventory.runtime_classes.values().map(|class| class.meta.span));
    spans.extend(inventory.priority_classes.values().map(|class| class.meta.span));
    spans
}

fn apply_scenario(inventory: &mut Inventory, options: &Options) -> Option<Blueprint> {
    let scenario = &options.scenario;
    let is_listed = |list: &[String], name: &str| list.iter().any(|listed| listed == name);
    if !(scenario.lost_nodes.is_empty() && scenario.lost_zones.is_empty()) {
        inventory.lose_nodes(|node: &model::Node| {
            is_listed(&scenario.lost_nodes, &node.meta.name)
                || node.zone().is_some_and(|zone| is_listed(&scenario.lost_zones, zone))
        });
    }
    let refused = |message| {
        inventory.problems.push(Problem::error(Span::default(), message).hint("This is the scenario's `newNode`."))
    };
    Blueprint::new(scenario.new_node.as_ref()?).map_err(refused).ok()
}

fn time_sliced(nodes: &[Node]) -> ByName<Span> {
    let mut all = ByName::default();
    for (resource, span) in nodes.iter().flat_map(|node| node.time_sliced.iter()) {
        all.get_or_insert(resource, || *span);
    }
    all
}

/// Adds each workload's tally to those of the controllers above it.
fn with_controlled_pods(pods: &[Pod], own: &[Tally]) -> Vec<Tally> {
    let mut tallies = own.to_vec();
    for (pod, tally) in pods.iter().zip(own).filter(|(pod, _)| !pod.workload.meta.terminating) {
        for controller in std::iter::successors(pod.count.controller, |index| pods[*index].count.controller) {
            tallies[controller].placed += tally.placed;
            tallies[controller].pending += tally.pending;
        }
    }
    tallies
}

/// What was worked out from one input.
#[derive(Debug)]
pub struct Analysis {
    pub(crate) options: Options,
    pub(crate) switches: Switches,
    pub(crate) map: SourceMap,
    pub(crate) inventory: Inventory,
    pub(crate) kubelet: Kubelet,
    pub(crate) nodes: Vec<Node>,
    /// Each resource that some node shares, with where the first such node says so.
    pub(crate) time_sliced: ByName<Span>,
    topologies: Topologies,
    pub(crate) admission: Admission,
    pub(crate) placement: Placement,
    /// For each workload, all its pods, those that were pasted beside it included.
    pub(crate) tallies: Vec<Tally>,
    pub(crate) blueprint: Option<Blueprint>,
    pub(crate) findings: Vec<Finding>,
    pub(crate) usage: Usage,
}

impl Analysis {
    /// How many objects were read from each source, in the order of the sources.
    #[doc(hidden)]
    pub fn objects_by_source(&self) -> &[usize] {
        &self.inventory.objects_by_source
    }

    pub(crate) fn pods(&self) -> &[Pod] {
        &self.admission.pods
    }

    pub(crate) fn scheduler(&self) -> Scheduler<'_> {
        Scheduler {
            inventory: &self.inventory,
            nodes: &self.nodes,
            topologies: &self.topologies,
            pods: self.pods(),
            switches: &self.switches,
        }
    }

    pub(crate) fn simulation(&self) -> Simulation<'_> {
        let Self { admission, placement, kubelet, options, usage, .. } = self;
        Simulation {
            scheduler: self.scheduler(),
            admission,
            placement,
            kubelet,
            options,
            blueprint: self.blueprint.as_ref(),
            usage,
        }
    }

    pub(crate) fn host(&self, node: Option<NodeId>, explain: bool) -> Host<'_> {
        let node = node.and_then(|index| self.nodes.get(index.index()));
        Host { options: &self.options, switches: &self.switches, kubelet: &self.kubelet, node, explain }
    }

    /// It has a node, and the scenario has not taken that away.
    pub(crate) fn is_bound(&self, pod: &Pod) -> bool {
        pod.spec.node_name.as_ref().is_some_and(|name| !self.inventory.is_lost(&name.value))
    }

    pub(crate) fn assigned_node(&self, pod: &Pod) -> Option<NodeId> {
        self.inventory.node_named(&pod.spec.node_name.as_ref()?.value)
    }

    /// The node that a pod's figures are for: its own, else the first.
    pub(crate) fn home(&self, pod: &Pod) -> Option<NodeId> {
        self.assigned_node(pod).or((!self.nodes.is_empty()).then_some(NodeId::default()))
    }

    /// The nodes as one new pod of this workload finds them.
    pub(crate) fn nodes_before(&self, workload: WorkloadId) -> Cow<'_, [NodeInfo]> {
        self.scheduler().without(workload, &self.placement.before)
    }
}
