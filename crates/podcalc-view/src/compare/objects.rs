//! The workloads, quotas and nodes of one analysis, each as the list of fields that are compared.

use std::collections::HashMap;

use podcalc_core::facts::{self, Facts};
use podcalc_core::stages::admission::Pod;
use podcalc_core::stages::admission::quota::QuotaStatus;
use podcalc_core::stages::cgroup::{self, File};
use podcalc_core::stages::ids::{Id, NodeId, WorkloadId};
use podcalc_core::stages::model::{IntOrPercent, Strategy, WorkloadKind};
use podcalc_core::stages::pod::Totals;
use podcalc_core::stages::quantity::Quantity;
use podcalc_yaml::{count, listed};

/// The fields that change for every workload when one node or one neighbour does.
pub(super) const FIELDS_OF_FIT: [&str; 2] = ["fits", "best node"];

pub(super) struct Object {
    pub key: ObjectKey,
    pub fields: Vec<Field>,
    pub cgroup_files: Vec<Field>,
    /// How many of the first `fields` are the main ones.
    main_field_count: usize,
}

/// What makes two objects the same one in both analyses.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct ObjectKey {
    pub kind: String,
    pub name: String,
    /// How many earlier objects have this kind and name too.
    occurrence: usize,
}

pub(super) struct Field {
    pub cgroup: Option<String>,
    pub name: String,
    pub text: String,
    /// For a field that is an amount, which can be spelled in several ways.
    pub amount: Option<Quantity>,
}

impl Object {
    fn new(kind: &str, name: String) -> Self {
        Self {
            key: ObjectKey { kind: kind.into(), name, occurrence: 0 },
            fields: Vec::new(),
            cgroup_files: Vec::new(),
            main_field_count: 0,
        }
    }

    /// The fields that are listed for an object which is added or removed.
    pub fn main_fields(&self) -> &[Field] {
        &self.fields[..self.main_field_count]
    }

    fn end_main_fields(&mut self) {
        self.main_field_count = self.fields.len();
    }

    fn add(&mut self, name: &str, text: String) {
        self.fields.push(Field { cgroup: None, name: name.into(), text, amount: None });
    }

    fn add_amount(&mut self, resource: &str, role: &str, amount: Quantity) {
        self.fields.push(Field {
            cgroup: None,
            name: format!("{resource} {role}"),
            text: amount.to_string(),
            amount: Some(amount),
        });
    }

    fn add_totals(&mut self, totals: &Totals, role: &str) {
        for (resource, total) in totals.iter() {
            self.add_amount(resource, role, *total);
        }
    }

    /// A file whose value needs a node is left out when there is none.
    fn add_cgroup_files(&mut self, cgroup: &str, files: &[File]) {
        for file in files {
            if let Some(text) = file.text() {
                self.add_cgroup_file(cgroup, file.name.to_string(), text);
            }
        }
    }

    fn add_cgroup_file(&mut self, cgroup: &str, name: String, text: String) {
        self.cgroup_files.push(Field { cgroup: Some(cgroup.into()), name, text, amount: None });
    }
}

/// Each is made when it is asked for, so that a comparison holds only one side's.
pub(super) fn objects(facts: &Facts) -> impl Iterator<Item = Object> {
    // A live controller's pods and ReplicaSets come and go with every rollout.
    let top_level = WorkloadId::enumerate(facts.listed_pods()).filter(|(_, pod)| pod.count.controller.is_none());
    let workloads = top_level.map(|(id, _)| workload(facts, id));
    let quotas = facts.admission.quotas.all.iter().map(quota);
    let nodes = NodeId::all(facts.nodes.len()).map(|id| node(facts, id));

    let mut occurrences = HashMap::new();
    workloads.chain(quotas).chain(nodes).map(move |mut object| {
        let seen = occurrences.entry((object.key.kind.clone(), object.key.name.clone())).or_insert(0);
        object.key.occurrence = *seen;
        *seen += 1;
        object
    })
}

fn workload(facts: &Facts, id: WorkloadId) -> Object {
    let pod = &facts.pods()[id];
    let mut object = Object::new(&pod.workload.kind_name, facts.qualified_name(id));
    object.add("replicas", pod.count.desired.to_string());
    if let Some(index) = pod.count.autoscaler {
        let autoscaler = &facts.inventory.autoscalers[index];
        object.add("autoscaler range", format!("{} to {}", autoscaler.min_replicas, autoscaler.max_replicas.value));
    }
    object.add_totals(&pod.requests, "request");
    object.add_totals(&pod.limits, "limit");
    object.add("QoS", pod.qos.to_string());
    object.end_main_fields();

    add_strategy(&mut object, pod);
    object.add("admission", admission(pod));
    add_scheduling(&mut object, facts, id);
    add_cgroups(&mut object, facts, pod);
    object
}

fn add_strategy(object: &mut Object, pod: &Pod) {
    match (&pod.workload.strategy, pod.workload.kind) {
        (Some(Strategy::RollingUpdate { max_surge, max_unavailable, .. }), _) => {
            object.add("strategy", "RollingUpdate".into());
            object.add("maxSurge", as_written(*max_surge));
            object.add("maxUnavailable", as_written(max_unavailable.value));
        }
        (Some(Strategy::Batches { percent }), _) => object.add("strategy", format!("{percent}% of the pods at a time")),
        (Some(Strategy::Recreate), _) => object.add("strategy", "Recreate".into()),
        (None, WorkloadKind::StatefulSet | WorkloadKind::DaemonSet) => object.add("strategy", "OnDelete".into()),
        (None, _) => {}
    }
}

fn as_written(bound: IntOrPercent) -> String {
    match bound {
        IntOrPercent::Pods(pods) => pods.to_string(),
        IntOrPercent::Percent(percent) => format!("{percent}%"),
    }
}

fn admission(pod: &Pod) -> String {
    if let Some(error) = pod.errors.first() {
        return format!("refused: {}", error.message);
    }
    // An update that stalls for another reason never asks for the rest of its pods.
    let is_held_up = pod.count.replaced.is_some() && pod.out_of_quota.is_none();
    if pod.admitted_replicas() < pod.count.desired && !is_held_up {
        return format!("{} of the replicas", pod.admitted_replicas());
    }
    "admitted".into()
}

fn add_scheduling(object: &mut Object, facts: &Facts, id: WorkloadId) {
    if facts.nodes.is_empty() {
        return;
    }
    if facts.options.brief_fit {
        let Some(result) = facts::feasibility(facts, id) else { return };
        let message = result.fit_error.map(|error| error.message());
        object.add("fits", message.unwrap_or_else(|| count(result.feasible_nodes, "node").to_string()));
    } else {
        let Some(result) = facts::schedule_one(facts, id) else { return };
        let message = result.fit_error.as_ref().map(|error| error.message());
        object.add("fits", message.unwrap_or_else(|| node_names(facts, &result.feasible)));
        object.add("best node", node_names(facts, &result.best()));
    }
    object.add("pending pods", facts.placement_counts[id].pending.to_string());
}

/// Sorted, so that moving a node within the input is no change.
fn node_names(facts: &Facts, nodes: &[NodeId]) -> String {
    listed(facts.in_order_of_name(nodes).map(|node| &**node.name())).to_string()
}

fn add_cgroups(object: &mut Object, facts: &Facts, pod: &Pod) {
    let host = facts.host(facts.node_for_figures(pod), false);
    object.add_cgroup_files("pod cgroup", &cgroup::pod(&host, pod).files);
    for container in &pod.spec.containers {
        object.add_cgroup_files(&container.name, &cgroup::container(&host, pod, container));
        if let (Some(score), _) = cgroup::oom_score_adj(&host, pod, container) {
            object.add_cgroup_file(&container.name, "oom_score_adj".into(), score.to_string());
        }
    }
}

fn quota(status: &QuotaStatus) -> Object {
    let meta = &status.quota.meta;
    let mut object = Object::new("ResourceQuota", format!("{}/{}", meta.namespace(), meta.name));
    for (key, hard) in status.quota.hard.iter() {
        object.fields.push(Field {
            cgroup: None,
            name: format!("{key} hard"),
            text: hard.stored(),
            amount: Some(hard.quantity),
        });
    }
    object.end_main_fields();
    object
}

fn node(facts: &Facts, id: NodeId) -> Object {
    let node = &facts.nodes[id];
    let mut object = Object::new("Node", node.name().to_string());
    for (resource, amounts) in node.resources.iter() {
        object.add_amount(resource, "allocatable", amounts.allocatable);
    }
    object.end_main_fields();
    object
}
