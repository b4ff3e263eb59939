//! PodTopologySpread: keeps the pods that a selector matches even across zones, hosts or other domains.
//!
//! filter: matching pods in the node's domain + this pod - matching pods in the emptiest domain <= maxSkew
//!
//! raw = Σ matching pods × ln(domains + 2) + maxSkew - 1, and score = 100 × (highest + lowest - raw) ÷ highest
//!
//! Upstream: `pkg/scheduler/framework/plugins/podtopologyspread/`.

use std::borrow::Cow;
use std::cell::Cell;
use std::sync::Arc;

use podcalc_yaml::{code, count, markup, quoted};

use crate::admission::Pod;
use crate::ids::{Id, NodeId, WorkloadId};
use crate::matching::{self, selector_matches};
use crate::model::{HOSTNAME_LABEL, LabelSelector, SpreadConstraint};
use crate::node::Node;
use crate::release::Features;
use crate::scheduler::Snapshot;
use crate::scheduler::default_spread::{default_selector, system_default_constraints};
use crate::scheduler::framework::*;
use crate::scheduler::topology::{Topology, in_its_domain};

pub const PLUGIN: Registration = Registration::named("PodTopologySpread").pre_filter(pre_filter).score_weight(2);

struct PodTopologySpread<'a> {
    handle: Handle<'a>,
    /// A node that lacks any of the topology keys is left out. That holds for all but the built-in constraints.
    requires_all_topologies: bool,
    /// `DoNotSchedule`, for Filter.
    hard: Vec<ConstraintState<'a>>,
    /// `ScheduleAnyway`, for Score.
    soft: Vec<ConstraintState<'a>>,
}

/// One constraint, with the pods that match it.
struct ConstraintState<'a> {
    constraint: &'a SpreadConstraint,
    /// `None` matches no pod.
    selector: Option<Cow<'a, LabelSelector>>,
    /// The selector matches the pod that is being scheduled.
    matches_itself: bool,
    topology: Arc<Topology>,
    is_by_hostname: bool,
    /// For each node, whether its pods count towards its domain.
    is_included: Vec<bool>,
    /// `None` for a domain without an included node.
    pods_by_domain: Vec<Option<i64>>,
    pods_by_node: Vec<i64>,
    /// `None` if it has to be found again.
    minimum: Cell<Option<Minimum>>,
    /// Set by PreScore.
    normalizing_weight: f64,
}

/// The lowest count of any domain. It holds until each of the domains that have it has gained a pod.
#[derive(Clone, Copy)]
struct Minimum {
    pods: i64,
    domains: usize,
}

fn pre_filter<'a>(handle: Handle<'a>, _: &Snapshot) -> PluginState<'a> {
    let own_constraints = &handle.pod.spec.placement.spread;
    if own_constraints.is_empty() {
        return build_default_constraints(handle);
    }
    if !has_bearing(handle, own_constraints) {
        return None;
    }
    Some(Box::new(PodTopologySpread::new(handle, own_constraints, None, true)))
}

/// Filter looks only at the hard constraints.
fn has_bearing(handle: Handle<'_>, constraints: &[SpreadConstraint]) -> bool {
    constraints.iter().any(|constraint| constraint.is_hard || !handle.only_filters)
}

/// A pod without constraints is spread from the other pods of its Services and its controller. Upstream: `common.go`.
#[doc(alias = "buildDefaultConstraints")]
fn build_default_constraints(handle: Handle<'_>) -> PluginState<'_> {
    let configured = handle.profile.pod_topology_spread.default_constraints.as_deref();
    let constraints = configured.unwrap_or(system_default_constraints());
    if !has_bearing(handle, constraints) {
        return None;
    }
    let selector = default_selector(handle.scheduler, handle.pod);
    if selector.0.is_empty() {
        return None;
    }
    Some(Box::new(PodTopologySpread::new(handle, constraints, Some(selector), configured.is_some())))
}

impl<'a> PodTopologySpread<'a> {
    /// `default_selector` takes the place of each constraint's own.
    fn new(
        handle: Handle<'a>,
        constraints: &'a [SpreadConstraint],
        default_selector: Option<Cow<'a, LabelSelector>>,
        requires_all_topologies: bool,
    ) -> Self {
        let mut plugin = Self { handle, requires_all_topologies, hard: Vec::new(), soft: Vec::new() };
        for constraint in constraints {
            let selector = default_selector.clone().or(constraint.selector.as_ref().map(Cow::Borrowed));
            let state = ConstraintState::new(handle, constraint, selector);
            if constraint.is_hard { plugin.hard.push(state) } else { plugin.soft.push(state) }
        }
        for states in [&mut plugin.hard, &mut plugin.soft] {
            if states.iter().all(|state| state.includes_every_node(handle)) {
                states.iter_mut().for_each(ConstraintState::include_every_node);
                continue;
            }
            for (id, node) in NodeId::enumerate(handle.scheduler.nodes) {
                if requires_all_topologies && !node_labels_match_spread_constraints(id, states) {
                    continue;
                }
                let is_selected = matching::required_node_affinity_matches(&handle.pod.spec.placement, &node.object);
                for state in states.iter_mut() {
                    if match_node_inclusion_policies(state.constraint, handle.pod, node, is_selected) {
                        state.include(id);
                    }
                }
            }
        }
        plugin
    }

    /// `count` is negative for pods that leave. Upstream: `filtering.go`.
    #[doc(alias = "updateWithPod")]
    fn update_with_pod(&mut self, node: NodeId, workload: WorkloadId, count: i64) {
        let other = &self.handle.scheduler.pods[workload];
        for state in self.hard.iter_mut().chain(&mut self.soft) {
            if state.counts_pod(self.handle.pod, other) {
                state.update(node, count);
            }
        }
    }

    /// An ignored node scores zero, and plays no part in the others' scores.
    fn is_ignored(&self, node: NodeId) -> bool {
        self.requires_all_topologies && !node_labels_match_spread_constraints(node, &self.soft)
    }

    /// How many domains the feasible nodes are in. The nodes that lack the label count as one.
    fn topology_size(&self, state: &ConstraintState<'_>, feasible: &[Candidate]) -> usize {
        let mut single_node_domains = 0;
        let mut shared_domains = Vec::new();
        for candidate in feasible {
            if self.is_ignored(candidate.node) {
                continue;
            }
            if state.is_by_hostname || state.topology.is_alone(candidate.node) {
                single_node_domains += candidate.count;
                continue;
            }
            let domain = state.topology.domain(candidate.node);
            if let Err(position) = shared_domains.binary_search(&domain) {
                shared_domains.insert(position, domain);
            }
        }
        single_node_domains + shared_domains.len()
    }
}

/// The node has every constraint's topology key. Upstream: `common.go`.
#[doc(alias = "nodeLabelsMatchSpreadConstraints")]
fn node_labels_match_spread_constraints(node: NodeId, states: &[ConstraintState<'_>]) -> bool {
    states.iter().all(|state| state.topology.domain(node).is_some())
}

/// `nodeAffinityPolicy` and `nodeTaintsPolicy`. `is_selected` says whether the node meets the pod's node affinity.
/// Upstream: `common.go`.
#[doc(alias = "matchNodeInclusionPolicies")]
fn match_node_inclusion_policies(constraint: &SpreadConstraint, pod: &Pod, node: &Node, is_selected: bool) -> bool {
    if constraint.honors_node_affinity && !is_selected {
        return false;
    }
    !constraint.honors_taints
        || matching::find_matching_untolerated_taint(&pod.spec.tolerations, &node.object).is_none()
}

impl Plugin for PodTopologySpread<'_> {
    fn watched_pods(&self) -> WatchedPods {
        WatchedPods::Selected
    }

    fn watched_selectors<'s>(&'s self, selectors: &mut Vec<&'s LabelSelector>) {
        selectors.extend(self.hard.iter().chain(&self.soft).filter_map(|state| state.selector.as_deref()));
    }

    fn is_affected_by(&self, other: &Pod) -> bool {
        self.hard.iter().chain(&self.soft).any(|state| state.counts_pod(self.handle.pod, other))
    }

    fn add_pod(&mut self, node: NodeId, workload: WorkloadId, count: u64) {
        self.update_with_pod(node, workload, count as i64);
    }

    fn remove_pod(&mut self, node: NodeId, workload: WorkloadId) {
        self.update_with_pod(node, workload, -1);
    }

    fn skips_filter(&self) -> bool {
        self.hard.is_empty()
    }

    fn filter<'r>(&'r self, node: NodeRef<'r>, status: &mut Status<'r>) {
        for state in &self.hard {
            let constraint = state.constraint;
            let Some(matching_pods) = state.pods_in_domain(node.id) else {
                status.reject(MissingLabel(constraint));
                continue;
            };
            let fewest_pods = state.min_match_num();
            let skew = matching_pods + i64::from(state.matches_itself) - fewest_pods;
            if skew > constraint.max_skew {
                status.reject(TooMuchSkew { constraint, matching_pods, fewest_pods });
            }
        }
    }

    fn room(&self, node: NodeRef<'_>) -> Option<Room> {
        let counting = self.hard.iter().filter(|state| state.counts_pod(self.handle.pod, self.handle.pod));
        let pods = counting.filter_map(|state| state.room(node.id)).min()?;
        Some(Room { pods, then: markup![code("maxSkew"), " allows no more until other nodes get some"] })
    }

    fn pre_score(&mut self, feasible: &[Candidate]) -> bool {
        for index in 0..self.soft.len() {
            let size = self.topology_size(&self.soft[index], feasible);
            self.soft[index].normalizing_weight = topology_normalizing_weight(size);
        }
        !self.soft.is_empty()
    }

    fn score(&self, node: NodeRef<'_>) -> i64 {
        let mut score = 0.0;
        for state in &self.soft {
            let Some(in_domain) = state.pods_in_domain(node.id) else { continue };
            let count = if state.is_by_hostname { state.pods_by_node[node.id] } else { in_domain };
            score += score_for_count(count, state.constraint.max_skew, state.normalizing_weight);
        }
        score.round() as i64
    }

    fn normalize_score(&self, scores: &mut [NodeScore]) {
        let mut lowest = i64::MAX;
        let mut highest = i64::MIN;
        for scored in scores.iter().filter(|scored| !self.is_ignored(scored.node)) {
            lowest = lowest.min(scored.score);
            highest = highest.max(scored.score);
        }
        for scored in scores {
            scored.score = match highest {
                _ if self.is_ignored(scored.node) => 0,
                0 => MAX_NODE_SCORE,
                _ => MAX_NODE_SCORE * (highest + lowest - scored.score) / highest,
            };
        }
    }

    fn fast_path(&self) -> FastPath {
        FastPath::BySignature
    }

    fn node_signature(&self, NodeRef { id, .. }: NodeRef<'_>, signature: &mut NodeSignature) {
        for state in self.hard.iter().chain(&self.soft) {
            let in_own_domain = if state.topology.is_alone(id) { state.pods_in_domain(id) } else { None };
            let on_node = if state.is_by_hostname { state.pods_by_node[id] } else { 0 };
            signature.push(state.topology.signature(id));
            signature.push(in_own_domain.unwrap_or(0));
            signature.push(on_node);
        }
    }
}

/// Upstream: `scoring.go`.
#[doc(alias = "topologyNormalizingWeight")]
fn topology_normalizing_weight(size: usize) -> f64 {
    ((size + 2) as f64).ln()
}

/// Upstream: `scoring.go`.
#[doc(alias = "scoreForCount")]
fn score_for_count(count: i64, max_skew: i64, normalizing_weight: f64) -> f64 {
    count as f64 * normalizing_weight + (max_skew - 1) as f64
}

impl<'a> ConstraintState<'a> {
    /// No node is included yet.
    fn new(handle: Handle<'a>, constraint: &'a SpreadConstraint, selector: Option<Cow<'a, LabelSelector>>) -> Self {
        let nodes = handle.scheduler.nodes;
        let topology = handle.scheduler.topologies.of(&constraint.topology_key, nodes);
        Self {
            constraint,
            matches_itself: selector.as_ref().is_some_and(|selector| selector_matches(selector, handle.pod.labels())),
            selector,
            is_by_hostname: &*constraint.topology_key == HOSTNAME_LABEL,
            is_included: vec![false; nodes.len()],
            pods_by_domain: vec![None; topology.domain_count()],
            pods_by_node: vec![0; nodes.len()],
            topology,
            minimum: Cell::new(None),
            normalizing_weight: 0.0,
        }
    }

    /// Whether it is plain, without a look at each node, that none is left out.
    fn includes_every_node(&self, Handle { scheduler, pod, .. }: Handle<'_>) -> bool {
        let placement = &pod.spec.placement;
        let is_choosy = !placement.node_selector.is_empty() || placement.node_affinity.is_some();
        self.topology.has_every_node()
            && !(self.constraint.honors_node_affinity && is_choosy)
            && !(self.constraint.honors_taints && scheduler.topologies.is_any_tainted_or_cordoned(scheduler.nodes))
    }

    fn include_every_node(&mut self) {
        self.is_included.fill(true);
        self.pods_by_domain.fill(Some(0));
    }

    fn include(&mut self, node: NodeId) {
        self.is_included[node] = true;
        if let Some(domain) = self.topology.domain(node) {
            self.pods_by_domain[domain.index()] = Some(0);
        }
    }

    /// An empty selector counts no pod, though it does match the pod itself. Upstream: `common.go`.
    #[doc(alias = "countPodsMatchSelector")]
    fn counts_pod(&self, pod: &Pod, other: &Pod) -> bool {
        if other.workload.namespace() != pod.workload.namespace() || other.workload.meta.terminating {
            return false;
        }
        let Some(selector) = &self.selector else { return false };
        !selector.0.is_empty() && selector_matches(selector, other.labels())
    }

    fn update(&mut self, node: NodeId, count: i64) {
        self.pods_by_node[node] += count;
        if !self.is_included[node] {
            return;
        }
        let Some(domain) = self.topology.domain(node) else { return };
        let Some(pods) = &mut self.pods_by_domain[domain.index()] else { return };
        self.minimum.set(self.minimum.get().and_then(|minimum| minimum.after_update(*pods, count)));
        *pods += count;
    }

    /// `None` if the node lacks the label.
    #[inline]
    fn pods_in_domain(&self, node: NodeId) -> Option<i64> {
        let domain = self.topology.domain(node)?;
        Some(self.pods_by_domain[domain.index()].unwrap_or(0))
    }

    /// The matching pods in the emptiest domain. Upstream: `filtering.go`.
    #[doc(alias = "minMatchNum")]
    fn min_match_num(&self) -> i64 {
        let minimum = self.minimum.get().unwrap_or_else(|| self.find_minimum());
        self.minimum.set(Some(minimum));
        minimum.pods
    }

    /// How many matching pods the node's domain can gain while no other does. `None` if it is the only domain.
    fn room(&self, node: NodeId) -> Option<u64> {
        let own = self.topology.domain(node)?.index();
        let mut domains = 0;
        let mut fewest_elsewhere = None;
        for (domain, pods) in self.pods_by_domain.iter().enumerate() {
            let Some(pods) = *pods else { continue };
            domains += 1;
            if domain != own && fewest_elsewhere.is_none_or(|fewest| pods < fewest) {
                fewest_elsewhere = Some(pods);
            }
        }
        let fewest = if domains < self.constraint.min_domains { 0 } else { fewest_elsewhere? };
        Some((fewest + self.constraint.max_skew - self.pods_in_domain(node)?).max(0) as u64)
    }

    fn find_minimum(&self) -> Minimum {
        let counts = self.pods_by_domain.iter().flatten().copied();
        match counts.clone().min() {
            Some(pods) if counts.clone().count() >= self.constraint.min_domains => {
                Minimum { pods, domains: counts.filter(|count| *count == pods).count() }
            }
            // With fewer domains than `minDomains`, the missing ones count as empty, and they never gain a pod.
            _ => Minimum { pods: 0, domains: usize::MAX },
        }
    }
}

impl Minimum {
    /// What is still known once a domain that had `pods_before` has gained `count` pods, or lost them.
    fn after_update(self, pods_before: i64, count: i64) -> Option<Self> {
        if count <= 0 {
            return None;
        }
        let domains = self.domains - usize::from(pods_before == self.pods);
        (domains > 0).then_some(Self { domains, ..self })
    }
}

struct MissingLabel<'a>(&'a SpreadConstraint);

impl Reason for MissingLabel<'_> {
    fn message(&self, _: &Features) -> String {
        "node(s) didn't match pod topology spread constraints (missing required label)".into()
    }

    fn explain(&self, context: ExplainContext<'_>) -> ReasonExplanation {
        let label = quoted(&self.0.topology_key);
        ReasonExplanation {
            text: markup![
                "The node does not have the label ",
                label,
                ", which the pod's topology spread constraint needs."
            ],
            spans: vec![self.0.span, context.node.object.meta.labels_span],
            remedy: Remedy::NodeWith(markup!["the label ", label]),
        }
    }

    fn is_permanent(&self) -> bool {
        true
    }
}

struct TooMuchSkew<'a> {
    constraint: &'a SpreadConstraint,
    /// In the node's domain.
    matching_pods: i64,
    /// In the emptiest domain.
    fewest_pods: i64,
}

impl TooMuchSkew<'_> {
    fn remedy(&self, pod: &Pod) -> Remedy {
        let Self { constraint, matching_pods, fewest_pods } = *self;
        let need =
            markup!["at most ", count(fewest_pods, "matching pod"), " ", in_its_domain(&constraint.topology_key)];
        // Otherwise it is a default constraint of the scheduler's profile.
        if pod.spec.placement.spread.is_empty() {
            return Remedy::NodeWith(need);
        }
        let matches_itself = constraint.selector.as_ref().is_some_and(|own| selector_matches(own, pod.labels()));
        let to = matching_pods + i64::from(matches_itself) - fewest_pods;
        Remedy::Relax { relaxation: Relaxation::RaiseMaxSkew { constraint: constraint.span, to }, or_node_with: need }
    }
}

impl Reason for TooMuchSkew<'_> {
    fn message(&self, _: &Features) -> String {
        "node(s) didn't match pod topology spread constraints".into()
    }

    fn explain(&self, context: ExplainContext<'_>) -> ReasonExplanation {
        let Self { constraint, matching_pods, fewest_pods } = *self;
        let here = markup![count(matching_pods, "matching pod"), " ", in_its_domain(&constraint.topology_key)];
        let max_skew = code(format!("maxSkew: {}", constraint.max_skew));
        ReasonExplanation {
            text: markup![
                "With ",
                here,
                " and only ",
                fewest_pods,
                " elsewhere, one more would exceed ",
                max_skew,
                "."
            ],
            spans: vec![constraint.span, context.node.object.meta.labels_span],
            remedy: self.remedy(context.pod),
        }
    }

    fn is_permanent(&self) -> bool {
        false
    }
}
