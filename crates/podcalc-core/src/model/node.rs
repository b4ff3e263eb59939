//! A Node as it was written. The `node` module completes it.

use super::field::Field;
use super::resources::read_list;
use super::{Meta, Name, ResourceList, Spanned, Taint};
use crate::source::{Problem, Span};

#[derive(Clone, Debug)]
pub struct Node {
    pub meta: Meta,
    pub capacity: ResourceList,
    pub allocatable: ResourceList,
    pub taints: Vec<Taint>,
    pub unschedulable: Option<Span>,
    pub kubelet_version: Option<Name>,
    /// Such as `containerd://1.7.2`.
    pub container_runtime: Option<Name>,
    /// In bytes.
    pub swap: Option<Spanned<i64>>,
}

impl Node {
    pub(super) fn read(object: Field<'_>) -> Self {
        let (spec, status) = (object.get("spec"), object.get("status"));
        status.check_spelling(&["capacity", "allocatable"]);
        let amounts = |key| {
            let misplaced = || {
                [spec, object].into_iter().find_map(|parent| parent.get(key).if_set()).inspect(|field| {
                    if object.peek("kind").is_set() {
                        let problem = Problem::recovered(field.key_span, format!("This was read as `status.{key}`."));
                        field.report(problem.hint("A Node has it under `status:`."));
                    }
                })
            };
            status.get(key).if_set().or_else(misplaced).map(read_list).unwrap_or_default()
        };
        let (info, cordon) = (status.get("nodeInfo"), spec.get("unschedulable"));
        let swap = info.at("swap.capacity");
        let errors = object.log().errors();
        let node = Self {
            meta: Meta::read(object),
            capacity: amounts("capacity"),
            allocatable: amounts("allocatable"),
            taints: spec.get("taints").items().map(Taint::read).collect(),
            unschedulable: (cordon.boolean() == Some(true)).then(|| cordon.span()),
            kubelet_version: info.get("kubeletVersion").name(),
            container_runtime: info.get("containerRuntimeVersion").name(),
            swap: swap.number("a number of bytes").map(|bytes| swap.spanned(bytes)),
        };
        if node.capacity.is_empty() && node.allocatable.is_empty() && object.log().errors() == errors {
            let problem =
                Problem::warning(node.meta.span, "This Node states no size, so only a pod without requests fits it.");
            object.report(problem.hint("Add `status: {capacity: {cpu: 4, memory: 16Gi}}`."));
        }
        node
    }
}
