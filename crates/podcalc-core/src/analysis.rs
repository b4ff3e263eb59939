//! One run of the pipeline: from the sources, through each stage, to the facts and the findings.

use podcalc_yaml::{Diagnostic, SourceMap, Span, code, markup};

use crate::admission::{self, AdmissionMemo, Pod};
use crate::facts::Facts;
use crate::model::{ByName, Documents, Inventory};
use crate::node::{Kubelet, Node, NodeTemplate};
use crate::options::{NewNode, Options, Scenario};
use crate::release::Release;
use crate::review::{self, Finding, ReviewMemo};
use crate::scheduler::{PlacementCounts, Scheduler, Topologies};
use crate::simulate::usage::Usage;
use crate::source::Source;

/// Analyses an input again and again as it is edited, redoing little but the documents that changed.
// Each cache holds its own key, which is all that its code can see, so nothing here has to empty one.
#[derive(Debug, Default)]
pub struct Analyzer {
    documents: Documents,
    admission: AdmissionMemo,
    review: ReviewMemo,
}

impl Analyzer {
    pub fn analyze(&mut self, sources: &[Source<'_>], options: &Options) -> Analysis {
        let (inventory, map) = self.documents.read(sources, options.namespace.as_deref());
        let facts = run_stages(inventory, map, options, &mut self.admission);
        let findings = review::review(&facts, &mut self.review);
        Analysis { facts, findings }
    }
}

fn run_stages(mut inventory: Inventory, map: SourceMap, options: &Options, memo: &mut AdmissionMemo) -> Facts {
    let features = release(&inventory, options).features();
    remove_lost_nodes(&mut inventory, &options.scenario);
    let node_template = node_template(options.scenario.new_node.as_ref(), &mut inventory.diagnostics);

    let kubelet = Kubelet::new(inventory.kubelet.as_ref(), features);
    inventory.diagnostics.extend(kubelet.diagnostics());
    let time_slicing = inventory.time_slicing.as_deref();
    let nodes: Vec<_> = inventory.nodes.iter().map(|node| Node::new(node, &kubelet, time_slicing)).collect();

    admission::decode(&mut inventory, &features);
    let admission = admission::admit(&inventory, &features, memo);

    let topologies = Topologies::default();
    let pods = &admission.pods;
    let scheduler =
        Scheduler { inventory: &inventory, nodes: &nodes, topologies: &topologies, pods, features: &features };
    let placement = scheduler.place();

    Facts {
        usage: Usage::new(&inventory, pods, &placement),
        placement_counts: with_controlled_pods(pods, &placement.placement_counts),
        time_sliced: time_sliced_resources(&nodes),
        options: options.clone(),
        features,
        map,
        inventory,
        kubelet,
        nodes,
        topologies,
        admission,
        placement,
        node_template,
    }
}

/// The release in the options, else that of the first node whose kubelet podcalc knows, else the default.
fn release(inventory: &Inventory, options: &Options) -> Release {
    if let Some(release) = options.kubernetes {
        return release;
    }
    let mut versions = inventory.nodes.iter().filter_map(|node| node.kubelet_version.as_deref());
    versions.find_map(Release::of_kubelet).unwrap_or_default()
}

fn remove_lost_nodes(inventory: &mut Inventory, scenario: &Scenario) {
    if scenario.lost_nodes.is_empty() && scenario.lost_zones.is_empty() {
        return;
    }
    inventory.lose_nodes(|node| {
        let is_in_lost_zone = node.zone().is_some_and(|zone| is_listed(&scenario.lost_zones, zone));
        is_in_lost_zone || is_listed(&scenario.lost_nodes, &node.meta.name)
    });
}

fn is_listed(names: &[String], name: &str) -> bool {
    names.iter().any(|listed| listed == name)
}

fn node_template(new_node: Option<&NewNode>, diagnostics: &mut Vec<Diagnostic>) -> Option<NodeTemplate> {
    match NodeTemplate::new(new_node?) {
        Ok(template) => Some(template),
        Err(message) => {
            let hint = markup!["This is the scenario's ", code("newNode"), "."];
            diagnostics.push(Diagnostic::error(Span::default(), message).hint(hint));
            None
        }
    }
}

fn time_sliced_resources(nodes: &[Node]) -> ByName<Span> {
    let mut resources = ByName::default();
    for (resource, span) in nodes.iter().flat_map(|node| node.time_sliced.iter()) {
        resources.get_or_insert(resource, || *span);
    }
    resources
}

/// Adds each workload's own counts to those of the controllers above it.
fn with_controlled_pods(pods: &[Pod], own_counts: &[PlacementCounts]) -> Vec<PlacementCounts> {
    let mut totals = own_counts.to_vec();
    for (pod, own) in pods.iter().zip(own_counts) {
        if pod.workload.meta.terminating {
            continue;
        }
        let mut above = pod.count.controller;
        while let Some(controller) = above {
            totals[controller].placed += own.placed;
            totals[controller].pending += own.pending;
            above = pods[controller].count.controller;
        }
    }
    totals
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
