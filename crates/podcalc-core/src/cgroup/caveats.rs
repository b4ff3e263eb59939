//! Where the files on a real node could differ from these, or bind differently.

use podcalc_yaml::{Markup, code, markup};

use super::Host;
use crate::admission::Pod;
use crate::caveat::{Caveat, Topic};
use crate::model::Side;
use crate::pod;

const GVISOR: &str = "gVisor runs all containers in one sandbox process, so only the pod's cgroup binds, and its limits \
    must cover the sandbox too. One container can use another's share.";

/// Whether each container is held to its own limits.
pub fn containers_bind(pod: &Pod) -> bool {
    pod.runtime_handler.as_deref().is_none_or(|handler| !handler.contains("runsc") && !handler.contains("gvisor"))
}

pub fn caveats(host: &Host<'_>, pod: &Pod) -> Vec<Caveat> {
    let (release, config) = (host.features.release, &host.kubelet.config);
    let class = pod.spec.runtime_class_name.as_ref().map(|name| name.span);
    let handler = pod.runtime_handler.as_deref().unwrap_or("");
    let mut caveats = Vec::new();
    let mut note = |span, message: Markup| caveats.push(Caveat::new(Topic::Cgroups, span, message));

    if !containers_bind(pod) {
        note(class, GVISOR.into());
    } else if handler.contains("kata") {
        note(
            class,
            markup![
                "Kata keeps the containers' cgroups inside the VM, where they bind against the VM's size. On the host, the pod's cgroup confines the whole VM only with ",
                code("sandbox_cgroup_only"),
                "; without it, just the vCPU threads."
            ],
        );
    }
    if pod.spec.windows.is_some() {
        note(
            pod.spec.windows,
            "Windows has no cgroups. These are the values that the same pod would get on Linux.".into(),
        );
    }
    if !host.is_v2() && host.features.refuses_cgroup_v1 && config.fail_cgroup_v1 != Some(false) {
        note(
            None,
            markup!["The kubelet of ", release, " starts on cgroup v1 only with ", code("failCgroupV1: false"), "."],
        );
    }
    let throttles = host.is_v2() && host.kubelet.memory_qos().0 && host.kubelet.memory_throttling_factor().is_some();
    if throttles && host.features.memory_throttling_is_opt_in && pod::has_pod_level(&pod.spec, &[Side::Limits]) {
        note(
            None,
            markup![
                "In ",
                release,
                ", ",
                code("memory.high"),
                " also heeds pod-level limits, by a formula that podcalc does not model."
            ],
        );
    }
    caveats
}
