//! Where the files on a real node could differ from these, or bind differently.

use podcalc_yaml::{code, markup};

use super::Host;
use crate::admission::DefaultedPod;
use crate::caveat::{Caveat, Topic};
use crate::pod;

const GVISOR: &str = "gVisor runs all containers in one sandbox process, so only the pod's limits are enforced, and \
    they must cover the sandbox too. One container can use another's share.";

/// Whether each container is held to its own limits. Under gVisor, only the pod is.
pub fn containers_bind(pod: &DefaultedPod) -> bool {
    !handler_contains(pod, "runsc") && !handler_contains(pod, "gvisor")
}

fn handler_contains(pod: &DefaultedPod, runtime: &str) -> bool {
    pod.runtime_handler.as_deref().is_some_and(|handler| handler.contains(runtime))
}

pub fn caveats(host: &Host<'_>, pod: &DefaultedPod) -> Vec<Caveat> {
    let caveats = [sandbox(pod), windows(pod), cgroup_v1_is_refused(host), pod_level_memory_high(host, pod)];
    caveats.into_iter().flatten().collect()
}

fn sandbox(pod: &DefaultedPod) -> Option<Caveat> {
    let span = pod.spec.runtime_class_name.as_ref().map(|name| name.span);
    if !containers_bind(pod) {
        return Some(Caveat::new(Topic::Cgroups, span, GVISOR));
    }
    if !handler_contains(pod, "kata") {
        return None;
    }
    let message = markup![
        "Kata keeps the containers' cgroups inside a VM, so the VM's size also limits them. ",
        "On the host, the pod's cgroup limits the whole VM only with ",
        code("sandbox_cgroup_only"),
        ". Without that setting, it limits only the vCPU threads."
    ];
    Some(Caveat::new(Topic::Cgroups, span, message))
}

fn windows(pod: &DefaultedPod) -> Option<Caveat> {
    let message = "Windows has no cgroups. These are the values that the same pod would get on Linux.";
    Some(Caveat::new(Topic::Cgroups, pod.spec.windows?, message))
}

fn cgroup_v1_is_refused(host: &Host<'_>) -> Option<Caveat> {
    if host.is_v2() || !host.features.refuses_cgroup_v1 || host.kubelet.config.fail_cgroup_v1 == Some(false) {
        return None;
    }
    let release = host.features.release;
    let message =
        markup!["The kubelet of ", release, " starts on cgroup v1 only with ", code("failCgroupV1: false"), "."];
    Some(Caveat::new(Topic::Cgroups, None, message))
}

fn pod_level_memory_high(host: &Host<'_>, pod: &DefaultedPod) -> Option<Caveat> {
    let throttles = host.is_v2() && host.kubelet.memory_throttling_factor().is_some();
    if !throttles || !host.features.memory_throttling_is_opt_in || !pod::is_pod_level_limits_set(&pod.spec) {
        return None;
    }
    let message = markup![
        "In ",
        host.features.release,
        ", ",
        code("memory.high"),
        " also depends on pod-level limits. podcalc does not calculate that part."
    ];
    Some(Caveat::new(Topic::Cgroups, None, message))
}
