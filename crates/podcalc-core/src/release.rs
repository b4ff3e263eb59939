//! What differs between Kubernetes releases. No other module compares a release number.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

/// A minor release of Kubernetes that podcalc knows, written `1.34`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(try_from = "String", into = "String")]
pub struct Release(u8);

const OLDEST: u8 = 30;
const NEWEST: u8 = 37;

impl Release {
    /// Every known release, oldest first.
    pub fn all() -> impl DoubleEndedIterator<Item = Self> {
        (OLDEST..=NEWEST).map(Self)
    }

    /// How podcalc's answers for this release were checked.
    pub fn evidence(self) -> &'static str {
        match self.0 {
            ..=34 => "checked against running Kubernetes",
            35 | 36 => "API server and scheduler checked against running Kubernetes; kubelet read from source",
            _ => "read from source and release notes",
        }
    }

    /// Reads a version such as `v1.30.4-eks-a737599`.
    pub(crate) fn of_kubelet(version: &str) -> Option<Self> {
        let rest = version.trim_start_matches('v').strip_prefix("1.")?;
        let minor = rest.split(|c: char| !c.is_ascii_digit()).next()?.parse().ok()?;
        (OLDEST..=NEWEST).contains(&minor).then_some(Self(minor))
    }

    pub(crate) fn features(self) -> Features {
        let from = |minor| self.0 >= minor;
        Features {
            release: self,
            pod_level_field_exists: from(32),
            pod_level_resources: from(34),
            pod_level_fixes: from(37),
            resize_status: from(33),
            pod_level_resize_status: from(36),
            resize_aggregates_first: from(37),
            container_restart_rules: from(35),
            errors_quote_names: from(34),
            quota_counts_device_classes: from(35),
            errors_say_label_key: from(35),
            scheduler_deallocates_claims: from(34),
            oversized_pod_is_unresolvable: from(34),
            taint_reason_names_it: !from(34),
            sidecars_hold_host_ports: from(34),
            unnamed_nodes_have_a_reason: from(32),
            affinity_label_keys: from(31),
            balance_skips_best_effort: from(33),
            balance_scores_change: from(36),
            image_volumes_score: from(36),
            node_declared_features: from(36),
            preemption_reports_success: from(37),
            kubectl_counts_pod_level: from(36),
            sidecar_oom_score_cap: from(32),
            single_process_oom_kill: from(32),
            critical_pods_never_swap: from(31),
            merge_default_eviction_settings: from(33),
            exclusive_cpus_lift_quota: from(33),
            custom_quota_period: from(36),
            refuses_cgroup_v1: from(35),
            memory_qos: from(37),
            memory_reservation_policy: from(36),
            memory_throttling_is_opt_in: from(37),
            eviction_adds_sidecars: from(34),
            hpa_tolerance_is_a_range: from(33),
            hpa_configurable_tolerance: from(35),
        }
    }
}

/// The newest release whose answers were recorded.
impl Default for Release {
    fn default() -> Self {
        Self(36)
    }
}

impl fmt::Display for Release {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "1.{}", self.0)
    }
}

impl FromStr for Release {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        Self::of_kubelet(text).ok_or_else(|| format!("podcalc knows Kubernetes 1.{OLDEST} to 1.{NEWEST}, not {text:?}"))
    }
}

impl TryFrom<String> for Release {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

impl From<Release> for String {
    fn from(release: Release) -> Self {
        release.to_string()
    }
}

/// A release's behaviour with its feature gates at their defaults.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Features {
    /// For messages only.
    pub release: Release,

    // API server
    pub pod_level_field_exists: bool,
    pub pod_level_resources: bool,
    /// PodLevelResourcesFixDefaulting, and an empty `spec.resources` no longer deciding QoS.
    pub pod_level_fixes: bool,
    /// InPlacePodVerticalScaling.
    pub resize_status: bool,
    pub pod_level_resize_status: bool,
    /// Spec, status and allocation are each summed before the largest is taken.
    pub resize_aggregates_first: bool,
    pub container_restart_rules: bool,
    pub errors_quote_names: bool,
    pub quota_counts_device_classes: bool,
    pub errors_say_label_key: bool,

    // Scheduler
    /// DynamicResources runs before preemption and adds to the FailedScheduling message.
    pub scheduler_deallocates_claims: bool,
    /// Preemption is not tried on a node whose allocatable is below the request.
    pub oversized_pod_is_unresolvable: bool,
    /// Until 1.34.2.
    pub taint_reason_names_it: bool,
    pub sidecars_hold_host_ports: bool,
    /// Nodes that affinity by name rules out are counted in the message.
    pub unnamed_nodes_have_a_reason: bool,
    /// MatchLabelKeysInPodAffinity.
    pub affinity_label_keys: bool,
    pub balance_skips_best_effort: bool,
    pub balance_scores_change: bool,
    pub image_volumes_score: bool,
    pub node_declared_features: bool,
    pub preemption_reports_success: bool,

    // kubectl
    pub kubectl_counts_pod_level: bool,

    // Kubelet
    pub sidecar_oom_score_cap: bool,
    pub single_process_oom_kill: bool,
    pub critical_pods_never_swap: bool,
    pub merge_default_eviction_settings: bool,
    /// DisableCPUQuotaWithExclusiveCPUs.
    pub exclusive_cpus_lift_quota: bool,
    /// CustomCPUCFSQuotaPeriod.
    pub custom_quota_period: bool,
    pub refuses_cgroup_v1: bool,
    pub memory_qos: bool,
    pub memory_reservation_policy: bool,
    /// `memoryThrottlingFactor` has no default, and covers BestEffort pods when it is set.
    pub memory_throttling_is_opt_in: bool,
    /// The eviction manager adds up a request as the scheduler does.
    pub eviction_adds_sidecars: bool,

    // HorizontalPodAutoscaler
    /// It compares the ratio with 1 ± tolerance, which rounds differently from its distance from 1.
    pub hpa_tolerance_is_a_range: bool,
    pub hpa_configurable_tolerance: bool,
}

podcalc_yaml::display_as_words!(Release);
