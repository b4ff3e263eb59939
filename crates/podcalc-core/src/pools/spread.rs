//! The nodes that Karpenter starts for a `DoNotSchedule` spread constraint.
//!
//! The scheduler counts only the domains that have a node, so one node meets any constraint without `minDomains`.
//! Karpenter also counts each domain in which it could start a node, and for host names there is always one more.

use super::Catalog;
use super::packing::Waiting;
use super::trial::Trial;
use crate::admission::Pod;
use crate::ids::WorkloadId;
use crate::matching::{self, selector_matches};
use crate::model::{HOSTNAME_LABEL, Name, SpreadConstraint};
use crate::order::distinct;

/// A workload whose pods Karpenter spreads over at least this many values of a node label.
#[derive(Clone, PartialEq)]
pub(super) struct Spread {
    workload: WorkloadId,
    key: Name,
    domains: usize,
}

/// The waiting pods, shared out among the domains that Karpenter would open for them. It adds those to `spreads`.
pub(super) fn share_out(catalog: &Catalog, waiting: &Waiting, pod: &Pod, spreads: &mut Vec<Spread>) -> Vec<Waiting> {
    let mut parts = vec![waiting.clone()];
    let mut offers = catalog.offers.iter().zip(&waiting.takes).filter(|(_, takes)| **takes);
    if !offers.all(|(offer, _)| catalog.pools[offer.pool].is_karpenter()) {
        return parts;
    }
    for constraint in pod.spec.placement.spread.iter().filter(|constraint| spreads_own_pods(constraint, pod)) {
        let (key, max_skew) = (&constraint.topology_key, constraint.max_skew.max(1) as u64);
        if &**key == HOSTNAME_LABEL {
            parts.iter_mut().for_each(|part| part.most_per_node = part.most_per_node.min(max_skew));
        } else if let [whole] = &parts[..] {
            parts = by_domain(catalog, whole, key, max_skew);
        }
        let domains = pod.own_pods().div_ceil(max_skew).try_into().unwrap_or(usize::MAX);
        let spread = Spread { workload: waiting.untaken.workload, key: key.clone(), domains };
        if !spreads.contains(&spread) {
            spreads.push(spread);
        }
    }
    parts
}

fn spreads_own_pods(constraint: &SpreadConstraint, pod: &Pod) -> bool {
    constraint.is_hard && constraint.selector.as_ref().is_some_and(|selector| selector_matches(selector, pod.labels()))
}

fn by_domain(catalog: &Catalog, whole: &Waiting, key: &str, max_skew: u64) -> Vec<Waiting> {
    let domain_of = |at: usize| catalog.offers[at].node.meta.labels.get(key).filter(|_| whole.takes[at]);
    let mut domains = distinct((0..whole.takes.len()).filter_map(domain_of));
    domains.truncate(whole.pods.div_ceil(max_skew).try_into().unwrap_or(usize::MAX));
    if domains.len() < 2 {
        return vec![whole.clone()];
    }
    let mut parts = Vec::new();
    let mut pods_left = whole.pods;
    for (done, domain) in domains.iter().enumerate() {
        let mut part = whole.clone();
        part.pods = pods_left.div_ceil((domains.len() - done) as u64);
        part.takes = (0..whole.takes.len()).map(|at| domain_of(at) == Some(domain)).collect();
        pods_left -= part.pods;
        parts.push(part);
    }
    parts
}

impl Spread {
    /// Asks for no more domains than the trial has. If it could not place all the pods, any nodes that hold more will do.
    pub fn limit_to(&mut self, trial: &Trial) {
        self.domains = if trial.without_node(self.workload) > 0 { 0 } else { self.domains.min(self.domains_in(trial)) };
    }

    pub fn is_kept_by(&self, trial: &Trial) -> bool {
        self.domains_in(trial) >= self.domains
    }

    fn domains_in(&self, trial: &Trial) -> usize {
        let spec = &trial.pods[self.workload].spec;
        let placement = &spec.placement;
        let open = trial.nodes.iter().map(|node| &*node.object).filter(|node| {
            matching::unmet_node_selector(placement, node).next().is_none()
                && matching::matches_node_affinity(placement, node)
                && matching::find_matching_untolerated_taint(&spec.tolerations, node).is_none()
        });
        distinct(open.filter_map(|node| node.meta.labels.get(&self.key))).len()
    }
}
