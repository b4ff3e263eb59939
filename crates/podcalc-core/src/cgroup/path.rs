//! Where cgroups are, under each driver.

use super::Host;
use crate::admission::Pod;
use crate::model::{CgroupDriver, WorkloadKind};
use crate::pod::QosClass;

/// Guaranteed pods sit directly in kubepods.
pub fn tier(host: &Host<'_>, class: QosClass) -> String {
    join(host, class, None)
}

pub fn pod(host: &Host<'_>, pod: &Pod) -> String {
    // A controller's uid is not its pods'.
    let uid = pod.workload.meta.uid.as_deref().filter(|_| pod.workload.kind == WorkloadKind::Pod);
    join(host, pod.qos, Some(&format!("pod{}", uid.unwrap_or("<uid>"))))
}

fn join(host: &Host<'_>, class: QosClass, pod: Option<&str>) -> String {
    let tier = match class {
        QosClass::Guaranteed => None,
        QosClass::Burstable => Some("burstable"),
        QosClass::BestEffort => Some("besteffort"),
    };
    let root = host.kubelet.config.cgroup_root.as_deref().unwrap_or("").split('/').filter(|part| !part.is_empty());
    let (mut path, mut slice) = (String::new(), String::new());
    for part in root.chain(["kubepods"]).chain(tier).chain(pod) {
        path.push('/');
        match host.kubelet.driver() {
            CgroupDriver::Cgroupfs => path.push_str(part),
            // A slice's name spells its ancestors, joined by dashes.
            CgroupDriver::Systemd => {
                slice.push_str(&part.trim_end_matches(".slice").replace('-', "_"));
                path.push_str(&slice);
                path.push_str(".slice");
                slice.push('-');
            }
        }
    }
    path
}

fn runs_crio(host: &Host<'_>) -> bool {
    runtime(host).starts_with("cri-o")
}

fn runtime<'a>(host: &Host<'a>) -> &'a str {
    host.node.and_then(|node| node.object.container_runtime.as_deref()).unwrap_or("containerd")
}

/// The name of a container's cgroup under its pod's.
pub fn container_directory(host: &Host<'_>) -> &'static str {
    match host.kubelet.driver() {
        CgroupDriver::Systemd if runs_crio(host) => "crio-<id>.scope",
        CgroupDriver::Systemd if runtime(host).starts_with("docker") => "docker-<id>.scope",
        CgroupDriver::Systemd => "cri-containerd-<id>.scope",
        CgroupDriver::Cgroupfs if runs_crio(host) => "crio-<id>",
        CgroupDriver::Cgroupfs => "<id>",
    }
}
