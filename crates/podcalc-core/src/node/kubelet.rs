//! The kubelet's settings: the pasted KubeletConfiguration, over the release's defaults.

use std::sync::Arc;

use podcalc_yaml::{Diagnostic, Span, code, markup};

use crate::model::{CgroupDriver, KubeletConfiguration, Spanned, Threshold};
use crate::quantity::{CPU, EPHEMERAL_STORAGE, MEMORY, Quantity};
use crate::release::Features;

/// The CFS period of both the kernel and the kubelet.
pub const DEFAULT_PERIOD_MICROS: i128 = 100_000;
const DEFAULT_MAX_PODS: i128 = 110;
const DEFAULT_MEMORY_THROTTLING_FACTOR: f64 = 0.9;
const DEFAULT_MEMORY_THRESHOLD: Threshold = Threshold::Amount(Quantity::from_bytes(100 << 20));
const DEFAULT_NODEFS_THRESHOLD: Threshold = Threshold::Percent(10.0);

#[derive(Clone, Copy)]
pub struct Setting<T> {
    pub value: T,
    /// The line that sets it. `None` for a default.
    pub span: Option<Span>,
}

impl<T> Setting<T> {
    pub const fn by_default(value: T) -> Self {
        Self { value, span: None }
    }

    fn at(span: Span, value: T) -> Self {
        Self { value, span: Some(span) }
    }
}

impl<T: Copy> From<&Spanned<T>> for Setting<T> {
    fn from(configured: &Spanned<T>) -> Self {
        Self::at(configured.span, configured.value)
    }
}

#[derive(Clone, Debug)]
pub struct Kubelet {
    pub config: Arc<KubeletConfiguration>,
    pub is_pasted: bool,
    features: Features,
}

/// A pasted configuration equals only itself: an edited one is a new object, with new spans.
impl PartialEq for Kubelet {
    fn eq(&self, other: &Self) -> bool {
        let Self { config, is_pasted, features } = self;
        let is_same_config = if *is_pasted { Arc::ptr_eq(config, &other.config) } else { !other.is_pasted };
        is_same_config && *features == other.features
    }
}

impl Kubelet {
    pub fn new(config: Option<&Arc<KubeletConfiguration>>, features: Features) -> Self {
        Self { config: config.cloned().unwrap_or_default(), is_pasted: config.is_some(), features }
    }

    pub fn features(&self) -> &Features {
        &self.features
    }

    fn feature_gate(&self, name: &str, default: bool) -> Setting<bool> {
        self.config.feature_gates.get(name).map_or(Setting::by_default(default), Setting::from)
    }

    /// The kubelet's own default is cgroupfs. With no configuration, podcalc assumes systemd, as most installers do.
    pub fn driver(&self) -> CgroupDriver {
        match &self.config.cgroup_driver {
            Some(driver) => driver.value,
            None if self.is_pasted => CgroupDriver::Cgroupfs,
            None => CgroupDriver::Systemd,
        }
    }

    pub fn kube_reserved(&self, resource: &str) -> Option<Setting<Quantity>> {
        // `reservedSystemCPUs` replaces both CPU reservations.
        if resource == CPU && self.config.reserved_system_cpus.is_some() {
            return None;
        }
        let amount = self.config.kube_reserved.get(resource)?;
        Some(Setting::at(amount.span, amount.quantity))
    }

    pub fn system_reserved(&self, resource: &str) -> Option<Setting<Quantity>> {
        if resource == CPU
            && let Some(cpus) = &self.config.reserved_system_cpus
        {
            return Some(Setting::at(cpus.span, Quantity::from_units(cpus.value.into())));
        }
        let amount = self.config.system_reserved.get(resource)?;
        Some(Setting::at(amount.span, amount.quantity))
    }

    pub fn hard_eviction_threshold(&self, resource: &str) -> Option<Setting<Threshold>> {
        let (signal, default) = match resource {
            MEMORY => ("memory.available", DEFAULT_MEMORY_THRESHOLD),
            EPHEMERAL_STORAGE => ("nodefs.available", DEFAULT_NODEFS_THRESHOLD),
            _ => return None,
        };
        let Some(signals) = &self.config.eviction_hard else { return Some(Setting::by_default(default)) };
        if let Some(threshold) = signals.value.get(signal) {
            return Some(threshold.into());
        }
        // Setting any signal drops the defaults of the others, unless they are merged back.
        let merges = self.config.merge_default_eviction_settings && self.features.merge_default_eviction_settings;
        merges.then_some(Setting::by_default(default))
    }

    /// `maxPods`, or `podsPerCore` for each CPU if that is fewer.
    pub fn max_pods(&self, cpus: Quantity) -> Setting<i128> {
        let max_pods = match &self.config.max_pods {
            Some(max_pods) => Setting::at(max_pods.span, max_pods.value.into()),
            None => Setting::by_default(DEFAULT_MAX_PODS),
        };
        let Some(pods_per_core) = &self.config.pods_per_core else { return max_pods };
        let pods = cpus.value().saturating_mul(pods_per_core.value.into());
        if pods < max_pods.value { Setting::at(pods_per_core.span, pods) } else { max_pods }
    }

    /// Whether `enforceNodeAllocatable` lists this key.
    pub fn enforces(&self, key: &str) -> Setting<bool> {
        match &self.config.enforce_node_allocatable {
            Some(keys) => Setting::at(keys.span, keys.value.iter().any(|listed| &**listed == key)),
            None => Setting::by_default(key == "pods"),
        }
    }

    /// The line that switches CPU limits off, if one does.
    pub fn cfs_quota_disabled(&self) -> Option<Span> {
        let is_enabled = self.config.cpu_cfs_quota.as_ref()?;
        if is_enabled.value { None } else { Some(is_enabled.span) }
    }

    pub fn cfs_period_micros(&self) -> Setting<i128> {
        match &self.config.cpu_cfs_quota_period {
            Some(period) if self.allows_custom_period() => period.into(),
            _ => Setting::by_default(DEFAULT_PERIOD_MICROS),
        }
    }

    fn allows_custom_period(&self) -> bool {
        self.feature_gate("CustomCPUCFSQuotaPeriod", self.features.custom_quota_period).value
    }

    pub fn exclusive_cpus_lift_quota(&self) -> bool {
        self.features.exclusive_cpus_lift_quota && self.feature_gate("DisableCPUQuotaWithExclusiveCPUs", true).value
    }

    pub fn memory_qos(&self) -> Setting<bool> {
        self.feature_gate("MemoryQoS", self.features.memory_qos)
    }

    /// `None` if the kubelet sets no `memory.high`.
    pub fn memory_throttling_factor(&self) -> Option<Setting<f64>> {
        if !self.memory_qos().value {
            return None;
        }
        match &self.config.memory_throttling_factor {
            Some(factor) => Some(factor.into()),
            None if self.features.memory_throttling_is_opt_in => None,
            None => Some(Setting::by_default(DEFAULT_MEMORY_THROTTLING_FACTOR)),
        }
    }

    pub fn qos_reserved_memory_percent(&self) -> Option<Setting<i128>> {
        if !self.feature_gate("QOSReserved", false).value {
            return None;
        }
        let percent = self.config.qos_reserved_memory.as_ref()?;
        Some(Setting::at(percent.span, percent.value.into()))
    }

    /// The line that switches swap on, if one does.
    pub fn limited_swap(&self) -> Option<Span> {
        if self.feature_gate("NodeSwap", true).value { self.config.limited_swap } else { None }
    }

    /// The line that makes an OOM kill take only one process, if one does.
    pub fn single_process_oom_kill(&self) -> Option<Span> {
        if self.features.single_process_oom_kill { self.config.single_process_oom_kill } else { None }
    }

    /// Settings that this release's kubelet would refuse or ignore, or that podcalc does not model.
    pub fn diagnostics(&self) -> Vec<Diagnostic> {
        let diagnostics = [
            self.refused_period(),
            self.static_policy_without_reservation(),
            self.unmodelled_topology_policy(),
            self.unmodelled_full_pcpus_only(),
            self.unknown_setting(self.config.single_process_oom_kill, self.features.single_process_oom_kill),
            self.unknown_setting(self.config.tiered_reservation, self.features.memory_reservation_policy),
        ];
        diagnostics.into_iter().flatten().collect()
    }

    fn refused_period(&self) -> Option<Diagnostic> {
        let period = self.config.cpu_cfs_quota_period.as_ref()?;
        if period.value == DEFAULT_PERIOD_MICROS || self.allows_custom_period() {
            return None;
        }
        let release = self.features.release;
        let message = markup!["The kubelet of ", release, " will not start with this period, so podcalc uses 100ms."];
        let hint = markup!["Add ", code("featureGates: {CustomCPUCFSQuotaPeriod: true}"), "."];
        Some(Diagnostic::warning(period.span, message).hint(hint))
    }

    fn static_policy_without_reservation(&self) -> Option<Diagnostic> {
        let span = self.config.static_cpu_manager?;
        let reservations = [self.kube_reserved(CPU), self.system_reserved(CPU)];
        if reservations.iter().flatten().any(|cpu| cpu.value.is_positive()) {
            return None;
        }
        let message = "The kubelet will not start with the static CPU manager policy unless some CPU is reserved.";
        let hint = markup![
            "Set ",
            code("reservedSystemCPUs"),
            ", or reserve ",
            code("cpu"),
            " under ",
            code("kubeReserved"),
            "."
        ];
        Some(Diagnostic::warning(span, message).hint(hint))
    }

    fn unmodelled_topology_policy(&self) -> Option<Diagnostic> {
        let message = markup![
            "podcalc cannot check ",
            code("topologyManagerPolicy"),
            ", because a Node does not list its NUMA nodes."
        ];
        let hint =
            markup!["Even if a pod fits here, the kubelet can reject it with ", code("TopologyAffinityError"), "."];
        Some(Diagnostic::info(self.config.strict_topology_policy?, message).hint(hint))
    }

    fn unmodelled_full_pcpus_only(&self) -> Option<Diagnostic> {
        let message = markup![
            "podcalc cannot check ",
            code("full-pcpus-only"),
            ", because a Node does not say how many threads a core has."
        ];
        let hint = markup![
            "If a container's exclusive CPUs are not whole cores, the pod fails with ",
            code("SMTAlignmentError"),
            "."
        ];
        Some(Diagnostic::info(self.config.full_pcpus_only?, message).hint(hint))
    }

    fn unknown_setting(&self, setting: Option<Span>, is_in_release: bool) -> Option<Diagnostic> {
        let span = setting?;
        if is_in_release {
            return None;
        }
        let message = markup!["The kubelet of ", self.features.release, " does not have this setting."];
        Some(Diagnostic::warning(span, message).hint("Choose a newer release."))
    }
}
