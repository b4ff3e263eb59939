//! The cgroup tree from the root down to each container.

use podcalc_core::stages::caveat::Topic;
use podcalc_core::stages::cgroup::{self, Cgroup, File};
use podcalc_core::stages::ids::{NodeId, WorkloadId};
use podcalc_core::stages::model::{CgroupDriver, Role};
use podcalc_core::stages::node::DeductionKind;
use podcalc_core::stages::order::Order;
use podcalc_core::stages::pod::QosClass;
use podcalc_yaml::{Markup, code, markup};
use serde::{Deserialize, Serialize};

use super::{Footer, Phrase, confirm};
use crate::Context;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Cgroups {
    /// The version, driver and node that the values are for.
    pub basis: Markup,
    pub is_systemd: bool,
    pub has_kubelet: bool,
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

impl Context<'_> {
    pub(super) fn cgroups(&self, workload: WorkloadId, node: Option<NodeId>) -> Cgroups {
        let pod = &self.pods()[workload];
        let host = self.host(node, true);
        let others = node
            .into_iter()
            .flat_map(|node| &self.placement.before[node].holdings)
            .filter(|holding| holding.pod != workload);
        let on_node: Vec<_> =
            others.map(|holding| (&self.pods()[holding.pod], holding.count)).chain([(pod, 1)]).collect();
        let tiers = cgroup::tiers(&host, &on_node);
        let mount = if host.is_v2() { "/sys/fs/cgroup" } else { "/sys/fs/cgroup/{cpu,memory}" };
        let level = |depth, title: &str, about: &str, cgroup: Cgroup| CgroupLevel {
            depth,
            title: title.into(),
            about: about.into(),
            path: format!("{mount}{}", cgroup.path),
            container: None,
            is_own: false,
            files: cgroup.files.into_iter().map(|file| self.cgroup_file(file)).collect(),
        };

        let mut levels: Vec<_> = cgroup::system(&host)
            .into_iter()
            .map(|cgroup| {
                let title = cgroup.path.trim_start_matches('/').to_string();
                level(0, &title, if title == "user.slice" { "login sessions" } else { "the system's daemons" }, cgroup)
            })
            .collect();
        levels.push(level(0, "kubepods", "all pods", tiers.kubepods));
        let mut below = [
            (QosClass::BestEffort, "besteffort", tiers.besteffort),
            (QosClass::Burstable, "burstable", tiers.burstable),
        ];
        below.order_by_key(|(class, ..)| *class == pod.qos);
        levels.extend(below.map(|(class, title, cgroup)| level(1, title, &format!("{class} pods"), cgroup)));

        let depth = if pod.qos == QosClass::Guaranteed { 1 } else { 2 };
        let own = cgroup::pod(&host, pod);

        levels.push(CgroupLevel { is_own: true, ..level(depth, &pod.workload.name(), "this pod", own) });
        for (index, container) in pod.spec.containers.iter().enumerate() {
            let mut files = cgroup::container(&host, pod, container);
            let (score, working) = cgroup::oom_score_adj(&host, pod, container);
            files.push(File {
                name: "oom_score_adj".into(),
                value: score.map(|score| score.to_string()),
                is_minor: false,
                working,
            });
            let about = match container.role {
                Role::Init => "init container, while it runs",
                Role::Sidecar => "sidecar",
                Role::App => "container",
            };
            let level = level(depth + 1, &container.name, about, Cgroup { path: String::new(), files });
            let path = format!("…/{}", cgroup::container_directory(&host));
            levels.push(CgroupLevel { container: Some(index), is_own: true, path, ..level });
        }

        let is_systemd = self.kubelet.driver() == CgroupDriver::Systemd;
        let driver = if is_systemd { "systemd" } else { "cgroupfs" };
        let on = host.node.map(|node| markup![", on ", code(node.name())]);
        let mut footer = self.footer(pod, Topic::Cgroups, vec![confirm::cgroups(pod, host.is_v2())]);
        if !self.kubelet.is_pasted {
            let text =
                "No KubeletConfiguration was pasted, so this assumes the systemd driver and the kubelet's defaults.";
            footer.caveats.push(self.phrase([], text));
        }
        let mut deductions =
            host.node.iter().flat_map(|node| node.resources.iter()).flat_map(|(_, share)| &share.deductions);
        if let Some(gap) = deductions.find(|deduction| deduction.kind == DeductionKind::Unitemised) {
            footer.caveats.push(self.phrase(
                gap.span,
                "The reservations behind kubepods' values were inferred from the Node's allocatable.",
            ));
        }
        Cgroups {
            basis: markup!["cgroup ", if host.is_v2() { "v2" } else { "v1" }, " with the ", driver, " driver", on, "."],
            is_systemd,
            has_kubelet: self.kubelet.is_pasted,
            levels,
            footer,
        }
    }

    fn cgroup_file(&self, file: File) -> CgroupFile {
        CgroupFile {
            name: file.name.into(),
            value: file.value,
            meaning: file.working.meaning,
            working: self.steps(file.working.steps),
            is_minor: file.is_minor,
        }
    }
}
