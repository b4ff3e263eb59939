//! The cgroup tree, its files and OOM scores. Each function can also say how it got its figures.

mod caveats;
mod container;
mod cpu;
mod memory;
mod memory_qos;
mod oom;
mod path;
mod pod;

mod tiers;

use std::borrow::Cow;

pub use caveats::{caveats, containers_bind};
pub use container::container;
pub use oom::oom_score_adj;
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

#[derive(Debug)]
pub struct File {
    pub name: Cow<'static, str>,
    /// As `cat` prints it. `None` when it depends on something that was not pasted.
    pub value: Option<String>,
    /// Nothing in the input bears on it, so it can stay out of the way.
    pub is_minor: bool,
    pub working: Working,
}

impl File {
    fn new(name: impl Into<Cow<'static, str>>, value: impl ToString, working: Working) -> Self {
        Self { name: name.into(), value: Some(value.to_string()), is_minor: false, working }
    }

    fn needs_node(name: &'static str, mut working: Working) -> Self {
        working.means(|| "Depends on the node's size. Paste a Node to see it.".into());
        Self { name: name.into(), value: None, is_minor: false, working }
    }

    fn minor(self) -> Self {
        Self { is_minor: true, ..self }
    }
}

/// Who writes a cgroup's files.
#[derive(Clone, Copy, PartialEq)]
enum Writer {
    Kubelet,
    /// The OCI runtime, for containers.
    Runtime,
}
