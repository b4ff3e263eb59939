//! What happens under load. Each simulation is a model, and is worked out only when it is asked for.
//!
//! Each file has a typed result with its constructor. The report and the views only read those.

// What the simulations are about, and what each pod uses.
mod amounts;
pub mod focus;
mod pod_stats;
pub mod pod_usage;
pub mod usage;

// CPU.
pub mod contention;
pub mod throttling;
pub mod weights;

// Memory and disk.
pub mod burst;
pub mod eviction;
pub mod limits;
pub mod oom;

// The HorizontalPodAutoscaler and the Cluster Autoscaler.
mod behavior;
pub mod horizontal;
pub mod load_step;
pub mod node_group;
pub mod replica_calculator;
pub mod replica_room;

// Other requests and limits.
pub mod resize;
pub mod resized_replicas;
pub mod right_size;
pub mod vertical;

use std::sync::LazyLock;

pub use amounts::CpuAndMemory;

use crate::admission::{Admission, Pod, with_controllers};
use crate::cgroup::Host;
use crate::ids::{Id, NodeId, WorkloadId};
use crate::model::{Container, Role};
use crate::node::{Kubelet, NodeTemplate};
use crate::options::{Load, Options};
use crate::scheduler::{Placement, Scheduler};
use usage::Usage;

/// The results of the earlier stages, which every simulation starts from.
#[derive(Clone, Copy)]
pub struct Simulation<'a> {
    pub scheduler: Scheduler<'a>,
    pub admission: &'a Admission,
    pub placement: &'a Placement,
    pub kubelet: &'a Kubelet,
    pub options: &'a Options,
    pub node_template: Option<&'a NodeTemplate>,
    pub usage: &'a Usage,
    pub complaints: &'a crate::symptoms::Complaints,
}

impl<'a> Simulation<'a> {
    /// Whether the input or the scenario says anything about load.
    pub fn has_load(self) -> bool {
        self.options.scenario.load.is_some() || !self.usage.is_empty()
    }

    pub fn load(self) -> &'a Load {
        static DEFAULT: LazyLock<Load> = LazyLock::new(Load::default);
        self.options.scenario.load.as_ref().unwrap_or(&DEFAULT)
    }

    pub fn pod(self, workload: WorkloadId) -> &'a Pod {
        &self.scheduler.pods[workload]
    }

    fn host(self, node: Option<NodeId>) -> Host<'a> {
        let Scheduler { nodes, features, .. } = self.scheduler;
        let node = node.and_then(|node| nodes.get(node.index()));
        Host { options: self.options, features, kubelet: self.kubelet, node, explain: false }
    }
}

/// The containers that run once the pod has started, each with its index in the spec.
pub fn running_containers(pod: &Pod) -> impl Iterator<Item = (usize, &Container)> {
    pod.spec.containers.iter().enumerate().filter(|(_, container)| container.role != Role::Init)
}

fn running_container_index(pod: &Pod, name: &str) -> Option<usize> {
    let (index, _) = running_containers(pod).find(|(_, container)| &*container.name == name)?;
    Some(index)
}
