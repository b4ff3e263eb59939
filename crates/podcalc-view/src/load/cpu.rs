//! The CPU view: throttling under a limit, and shares on a saturated node.

use podcalc_core::CgroupVersion;
use podcalc_core::stages::ids::WorkloadId;
use podcalc_core::stages::order::Order;
use podcalc_core::stages::simulate::focus::Focus;
use podcalc_core::stages::simulate::throttling::Throttling;

use super::contention::contention_section;
use super::section::MOST_ROWS;
use super::shortlist::Shortlist;
use super::throttling::{throttling_section, throttling_tone};
use super::{Knob, LoadView, Section, Setting};
use crate::{Context, Tone, confirm};

const THROTTLING_MODEL: &str = "Throttling is simulated. The call arrives at the start of a period, its threads share \
    the work evenly, and nothing else runs in the container. Real timings differ a little, because the kernel hands \
    out CPU time in slices of 5 ms.";
const CONTENTION_MODEL: &str = "The CPU shares are simulated. They assume that every container is busy, that system \
    daemons are idle, and that no container has CPUs reserved for itself.";

pub(super) fn cpu_view(context: Context<'_>, focus: Focus) -> LoadView {
    let mut view = LoadView { node: focus.node, ..LoadView::default() };
    add_throttling(context, focus, &mut view);
    if let Some(node) = focus.node {
        view.sections.push(contention_section(context, node));
        view.caveat(CONTENTION_MODEL);
    } else {
        view.sections.push(Section::needing_node(
            "CPU shares on a busy node",
            "how much CPU each pod gets when all pods are busy",
        ));
    }
    let pod = focus.workload.map(|workload| &context.pods()[workload]);
    view.confirm(confirm::cpu_stat(pod, context.options.cgroup == CgroupVersion::V2));
    view.confirm("rate(container_cpu_cfs_throttled_seconds_total[5m])");
    view
}

/// One section for each container that has a CPU quota, with the throttled containers first.
fn add_throttling(context: Context<'_>, focus: Focus, view: &mut LoadView) {
    let mut with_quota = focus.subjects(context.simulation());
    with_quota.retain(|workload| !throttlings(&context, *workload).is_empty());
    let shortlist = Shortlist::new(context, with_quota, &|workload| worst_tone(context, workload));
    view.footer.caveats.extend(shortlist.caveat("with a throttled container"));
    for &workload in &shortlist.shown {
        view.sections.append(&mut sections_of(context, workload));
    }
    view.sections.order_by_key(|section| section.tone < Tone::Caution);

    let Some(first) = view.sections.first_mut() else {
        let lead =
            "No container is throttled, because none has an enforced CPU limit. Add a CPU limit to see its effect.";
        view.sections.push(Section::new("Throttling", lead));
        return;
    };
    let load = context.simulation().load();
    first.knobs.push(Knob::new("CPU time per call", Setting::Work, load));
    first.knobs.push(Knob::new("Threads", Setting::Threads, load));
    view.caveat(THROTTLING_MODEL);
}

fn sections_of(context: Context<'_>, workload: WorkloadId) -> Vec<Section> {
    let mut containers = throttlings(&context, workload);
    containers.order_by_key(|throttling| !throttling.is_throttled());
    let shown = containers.iter().take(MOST_ROWS);
    let mut sections: Vec<_> = shown.map(|throttling| throttling_section(context, workload, throttling)).collect();
    if let Some(last) = sections.last_mut() {
        last.note_left_out(containers.len(), MOST_ROWS);
    }
    sections
}

fn worst_tone(context: Context<'_>, workload: WorkloadId) -> Tone {
    throttlings(&context, workload).iter().map(throttling_tone).max().unwrap_or_default()
}

fn throttlings<'a>(context: &'a Context<'_>, workload: WorkloadId) -> Vec<Throttling<'a>> {
    Throttling::of_containers(context.simulation(), workload, context.node_for_figures(&context.pods()[workload]))
}
