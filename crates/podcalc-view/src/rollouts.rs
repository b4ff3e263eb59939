//! Each rollout, step by step.

use std::cmp::Reverse;

use podcalc_core::facts::Verdict;
use podcalc_core::stages::admission::Pod;
use podcalc_core::stages::ids::{Id, WorkloadId};
use podcalc_core::stages::order::Order;
use podcalc_core::stages::rollout::{Occasion, Pace, Rollout, Step};
use podcalc_yaml::{Markup, count, markup, quoted};

use crate::bar::share_of_count;
use crate::{Bar, Context, FixRequest, Footer, LoadView, Offer, Paint, Section, Tone};

const MOST_DRAWN: usize = 8;
/// The rules whose hint says what would free a rollout.
const ROLLOUT_RULES: [&str; 2] = ["rollout-stalls", "rollout-crawls"];

/// With an open workload that rolls, only its rollout. Otherwise the worst of all.
pub(crate) fn rollouts(context: Context<'_>, open: Option<WorkloadId>) -> LoadView {
    let open = open.filter(|open| open.index() < context.pods().len()).map(|open| context.top_controller(open));
    let mut all = Vec::new();
    for workload in WorkloadId::all(context.listed_pods().len()) {
        all.extend(context.rollout(workload).map(|rollout| (workload, rollout)));
    }
    if all.iter().any(|(workload, _)| Some(*workload) == open) {
        all.retain(|(workload, _)| Some(*workload) == open);
    }
    if all.is_empty() {
        return LoadView { sections: vec![without_rollouts()], ..LoadView::default() };
    }
    all.order_by_key(|(_, rollout)| (rollout.occasion == Occasion::Next, Reverse(rollout.pace)));

    let mut sections = Vec::new();
    for (workload, rollout) in all.iter().take(MOST_DRAWN) {
        sections.push(section(context, *workload, rollout));
    }
    if let Some(rest) = all.get(MOST_DRAWN..).filter(|rest| !rest.is_empty()) {
        let failing = rest.iter().filter(|(_, rollout)| !rollout.completes()).count();
        let lead = format!("Not shown: {}, of which {failing} would not complete.", count(rest.len(), "more rollout"));
        sections.push(Section { title: "Other rollouts".into(), lead: lead.into(), ..Section::default() });
    }
    let has_steps = all.iter().take(MOST_DRAWN).any(|(_, rollout)| !rollout.steps.is_empty());
    LoadView { sections, node: None, footer: footer(context, has_steps) }
}

fn without_rollouts() -> Section {
    let lead = "Paste a Deployment, a StatefulSet or a DaemonSet to see how its pods are replaced. To try a change, \
        paste the live objects too.";
    let command = "kubectl get nodes,deployments,statefulsets,daemonsets,pods,resourcequotas -A -o yaml";
    Section {
        title: "Rollouts".into(),
        lead: lead.into(),
        offers: vec![Offer::Command(command.into())],
        ..Section::default()
    }
}

fn section(context: Context<'_>, workload: WorkloadId, rollout: &Rollout) -> Section {
    let pod = &context.pods()[workload];
    let name = quoted(&context.inventory.unambiguous_name(&pod.workload));
    let title = match rollout.occasion {
        Occasion::Next => markup!["The next rollout of ", name],
        Occasion::Update => markup!["The update of ", name],
        Occasion::InProgress => markup!["The current rollout of ", name],
    };
    let is_unchecked = context.has_unchecked_placement(pod);
    let mut section = Section {
        title,
        lead: context.phrase([pod.workload.meta.span], verdict(rollout, pod, is_unchecked)),
        tone: tone(rollout, is_unchecked),
        ..Section::default()
    };
    let of_pod = Verdict::Rollout(pod);
    let gap = match rollout.pace {
        Pace::Stalls if rollout.occasion == Occasion::InProgress => None,
        Pace::Stalls => context.unknowns.hope(of_pod),
        _ => context.unknowns.doubt(of_pod),
    };
    if let Some(gap) = gap {
        section.tone = Tone::Caution;
        section.lead.text.push(context.about_gap(gap, " That is not certain.").text);
    }
    draw_steps(&mut section, rollout, pod.count.desired);

    let mut findings = context.analysis.findings().iter().enumerate();
    let finding = findings.find(|(_, it)| it.workload == Some(workload) && ROLLOUT_RULES.contains(&it.rule.name));
    if let Some((number, finding)) = finding {
        section.notes.extend(finding.hint.clone().map(Into::into));
        let fix = finding.usable_fix(&context.map);
        section.offers.extend(fix.map(|fix| Offer::Fix(fix.title.clone(), FixRequest::Finding(number))));
    }
    section
}

fn verdict(rollout: &Rollout, pod: &Pod, is_unchecked: bool) -> Markup {
    let desired = pod.count.desired;
    let last = rollout.last_step();
    let mut verdict = match rollout.pace {
        Pace::Proceeds => Markup::from("The rollout completes."),
        Pace::Crawls => {
            "The rollout completes, but slowly, because new pods have to wait until old pods are removed.".into()
        }
        Pace::Unknown => markup!["podcalc cannot tell whether the rollout completes: ", rollout.cause(), "."],
        Pace::Stalls if rollout.steps.is_empty() => markup!["The rollout cannot complete: ", rollout.cause(), "."],
        Pace::Stalls => {
            let updated = markup![last.new_running, " of ", count(desired, "pod"), " updated: ", rollout.cause(), "."];
            match rollout.occasion {
                Occasion::InProgress => markup!["The rollout is stuck with ", updated],
                _ => markup!["The rollout stalls at step ", last.number.max(1), ", with ", updated],
            }
        }
    };
    if rollout.completes() && !rollout.are_nodes_checked {
        verdict.push(" podcalc did not check whether the nodes have room for the new pods.");
    } else if rollout.completes() && is_unchecked {
        verdict.push(" Scheduling rules that podcalc cannot check could still block it. Node fit lists them.");
    }
    if let kept @ 1.. = rollout.kept_by_partition(pod) {
        verdict.push(markup![" Because of the partition setting, ", count(kept, "pod"), " will keep the old version."]);
    }
    verdict
}

fn tone(rollout: &Rollout, is_unchecked: bool) -> Tone {
    match rollout.pace {
        Pace::Proceeds if rollout.are_nodes_checked && !is_unchecked => Tone::Good,
        Pace::Proceeds => Tone::Plain,
        Pace::Crawls | Pace::Unknown => Tone::Caution,
        Pace::Stalls => Tone::Bad,
    }
}

/// A step's pods by their state, in the order in which they are drawn.
fn parts(step: &Step) -> [(Paint, u64, &'static str); 4] {
    [
        (Paint::Plain, step.old, "old"),
        (Paint::Active, step.new_running, "new"),
        (Paint::Waiting, step.new_pending, "Pending"),
        (Paint::Over, step.new_refused, "refused"),
    ]
}

fn draw_steps(section: &mut Section, rollout: &Rollout, desired: u64) {
    let pods_at = |step: &Step| parts(step).iter().map(|(_, pods, _)| pods).sum();
    let scale = rollout.steps.iter().map(pods_at).fold(desired, u64::max);
    let share = |pods: u64| share_of_count(pods.into(), scale.into());
    for step in &rollout.steps {
        let label = match (rollout.occasion, step.number) {
            (Occasion::InProgress, _) => "Now".into(),
            (_, 0) => "Before".into(),
            (_, number) => format!("Step {number}"),
        };
        let mut bar = Bar { label: label.into(), marks: vec![share(desired)], ..Bar::default() };
        let mut words = Vec::new();
        for (paint, pods, state) in parts(step).into_iter().filter(|(_, pods, _)| *pods > 0) {
            bar.parts.push((paint, share(pods)));
            words.push(format!("{pods} {state}"));
            if section.legend.iter().all(|(known, _)| *known != paint) {
                section.legend.push((paint, format!("{state} pods")));
            }
        }
        bar.caption = if words.is_empty() { "no pods".into() } else { words.join(", ") };
        section.bars.push(bar);
    }
    if rollout.last_step().number >= rollout.steps.len() as u64 && !rollout.steps.is_empty() {
        section.notes.push("The rollout has too many steps to show them all.".into());
    }
}

fn footer(context: Context<'_>, has_steps: bool) -> Footer {
    let mut caveats = Vec::new();
    if has_steps {
        let assumption = "The simulation assumes that a new pod is ready as soon as it has a node, and that an old pod \
            stops at once. A real pod keeps its place on the node and its quota while it shuts down.";
        caveats.extend(["The line across the bars marks the desired number of pods.".into(), assumption.into()]);
    }
    if context.updates.len() > 1 {
        caveats.push("The updates are simulated one after another. If you apply them together, they compete for nodes and quota.".into());
    }
    Footer { caveats, confirm: vec!["kubectl get deployments,replicasets,statefulsets,daemonsets -A".into()] }
}
