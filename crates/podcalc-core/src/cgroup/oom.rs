//! `oom_score_adj`, which orders containers for the node's OOM killer.

use podcalc_yaml::{Span, code, markup};

use super::{Contents, File, Host};
use crate::admission::DefaultedPod;
use crate::model::{Container, Role, Side};
use crate::pod::{PodResourcesOptions, QosClass, Total};
use crate::quantity::{MEMORY, Quantity};
use crate::working::Working;

const GUARANTEED_OOM_SCORE_ADJ: i128 = -997;
const BEST_EFFORT_OOM_SCORE_ADJ: i128 = 1000;
/// What a Guaranteed container comes to when it uses all of the node's memory.
const MIN_BURSTABLE_OOM_SCORE_ADJ: i128 = 1000 + GUARANTEED_OOM_SCORE_ADJ;
const MAX_BURSTABLE_OOM_SCORE_ADJ: i128 = BEST_EFFORT_OOM_SCORE_ADJ - 1;

/// The amounts are in bytes. `None` if the score depends on the node's memory, and that is unknown.
///
/// `GetContainerOOMScoreAdjust` in `pkg/kubelet/qos/policy.go`.
#[doc(alias = "GetContainerOOMScoreAdjust")]
fn get_container_oom_score_adjust(
    is_node_critical: bool,
    qos: QosClass,
    memory_request: i128,
    memory_capacity: Option<i128>,
) -> Option<i128> {
    if is_node_critical || qos == QosClass::Guaranteed {
        return Some(GUARANTEED_OOM_SCORE_ADJ);
    }
    if qos == QosClass::BestEffort {
        return Some(BEST_EFFORT_OOM_SCORE_ADJ);
    }
    let score = unbounded_score(memory_request, memory_capacity)?;
    Some(score.clamp(MIN_BURSTABLE_OOM_SCORE_ADJ, MAX_BURSTABLE_OOM_SCORE_ADJ))
}

/// A Burstable container's score, before it is held between those of the other two classes.
fn unbounded_score(memory_request: i128, memory_capacity: Option<i128>) -> Option<i128> {
    if memory_request == 0 {
        return Some(1000);
    }
    Some(1000 - memory_request.saturating_mul(1000) / memory_capacity?)
}

/// Each container's equal part of the pod-level memory request that no container has claimed.
///
/// `remainingPodMemReqPerContainer` in `pkg/kubelet/qos/helpers.go`.
#[doc(alias = "remainingPodMemReqPerContainer")]
fn remaining_pod_mem_req_per_container(pod_request: i128, containers_request: i128, containers: usize) -> i128 {
    (pod_request - containers_request) / containers as i128
}

/// The app container with the smallest memory request.
///
/// `minRegularContainerMemory` in `pkg/kubelet/qos/helpers.go`.
#[doc(alias = "minRegularContainerMemory")]
fn min_regular_container_memory(pod: &DefaultedPod) -> Option<&Container> {
    pod.spec.apps().min_by_key(|app| request_bytes(app))
}

/// A container's score with its working. The score is `None` if it depends on a node and there is none.
pub fn oom_score_adj(host: &Host<'_>, pod: &DefaultedPod, container: &Container) -> (Option<i32>, Working) {
    let is_node_critical = pod.is_node_critical();
    let depends_on_request = pod.qos == QosClass::Burstable && !is_node_critical;
    let mut working = host.working();
    let request = if depends_on_request { counted_request(host, pod, container, &mut working) } else { 0 };
    let capacity = memory_capacity(host);

    let Some(score) = get_container_oom_score_adjust(is_node_critical, pod.qos, request, capacity) else {
        working.means(|| "Depends on the node's memory. Paste a Node to see it.".into());
        return (None, working);
    };

    if depends_on_request {
        explain_burstable_score(host, request, score, &mut working);
    } else if is_node_critical {
        let class = pod.spec.priority_class_name.as_ref().map(|name| name.span);
        working.step(class, || markup!["A ", code("system-node-critical"), " pod gets ", score, ", in any QoS class."]);
    } else {
        working.step([], || markup!["Every container of a ", pod.qos, " pod gets ", score, "."]);
    }
    working.means(|| match score {
        GUARANTEED_OOM_SCORE_ADJ => "Among the last to be killed when the node runs out of memory.".into(),
        _ => markup![
            "A higher score is killed sooner. The OOM killer adds ",
            score as f64 / 10.0,
            "% of the node's memory to this container's usage."
        ],
    });
    (Some(score as i32), working)
}

/// The score as a file, to list beside the container's cgroup files.
pub fn oom_score_adj_file(host: &Host<'_>, pod: &DefaultedPod, container: &Container) -> File {
    let (score, working) = oom_score_adj(host, pod, container);
    let contents = score.map_or(Contents::Unknown, |score| Contents::Number(score.into()));
    File::new("oom_score_adj", contents, working)
}

/// The bytes that count as a Burstable container's request, which can be more than it requests itself.
fn counted_request(host: &Host<'_>, pod: &DefaultedPod, container: &Container, working: &mut Working) -> i128 {
    let mut bytes = request_bytes(container);
    working.step([request_span(container)], || {
        markup![code(&container.name), " requests ", Quantity::from_bytes(bytes), " of memory."]
    });

    if container.role == Role::Sidecar
        && host.features.sidecar_oom_score_cap
        && let Some(app) = min_regular_container_memory(pod)
        && request_bytes(app) > bytes
    {
        bytes = request_bytes(app);
        working.step([request_span(app)], || {
            let smallest = markup![code(&app.name), ": ", Quantity::from_bytes(bytes)];
            markup!["A sidecar is scored with at least the request of the smallest app container, ", smallest, "."]
        });
    }

    if let Some(pod_level) = &pod.spec.resources
        && let Some(pod_request) = pod_level.positive(Side::Requests, MEMORY)
    {
        let claimed = Total::of(&pod.spec, Side::Requests, MEMORY, PodResourcesOptions::CONTAINERS).or_zero();
        let containers = pod.spec.containers.len();
        let part = remaining_pod_mem_req_per_container(pod_request.quantity.value(), claimed.value(), containers);
        bytes += part;
        working.step([pod_request.span], || {
            let rule = "The rest of the pod-level request is split equally between the containers, which adds ";
            markup![rule, part, " bytes."]
        });
    }
    bytes
}

fn explain_burstable_score(host: &Host<'_>, request: i128, score: i128, working: &mut Working) {
    let Some(unbounded) = unbounded_score(request, memory_capacity(host)) else { return };
    if request != 0
        && let Some(memory) = host.node_resource(MEMORY)
    {
        working.step(memory.capacity_span, || {
            let request = Quantity::from_bytes(request);
            markup!["1000 − 1000 × ", request, " ÷ node capacity ", memory.capacity, " = ", unbounded, "."]
        });
    }
    if score != unbounded {
        working.step([], || markup!["A Burstable container's score must be between 3 and 999, so it is ", score, "."]);
    }
}

fn memory_capacity(host: &Host<'_>) -> Option<i128> {
    let capacity = host.node_resource(MEMORY)?.capacity;
    capacity.is_positive().then_some(capacity.value())
}

fn request_bytes(container: &Container) -> i128 {
    container.resources.quantity(Side::Requests, MEMORY).value()
}

fn request_span(container: &Container) -> Span {
    container.resources.requests.get(MEMORY).map_or(container.span, |request| request.span)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_burstable_score_falls_as_the_request_grows() {
        let on_16_gib =
            |gib: i128| get_container_oom_score_adjust(false, QosClass::Burstable, gib << 30, Some(16 << 30));
        assert_eq!([0, 2, 16].map(on_16_gib), [Some(999), Some(875), Some(3)]);
    }

    #[test]
    fn only_a_burstable_request_needs_the_nodes_memory() {
        assert_eq!(get_container_oom_score_adjust(false, QosClass::Burstable, 1 << 30, None), None);
        assert_eq!(get_container_oom_score_adjust(false, QosClass::Burstable, 0, None), Some(999));
        assert_eq!(get_container_oom_score_adjust(true, QosClass::Burstable, 1 << 30, None), Some(-997));
    }
}
