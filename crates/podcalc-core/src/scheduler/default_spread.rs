//! The topology spread constraints of a pod that has none of its own, and the pods that they count.

use std::borrow::Cow;
use std::sync::LazyLock;

use podcalc_yaml::Span;

use super::Scheduler;
use crate::admission::Pod;
use crate::matching::selector_matches;
use crate::model::{HOSTNAME_LABEL, LabelSelector, SpreadConstraint, WorkloadKind, ZONE_LABEL};

/// Upstream: `pkg/scheduler/framework/plugins/podtopologyspread/plugin.go`.
#[doc(alias = "systemDefaultConstraints")]
pub fn system_default_constraints() -> &'static [SpreadConstraint] {
    static CONSTRAINTS: LazyLock<[SpreadConstraint; 2]> =
        LazyLock::new(|| [schedule_anyway(HOSTNAME_LABEL, 3), schedule_anyway(ZONE_LABEL, 5)]);
    &*CONSTRAINTS
}

fn schedule_anyway(topology_key: &str, max_skew: i64) -> SpreadConstraint {
    SpreadConstraint {
        revision_label: None,
        max_skew,
        topology_key: topology_key.into(),
        is_hard: false,
        selector: None,
        min_domains: 1,
        honors_node_affinity: true,
        honors_taints: false,
        span: Span::default(),
    }
}

/// Upstream: `pkg/scheduler/framework/plugins/helper/spread.go`.
#[doc(alias = "DefaultSelector")]
pub fn default_selector<'a>(scheduler: Scheduler<'a>, pod: &'a Pod) -> Cow<'a, LabelSelector> {
    use WorkloadKind::{Deployment, ReplicaSet, ReplicationController, StatefulSet};

    let inventory = scheduler.inventory;
    let mut requirements = Vec::new();
    for service in inventory.namespaced().get(pod.workload.namespace()).services_near(pod.labels()) {
        let selector = &inventory.services[service].selector;
        if selector_matches(selector, pod.labels()) {
            requirements.extend_from_slice(&selector.0);
        }
    }
    let controller = match pod.count.controller {
        Some(controller) if pod.workload.kind == WorkloadKind::Pod => &scheduler.pods[controller].workload,
        _ => &pod.workload,
    };
    if matches!(controller.kind, Deployment | ReplicaSet | StatefulSet | ReplicationController)
        && let Some(selector) = &controller.selector
    {
        if requirements.is_empty() {
            return Cow::Borrowed(selector);
        }
        requirements.extend_from_slice(&selector.0);
    }
    Cow::Owned(LabelSelector(requirements))
}
