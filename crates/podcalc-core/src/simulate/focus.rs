//! Which workloads and which node a question about load is about.

use super::eviction::NodePressure;
use super::{Simulation, with_controllers};
use crate::ids::{Id, NodeId, WorkloadId};
use crate::options::Options;
use crate::quantity::MEMORY;

#[derive(Clone, Copy)]
pub struct Focus {
    /// The open workload. `None` means every workload.
    pub workload: Option<WorkloadId>,
    /// `None` if there are no nodes.
    pub node: Option<NodeId>,
    is_node_named: bool,
}

impl Focus {
    /// A lone workload is open without being asked for. The node is the named one, or else the first that runs
    /// the open workload, or else the first of all.
    pub fn new(simulation: Simulation<'_>, workload: Option<WorkloadId>, node_name: Option<&str>) -> Self {
        let workload = open_workload(simulation, workload);
        let named = node_name.and_then(|name| simulation.scheduler.inventory.node_named(name));
        let first = NodeId::all(simulation.scheduler.nodes.len()).next();
        let node = named.or_else(|| nodes_running(simulation, workload).next()).or(first);
        Self { workload, node, is_node_named: named.is_some() }
    }

    /// With the open workload's topmost controller open instead, since that is the one that people edit.
    pub fn at_top_controller(self, simulation: Simulation<'_>) -> Self {
        Self { workload: self.workload.map(|workload| top_controller(simulation, workload)), ..self }
    }

    /// At the first node that is short of memory, if there is one and no node was named.
    pub fn at_node_short_of_memory(self, simulation: Simulation<'_>) -> Self {
        if self.is_node_named {
            return self;
        }
        // The scenario's usage is left out, so that the node does not change while a slider is dragged.
        let as_pasted = Simulation { options: &Options::default(), ..simulation };
        let first_short = self.nodes_short_of(as_pasted, MEMORY).first().copied();
        Self { node: first_short.or(self.node), ..self }
    }

    /// The nodes that run a pod in focus, and whose pods use more of the resource than is allocatable.
    pub fn nodes_short_of(self, simulation: Simulation<'_>, resource: &str) -> Vec<NodeId> {
        let nodes = nodes_running(simulation, self.workload);
        nodes.filter(|node| NodePressure::of_node(simulation, *node, resource).is_short()).collect()
    }

    /// The open workload, or else each one that no other workload controls, in the order of the input.
    pub fn subjects(self, simulation: Simulation<'_>) -> Vec<WorkloadId> {
        if let Some(open) = self.workload {
            return vec![open];
        }
        let all = WorkloadId::all(simulation.scheduler.pods.len());
        all.filter(|workload| simulation.pod(*workload).count.controller.is_none()).collect()
    }

    /// The subject that is this workload or controls it. `None` if the workload is out of focus.
    pub fn subject_of(self, simulation: Simulation<'_>, workload: WorkloadId) -> Option<WorkloadId> {
        match self.workload {
            Some(open) => with_controllers(simulation.scheduler.pods, workload).find(|each| *each == open),
            None => Some(top_controller(simulation, workload)),
        }
    }
}

fn open_workload(simulation: Simulation<'_>, asked: Option<WorkloadId>) -> Option<WorkloadId> {
    let workloads = simulation.scheduler.pods.len();
    match asked {
        Some(workload) if workload.index() < workloads => Some(workload),
        None if workloads == 1 => Some(WorkloadId::default()),
        _ => None,
    }
}

/// The nodes with a pod of the same top controller as `workload`, or with any pod if no workload is given.
fn nodes_running(simulation: Simulation<'_>, workload: Option<WorkloadId>) -> impl Iterator<Item = NodeId> {
    let wanted = workload.map(|workload| top_controller(simulation, workload));
    NodeId::all(simulation.placement.after.len()).filter(move |node| runs_on(simulation, wanted, *node))
}

fn runs_on(simulation: Simulation<'_>, controller: Option<WorkloadId>, node: NodeId) -> bool {
    let on_node = simulation.placement.after[node].pods();
    match controller {
        Some(controller) => on_node.iter().any(|pods| top_controller(simulation, pods.pod) == controller),
        None => !on_node.is_empty(),
    }
}

fn top_controller(simulation: Simulation<'_>, workload: WorkloadId) -> WorkloadId {
    with_controllers(simulation.scheduler.pods, workload).last().unwrap_or(workload)
}
