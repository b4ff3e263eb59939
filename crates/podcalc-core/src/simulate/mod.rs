//! What happens under load. Each simulation is a model, and is worked out only when it is asked for.

pub mod behavior;
pub mod contention;
pub mod eviction;
pub mod horizontal;
pub mod limits;
pub mod load_step;
pub mod oom;
pub mod resize;
pub mod right_size;
pub mod throttling;
pub mod usage;
pub mod vertical;

use std::sync::LazyLock;

use crate::admission::{Admission, Pod};
use crate::cgroup::{File, Host};
use crate::ids::{Id, NodeId, WorkloadId};
use crate::model::{Container, Role};
use crate::node::{Kubelet, NodeTemplate};
use crate::options::{Load, Options};
use crate::scheduler::{Placement, Scheduler};
use usage::Usage;

#[derive(Clone, Copy)]
pub struct Simulation<'a> {
    pub scheduler: Scheduler<'a>,
    pub admission: &'a Admission,
    pub placement: &'a Placement,
    pub kubelet: &'a Kubelet,
    pub options: &'a Options,
    pub node_template: Option<&'a NodeTemplate>,
    pub usage: &'a Usage,
}

impl<'a> Simulation<'a> {
    pub fn load(self) -> &'a Load {
        static DEFAULT: LazyLock<Load> = LazyLock::new(Load::default);
        self.options.scenario.load.as_ref().unwrap_or(&DEFAULT)
    }

    pub fn pod(self, workload: WorkloadId) -> &'a Pod {
        &self.scheduler.pods[workload]
    }

    fn host(self, node: Option<NodeId>) -> Host<'a> {
        let Scheduler { nodes, features, .. } = self.scheduler;
        let node = node.and_then(|index| nodes.get(index.index()));
        Host { options: self.options, features, kubelet: self.kubelet, node, explain: false }
    }
}

/// The containers that run once the pod has started, each with its place in the spec.
pub fn running(pod: &Pod) -> impl Iterator<Item = (usize, &Container)> {
    pod.spec.containers.iter().enumerate().filter(|(_, container)| container.role != Role::Init)
}

/// A number in one of a cgroup's files, so that a simulation runs on the very values that are shown.
fn number(files: &[File], name: &str, word: usize) -> Option<i128> {
    files.iter().find(|file| file.name == name)?.value.as_ref()?.split(' ').nth(word)?.parse().ok()
}

/// `amount` × `numerator` ÷ `denominator`, rounded down. It is 0 when the denominator is not positive.
fn scaled(amount: i128, numerator: i128, denominator: i128) -> i128 {
    if denominator > 0 { amount.saturating_mul(numerator) / denominator } else { 0 }
}

fn divide_up(amount: i128, by: i128) -> i128 {
    amount.saturating_add(by - 1) / by
}
