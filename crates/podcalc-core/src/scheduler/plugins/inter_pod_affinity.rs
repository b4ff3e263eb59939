//! InterPodAffinity: a pod must be near some pods and away from others, by its own terms and by theirs.
//!
//! raw = for each pod in the node's domains, the weights of the preferences between it and this pod, either way
//!
//! score = 100 × (raw - lowest) ÷ (highest - lowest)
//!
//! Upstream: `pkg/scheduler/framework/plugins/interpodaffinity/`.

use std::sync::Arc;

use podcalc_yaml::{Markup, Span, markup, quoted};

use crate::admission::Pod;
use crate::ids::{Id, NodeId, WorkloadId};
use crate::matching::selector_matches;
use crate::model::{LabelSelector, Labels, PodAffinityTerm, looks_beyond_its_namespace};
use crate::release::Features;
use crate::scheduler::framework::*;
use crate::scheduler::node_info::pod_with_affinity;
use crate::scheduler::topology::{Topology, in_its_domain};
use crate::scheduler::{Scheduler, Snapshot};

pub const PLUGIN: Registration = Registration::named("InterPodAffinity").pre_filter(pre_filter).score_weight(2);

struct InterPodAffinity<'a> {
    handle: Handle<'a>,
    /// The pod has a term that this cycle looks at.
    has_terms: bool,
    /// The pod matches all of its own required affinity terms.
    matches_own_affinity: bool,
    /// The pods that match all of the pod's required affinity terms.
    affinity_counts: TopologyCounts<'a>,
    /// The sum of `affinity_counts` over all domains.
    affinity_total: i64,
    /// For each of the pod's required anti-affinity terms, the pods that match it.
    anti_affinity_counts: Vec<DomainCounts<'a>>,
    /// The required anti-affinity terms of existing pods that match this pod.
    existing_anti_affinity_counts: TopologyCounts<'a>,
    /// The sums of the weights of the preferences.
    topology_scores: TopologyCounts<'a>,
    /// Some preference has matched a pod that is in a domain.
    has_scores: bool,
}

fn pre_filter<'a>(handle: Handle<'a>, _: &Snapshot) -> PluginState<'a> {
    let Handle { scheduler, pod, .. } = handle;
    let placement = &pod.spec.placement;
    let has_required_terms = !placement.affinity.required.is_empty() || !placement.anti_affinity.required.is_empty();
    let mut plugin = InterPodAffinity {
        handle,
        has_terms: if handle.only_filters { has_required_terms } else { pod_with_affinity(pod) },
        matches_own_affinity: pod_matches_all_affinity_terms(scheduler, pod, pod),
        affinity_counts: TopologyCounts::default(),
        affinity_total: 0,
        anti_affinity_counts: Vec::new(),
        existing_anti_affinity_counts: TopologyCounts::default(),
        topology_scores: TopologyCounts::default(),
        has_scores: false,
    };
    // Each key that the pod's own replicas can add is there from the start, so that node signatures keep their length.
    for term in &placement.affinity.required {
        plugin.affinity_counts.entry(term, scheduler);
    }
    for term in &placement.anti_affinity.required {
        plugin.anti_affinity_counts.push(DomainCounts::new(term, scheduler));
        plugin.existing_anti_affinity_counts.entry(term, scheduler);
    }
    for term in placement.pod_affinity_terms().filter(|_| !handle.only_filters) {
        plugin.topology_scores.entry(term, scheduler);
    }
    Some(Box::new(plugin))
}

/// Whether a term of `owner` selects `other`. Upstream: `k8s.io/kube-scheduler/framework/types.go`.
#[doc(alias = "AffinityTerm.Matches")]
fn term_matches(scheduler: Scheduler<'_>, term: &PodAffinityTerm, owner: &Pod, other: &Pod) -> bool {
    let Some(selector) = &term.selector else { return false };
    if !selector_matches(selector, other.labels()) {
        return false;
    }
    if scheduler.features.affinity_label_keys && !selector_matches(&term.label_keys, other.labels()) {
        return false;
    }
    let namespace = other.workload.namespace();
    if term.namespaces.iter().any(|name| &**name == namespace) {
        return true;
    }
    match &term.namespace_selector {
        Some(selector) => selector_matches(selector, &namespace_labels(scheduler, namespace)),
        None => term.namespaces.is_empty() && namespace == owner.workload.namespace(),
    }
}

/// The API server labels every namespace with its name, so that label is there even if the Namespace was not pasted.
#[doc(alias = "GetNamespaceLabelsSnapshot")]
fn namespace_labels(scheduler: Scheduler<'_>, namespace: &str) -> Labels {
    let pasted = scheduler.inventory.namespaces.get(namespace);
    let mut labels = pasted.map(|meta| meta.labels.clone()).unwrap_or_default();
    labels.insert("kubernetes.io/metadata.name", namespace.into());
    labels
}

/// Whether `other` matches all the required affinity terms of `owner`. Upstream: `filtering.go`.
#[doc(alias = "podMatchesAllAffinityTerms")]
fn pod_matches_all_affinity_terms(scheduler: Scheduler<'_>, owner: &Pod, other: &Pod) -> bool {
    owner.spec.placement.affinity.required.iter().all(|term| term_matches(scheduler, term, owner, other))
}

fn any_term_matches(scheduler: Scheduler<'_>, owner: &Pod, other: &Pod) -> bool {
    owner.spec.placement.pod_affinity_terms().any(|term| term_matches(scheduler, term, owner, other))
}

/// Some pods of one workload that come to a node, or with a negative count, leave it.
#[derive(Clone, Copy)]
struct PodChange {
    node: NodeId,
    count: i64,
}

impl<'a> InterPodAffinity<'a> {
    fn update(&mut self, workload: WorkloadId, change: PodChange) {
        let existing = &self.handle.scheduler.pods[workload];
        if !self.has_terms && !pod_with_affinity(existing) {
            return;
        }
        self.update_with_pod(existing, change);
        if !self.handle.only_filters {
            self.process_existing_pod(existing, change);
        }
    }

    /// Updates the counts for Filter. Upstream: `filtering.go`.
    #[doc(alias = "updateWithPod")]
    fn update_with_pod(&mut self, existing: &'a Pod, PodChange { node, count }: PodChange) {
        let Handle { scheduler, pod, .. } = self.handle;
        if pod_matches_all_affinity_terms(scheduler, pod, existing) {
            for term in &pod.spec.placement.affinity.required {
                if self.affinity_counts.entry(term, scheduler).add(node, count) {
                    self.affinity_total += count;
                }
            }
        }
        for (term, counts) in pod.spec.placement.anti_affinity.required.iter().zip(&mut self.anti_affinity_counts) {
            if term_matches(scheduler, term, pod, existing) {
                counts.add(node, count);
            }
        }
        for term in &existing.spec.placement.anti_affinity.required {
            if term_matches(scheduler, term, existing, pod) {
                self.existing_anti_affinity_counts.entry(term, scheduler).add(node, count);
            }
        }
    }

    /// Updates the sums for Score. Upstream: `scoring.go`.
    #[doc(alias = "processExistingPod")]
    fn process_existing_pod(&mut self, existing: &'a Pod, change: PodChange) {
        let Handle { pod, profile, .. } = self.handle;
        self.process_preferred_terms(pod, existing, change);
        self.process_preferred_terms(existing, pod, change);

        // An existing pod that requires this pod's company draws it, a little.
        let weight = profile.inter_pod_affinity.hard_pod_affinity_weight;
        if weight > 0 {
            for term in &existing.spec.placement.affinity.required {
                self.process_term(term, weight, existing, pod, change);
            }
        }
    }

    #[doc(alias = "processTerms")]
    fn process_preferred_terms(&mut self, owner: &'a Pod, other: &Pod, change: PodChange) {
        for (weight, term) in &owner.spec.placement.affinity.preferred {
            self.process_term(term, *weight, owner, other, change);
        }
        for (weight, term) in &owner.spec.placement.anti_affinity.preferred {
            self.process_term(term, -weight, owner, other, change);
        }
    }

    #[doc(alias = "processTerm")]
    fn process_term(&mut self, term: &'a PodAffinityTerm, weight: i64, owner: &Pod, other: &Pod, change: PodChange) {
        let scheduler = self.handle.scheduler;
        if term_matches(scheduler, term, owner, other) {
            let scores = self.topology_scores.entry(term, scheduler);
            self.has_scores |= scores.add(change.node, weight.saturating_mul(change.count));
        }
    }

    /// Upstream: `filtering.go`.
    #[doc(alias = "satisfyPodAffinity")]
    fn satisfy_pod_affinity<'r>(&'r self, node: NodeRef<'r>, status: &mut Status<'r>) {
        // The first of some pods that want each other's company may go to any node that has the labels.
        let is_first = self.affinity_total == 0 && self.matches_own_affinity;
        for term in &self.handle.pod.spec.placement.affinity.required {
            let has_label = node.node.object.meta.labels.contains(&term.topology_key);
            let has_company = self.affinity_counts.get(&term.topology_key, node.id) > 0;
            if !has_label || !(has_company || is_first) {
                status.reject(UnmetAffinity { term, has_label });
            }
        }
    }

    /// Upstream: `filtering.go`.
    #[doc(alias = "satisfyPodAntiAffinity")]
    fn satisfy_pod_anti_affinity<'r>(&'r self, node: NodeId, status: &mut Status<'r>) {
        let terms = &self.handle.pod.spec.placement.anti_affinity.required;
        for (term, counts) in terms.iter().zip(&self.anti_affinity_counts) {
            if counts.get(node) > 0 {
                status.reject(OwnAntiAffinity { term });
            }
        }
    }

    /// Upstream: `filtering.go`.
    #[doc(alias = "satisfyExistingPodsAntiAffinity")]
    fn satisfy_existing_pods_anti_affinity<'r>(&'r self, node: NodeId, status: &mut Status<'r>) {
        for counts in &self.existing_anti_affinity_counts.0 {
            if counts.get(node) > 0 {
                status.reject(ExistingAntiAffinity { topology_key: counts.key });
            }
        }
    }

    /// No term bears on the pod, neither its own nor an existing pod's.
    fn is_idle(&self) -> bool {
        !self.has_terms && self.existing_anti_affinity_counts.0.is_empty() && self.topology_scores.0.is_empty()
    }
}

impl Plugin for InterPodAffinity<'_> {
    fn watched_pods(&self) -> WatchedPods {
        if !self.has_terms {
            return WatchedPods::WithAffinity;
        }
        if looks_beyond_its_namespace(&self.handle.pod.workload) { WatchedPods::All } else { WatchedPods::Selected }
    }

    fn watched_selectors<'s>(&'s self, selectors: &mut Vec<&'s LabelSelector>) {
        if self.has_terms {
            let terms = self.handle.pod.spec.placement.pod_affinity_terms();
            selectors.extend(terms.filter_map(|term| term.selector.as_ref()));
        }
    }

    fn is_affected_by(&self, other: &Pod) -> bool {
        let Handle { scheduler, pod, .. } = self.handle;
        (self.has_terms && any_term_matches(scheduler, pod, other)) || any_term_matches(scheduler, other, pod)
    }

    fn add_pod(&mut self, node: NodeId, workload: WorkloadId, count: u64) {
        self.update(workload, PodChange { node, count: count as i64 });
    }

    fn remove_pod(&mut self, node: NodeId, workload: WorkloadId) {
        self.update(workload, PodChange { node, count: -1 });
    }

    fn skips_filter(&self) -> bool {
        self.affinity_counts.0.is_empty()
            && self.anti_affinity_counts.is_empty()
            && self.existing_anti_affinity_counts.0.is_empty()
    }

    fn filter<'r>(&'r self, node: NodeRef<'r>, status: &mut Status<'r>) {
        self.satisfy_pod_affinity(node, status);
        self.satisfy_pod_anti_affinity(node.id, status);
        self.satisfy_existing_pods_anti_affinity(node.id, status);
    }

    fn room(&self, NodeRef { node, .. }: NodeRef<'_>) -> Option<Room> {
        let Handle { scheduler, pod, .. } = self.handle;
        let term = pod.spec.placement.anti_affinity.required.iter().find(|term| {
            node.object.meta.labels.contains(&term.topology_key) && term_matches(scheduler, term, pod, pod)
        })?;
        let then = markup!["the pod's anti-affinity allows no more ", in_its_domain(&term.topology_key)];
        Some(Room { pods: 1, then })
    }

    fn pre_score(&mut self, _: &[Candidate]) -> bool {
        let placement = &self.handle.pod.spec.placement;
        let has_preferences = !placement.affinity.preferred.is_empty() || !placement.anti_affinity.preferred.is_empty();
        if self.handle.profile.inter_pod_affinity.ignore_preferred_terms_of_existing_pods && !has_preferences {
            return false;
        }
        self.has_scores
    }

    fn score(&self, node: NodeRef<'_>) -> i64 {
        self.topology_scores.0.iter().map(|scores| scores.get(node.id)).sum()
    }

    fn normalize_score(&self, scores: &mut [NodeScore]) {
        let lowest = scores.iter().map(|scored| scored.score).min().unwrap_or(0);
        let highest = scores.iter().map(|scored| scored.score).max().unwrap_or(0);
        for scored in scores {
            let share = if highest > lowest { (scored.score - lowest) as f64 / (highest - lowest) as f64 } else { 0.0 };
            scored.score = (MAX_NODE_SCORE as f64 * share) as i64;
        }
    }

    fn fast_path(&self) -> FastPath {
        FastPath::BySignature
    }

    fn node_signature(&self, node: NodeRef<'_>, signature: &mut NodeSignature) {
        let lists = [
            &self.affinity_counts.0,
            &self.anti_affinity_counts,
            &self.existing_anti_affinity_counts.0,
            &self.topology_scores.0,
        ];
        for list in lists {
            for counts in list {
                let in_own_domain = if counts.topology.is_alone(node.id) { counts.get(node.id) } else { 0 };
                signature.extend([counts.topology.signature(node.id), in_own_domain]);
            }
        }
    }

    fn sign_pod(&self, _: &mut PodSignature) -> bool {
        self.is_idle()
    }
}

/// A count for each domain of one topology key.
struct DomainCounts<'a> {
    key: &'a str,
    topology: Arc<Topology>,
    counts: Vec<i64>,
}

impl<'a> DomainCounts<'a> {
    fn new(term: &'a PodAffinityTerm, scheduler: Scheduler<'_>) -> Self {
        let topology = scheduler.topologies.of(&term.topology_key, scheduler.nodes);
        Self { key: &term.topology_key, counts: vec![0; topology.domain_count()], topology }
    }

    /// The count of the node's domain, or zero if the node lacks the label.
    fn get(&self, node: NodeId) -> i64 {
        self.topology.domain(node).map_or(0, |domain| self.counts[domain.index()])
    }

    /// Returns `false`, and counts nothing, if the node lacks the label.
    fn add(&mut self, node: NodeId, amount: i64) -> bool {
        let Some(domain) = self.topology.domain(node) else { return false };
        self.counts[domain.index()] += amount;
        true
    }
}

/// The counts of several topology keys, sorted by key.
#[doc(alias = "topologyToMatchedTermCount", alias = "scoreMap")]
#[derive(Default)]
struct TopologyCounts<'a>(Vec<DomainCounts<'a>>);

impl<'a> TopologyCounts<'a> {
    /// The counts of the term's key, which start at zero.
    fn entry(&mut self, term: &'a PodAffinityTerm, scheduler: Scheduler<'_>) -> &mut DomainCounts<'a> {
        let position = match self.0.binary_search_by_key(&&*term.topology_key, |counts| counts.key) {
            Ok(position) => position,
            Err(position) => {
                self.0.insert(position, DomainCounts::new(term, scheduler));
                position
            }
        };
        &mut self.0[position]
    }

    fn get(&self, key: &str, node: NodeId) -> i64 {
        self.0.iter().find(|counts| counts.key == key).map_or(0, |counts| counts.get(node))
    }
}

struct UnmetAffinity<'a> {
    term: &'a PodAffinityTerm,
    has_label: bool,
}

impl Reason for UnmetAffinity<'_> {
    fn message(&self, _: &Features) -> String {
        "node(s) didn't match pod affinity rules".into()
    }

    fn explain(&self, context: ExplainContext<'_>) -> ReasonExplanation {
        let key = &self.term.topology_key;
        let text = if self.has_label {
            markup!["No pod ", in_its_domain(key), " matches the pod's affinity."]
        } else {
            markup!["The node does not have the label ", quoted(key), ", which the pod's affinity needs."]
        };
        ReasonExplanation {
            text,
            spans: vec![self.term.span, context.node.object.meta.labels_span],
            remedy: Remedy::NodeWith(markup!["a pod ", in_its_domain(key), " that the pod's affinity matches"]),
        }
    }

    fn is_permanent(&self) -> bool {
        !self.has_label
    }

    fn waits_for_another_pod(&self) -> bool {
        true
    }
}

/// A term of the pod matches an existing pod.
struct OwnAntiAffinity<'a> {
    term: &'a PodAffinityTerm,
}

impl Reason for OwnAntiAffinity<'_> {
    fn message(&self, _: &Features) -> String {
        "node(s) didn't match pod anti-affinity rules".into()
    }

    fn explain(&self, context: ExplainContext<'_>) -> ReasonExplanation {
        let key = &self.term.topology_key;
        let (other, spans) = find_conflicting_pod(context, key, &|other| {
            term_matches(context.scheduler, self.term, context.pod, other).then_some(self.term.span)
        });
        ReasonExplanation {
            text: markup![
                other,
                " is ",
                in_its_domain(key),
                ", and this pod's anti-affinity does not allow the two together."
            ],
            spans,
            remedy: Remedy::NodeWith(markup!["no pod of ", other, " ", in_its_domain(key)]),
        }
    }

    fn is_permanent(&self) -> bool {
        false
    }
}

/// A term of an existing pod matches the pod.
struct ExistingAntiAffinity<'a> {
    topology_key: &'a str,
}

impl Reason for ExistingAntiAffinity<'_> {
    fn message(&self, _: &Features) -> String {
        "node(s) didn't satisfy existing pods anti-affinity rules".into()
    }

    fn explain(&self, context: ExplainContext<'_>) -> ReasonExplanation {
        let key = self.topology_key;
        let (other, mut spans) = find_conflicting_pod(context, key, &|other| {
            let mut terms =
                other.spec.placement.anti_affinity.required.iter().filter(|term| &*term.topology_key == key);
            let term = terms.find(|term| term_matches(context.scheduler, term, other, context.pod))?;
            Some(term.span)
        });
        spans.push(context.pod.workload.meta.labels_span);
        ReasonExplanation {
            text: markup![other, " is ", in_its_domain(key), ", and its anti-affinity keeps this pod away."],
            spans,
            remedy: Remedy::NodeWith(markup!["no pod of ", other, " ", in_its_domain(key)]),
        }
    }

    fn is_permanent(&self) -> bool {
        false
    }
}

/// Finds the first pod in the node's domain for which `conflicting_term` gives the line of a term. Returns that pod's
/// name, with the lines of the term and of the pod.
fn find_conflicting_pod(
    context: ExplainContext<'_>,
    topology_key: &str,
    conflicting_term: &dyn Fn(&Pod) -> Option<Span>,
) -> (Markup, Vec<Span>) {
    let scheduler = context.scheduler;
    let domain = context.node.object.meta.labels.get(topology_key);
    for (node, info) in NodeId::enumerate(context.snapshot) {
        if scheduler.nodes[node].object.meta.labels.get(topology_key) != domain {
            continue;
        }
        for pods in info.pods() {
            let other = &scheduler.pods[pods.pod];
            if let Some(term) = conflicting_term(other) {
                return (quoted(&other.workload.name()), vec![term, other.workload.meta.span]);
            }
        }
    }
    ("Another pod".into(), Vec::new())
}
