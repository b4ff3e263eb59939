//! Admits and places the whole input on some set of nodes, within a bound on the work.

use std::sync::Arc;

use super::Catalog;
use crate::admission::{self, AdmissionMemo, Pod};
use crate::devices::Devices;
use crate::ids::{Id, WorkloadId};
use crate::model::{self, Amount, DeviceGap, Inventory, Name, Origin, WorkloadKind};
use crate::node::{Kubelet, Node, ResourceKey};
use crate::order::distinct;
use crate::quantity::{PODS, Quantity};
use crate::rollout;
use crate::scheduler::{Assignment, BoundPodsMemo, ClusterState, Placement, Scheduler, Topologies};
use crate::workload::daemon_set;

/// For one sizing. A unit is about what it takes to try one pod on one node.
const MOST_WORK: u64 = 6_000_000;
/// Even the largest input gets this many trials.
const FEWEST_TRIALS: u64 = 8;
const WORK_FOR_A_WORKLOAD: u64 = 10;
const WORK_FOR_A_NODE: u64 = 30;
const WORK_FOR_A_POD: u64 = 10;
const WORK_FOR_A_DEVICE: u64 = 10;
/// Steps of the search for devices.
const STEPS_IN_A_UNIT_OF_WORK: u64 = 4;

pub(super) struct Trials<'a> {
    /// A copy of the input, with the nodes of the last trial.
    inventory: Inventory,
    devices: Devices,
    pub kubelet: &'a Kubelet,
    memo: &'a mut AdmissionMemo,
    work: u64,
}

pub(super) struct Trial {
    pub nodes: Vec<Node>,
    pub pods: Vec<Pod>,
    pub placement: Placement,
    /// Where the pods are when a loss strikes.
    pub assignments: Vec<Assignment>,
    /// Where their volumes are then.
    state_before_updates: ClusterState,
}

impl<'a> Trials<'a> {
    pub fn new(inventory: Inventory, kubelet: &'a Kubelet, memo: &'a mut AdmissionMemo) -> Self {
        Self { devices: Devices::new(&inventory), inventory, kubelet, memo, work: 0 }
    }

    pub fn is_exhausted(&self) -> bool {
        self.work >= MOST_WORK
    }

    pub fn spend(&mut self, work: u64) {
        self.work += work.min(MOST_WORK / FEWEST_TRIALS);
    }

    /// The pods of `earlier` stay where they are, unless their node is among `lost`.
    pub fn run(&mut self, nodes: Vec<Arc<model::Node>>, lost: Vec<Arc<model::Node>>, earlier: Option<&Trial>) -> Trial {
        self.inventory.set_nodes(nodes, lost);
        self.devices = Devices::new(&self.inventory);
        let (nodes, topologies) = (Node::all(&self.inventory, self.kubelet), Topologies::default());
        let mut admission = admission::admit(&self.inventory, self.kubelet.features(), self.memo);
        let cluster = self.scheduler(&nodes, &topologies, &[]);
        let scheduler = Scheduler { pods: &admission.pods, ..cluster };
        let mut placement = match earlier {
            Some(earlier) => {
                scheduler.place(&earlier.assignments, &earlier.state_before_updates, &mut BoundPodsMemo::default())
            }
            None => scheduler.place(&[], &ClusterState::default(), &mut BoundPodsMemo::default()),
        };
        let state_before_updates = placement.after.cluster_state.clone();
        let assignments = if earlier.is_none() { placement.assignments(scheduler) } else { Vec::new() };
        rollout::play_updates(cluster, &mut admission, &mut placement);
        let trial = Trial { nodes, pods: admission.pods, placement, assignments, state_before_updates };
        self.spend(trial.work(earlier.is_none()) + self.work_for_devices(&trial));
        trial
    }

    /// Each trial searches again, and a search that gave up has taken all its steps.
    fn work_for_devices(&self, trial: &Trial) -> u64 {
        let topologies = Topologies::default();
        let scheduler = self.scheduler(&trial.nodes, &topologies, &trial.pods);
        let doubts = scheduler.ledger(&trial.placement.after.cluster_state).doubts.values();
        let given_up = doubts.filter(|gap| matches!(gap.value, DeviceGap::SearchTooLong)).count() as u64;
        let budget = self.devices.search_budget;
        let steps = budget.spare as u64 + budget.for_each_node as u64 * trial.nodes.len() as u64;
        self.devices.count() as u64 * WORK_FOR_A_DEVICE + given_up * steps / STEPS_IN_A_UNIT_OF_WORK
    }

    pub fn scheduler<'s>(&'s self, nodes: &'s [Node], topologies: &'s Topologies, pods: &'s [Pod]) -> Scheduler<'s> {
        Scheduler {
            inventory: &self.inventory,
            nodes,
            topologies,
            devices: &self.devices,
            pods,
            features: self.kubelet.features(),
        }
    }

    pub fn node(&self, object: &Arc<model::Node>) -> Node {
        Node::new(object, self.kubelet, &self.inventory.time_slicing)
    }

    /// Works out what each offer has free once its DaemonSets are on it.
    pub fn measure(&mut self, catalog: &mut Catalog) {
        let pods = admission::admit(&self.inventory, self.kubelet.features(), self.memo).pods;
        self.reserve_for_unpasted_daemon_sets(catalog, &pods);
        let nodes: Vec<Node> = catalog.offers.iter().map(|offer| self.node(&offer.node)).collect();
        for node in &nodes {
            let new = node.resources.names().filter(|name| !catalog.resources.contains(name));
            catalog.resources.extend(distinct(new.cloned()));
        }
        for (offer, node) in catalog.offers.iter_mut().zip(&nodes) {
            offer.free = catalog.resources.iter().map(|it| node.allocatable_units.get(ResourceKey::new(it))).collect();
        }
        let listed = &pods[..pods.len() - self.inventory.replaced_workloads];
        for pod in listed.iter().filter(|pod| pod.is_valid && pod.workload.kind == WorkloadKind::DaemonSet) {
            let needs = catalog.needs(pod);
            for at in daemon_set::nodes(&pod.workload, nodes.iter().map(|node| &*node.object)) {
                let offer = &mut catalog.offers[at];
                // Karpenter launches no type that is too small for its DaemonSets. Elsewhere their pods stay Pending.
                if catalog.pools[offer.pool].is_karpenter()
                    || offer.free.iter().zip(&needs).all(|(has, need)| has >= need)
                {
                    offer.free.iter_mut().zip(&needs).for_each(|(has, need)| *has = has.saturating_sub(*need));
                }
            }
        }
    }

    /// A new node would get the same pods as a pasted node of its pool, from the DaemonSets that are not in the input.
    fn reserve_for_unpasted_daemon_sets(&self, catalog: &mut Catalog, pods: &[Pod]) {
        let topologies = Topologies::default();
        let scheduler = self.scheduler(&[], &topologies, pods);
        let mut on_every_node: Vec<&Pod> = pods.iter().filter(|pod| scheduler.runs_on_every_node(pod)).collect();
        on_every_node.retain(|pod| pod.count.controller.is_none() && pod.own_pods() > 0);
        for pool in 0..catalog.pools.len() {
            let mut pasted = self.inventory.nodes.iter().chain(&self.inventory.lost_nodes);
            let Some(sample) = pasted.find(|node| node.pool_name() == Some(&catalog.pools[pool].name)) else {
                continue;
            };
            let offers = catalog.offers_of(pool);
            for pod in on_every_node.iter().filter(|pod| node_name(pod) == Some(&sample.meta.name)) {
                for offer in &mut catalog.offers[offers.clone()] {
                    take_requests(pod, Arc::make_mut(&mut offer.node));
                }
            }
        }
    }
}

fn node_name(pod: &Pod) -> Option<&Name> {
    pod.spec.node_name.as_ref().map(|name| &name.value)
}

fn take_requests(pod: &Pod, node: &mut model::Node) {
    for (resource, amount) in node.allocatable.clone().iter() {
        let request = if &**resource == PODS { Quantity::from_units(1) } else { pod.requests.amount(resource) };
        let left = (amount.quantity - request).max(Quantity::ZERO);
        node.allocatable.insert(resource.clone(), Amount::new(left, amount.span, Origin::Manifest));
    }
}

impl Trial {
    /// The workload's pods that would run if they had a node.
    pub fn without_node(&self, workload: WorkloadId) -> u64 {
        let counts = self.placement.placement_counts[workload];
        counts.pending.saturating_sub(self.pods[workload].without_claims) + counts.lost
    }

    pub fn workloads(&self) -> impl Iterator<Item = WorkloadId> + use<> {
        WorkloadId::all(self.pods.len())
    }

    fn work(&self, is_from_scratch: bool) -> u64 {
        let nodes = self.nodes.len() as u64;
        let mut work = nodes * WORK_FOR_A_NODE;
        for (pod, counts) in self.pods.iter().zip(&self.placement.placement_counts) {
            work += WORK_FOR_A_WORKLOAD;
            let is_scheduled =
                pod.spec.node_name.is_none() && (is_from_scratch || pod.workload.kind == WorkloadKind::DaemonSet);
            let placed = if is_scheduled { counts.placed } else { counts.displaced };
            if placed > 0 {
                let for_each_pod = WORK_FOR_A_POD + if pod.spec.placement.has_required_terms() { nodes / 4 } else { 0 };
                work = work.saturating_add(placed.saturating_mul(for_each_pod)).min(MOST_WORK) + nodes;
            }
        }
        work
    }
}
