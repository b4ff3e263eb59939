//! Places the whole input: bound pods, then DaemonSets, then each replica, with what is live before what is new.

use std::collections::{HashMap, HashSet};

use super::bound_pods::{Binding, BoundPodsMemo};
use super::host_ports::get_host_ports;
use super::replicas::Placer;
use super::{ClusterState, NodeInfo, PlacedBy, PodsOnNode, ResourceFit, Scheduler, Snapshot, resource_fits};
use crate::admission::Pod;
use crate::ids::{Id, NodeId, WorkloadId};
use crate::matching;
use crate::model::{Detail, Name, Side, Twin, WorkloadKind};
use crate::objects::direct_maker;
use crate::order::{Order, distinct};
use crate::pod::Totals;
use crate::quantity::{self, Quantity};
use crate::workload::daemon_set;

/// A little above the 150,000 pods that a cluster supports. Pods beyond it count as pending.
const MOST_PODS: u64 = 200_000;
/// The longest chain of pods that wait for each other which is followed to its end.
const MOST_ROUNDS: usize = 50;

#[derive(Debug)]
pub struct Placement {
    /// Each node with its bound pods and its DaemonSets' pods, as one new pod finds it.
    pub before: Snapshot,
    /// The same with every replica placed.
    pub after: Snapshot,
    /// For each workload, without the pods of it that were pasted as objects of their own.
    pub placement_counts: Vec<PlacementCounts>,
    /// Placement stopped at its limit on pods.
    pub is_cut_short: bool,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct PlacementCounts {
    pub placed: u64,
    pub pending: u64,
    /// They were on a lost node, and their controller makes them again. Each is also placed or pending.
    pub displaced: u64,
    /// They were on a lost node, and nothing would make them again.
    pub lost: u64,
    /// They were on a lost node, and are not needed without it.
    pub gone: u64,
    /// They have a `nodeName`, and that node's kubelet refuses them.
    pub failed: u64,
}

pub struct KubeletRoom {
    pub pods: u64,
    /// The `status.reason` of a pod that it refuses, such as `OutOfcpu`.
    pub reason: String,
}

/// Pods that the placement gave a node, before a scenario took some nodes away.
pub struct Assignment {
    workload: WorkloadId,
    node: Name,
    count: u64,
}

/// The workloads whose pods need a node.
#[derive(Default)]
struct Queue {
    /// Templates with a `nodeName`, whose pods only the kubelet sees.
    for_kubelet: Vec<WorkloadId>,
    daemon_sets: Vec<WorkloadId>,
    replicas: Vec<WorkloadId>,
}

impl Placement {
    pub fn assignments(&self, scheduler: Scheduler<'_>) -> Vec<Assignment> {
        let mut assignments = Vec::new();
        for (node, info) in scheduler.nodes.iter().zip(&self.after) {
            for pods in info.pods().iter().filter(|pods| pods.placed_by == PlacedBy::Placed) {
                assignments.push(Assignment { workload: pods.pod, node: node.name().clone(), count: pods.count });
            }
        }
        assignments
    }
}

impl<'a> Scheduler<'a> {
    /// The pods of `earlier` stay where they are, if their node is still there. The volumes that `earlier_state` has
    /// bound stay in any case.
    pub fn place(self, earlier: &[Assignment], earlier_state: &ClusterState, memo: &mut BoundPodsMemo) -> Placement {
        let mut counts = vec![PlacementCounts::default(); self.pods.len()];
        let (bindings, queue) = self.bindings_and_queue(&mut counts);
        let mut snapshot = memo.snapshot(bindings, self);
        self.keep_volumes(earlier_state, &mut snapshot.cluster_state);
        for node in NodeId::all(self.nodes.len()) {
            let requests = self.unattributed(node, &snapshot[node], Side::Requests);
            let limits = self.unattributed(node, &snapshot[node], Side::Limits);
            snapshot.set_unattributed(node, requests, limits);
        }

        for workload in queue.for_kubelet {
            let new_pods = self.pods[workload].admitted;
            let placed = self.bind_replicas(workload, new_pods, &mut snapshot);
            counts[workload].placed += placed;
            counts[workload].failed = new_pods - placed;
        }
        for workload in self.live_first(queue.daemon_sets) {
            let placed = self.place_daemon_set(workload, &mut snapshot);
            counts[workload].placed = placed;
            counts[workload].pending = self.pods[workload].own_pods() - placed;
        }
        let before = snapshot.clone();

        let mut placement = Placement { before, after: snapshot, placement_counts: counts, is_cut_short: false };
        self.keep_assignments(earlier, &mut placement);
        self.keep_seats(earlier_state, &mut placement.after.cluster_state);
        self.place_replicas(self.live_first(queue.replicas), &mut placement);
        placement
    }

    /// Tries the Pending pods again after an update has changed the cluster, with any that were admitted since.
    pub fn retry_pending(self, placement: &mut Placement) {
        let mut queue = Vec::new();
        for (workload, pod) in WorkloadId::enumerate(self.pods) {
            let counts = placement.placement_counts[workload];
            if pod.own_pods() <= counts.placed && counts.pending == 0 {
                continue;
            }
            let is_scheduled = pod.spec.node_name.is_none() && pod.workload.kind != WorkloadKind::DaemonSet;
            if is_scheduled && pod.count.replaced.is_none() && !pod.is_outdated {
                queue.push(workload);
            }
        }
        self.place_replicas(self.live_first(queue), placement);
    }

    /// What is in the cluster was there before any manifest, and what runs before what is Pending. Both go by name, so
    /// that their place in the text plays no part.
    fn live_first(self, mut queue: Vec<WorkloadId>) -> Vec<WorkloadId> {
        if self.nodes.iter().any(|node| node.object.is_planned()) {
            queue.order_by_cached_key(|id| std::cmp::Reverse(difficulty(&self.pods[*id])));
        }
        queue.order_by_key(|id| {
            let workload = &self.pods[*id].workload;
            let live = (workload.kind == WorkloadKind::Pod, workload.namespace(), &workload.meta.name);
            (!workload.meta.live, workload.meta.live.then_some(live))
        });
        queue
    }

    fn keep_assignments(self, earlier: &[Assignment], placement: &mut Placement) {
        for Assignment { workload, node, count } in earlier {
            let counts = &mut placement.placement_counts[*workload];
            let count = (*count).min(self.pods[*workload].own_pods().saturating_sub(counts.placed + counts.displaced));
            match self.inventory.node_named(node) {
                Some(node) if count > 0 => {
                    counts.placed += count;
                    placement.after.add_pod(
                        node,
                        PodsOnNode { pod: *workload, count, placed_by: PlacedBy::Placed },
                        self,
                    );
                    self.reserve_devices(*workload, node, count, &mut placement.after);
                }
                _ => counts.displaced += count,
            }
        }
    }

    /// The scheduler tries a Pending pod again whenever the cluster has changed. More pods can only help a pod whose
    /// rules ask where other pods are.
    fn place_replicas(self, mut queue: Vec<WorkloadId>, placement: &mut Placement) {
        let mut placer = Placer::new(self, &mut placement.after);
        let mut pods_left = MOST_PODS;
        for _ in 0..MOST_ROUNDS {
            let left_before = pods_left;
            for &workload in &queue {
                let (pod, counts) = (&self.pods[workload], &mut placement.placement_counts[workload]);
                let unplaced = pod.own_pods().saturating_sub(counts.placed);
                let placed = placer.place(workload, unplaced.saturating_sub(pod.without_claims).min(pods_left));
                pods_left -= placed;
                counts.placed += placed;
                counts.pending = unplaced - placed;
            }
            queue.retain(|id| placement.placement_counts[*id].pending > 0 && can_gain_from_other_pods(&self.pods[*id]));
            if pods_left == left_before {
                break;
            }
        }
        placement.is_cut_short |= pods_left == 0;
    }

    /// Finds the node of each pod that is bound already, and queues all others.
    fn bindings_and_queue(self, counts: &mut [PlacementCounts]) -> (Vec<Binding>, Queue) {
        let (mut bindings, mut queue) = (Vec::new(), Queue::default());
        let on_every_node = self.makers_with_one_pod_on_each_node();
        for (workload, pod) in WorkloadId::enumerate(self.pods) {
            let mut count = pod.own_pods();
            if count == 0 {
                continue;
            }
            match &pod.spec.node_name {
                None if pod.workload.kind == WorkloadKind::DaemonSet => queue.daemon_sets.push(workload),
                None => queue.replicas.push(workload),
                Some(name) if !self.inventory.is_lost(&name.value) => {
                    // A pasted Pod counts on its node even if it overfills it.
                    if pod.glance.kind != WorkloadKind::Pod {
                        count = pod.count.running;
                        queue.for_kubelet.push(workload);
                    }
                    counts[workload].placed = count;
                    if let Some(node) = self.inventory.node_named(&name.value).filter(|_| count > 0) {
                        bindings.push(Binding { workload, node, count });
                    }
                }
                // The pod goes with its lost node, and is not missed.
                Some(_)
                    if self.runs_on_every_node(pod)
                        || is_made_by(pod, &on_every_node)
                        || pod.workload.meta.terminating =>
                {
                    counts[workload].gone = count
                }
                Some(_) if is_recreated(pod) => {
                    counts[workload].displaced = count;
                    queue.replicas.push(workload);
                }
                Some(_) => counts[workload].lost = count,
            }
        }
        (bindings, queue)
    }

    /// Binds as many pods of a template with a `nodeName` as that node's kubelet admits, and returns how many.
    ///
    /// Upstream: `pkg/kubelet/lifecycle/predicate.go`.
    #[doc(alias = "predicateAdmitHandler")]
    pub fn bind_replicas(self, workload: WorkloadId, count: u64, snapshot: &mut Snapshot) -> u64 {
        let pod = &self.pods[workload];
        let node = pod.spec.node_name.as_ref().and_then(|name| self.inventory.node_named(&name.value));
        let Some(node) = node else { return count };
        let count = count.min(self.kubelet_room(pod, node, &snapshot[node]).pods);
        if count > 0 {
            snapshot.add_pod(node, PodsOnNode { pod: workload, count, placed_by: PlacedBy::Bound }, self);
        }
        count
    }

    /// How many more such pods the node's kubelet admits, and the reason that it gives the next one.
    pub fn kubelet_room(self, pod: &Pod, node: NodeId, info: &NodeInfo) -> KubeletRoom {
        let node = &self.nodes[node];
        if !matching::required_node_affinity_matches(&pod.spec.placement, &node.object) {
            return KubeletRoom { pods: 0, reason: "NodeAffinity".into() };
        }
        let scarcest = resource_fits(pod, node, info).min_by_key(ResourceFit::copies);
        let by_resources = scarcest.map_or(u64::MAX, |fit| fit.copies());
        let mut by_ports = u64::MAX;
        for port in get_host_ports(pod, self.features) {
            by_ports = by_ports.min(info.used_ports.check_conflict(port).is_none().into());
        }
        if by_ports < by_resources {
            return KubeletRoom { pods: by_ports, reason: "NodePorts".into() };
        }
        KubeletRoom { pods: by_resources, reason: format!("OutOf{}", scarcest.map_or("", |fit| fit.resource)) }
    }

    /// `kubectl describe node` names no owners. Pods that are named as a DaemonSet's, one to a node, are taken for one.
    fn makers_with_one_pod_on_each_node(self) -> HashSet<(&'a str, &'a str)> {
        let mut nodes_by_maker: HashMap<_, Vec<&str>> = HashMap::new();
        for pod in self.pods.iter().filter(|_| !self.inventory.lost_nodes.is_empty()) {
            if let (Some(maker), Some(node)) = (maker_by_name(pod), &pod.spec.node_name) {
                nodes_by_maker.entry(maker).or_default().push(&node.value);
            }
        }
        let all_nodes = self.nodes.len() + self.inventory.lost_nodes.len();
        nodes_by_maker
            .retain(|_, nodes| nodes.len() >= all_nodes.min(2) && distinct(nodes.iter()).len() == nodes.len());
        nodes_by_maker.into_keys().collect()
    }

    /// Places a pod on each of the DaemonSet's nodes that has no pasted pod of it, and returns how many fit.
    fn place_daemon_set(self, workload: WorkloadId, snapshot: &mut Snapshot) -> u64 {
        let pod = &self.pods[workload];
        let eligible = daemon_set::nodes(&pod.workload, self.nodes.iter().map(|node| &*node.object));
        // The pasted pods of a replaced object are under its manifest.
        let owner =
            if pod.workload.twin == Twin::Replaced { pod.count.controller.unwrap_or(workload) } else { workload };
        let lacking = eligible.filter(|node| !self.has_pod_controlled_by(owner, &snapshot[*node]));
        let mut nodes: Vec<_> = lacking.collect();
        nodes.order_by_key(|node| self.nodes[*node].rank);
        nodes.truncate(pod.own_pods() as usize);
        self.schedule_on_each(workload, &nodes, snapshot)
    }

    fn has_pod_controlled_by(self, controller: WorkloadId, info: &NodeInfo) -> bool {
        info.pods().iter().any(|pods| self.pods[pods.pod].count.controller == Some(controller))
    }

    /// It is a pod of a DaemonSet, or a static pod.
    pub fn runs_on_every_node(self, pod: &Pod) -> bool {
        let meta = &pod.workload.meta;
        if meta.mirror || meta.owner.as_ref().is_some_and(|(kind, _)| &**kind == "DaemonSet") {
            return true;
        }
        // The kubelet names a static pod after its node.
        let node = pod.spec.node_name.as_ref().filter(|_| meta.detail == Detail::Totals);
        if node.and_then(|node| meta.name.strip_suffix(&*node.value)).is_some_and(|stem| stem.ends_with('-')) {
            return true;
        }
        pod.count.controller.is_some_and(|controller| self.pods[controller].workload.kind == WorkloadKind::DaemonSet)
    }

    /// What the totals of `kubectl describe node` hold beyond the node's live pods. Its table of pods has no column
    /// for GPUs or storage.
    fn unattributed(self, node: NodeId, info: &NodeInfo, side: Side) -> Totals {
        let mut unattributed = Totals::default();
        let Some(allocated) = &self.nodes[node].object.allocated else { return unattributed };
        for (resource, total) in allocated.side(side).iter() {
            let rest = total.quantity - self.sum_of_live_pods(info, side, resource);
            if rest.is_positive() {
                unattributed.insert(resource.clone(), rest);
            }
        }
        unattributed
    }

    fn sum_of_live_pods(self, info: &NodeInfo, side: Side, resource: &str) -> Quantity {
        let live = info.pods().iter().map(|pods| &self.pods[pods.pod]).filter(|pod| pod.workload.meta.live);
        live.filter_map(|pod| pod.totals(side).get(resource).copied()).sum()
    }
}

/// An autoscaler starts a node for a large or choosy pod when that pod is Pending, so no other pod has spread onto it.
/// Planned nodes are all there from the start, and get the same effect from placing such pods first.
fn difficulty(pod: &Pod) -> (bool, i128) {
    const BYTES_LIKE_A_MILLICORE: i128 = 4 << 20;
    let placement = &pod.spec.placement;
    let is_choosy = !placement.node_selector.is_empty()
        || placement.node_affinity.is_some()
        || pod.requests.names().any(|resource| !quantity::is_native_resource(resource));
    let (cpu, memory) = (pod.requests.amount(quantity::CPU), pod.requests.amount(quantity::MEMORY));
    (is_choosy, cpu.milli_value().saturating_add(memory.value() / BYTES_LIKE_A_MILLICORE))
}

/// A controller would replace the pod. A row of `kubectl describe node` names no owner, but nearly always has one.
fn is_recreated(pod: &Pod) -> bool {
    let workload = &pod.workload;
    workload.kind == WorkloadKind::Pod && (workload.meta.owner.is_some() || workload.meta.detail == Detail::Totals)
}

fn can_gain_from_other_pods(pod: &Pod) -> bool {
    let placement = &pod.spec.placement;
    !placement.affinity.required.is_empty() || placement.spread.iter().any(|constraint| constraint.is_hard)
}

/// For a row of `kubectl describe node` without a pasted controller: its namespace, and what its name says made it.
fn maker_by_name(pod: &Pod) -> Option<(&str, &str)> {
    if pod.workload.meta.detail != Detail::Totals || pod.count.controller.is_some() {
        return None;
    }
    Some((pod.workload.namespace(), direct_maker(&pod.workload.meta.name)?))
}

fn is_made_by(pod: &Pod, makers: &HashSet<(&str, &str)>) -> bool {
    maker_by_name(pod).is_some_and(|maker| makers.contains(&maker))
}
