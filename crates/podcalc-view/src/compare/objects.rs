//! The workloads, quotas and nodes of one analysis, each as the list of fields that are compared.

use std::collections::HashMap;

use podcalc_core::facts::{self, BoundPods, DemandKind, Facts, QuotaUsage};
use podcalc_core::stages::admission::Pod;
use podcalc_core::stages::admission::quota::QuotaStatus;
use podcalc_core::stages::cgroup::{self, File};
use podcalc_core::stages::ids::{Id, NodeId, WorkloadId};
use podcalc_core::stages::order::Order;
use podcalc_core::stages::pod::Totals;
use podcalc_core::stages::quantity::Quantity;
use podcalc_yaml::listed;

pub(super) struct Object {
    pub key: ObjectKey,
    pub fields: Vec<Field>,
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
    pub name: String,
    pub text: String,
    /// For a field that is an amount, which can be spelled in several ways.
    pub amount: Option<Quantity>,
}

impl Object {
    fn new(kind: &str, name: String) -> Self {
        Self { key: ObjectKey { kind: kind.into(), name, occurrence: 0 }, fields: Vec::new(), main_field_count: 0 }
    }

    /// The fields that are listed for an object which is added or removed.
    pub fn main_fields(&self) -> &[Field] {
        &self.fields[..self.main_field_count]
    }

    fn end_main_fields(&mut self) {
        self.main_field_count = self.fields.len();
    }

    fn add(&mut self, name: &str, text: String) {
        self.fields.push(Field { name: name.into(), text, amount: None });
    }

    fn add_amount(&mut self, resource: &str, role: &str, amount: Quantity) {
        self.fields.push(Field { name: format!("{resource} {role}"), text: amount.to_string(), amount: Some(amount) });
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
                self.add(&format!("{cgroup}: {}", file.name), text);
            }
        }
    }
}

pub(super) fn objects(facts: &Facts) -> Vec<Object> {
    let mut objects = Vec::new();
    for id in WorkloadId::all(facts.listed_pods().len()) {
        objects.push(workload(facts, id));
    }
    for status in &facts.admission.quotas.all {
        objects.push(quota(facts, status));
    }
    for id in NodeId::all(facts.nodes.len()) {
        objects.push(node(facts, id));
    }

    let mut occurrences = HashMap::new();
    for Object { key, .. } in &mut objects {
        let seen = occurrences.entry((key.kind.clone(), key.name.clone())).or_insert(0);
        key.occurrence = *seen;
        *seen += 1;
    }
    objects
}

fn workload(facts: &Facts, id: WorkloadId) -> Object {
    let pod = &facts.pods()[id];
    let mut object = Object::new(&pod.workload.kind_name, facts.qualified_name(id));
    object.add("replicas", pod.count.desired.to_string());
    object.add_totals(&pod.requests, "request");
    object.add_totals(&pod.limits, "limit");
    object.add("QoS", pod.qos.to_string());
    object.end_main_fields();

    object.add("admission", admission(pod));
    if let Some(rollout) = facts.rollout(id) {
        let outcome = if rollout.completes() { "completes" } else { "stalls" };
        object.add("rollout", outcome.into());
    }
    add_scheduling(&mut object, facts, id);
    add_cgroups(&mut object, facts, pod);
    object
}

fn admission(pod: &Pod) -> String {
    if let Some(error) = pod.errors.first() {
        return format!("refused: {}", error.message);
    }
    if pod.admitted_replicas() < pod.count.desired {
        return format!("{} of the replicas", pod.admitted_replicas());
    }
    "admitted".into()
}

fn add_scheduling(object: &mut Object, facts: &Facts, id: WorkloadId) {
    if facts.nodes.is_empty() {
        return;
    }
    let Some(result) = facts::schedule_one(facts, id) else { return };
    let fits = match &result.fit_error {
        Some(error) => error.message(),
        None => node_names(facts, &result.feasible),
    };
    object.add("fits", fits);
    object.add("best node", node_names(facts, &result.best()));
    object.add("pending pods", facts.placement_counts[id].pending.to_string());
}

/// Sorted, so that moving a node within the input is no change.
fn node_names(facts: &Facts, nodes: &[NodeId]) -> String {
    let mut names: Vec<String> = nodes.iter().map(|node| facts.nodes[*node].name().to_string()).collect();
    names.order();
    listed(names).to_string()
}

fn add_cgroups(object: &mut Object, facts: &Facts, pod: &Pod) {
    let host = facts.host(facts.node_for_figures(pod), false);
    object.add_cgroup_files("pod cgroup", &cgroup::pod(&host, pod).files);
    for container in &pod.spec.containers {
        object.add_cgroup_files(&container.name, &cgroup::container(&host, pod, container));
        if let (Some(score), _) = cgroup::oom_score_adj(&host, pod, container) {
            object.add(&format!("{}: oom_score_adj", container.name), score.to_string());
        }
    }
}

fn quota(facts: &Facts, status: &QuotaStatus) -> Object {
    let meta = &status.quota.meta;
    let mut object = Object::new("ResourceQuota", format!("{}/{}", meta.namespace(), meta.name));
    let keys = QuotaUsage::of(facts, status).keys;
    for key in &keys {
        let (text, amount) = (key.hard.stored(), Some(key.hard.quantity));
        object.fields.push(Field { name: format!("{} hard", key.key), text, amount });
    }
    for key in &keys {
        object.add_amount(key.key, "used", key.used);
    }
    object.end_main_fields();

    for key in &keys {
        object.add_amount(key.key, "at rollout peak", key.demand(DemandKind::RolloutPeak));
    }
    object
}

fn node(facts: &Facts, id: NodeId) -> Object {
    let node = &facts.nodes[id];
    let mut object = Object::new("Node", node.name().to_string());
    for (resource, amounts) in node.resources.iter() {
        object.add_amount(resource, "allocatable", amounts.allocatable);
    }
    object.end_main_fields();

    object.add_totals(&BoundPods::on(facts, id).requests, "requested");
    object
}
