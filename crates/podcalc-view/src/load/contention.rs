//! The cgroup tree of a saturated node, with the CPU that each cgroup gets.

use podcalc_core::stages::ids::NodeId;
use podcalc_core::stages::quantity::{CPU, Quantity, say};
use podcalc_core::stages::simulate::contention::{CgroupKind, Contention, CpuCgroup};
use podcalc_yaml::{markup, quoted};

use super::section::MOST_ROWS;
use super::words::with_copies;
use super::{Bar, Knob, Paint, Section, Setting};
use crate::bar::share;
use crate::{Context, Phrase};

const MOST_BARS: usize = 2 * MOST_ROWS;

pub(super) fn contention_section(context: Context<'_>, node: NodeId) -> Section {
    let title = markup!["When ", quoted(context.nodes[node].name()), " is saturated"];
    let contention = Contention::new(context.simulation(), node);
    if contention.cgroups.is_empty() {
        return Section::new(title, "No pod runs on this node.");
    }
    let mut section = Section::new(title, lead(&contention));
    let busy_threads = contention.busy_threads.try_into().unwrap_or(u32::MAX);
    section.knobs.push(Knob { label: "Busy threads each".into(), setting: Setting::BusyThreads, value: busy_threads });
    push_bars(context, &contention.cgroups, 0, contention.capacity, &mut section.bars);
    section.note_left_out(section.bars.len(), MOST_BARS);
    section.bars.truncate(MOST_BARS);
    section
}

fn lead(contention: &Contention<'_>) -> String {
    let capacity = say(CPU, contention.capacity);
    if contention.is_held_below_capacity() {
        let used = say(CPU, contention.used());
        return format!(
            "Limits and threads hold the pods to {used} of its {capacity} CPUs, so weights decide nothing."
        );
    }
    format!("Its {capacity} CPUs are split by weight at each level, and what one cannot use goes to its siblings.")
}

fn push_bars(context: Context<'_>, cgroups: &[CpuCgroup<'_>], depth: u8, capacity: Quantity, bars: &mut Vec<Bar>) {
    for cgroup in cgroups {
        let parts = vec![(paint(cgroup.kind), share(cgroup.cpu_of_all_copies(), capacity))];
        bars.push(Bar { label: label(context, cgroup), depth, parts, marks: Vec::new(), caption: caption(cgroup) });
        // A lone container gets all that its pod does, so it needs no bar.
        if cgroup.children.len() > 1 || matches!(cgroup.kind, CgroupKind::Qos(_)) {
            push_bars(context, &cgroup.children, depth + 1, capacity, bars);
        }
    }
}

fn label(context: Context<'_>, cgroup: &CpuCgroup<'_>) -> Phrase {
    match cgroup.kind {
        CgroupKind::Qos(name) => name.into(),
        CgroupKind::Pod(workload) => {
            let workload = &context.pods()[workload].workload;
            context.phrase([workload.meta.span], with_copies(workload.name(), cgroup.copies))
        }
        CgroupKind::Container(_, container) => context.phrase([container.span], &*container.name),
    }
}

fn paint(kind: CgroupKind<'_>) -> Paint {
    match kind {
        CgroupKind::Qos(_) => Paint::Plain,
        CgroupKind::Pod(_) => Paint::Active,
        CgroupKind::Container(..) => Paint::Waiting,
    }
}

fn caption(cgroup: &CpuCgroup<'_>) -> String {
    let each = if cgroup.copies > 1 { " each" } else { "" };
    let capped = if cgroup.is_capped() { ", capped" } else { "" };
    format!("{}{each}, weight {}{capped}", say(CPU, cgroup.cpu()), cgroup.weight)
}
