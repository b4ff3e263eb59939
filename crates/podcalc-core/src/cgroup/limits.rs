//! Which limits reach a cgroup, and why the others do not. The cgroup files and the review both read these facts.

use podcalc_yaml::Span;

use super::CfsBandwidth;
use super::cpu::{milli_cpu_to_quota, round_quota_for_systemd};
use crate::admission::DefaultedPod;
use crate::model::{Amount, CgroupDriver, Container, Side};
use crate::node::{DEFAULT_PERIOD_MICROS, Kubelet, Setting};
use crate::options::CpuWeight;
use crate::pod::{self, PodResourcesOptions, QosClass, Total};
use crate::quantity::{CPU, Quantity};

const KERNEL_PERIOD: Setting<i128> = Setting::by_default(DEFAULT_PERIOD_MICROS);

/// Why the kubelet sets no CFS quota for a CPU limit, with the line of its configuration that says so.
#[derive(Clone, Copy)]
pub enum QuotaLifted {
    /// `cpuCFSQuota: false`.
    CfsQuotaDisabled(Span),
    /// The static CPU manager gives a container CPUs of its own.
    ExclusiveCpus(Span),
}

/// What `cpu.max` holds, or the two files of cgroup v1.
#[derive(Clone, Copy)]
pub struct CpuMax {
    /// `None` if the cgroup's CPU time is unlimited.
    pub quota: Option<CfsQuota>,
    pub period_micros: Setting<i128>,
}

#[derive(Clone, Copy)]
pub struct CfsQuota {
    /// The limit that the quota comes from.
    pub milli_cpu: i128,
    /// What the kubelet asks for.
    pub requested_micros: i128,
    /// What the kernel is given, which systemd may have rounded up.
    pub micros: i128,
}

impl CpuMax {
    /// A cgroup that is given neither a quota nor a period.
    pub const UNSET: Self = Self { quota: None, period_micros: KERNEL_PERIOD };

    fn new(limit: Option<Quantity>, period_micros: Setting<i128>, systemd_rounds: bool) -> Self {
        let Some(limit) = limit else { return Self { quota: None, period_micros } };
        let milli_cpu = limit.milli_value();
        let requested_micros = milli_cpu_to_quota(milli_cpu, period_micros.value);
        let mut micros = requested_micros;
        if systemd_rounds {
            micros = round_quota_for_systemd(requested_micros, period_micros.value);
        }
        Self { quota: Some(CfsQuota { milli_cpu, requested_micros, micros }), period_micros }
    }

    /// `None` if the cgroup's CPU time is unlimited.
    pub fn bandwidth(&self) -> Option<CfsBandwidth> {
        Some(CfsBandwidth { quota_micros: self.quota?.micros, period_micros: self.period_micros.value })
    }
}

/// How many CPUs of its own the static CPU manager would give a container. `None` if it stays in the shared pool.
///
/// `guaranteedCPUs` in `pkg/kubelet/cm/cpumanager/policy_static.go`.
#[doc(alias = "guaranteedCPUs")]
fn guaranteed_cpus(qos: QosClass, has_pod_level_resources: bool, milli_cpu_request: i128) -> Option<i128> {
    if qos != QosClass::Guaranteed || has_pod_level_resources {
        return None;
    }
    if milli_cpu_request <= 0 || milli_cpu_request % 1000 != 0 {
        return None;
    }
    Some(milli_cpu_request / 1000)
}

/// How many CPUs of its own a container gets from this kubelet. `None` if it shares the node's CPUs.
pub fn exclusive_cpus(kubelet: &Kubelet, pod: &DefaultedPod, container: &Container) -> Option<i128> {
    kubelet.config.static_cpu_manager?;
    let request = container.resources.quantity(Side::Requests, CPU);
    guaranteed_cpus(pod.qos, pod::is_pod_level_resources_set(&pod.spec), request.milli_value())
}

/// Why a cgroup that holds these containers gets no quota, whatever its limit.
fn quota_lifted(kubelet: &Kubelet, pod: &DefaultedPod, containers: &[Container]) -> Option<QuotaLifted> {
    if let Some(span) = kubelet.cfs_quota_disabled() {
        return Some(QuotaLifted::CfsQuotaDisabled(span));
    }
    let policy_span = kubelet.config.static_cpu_manager?;
    let has_exclusive_cpus = containers.iter().any(|container| exclusive_cpus(kubelet, pod, container).is_some());
    if has_exclusive_cpus && kubelet.exclusive_cpus_lift_quota() {
        return Some(QuotaLifted::ExclusiveCpus(policy_span));
    }
    None
}

/// The limit that a container's cgroup is given.
#[derive(Clone, Copy)]
pub enum ContainerLimit<'a> {
    Own(&'a Amount),
    /// The container has no limit, so it takes the one in the pod's `spec.resources`.
    PodLevel(&'a Amount),
    Unlimited,
}

impl<'a> ContainerLimit<'a> {
    /// `getCPULimit` and `getMemoryLimit` in `pkg/kubelet/kuberuntime/kuberuntime_container_linux.go`.
    #[doc(alias = "getCPULimit", alias = "getMemoryLimit")]
    pub fn of(pod: &'a DefaultedPod, container: &'a Container, resource: &str) -> Self {
        if let Some(limit) = container.resources.positive(Side::Limits, resource) {
            return Self::Own(limit);
        }
        match pod_level_limit(pod, resource) {
            Some(limit) => Self::PodLevel(limit),
            None => Self::Unlimited,
        }
    }

    pub fn quantity(self) -> Option<Quantity> {
        match self {
            Self::Own(limit) | Self::PodLevel(limit) => Some(limit.quantity),
            Self::Unlimited => None,
        }
    }
}

/// The limit in the pod's `spec.resources`, if it is above zero.
pub fn pod_level_limit<'a>(pod: &'a DefaultedPod, resource: &str) -> Option<&'a Amount> {
    pod.spec.resources.as_ref()?.positive(Side::Limits, resource)
}

/// A container's CPU limit, and what its cgroup makes of it.
pub struct ContainerCpuLimit<'a> {
    pub limit: ContainerLimit<'a>,
    /// `None` too if there is no limit to lift.
    pub lifted: Option<QuotaLifted>,
    pub cpu_max: CpuMax,
}

impl<'a> ContainerCpuLimit<'a> {
    /// `runtime` tells the newer OCI runtimes from the older ones.
    pub fn of(kubelet: &Kubelet, runtime: CpuWeight, pod: &'a DefaultedPod, container: &'a Container) -> Self {
        let limit = ContainerLimit::of(pod, container, CPU);
        let lifted = match limit {
            ContainerLimit::Unlimited => None,
            _ => quota_lifted(kubelet, pod, std::slice::from_ref(container)),
        };
        if kubelet.cfs_quota_disabled().is_some() {
            return Self { limit, lifted, cpu_max: CpuMax::UNSET };
        }
        let enforced = if lifted.is_some() { None } else { limit.quantity() };
        // An older runtime writes the exact quota over the one that systemd has rounded.
        let systemd_rounds = kubelet.driver() == CgroupDriver::Systemd && runtime == CpuWeight::Quadratic;
        Self { limit, lifted, cpu_max: CpuMax::new(enforced, kubelet.cfs_period_micros(), systemd_rounds) }
    }
}

/// The total of a pod's CPU or memory limits, and whatever keeps it from the pod's cgroup.
pub struct PodLimit<'a> {
    pub total: Total,
    /// The kubelet sets no limit on a BestEffort pod.
    pub is_best_effort: bool,
    /// One container without a limit leaves the pod without one.
    pub unlimited_containers: Vec<&'a Container>,
    /// Always `None` for memory.
    pub lifted: Option<QuotaLifted>,
}

impl<'a> PodLimit<'a> {
    pub fn of(kubelet: &Kubelet, pod: &'a DefaultedPod, resource: &str) -> Self {
        let containers = &pod.spec.containers;
        let total = Total::of(&pod.spec, Side::Limits, resource, PodResourcesOptions::SPEC);
        Self {
            is_best_effort: pod.qos == QosClass::BestEffort,
            unlimited_containers: total
                .containers_without_limit(&pod.spec)
                .into_iter()
                .map(|index| &containers[index])
                .collect(),
            lifted: if resource == CPU { quota_lifted(kubelet, pod, containers) } else { None },
            total,
        }
    }

    /// The limit that quota and `kubectl describe node` count. A zero is no limit.
    pub fn accounted(&self) -> Option<Quantity> {
        self.total.quantity.filter(|limit| limit.is_positive())
    }

    /// The limit that the pod's cgroup has.
    pub fn enforced(&self) -> Option<Quantity> {
        if self.is_declared() && self.lifted.is_none() { self.accounted() } else { None }
    }

    /// The kubelet has a limit for the pod as a whole, even if a setting then lifts it.
    fn is_declared(&self) -> bool {
        !self.is_best_effort && self.unlimited_containers.is_empty()
    }

    /// The `cpu.max` that the pod's CPU limit gives. The kubelet sets the period only for a declared limit.
    pub(super) fn cpu_max(&self, kubelet: &Kubelet) -> CpuMax {
        if !self.is_declared() {
            return CpuMax::UNSET;
        }
        CpuMax::new(self.enforced(), kubelet.cfs_period_micros(), kubelet.driver() == CgroupDriver::Systemd)
    }
}
