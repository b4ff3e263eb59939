//! The pod's own cgroup, which the kubelet creates.

use podcalc_yaml::{Markup, code, listed, markup};

use super::cpu::CpuShares;
use super::cpu_files::{self, Writer};
use super::limits::{CpuMax, PodLimit, QuotaLifted};
use super::memory_qos::{self, Protected};
use super::{Cgroup, Host, memory, path};
use crate::admission::DefaultedPod;
use crate::model::{Container, Side};
use crate::node::Kubelet;
use crate::pod::{PodResourcesOptions, QosClass, Total};
use crate::quantity::{self, CPU, MEMORY, Quantity};
use crate::working::Working;

/// What the kubelet writes to a pod's cgroup, with the totals that it comes from.
struct ResourceConfig<'a> {
    cpu_request: Total,
    cpu_shares: CpuShares,
    cpu_limit: PodLimit<'a>,
    cpu_max: CpuMax,
    memory_request: Total,
    memory_limit: PodLimit<'a>,
}

/// `ResourceConfigForPod` in `pkg/kubelet/cm/helpers_linux.go`.
#[doc(alias = "ResourceConfigForPod")]
fn resource_config_for_pod<'a>(kubelet: &Kubelet, pod: &'a DefaultedPod) -> ResourceConfig<'a> {
    let cpu_request = request(pod, CPU);
    let cpu_shares = match pod.qos {
        QosClass::BestEffort => CpuShares::MIN,
        QosClass::Burstable | QosClass::Guaranteed => CpuShares::of(cpu_request.or_zero().milli_value()),
    };
    let cpu_limit = PodLimit::of(kubelet, pod, CPU);
    ResourceConfig {
        cpu_request,
        cpu_shares,
        cpu_max: cpu_limit.cpu_max(kubelet),
        cpu_limit,
        memory_request: request(pod, MEMORY),
        memory_limit: PodLimit::of(kubelet, pod, MEMORY),
    }
}

/// The kubelet sizes cgroups by the spec, and not by what a resize has left in the status.
pub(super) fn request(pod: &DefaultedPod, resource: &str) -> Total {
    Total::of(&pod.spec, Side::Requests, resource, PodResourcesOptions::SPEC)
}

pub fn pod(host: &Host<'_>, pod: &DefaultedPod) -> Cgroup {
    let config = resource_config_for_pod(host.kubelet, pod);

    let mut working = explain_request(host, pod, CPU, &config.cpu_request);
    if pod.qos == QosClass::BestEffort && config.cpu_request.or_zero().is_positive() {
        working.step([], || "A BestEffort pod's request is ignored.".into());
    }
    let mut files = vec![cpu_files::weight(host, Writer::Kubelet, config.cpu_shares, working)];

    let working = explain_limit(host, pod, CPU, &config.cpu_limit);
    files.extend(cpu_files::bandwidth(host, config.cpu_max, working));

    let working = explain_limit(host, pod, MEMORY, &config.memory_limit);
    files.push(memory::limit(host, config.memory_limit.enforced(), working));

    let protected = Protected {
        class: pod.qos,
        amount: config.memory_request.or_zero(),
        spans: config.memory_request.spans(&pod.spec),
        subject: "the pod's memory request",
    };
    files.extend(memory_qos::protection(host, protected));
    files.extend(memory_qos::high_above_containers(host));

    for resource in pod.requests.names().filter(|resource| quantity::is_huge_page_resource_name(resource)) {
        let pages = request(pod, resource);
        let working = explain_request(host, pod, resource, &pages);
        files.extend(memory::hugetlb(host, resource, pages.or_zero(), working));
    }
    Cgroup { path: path::pod(host, pod), files }
}

/// The CPU or memory limit of a pod's cgroup, and why the cgroup has it.
pub struct Enforcement {
    pub limit: Option<Quantity>,
    pub working: Working,
}

pub fn enforcement(host: &Host<'_>, pod: &DefaultedPod, resource: &str) -> Enforcement {
    let limit = PodLimit::of(host.kubelet, pod, resource);
    Enforcement { limit: limit.enforced(), working: explain_limit(host, pod, resource, &limit) }
}

fn explain_request(host: &Host<'_>, pod: &DefaultedPod, resource: &str, request: &Total) -> Working {
    let mut working = host.working();
    working.step(request.spans(&pod.spec), || {
        markup!["The pod's ", quantity::noun(resource), " request is ", request.or_zero(), "."]
    });
    working
}

fn explain_limit(host: &Host<'_>, pod: &DefaultedPod, resource: &str, limit: &PodLimit<'_>) -> Working {
    let mut working = host.working();
    if limit.is_best_effort {
        working.step([], || "The kubelet sets no limit on a BestEffort pod.".into());
        return working;
    }
    let unlimited = &limit.unlimited_containers;
    if !unlimited.is_empty() {
        let spans = unlimited.iter().map(|container| container.span);
        working.step(spans, || unlimited_containers_step(unlimited, resource));
        return working;
    }

    working.step(limit.total.spans(&pod.spec), || {
        markup!["The pod's ", quantity::noun(resource), " limit is ", limit.total.or_zero(), "."]
    });
    match limit.lifted {
        Some(QuotaLifted::CfsQuotaDisabled(span)) => working.step([span], cpu_files::cfs_quota_disabled_step),
        Some(QuotaLifted::ExclusiveCpus(span)) => {
            working.step([span], || {
                "A container has exclusive CPUs, so the kubelet sets no CPU limit on the pod as a whole.".into()
            });
        }
        None => {}
    }
    working
}

fn unlimited_containers_step(containers: &[&Container], resource: &str) -> Markup {
    let names = listed(containers.iter().map(|container| code(&container.name)));
    let verb = if containers.len() == 1 { " has" } else { " have" };
    markup![names, verb, " no ", quantity::noun(resource), " limit, so there is no cap on the pod as a whole."]
}
