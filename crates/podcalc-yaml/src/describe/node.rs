//! `kubectl describe node`: the Node, and a pod for each row of its table.

use super::builder::Mapping;
use super::{Builder, Described, Section};
use crate::Value;

/// What the table of pods prints for a request or a limit that is not set.
const NOT_SET: &str = "0";

pub fn read_node_and_pods<'a>(
    builder: Builder<'a>,
    whole: Section<'_, 'a>,
    read: &mut dyn FnMut(&Value<'_>, Described<'_>),
) {
    let allocated = whole.get("Allocated resources").map(|table| allocated_resources(builder, table));
    read(&node(builder, whole), Described::Node { allocated: allocated.as_ref() });

    let Some(node_name) = whole.text("Name") else { return };
    let Some(table) = whole.get("Non-terminated Pods") else { return };
    for row in table.table_rows() {
        if let Some(pod) = pod(builder, node_name, &row) {
            read(&pod, Described::NodeTableRow);
        }
    }
}

fn node<'a>(builder: Builder<'a>, whole: Section<'_, 'a>) -> Value<'a> {
    let mut metadata = builder.live_metadata(whole.text("Name"));
    metadata.value("labels", builder.labels(&whole.items("Labels")));

    let mut spec = builder.mapping();
    spec.list("taints", whole.items("Taints").iter().map(|taint| builder.taint(taint).finish()).collect());
    spec.optional_value("unschedulable", whole.text("Unschedulable").map(|typed| builder.boolean(typed)));

    let mut status = builder.mapping();
    status.optional_value("capacity", builder.amounts(whole, "Capacity"));
    status.optional_value("allocatable", builder.amounts(whole, "Allocatable"));
    if let Some(system) = whole.get("System Info") {
        let mut node_info = builder.mapping();
        node_info.optional_text("kubeletVersion", system.text("Kubelet Version"));
        node_info.optional_text("containerRuntimeVersion", system.text("Container Runtime Version"));
        status.value("nodeInfo", node_info.finish());
    }
    builder.object(metadata.finish(), spec.finish(), status.finish())
}

fn allocated_resources<'a>(builder: Builder<'a>, table: Section<'_, 'a>) -> Value<'a> {
    let mut resources = Resources::new(builder);
    for row in table.table_rows() {
        if let [resource, request, limit] = row[..] {
            resources.requests.text(resource, request);
            resources.limits.text(resource, limit);
        }
    }
    resources.finish(builder)
}

/// A pod with one container, which holds the totals of the row.
fn pod<'a>(builder: Builder<'a>, node_name: &'a str, row: &[&'a str]) -> Option<Value<'a>> {
    let &[namespace, name, cpu_request, cpu_limit, memory_request, memory_limit, ..] = row else { return None };
    let mut metadata = builder.live_metadata(Some(name));
    metadata.text("namespace", namespace);

    let mut resources = Resources::new(builder);
    resources.add_if_set("cpu", cpu_request, cpu_limit);
    resources.add_if_set("memory", memory_request, memory_limit);
    let mut container = builder.mapping();
    container.value("name", Value { span: builder.span(name), ..builder.text("total") });
    container.value("resources", resources.finish(builder));

    let mut spec = builder.mapping();
    spec.list("containers", vec![container.finish()]);
    spec.text("nodeName", node_name);
    Some(builder.object(metadata.finish(), spec.finish(), builder.mapping().finish()))
}

/// A `resources` block that is being filled.
struct Resources<'a> {
    requests: Mapping<'a>,
    limits: Mapping<'a>,
}

impl<'a> Resources<'a> {
    fn new(builder: Builder<'a>) -> Self {
        Self { requests: builder.mapping(), limits: builder.mapping() }
    }

    fn add_if_set(&mut self, resource: &'a str, request: &'a str, limit: &'a str) {
        // Under a limit, a request of 0 is kept. Otherwise defaulting would copy the limit to the request.
        if request != NOT_SET || limit != NOT_SET {
            self.requests.text(resource, request);
        }
        if limit != NOT_SET {
            self.limits.text(resource, limit);
        }
    }

    fn finish(self, builder: Builder<'a>) -> Value<'a> {
        let mut resources = builder.mapping();
        resources.value("requests", self.requests.finish());
        resources.value("limits", self.limits.finish());
        resources.finish()
    }
}
