//! The kubelet's settings: what was pasted, over the release's defaults.

use std::sync::Arc;

use podcalc_yaml::{Diagnostic, Span, code, markup};

use crate::model::{CgroupDriver, KubeletConfiguration, Threshold};
use crate::quantity::{CPU, EPHEMERAL_STORAGE, MEMORY, Quantity};
use crate::release::Features;

/// A setting, with the line that sets it unless it is a default.
pub type Setting<T> = (T, Option<Span>);

pub const DEFAULT_PERIOD_MICROS: i128 = 100_000;

#[derive(Debug)]
pub struct Kubelet {
    pub config: Arc<KubeletConfiguration>,
    pub is_pasted: bool,
    features: Features,
}

impl Kubelet {
    pub fn new(config: Option<&Arc<KubeletConfiguration>>, features: Features) -> Self {
        Self { config: config.cloned().unwrap_or_default(), is_pasted: config.is_some(), features }
    }

    fn gate(&self, name: &str, default: bool) -> Setting<bool> {
        self.config.feature_gates.get(name).map_or((default, None), |gate| (gate.value, Some(gate.span)))
    }

    /// The kubelet's own default is cgroupfs, but nearly every installer chooses systemd.
    pub fn driver(&self) -> CgroupDriver {
        let default = if self.is_pasted { CgroupDriver::Cgroupfs } else { CgroupDriver::Systemd };
        self.config.cgroup_driver.as_ref().map_or(default, |driver| driver.value)
    }

    /// `reservedSystemCPUs` replaces both CPU reservations.
    pub fn kube_reserved(&self, resource: &str) -> Option<(Quantity, Span)> {
        let amount = self.config.kube_reserved.get(resource)?;
        (resource != CPU || self.config.reserved_system_cpus.is_none()).then_some((amount.quantity, amount.span))
    }

    pub fn system_reserved(&self, resource: &str) -> Option<(Quantity, Span)> {
        match &self.config.reserved_system_cpus {
            Some(cpus) if resource == CPU => Some((Quantity::from_units(cpus.value.into()), cpus.span)),
            _ => self.config.system_reserved.get(resource).map(|amount| (amount.quantity, amount.span)),
        }
    }

    /// Setting any signal drops the defaults of the others, unless they are merged back.
    pub fn eviction_threshold(&self, resource: &str) -> Option<Setting<Threshold>> {
        let (signal, default) = match resource {
            MEMORY => ("memory.available", Threshold::Amount(Quantity::from_bytes(100 << 20))),
            EPHEMERAL_STORAGE => ("nodefs.available", Threshold::Percent(10.0)),
            _ => return None,
        };
        let Some(written) = &self.config.eviction_hard else { return Some((default, None)) };
        let merges = self.config.merge_default_eviction_settings && self.features.merge_default_eviction_settings;
        written
            .value
            .get(signal)
            .map(|threshold| (threshold.value, Some(threshold.span)))
            .or(merges.then_some((default, None)))
    }

    pub fn max_pods(&self, cpus: Quantity) -> Setting<Quantity> {
        let (max, span) = self.config.max_pods.as_ref().map_or((110, None), |max| (max.value.into(), Some(max.span)));
        let by_core = self
            .config
            .pods_per_core
            .as_ref()
            .map(|each| (cpus.value().saturating_mul(each.value.into()), Some(each.span)));
        let (pods, span) = by_core.filter(|(pods, _)| *pods < max).unwrap_or((max, span));
        (Quantity::from_units(pods), span)
    }

    /// Whether `enforceNodeAllocatable` holds this key.
    pub fn enforces(&self, key: &str) -> Setting<bool> {
        match &self.config.enforce_node_allocatable {
            Some(keys) => (keys.value.iter().any(|written| &**written == key), Some(keys.span)),
            None => (key == "pods", None),
        }
    }

    /// The line that switches CPU limits off, if one does.
    pub fn cfs_quota_disabled(&self) -> Option<Span> {
        self.config.cpu_cfs_quota.as_ref().filter(|quota| !quota.value).map(|quota| quota.span)
    }

    pub fn cfs_period(&self) -> Setting<i128> {
        let custom = self.config.cpu_cfs_quota_period.as_ref().filter(|_| self.allows_custom_period());
        custom.map_or((DEFAULT_PERIOD_MICROS, None), |period| (period.value, Some(period.span)))
    }

    fn allows_custom_period(&self) -> bool {
        self.gate("CustomCPUCFSQuotaPeriod", self.features.custom_quota_period).0
    }

    pub fn exclusive_cpus_lift_quota(&self) -> bool {
        self.features.exclusive_cpus_lift_quota && self.gate("DisableCPUQuotaWithExclusiveCPUs", true).0
    }

    pub fn memory_qos(&self) -> Setting<bool> {
        self.gate("MemoryQoS", self.features.memory_qos)
    }

    pub fn memory_throttling_factor(&self) -> Option<Setting<f64>> {
        let default = (!self.features.memory_throttling_is_opt_in).then_some((0.9, None));
        self.config.memory_throttling_factor.as_ref().map(|factor| (factor.value, Some(factor.span))).or(default)
    }

    pub fn qos_reserved_memory(&self) -> Option<(i128, Span)> {
        let percent = self.config.qos_reserved_memory.as_ref().filter(|_| self.gate("QOSReserved", false).0)?;
        Some((percent.value.into(), percent.span))
    }

    pub fn limited_swap(&self) -> Option<Span> {
        self.config.limited_swap.filter(|_| self.gate("NodeSwap", true).0)
    }

    /// Settings that this release's kubelet would refuse or ignore.
    pub fn diagnostics(&self) -> Vec<Diagnostic> {
        let (config, release) = (&self.config, self.features.release);
        let period = config
            .cpu_cfs_quota_period
            .as_ref()
            .filter(|period| period.value != DEFAULT_PERIOD_MICROS && !self.allows_custom_period());
        let reserves_cpu = [self.kube_reserved(CPU), self.system_reserved(CPU)]
            .into_iter()
            .flatten()
            .any(|(cpu, _)| cpu.is_positive());
        let too_new = |span: Option<Span>, known: bool| {
            let diagnostic = |span| {
                Diagnostic::warning(span, format!("The kubelet of {release} does not have this setting."))
                    .hint("Choose a newer release.")
            };
            span.filter(|_| !known).map(diagnostic)
        };
        let found = [
            period.map(|period| {
                Diagnostic::warning(
                    period.span,
                    format!("The kubelet of {release} will not start with this period, so 100ms was used."),
                )
                .hint(markup!["Add ", code("featureGates: {CustomCPUCFSQuotaPeriod: true}"), "."])
            }),
            config.static_cpu_manager.filter(|_| !reserves_cpu).map(|span| {
                Diagnostic::warning(span, "The kubelet will not start with the static policy and no reserved CPU.")
                    .hint(markup![
                        "Set ",
                        code("reservedSystemCPUs"),
                        ", or reserve ",
                        code("cpu"),
                        " under ",
                        code("kubeReserved"),
                        "."
                    ])
            }),
            too_new(config.single_process_oom_kill, self.features.single_process_oom_kill),
            too_new(config.tiered_reservation, self.features.memory_reservation_policy),
        ];
        found.into_iter().flatten().collect()
    }
}
