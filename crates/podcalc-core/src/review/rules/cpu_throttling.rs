//! # What it does
//! Finds an app container or a sidecar whose CPU limit gives it less than 250m.
//!
//! It reads the quota and the period of the container's cgroup, so it follows the kubelet's `cpuCFSQuota` and
//! `cpuCFSQuotaPeriod`.
//!
//! # Why it matters
//! The limit applies to each CFS period, which is 100 ms by default. A short burst of work uses up the quota and then
//! waits for the next period, even if the average use is far below the limit.
//!
//! # Example
//! ```diff
//! -limits: {cpu: 100m, memory: 1Gi}
//! +limits: {cpu: 500m, memory: 1Gi}
//! ```

use podcalc_yaml::{markup, quoted};

use crate::admission::DefaultedPod;
use crate::cgroup::{ContainerCpuLimit, ContainerLimit};
use crate::node::DEFAULT_PERIOD_MICROS;
use crate::review::containers::long_running_containers;
use crate::review::finding::{Findings, info};
use crate::review::{Check, NodeSettings, Rule};

pub const RULE: Rule = Rule {
    name: "cpu-throttling",
    why: || {
        "A CPU limit is enforced every 100 ms, so a container can be throttled even when its average usage is far \
        below the limit."
            .into()
    },
    is_verbatim: false,
    check: Check::Pod(|pod, settings, findings| {
        if has_default_period(settings) {
            check(pod, settings, findings);
        }
    }),
};

/// The same rule for a kubelet with another period, where "every 100 ms" would be wrong.
pub const WITH_CUSTOM_PERIOD: Rule = Rule {
    name: RULE.name,
    why: || {
        "A CPU limit is enforced in every CFS period, so a container can be throttled even when its average usage is \
        far below the limit."
            .into()
    },
    is_verbatim: false,
    check: Check::Pod(|pod, settings, findings| {
        if !has_default_period(settings) {
            check(pod, settings, findings);
        }
    }),
};

/// Below this, a busy thread waits for more than three quarters of each period.
const LOW_MILLI_CPU: i128 = 250;

fn has_default_period(settings: &NodeSettings) -> bool {
    settings.kubelet.cfs_period_micros().value == DEFAULT_PERIOD_MICROS
}

fn check(pod: &DefaultedPod, settings: &NodeSettings, findings: &mut Findings<'_>) {
    for container in long_running_containers(pod) {
        let cpu = ContainerCpuLimit::of(&settings.kubelet, settings.cpu_weight, pod, container.defaulted);
        let ContainerLimit::Own(limit) = cpu.limit else { continue };
        let Some(bandwidth) = cpu.cpu_max.bandwidth() else { continue };
        if bandwidth.milli_cpu() < LOW_MILLI_CPU {
            let message = markup![quoted(&container.defaulted.name), " is throttled after ", bandwidth, "."];
            findings.add(
                info(limit.span, message).with_hint("If response time matters, raise the CPU limit or remove it."),
            );
        }
    }
}
