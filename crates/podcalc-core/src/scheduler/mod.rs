//! kube-scheduler.
//!
//! [`plugins`] holds the rules, one file for each plugin, and [`framework`] runs them. `schedule_one` tries one pod
//! against a [`Snapshot`] of the nodes, `placement` places the whole input, and [`capacity`] finds how many nodes
//! that takes. Upstream paths in these files are in kubernetes/kubernetes, unless they start with `k8s.io`.

mod balance;
mod bound_pods;
pub mod capacity;
mod default_spread;
mod device_ledger;
mod device_reasons;
mod diagnose;
mod feasibility;
mod fit_error;
pub mod framework;
mod host_ports;
mod new_nodes;
mod node_heaps;
mod node_info;
mod placement;
mod plugins;
mod replicas;
mod resources;
mod schedule_one;
mod score_comparison;
mod snapshot;
mod topology;
pub mod volumes;

use std::sync::LazyLock;

pub use bound_pods::BoundPodsMemo;
pub use diagnose::NodeDiagnoser;
pub use feasibility::{Feasibility, FeasibilityCache};
pub use fit_error::FitError;
pub use framework::{CycleState, Preemption, Reason, ReasonExplanation, Reasons, Relaxation, Remedy, Room, Score};
pub use node_info::{NodeInfo, PlacedBy, PodsOnNode};
pub use placement::{Assignment, KubeletRoom, Placement, PlacementCounts};
pub use plugins::PLUGINS;
pub use resources::{ResourceFit, resource_fits};
pub use schedule_one::ScheduleResult;
pub use score_comparison::{ScoreComparison, ScorePlugin};
pub use snapshot::{ClusterState, Snapshot};
pub use topology::Topologies;

use crate::admission::Pod;
use crate::model::{DEFAULT_SCHEDULER_NAME, Inventory, Profile};
use crate::node::Node;
use crate::release::Features;

/// What does not change while pods are placed. What does change is in a [`Snapshot`].
#[derive(Clone, Copy)]
pub struct Scheduler<'a> {
    pub inventory: &'a Inventory,
    pub nodes: &'a [Node],
    /// The topologies of `nodes`. Another list of nodes needs its own.
    pub topologies: &'a Topologies,
    pub devices: &'a crate::devices::Devices,
    pub pods: &'a [Pod],
    pub features: &'a Features,
}

impl<'a> Scheduler<'a> {
    /// `None` if the pod names a scheduler that has no profile in the input.
    /// Upstream: `pkg/scheduler/schedule_one.go`.
    #[doc(alias = "frameworkForPod")]
    pub fn own_profile(self, pod: &Pod) -> Option<&'a Profile> {
        let name = pod.spec.scheduler_name.as_ref().map_or(DEFAULT_SCHEDULER_NAME, |name| &name.value);
        let pasted = self.inventory.scheduler.iter().flat_map(|config| &config.profiles);
        pasted.chain([default_profile()]).find(|profile| &*profile.name == name)
    }

    /// The pod's own profile, or else the default scheduler's.
    pub fn profile(self, pod: &Pod) -> &'a Profile {
        self.own_profile(pod).unwrap_or(default_profile())
    }
}

fn default_profile() -> &'static Profile {
    static DEFAULT: LazyLock<Profile> = LazyLock::new(Profile::default);
    &DEFAULT
}
