//! The timeline of a step in load, from the HPA's first move until the new pods are ready.

use podcalc_core::facts;
use podcalc_core::stages::quantity::{CPU, MEMORY, say_with_noun};
use podcalc_core::stages::simulate::horizontal::Horizontal;
use podcalc_core::stages::simulate::load_step::{
    EXPENDABLE_PODS_PRIORITY_CUTOFF, LoadStep, Moment, NoLoadStep, StepEvent, StepVerdict,
};
use podcalc_core::stages::simulate::node_group::NodeGroup;
use podcalc_core::stages::simulate::replica_room::ReplicaRoom;
use podcalc_yaml::{Markup, count, markup, quoted};

use super::replica_chart::{POD_STATES, pods_by_state, replica_chart};
use super::section::Verdict;
use super::{Knob, Picture, Section, Setting};
use crate::{Context, Tone};

const TITLE: &str = "After a sudden rise in load";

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
    context.qualify(&mut section, facts::Verdict::Room);
    section.knobs = vec![
        Knob::new("Load rises to", Setting::Step, load),
        Knob::new("Metrics arrive after", Setting::MetricsDelay, load),
        Knob::new("A node starts in", Setting::NodeDelay, load),
        Knob::new("A pod starts in", Setting::StartDelay, load),
    ];
    section.legend = POD_STATES.map(|(paint, state)| (paint, state.into())).into();
    section.picture = Some(Picture::Chart(replica_chart(&step)));
    section.tabulate(&["Event", "Ready", "Starting", "Pending"], &mut step.moments.iter().map(moment_row));
    if step.headroom_pods > 0 {
        section.note(node_group_note(step.node_group.as_ref()));
        section.note(headroom_note(&step));
    }
    Some(section)
}

fn verdict(step: &LoadStep) -> Verdict {
    match step.verdict {
        StepVerdict::NoNewPods => Verdict::new(Tone::Plain, "The HPA adds no pods for this load."),
        StepVerdict::AllReady { pods, seconds } => {
            let ready = format!("All {} are ready after {seconds} s", count(pods, "pod"));
            if step.new_nodes == 0 {
                return Verdict::new(Tone::Good, format!("{ready}. The existing nodes have room for them."));
            }
            Verdict::new(
                Tone::Caution,
                format!("{ready}. Some have to wait for {}.", count(step.new_nodes, "new node")),
            )
        }
        StepVerdict::OutOfQuota { wanted, admitted } => Verdict::new(
            Tone::Bad,
            format!("The HPA wants {}, but the quota allows only {admitted}.", count(wanted, "pod")),
        ),
        StepVerdict::StayPending { pods } => Verdict::new(
            Tone::Bad,
            format!("{} would stay Pending, because no node has room and none is added.", count(pods, "pod")),
        ),
        StepVerdict::Unfinished { ready } => {
            let text = format!("After an hour, the workload is still scaling up, with {} ready.", count(ready, "pod"));
            Verdict::new(Tone::Caution, text)
        }
    }
}

fn moment_row(moment: &Moment) -> Vec<String> {
    let mut row = vec![format!("{} s: {}", moment.seconds, event(moment))];
    row.extend(pods_by_state(moment).map(|pods| pods.to_string()));
    row
}

fn event(moment: &Moment) -> String {
    match moment.event {
        StepEvent::LoadRises => "the load rises".into(),
        StepEvent::Scales => format!("the HPA scales to {}", count(moment.count, "replica")),
        StepEvent::NodesOrdered => format!("the Cluster Autoscaler asks for {}", count(moment.count, "node")),
        StepEvent::NodesReady => format!("{} ready", count(moment.count, "new node")),
        // This is `PodsReady`. The enum is `non_exhaustive`, so Rust wants a wildcard.
        _ => format!("{} ready", count(moment.count, "new pod")),
    }
}

fn node_group_note(node_group: Option<&NodeGroup>) -> Markup {
    let Some(group) = node_group else {
        let cutoff = EXPENDABLE_PODS_PRIORITY_CUTOFF;
        return markup![
            "The Cluster Autoscaler adds no node. Either the pod would not fit a new node, or its priority is below ",
            cutoff,
            "."
        ];
    };
    let replicas = count(group.replicas_per_node, "replica");
    markup!["A new node like ", quoted(&group.template_name), " has room for ", replicas, ", after its DaemonSet pods."]
}

fn headroom_note(step: &LoadStep) -> String {
    let pods = count(step.headroom_pods, "pod");
    let cpu = say_with_noun(CPU, step.headroom.cpu);
    let memory = say_with_noun(MEMORY, step.headroom.memory);
    format!("To avoid waiting for nodes, keep spare room for {pods}: {cpu} and {memory}.")
}
