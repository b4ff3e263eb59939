//! kube-scheduler: one file for each plugin under its upstream name, then preemption and placement.

pub mod capacity;
mod cycle;
mod diagnose;
mod image_locality;
mod inter_pod_affinity;
mod message;
mod node_affinity;
mod node_info;
mod node_ports;
mod node_resources_balanced_allocation;
pub mod node_resources_fit;
mod placement;
mod pod_topology_spread;
mod preemption;
mod reason;
mod replicas;
mod scoring;
mod taint_toleration;
mod topology;

use std::borrow::Cow;
use std::sync::LazyLock;

pub use cycle::CycleState;
pub use diagnose::{NodeDiagnoser, ReasonExplanation};
pub use message::FitError;
pub use node_info::{NodeInfo, PlacedBy, PodsOnNode};
pub use node_resources_fit::{Demand as ResourceFit, demands as resource_fits};
pub use placement::{Placement, PlacementCounts};
pub use preemption::Preemption;
pub use reason::Reason;
pub use scoring::{PLUGINS, Score};
pub use topology::Topologies;

use crate::admission::Pod;
use crate::ids::{NodeId, WorkloadId};
use crate::model::{Inventory, Profile};
use crate::node::Node;
use crate::order::Order;
use crate::release::Features;

#[derive(Clone, Copy)]
pub struct Scheduler<'a> {
    pub inventory: &'a Inventory,
    pub nodes: &'a [Node],
    /// Of these nodes.
    pub topologies: &'a Topologies,
    pub pods: &'a [Pod],
    pub features: &'a Features,
}

/// What one attempt to schedule a pod comes to.
pub struct ScheduleResult {
    pub feasible: Vec<NodeId>,
    /// Best first. The scheduler does not score a lone feasible node.
    pub scores: Vec<Score>,
    /// The FailedScheduling event's text.
    pub message: Option<String>,
    pub fit_error: Option<FitError>,
    pub preemption: Option<Preemption>,
}

impl ScheduleResult {
    /// Every node that is tied for the top total. The scheduler picks among them at random.
    pub fn best(&self) -> Vec<NodeId> {
        match self.scores.first() {
            Some(top) => {
                self.scores.iter().take_while(|score| score.total == top.total).map(|score| score.node).collect()
            }
            None => self.feasible.clone(),
        }
    }
}

impl<'a> Scheduler<'a> {
    /// `None` if the pod names a scheduler that has no profile in the input.
    pub fn own_profile(self, pod: &Pod) -> Option<&'a Profile> {
        let name = pod.spec.scheduler_name.as_ref().map_or("default-scheduler", |name| &name.value);
        let profiles = self.inventory.scheduler.iter().flat_map(|config| &config.profiles);
        profiles.chain([default_profile()]).find(|profile| &*profile.name == name)
    }

    pub fn profile(self, pod: &Pod) -> &'a Profile {
        self.own_profile(pod).unwrap_or(default_profile())
    }

    /// The nodes as one more pod of a workload finds them: without its own DaemonSet's or bound pods.
    pub fn without<'i>(self, workload: WorkloadId, infos: &'i [NodeInfo]) -> Cow<'i, [NodeInfo]> {
        let pod = &self.pods[workload];
        let mut infos = Cow::Borrowed(infos);
        if pod.spec.node_name.is_some() || pod.workload.kind == crate::model::WorkloadKind::DaemonSet {
            infos.to_mut().iter_mut().for_each(|info| info.remove_all(workload, self));
        }
        infos
    }

    pub fn attempt(self, workload: WorkloadId, infos: &[NodeInfo]) -> ScheduleResult {
        let mut cycle = CycleState::new(self, workload, infos);
        let feasible = cycle.feasible(infos);
        if !feasible.is_empty() {
            let mut scores = if feasible.len() > 1 { cycle.scores(&feasible, infos) } else { Vec::new() };
            scores.order_by_key(|score| (std::cmp::Reverse(score.total), self.nodes[score.node].name()));
            return ScheduleResult { feasible, scores, message: None, fit_error: None, preemption: None };
        }
        let outcome = preemption::preempt(&mut cycle, infos);
        let error = message::failed_scheduling(&cycle, infos, &outcome);
        ScheduleResult {
            feasible,
            scores: Vec::new(),
            message: Some(error.message()),
            fit_error: Some(error),
            preemption: outcome.found(),
        }
    }
}

fn default_profile() -> &'static Profile {
    static DEFAULT: LazyLock<Profile> = LazyLock::new(Profile::default);
    &DEFAULT
}
