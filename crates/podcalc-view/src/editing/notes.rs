//! What the fields on some lines come to: a few words for the end of the line, and sentences for a tooltip.

use std::ops::Range;

use podcalc_core::Analysis;
use podcalc_core::facts::WorkloadStatus;
use podcalc_core::stages::admission::Pod;
use podcalc_core::stages::cgroup::{self, File, Host};
use podcalc_core::stages::ids::{Id, WorkloadId};
use podcalc_core::stages::model::{Container, Origin, Requirements, ResourceList, Role, Side, WorkloadKind};
use podcalc_core::stages::node::Node;
use podcalc_core::stages::quantity::{self, CPU, MEMORY, say};
use podcalc_yaml::{FileRange, Markup, Span, code, markup};
use serde::Serialize;

use crate::files::{line_in, line_number};
use crate::row::status_words;
use crate::{Context, qos};

/// A minified dump is one line with thousands of fields.
const MOST_NOTES: usize = 400;

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Note {
    pub line: u32,
    /// Where the value starts, or the key if the note is about a whole block.
    pub column: u32,
    /// Empty if there is nothing to add to what the line says.
    pub hint: String,
    pub details: Vec<Markup>,
}

/// `lines` are in rising order. No figure is worked out for any other line.
pub fn notes(analysis: &Analysis, lines: &[u32]) -> Vec<Note> {
    let context = Context::new(analysis);
    let Some(offsets) = offsets_of(context, lines) else { return Vec::new() };
    let mut notes = Notes { context, lines, offsets, found: Vec::new() };
    for (workload, pod) in WorkloadId::enumerate(context.listed_pods()) {
        if notes.is_in_another_file(pod) {
            continue;
        }
        notes.on_workload(workload, pod);
        notes.on_overhead(pod);
        if let Some(block) = &pod.spec.resources {
            notes.on_amounts(pod, None, block);
        }
        for container in pod.spec.containers.iter().filter(|container| container.injected_by.is_none()) {
            notes.on_sidecar(container);
            notes.on_defaults(container);
            notes.on_amounts(pod, Some(container), &container.resources);
        }
    }
    for node in &context.nodes {
        notes.on_node(node);
    }
    notes.found
}

/// From the first of the lines to the last. `None` if the text has none of them.
fn offsets_of(context: Context<'_>, lines: &[u32]) -> Option<Range<FileRange>> {
    let on_line = |line: &u32| context.map.offsets_on_line((line / line_in(1, 0)) as usize, line_number(*line));
    Some(lines.iter().find_map(on_line)?.start..lines.iter().rev().find_map(on_line)?.end)
}

struct Notes<'a> {
    context: Context<'a>,
    lines: &'a [u32],
    /// It rules out most spans without a search for their line.
    offsets: Range<FileRange>,
    found: Vec<Note>,
}

impl Notes<'_> {
    /// All that is said of a live Pod or ReplicaSet stands in its own text. A manifest can get parts from anywhere.
    fn is_in_another_file(&self, pod: &Pod) -> bool {
        let files = self.offsets.start.file_index()..=self.offsets.end.file_index();
        pod.glance.is_live
            && matches!(pod.glance.kind, WorkloadKind::Pod | WorkloadKind::ReplicaSet)
            && self.context.map.offset(pod.workload.meta.span).is_some_and(|own| !files.contains(&own.file_index()))
    }

    /// An empty note, if `span` is on one of the lines.
    fn start(&self, span: Span) -> Option<Note> {
        let offset = self.context.map.offset(span)?;
        if self.found.len() >= MOST_NOTES || !self.offsets.contains(&offset) {
            return None;
        }
        let at = self.context.map.position(span)?;
        let line = line_in(at.file, at.line);
        self.lines.binary_search(&line).ok()?;
        Some(Note { line, column: at.column, hint: String::new(), details: Vec::new() })
    }

    /// An alias brings one line to many containers, and mostly means the same in each.
    fn add(&mut self, note: Note) {
        let is_repeat = |other: &Note| (other.line, other.column, &other.hint) == (note.line, note.column, &note.hint);
        if !self.found.iter().any(is_repeat) {
            self.found.push(note);
        }
    }

    fn on_workload(&mut self, workload: WorkloadId, pod: &Pod) {
        let Some(mut note) = self.start(pod.workload.meta.span) else { return };
        // Warnings have marks of their own, and would stand in for the fit.
        let (status, _) = status_words(WorkloadStatus::of(&self.context, workload, 0));
        note.hint = format!("{} · {status}", pod.qos);
        let (cpu, memory) = (say(CPU, pod.requests.amount(CPU)), say(MEMORY, pod.requests.amount(MEMORY)));
        note.details.push(markup!["One pod requests ", cpu, " of CPU and ", memory, " of memory."]);
        note.details.push(markup!["Its QoS class is ", pod.qos, ". ", qos::consequence(pod.qos)]);
        self.add(note);
    }

    fn on_overhead(&mut self, pod: &Pod) {
        let Some(class) = pod.spec.runtime_class_name.as_ref().filter(|_| !pod.spec.overhead.is_empty()) else {
            return;
        };
        let Some(mut note) = self.start(class.span) else { return };
        let amounts = amounts_in_words(&pod.spec.overhead, None);
        note.hint = format!("adds {amounts}");
        note.details.push(markup!["This RuntimeClass adds its overhead to each pod's request: ", amounts, "."]);
        self.add(note);
    }

    fn on_sidecar(&mut self, container: &Container) {
        let Some(policy) = container.restart_policy.as_ref().filter(|_| container.role == Role::Sidecar) else {
            return;
        };
        let Some(mut note) = self.start(policy.span) else { return };
        note.hint = "sidecar".into();
        let effect = " is a sidecar. It runs for as long as the pod does, so its requests add to the app's.";
        note.details.push(markup![code(&container.name), effect]);
        self.add(note);
    }

    fn on_defaults(&mut self, container: &Container) {
        let Some(mut note) = self.start(container.resources.span) else { return };
        let mut added = Vec::new();
        for side in Side::BOTH {
            let amounts = amounts_in_words(container.resources.side(side), Some(Origin::LimitRange));
            if !amounts.is_empty() {
                added.push(format!("{} {amounts}", side.key()));
            }
        }
        if added.is_empty() {
            return;
        }
        note.hint = format!("LimitRange adds {}", added.join("; "));
        note.details.push(markup![
            "A LimitRange adds what ",
            code(&container.name),
            " leaves out: ",
            added.join("; "),
            "."
        ]);
        self.add(note);
    }

    /// Without a `container`, the block is the pod's own.
    fn on_amounts(&mut self, pod: &Pod, container: Option<&Container>, block: &Requirements) {
        for side in Side::BOTH {
            for (resource, amount) in block.side(side).iter().filter(|(_, amount)| amount.origin == Origin::Manifest) {
                let Some(mut note) = self.start(amount.span) else { continue };
                let holder = container.map_or("the pod".into(), |container| code(&container.name));
                let (noun, exact) = (quantity::noun(resource), quantity::exact(resource, amount.quantity));
                note.details.push(markup!["The ", noun, " ", side.noun(), " of ", holder, " is ", exact, "."]);
                if block.requests.get(resource).is_some_and(|request| request.origin == Origin::Limit) {
                    note.details.push("No request is written, so Kubernetes copies this limit to the request.".into());
                }
                let host = self.context.host(self.context.node_for_figures(pod), true);
                if let Some(file) = file_set_by(&host, pod, container, side, resource) {
                    describe_file(&mut note, file);
                }
                self.add(note);
            }
        }
    }

    fn on_node(&mut self, node: &Node) {
        for (name, resource) in node.resources.iter() {
            let Some(mut note) = resource.capacity_span.and_then(|span| self.start(span)) else { continue };
            let allocatable = say(name, resource.allocatable);
            if resource.allocatable_span.is_none() && resource.allocatable != resource.capacity {
                note.hint = format!("{allocatable} allocatable");
            }
            let capacity = say(name, resource.capacity);
            note.details.push(markup!["Pods can request ", allocatable, " of this node's ", capacity, "."]);
            self.add(note);
        }
    }
}

/// Such as `cpu 250m, memory 128 MiB`. With an `origin`, only the amounts that have it.
fn amounts_in_words(list: &ResourceList, origin: Option<Origin>) -> String {
    let mut parts = Vec::new();
    for (resource, amount) in list.iter() {
        if origin.is_none_or(|origin| origin == amount.origin) {
            parts.push(format!("{resource} {}", say(resource, amount.quantity)));
        }
    }
    parts.join(", ")
}

/// The kernel's setting that an amount decides, on either cgroup version.
fn file_set_by(host: &Host<'_>, pod: &Pod, container: Option<&Container>, side: Side, resource: &str) -> Option<File> {
    let names = match (side, resource) {
        (Side::Requests, CPU) => ["cpu.weight", "cpu.shares"],
        (Side::Limits, CPU) => ["cpu.max", "cpu.cfs_quota_us"],
        (Side::Limits, MEMORY) => ["memory.max", "memory.limit_in_bytes"],
        (Side::Requests, MEMORY) => return Some(cgroup::oom_score_adj_file(host, pod, container?)),
        _ => return None,
    };
    let files = match container {
        Some(container) => cgroup::container(host, pod, container),
        None => cgroup::pod(host, pod).files,
    };
    files.into_iter().find(|file| names.contains(&&*file.name))
}

fn describe_file(note: &mut Note, file: File) {
    let Some(value) = file.text() else {
        note.details.push(markup![code(&file.name), ": ", file.working.meaning]);
        return;
    };
    note.hint = format!("{} {value}", file.name);
    note.details.push(markup![code(&note.hint), ": ", file.working.meaning]);
}
