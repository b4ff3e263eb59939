//! One run of the pipeline: from the sources, through each stage, to the facts and the findings.

use podcalc_yaml::{Diagnostic, SourceMap, Span, code, markup, quoted};

use crate::admission::{self, AdmissionMemo, Pod};
use crate::devices::Devices;
use crate::facts::{Facts, Unknowns, device_gaps, kubelet_refusals, pool_gaps, pressure_gaps};
use crate::model::{self, ByName, Documents, Inventory};
use crate::node::{Kubelet, Node, NodeTemplate};
use crate::objects::{self, IdentityMemo};
use crate::options::{NewNode, Options, Scenario};
use crate::pools::PoolPlan;
use crate::release::Release;
use crate::review::{self, Finding, ReviewMemo};
use crate::rollout;
use crate::scheduler::{BoundPodsMemo, ClusterState, FeasibilityCache, PlacementCounts, Scheduler, Topologies};
use crate::simulate::usage::Usage;
use crate::source::Source;
use crate::symptoms::Complaints;

/// Analyses an input again and again as it is edited, redoing little but the documents that changed.
// Each cache holds its own key, which is all that its code can see, so nothing here has to empty one.
#[derive(Debug, Default)]
pub struct Analyzer {
    documents: Documents,
    stages: StageMemos,
    review: ReviewMemo,
}

#[derive(Debug, Default)]
struct StageMemos {
    identities: IdentityMemo,
    admission: AdmissionMemo,
    bound_pods: BoundPodsMemo,
}

impl Analyzer {
    pub fn analyze(&mut self, sources: &[Source<'_>], options: &Options) -> Analysis {
        self.run(sources, &[], options)
    }

    /// Analyses `after` as a change to `before`, whose controllers are taken to be running, both in `cluster`.
    #[cfg(feature = "facts")]
    pub fn analyze_change(
        &mut self,
        before: &[Source<'_>],
        after: &[Source<'_>],
        cluster: &[Source<'_>],
        options: &Options,
    ) -> Analysis {
        self.run(&[cluster, after].concat(), before, options)
    }

    fn run(&mut self, sources: &[Source<'_>], assumed_live: &[Source<'_>], options: &Options) -> Analysis {
        let (inventory, map) = self.documents.read(sources, assumed_live, options.namespace.as_deref());
        self.finish(inventory, map, options)
    }

    fn finish(&mut self, inventory: Inventory, map: SourceMap, options: &Options) -> Analysis {
        let facts = run_stages(inventory, map, options, &mut self.stages);
        let findings = review::review(&facts, &mut self.review);
        Analysis { facts, findings }
    }
}

/// Reads inputs apart from analysing them, so that a caller can free large texts in between.
#[cfg(feature = "facts")]
pub struct Reader(Documents);

/// An input that has been read. It borrows no text.
#[cfg(feature = "facts")]
pub struct Reading {
    inventory: Inventory,
    map: SourceMap,
}

#[cfg(feature = "facts")]
impl Reader {
    /// Whatever it keeps, the report and the findings are the same.
    pub fn new(keeps: model::Keeps) -> Self {
        Self(Documents::new(keeps))
    }

    /// The controllers in `assumed_live` are taken to be running.
    pub fn read(&mut self, sources: &[Source<'_>], assumed_live: &[Source<'_>], options: &Options) -> Reading {
        let (inventory, map) = self.0.read(sources, assumed_live, options.namespace.as_deref());
        Reading { inventory, map }
    }
}

#[cfg(feature = "facts")]
impl Reading {
    pub fn inventory(&self) -> &Inventory {
        &self.inventory
    }

    /// `options` are those that it was read with.
    pub fn analyze(self, analyzer: &mut Analyzer, options: &Options) -> Analysis {
        analyzer.finish(self.inventory, self.map, options)
    }
}

fn run_stages(mut inventory: Inventory, map: SourceMap, options: &Options, memos: &mut StageMemos) -> Facts {
    let StageMemos { identities, admission: memo, bound_pods } = memos;
    let features = release(&mut inventory, options).features();
    let node_template = node_template(options.scenario.new_node.as_ref(), &mut inventory.diagnostics);
    let kubelet = Kubelet::new(inventory.kubelet.as_ref(), features);
    inventory.diagnostics.extend(kubelet.diagnostics());
    admission::decode(&mut inventory, &features);
    objects::resolve(&mut inventory, identities);
    let pools = PoolPlan::add_nodes(&mut inventory, &kubelet, memo);

    // A loss of nodes moves only the pods that were on them, so it is first worked out where those were.
    let (mut assignments, mut earlier_state) = (Vec::new(), ClusterState::default());
    if !options.scenario.lost_nodes.is_empty() || !options.scenario.lost_zones.is_empty() {
        let (nodes, topologies) = (Node::all(&inventory, &kubelet), Topologies::default());
        let devices = Devices::new(&inventory);
        let pods = &admission::admit(&inventory, &features, memo).pods;
        let scheduler = Scheduler {
            inventory: &inventory,
            nodes: &nodes,
            topologies: &topologies,
            devices: &devices,
            pods,
            features: &features,
        };
        let earlier = scheduler.place(&[], &earlier_state, &mut BoundPodsMemo::default());
        (assignments, earlier_state) = (earlier.assignments(scheduler), earlier.after.cluster_state);
        remove_lost_nodes(&mut inventory, &options.scenario);
    }

    let (nodes, topologies) = (Node::all(&inventory, &kubelet), Topologies::default());
    let devices = Devices::new(&inventory);
    let cluster = Scheduler {
        inventory: &inventory,
        nodes: &nodes,
        topologies: &topologies,
        devices: &devices,
        pods: &[],
        features: &features,
    };
    let mut admission = admission::admit(&inventory, &features, memo);
    let mut placement = Scheduler { pods: &admission.pods, ..cluster }.place(&assignments, &earlier_state, bound_pods);
    let updates = rollout::play_updates(cluster, &mut admission, &mut placement);
    admission.measure_headroom();
    for (pod, counts) in admission.pods.iter_mut().zip(&placement.placement_counts) {
        pod.deleted += counts.failed + counts.gone;
    }

    let pods = &admission.pods;
    let placement_counts = with_controlled_pods(pods, &placement.placement_counts);
    let scheduler = Scheduler { pods, ..cluster };
    let (complaints, unexplained) = Complaints::new(&inventory.symptoms, pods);
    let gets_new_node = |pod: &Pod| pools.as_ref().is_some_and(|plan| plan.can_add_node_for(pod));
    let mut gaps = device_gaps(scheduler, &placement);
    gaps.extend(pools.iter().flat_map(|plan| pool_gaps(plan, scheduler, &placement)));
    gaps.extend(pressure_gaps(scheduler, &placement.after));
    let mut facts = Facts {
        complaints,
        next_rollouts: rollout::next_rollouts(
            scheduler,
            &admission.quotas,
            &placement,
            &placement_counts,
            &updates,
            &gets_new_node,
        ),
        kubelet_refusals: kubelet_refusals(scheduler, &placement),
        usage: Usage::new(&inventory, pods, &placement),
        unknowns: Unknowns::of(&inventory, pods, gaps).with_volumes(scheduler),
        time_sliced: time_sliced_resources(&nodes),
        options: options.clone(),
        features,
        map,
        inventory,
        kubelet,
        nodes,
        topologies,
        devices,
        admission,
        placement,
        feasibility_before: FeasibilityCache::default(),
        feasibility_after: FeasibilityCache::default(),
        cluster_usage: Default::default(),
        placement_counts,
        updates,
        node_template,
        pools,
    };
    facts.inventory.diagnostics.extend(unexplained);
    facts
}

/// The release in the options, else the nearest to the nodes' newest kubelet, else the default. No kubelet may be newer
/// than the API server, so the newest says most about it.
fn release(inventory: &mut Inventory, options: &Options) -> Release {
    if let Some(release) = options.kubernetes {
        return release;
    }
    let minor_of = |node: &model::Node| Release::minor_of_version(node.kubelet_version.as_deref()?);
    let Some((minor, span)) = inventory.nodes.iter().filter_map(|node| Some((minor_of(node)?, node.meta.span))).max()
    else {
        return Release::default();
    };
    let release = Release::nearest(minor);
    if !Release::is_known(minor) {
        let message = markup![
            "This node runs Kubernetes 1.",
            u32::from(minor),
            ", which podcalc does not know. The answers are for ",
            release,
            ", the nearest release that it knows."
        ];
        inventory.diagnostics.push(Diagnostic::info(span, message));
    }
    release
}

fn remove_lost_nodes(inventory: &mut Inventory, scenario: &Scenario) {
    let unknown_nodes = scenario.lost_nodes.iter().filter(|name| inventory.node_named(name).is_none());
    let unknown_zones = scenario
        .lost_zones
        .iter()
        .filter(|zone| inventory.nodes.iter().all(|node| node.zone().is_none_or(|own| **own != ***zone)));
    let mut warnings = Vec::new();
    for (what, name) in unknown_nodes.map(|name| ("node", name)).chain(unknown_zones.map(|name| ("zone", name))) {
        let message = markup!["The scenario removes the ", what, " ", quoted(name), ", which is not in your YAML."];
        warnings.push(Diagnostic::warning(Span::default(), message));
    }
    inventory.diagnostics.extend(warnings);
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
            let hint = markup!["Fix the node type that you chose, which is the scenario's ", code("newNode"), "."];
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
        if own.placed + own.pending == 0 || pod.workload.meta.terminating {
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
