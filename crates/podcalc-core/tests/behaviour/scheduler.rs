//! A plugin that the profile disables adds nothing to the FailedScheduling message.

use serde_json::json;

use crate::{containers, node, pod, report_with};

fn message(plugins: &str, pod_spec: &str) -> String {
    let config = format!(
        "apiVersion: kubescheduler.config.k8s.io/v1\nkind: KubeSchedulerConfiguration\n\
        profiles: [{{plugins: {{{plugins}}}}}]\n"
    );
    let nodes = node("a", "z", "cpu: 1, memory: 1Gi") + &node("b", "z", "cpu: 1, memory: 1Gi");
    let pod = pod("big", &format!("{}, {pod_spec}", containers("requests: {cpu: 2}")));
    let report = report_with(&format!("{config}{nodes}{pod}"), json!({"kubernetes": "1.34"}));
    report.workloads[0].fit.as_ref().unwrap().message.clone().unwrap()
}

#[test]
fn disabled_node_affinity_rules_out_no_node_by_name() {
    let only_on_a = "affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: \
        {nodeSelectorTerms: [{matchFields: [{key: metadata.name, operator: In, values: [a]}]}]}}}";
    let enabled = message("", only_on_a);
    assert!(enabled.contains(": 1 Insufficient cpu, 1 node(s) didn't satisfy plugin(s) [NodeAffinity]."), "{enabled}");
    let disabled = message("multiPoint: {disabled: [{name: NodeAffinity}]}", only_on_a);
    assert!(disabled.starts_with("0/2 nodes are available: 2 Insufficient cpu."), "{disabled}");
}

#[test]
fn disabled_post_filters_say_nothing() {
    assert_eq!(
        message("postFilter: {disabled: [{name: DefaultPreemption}]}", ""),
        "0/2 nodes are available: 2 Insufficient cpu. no new claims to deallocate"
    );
    assert_eq!(message("postFilter: {disabled: [{name: '*'}]}", ""), "0/2 nodes are available: 2 Insufficient cpu.");
}
