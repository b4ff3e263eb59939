//! One pod: its totals, class and cgroups.

use podcalc_core::report::QosClass;
use serde_json::json;

use crate::{containers, kubelet, node, pod, report, report_with};

const KATA: &str = "apiVersion: node.k8s.io/v1\nkind: RuntimeClass\nmetadata: {name: kata}\nhandler: kata\n\
    overhead: {podFixed: {cpu: 250m, memory: 128Mi}}\n";

#[test]
fn overhead_is_added_to_the_peak() {
    let app = format!("runtimeClassName: kata, {}", containers("requests: {cpu: 500m, memory: 512Mi}"));
    let init = "initContainers: [{name: init, image: a, resources: {requests: {cpu: 1}}}]";
    for (spec, cpu) in [(app.clone(), "750m"), (format!("{app}, {init}"), "1250m")] {
        let requests = &report(&format!("{KATA}{}", pod("web", &spec))).workloads[0].requests;
        assert_eq!((requests.get("cpu"), requests.get("memory")), (Some(cpu), Some("640Mi")));
    }
}

#[test]
fn allocatable_is_derived_from_capacity() {
    let node = "kind: Node\nmetadata: {name: a}\nstatus: {capacity: {cpu: 2, memory: 3926020Ki}}\n";
    let allocatable =
        &report(&(node.to_string() + &kubelet("kubeReserved: {cpu: 200m, memory: 256Mi}"))).nodes[0].allocatable;
    assert_eq!((allocatable.get("cpu"), allocatable.get("memory")), (Some("1800m"), Some("3561476Ki")));
}

#[test]
fn one_container_without_a_limit_lifts_the_enforced_limit() {
    let spec = "containers: [{name: a, image: a, resources: {limits: {cpu: 1, memory: 1Gi}}}, \
        {name: b, image: a, resources: {limits: {memory: 1Gi}}}]";
    let workload = &report(&pod("web", spec)).workloads[0];
    assert_eq!((workload.limits.get("cpu"), workload.enforced_limits.get("cpu")), (Some("1"), None));
    assert_eq!(workload.enforced_limits.get("memory"), Some("2Gi"));
    assert_eq!(workload.qos_class, QosClass::Burstable);
}

#[test]
fn a_pod_being_shrunk_holds_what_it_still_has() {
    let text = pod("web", &format!("nodeName: a, {}", containers("requests: {cpu: 1}")))
        + "status: {containerStatuses: [{name: app, allocatedResources: {cpu: 2}, resources: {requests: {cpu: 2}}}]}\n";
    for (release, cpu) in [("1.32", "1"), ("1.34", "2")] {
        assert_eq!(report_with(&text, json!({"kubernetes": release})).workloads[0].requests.get("cpu"), Some(cpu));
    }
}

#[test]
fn memory_high_needs_a_throttling_factor_from_1_37() {
    let text = pod("web", &containers("requests: {memory: 100Mi}, limits: {memory: 1100Mi}"))
        + &node("a", "z", "cpu: 4, memory: 8Gi");
    let high = |config: &str, release: &str| {
        let report = report_with(&(text.clone() + &kubelet(config)), json!({"kubernetes": release}));
        report.workloads[0].containers[0].cgroup.files.get("memory.high").unwrap_or("max").to_string()
    };
    assert_eq!(high("", "1.36"), "max");
    assert_eq!(high("featureGates: {MemoryQoS: true}", "1.36"), (1000 << 20).to_string());
    assert_eq!(high("", "1.37"), "max");
    assert_eq!(high("memoryThrottlingFactor: 0.5", "1.37"), (600 << 20).to_string());
}

#[test]
fn an_unknown_kind_gives_its_template_by_shape() {
    let text = format!(
        "apiVersion: example.com/v1\nkind: Widget\nmetadata: {{name: w}}\nspec: {{replicas: 3, template: {{spec: {{{}}}}}}}\n",
        containers("requests: {cpu: 250m}")
    );
    let workload = &report(&text).workloads[0];
    assert_eq!((&*workload.kind, workload.replicas, workload.requests.get("cpu")), ("Widget", 3, Some("250m")));
}
