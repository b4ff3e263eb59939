//! Short ways to write manifests, for the behaviour tests of each crate.

#![allow(dead_code, reason = "each crate uses some of them")]

use podcalc_core::{Options, Report, analyze};
use serde_json::Value;

pub fn options(json: Value) -> Options {
    serde_json::from_value(json).unwrap()
}

/// The report of an input that must be readable.
pub fn report(text: &str) -> Report {
    report_with(text, serde_json::json!({}))
}

pub fn report_with(text: &str, json: Value) -> Report {
    let report = analyze(text, &options(json));
    assert!(!report.has_errors(), "{:#?}", report.diagnostics);
    report
}

pub fn pod(name: &str, spec: &str) -> String {
    format!("---\napiVersion: v1\nkind: Pod\nmetadata: {{name: {name}}}\nspec: {{{spec}}}\n")
}

pub fn containers(resources: &str) -> String {
    format!("containers: [{{name: app, image: app, resources: {{{resources}}}}}]")
}

pub fn deployment(name: &str, spec: &str, pod_spec: &str) -> String {
    format!(
        "---\napiVersion: apps/v1\nkind: Deployment\nmetadata: {{name: {name}}}\n\
        spec: {{{spec}, selector: {{matchLabels: {{app: {name}}}}}, \
        template: {{metadata: {{labels: {{app: {name}}}}}, spec: {{{pod_spec}}}}}}}\n"
    )
}

pub fn node(name: &str, zone: &str, allocatable: &str) -> String {
    format!(
        "---\napiVersion: v1\nkind: Node\n\
        metadata: {{name: {name}, labels: {{kubernetes.io/hostname: {name}, topology.kubernetes.io/zone: {zone}}}}}\n\
        status: {{allocatable: {{{allocatable}}}}}\n"
    )
}

pub fn quota(hard: &str) -> String {
    format!("---\napiVersion: v1\nkind: ResourceQuota\nmetadata: {{name: team}}\nspec: {{hard: {{{hard}}}}}\n")
}

/// `kubectl top pod` text, from each pod's name, CPU and memory.
pub fn top<N: std::fmt::Display>(rows: impl IntoIterator<Item = (N, u32, u32)>) -> String {
    let rows: String = rows.into_iter().map(|(name, cpu, memory)| format!("{name}  {cpu}m  {memory}Mi\n")).collect();
    format!("---\nNAME  CPU(cores)  MEMORY(bytes)\n{rows}")
}

pub fn kubelet(fields: &str) -> String {
    format!("---\napiVersion: kubelet.config.k8s.io/v1beta1\nkind: KubeletConfiguration\n{fields}\n")
}

/// The object as a cluster prints it, with this many replicas in its status.
pub fn live(manifest: &str, replicas: u32) -> String {
    let object = manifest.replacen("metadata: {name:", "metadata: {resourceVersion: \"1\", name:", 1);
    format!("{object}status: {{replicas: {replicas}, updatedReplicas: {replicas}}}\n")
}

/// A running pod of a live controller, such as `ReplicaSet/web-7d9c6b5f44`.
pub fn live_pod(name: &str, owner: &str, node: &str, spec: &str) -> String {
    let (kind, owner) = owner.split_once('/').unwrap();
    format!(
        "---\napiVersion: v1\nkind: Pod\nmetadata: {{name: {name}, resourceVersion: \"1\", \
        ownerReferences: [{{kind: {kind}, name: {owner}, controller: true}}]}}\n\
        spec: {{nodeName: {node}, {spec}}}\nstatus: {{phase: Running}}\n"
    )
}

/// Required anti-affinity against the pods of the Deployment with this name.
pub fn one_per_node(app: &str) -> String {
    format!(
        "affinity: {{podAntiAffinity: {{requiredDuringSchedulingIgnoredDuringExecution: \
        [{{topologyKey: kubernetes.io/hostname, labelSelector: {{matchLabels: {{app: {app}}}}}}}]}}}}"
    )
}

/// `n0`, `n1` and so on.
pub fn nodes(count: u32, allocatable: &str) -> String {
    (0..count).map(|index| node(&format!("n{index}"), "a", allocatable)).collect()
}
