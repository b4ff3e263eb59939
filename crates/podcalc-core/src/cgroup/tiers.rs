//! The cgroups above pods: kubepods, its two QoS tiers, and the system's own.

use podcalc_yaml::{Markup, code, count, markup};

use super::memory_qos::{self, Protected};
use super::{Cgroup, Contents, File, Host, Writer, cpu, memory, path};
use crate::admission::Pod;
use crate::model::Side;
use crate::pod::{PodResourcesOptions, QosClass, Total};
use crate::quantity::{self, CPU, MEMORY, Quantity};
use crate::working::Working;

pub struct Tiers {
    pub kubepods: Cgroup,
    pub burstable: Cgroup,
    pub besteffort: Cgroup,
}

/// `pods` are those on the node, each with its number of copies.
pub fn tiers(host: &Host<'_>, pods: &[(&Pod, u64)]) -> Tiers {
    let of_class = |class| pods.iter().filter(move |(pod, _)| pod.qos == class);
    let requested = |class, resource: &str| -> Quantity {
        let each = |pod: &Pod| Total::of(&pod.spec, Side::Requests, resource, PodResourcesOptions::SPEC).or_zero();
        of_class(class)
            .map(|(pod, copies)| if resource == CPU { each(pod) } else { each(pod).rounded_up() }.times(*copies))
            .sum()
    };
    let [guaranteed, burstable] = [QosClass::Guaranteed, QosClass::Burstable].map(|class| requested(class, MEMORY));
    let tier = |class, weight: File, limit: File, amount, subject| {
        let mut no_quota = host.working();
        no_quota.step([], || "The kubelet sets no CPU quota above pods, so reserved CPU only lowers a weight.".into());
        let mut files = vec![weight];
        files.extend(cpu::bandwidth(host, Writer::Kubelet, None, false, no_quota).into_iter().map(File::minor));
        files.push(limit);
        files.extend(memory_qos::protection(host, Protected { class, amount, spans: Vec::new(), subject }));
        files.extend(memory_qos::no_throttle(host));
        Cgroup { path: path::tier(host, class), files }
    };

    let weight_of = |cpu, why: &dyn Fn() -> Markup| {
        let mut working = host.working();
        working.step([], why);
        cpu::weight(host, Writer::Kubelet, cpu, working)
    };
    let burstable_cpu = requested(QosClass::Burstable, CPU);
    let burstable_weight = weight_of(burstable_cpu, &|| {
        let number: u64 = of_class(QosClass::Burstable).map(|(_, copies)| copies).sum();
        markup!["The CPU requests of the node's ", count(number, "Burstable pod"), " come to ", burstable_cpu, "."]
    });
    let besteffort_weight = weight_of(Quantity::ZERO, &|| "BestEffort pods request nothing.".into());
    let kubepods_weight = match for_pods(host, CPU) {
        (Some(cpu), working) => cpu::weight(host, Writer::Kubelet, cpu, working),
        (None, working) => File::needs_node(cpu::weight_name(host), working),
    };
    let kubepods_limit = match for_pods(host, MEMORY) {
        (None, working) => File::needs_node(memory::limit_name(host), working),
        (bytes, working) => memory::limit(host, bytes, working),
    };
    Tiers {
        kubepods: tier(
            QosClass::Guaranteed,
            kubepods_weight,
            kubepods_limit,
            guaranteed + burstable,
            "the requests of all pods",
        ),
        burstable: tier(
            QosClass::Burstable,
            burstable_weight,
            tier_limit(host, &[guaranteed]),
            burstable,
            "the requests of Burstable pods",
        ),
        besteffort: tier(
            QosClass::BestEffort,
            besteffort_weight,
            tier_limit(host, &[guaranteed, burstable]),
            Quantity::ZERO,
            "requests, and these pods have none",
        ),
    }
}

/// capacity - reserved. The eviction threshold is not taken off.
fn for_pods(host: &Host<'_>, resource: &str) -> (Option<Quantity>, Working) {
    let mut working = host.working();
    let Some(share) = host.node.and_then(|node| node.resources.get(resource)) else { return (None, working) };
    let (is_enforced, setting) = host.kubelet.enforces("pods");
    if !is_enforced {
        working.step(setting, || {
            markup![
                code("enforceNodeAllocatable"),
                " lacks ",
                code("pods"),
                ", so pods get the whole capacity: ",
                share.capacity,
                "."
            ]
        });
        return (Some(share.capacity), working);
    }
    let left = share.unreserved();
    let spans = share.deductions.iter().filter(|each| each.kind.is_reservation()).filter_map(|each| each.span);
    working.step(spans.chain(share.capacity_span), || {
        markup![
            "The node's ",
            quantity::noun(resource),
            " capacity ",
            share.capacity,
            " − reserved ",
            share.reserved,
            " = ",
            left,
            "."
        ]
    });
    (Some(left), working)
}

/// With `qosReserved`, a tier is kept out of a part of what the classes above it request.
fn tier_limit(host: &Host<'_>, above: &[Quantity]) -> File {
    let mut working = host.working();
    let Some((percent, span)) = host.kubelet.qos_reserved_memory() else {
        working.step([], || markup!["A tier has a memory limit only with ", code("qosReserved"), "."]);
        return memory::limit(host, None, working).minor();
    };
    let Some(share) = host.node.and_then(|node| node.resources.get(MEMORY)) else {
        return File::needs_node(memory::limit_name(host), working);
    };
    let available = share.unreserved();
    let left = available
        - above.iter().map(|requested| Quantity::from_bytes(requested.value().saturating_mul(percent) / 100)).sum();
    working.step([span], || {
        markup![
            available,
            " for pods − ",
            percent,
            "% of the ",
            above.iter().copied().sum::<Quantity>(),
            " that higher classes request = ",
            left,
            "."
        ]
    });
    memory::limit(host, Some(left), working)
}

/// The cgroups that compete with kubepods: systemd's slices, and any in which a reservation is enforced.
pub fn system(host: &Host<'_>) -> Vec<Cgroup> {
    let config = &host.kubelet.config;
    let reservations = [
        ("system-reserved", &config.system_reserved_cgroup, &config.system_reserved),
        ("kube-reserved", &config.kube_reserved_cgroup, &config.kube_reserved),
    ];
    let mut cgroups = Vec::new();
    for (key, cgroup, amounts) in reservations {
        let (in_full, setting) = host.kubelet.enforces(key);
        let Some(cgroup) =
            cgroup.as_ref().filter(|_| in_full || host.kubelet.enforces(&format!("{key}-compressible")).0)
        else {
            continue;
        };
        let reserved = |resource| {
            let amount = amounts.get(resource)?;
            let mut working = host.working();
            working.step([amount.span].into_iter().chain(setting), || {
                markup![code("enforceNodeAllocatable"), " holds it to ", key, ": ", amount.quantity, "."]
            });
            Some((amount.quantity, working))
        };
        let weight = reserved(CPU).map(|(cpu, working)| cpu::weight(host, Writer::Kubelet, cpu, working));
        let limit =
            reserved(MEMORY).filter(|_| in_full).map(|(bytes, working)| memory::limit(host, Some(bytes), working));
        cgroups.push(Cgroup { path: cgroup.value.to_string(), files: weight.into_iter().chain(limit).collect() });
    }
    for slice in ["/system.slice", "/user.slice"] {
        if cgroups.iter().all(|cgroup| cgroup.path != slice) {
            let mut working = host.working();
            working.step([], || "The kernel's default. Kubernetes does not set it.".into());
            working.means(|| "Its share of a busy CPU, against kubepods.".into());
            let weight =
                File::new(cpu::weight_name(host), Contents::CpuWeight(if host.is_v2() { 100 } else { 1024 }), working);
            cgroups.push(Cgroup { path: slice.into(), files: vec![weight] });
        }
    }
    cgroups
}
