//! InterPodAffinity.
//!
//! raw = for each pod in the node's domains, the weights of the preferences between it and this pod, either way
//! score = 100 × (raw - min) ÷ (max - min)

use std::sync::Arc;

use podcalc_yaml::Span;

use super::scoring::Candidate;
use super::topology::Topology;
use super::{NodeInfo, Reason, Scheduler};
use crate::admission::Pod;
use crate::ids::{Id, NodeId, WorkloadId};
use crate::matching;
use crate::model::{Labels, PodAffinityTerm, Profile};

/// A number for each domain of some topology keys, which are in order.
#[derive(Default)]
struct ByDomain<'a>(Vec<Numbers<'a>>);

struct Numbers<'a> {
    key: &'a str,
    topology: Arc<Topology>,
    numbers: Vec<i64>,
}

impl Numbers<'_> {
    fn at(&self, node: NodeId) -> i64 {
        self.topology.domains[node].map_or(0, |domain| self.numbers[domain])
    }
}

impl<'a> ByDomain<'a> {
    fn entry(&mut self, term: &'a PodAffinityTerm, scheduler: Scheduler<'_>) -> &mut Numbers<'a> {
        let key = &*term.topology_key;
        let at = self.0.binary_search_by_key(&key, |each| each.key).unwrap_or_else(|at| {
            let topology = scheduler.topologies.of(&term.topology_key, scheduler.nodes);
            self.0.insert(at, Numbers { key, numbers: vec![0; topology.sizes.len()], topology });
            at
        });
        &mut self.0[at]
    }

    /// Whether the node is in any domain.
    fn add(&mut self, term: &'a PodAffinityTerm, scheduler: Scheduler<'_>, node: NodeId, amount: i64) -> bool {
        let entry = self.entry(term, scheduler);
        entry.topology.domains[node].map(|domain| entry.numbers[domain] += amount).is_some()
    }

    fn get(&self, key: &str, node: NodeId) -> i64 {
        self.0.iter().find(|each| each.key == key).map_or(0, |each| each.at(node))
    }
}

pub struct InterPodAffinity<'a> {
    scheduler: Scheduler<'a>,
    pod: &'a Pod,
    profile: &'a Profile,
    pub has_terms: bool,
    /// Pods that match every one of the pod's required affinity terms.
    wanted: ByDomain<'a>,
    /// How many of those are in some domain.
    wanted_pods: i64,
    /// For each of its required anti-affinity terms, the pods that match.
    avoided: Vec<ByDomain<'a>>,
    /// Pods whose own anti-affinity matches it.
    avoiding: ByDomain<'a>,
    preference: ByDomain<'a>,
    has_preference: bool,
}

impl<'a> InterPodAffinity<'a> {
    pub fn new(scheduler: Scheduler<'a>, pod: &'a Pod, profile: &'a Profile) -> Self {
        let placement = &pod.spec.placement;
        // The keys that its own replicas can add are there from the start, so that a node's likeness keeps its shape.
        let of_keys = |terms: &mut dyn Iterator<Item = &'a PodAffinityTerm>| {
            let mut keys = ByDomain::default();
            terms.for_each(|term| _ = keys.entry(term, scheduler));
            keys
        };
        let anti = &placement.anti_affinity.required;
        Self {
            scheduler,
            pod,
            profile,
            has_terms: placement.pod_affinity_terms().next().is_some(),
            wanted: of_keys(&mut placement.affinity.required.iter()),
            wanted_pods: 0,
            avoided: anti.iter().map(|term| of_keys(&mut [term].into_iter())).collect(),
            avoiding: of_keys(&mut anti.iter()),
            preference: of_keys(&mut placement.pod_affinity_terms()),
            has_preference: false,
        }
    }

    fn labels(&self, node: NodeId) -> &'a Labels {
        &self.scheduler.nodes[node].written.meta.labels
    }

    /// Whether a term of `owner` selects `other`.
    fn selects(&self, term: &PodAffinityTerm, owner: &Pod, other: &Pod) -> bool {
        let namespace = other.workload.namespace();
        let is_selected = |selector| {
            let mut labels =
                self.scheduler.inventory.namespaces.get(namespace).map(|meta| meta.labels.clone()).unwrap_or_default();
            labels.insert("kubernetes.io/metadata.name", namespace.into());
            matching::selects(selector, &labels)
        };
        term.selector.as_ref().is_some_and(|selector| matching::selects(selector, other.labels()))
            && (!self.scheduler.features.affinity_label_keys || matching::selects(&term.label_keys, other.labels()))
            && match &term.namespace_selector {
                None if term.namespaces.is_empty() => namespace == owner.workload.namespace(),
                selector => {
                    term.namespaces.iter().any(|name| &**name == namespace)
                        || selector.as_ref().is_some_and(is_selected)
                }
            }
    }

    /// No term, of this pod or of one on a node, bears on it.
    pub fn is_idle(&self) -> bool {
        !self.has_terms && self.avoiding.0.is_empty() && self.preference.0.is_empty()
    }

    /// Whether a term of either pod selects the other.
    pub fn concerns(&self, other: &Pod) -> bool {
        [(self.pod, other), (other, self.pod)].into_iter().any(|(owner, target)| {
            owner.spec.placement.pod_affinity_terms().any(|term| self.selects(term, owner, target))
        })
    }

    /// Adds all that the filter and the score see of a node.
    pub fn liken(&self, node: NodeId, likeness: &mut Vec<i64>) {
        for numbers in [&self.wanted, &self.avoiding, &self.preference].into_iter().chain(&self.avoided) {
            for each in &numbers.0 {
                likeness.extend([
                    each.topology.likeness(node),
                    if each.topology.is_alone(node) { each.at(node) } else { 0 },
                ]);
            }
        }
    }

    pub fn account(&mut self, node: NodeId, other: &'a Pod, count: i64) {
        if !self.has_terms && other.spec.placement.pod_affinity_terms().next().is_none() {
            return;
        }
        let (pod, scheduler) = (self.pod, self.scheduler);
        let (own, theirs) = (&*pod.spec.placement, &*other.spec.placement);
        if own.affinity.required.iter().all(|term| self.selects(term, pod, other)) {
            for term in &own.affinity.required {
                self.wanted_pods += count * i64::from(self.wanted.add(term, scheduler, node, count));
            }
        }
        for (index, term) in own.anti_affinity.required.iter().enumerate() {
            if self.selects(term, pod, other) {
                self.avoided[index].add(term, scheduler, node, count);
            }
        }
        for term in &theirs.anti_affinity.required {
            if self.selects(term, other, pod) {
                self.avoiding.add(term, scheduler, node, count);
            }
        }

        let hard_weight = self.profile.hard_pod_affinity_weight;
        let required =
            theirs.affinity.required.iter().filter(|_| hard_weight > 0).map(|term| (hard_weight, term, other, pod));
        let preferred = [(pod, other), (other, pod)].into_iter().flat_map(|(owner, target)| {
            let placement = &*owner.spec.placement;
            let signed = [(1, &placement.affinity), (-1, &placement.anti_affinity)].into_iter();
            signed.flat_map(move |(sign, terms)| {
                terms.preferred.iter().map(move |(weight, term)| (sign * weight, term, owner, target))
            })
        });
        for (weight, term, owner, target) in required.chain(preferred) {
            if self.selects(term, owner, target) {
                self.has_preference |= self.preference.add(term, scheduler, node, weight.saturating_mul(count));
            }
        }
    }

    pub fn filter(&self, node: NodeId, reasons: &mut Vec<Reason<'a>>) {
        let (pod, labels) = (self.pod, self.labels(node));
        let required = &pod.spec.placement.affinity.required;
        // The first pod of a group that wants its own kind may go anywhere that has the labels.
        let is_first = || self.wanted_pods == 0 && required.iter().all(|term| self.selects(term, pod, pod));
        let is_unmet = |term: &&PodAffinityTerm| {
            !labels.contains(&term.topology_key) || (self.wanted.get(&term.topology_key, node) <= 0 && !is_first())
        };
        reasons.extend(required.iter().filter(is_unmet).map(Reason::Affinity));
        let avoided = pod.spec.placement.anti_affinity.required.iter().zip(&self.avoided);
        reasons.extend(
            avoided
                .filter(|(term, pods)| pods.get(&term.topology_key, node) > 0)
                .map(|(term, _)| Reason::AntiAffinity(term)),
        );
        reasons.extend(
            self.avoiding.0.iter().filter(|each| each.at(node) > 0).map(|each| Reason::OthersAntiAffinity(each.key)),
        );
    }

    pub fn score(&self, candidates: &[Candidate]) -> Option<Vec<i64>> {
        let placement = &self.pod.spec.placement;
        let has_preferences =
            !(placement.affinity.preferred.is_empty() && placement.anti_affinity.preferred.is_empty());
        if !self.has_preference || (self.profile.ignores_preferences_of_others && !has_preferences) {
            return None;
        }
        let raws: Vec<i64> = candidates
            .iter()
            .map(|candidate| self.preference.0.iter().map(|each| each.at(candidate.node)).sum())
            .collect();
        let (least, most) = (*raws.iter().min()?, *raws.iter().max()?);
        Some(
            raws.into_iter()
                .map(
                    |raw| {
                        if most > least { (100.0 * ((raw - least) as f64 / (most - least) as f64)) as i64 } else { 0 }
                    },
                )
                .collect(),
        )
    }

    pub fn rival(&self, reason: &Reason<'a>, node: NodeId, infos: &[NodeInfo]) -> Option<(WorkloadId, Span)> {
        let key = match reason {
            Reason::AntiAffinity(term) => &*term.topology_key,
            Reason::OthersAntiAffinity(key) => key,
            _ => return None,
        };
        let in_domain = NodeId::enumerate(infos.iter())
            .filter(|(other, _)| self.labels(*other).get(key) == self.labels(node).get(key));
        in_domain.flat_map(|(_, info)| &info.holdings).find_map(|holding| {
            let other = &self.scheduler.pods[holding.pod];
            let term = match reason {
                Reason::AntiAffinity(term) => Some(*term).filter(|term| self.selects(term, self.pod, other)),
                _ => other
                    .spec
                    .placement
                    .anti_affinity
                    .required
                    .iter()
                    .find(|term| &*term.topology_key == key && self.selects(term, other, self.pod)),
            };
            Some((holding.pod, term?.span))
        })
    }
}
