//! The cgroup tree of a saturated node, with the CPU that each cgroup gets.

use podcalc_core::CgroupVersion;
use podcalc_core::stages::ids::NodeId;
use podcalc_core::stages::quantity::{CPU, Quantity, say, say_with_noun};
use podcalc_core::stages::simulate::contention::{CgroupKind, Contention, CpuCgroup};
use podcalc_yaml::{markup, quoted};

use super::section::MOST_ROWS;
use super::words::{container_paint, with_copies};
use super::{Bar, Knob, Paint, Picture, Section, Setting};
use crate::bar::{percent, share};
use crate::cgroup_shares::weight_name;
use crate::{Context, Phrase};

const MOST_BARS: usize = 2 * MOST_ROWS;

pub(super) fn contention_section(context: Context<'_>, node: NodeId) -> Section {
    let title = markup!["CPU shares when every pod on ", quoted(context.nodes[node].name()), " is busy"];
    let contention = Contention::new(context.simulation(), node);
    if contention.cgroups.is_empty() {
        return Section::new(title, "No pod runs on this node.");
    }
    let mut section = Section::new(title, lead(&contention));
    let busy_threads = contention.busy_threads.try_into().unwrap_or(u32::MAX);
    section.knobs.push(Knob {
        label: "Threads per container".into(),
        setting: Setting::BusyThreads,
        value: busy_threads,
    });
    section.picture = Some(Picture::Boxes);
    push_bars(context, &contention.cgroups, 0, contention.capacity, &mut section.bars);
    section.note_left_out(section.bars.len(), MOST_BARS);
    section.bars.truncate(MOST_BARS);
    section
}

fn lead(contention: &Contention<'_>) -> String {
    let capacity = say_with_noun(CPU, contention.capacity);
    if contention.is_held_below_capacity() {
        let used = say_with_noun(CPU, contention.used());
        return format!(
            "The node has {capacity}, and the pods' limits and threads let them use only {used}. They do not compete, \
            so their weights make no difference."
        );
    }
    format!(
        "The kernel divides the node's {capacity} by weight, first between the outer boxes and then inside each. \
        CPU time that one cannot use goes to its neighbours."
    )
}

fn push_bars(context: Context<'_>, cgroups: &[CpuCgroup<'_>], depth: u8, capacity: Quantity, bars: &mut Vec<Bar>) {
    for cgroup in cgroups {
        let of_node = share(cgroup.cpu_of_all_copies(), capacity);
        let parts = vec![(paint(context, cgroup.kind), of_node)];
        let caption = caption(context, cgroup, of_node);
        bars.push(Bar { label: label(context, cgroup), depth, parts, marks: Vec::new(), caption });
        // A lone container gets all that its pod does, so it needs no box.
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

fn paint(context: Context<'_>, kind: CgroupKind<'_>) -> Paint {
    match kind {
        CgroupKind::Qos(_) => Paint::Plain,
        CgroupKind::Pod(_) => Paint::Active,
        CgroupKind::Container(workload, container) => container_paint(context, workload, container),
    }
}

fn caption(context: Context<'_>, cgroup: &CpuCgroup<'_>, of_node: f64) -> String {
    let (each, together) = if cgroup.copies > 1 { (" each", " together") } else { ("", "") };
    let (cpu, of_node) = (say(CPU, cgroup.cpu()), percent(of_node));
    let weight = weight_name(context.options.cgroup == CgroupVersion::V2);
    let capped = if cgroup.is_capped() { ", cannot use more" } else { "" };
    format!("{cpu} CPU{each} ({of_node}{together}), {weight} {}{capped}", cgroup.weight)
}
