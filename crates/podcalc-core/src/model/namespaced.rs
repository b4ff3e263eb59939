//! What each namespace holds, so that a question about one does not walk through the whole cluster.

use std::sync::OnceLock;

use foldhash::{HashMap, HashMapExt};

use super::label_index::LabelIndex;
use super::namesakes::Namesakes;
use super::{Detail, Inventory, LabelSelector, Labels, Name, Workload};
use crate::ids::{Id, WorkloadId};
use crate::order::distinct;

/// Indexes into the inventory's lists, in input order.
#[derive(Clone, Debug, Default)]
pub struct InNamespace {
    pub workloads: Vec<WorkloadId>,
    services: LabelIndex,
    budgets: LabelIndex,
    // These are made when they are first needed.
    by_labels: OnceLock<LabelIndex>,
    by_terms: OnceLock<LabelIndex>,
    by_repelling_terms: OnceLock<LabelIndex>,
}

#[derive(Clone, Debug, Default)]
pub struct Namespaced {
    by_name: HashMap<Name, InNamespace>,
    empty: InNamespace,
    pub(super) namesakes: Namesakes,
    /// The places in the inventory's `counted`. Only quotas ask for them.
    counted: OnceLock<HashMap<Name, Vec<usize>>>,
    /// The scheduler keeps here the workloads for which [`looks_beyond_its_namespace`] holds.
    pub(crate) far_reaching: OnceLock<Vec<usize>>,
}

impl Namespaced {
    pub(super) fn new(inventory: &Inventory) -> Self {
        let mut all = Self::default();
        let mut ids = WorkloadId::all(inventory.workloads.len());
        // A dump lists the objects of one namespace together, so it is looked up once for them all.
        for neighbours in inventory.workloads.chunk_by(|a, b| a.meta.is_in_namespace_of(&b.meta)) {
            all.entry(neighbours[0].namespace()).workloads.extend(ids.by_ref().take(neighbours.len()));
        }
        for (index, service) in inventory.services.iter().enumerate() {
            all.entry(service.meta.namespace()).services.add_selector(index, &service.selector);
        }
        for (index, budget) in inventory.budgets.iter().enumerate() {
            if let Some(selector) = &budget.selector {
                all.entry(budget.meta.namespace()).budgets.add_selector(index, selector);
            }
        }
        all
    }

    fn entry(&mut self, namespace: &str) -> &mut InNamespace {
        self.by_name.entry(namespace.into()).or_default()
    }

    pub fn get(&self, namespace: &str) -> &InNamespace {
        self.by_name.get(namespace).unwrap_or(&self.empty)
    }

    pub fn counted(&self, namespace: &str, inventory: &Inventory) -> &[usize] {
        let by_namespace = self.counted.get_or_init(|| {
            let mut by_namespace = HashMap::<Name, Vec<usize>>::new();
            let mut indexes = 0..;
            for neighbours in inventory.counted.chunk_by(|(_, a), (_, b)| a.meta.is_in_namespace_of(&b.meta)) {
                let (_, first) = &neighbours[0];
                let places = by_namespace.entry(first.meta.namespace().into()).or_default();
                places.extend(indexes.by_ref().take(neighbours.len()));
            }
            by_namespace
        });
        by_namespace.get(namespace).map_or(&[], Vec::as_slice)
    }
}

impl InNamespace {
    /// The Services that may select a pod with these labels, in input order.
    pub fn services_near(&self, labels: &Labels) -> Vec<usize> {
        distinct_by_labels(&self.services, labels)
    }

    /// The same for the disruption budgets.
    pub fn budgets_near(&self, labels: &Labels) -> Vec<usize> {
        distinct_by_labels(&self.budgets, labels)
    }

    /// Adds the index of each workload whose pods the selector may match.
    pub fn find_selected(&self, selector: &LabelSelector, inventory: &Inventory, found: &mut Vec<usize>) {
        let index = self.by_labels.get_or_init(|| index_of_labels(&self.workloads, inventory));
        if !index.find_by_selector(selector, found) {
            found.extend(self.workloads.iter().map(|id| id.index()));
        }
    }

    /// Adds the index of each workload with a term of pod affinity or anti-affinity that may match these labels.
    pub fn find_with_terms(&self, labels: &Labels, inventory: &Inventory, found: &mut Vec<usize>) {
        self.by_terms.get_or_init(|| index_of_terms(&self.workloads, inventory)).find_by_labels(labels, found);
    }

    /// The same, but only among the workloads that have required anti-affinity, which alone can keep a pod from a node.
    pub fn find_repelling(&self, labels: &Labels, inventory: &Inventory, found: &mut Vec<usize>) {
        let index = self.by_repelling_terms.get_or_init(|| {
            let mut repelling = self.workloads.clone();
            repelling.retain(|id| !inventory.workloads[*id].spec.placement.anti_affinity.required.is_empty());
            index_of_terms(&repelling, inventory)
        });
        index.find_by_labels(labels, found);
    }
}

fn distinct_by_labels(index: &LabelIndex, labels: &Labels) -> Vec<usize> {
    let mut found = Vec::new();
    index.find_by_labels(labels, &mut found);
    distinct(found.into_iter())
}

fn index_of_labels(workloads: &[WorkloadId], inventory: &Inventory) -> LabelIndex {
    let mut index = LabelIndex::default();
    for id in workloads {
        let workload = &inventory.workloads[*id];
        // A row of `kubectl describe node` gets its controller's labels later.
        if workload.meta.detail == Detail::Totals {
            index.always.push(id.index());
        } else {
            index.add_labels(id.index(), &workload.labels);
        }
    }
    index
}

fn index_of_terms(workloads: &[WorkloadId], inventory: &Inventory) -> LabelIndex {
    let mut index = LabelIndex::default();
    for id in workloads {
        let terms = inventory.workloads[*id].spec.placement.pod_affinity_terms();
        for selector in terms.filter_map(|term| term.selector.as_ref()) {
            index.add_selector(id.index(), selector);
        }
    }
    index
}

/// Whether one of its pod affinity terms could select a pod of another namespace.
pub fn looks_beyond_its_namespace(workload: &Workload) -> bool {
    workload.spec.placement.pod_affinity_terms().any(|term| {
        term.namespace_selector.is_some() || term.namespaces.iter().any(|name| &**name != workload.namespace())
    })
}
