//! The pod's own cgroup (`ResourceConfigForPod`).

use podcalc_yaml::{code, listed, markup};

use super::container::exclusive_cpus;
use super::memory_qos::{self, Protected};
use super::{Cgroup, Host, Writer, cpu, memory, path};
use crate::admission::Pod;
use crate::model::Side;
use crate::pod::{PodResourcesOptions, QosClass, Total};
use crate::quantity::{self, CPU, MEMORY, Quantity};
use crate::working::Working;

/// What holds the pod as a whole to a limit on CPU or memory.
pub struct Enforcement {
    pub limit: Option<Quantity>,
    /// The kubelet found a limit to apply, even if a setting then lifted it.
    is_declared: bool,
    pub working: Working,
}

pub fn enforcement(host: &Host<'_>, pod: &Pod, resource: &str) -> Enforcement {
    let (spec, noun) = (&pod.spec, quantity::noun(resource));
    let total = Total::of(spec, Side::Limits, resource, PodResourcesOptions::SPEC);
    let unlimited = total.unlimited(spec);
    let mut working = host.working();
    if pod.qos == QosClass::BestEffort {
        working.step([], || "The kubelet sets no limit on a BestEffort pod.".into());
        return Enforcement { limit: None, is_declared: false, working };
    }
    if !unlimited.is_empty() {
        let containers = || unlimited.iter().map(|index| &spec.containers[*index]);
        working.step(containers().map(|container| container.span), || {
            let names = listed(containers().map(|container| code(&container.name)));
            markup![
                names,
                " ",
                if unlimited.len() == 1 { "has" } else { "have" },
                " no ",
                noun,
                " limit, so the kubelet sets none on the pod."
            ]
        });
        return Enforcement { limit: None, is_declared: false, working };
    }

    working.step(total.spans(spec), || markup!["The pod's ", noun, " limit is ", total.or_zero(), "."]);
    let has_exclusive_cpus = || spec.containers.iter().any(|container| exclusive_cpus(host, pod, container).is_some());
    let lifted_by = match host.kubelet.cfs_quota_disabled() {
        _ if resource != CPU => None,
        Some(span) => Some((Some(span), markup![code("cpuCFSQuota: false"), " switches CPU limits off."])),
        None if host.kubelet.exclusive_cpus_lift_quota() && has_exclusive_cpus() => Some((
            host.kubelet.config.static_cpu_manager,
            "A container has CPUs of its own, so the kubelet lifts the pod's quota.".into(),
        )),
        None => None,
    };
    if let Some((span, why)) = &lifted_by {
        working.step(*span, || why.clone());
    }
    Enforcement {
        limit: total.quantity.filter(|limit| limit.is_positive() && lifted_by.is_none()),
        is_declared: true,
        working,
    }
}

pub fn pod(host: &Host<'_>, pod: &Pod) -> Cgroup {
    let spec = &pod.spec;
    let requested = |resource: &str| {
        let total = Total::of(spec, Side::Requests, resource, PodResourcesOptions::SPEC);
        let mut working = host.working();
        working.step(total.spans(spec), || {
            markup!["The pod's ", quantity::noun(resource), " request is ", total.or_zero(), "."]
        });
        (total, working)
    };

    let (request, mut working) = requested(CPU);
    let counts = pod.qos != QosClass::BestEffort;
    if !counts && request.or_zero().is_positive() {
        working.step([], || "A BestEffort pod's request is ignored.".into());
    }
    let mut files =
        vec![cpu::weight(host, Writer::Kubelet, if counts { request.or_zero() } else { Quantity::ZERO }, working)];
    let limit = enforcement(host, pod, CPU);
    files.extend(cpu::bandwidth(host, Writer::Kubelet, limit.limit, limit.is_declared, limit.working));
    let limit = enforcement(host, pod, MEMORY);
    files.push(memory::limit(host, limit.limit, limit.working));

    let (request, _) = requested(MEMORY);
    let protected = Protected {
        class: pod.qos,
        amount: request.or_zero(),
        spans: request.spans(spec),
        subject: "the pod's memory request",
    };
    files.extend(memory_qos::protection(host, protected));
    files.extend(memory_qos::no_throttle(host));
    for resource in pod.requests.names().filter(|resource| quantity::is_hugepages(resource)) {
        let (request, working) = requested(resource);
        files.extend(memory::hugetlb(host, resource, request.or_zero(), working));
    }
    Cgroup { path: path::pod(host, pod), files }
}
