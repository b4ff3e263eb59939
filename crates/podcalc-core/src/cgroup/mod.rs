//! The cgroup tree, its files and OOM scores. Each function can also say how it got its figures.

mod caveats;
mod container;
mod cpu;
mod file;
mod memory;
mod memory_qos;
mod oom;
mod path;
mod pod;

mod tiers;

pub use caveats::{caveats, containers_bind};
pub use container::container;
pub use file::{CfsBandwidth, Contents, File, cpu_bandwidth, cpu_weight};
pub use oom::{oom_score_adj, oom_score_adj_file};
pub use path::container_directory;
pub use pod::{enforcement, pod};
pub use tiers::{system, tiers};

use crate::node::{Kubelet, Node};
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

impl Host<'_> {
    pub fn is_v2(&self) -> bool {
        self.options.cgroup == CgroupVersion::V2
    }

    fn working(&self) -> Working {
        Working::new(self.explain)
    }
}

#[derive(Debug)]
pub struct Cgroup {
    pub path: String,
    pub files: Vec<File>,
}

/// Who writes a cgroup's files.
#[derive(Clone, Copy, PartialEq)]
enum Writer {
    Kubelet,
    /// The OCI runtime, for containers.
    Runtime,
}
