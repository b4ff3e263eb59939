//! InterPodAffinity.
//!
//! raw = for each pod in the node's domains, the weights of the preferences between it and this pod, either way
//! score = 100 × (raw - min) ÷ (max - min)

use std::collections::BTreeMap;

use super::{NodeInfo, Reason, Scheduler};
use crate::admission::Pod;
use crate::matching;
use crate::model::{Labels, PodAffinityTerm, Profile};
use crate::source::Span;

/// Numbers by topology key and then by domain.
#[derive(Default)]
struct ByDomain<'a>(BTreeMap<&'a str, BTreeMap<&'a str, i64>>);

impl<'a> ByDomain<'a> {
    fn add(&mut self, term: &'a PodAffinityTerm, node: &'a Labels, amount: i64) {
        if let Some(domain) = node.get(&term.topology_key) {
            *self.0.entry(&term.topology_key).or_default().entry(domain).or_default() += amount;
        }
    }

    fn get(&self, key: &str, node: &Labels) -> i64 {
        node.get(key).and_then(|domain| self.0.get(key)?.get(&**domain)).copied().unwrap_or(0)
    }
}

pub struct InterPodAffinity<'a> {
    scheduler: Scheduler<'a>,
    pod: &'a Pod,
    profile: &'a Profile,
    has_terms: bool,
    /// Pods that match every one of the pod's required affinity terms.
    wanted: ByDomain<'a>,
    /// For each of its required anti-affinity terms, the pods that match.
    avoided: Vec<ByDomain<'a>>,
    /// Pods whose own anti-affinity matches it.
    avoiding: ByDomain<'a>,
    preference: ByDomain<'a>,
}

impl<'a> InterPodAffinity<'a> {
    pub fn new(scheduler: Scheduler<'a>, pod: &'a Pod, profile: &'a Profile) -> Self {
        let placement = &pod.spec.placement;
        let avoided = placement.anti_affinity.required.iter().map(|_| ByDomain::default()).collect();
        let has_terms = placement.pod_affinity_terms().next().is_some();
        Self {
            scheduler,
            pod,
            profile,
            has_terms,
            wanted: ByDomain::default(),
            avoided,
            avoiding: ByDomain::default(),
            preference: ByDomain::default(),
        }
    }

    fn labels(&self, node: usize) -> &'a Labels {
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
            && (!self.scheduler.switches.affinity_label_keys || matching::selects(&term.label_keys, other.labels()))
            && match &term.namespace_selector {
                None if term.namespaces.is_empty() => namespace == owner.workload.namespace(),
                selector => {
                    term.namespaces.iter().any(|name| &**name == namespace)
                        || selector.as_ref().is_some_and(is_selected)
                }
            }
    }

    pub fn account(&mut self, node: usize, other: &'a Pod, count: i64) {
        if !self.has_terms && other.spec.placement.pod_affinity_terms().next().is_none() {
            return;
        }
        let (pod, labels) = (self.pod, self.labels(node));
        let (own, theirs) = (&*pod.spec.placement, &*other.spec.placement);
        if own.affinity.required.iter().all(|term| self.selects(term, pod, other)) {
            own.affinity.required.iter().for_each(|term| self.wanted.add(term, labels, count));
        }
        for (index, term) in own.anti_affinity.required.iter().enumerate() {
            if self.selects(term, pod, other) {
                self.avoided[index].add(term, labels, count);
            }
        }
        for term in &theirs.anti_affinity.required {
            if self.selects(term, other, pod) {
                self.avoiding.add(term, labels, count);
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
                self.preference.add(term, labels, weight.saturating_mul(count));
            }
        }
    }

    pub fn filter(&self, node: usize, reasons: &mut Vec<Reason<'a>>) {
        let (pod, labels) = (self.pod, self.labels(node));
        let required = &pod.spec.placement.affinity.required;
        // The first pod of a group that wants its own kind may go anywhere that has the labels.
        let is_first = || {
            self.wanted.0.values().flat_map(BTreeMap::values).all(|count| *count == 0)
                && required.iter().all(|term| self.selects(term, pod, pod))
        };
        let is_unmet = |term: &&PodAffinityTerm| {
            !labels.contains(&term.topology_key) || (self.wanted.get(&term.topology_key, labels) <= 0 && !is_first())
        };
        reasons.extend(required.iter().filter(is_unmet).map(Reason::Affinity));
        let avoided = pod.spec.placement.anti_affinity.required.iter().zip(&self.avoided);
        reasons.extend(
            avoided
                .filter(|(term, pods)| pods.get(&term.topology_key, labels) > 0)
                .map(|(term, _)| Reason::AntiAffinity(term)),
        );
        reasons.extend(
            self.avoiding
                .0
                .keys()
                .filter(|key| self.avoiding.get(key, labels) > 0)
                .map(|key| Reason::OthersAntiAffinity(key)),
        );
    }

    pub fn score(&self, feasible: &[usize]) -> Option<Vec<i64>> {
        let placement = &self.pod.spec.placement;
        let has_preferences =
            !(placement.affinity.preferred.is_empty() && placement.anti_affinity.preferred.is_empty());
        if self.preference.0.is_empty() || (self.profile.ignores_preferences_of_others && !has_preferences) {
            return None;
        }
        let raws: Vec<i64> = feasible
            .iter()
            .map(|node| self.preference.0.keys().map(|key| self.preference.get(key, self.labels(*node))).sum())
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

    pub fn rival(&self, reason: &Reason<'a>, node: usize, infos: &[NodeInfo]) -> Option<(usize, Span)> {
        let key = match reason {
            Reason::AntiAffinity(term) => &*term.topology_key,
            Reason::OthersAntiAffinity(key) => key,
            _ => return None,
        };
        let in_domain =
            infos.iter().enumerate().filter(|(other, _)| self.labels(*other).get(key) == self.labels(node).get(key));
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
