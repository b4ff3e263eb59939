//! A KubeletConfiguration as it was written. The `node` module applies the defaults.

use podcalc_yaml::{Diagnostic, Span, closest, code, markup, quoted};

use super::field::Field;
use super::resources::read_list;
use super::{Amount, ByName, Name, ResourceList, Spanned};
use crate::quantity::{MEMORY, Quantity};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CgroupDriver {
    Cgroupfs,
    Systemd,
}

#[derive(Clone, Copy, Debug)]
pub enum Threshold {
    Amount(Quantity),
    /// Of capacity. The kubelet holds it as a float32, which shows in allocatable.
    Percent(f32),
}

#[derive(Clone, Debug, Default)]
pub struct KubeletConfiguration {
    pub span: Span,
    pub cgroup_driver: Option<Spanned<CgroupDriver>>,
    pub cgroup_root: Option<Name>,
    pub fail_cgroup_v1: Option<bool>,
    pub kube_reserved: ResourceList,
    pub system_reserved: ResourceList,
    pub kube_reserved_cgroup: Option<Spanned<Name>>,
    pub system_reserved_cgroup: Option<Spanned<Name>>,
    /// How many CPUs `reservedSystemCPUs` names.
    pub reserved_system_cpus: Option<Spanned<u32>>,
    pub enforce_node_allocatable: Option<Spanned<Vec<Name>>>,
    pub eviction_hard: Option<Spanned<ByName<Spanned<Threshold>>>>,
    /// Every amount of bytes in the eviction settings, as it was written.
    pub eviction_bytes: Vec<Amount>,
    pub merge_default_eviction_settings: bool,
    pub max_pods: Option<Spanned<u32>>,
    pub pods_per_core: Option<Spanned<u32>>,
    pub cpu_cfs_quota: Option<Spanned<bool>>,
    /// In microseconds.
    pub cpu_cfs_quota_period: Option<Spanned<i128>>,
    pub static_cpu_manager: Option<Span>,
    pub memory_throttling_factor: Option<Spanned<f64>>,
    pub tiered_reservation: Option<Span>,
    /// `qosReserved.memory`, in percent.
    pub qos_reserved_memory: Option<Spanned<u8>>,
    pub limited_swap: Option<Span>,
    pub single_process_oom_kill: Option<Span>,
    pub feature_gates: ByName<Spanned<bool>>,
}

/// The keys that tell a KubeletConfiguration without its header.
pub(super) const TELLING_KEYS: [&str; 7] = [
    "kubeReserved",
    "systemReserved",
    "evictionHard",
    "cgroupDriver",
    "cpuManagerPolicy",
    "reservedSystemCPUs",
    "memorySwap",
];

const SIGNALS: [&str; 9] = [
    "memory.available",
    "allocatableMemory.available",
    "nodefs.available",
    "nodefs.inodesFree",
    "imagefs.available",
    "imagefs.inodesFree",
    "containerfs.available",
    "containerfs.inodesFree",
    "pid.available",
];

impl KubeletConfiguration {
    pub(super) fn read(config: Field<'_>) -> Self {
        config.check_spelling(&TELLING_KEYS);
        let positive = |key| spanned(config.get(key), |field| field.count().filter(|count| *count > 0));
        let switch = |path, off, on| {
            let field = config.at(path);
            field.choice(&[(off, false), (on, true)]).filter(|on| *on).map(|_| field.span())
        };
        let drivers = [("cgroupfs", CgroupDriver::Cgroupfs), ("systemd", CgroupDriver::Systemd)];
        let flag = |key| spanned(config.get(key), Field::boolean);
        Self {
            span: config.key_span,
            cgroup_driver: spanned(config.get("cgroupDriver"), |field| field.choice(&drivers)),
            cgroup_root: config.get("cgroupRoot").name(),
            fail_cgroup_v1: config.get("failCgroupV1").boolean(),
            kube_reserved: reservation(config.get("kubeReserved")),
            system_reserved: reservation(config.get("systemReserved")),
            kube_reserved_cgroup: config.get("kubeReservedCgroup").spanned_name(),
            system_reserved_cgroup: config.get("systemReservedCgroup").spanned_name(),
            reserved_system_cpus: spanned(config.get("reservedSystemCPUs"), cpu_count),
            enforce_node_allocatable: spanned(config.get("enforceNodeAllocatable"), |field| Some(field.names())),
            eviction_hard: spanned(config.get("evictionHard"), |field| {
                Some(field.entries().filter_map(threshold).collect())
            }),
            eviction_bytes: eviction_bytes(config),
            merge_default_eviction_settings: config.get("mergeDefaultEvictionSettings").boolean().unwrap_or(false),
            max_pods: positive("maxPods"),
            pods_per_core: positive("podsPerCore"),
            cpu_cfs_quota: flag("cpuCFSQuota"),
            cpu_cfs_quota_period: spanned(config.get("cpuCFSQuotaPeriod"), period),
            static_cpu_manager: switch("cpuManagerPolicy", "none", "static"),
            memory_throttling_factor: spanned(config.get("memoryThrottlingFactor"), factor),
            tiered_reservation: switch("memoryReservationPolicy", "None", "TieredReservation"),
            qos_reserved_memory: spanned(config.at("qosReserved.memory"), |field| {
                let percent = field.text()?.strip_suffix('%').and_then(|digits| digits.parse().ok());
                percent
                    .filter(|percent| *percent <= 100)
                    .or_else(|| field.wrong_type("a whole percentage", markup!["Write it as ", code("50%"), "."]))
            }),
            limited_swap: switch("memorySwap.swapBehavior", "NoSwap", "LimitedSwap"),
            single_process_oom_kill: flag("singleProcessOOMKill").filter(|on| on.value).map(|on| on.span),
            feature_gates: config
                .get("featureGates")
                .entries()
                .filter_map(|gate| Some((gate.key.into(), spanned(gate, Field::boolean)?)))
                .collect(),
        }
    }
}

fn spanned<'f, T>(field: Field<'f>, read: impl FnOnce(Field<'f>) -> Option<T>) -> Option<Spanned<T>> {
    field.if_set().and_then(read).map(|value| field.spanned(value))
}

fn reservation(field: Field<'_>) -> ResourceList {
    const RESERVABLE: [&str; 4] = ["cpu", "memory", "ephemeral-storage", "pid"];
    let list = read_list(field);
    for (resource, amount) in list.iter() {
        if !RESERVABLE.contains(&&**resource) {
            let diagnostic =
                Diagnostic::error(amount.span, markup!["The kubelet cannot reserve ", quoted(resource), "."]);
            field.report(diagnostic.hint(markup![
                "It reserves ",
                code("cpu"),
                ", ",
                code("memory"),
                ", ",
                code("ephemeral-storage"),
                " and ",
                code("pid"),
                "."
            ]));
        } else if amount.quantity < Quantity::ZERO {
            field.report(
                Diagnostic::error(amount.span, "A reservation cannot be negative.").hint("Remove the minus sign."),
            );
        }
    }
    list
}

fn threshold(field: Field<'_>) -> Option<(Name, Spanned<Threshold>)> {
    if !SIGNALS.contains(&field.key) {
        field.report_unknown(super::field::did_you_mean(closest(field.key, &SIGNALS).unwrap_or(SIGNALS[0])));
    }
    let percent = match field.data() {
        Some(podcalc_yaml::Data::Text(text)) => text.strip_suffix('%'),
        _ => None,
    };
    let threshold = match percent {
        // Both of these switch the signal off.
        Some("0" | "100") => Some(Threshold::Percent(0.0)),
        Some(percent) => percent.parse().ok().filter(|percent| (0.0..=100.0).contains(percent)).map(Threshold::Percent),
        None => {
            Some(Amount::read(field, MEMORY)?.quantity).filter(|amount| amount.is_positive()).map(Threshold::Amount)
        }
    };
    let threshold = threshold.or_else(|| {
        field.wrong_type(
            "a positive amount or a percentage",
            markup!["Write it as ", code("100Mi"), " or ", code("5%"), ", or as ", code("0%"), " for none."],
        )
    })?;
    Some((field.key.into(), field.spanned(threshold)))
}

/// Only the review of units reads these, so a percentage or a fault among them is passed over.
fn eviction_bytes(config: Field<'_>) -> Vec<Amount> {
    let unheard = config.log().quiet();
    let mut amounts = Vec::new();
    for setting in ["evictionHard", "evictionSoft", "evictionMinimumReclaim"] {
        for signal in config.peek(setting).with_log(&unheard).entries() {
            if signal.key.ends_with(".available") && signal.key != "pid.available" {
                amounts.extend(Amount::read(signal, MEMORY));
            }
        }
    }
    amounts
}

/// The size of a CPU list such as `0-1,5`.
fn cpu_count(field: Field<'_>) -> Option<u32> {
    const MOST_CPUS: u32 = 8192;
    let range = |part: &str| {
        let (first, last) = part.split_once('-').unwrap_or((part, part));
        let (first, last): (u32, u32) = (first.trim().parse().ok()?, last.trim().parse().ok()?);
        (first <= last && last < MOST_CPUS).then_some(first..=last)
    };
    let ranges: Option<Vec<_>> = field.name()?.split(',').map(range).collect();
    let ranges =
        ranges.or_else(|| field.wrong_type("a list of CPUs", markup!["Write it as ", code("\"0-1,5\""), "."]))?;
    Some((0..MOST_CPUS).filter(|cpu| ranges.iter().any(|range| range.contains(cpu))).count() as u32)
}

fn period(field: Field<'_>) -> Option<i128> {
    let text = field.text()?;
    let units = [("ms", 1e3), ("us", 1.0), ("µs", 1.0), ("s", 1e6)];
    let micros = units.iter().find_map(|(unit, micros)| Some(text.strip_suffix(unit)?.parse::<f64>().ok()? * micros));
    let micros = micros.filter(|micros| (1e3..=1e6).contains(micros));
    micros.map(|micros| micros.round() as i128).or_else(|| {
        field.wrong_type(
            markup!["between ", code("1ms"), " and ", code("1s")],
            markup!["Write it as ", code("100ms"), "."],
        )
    })
}

fn factor(field: Field<'_>) -> Option<f64> {
    let factor: f64 = field.number("a number")?;
    (factor > 0.0 && factor <= 1.0)
        .then_some(factor)
        .or_else(|| field.wrong_type("above 0 and at most 1", markup!["Write it as ", code("0.9"), "."]))
}
