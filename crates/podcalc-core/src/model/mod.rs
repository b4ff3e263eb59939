//! The few typed Kubernetes fields that matter, read from the tree.

mod by_name;
mod classes;
mod documents;
mod field;
mod fragment;
mod kubelet;
mod meta;
mod node;
mod object;
mod placement;
mod pod;
mod resources;
mod workload;

use std::collections::BTreeMap;
use std::sync::Arc;

pub use by_name::{ByName, Name};
pub use classes::{PriorityClass, RuntimeClass};
pub use documents::Documents;
pub use kubelet::{CgroupDriver, KubeletConfiguration, Threshold};
pub use meta::{Meta, Spanned};
pub use node::Node;
pub use placement::*;
pub use pod::{Container, PodSpec, PodStatus, Resize, Role};
pub use resources::{Amount, Origin, Requirements, ResourceList, Side};
pub use workload::{Workload, WorkloadKind};

use crate::source::Problem;

/// One thing that was read. Shared, so that an unchanged document costs nothing after an edit.
#[derive(Clone, Debug)]
enum Object {
    Workload(Arc<Workload>),
    Node(Arc<Node>),
    RuntimeClass(Arc<RuntimeClass>),
    PriorityClass(Arc<PriorityClass>),
    KubeletConfiguration(Arc<KubeletConfiguration>),
    /// A kind that has no bearing on resources.
    Skipped(Name),
}

/// Everything in the input, by kind and in input order.
#[derive(Debug, Default)]
pub struct Inventory {
    pub workloads: Vec<Arc<Workload>>,
    pub nodes: Vec<Arc<Node>>,
    pub runtime_classes: BTreeMap<Name, Arc<RuntimeClass>>,
    pub priority_classes: BTreeMap<Name, Arc<PriorityClass>>,
    pub kubelet: Option<Arc<KubeletConfiguration>>,
    pub skipped: BTreeMap<Name, usize>,
    /// How many objects were read, skipped ones included.
    pub objects: usize,
    pub problems: Vec<Problem>,
    node_index: BTreeMap<Name, usize>,
}

impl Inventory {
    /// A later cluster-wide object replaces an earlier one of its name, as `kubectl apply` would have it.
    fn add(&mut self, object: &Object) {
        self.objects += 1;
        let replaced = match object.clone() {
            Object::Workload(workload) => return self.workloads.push(workload),
            Object::Skipped(kind) => return *self.skipped.entry(kind).or_default() += 1,
            Object::Node(node) => self.add_node(node).map(|old| old.meta.span),
            Object::RuntimeClass(class) => {
                self.runtime_classes.insert(class.meta.name.clone(), class).map(|old| old.meta.span)
            }
            Object::PriorityClass(class) => {
                self.priority_classes.insert(class.meta.name.clone(), class).map(|old| old.meta.span)
            }
            Object::KubeletConfiguration(config) => {
                let problem = |old: Arc<KubeletConfiguration>| {
                    Problem::warning(old.span, "A later KubeletConfiguration replaces this one.")
                        .hint("podcalc applies one configuration to every node.")
                };
                return self.problems.extend(self.kubelet.replace(config).map(problem));
            }
        };
        let problem = |span| {
            Problem::warning(span, "A later object of this kind and name replaces this one.")
                .hint("Rename one of them to keep both.")
        };
        self.problems.extend(replaced.map(problem));
    }

    fn add_node(&mut self, mut node: Arc<Node>) -> Option<Arc<Node>> {
        if node.meta.name.is_empty() {
            Arc::make_mut(&mut node).meta.name = format!("node-{}", self.nodes.len() + 1).into();
        }
        let index = *self.node_index.entry(node.meta.name.clone()).or_insert(self.nodes.len());
        match self.nodes.get_mut(index) {
            Some(old) => Some(std::mem::replace(old, node)),
            None => {
                self.nodes.push(node);
                None
            }
        }
    }

    pub fn node_named(&self, name: &str) -> Option<usize> {
        self.node_index.get(name).copied()
    }
}
