//! Where the files on a real node could differ from these, or bind differently.

use super::Host;
use crate::admission::Pod;
use crate::model::Side;
use crate::pod;
use crate::source::{Caveat, Topic};

const GVISOR: &str = "gVisor runs all containers in one sandbox process, so only the pod's cgroup binds, and its limits \
    must cover the sandbox too. One container can use another's share.";
const KATA: &str = "Kata keeps the containers' cgroups inside the VM, where they bind against the VM's size. On the host, \
    the pod's cgroup confines the whole VM only with `sandbox_cgroup_only`; without it, just the vCPU threads.";

/// Whether each container is held to its own limits.
pub fn containers_bind(pod: &Pod) -> bool {
    pod.runtime_handler.as_deref().is_none_or(|handler| !handler.contains("runsc") && !handler.contains("gvisor"))
}

pub fn caveats(host: &Host<'_>, pod: &Pod) -> Vec<Caveat> {
    let (release, config) = (host.switches.release, &host.kubelet.config);
    let class = pod.spec.runtime_class_name.as_ref().map(|name| name.span);
    let handler = pod.runtime_handler.as_deref().unwrap_or("");
    let mut caveats = Vec::new();
    let mut note = |span, message: String| caveats.push(Caveat::new(Topic::Cgroups, span, message));

    if !containers_bind(pod) {
        note(class, GVISOR.into());
    } else if handler.contains("kata") {
        note(class, KATA.into());
    }
    if pod.spec.windows.is_some() {
        note(
            pod.spec.windows,
            "Windows has no cgroups. These are the values that the same pod would get on Linux.".into(),
        );
    }
    if !host.is_v2() && host.switches.refuses_cgroup_v1 && config.fail_cgroup_v1 != Some(false) {
        note(None, format!("The kubelet of {release} starts on cgroup v1 only with `failCgroupV1: false`."));
    }
    let throttles = host.is_v2() && host.kubelet.memory_qos().0 && host.kubelet.memory_throttling_factor().is_some();
    if throttles && host.switches.memory_throttling_is_opt_in && pod::has_pod_level(&pod.spec, &[Side::Limits]) {
        note(
            None,
            format!(
                "In {release}, `memory.high` also heeds pod-level limits, by a formula that podcalc does not model."
            ),
        );
    }
    caveats
}
