//! The cgroup tree from the root down to each container.

use podcalc_core::facts::cgroup_assumptions;
use podcalc_core::stages::admission::Pod;
use podcalc_core::stages::caveat::Topic;
use podcalc_core::stages::cgroup::{self, Cgroup, File, Host};
use podcalc_core::stages::ids::{NodeId, WorkloadId};
use podcalc_core::stages::model::{CgroupDriver, Role};
use podcalc_core::stages::pod::QosClass;
use podcalc_core::stages::simulate::right_size::has_known_containers;
use podcalc_yaml::{Markup, code, markup};
use serde::{Deserialize, Serialize};

use crate::cgroup_shares::shares_section;
use crate::origins::name_in_view;
use crate::processes::process_sections;
use crate::{Context, Footer, Phrase, Section, confirm};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Cgroups {
    /// The version, driver and node that the values are for.
    pub basis: Markup,
    pub is_systemd: bool,
    pub has_kubelet: bool,
    /// What the containers' runtimes make of these values. Most pods have none.
    pub processes: Vec<Section>,
    /// The tree as a picture.
    pub shares: Section,
    /// The tree in reading order.
    pub levels: Vec<CgroupLevel>,
    pub footer: Footer,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CgroupLevel {
    pub depth: usize,
    pub title: String,
    pub about: String,
    /// From the root of the file system, or for a container, from its pod's cgroup.
    pub path: String,
    pub container: Option<usize>,
    /// It is the pod's cgroup or one of its containers'.
    pub is_own: bool,
    pub files: Vec<CgroupFile>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CgroupFile {
    pub name: String,
    pub value: Option<String>,
    pub meaning: Markup,
    pub working: Vec<Phrase>,
    pub is_minor: bool,
}

pub(crate) fn cgroups(context: Context<'_>, workload: WorkloadId, node: Option<NodeId>) -> Cgroups {
    let pod = &context.pods()[workload];
    let tree = Tree { context, host: context.host(node, true) };
    let mut levels = tree.system_levels();
    let others = other_pods(&context, workload, node);
    levels.extend(tree.tier_levels(pod, &others));
    levels.extend(tree.pod_levels(pod));

    let mut footer = context.footer(pod, Topic::Cgroups, confirm::cgroups(pod, tree.host.is_v2()));
    for caveat in cgroup_assumptions(&context, tree.host.node) {
        footer.caveats.push(context.caveat(caveat));
    }
    let is_systemd = context.kubelet.driver() == CgroupDriver::Systemd;
    let version = if tree.host.is_v2() { "v2" } else { "v1" };
    let driver = if is_systemd { "systemd" } else { "cgroupfs" };
    let on_node = tree.host.node.map(|node| markup![", on ", code(node.name())]);
    Cgroups {
        basis: markup!["These values are for cgroup ", version, " with the ", driver, " driver", on_node, "."],
        is_systemd,
        has_kubelet: context.kubelet.is_pasted,
        processes: process_sections(context, &tree.host, pod),
        shares: shares_section(context, &tree.host, pod, &others),
        levels,
        footer,
    }
}

/// The node's pods of other workloads, each with its number of copies.
fn other_pods<'a>(context: &'a Context<'_>, workload: WorkloadId, node: Option<NodeId>) -> Vec<(&'a Pod, u64)> {
    let mut pods = Vec::new();
    if let Some(node) = node {
        for other in context.placement.before[node].pods().iter().filter(|other| other.pod != workload) {
            pods.push((&context.pods()[other.pod], other.count));
        }
    }
    pods
}

struct Tree<'a> {
    context: Context<'a>,
    host: Host<'a>,
}

impl Tree<'_> {
    fn system_levels(&self) -> Vec<CgroupLevel> {
        let mut levels = Vec::new();
        for cgroup in cgroup::system(&self.host) {
            let title = cgroup.path.trim_start_matches('/').to_string();
            let about = if title == "user.slice" { "login sessions" } else { "system daemons" };
            levels.push(self.level(0, &title, about, cgroup));
        }
        levels
    }

    /// The pod's own tier comes last, so that the pod can follow it.
    fn tier_levels(&self, pod: &Pod, others: &[(&Pod, u64)]) -> [CgroupLevel; 3] {
        let tiers = cgroup::tiers(&self.host, &[others, &[(pod, 1)]].concat());
        let kubepods = self.level(0, "kubepods", "all pods", tiers.kubepods);
        let besteffort = self.level(1, "besteffort", "BestEffort pods", tiers.besteffort);
        let burstable = self.level(1, "burstable", "Burstable pods", tiers.burstable);
        if pod.qos == QosClass::BestEffort {
            [kubepods, burstable, besteffort]
        } else {
            [kubepods, besteffort, burstable]
        }
    }

    fn pod_levels(&self, pod: &Pod) -> Vec<CgroupLevel> {
        // A Guaranteed pod has no tier, and stands directly under kubepods.
        let depth = if pod.qos == QosClass::Guaranteed { 1 } else { 2 };
        let own = self.level(depth, &pod.workload.name(), "this pod", cgroup::pod(&self.host, pod));
        let mut levels = vec![CgroupLevel { is_own: true, ..own }];
        for container_index in 0..pod.spec.containers.len() {
            levels.push(self.container_level(depth + 1, pod, container_index));
        }
        levels
    }

    fn container_level(&self, depth: usize, pod: &Pod, container_index: usize) -> CgroupLevel {
        let container = &pod.spec.containers[container_index];
        let mut files = self.files(cgroup::container(&self.host, pod, container));
        let (score, working) = cgroup::oom_score_adj(&self.host, pod, container);
        files.push(CgroupFile {
            name: "oom_score_adj".into(),
            value: score.map(|score| score.to_string()),
            meaning: working.meaning,
            working: self.context.steps(working.steps),
            is_minor: false,
        });
        let about = match container.role {
            _ if !has_known_containers(pod) => "shown as one",
            Role::Init => "init container, while it runs",
            Role::Sidecar => "sidecar",
            Role::App => "container",
        };
        CgroupLevel {
            depth,
            title: name_in_view(pod, container).into(),
            about: container.injector_title().map_or(about.into(), |by| format!("{about}, injected by {by}")),
            path: format!("…/{}", cgroup::container_directory(&self.host)),
            container: Some(container_index),
            is_own: true,
            files,
        }
    }

    fn level(&self, depth: usize, title: &str, about: &str, cgroup: Cgroup) -> CgroupLevel {
        let mount = if self.host.is_v2() { "/sys/fs/cgroup" } else { "/sys/fs/cgroup/{cpu,memory}" };
        CgroupLevel {
            depth,
            title: title.into(),
            about: about.into(),
            path: format!("{mount}{}", cgroup.path),
            container: None,
            is_own: false,
            files: self.files(cgroup.files),
        }
    }

    fn files(&self, files: Vec<File>) -> Vec<CgroupFile> {
        let mut shown = Vec::new();
        for file in files {
            shown.push(CgroupFile {
                value: file.text(),
                name: file.name.into(),
                meaning: file.working.meaning,
                working: self.context.steps(file.working.steps),
                is_minor: file.is_minor,
            });
        }
        shown
    }
}
