//! A Node as it was written. The `node` module completes it.

use podcalc_yaml::{Diagnostic, Span, code, markup};

use super::field::Field;
use super::resources::read_list;
use super::{ByName, Meta, Name, Requirements, ResourceList, Spanned, Taint};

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
    /// Sizes in bytes, by each name that an image has.
    pub images: ByName<i64>,
    /// It declares the feature that the restart action `RestartAllContainers` needs.
    pub restarts_all_containers: bool,
    /// The totals of `kubectl describe node`.
    pub allocated: Option<Requirements>,
}

fn sizes_by_name(image: Field<'_>) -> impl Iterator<Item = (Name, i64)> {
    let size = image.get("sizeBytes").number("a number of bytes").unwrap_or(0);
    image.get("names").names().into_iter().map(move |name| (name, size))
}

impl Node {
    pub fn zone(&self) -> Option<&Name> {
        self.meta.labels.get(super::ZONE_LABEL)
    }

    pub(super) fn read(object: Field<'_>) -> Self {
        let (spec, status) = (object.get("spec"), object.get("status"));
        status.check_spelling(&["capacity", "allocatable"]);
        let amounts = |key| {
            let misplaced = || {
                [spec, object].into_iter().find_map(|parent| parent.get(key).if_set()).inspect(|field| {
                    if object.peek("kind").is_set() {
                        let diagnostic = Diagnostic::recovered(
                            field.key_span,
                            markup!["This was read as ", code(format!("status.{key}")), "."],
                        );
                        field.report(diagnostic.hint(markup!["A Node has it under ", code("status:"), "."]));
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
            images: status.get("images").items().flat_map(sizes_by_name).collect(),
            restarts_all_containers: status
                .get("declaredFeatures")
                .items()
                .any(|feature| feature.text() == Some("RestartAllContainersOnContainerExits")),
            allocated: None,
            swap: swap.number("a number of bytes").map(|bytes| swap.spanned(bytes)),
        };
        if node.capacity.is_empty() && node.allocatable.is_empty() && object.log().errors() == errors {
            let diagnostic = Diagnostic::warning(
                node.meta.span,
                "This Node states no size, so only a pod without requests fits it.",
            );
            object.report(diagnostic.hint(markup!["Add ", code("status: {capacity: {cpu: 4, memory: 16Gi}}"), "."]));
        }
        node
    }
}
