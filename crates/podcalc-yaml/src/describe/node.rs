//! `kubectl describe node`: the Node, and a pod for each row of its table.

use super::{ALLOCATED, Builder, Section, taint_parts};
use crate::{Data, Value};

pub fn objects<'a>(build: Builder<'a>, whole: Section<'_, 'a>) -> Vec<Value<'a>> {
    let name = whole.text("Name");
    let cordon = whole
        .text("Unschedulable")
        .map(|typed| Value { data: Data::Bool { value: typed == "true", typed }, span: build.span(typed) });
    let spec = build.map([
        ("taints", Some(build.list(whole.items("Taints").map(|taint| build.texts(taint_parts(taint)))))),
        ("unschedulable", cordon),
    ]);
    let info = whole.get("System Info").map(|info| {
        build.texts([
            ("kubeletVersion", info.text("Kubelet Version")),
            ("containerRuntimeVersion", info.text("Container Runtime Version")),
        ])
    });
    let allocated = whole.get("Allocated resources").map(|table| {
        let column = |index: usize| {
            Some(build.map(rows(table).filter(|row| row.len() == 3).map(|row| (row[0], Some(build.text(row[index]))))))
        };
        build.map([("requests", column(1)), ("limits", column(2))])
    });
    let status = build.map([
        ("capacity", build.amounts(whole.get("Capacity"))),
        ("allocatable", build.amounts(whole.get("Allocatable"))),
        ("nodeInfo", info),
        (ALLOCATED, allocated),
    ]);
    let node = build.object(
        "Node",
        build.metadata(name, "node", vec![("labels", Some(build.labels(whole.items("Labels"))))]),
        spec,
        status,
    );
    let pods = whole.get("Non-terminated Pods").into_iter().flat_map(rows).filter_map(|row| pod(build, name?, &row));
    [node].into_iter().chain(pods).collect()
}

/// The words of each row below the dashes, without the percentages.
fn rows<'a>(table: Section<'_, 'a>) -> impl Iterator<Item = Vec<&'a str>> {
    let body = table.body.iter().skip_while(|line| !line.trim_start().starts_with("---")).skip(1);
    body.map(|line| line.split_whitespace().filter(|word| !word.starts_with('(')).collect())
}

fn pod<'a>(build: Builder<'a>, node: &'a str, row: &[&'a str]) -> Option<Value<'a>> {
    let &[namespace, name, cpu_request, cpu_limit, memory_request, memory_limit, ..] = row else { return None };
    // The table prints 0 for none. Under a limit the 0 is kept, or the limit would be copied over it.
    let request = |request: &'a str, limit: &str| (request != "0" || limit != "0").then_some(request);
    let limit = |limit: &'a str| (limit != "0").then_some(limit);
    let resources =
        build.map([
            (
                "requests",
                Some(build.texts([
                    ("cpu", request(cpu_request, cpu_limit)),
                    ("memory", request(memory_request, memory_limit)),
                ])),
            ),
            ("limits", Some(build.texts([("cpu", limit(cpu_limit)), ("memory", limit(memory_limit))]))),
        ]);
    let container = build
        .map([("name", Some(Value { span: build.span(name), ..build.text("total") })), ("resources", Some(resources))]);
    let spec = build.map([("containers", Some(build.list([container]))), ("nodeName", Some(build.text(node)))]);
    Some(build.object(
        "Pod",
        build.metadata(Some(name), "totals", vec![("namespace", Some(build.text(namespace)))]),
        spec,
        build.map([]),
    ))
}
