//! The cgroups that compete with kubepods: systemd's slices, and any in which the kubelet enforces a reservation.

use podcalc_yaml::{code, markup};

use super::cpu::{CpuShares, DEFAULT_SHARES, DEFAULT_WEIGHT};
use super::cpu_files::{self, Writer};
use super::{Cgroup, Contents, File, Host, memory};
use crate::model::{Amount, ResourceList};
use crate::quantity::{CPU, MEMORY};
use crate::working::Working;

pub fn system(host: &Host<'_>) -> Vec<Cgroup> {
    let config = &host.kubelet.config;
    let mut cgroups = Vec::new();
    if let Some(path) = &config.system_reserved_cgroup {
        cgroups.extend(enforce_existing_cgroup(host, "system-reserved", &path.value, &config.system_reserved));
    }
    if let Some(path) = &config.kube_reserved_cgroup {
        cgroups.extend(enforce_existing_cgroup(host, "kube-reserved", &path.value, &config.kube_reserved));
    }
    for slice in ["/system.slice", "/user.slice"] {
        if cgroups.iter().all(|cgroup| cgroup.path != slice) {
            cgroups.push(Cgroup { path: slice.into(), files: vec![default_weight(host)] });
        }
    }
    cgroups
}

/// A reservation's cgroup, if `enforceNodeAllocatable` lists `key`. The `-compressible` form of a key enforces CPU only.
///
/// `enforceExistingCgroup` in `pkg/kubelet/cm/node_container_manager_linux.go`.
#[doc(alias = "enforceExistingCgroup")]
fn enforce_existing_cgroup(host: &Host<'_>, key: &str, path: &str, reserved: &ResourceList) -> Option<Cgroup> {
    let enforces_memory = host.kubelet.enforces(key).value;
    let enforces_cpu = enforces_memory || host.kubelet.enforces(&format!("{key}-compressible")).value;
    if !enforces_cpu {
        return None;
    }
    let mut files = Vec::new();
    if let Some(cpu) = reserved.get(CPU) {
        let shares = CpuShares::of(cpu.quantity.milli_value());
        files.push(cpu_files::weight(host, Writer::Kubelet, shares, explain_reservation(host, key, cpu)));
    }
    if enforces_memory && let Some(bytes) = reserved.get(MEMORY) {
        files.push(memory::limit(host, Some(bytes.quantity), explain_reservation(host, key, bytes)));
    }
    Some(Cgroup { path: path.into(), files })
}

fn explain_reservation(host: &Host<'_>, key: &str, reserved: &Amount) -> Working {
    let mut working = host.working();
    working.step([reserved.span].into_iter().chain(host.kubelet.enforces(key).span), || {
        markup![
            code("enforceNodeAllocatable"),
            " applies the ",
            key,
            " amount to this cgroup: ",
            reserved.quantity,
            "."
        ]
    });
    working
}

fn default_weight(host: &Host<'_>) -> File {
    let mut working = host.working();
    working.step([], || "This is the kernel's default. Kubernetes does not set it.".into());
    working.means(|| "Its share of CPU when the node is busy. It competes with kubepods.".into());
    let weight = if host.is_v2() { DEFAULT_WEIGHT } else { DEFAULT_SHARES };
    File::new(cpu_files::weight_name(host), Contents::CpuWeight(weight), working)
}
