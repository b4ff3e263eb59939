//! What was assumed about a workload or a node, or is not modelled.

use podcalc_yaml::{Markup, Span, code, listed, markup, quoted};

use super::Facts;
use crate::admission::Pod;
use crate::caveat::{Caveat, Topic};
use crate::cgroup;
use crate::model::{Detail, Marks, OS_LABEL, Role};
use crate::node::{DeductionKind, Node, NodeResource, time_slicing};
use crate::order::Order;
use crate::pod::QosClass;
use crate::quantity::{self, PODS};
use crate::scheduler::NodeInfo;

/// Above this many nodes, the scheduler stops filtering once it has found enough.
const NODES_ALWAYS_SCORED: usize = 100;
const KUEUE_LABEL: &str = "kueue.x-k8s.io/queue-name";

pub fn caveats(facts: &Facts, pod: &Pod) -> Vec<Caveat> {
    let mut caveats = pod.caveats.clone();
    add_workload_caveats(facts, pod, &mut caveats);
    super::operators::add_caveats(pod, &mut caveats);
    match pod.workload.meta.detail {
        Detail::Totals => add_node_table_caveats(pod, &mut caveats),
        Detail::Described => add_described_pod_caveats(pod, &mut caveats),
        Detail::Manifest => {}
    }
    caveats.extend(cgroup::caveats(&facts.host(facts.node_for_figures(pod), false), pod));
    if !facts.is_bound(pod) && !facts.nodes.is_empty() && !pod.skips_pasted_nodes() {
        add_scheduling_caveats(facts, pod, &mut caveats);
    }
    if let Some(caveat) = time_slicing(facts, pod) {
        caveats.push(caveat);
    }
    caveats
}

fn has_pod_level_resources(pod: &Pod) -> bool {
    pod.spec.resources.as_ref().is_some_and(|block| !block.is_empty())
}

fn add_workload_caveats(facts: &Facts, pod: &Pod, caveats: &mut Vec<Caveat>) {
    let span = pod.workload.meta.span;
    if has_pod_level_resources(pod) && !facts.features.kubectl_counts_pod_level {
        let message = markup![
            "The scheduler and quota count pod-level resources, but ",
            code("kubectl describe node"),
            " leaves them out before 1.36."
        ];
        caveats.push(Caveat::new(Topic::Breakdown, span, message));
    }
    if pod.workload.may_overlap {
        let message = markup![
            "A new run can start before the last one ends, so there can be more pods than shown. ",
            code("concurrencyPolicy: Forbid"),
            " prevents that."
        ];
        caveats.push(Caveat::new(Topic::Breakdown, span, message));
    }
    if pod.spec.containers.iter().any(|container| container.injected_by.as_deref() == Some("knative")) {
        let message = markup![code("queue-proxy"), " is the container that Knative adds, with its default request."];
        caveats.push(Caveat::new(Topic::Breakdown, span, message));
    }
}

/// For a pod that is only a row in the table of `kubectl describe node`.
fn add_node_table_caveats(pod: &Pod, caveats: &mut Vec<Caveat>) {
    let message = markup![
        code("kubectl describe node"),
        " gives only this pod's CPU and memory totals, so it is shown as one container, called ",
        code("total"),
        "."
    ];
    for topic in [Topic::Breakdown, Topic::Qos, Topic::Cgroups] {
        caveats.push(Caveat::new(topic, pod.workload.meta.span, message.clone()));
    }
}

fn add_described_pod_caveats(pod: &Pod, caveats: &mut Vec<Caveat>) {
    let (spec, span) = (&pod.spec, pod.workload.meta.span);
    let describe = code("kubectl describe");
    if spec.containers.iter().any(|container| container.role == Role::Init) {
        let message = markup![
            describe,
            " does not say which init containers are sidecars. podcalc treats one as a sidecar only if it is running \
            at the same time as a later container."
        ];
        caveats.push(Caveat::new(Topic::Breakdown, span, message));
    }
    if spec.runtime_class_name.is_some() && spec.overhead.is_empty() {
        let message = markup![describe, " does not show overhead. Paste the RuntimeClass to count it."];
        caveats.push(Caveat::new(Topic::Breakdown, span, message));
    }
    let message = markup![
        describe,
        " does not show affinity. To check it, paste the output of ",
        code("kubectl get pod -o yaml"),
        "."
    ];
    caveats.push(Caveat::new(Topic::Fit, span, message));
}

fn add_scheduling_caveats(facts: &Facts, pod: &Pod, caveats: &mut Vec<Caveat>) {
    let unchecked = unchecked_constraints(facts, pod);
    if let Some(&(_, span)) = unchecked.first() {
        let names = listed(unchecked.into_iter().map(|(name, _)| name));
        let message = markup!["podcalc does not check ", names, ". That can keep the pod off a node that has room."];
        caveats.push(Caveat::new(Topic::Fit, span, message));
    }
    if let Some(name) = &pod.spec.scheduler_name
        && facts.scheduler().own_profile(pod).is_none()
    {
        let message = markup![
            "The scheduler ",
            quoted(&name.value),
            " has no profile in your YAML, so these are the default scheduler's answers."
        ];
        caveats.push(Caveat::new(Topic::Fit, name.span, message));
    }
    if facts.nodes.iter().any(|node| node.object.meta.detail == Detail::Described) {
        let message = markup![
            code("kubectl describe node"),
            " does not show the node's images, or the labels, ports and priorities of its pods. ",
            "So podcalc cannot use them for rules between pods, preemption or scores."
        ];
        caveats.push(Caveat::new(Topic::Fit, None, message));
    }
    if facts.nodes.len() > NODES_ALWAYS_SCORED {
        let message = markup![
            "With more than ",
            NODES_ALWAYS_SCORED,
            " nodes, the scheduler scores only a sample of them. podcalc scores them all."
        ];
        caveats.push(Caveat::new(Topic::Fit, None, message));
    }
}

/// The constraints that podcalc does not evaluate, each once and sorted by name.
pub(super) fn unchecked_constraints(facts: &Facts, pod: &Pod) -> Vec<(Markup, Span)> {
    let mut unchecked = Vec::new();
    for constraint in &pod.spec.placement.unchecked {
        unchecked.push((constraint.value.into(), constraint.span));
    }
    if let Some(gap) = facts.unknowns.about_volumes(pod) {
        unchecked.push(("storage that is not in your YAML".into(), gap.span));
    }
    unchecked.extend(facts.scheduler().profile(pod).unmodelled.iter().cloned());
    unchecked.extend(facts.unknowns.about_devices(pod).map(|gap| ("resource claims (DRA)".into(), gap.span)));
    unchecked.extend(unchecked_kubelet_policies(facts, pod));
    if !pod.glance.is_live {
        unchecked.extend(unchecked_admission(facts, pod));
    }
    unchecked.order_by_cached_key(|(name, _): &(Markup, Span)| name.to_string());
    unchecked.dedup_by(|(name, _), (earlier, _)| name == earlier);
    unchecked
}

/// What the input shows to stand between a new pod and a node, in the API server or in an add-on.
fn unchecked_admission(facts: &Facts, pod: &Pod) -> Vec<(Markup, Span)> {
    let mut unchecked = Vec::new();
    let mut add = |name: &str, span: Option<Span>| unchecked.extend(span.map(|span| (name.into(), span)));
    add("a RuntimeClass that is not in your YAML", facts.admission.policies.missing_runtime_class(&pod.spec));
    add("OpenShift's ClusterResourceQuota", facts.inventory.cluster_resource_quota);
    let meta = &pod.workload.meta;
    add("Kueue's queues", meta.labels.contains(KUEUE_LABEL).then_some(meta.labels_span));
    let chooses_system =
        pod.spec.placement.node_selector.contains(OS_LABEL) || pod.spec.placement.node_affinity.is_some();
    add("that a Windows pod gets a Windows node", pod.spec.windows.filter(|_| !chooses_system));
    if let Some(namespace) = facts.inventory.namespaces.get(meta.namespace()) {
        let mut selectors = Marks::NODE_SELECTORS.iter().filter_map(|key| namespace.marks.annotation(key));
        add("the Namespace's node selector", selectors.find(|mark| !mark.value.is_empty()).map(|mark| mark.span));
        add("whether the deletion of the Namespace is over", namespace.terminating.then_some(namespace.span));
    }
    unchecked
}

/// The policies by which the kubelet may refuse a pod that the scheduler has given it.
fn unchecked_kubelet_policies(facts: &Facts, pod: &Pod) -> Vec<(Markup, Span)> {
    let config = &facts.kubelet.config;
    let mut containers = pod.spec.containers.iter();
    let has_own_cpus = containers.any(|container| cgroup::exclusive_cpus(&facts.kubelet, pod, container).is_some());
    let has_devices = pod.requests.names().any(|resource| !quantity::is_native_resource(resource));
    let mut policies = Vec::new();
    if has_own_cpus {
        policies.extend(config.full_pcpus_only.map(|span| (code("full-pcpus-only"), span)));
    }
    // The memory manager aligns any Guaranteed pod, whatever its CPUs.
    if pod.qos == QosClass::Guaranteed || has_devices {
        policies.extend(config.strict_topology_policy.map(|span| ("NUMA alignment".into(), span)));
    }
    policies
}

fn time_slicing(facts: &Facts, pod: &Pod) -> Option<Caveat> {
    let resource = pod.requests.names().find(|resource| facts.time_sliced.contains(resource))?;
    let message = markup![
        quoted(resource),
        " is time-sliced. Pods on the same GPU share its memory, and a fault in one can affect the others."
    ];
    Some(Caveat::new(Topic::Fit, *facts.time_sliced.get(resource)?, message))
}

/// What was filled in for a Node that leaves something out.
pub fn node_assumptions(facts: &Facts, node: &Node) -> Vec<Caveat> {
    let object = &node.object;
    let name = code(node.name());
    let mut messages = Vec::new();
    if let Some(pool) = &object.pool {
        messages.push(markup![name, " is a planned node of the pool ", code(pool), ", so its size is an estimate."]);
    } else if object.allocatable.is_empty() {
        let source = if facts.kubelet.is_pasted {
            "the KubeletConfiguration"
        } else {
            "the kubelet's defaults, which reserve nothing"
        };
        messages.push(markup![
            name,
            " does not list its allocatable resources, so podcalc calculated them from its capacity and ",
            source,
            "."
        ]);
    } else if object.capacity.is_empty() {
        messages.push(markup![name, " does not list its capacity, so podcalc assumes that it equals allocatable."]);
    }
    if !object.capacity.contains(PODS) && !object.allocatable.contains(PODS) {
        messages.push(markup![
            name,
            " does not say how many pods it can run, so podcalc assumes ",
            node.allocatable(PODS).value(),
            "."
        ]);
    }
    let unexplained = node.resources.iter().filter(|(_, resource)| unexplained_reservation(resource).is_some());
    let unexplained = listed(unexplained.map(|(resource, _)| quantity::noun(resource)));
    if facts.kubelet.is_pasted && !unexplained.is_empty() {
        messages.push(markup![
            "For ",
            unexplained,
            ", the KubeletConfiguration gives a different allocatable amount than ",
            name,
            " reports. podcalc uses the Node's amount."
        ]);
    }
    let configs = &facts.inventory.time_slicing;
    let has_gpus = object.capacity.names().any(|resource| resource.starts_with("nvidia.com/"));
    if has_gpus && !configs.is_empty() && time_slicing::config_for(object, configs).is_none() {
        let label = code(time_slicing::CONFIG_LABEL);
        messages.push(markup![
            name,
            " has no label ",
            label,
            " that selects a time-slicing entry, so podcalc uses the GPU count that the Node reports."
        ]);
    }
    messages.into_iter().map(|message| Caveat::new(Topic::Fit, object.meta.span, message)).collect()
}

/// The line of an allocatable that no pasted configuration adds up to.
fn unexplained_reservation(resource: &NodeResource) -> Option<Span> {
    resource.deductions.iter().find(|deduction| deduction.kind == DeductionKind::Unexplained)?.span
}

/// What the cgroups above the pod assume about the kubelet.
pub fn cgroup_assumptions(facts: &Facts, node: Option<&Node>) -> Vec<Caveat> {
    let mut caveats = Vec::new();
    if !facts.kubelet.is_pasted {
        let message =
            "Your YAML has no KubeletConfiguration, so podcalc assumes the systemd driver and the kubelet's defaults.";
        caveats.push(Caveat::new(Topic::Cgroups, None, message));
    } else if facts.kubelet.config.cgroup_driver.is_none() {
        let message = markup![
            "The KubeletConfiguration has no ",
            code("cgroupDriver"),
            ", so podcalc uses the kubelet's default, cgroupfs. ",
            "Most installers and runtimes choose systemd, which changes the paths. If yours does, add ",
            code("cgroupDriver: systemd"),
            "."
        ];
        caveats.push(Caveat::new(Topic::Cgroups, facts.kubelet.config.span, message));
    }
    let mut resources = node.into_iter().flat_map(|node| node.resources.iter());
    if let Some(span) = resources.find_map(|(_, resource)| unexplained_reservation(resource)) {
        let message =
            "For the values of kubepods, podcalc estimated what the node reserves from its allocatable resources.";
        caveats.push(Caveat::new(Topic::Cgroups, span, message));
    }
    caveats
}

/// Why an older `kubectl describe node` shows less on this node than podcalc does.
pub fn pod_level_unseen_by_kubectl(facts: &Facts, info: &NodeInfo) -> Option<Caveat> {
    let pod = info.pods().iter().map(|pods| &facts.pods()[pods.pod]).find(|pod| has_pod_level_resources(pod))?;
    let message = markup![
        "These are the scheduler's figures. Before kubectl 1.36, ",
        code("describe node"),
        " shows less, because it leaves out the pod-level resources of ",
        quoted(&pod.workload.name()),
        "."
    ];
    Some(Caveat::new(Topic::Fit, pod.workload.meta.span, message))
}
