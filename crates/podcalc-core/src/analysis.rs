//! One run of the pipeline, kept so that the report and any detail can be drawn from it.

use std::sync::Arc;

use podcalc_yaml::{Diagnostic, Span, code, markup};

use crate::admission::{self, DefaultedPod, Pod};
use crate::facts::Facts;
use crate::memo::Memo;
use crate::model::{self, ByName, Documents, Inventory};
use crate::node::{Kubelet, Node, NodeTemplate};
use crate::options::Options;
use crate::release::Release;
use crate::review::{self, Finding};
use crate::scheduler::{PlacementCounts, Scheduler, Topologies};
use crate::simulate::usage::Usage;
use crate::source::Source;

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
    stored: Memo<model::Workload, Arc<DefaultedPod>>,
    reviewed: review::Reviewed,
}

impl Analyzer {
    pub fn analyze(&mut self, sources: &[Source<'_>], options: &Options) -> Analysis {
        let (mut inventory, map) = self.documents.read(sources, options.namespace.as_deref());
        let of_nodes = || inventory.nodes.iter().find_map(|node| Release::of_kubelet(node.kubelet_version.as_deref()?));
        let features = options.kubernetes.or_else(of_nodes).unwrap_or_default().features();
        let node_template = apply_scenario(&mut inventory, options);

        let kubelet = Kubelet::new(inventory.kubelet.as_ref(), features);
        inventory.diagnostics.extend(kubelet.diagnostics());
        let nodes: Vec<_> =
            inventory.nodes.iter().map(|node| Node::new(node, &kubelet, inventory.time_slicing.as_deref())).collect();
        admission::decode(&mut inventory, &features);
        let basis = (features.release, options.ignore.clone(), policy_spans(&inventory));
        if basis != self.memory.basis {
            self.memory = Memory { basis, ..Memory::default() };
        }
        let admission = admission::admit(&inventory, &features, &mut self.memory.stored);
        let topologies = Topologies::default();
        let placement = Scheduler {
            inventory: &inventory,
            nodes: &nodes,
            topologies: &topologies,
            pods: &admission.pods,
            features: &features,
        }
        .place();
        let time_sliced = time_sliced(&nodes);
        let placement_counts = with_controlled_pods(&admission.pods, &placement.placement_counts);
        let facts = Facts {
            usage: Usage::new(&inventory, &admission.pods, &placement),
            time_sliced,
            options: options.clone(),
            features,
            map,
            inventory,
            kubelet,
            nodes,
            topologies,
            admission,
            placement,
            placement_counts,
            node_template,
        };
        let findings = review::review(&facts, &options.ignore, &mut self.memory.reviewed);
        Analysis { facts, findings }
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

fn apply_scenario(inventory: &mut Inventory, options: &Options) -> Option<NodeTemplate> {
    let scenario = &options.scenario;
    let is_listed = |list: &[String], name: &str| list.iter().any(|listed| listed == name);
    if !(scenario.lost_nodes.is_empty() && scenario.lost_zones.is_empty()) {
        inventory.lose_nodes(|node: &model::Node| {
            is_listed(&scenario.lost_nodes, &node.meta.name)
                || node.zone().is_some_and(|zone| is_listed(&scenario.lost_zones, zone))
        });
    }
    let refused = |message| {
        inventory.diagnostics.push(Diagnostic::error(Span::default(), message).hint(markup![
            "This is the scenario's ",
            code("newNode"),
            "."
        ]))
    };
    NodeTemplate::new(scenario.new_node.as_ref()?).map_err(refused).ok()
}

fn time_sliced(nodes: &[Node]) -> ByName<Span> {
    let mut all = ByName::default();
    for (resource, span) in nodes.iter().flat_map(|node| node.time_sliced.iter()) {
        all.get_or_insert(resource, || *span);
    }
    all
}

/// Adds each workload's tally to those of the controllers above it.
fn with_controlled_pods(pods: &[Pod], own: &[PlacementCounts]) -> Vec<PlacementCounts> {
    let mut placement_counts = own.to_vec();
    for (pod, tally) in pods.iter().zip(own).filter(|(pod, _)| !pod.workload.meta.terminating) {
        for controller in std::iter::successors(pod.count.controller, |index| pods[*index].count.controller) {
            placement_counts[controller].placed += tally.placed;
            placement_counts[controller].pending += tally.pending;
        }
    }
    placement_counts
}

/// What was worked out from one input.
#[derive(Debug)]
pub struct Analysis {
    pub(crate) facts: Facts,
    pub(crate) findings: Vec<Finding>,
}

#[cfg(feature = "facts")]
impl Analysis {
    pub fn facts(&self) -> &Facts {
        &self.facts
    }

    pub fn findings(&self) -> &[Finding] {
        &self.findings
    }
}
