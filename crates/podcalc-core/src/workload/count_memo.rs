//! Keeps the counts through an edit that cannot change them, such as one to a container's resources.

use std::sync::Arc;

use super::count::{ReplicaCounts, counts};
use crate::memo::same_objects;
use crate::model::{Autoscaler, Inventory, Meta, Node, VerticalAutoscaler, Workload, WorkloadKind};

#[derive(Debug, Default)]
pub struct CountMemo {
    /// All that [`counts`] reads of an inventory.
    workloads: Vec<Arc<Workload>>,
    nodes: Vec<Arc<Node>>,
    has_lost_nodes: bool,
    autoscalers: Vec<Arc<Autoscaler>>,
    vertical_autoscalers: Vec<Arc<VerticalAutoscaler>>,
    counts: Vec<ReplicaCounts>,
}

impl CountMemo {
    /// One for each of the inventory's workloads.
    pub fn counts(&mut self, inventory: &Inventory) -> &[ReplicaCounts] {
        if !self.is_for(inventory) {
            *self = Self {
                workloads: inventory.workloads.clone(),
                nodes: inventory.nodes.clone(),
                has_lost_nodes: !inventory.lost_nodes.is_empty(),
                autoscalers: inventory.autoscalers.clone(),
                vertical_autoscalers: inventory.vertical_autoscalers.clone(),
                counts: counts(inventory),
            };
        }
        &self.counts
    }

    fn is_for(&self, inventory: &Inventory) -> bool {
        self.workloads.len() == inventory.workloads.len()
            && self.workloads.iter().zip(&inventory.workloads).all(|(a, b)| Arc::ptr_eq(a, b) || count_alike(a, b))
            && same_objects(&self.nodes, &inventory.nodes)
            && self.has_lost_nodes != inventory.lost_nodes.is_empty()
            && same_objects(&self.autoscalers, &inventory.autoscalers)
            && same_objects(&self.vertical_autoscalers, &inventory.vertical_autoscalers)
    }
}

/// Whether two workloads differ only in what counting does not read. The patterns name every field, so that a new one
/// cannot be overlooked.
fn count_alike(a: &Workload, b: &Workload) -> bool {
    let Workload {
        kind,
        kind_name,
        meta,
        labels,
        status,
        replicas,
        running,
        operated,
        twin,
        role: _,
        spec: _,
        selector: _,
        strategy: _,
        claims: _,
        may_overlap: _,
        occasional_pods: _,
        idle: _,
        revision: _,
        workload_ref: _,
    } = a;
    // A DaemonSet's spec chooses its nodes, and an operator's entry says which pods are its own.
    let is_plain = *kind != WorkloadKind::DaemonSet && operated.is_none() && b.operated.is_none();
    is_plain
        && (kind, kind_name, labels, replicas, running, twin)
            == (&b.kind, &b.kind_name, &b.labels, &b.replicas, &b.running, &b.twin)
        && (status.finished, status.is_pending) == (b.status.finished, b.status.is_pending)
        && has_same_place(meta, &b.meta)
}

fn has_same_place(a: &Meta, b: &Meta) -> bool {
    let Meta {
        name,
        namespace,
        owner,
        detail,
        live,
        terminating,
        has_name: _,
        uid: _,
        labels: _,
        mirror: _,
        ignored_rules: _,
        marks: _,
        labels_span: _,
        span: _,
    } = a;
    (name, namespace, owner, detail, live, terminating)
        == (&b.name, &b.namespace, &b.owner, &b.detail, &b.live, &b.terminating)
}
