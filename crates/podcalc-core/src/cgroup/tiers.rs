//! The cgroups above pods: kubepods, and the Burstable and BestEffort tiers in it.

use podcalc_yaml::{code, count, markup};

use super::cpu::CpuShares;
use super::cpu_files::{self, Writer};
use super::limits::CpuMax;
use super::memory_qos::{self, Protected};
use super::pod::request;
use super::{Cgroup, File, Host, memory, path};
use crate::admission::Pod;
use crate::node::{NodeResource, Setting};
use crate::pod::QosClass;
use crate::quantity::{self, CPU, MEMORY, Quantity};
use crate::working::Working;

pub struct Tiers {
    /// Guaranteed pods have no tier, and sit directly in this cgroup.
    pub kubepods: Cgroup,
    pub burstable: Cgroup,
    pub besteffort: Cgroup,
}

/// One value for each of the two QoS tiers.
struct ByTier<T> {
    burstable: T,
    best_effort: T,
}

/// What the pods on a node request, by QoS class. The kubelet counts nothing for BestEffort pods.
#[derive(Default)]
struct QosRequests {
    guaranteed_memory: Quantity,
    burstable_memory: Quantity,
    burstable_cpu: Quantity,
    burstable_pods: u64,
}

impl QosRequests {
    /// For memory, `getQoSMemoryRequests` in `pkg/kubelet/cm/qos_container_manager_linux.go`.
    #[doc(alias = "getQoSMemoryRequests")]
    fn of(pods: &[(&Pod, u64)]) -> Self {
        let mut sums = Self::default();
        for &(pod, copies) in pods {
            let memory = request(pod, MEMORY).or_zero().rounded_up().times(copies);
            match pod.qos {
                QosClass::Guaranteed => sums.guaranteed_memory = sums.guaranteed_memory + memory,
                QosClass::Burstable => {
                    sums.burstable_memory = sums.burstable_memory + memory;
                    sums.burstable_cpu = sums.burstable_cpu + request(pod, CPU).or_zero().times(copies);
                    sums.burstable_pods += copies;
                }
                QosClass::BestEffort => {}
            }
        }
        sums
    }

    fn memory(&self) -> Quantity {
        self.guaranteed_memory + self.burstable_memory
    }
}

/// `setCPUCgroupConfig` in `pkg/kubelet/cm/qos_container_manager_linux.go`.
#[doc(alias = "setCPUCgroupConfig")]
fn set_cpu_cgroup_config(burstable_milli_cpu: i128) -> ByTier<CpuShares> {
    ByTier { burstable: CpuShares::of(burstable_milli_cpu), best_effort: CpuShares::MIN }
}

/// The tiers' memory limits, which keep each tier out of a percentage of what higher classes request. All in bytes.
///
/// `setMemoryReserve` in `pkg/kubelet/cm/qos_container_manager_linux.go`.
#[doc(alias = "setMemoryReserve")]
fn set_memory_reserve(allocatable: i128, guaranteed: i128, burstable: i128, percent: i128) -> ByTier<i128> {
    let burstable_limit = allocatable - guaranteed.saturating_mul(percent) / 100;
    let best_effort_limit = burstable_limit - burstable.saturating_mul(percent) / 100;
    ByTier { burstable: burstable_limit, best_effort: best_effort_limit }
}

/// `pods` are those on the node, each with its number of copies.
pub fn tiers(host: &Host<'_>, pods: &[(&Pod, u64)]) -> Tiers {
    let requests = QosRequests::of(pods);
    let weights = tier_weights(host, &requests);
    let limits = tier_memory_limits(host, &requests);

    let all = protected(QosClass::Guaranteed, requests.memory(), "the requests of all pods");
    let burstable = protected(QosClass::Burstable, requests.burstable_memory, "the requests of Burstable pods");
    let best_effort = protected(QosClass::BestEffort, Quantity::ZERO, "requests, and these pods have none");
    Tiers {
        kubepods: tier(host, kubepods_weight(host), kubepods_memory_limit(host), all),
        burstable: tier(host, weights.burstable, limits.burstable, burstable),
        besteffort: tier(host, weights.best_effort, limits.best_effort, best_effort),
    }
}

fn protected(class: QosClass, amount: Quantity, subject: &str) -> Protected<'_> {
    Protected { class, amount, spans: Vec::new(), subject }
}

fn tier(host: &Host<'_>, weight: File, memory_limit: File, protected: Protected<'_>) -> Cgroup {
    let path = path::tier(host, protected.class);
    let mut no_quota = host.working();
    no_quota.step([], || {
        "The kubelet sets no CPU limit on a group of pods. Reserving CPU only lowers the weight of kubepods.".into()
    });

    let mut files = vec![weight];
    files.extend(cpu_files::bandwidth(host, CpuMax::UNSET, no_quota).into_iter().map(File::minor));
    files.push(memory_limit);
    files.extend(memory_qos::protection(host, protected));
    files.extend(memory_qos::high_above_containers(host));
    Cgroup { path, files }
}

fn tier_weights(host: &Host<'_>, requests: &QosRequests) -> ByTier<File> {
    let shares = set_cpu_cgroup_config(requests.burstable_cpu.milli_value());

    let mut burstable = host.working();
    burstable.step([], || {
        let pods = count(requests.burstable_pods, "Burstable pod");
        markup!["The CPU requests of the node's ", pods, " add up to ", requests.burstable_cpu, "."]
    });
    let mut best_effort = host.working();
    best_effort.step([], || "BestEffort pods request nothing.".into());
    ByTier {
        burstable: cpu_files::weight(host, Writer::Kubelet, shares.burstable, burstable),
        best_effort: cpu_files::weight(host, Writer::Kubelet, shares.best_effort, best_effort),
    }
}

fn tier_memory_limits(host: &Host<'_>, requests: &QosRequests) -> ByTier<File> {
    let Some(percent) = host.kubelet.qos_reserved_memory_percent() else {
        return ByTier { burstable: no_tier_limit(host), best_effort: no_tier_limit(host) };
    };
    let Some(memory) = host.node_resource(MEMORY) else {
        return ByTier { burstable: unknown_memory_limit(host), best_effort: unknown_memory_limit(host) };
    };
    let allocatable = memory.get_node_allocatable_absolute();
    let limits = set_memory_reserve(
        allocatable.value(),
        requests.guaranteed_memory.value(),
        requests.burstable_memory.value(),
        percent.value,
    );
    ByTier {
        burstable: tier_limit(host, allocatable, percent, requests.guaranteed_memory, limits.burstable),
        best_effort: tier_limit(host, allocatable, percent, requests.memory(), limits.best_effort),
    }
}

/// `above` is what the classes above the tier request.
fn tier_limit(host: &Host<'_>, allocatable: Quantity, percent: Setting<i128>, above: Quantity, bytes: i128) -> File {
    // A difference is spelled with the same kind of suffix as `allocatable`, which makes the sum easy to follow.
    let limit = allocatable - Quantity::from_bytes(allocatable.value() - bytes);
    let mut working = host.working();
    working.step(percent.span, || {
        let reserve = markup![percent.value, "% of the ", above, " that higher QoS classes request"];
        markup![allocatable, " for pods − ", reserve, " = ", limit, "."]
    });
    memory::limit(host, Some(limit), working)
}

fn no_tier_limit(host: &Host<'_>) -> File {
    let mut working = host.working();
    working.step([], || {
        markup!["The cgroup of a QoS class has a memory limit only if the kubelet has ", code("qosReserved"), "."]
    });
    memory::limit(host, None, working).minor()
}

fn unknown_memory_limit(host: &Host<'_>) -> File {
    File::needs_node(memory::limit_name(host), host.working())
}

fn kubepods_weight(host: &Host<'_>) -> File {
    let mut working = host.working();
    let Some(cpu) = host.node_resource(CPU) else { return File::needs_node(cpu_files::weight_name(host), working) };
    let amount = kubepods_amount(host, CPU, cpu, &mut working);
    cpu_files::weight(host, Writer::Kubelet, CpuShares::of(amount.milli_value()), working)
}

fn kubepods_memory_limit(host: &Host<'_>) -> File {
    let Some(memory) = host.node_resource(MEMORY) else { return unknown_memory_limit(host) };
    let mut working = host.working();
    let amount = kubepods_amount(host, MEMORY, memory, &mut working);
    memory::limit(host, Some(amount), working)
}

/// How much of one resource the kubepods cgroup is given.
///
/// `enforceNodeAllocatableCgroups` in `pkg/kubelet/cm/node_container_manager_linux.go`.
#[doc(alias = "enforceNodeAllocatableCgroups")]
fn kubepods_amount(host: &Host<'_>, name: &str, resource: &NodeResource, working: &mut Working) -> Quantity {
    let capacity = resource.capacity;
    let is_enforced = host.kubelet.enforces("pods");
    if !is_enforced.value {
        working.step(is_enforced.span, || {
            let setting = markup![code("enforceNodeAllocatable"), " does not list ", code("pods")];
            markup![setting, ", so pods get the whole capacity: ", capacity, "."]
        });
        return capacity;
    }
    let amount = resource.get_node_allocatable_absolute();
    let reservations = resource.deductions.iter().filter(|deduction| deduction.kind.is_reservation());
    let spans = reservations.filter_map(|deduction| deduction.span).chain(resource.capacity_span);
    working.step(spans, || {
        let noun = quantity::noun(name);
        markup!["The node's ", noun, " capacity ", capacity, " − reserved ", resource.reserved, " = ", amount, "."]
    });
    amount
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_tier_is_kept_out_of_what_the_classes_above_it_request() {
        let limits = set_memory_reserve(8000, 1000, 3000, 50);
        assert_eq!([limits.burstable, limits.best_effort], [7500, 6000]);
    }
}
