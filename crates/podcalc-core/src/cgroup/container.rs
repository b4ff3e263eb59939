//! A container's cgroup (`generateLinuxContainerResources`).

use podcalc_yaml::{code, count, markup};

use super::memory_qos::{self, Protected};
use super::{Contents, File, Host, Writer, cpu, memory};
use crate::admission::Pod;
use crate::model::{Container, Origin, Side};
use crate::pod::{self, QosClass};
use crate::quantity::{self, CPU, MEMORY, Quantity};
use crate::working::Working;

/// The static CPU manager pins the whole-CPU containers of a Guaranteed pod without pod-level resources.
pub fn exclusive_cpus(host: &Host<'_>, pod: &Pod, container: &Container) -> Option<i128> {
    host.kubelet.config.static_cpu_manager?;
    let cpus = container.resources.quantity(Side::Requests, CPU);
    let is_eligible = pod.qos == QosClass::Guaranteed && !pod::has_pod_level(&pod.spec, &Side::BOTH);
    (is_eligible && cpus.is_positive() && cpus.is_whole()).then(|| cpus.value())
}

pub fn container(host: &Host<'_>, pod: &Pod, container: &Container) -> Vec<File> {
    let mut files = vec![weight(host, pod, container)];
    files.extend(bandwidth(host, pod, container));
    let (amount, working) = limit(host, pod, container, MEMORY);
    files.push(memory::limit(host, amount, working));

    if host.is_v2() {
        let request = container.resources.requests.get(MEMORY);
        let (amount, spans) =
            (container.resources.quantity(Side::Requests, MEMORY), request.iter().map(|amount| amount.span).collect());
        files.extend(memory_qos::protection(
            host,
            Protected { class: pod.qos, amount, spans, subject: "the container's memory request" },
        ));
        files.extend([
            memory_qos::throttle(host, pod.qos, container),
            memory::swap(host, pod, container),
            oom_group(host),
        ]);
    }
    for resource in pod.limits.names().filter(|resource| quantity::is_hugepages(resource)) {
        let (amount, working) = limit(host, pod, container, resource);
        files.extend(memory::hugetlb(host, resource, amount.unwrap_or_default(), working));
    }
    if let Some(cpus) = exclusive_cpus(host, pod, container) {
        let mut working = host.working();
        working.step(host.kubelet.config.static_cpu_manager, || {
            "The static CPU manager pins each whole-CPU container of a Guaranteed pod.".into()
        });
        working.means(|| {
            markup!["Runs on ", count(cpus, "CPU"), " of its own. Which ones depends on the node's topology."]
        });
        files.push(File::new("cpuset.cpus", Contents::Unknown, working));
    }
    files
}

/// The container's own limit, or else the pod-level one.
fn limit(host: &Host<'_>, pod: &Pod, container: &Container, resource: &str) -> (Option<Quantity>, Working) {
    let (name, noun) = (&container.name, quantity::noun(resource));
    let own = container.resources.positive(Side::Limits, resource);
    let inherited = pod.spec.resources.as_ref().and_then(|block| block.positive(Side::Limits, resource));
    let mut working = host.working();
    working.step([own.or(inherited).map_or(container.span, |amount| amount.span)], || match (own, inherited) {
        (Some(own), _) => markup![code(name), " has a ", noun, " limit of ", own.quantity, "."],
        (None, Some(inherited)) => {
            markup![
                code(name),
                " has no ",
                noun,
                " limit, so it takes the pod-level limit of ",
                inherited.quantity,
                "."
            ]
        }
        (None, None) => markup![code(name), " has no ", noun, " limit."],
    });
    (own.or(inherited).map(|amount| amount.quantity), working)
}

fn weight(host: &Host<'_>, pod: &Pod, container: &Container) -> File {
    let name = &container.name;
    let inherited = || pod.spec.resources.as_ref().and_then(|block| block.positive(Side::Limits, CPU));
    let request = container.resources.requests.get(CPU);
    let amount = request.or_else(inherited);
    let mut working = host.working();
    working.step([amount.map_or(container.span, |amount| amount.span)], || match (request, amount) {
        (Some(own), _) if own.origin == Origin::Limit => {
            markup![code(name), " requests ", cpu::amount(own.quantity), ", copied from its limit."]
        }
        (Some(own), _) => markup![code(name), " requests ", cpu::amount(own.quantity), "."],
        (None, Some(limit)) => {
            markup![code(name), " has no CPU request, so the pod-level limit of ", limit.quantity, " stands in."]
        }
        (None, None) => markup![code(name), " has no CPU request."],
    });
    cpu::weight(host, Writer::Runtime, amount.map_or(Quantity::ZERO, |amount| amount.quantity), working)
}

fn bandwidth(host: &Host<'_>, pod: &Pod, container: &Container) -> Vec<File> {
    let (mut amount, mut working) = limit(host, pod, container, CPU);
    let disabled = host.kubelet.cfs_quota_disabled();
    if disabled.is_some() && amount.take().is_some() {
        working.step(disabled, || markup![code("cpuCFSQuota: false"), " switches CPU limits off."]);
    }
    if host.kubelet.exclusive_cpus_lift_quota()
        && exclusive_cpus(host, pod, container).is_some()
        && amount.take().is_some()
    {
        working.step(host.kubelet.config.static_cpu_manager, || {
            "It has CPUs of its own, so the kubelet lifts its quota.".into()
        });
    }
    cpu::bandwidth(host, Writer::Runtime, amount, disabled.is_none(), working)
}

fn oom_group(host: &Host<'_>) -> File {
    let single = host.kubelet.config.single_process_oom_kill.filter(|_| host.features.single_process_oom_kill);
    let mut working = host.working();
    working.step(single, || markup!["The kubelet sets 1 unless ", code("singleProcessOOMKill"), " is true."]);
    working.means(|| {
        if single.is_some() {
            "An OOM kill takes one process."
        } else {
            "An OOM kill takes every process in the container."
        }
        .into()
    });
    File {
        is_minor: single.is_none(),
        ..File::new("memory.oom.group", Contents::Number(single.is_none().into()), working)
    }
}
