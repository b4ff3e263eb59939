//! The timeline of a step in load, from the HPA's first move until the new pods are ready.

use podcalc_core::stages::quantity::{CPU, MEMORY};
use podcalc_core::stages::simulate::horizontal::Horizontal;
use podcalc_core::stages::simulate::load_step::{
    EXPENDABLE_PODS_PRIORITY_CUTOFF, LoadStep, Moment, NoLoadStep, StepEvent, StepVerdict,
};
use podcalc_core::stages::simulate::node_group::NodeGroup;
use podcalc_core::stages::simulate::replica_room::ReplicaRoom;
use podcalc_yaml::{Markup, count, markup, quoted};

use super::section::{MOST_ROWS, Verdict};
use super::words::amount_of;
use super::{Bar, Knob, Paint, Section, Setting};
use crate::bar::share_of_count;
use crate::{Context, Tone};

const TITLE: &str = "After a step in load";
/// The states of a pod, in the order in which a bar shows them.
const POD_STATES: [(Paint, &str); 3] =
    [(Paint::Active, "ready"), (Paint::Waiting, "starting"), (Paint::Over, "Pending")];

/// `None` if the HPA would not scale under any load.
pub(super) fn load_step_section(
    context: Context<'_>,
    horizontal: &Horizontal<'_>,
    room: ReplicaRoom,
) -> Option<Section> {
    let step = match LoadStep::new(context.simulation(), horizontal, room) {
        Ok(step) => step,
        Err(NoLoadStep::NothingToScale) => return None,
        Err(NoLoadStep::NoNode) => {
            return Some(Section::needing_node(TITLE, "how long new pods wait for the Cluster Autoscaler"));
        }
    };
    let load = context.simulation().load();
    let mut section = Section::judged(TITLE, verdict(&step));
    section.knobs = vec![
        Knob::new("Load rises to", Setting::Step, load),
        Knob::new("Metrics lag", Setting::MetricsDelay, load),
        Knob::new("A node starts in", Setting::NodeDelay, load),
        Knob::new("A pod starts in", Setting::StartDelay, load),
    ];
    section.legend = POD_STATES.map(|(paint, state)| (paint, state.into())).into();
    let scale = step.peak_pods().max(1);
    section.bars = step.moments.iter().take(MOST_ROWS).map(|moment| moment_bar(moment, scale)).collect();
    if step.moments.len() > MOST_ROWS {
        section.note(format!("{} later events are not listed.", step.moments.len() - MOST_ROWS));
    }
    if step.headroom_pods > 0 {
        section.note(node_group_note(step.node_group.as_ref()));
        section.note(headroom_note(&step));
    }
    Some(section)
}

fn verdict(step: &LoadStep) -> Verdict {
    match step.verdict {
        StepVerdict::NoNewPods => Verdict::new(Tone::Plain, "The HPA adds no pod."),
        StepVerdict::AllReady { pods, seconds } => {
            let ready = format!("All {} are ready after {seconds} s", count(pods, "pod"));
            if step.new_nodes == 0 {
                return Verdict::new(Tone::Good, format!("{ready}, on the nodes that are there."));
            }
            Verdict::new(Tone::Caution, format!("{ready}, with {}.", count(step.new_nodes, "new node")))
        }
        StepVerdict::OutOfQuota { wanted, admitted } => {
            Verdict::new(Tone::Bad, format!("The HPA wants {}, and the quota admits {admitted}.", count(wanted, "pod")))
        }
        StepVerdict::StayPending { pods } => {
            Verdict::new(Tone::Bad, format!("{} would stay Pending.", count(pods, "pod")))
        }
        StepVerdict::Unfinished { ready } => {
            let text = format!("After an hour it is still scaling up, with {} ready.", count(ready, "pod"));
            Verdict::new(Tone::Caution, text)
        }
    }
}

/// `scale` is the number of pods that fills the bar.
fn moment_bar(moment: &Moment, scale: u64) -> Bar {
    let mut parts = Vec::new();
    let mut captions = Vec::new();
    for ((paint, state), pods) in POD_STATES.into_iter().zip([moment.ready, moment.starting, moment.pending]) {
        parts.push((paint, share_of_count(pods.into(), scale.into())));
        if pods > 0 {
            captions.push(format!("{pods} {state}"));
        }
    }
    let label = format!("{} s: {}", moment.seconds, event(moment));
    Bar { label: label.into(), parts, caption: captions.join(", "), ..Bar::default() }
}

fn event(moment: &Moment) -> String {
    match moment.event {
        StepEvent::LoadRises => "load rises".into(),
        StepEvent::Scales => format!("HPA wants {}", moment.count),
        StepEvent::NodesOrdered => format!("{} ordered", count(moment.count, "node")),
        StepEvent::NodesReady => format!("{} up", count(moment.count, "node")),
        // This is `PodsReady`. The enum is `non_exhaustive`, so Rust wants a wildcard.
        _ => format!("{} up", count(moment.count, "pod")),
    }
}

fn node_group_note(node_group: Option<&NodeGroup>) -> Markup {
    let Some(group) = node_group else {
        let cutoff = EXPENDABLE_PODS_PRIORITY_CUTOFF;
        return markup!["No node is added: none would take this pod, or its priority is below ", cutoff, "."];
    };
    let replicas = count(group.replicas_per_node, "replica");
    markup!["A new node like ", quoted(&group.template_name), " holds ", replicas, " beside its DaemonSets."]
}

fn headroom_note(step: &LoadStep) -> String {
    let pods = count(step.headroom_pods, "pod");
    let cpu = amount_of(CPU, step.headroom.cpu);
    let memory = amount_of(MEMORY, step.headroom.memory);
    format!("Spare room for {pods}, or {cpu} and {memory}, would have covered the step without a wait.")
}
