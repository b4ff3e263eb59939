//! How many nodes of one kind the input needs, found by placing it on more and more of them.

use std::collections::HashSet;

use super::node_resources_fit::{Demand, demands};
use super::replicas::Placer;
use super::{CycleState, NodeInfo, Scheduler};
use crate::admission::Pod;
use crate::ids::{Id, NodeId, WorkloadId};
use crate::model::WorkloadKind;
use crate::node::{Kubelet, Node, NodeTemplate, instances};
use crate::order::Order;
use crate::quantity::{CPU, MEMORY, PODS, Quantity};
use crate::workload::daemon_set;

/// As many as a cluster supports.
const MOST_NODES: usize = 5000;
/// Above this many pods times nodes, the lower bound is given without trying it.
const MOST_WORK: u64 = 400_000;
const ALTERNATIVES: usize = 5;

#[derive(Clone, Debug)]
pub struct Plan {
    pub node_template: NodeTemplate,
    pub nodes: usize,
    /// Everything was placed on that many. Otherwise it is only what the requests add up to.
    pub is_tried: bool,
    /// The share of what DaemonSets leave that the pods request, by resource, fullest first.
    pub fill: Vec<(String, f64)>,
    /// Far more nodes are needed than the requests add up to.
    pub is_held_by_rules: bool,
    /// Each node's CPU and memory, and what DaemonSets take of them.
    pub allocatable: [Quantity; 2],
    pub daemon_sets: [Quantity; 2],
    /// The share of the CPU and memory that is paid for and that no pod of the input requests.
    pub waste: f64,
    /// Workloads that no number of such nodes would hold, each with the scheduler's reason.
    pub misfits: Vec<(WorkloadId, String)>,
}

/// The input's pods, whichever node they are on now.
struct Load {
    daemon_sets: Vec<WorkloadId>,
    replicas: Vec<(WorkloadId, u64)>,
}

struct Trial<'a> {
    scheduler: Scheduler<'a>,
    kubelet: &'a Kubelet,
    load: &'a Load,
    node_template: &'a NodeTemplate,
}

impl Scheduler<'_> {
    /// The plan for this kind of node, and the same provider's sizes that waste least.
    pub fn plan(self, node_template: &NodeTemplate, kubelet: &Kubelet) -> (Plan, Vec<Plan>) {
        let load = self.load();
        let trial = |node_template, tries| Trial { scheduler: self, kubelet, load: &load, node_template }.plan(tries);
        let sizes: Vec<NodeTemplate> = instances::alternatives(node_template);
        let rank = |plans: &mut Vec<Plan>, kept: usize| {
            plans.order_by(|a, b| a.misfits.len().cmp(&b.misfits.len()).then(a.waste.total_cmp(&b.waste)));
            plans.truncate(kept);
        };
        let mut rough: Vec<Plan> = sizes.iter().map(|size| trial(size, false)).collect();
        rank(&mut rough, 2 * ALTERNATIVES);
        let mut alternatives = rough.iter().map(|plan| trial(&plan.node_template, true)).collect();
        rank(&mut alternatives, ALTERNATIVES);
        (trial(node_template, true), alternatives)
    }

    fn load(self) -> Load {
        let mut load = Load { daemon_sets: Vec::new(), replicas: Vec::new() };
        let mut seen = HashSet::new();
        for (index, pod) in
            WorkloadId::enumerate(self.pods).filter(|(_, pod)| pod.is_valid && !pod.workload.meta.mirror)
        {
            if pod.workload.kind == WorkloadKind::DaemonSet {
                load.daemon_sets.push(index);
            } else if !self.runs_on_every_node(pod) {
                load.replicas.extend((pod.added() > 0).then(|| (index, pod.added())));
            } else if pod.count.controller.is_none()
                && seen.insert((pod.workload.namespace(), &pod.workload.meta.owner))
            {
                // One pod stands for a DaemonSet that was not pasted.
                load.daemon_sets.push(index);
            }
        }
        load
    }
}

impl Trial<'_> {
    /// Runs `then` on this many nodes that hold only DaemonSets.
    fn on_nodes<T>(&self, count: usize, then: impl FnOnce(Scheduler<'_>, Vec<NodeInfo>) -> T) -> T {
        let slicing = self.scheduler.inventory.time_slicing.as_deref();
        let nodes: Vec<Node> =
            self.node_template.nodes(count).iter().map(|node| Node::new(node, self.kubelet, slicing)).collect();
        let scheduler = Scheduler { nodes: &nodes, topologies: &Default::default(), ..self.scheduler };
        let mut infos = vec![NodeInfo::default(); nodes.len()];
        for index in &self.load.daemon_sets {
            let workload = &scheduler.pods[*index].workload;
            if workload.kind == WorkloadKind::DaemonSet {
                scheduler.place_on_each(
                    *index,
                    &daemon_set::nodes(workload, nodes.iter().map(|node| &*node.written)).collect::<Vec<_>>(),
                    &mut infos,
                );
            } else {
                // Its affinity names the node that it is on now, so the filters are not asked.
                infos.iter_mut().for_each(|info| {
                    info.add(
                        super::PodsOnNode { pod: *index, count: 1, placed_by: super::PlacedBy::DaemonSet },
                        scheduler,
                    )
                });
            }
        }
        then(scheduler, infos)
    }

    /// The workloads that are left with pending pods.
    fn pending(&self, count: usize, replicas: &[(WorkloadId, u64)]) -> Vec<WorkloadId> {
        self.on_nodes(count, |scheduler, mut infos| {
            let mut placer = Placer::default();
            replicas
                .iter()
                .filter(|(index, count)| placer.place(scheduler, *index, *count, &mut infos) < *count)
                .map(|(index, _)| *index)
                .collect()
        })
    }

    fn plan(&self, tries: bool) -> Plan {
        let pods = self.scheduler.pods;
        let (mut replicas, mut misfits) = (self.load.replicas.clone(), Vec::new());
        let (free, allocatable, daemon_sets) = self.on_nodes(1, |scheduler, infos| {
            replicas.retain(|(index, _)| {
                // Affinity to another pod may be met once that pod is placed.
                let reasons = CycleState::new(scheduler, *index, &infos).reasons(NodeId::default(), &infos[0]);
                let reason = reasons.iter().find(|reason| !matches!(reason, super::Reason::Affinity(_)));
                misfits.extend(reason.map(|reason| (*index, reason.message(scheduler.features))));
                reason.is_none()
            });
            let resources = crate::order::distinct(
                replicas
                    .iter()
                    .flat_map(|(index, _)| demands(&pods[*index], &scheduler.nodes[0], &infos[0]))
                    .map(|demand| demand.resource)
                    .chain([CPU, MEMORY, PODS]),
            );
            let free = |resource: &str| {
                (resource.to_string(), Demand::new(resource, Quantity::ZERO, &scheduler.nodes[0], &infos[0]).free())
            };
            (
                resources.into_iter().map(free).collect::<Vec<_>>(),
                [CPU, MEMORY].map(|resource| scheduler.nodes[0].allocatable(resource)),
                [CPU, MEMORY].map(|resource| infos[0].requested(resource)),
            )
        });

        let requested = |replicas: &[(WorkloadId, u64)], resource: &str| -> Quantity {
            replicas.iter().map(|(index, count)| each(&pods[*index], resource).times(*count)).sum()
        };
        let least = free
            .iter()
            .map(|(resource, free)| requested(&replicas, resource).share_of(*free).ceil() as usize)
            .fold(1, usize::max);
        let total: u64 = replicas.iter().map(|(_, count)| count).sum();
        let is_tried = tries && least <= MOST_NODES && total.saturating_mul(least as u64) <= MOST_WORK;
        let nodes = if is_tried { self.search(least, total, &mut replicas, &mut misfits) } else { least };

        let mut fill: Vec<_> = free
            .iter()
            .map(|(resource, free)| {
                (resource.clone(), requested(&replicas, resource).share_of(free.times(nodes as u64)))
            })
            .collect();
        fill.order_by(|a, b| b.1.total_cmp(&a.1));
        let used = |resource, nominal: Quantity| requested(&replicas, resource).share_of(nominal.times(nodes as u64));
        let waste =
            1.0 - (used(CPU, self.node_template.cpus()) + used(MEMORY, self.node_template.nominal_memory())) / 2.0;
        Plan {
            node_template: self.node_template.clone(),
            nodes,
            is_tried,
            is_held_by_rules: nodes > least.saturating_mul(2),
            fill,
            allocatable,
            daemon_sets,
            waste,
            misfits,
        }
    }

    /// Doubles the nodes beyond `least` until everything is placed, then halves the gap.
    fn search(
        &self,
        least: usize,
        total: u64,
        replicas: &mut Vec<(WorkloadId, u64)>,
        misfits: &mut Vec<(WorkloadId, String)>,
    ) -> usize {
        // With a node for each pod, what is still pending is held back by its own rules.
        let ample = (total as usize).clamp(least, MOST_NODES.min((MOST_WORK / total.max(1)) as usize).max(least));
        let (mut too_few, mut enough, mut step) = (least - 1, least, 1);
        loop {
            let pending = self.pending(enough, replicas);
            if pending.is_empty() {
                break;
            }
            if enough == ample {
                replicas.retain(|(index, _)| !pending.contains(index));
                misfits.extend(
                    pending
                        .into_iter()
                        .map(|index| (index, format!("its placement rules are not met by {ample} such nodes"))),
                );
                return self.search(1, replicas.iter().map(|(_, count)| count).sum(), replicas, misfits);
            }
            (too_few, enough, step) = (enough, (enough + step).min(ample), step * 2);
        }
        while enough - too_few > 1 {
            let middle = too_few.midpoint(enough);
            if self.pending(middle, replicas).is_empty() { enough = middle } else { too_few = middle }
        }
        enough
    }
}

fn each(pod: &Pod, resource: &str) -> Quantity {
    super::PodsOnNode { pod: WorkloadId::default(), count: 1, placed_by: super::PlacedBy::Placed }.amount(pod, resource)
}
