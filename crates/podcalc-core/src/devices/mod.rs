//! Dynamic resource allocation: which devices there are, which of them a request selects, and which a pod gets.
//!
//! [`Devices`] is what does not change while pods are placed, and a [`Ledger`] is what does. A [`Demand`] is one pod's
//! claims, for which `allocator` searches a node. Upstream: `k8s.io/dynamic-resource-allocation/structured`.

mod allocator;
mod budget;
mod demand;
mod ledger;
mod planned;
mod selector;

use std::collections::{BTreeMap, HashMap};
use std::ops::Range;
use std::sync::Arc;

pub use allocator::{Allocation, AllocationError, Failure};
pub use budget::SearchBudget;
pub use demand::{Demand, Verdict as DeviceVerdict};
pub use ledger::{Holder, Ledger};
use selector::Selections;

use crate::matching::matches_term;
use crate::model::{Device, DeviceGap, DeviceName, Inventory, Name, Node, Reach, ResourceSlice, Spanned};
use crate::order::Order;

/// A position among all devices, which stand in the order in which the allocator tries them.
pub type DeviceId = usize;

#[derive(Debug, Default)]
pub struct Devices {
    pub search_budget: SearchBudget,
    /// Those of each pool's newest generation, each with its devices.
    slices: Vec<(Arc<ResourceSlice>, Range<DeviceId>)>,
    slice_of_device: Vec<usize>,
    slices_by_node: BTreeMap<Name, Vec<usize>>,
    /// The slices that several nodes may reach.
    shared_slices: Vec<usize>,
    /// One pasted node of each pool and type, whose devices its planned nodes get.
    models: Vec<Arc<Node>>,
    /// For each expression that some pod's claim depends on. `None` if it cannot be evaluated.
    selections: BTreeMap<Name, Option<Selections>>,
    /// Who holds what before any pod is placed.
    pasted: Arc<Ledger>,
    /// What keeps podcalc from knowing the devices at all.
    gap: Option<Spanned<DeviceGap>>,
}

impl Devices {
    pub fn new(inventory: &Inventory) -> Self {
        let mut devices = Self { search_budget: SearchBudget::of(inventory), ..Self::default() };
        devices.gather_pools(&inventory.devices.slices);
        devices.add_to_planned_nodes(inventory);
        if let Some(span) = inventory.devices.taint_rule {
            devices.gap = Some(Spanned { value: DeviceGap::Feature("DeviceTaintRule"), span });
        }
        let ids = devices.ids_by_name();
        devices.pasted = Arc::new(Ledger::of_pasted_claims(inventory, &devices, &ids));
        let mut budget = selector::BUDGET;
        for expression in demand::expressions_in_use(inventory) {
            let selections = selector::select(&expression, &devices, &mut budget);
            devices.selections.insert(expression, selections);
        }
        devices
    }

    pub fn count(&self) -> usize {
        self.slice_of_device.len()
    }

    pub fn slice(&self, device: DeviceId) -> &ResourceSlice {
        &self.slices[self.slice_of_device[device]].0
    }

    pub fn device(&self, device: DeviceId) -> &Device {
        let (slice, ids) = &self.slices[self.slice_of_device[device]];
        &slice.devices[device - ids.start]
    }

    pub fn pasted_ledger(&self) -> &Arc<Ledger> {
        &self.pasted
    }

    /// No device can be used from two nodes.
    pub fn are_local(&self) -> bool {
        self.shared_slices.is_empty()
    }

    pub fn on_node(&self, node: &Node) -> Vec<DeviceId> {
        let mut slices = self.slices_by_node.get(&node.meta.name).cloned().unwrap_or_default();
        slices.extend(self.shared_slices.iter().filter(|slice| reaches(&self.slices[**slice].0, node)));
        slices.order();
        slices.into_iter().flat_map(|slice| self.slices[slice].1.clone()).collect()
    }

    #[doc(alias = "GatherPools")]
    fn gather_pools(&mut self, pasted: &[Arc<ResourceSlice>]) {
        // Of two slices with one name, the later is kept.
        let mut slices: Vec<_> = pasted.iter().rev().collect();
        slices.order_by_key(|slice| (&slice.driver, &slice.pool, !slice.generation, &slice.meta.name));
        for pool in slices.chunk_by(|a, b| a.driver == b.driver && a.pool == b.pool) {
            let newest = pool[0];
            let mut current: Vec<_> = pool.iter().filter(|slice| slice.generation == newest.generation).collect();
            current.dedup_by(|a, b| a.meta.has_name && a.meta.name == b.meta.name);
            if current.len() < newest.slice_count {
                self.gap =
                    Some(Spanned { value: DeviceGap::IncompletePool(newest.pool.clone()), span: newest.meta.span });
            }
            for slice in current {
                self.add_slice(slice);
            }
        }
    }

    fn add_slice(&mut self, slice: &Arc<ResourceSlice>) {
        let (index, first) = (self.slices.len(), self.count());
        self.slice_of_device.resize(first + slice.devices.len(), index);
        self.slices.push((slice.clone(), first..self.count()));
        match &slice.reach {
            Reach::Node(node) => self.slices_by_node.entry(node.clone()).or_default().push(index),
            _ => self.shared_slices.push(index),
        }
        if slice.gap.is_some() {
            self.gap = slice.gap.clone();
        }
    }

    fn ids_by_name(&mut self) -> HashMap<DeviceName, DeviceId> {
        let mut ids = HashMap::new();
        for id in 0..self.count() {
            let (slice, device) = (self.slice(id), self.device(id));
            let name =
                DeviceName { driver: slice.driver.clone(), pool: slice.pool.clone(), device: device.name.clone() };
            if ids.insert(name, id).is_some() {
                self.gap = Some(Spanned { value: DeviceGap::RepeatedDevice(device.name.clone()), span: device.span });
            }
        }
        ids
    }
}

#[doc(alias = "NodeMatches")]
fn reaches(slice: &ResourceSlice, node: &Node) -> bool {
    match &slice.reach {
        Reach::Node(name) => *name == node.meta.name,
        Reach::Selected(terms) => terms.iter().any(|term| matches_term(term, node)),
        Reach::AllNodes => true,
    }
}
