//! The cgroups that the kubelet and the container runtime create, their files, and OOM scores.
//!
//! `cpu` and `limits` hold arithmetic and decisions, with no sentences. The other modules turn those into files, and
//! explain each file in a [`Working`].

mod caveats;
mod container;
mod cpu;
mod cpu_files;
mod file;
mod limits;
mod memory;
mod memory_qos;
mod oom;
mod path;
mod pod;
mod swap;
mod system;
mod tiers;

pub use caveats::{caveats, containers_bind};
pub use container::container;
pub use file::{CfsBandwidth, Contents, File, cpu_bandwidth, cpu_weight};
pub use limits::{ContainerCpuLimit, ContainerLimit, PodLimit, QuotaLifted, exclusive_cpus};
pub use oom::{oom_score_adj, oom_score_adj_file};
pub use path::container_directory;
pub use pod::{enforcement, pod};
pub use system::system;
pub use tiers::tiers;

use crate::node::{Kubelet, Node, NodeResource};
use crate::options::{CgroupVersion, Options};
use crate::release::Features;
use crate::working::Working;

/// The machine that the files are worked out for.
#[derive(Clone, Copy)]
pub struct Host<'a> {
    pub options: &'a Options,
    pub features: &'a Features,
    pub kubelet: &'a Kubelet,
    pub node: Option<&'a Node>,
    /// Whether to keep the working.
    pub explain: bool,
}

impl<'a> Host<'a> {
    pub fn is_v2(&self) -> bool {
        self.options.cgroup == CgroupVersion::V2
    }

    fn working(&self) -> Working {
        Working::new(self.explain)
    }

    /// `None` if there is no node, or the node does not list the resource.
    fn node_resource(&self, resource: &str) -> Option<&'a NodeResource> {
        self.node?.resources.get(resource)
    }
}

#[derive(Debug)]
pub struct Cgroup {
    pub path: String,
    pub files: Vec<File>,
}
