//! What each namespace holds, so that a question about one does not walk through the whole cluster.

use std::collections::HashMap;

use super::{Inventory, Meta, Name, Workload};

/// Indexes into the inventory's lists, in input order.
#[derive(Debug, Default)]
pub struct InNamespace {
    pub workloads: Vec<usize>,
    pub services: Vec<usize>,
    pub counted: Vec<usize>,
}

#[derive(Debug)]
pub struct Namespaced {
    by_name: HashMap<Name, InNamespace>,
    empty: InNamespace,
    /// The workloads that [`looks_beyond_its_namespace`].
    pub far_reaching: Vec<usize>,
}

impl Namespaced {
    pub(super) fn new(inventory: &Inventory) -> Self {
        let mut by_name = HashMap::<Name, InNamespace>::new();
        let mut file = |metas: &mut dyn Iterator<Item = &Meta>, list: fn(&mut InNamespace) -> &mut Vec<usize>| {
            for (index, meta) in metas.enumerate() {
                list(by_name.entry(meta.namespace().into()).or_default()).push(index);
            }
        };
        let Inventory { workloads, services, counted, .. } = inventory;
        file(&mut workloads.iter().map(|workload| &workload.meta), |held| &mut held.workloads);
        file(&mut services.iter().map(|service| &service.meta), |held| &mut held.services);
        file(&mut counted.iter().map(|(_, object)| &object.meta), |held| &mut held.counted);
        let far_reaching =
            (0..workloads.len()).filter(|index| looks_beyond_its_namespace(&workloads[*index])).collect();
        Self { by_name, empty: InNamespace::default(), far_reaching }
    }

    pub fn get(&self, namespace: &str) -> &InNamespace {
        self.by_name.get(namespace).unwrap_or(&self.empty)
    }
}

/// One of its pod affinity terms could select a pod of another namespace.
pub fn looks_beyond_its_namespace(workload: &Workload) -> bool {
    workload.spec.placement.pod_affinity_terms().any(|term| {
        term.namespace_selector.is_some() || term.namespaces.iter().any(|name| &**name != workload.namespace())
    })
}
