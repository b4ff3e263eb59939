//! Where cgroups are, under each cgroup driver.

use super::Host;
use crate::admission::DefaultedPod;
use crate::model::{CgroupDriver, WorkloadKind};
use crate::pod::QosClass;

/// The path of the cgroup that holds the pods of a class.
pub fn tier(host: &Host<'_>, class: QosClass) -> String {
    to_path(host, &tier_name(host, class))
}

/// `GetPodContainerName` in `pkg/kubelet/cm/pod_container_manager_linux.go`.
#[doc(alias = "GetPodContainerName")]
pub fn pod(host: &Host<'_>, pod: &DefaultedPod) -> String {
    // A controller's uid is not the uid of its pods.
    let uid = match &pod.workload.meta.uid {
        Some(uid) if pod.workload.kind == WorkloadKind::Pod => &**uid,
        _ => "<uid>",
    };
    let own_name = format!("pod{uid}");
    let mut name = tier_name(host, pod.qos);
    name.push(&own_name);
    to_path(host, &name)
}

/// A cgroup's name is the list of its ancestors and itself, which each driver spells in its own way.
fn tier_name<'a>(host: &Host<'a>, class: QosClass) -> Vec<&'a str> {
    let root = host.kubelet.config.cgroup_root.as_deref().unwrap_or("");
    let mut name: Vec<&str> = root.split('/').filter(|part| !part.is_empty()).collect();
    name.push("kubepods");
    match class {
        QosClass::Guaranteed => {}
        QosClass::Burstable => name.push("burstable"),
        QosClass::BestEffort => name.push("besteffort"),
    }
    name
}

fn to_path(host: &Host<'_>, name: &[&str]) -> String {
    match host.kubelet.driver() {
        CgroupDriver::Cgroupfs => to_cgroupfs(name),
        CgroupDriver::Systemd => to_systemd(name),
    }
}

/// `CgroupName.ToCgroupfs` in `pkg/kubelet/cm/cgroup_manager_linux.go`.
#[doc(alias = "ToCgroupfs")]
fn to_cgroupfs(name: &[&str]) -> String {
    format!("/{}", name.join("/"))
}

/// A slice's name repeats its ancestors, joined by dashes: `/kubepods.slice/kubepods-burstable.slice`.
///
/// `CgroupName.ToSystemd` in `pkg/kubelet/cm/cgroup_manager_linux.go`.
#[doc(alias = "ToSystemd")]
fn to_systemd(name: &[&str]) -> String {
    let mut path = String::new();
    let mut slice = String::new();
    for part in name {
        slice.push_str(&part.trim_end_matches(".slice").replace('-', "_"));
        path.push('/');
        path.push_str(&slice);
        path.push_str(".slice");
        slice.push('-');
    }
    path
}

/// The name of a container's cgroup under its pod's. A node that names no runtime is taken to run containerd.
pub fn container_directory(host: &Host<'_>) -> &'static str {
    let runtime = host.node.and_then(|node| node.object.container_runtime.as_deref()).unwrap_or("containerd");
    match host.kubelet.driver() {
        CgroupDriver::Systemd if runtime.starts_with("cri-o") => "crio-<id>.scope",
        CgroupDriver::Systemd if runtime.starts_with("docker") => "docker-<id>.scope",
        CgroupDriver::Systemd => "cri-containerd-<id>.scope",
        CgroupDriver::Cgroupfs if runtime.starts_with("cri-o") => "crio-<id>",
        CgroupDriver::Cgroupfs => "<id>",
    }
}
