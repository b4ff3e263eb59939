//! A container's cgroup, which the OCI runtime creates from what the kubelet sends it.

use podcalc_yaml::{code, count, markup};

use super::cpu::CpuShares;
use super::cpu_files::{self, Writer};
use super::limits::{self, ContainerCpuLimit, ContainerLimit, QuotaLifted};
use super::memory_qos::{self, Protected};
use super::{Contents, File, Host, memory, swap};
use crate::admission::DefaultedPod;
use crate::model::{Container, Origin, Side};
use crate::quantity::{self, CPU, MEMORY, Quantity};
use crate::working::Working;

/// The files of a container's cgroup.
///
/// `generateLinuxContainerResources` in `pkg/kubelet/kuberuntime/kuberuntime_container_linux.go`.
#[doc(alias = "generateLinuxContainerResources")]
pub fn container(host: &Host<'_>, pod: &DefaultedPod, container: &Container) -> Vec<File> {
    let mut files = vec![weight(host, pod, container)];
    files.extend(bandwidth(host, pod, container));

    let limit = ContainerLimit::of(pod, container, MEMORY);
    files.push(memory::limit(host, limit.quantity(), explain_limit(host, container, MEMORY, limit)));
    if host.is_v2() {
        files.extend(memory_protection(host, pod, container));
        files.push(memory_qos::high(host, pod.qos, container));
        files.push(swap::swap_max(host, pod, container));
        files.push(oom_group(host));
    }

    for resource in pod.limits.names().filter(|resource| quantity::is_huge_page_resource_name(resource)) {
        let limit = ContainerLimit::of(pod, container, resource);
        let working = explain_limit(host, container, resource, limit);
        files.extend(memory::hugetlb(host, resource, limit.quantity().unwrap_or_default(), working));
    }
    if let Some(cpus) = limits::exclusive_cpus(host.kubelet, pod, container) {
        files.push(cpuset(host, cpus));
    }
    files
}

fn explain_limit(host: &Host<'_>, container: &Container, resource: &str, limit: ContainerLimit<'_>) -> Working {
    let name = &container.name;
    let noun = quantity::noun(resource);
    let mut working = host.working();
    match limit {
        ContainerLimit::Own(limit) => {
            working.step([limit.span], || markup![code(name), " has a ", noun, " limit of ", limit.quantity, "."]);
        }
        ContainerLimit::PodLevel(limit) => working.step([limit.span], || {
            markup![code(name), " has no ", noun, " limit, so it uses the pod-level limit of ", limit.quantity, "."]
        }),
        ContainerLimit::Unlimited => {
            working.step([container.span], || markup![code(name), " has no ", noun, " limit."]);
        }
    }
    working
}

fn weight(host: &Host<'_>, pod: &DefaultedPod, container: &Container) -> File {
    let name = &container.name;
    let mut working = host.working();
    let cpu = if let Some(request) = container.resources.requests.get(CPU) {
        let origin = if request.origin == Origin::Limit { ", copied from its limit" } else { "" };
        working.step([request.span], || markup![code(name), " requests ", say_cpu(request.quantity), origin, "."]);
        request.quantity
    } else if let Some(limit) = limits::pod_level_limit(pod, CPU) {
        working.step([limit.span], || {
            markup![code(name), " has no CPU request, so the pod-level limit of ", limit.quantity, " is used instead."]
        });
        limit.quantity
    } else {
        working.step([container.span], || markup![code(name), " has no CPU request."]);
        Quantity::ZERO
    };
    cpu_files::weight(host, Writer::Runtime, CpuShares::of(cpu.milli_value()), working)
}

/// `2 CPUs`, `12.5 CPUs` or `250m`.
fn say_cpu(cpu: Quantity) -> String {
    if quantity::is_said_in_milli(cpu) { quantity::say(CPU, cpu) } else { quantity::exact(CPU, cpu) }
}

fn bandwidth(host: &Host<'_>, pod: &DefaultedPod, container: &Container) -> Vec<File> {
    let cpu = ContainerCpuLimit::of(host.kubelet, host.options.cpu_weight, pod, container);
    let mut working = explain_limit(host, container, CPU, cpu.limit);
    match cpu.lifted {
        Some(QuotaLifted::CfsQuotaDisabled(span)) => working.step([span], cpu_files::cfs_quota_disabled_step),
        Some(QuotaLifted::ExclusiveCpus(span)) => {
            working.step([span], || "The container has exclusive CPUs, so the kubelet does not throttle it.".into());
        }
        None => {}
    }
    cpu_files::bandwidth(host, cpu.cpu_max, working)
}

fn cpuset(host: &Host<'_>, cpus: i128) -> File {
    let mut working = host.working();
    working.step(host.kubelet.config.static_cpu_manager, || {
        "In a Guaranteed pod, the static CPU manager gives exclusive CPUs to each container that requests whole CPUs."
            .into()
    });
    working.means(|| markup!["Runs on ", count(cpus, "exclusive CPU"), ". The node's topology decides which."]);
    File::new("cpuset.cpus", Contents::Unknown, working)
}

fn memory_protection(host: &Host<'_>, pod: &DefaultedPod, container: &Container) -> Vec<File> {
    let request = container.resources.requests.get(MEMORY);
    let protected = Protected {
        class: pod.qos,
        amount: container.resources.quantity(Side::Requests, MEMORY),
        spans: request.iter().map(|request| request.span).collect(),
        subject: "the container's memory request",
    };
    memory_qos::protection(host, protected)
}

fn oom_group(host: &Host<'_>) -> File {
    const NAME: &str = "memory.oom.group";
    let single_process = host.kubelet.single_process_oom_kill();
    let mut working = host.working();
    working.step(single_process, || {
        markup!["The kubelet sets this to 1 unless ", code("singleProcessOOMKill"), " is true."]
    });
    if single_process.is_some() {
        working.means(|| "An OOM kill stops only one process.".into());
        return File::new(NAME, Contents::Number(0), working);
    }
    working.means(|| "An OOM kill stops every process in the container.".into());
    File::new(NAME, Contents::Number(1), working).minor()
}
