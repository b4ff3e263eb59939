//! What an HPA does now, and after a step in load.

use podcalc_core::stages::ids::{Id, WorkloadId};
use podcalc_core::stages::model::{Metric, Target, WorkloadKind};
use podcalc_core::stages::quantity::{Quantity, noun, say};
use podcalc_core::stages::simulate::behavior::window_seconds;
use podcalc_core::stages::simulate::horizontal::{Horizontal, Working};
use podcalc_core::stages::simulate::load_step::{LoadStep, Moment, StepEvent};
use podcalc_yaml::{LARGEST_EXACT, code, count, markup, number, quoted, scalar};

use super::{Bar, Focus, Knob, LoadView, MOST_ROWS, Offer, Paint, Section, Setting, cpu_and_memory};
use crate::{Context, Tone, bar};

impl Context<'_> {
    pub(super) fn autoscalers_view(&self, focus: Focus, view: &mut LoadView) {
        let subjects =
            self.subjects(focus, view, &|_, pod| pod.count.autoscaler.or(pod.count.vertical_autoscaler).is_some());
        for workload in subjects {
            if let Some(found) = self.simulation().horizontal(workload) {
                view.sections.push(self.horizontal_section(workload, &found));
                view.sections.extend(self.load_step_section(workload, &found));
            }
            view.sections.extend(self.vertical_section(workload));
        }
        if view.sections.is_empty() {
            let mut section = Section::new(
                "",
                "Paste a HorizontalPodAutoscaler or a VerticalPodAutoscaler with its workload, to see what it would do.",
            );
            section.offers.push(Offer::Command("kubectl get deployment,hpa,vpa -o yaml".into()));
            section
                .offers
                .extend(self.sample_autoscaler(focus).map(|text| Offer::Append("Add a sample HPA".into(), text)));
            view.sections.push(section);
            return;
        }
        view.assume("These are models of the controllers with their default flags. Load is spread evenly over ready pods, and new nodes copy the planned node or else the first that fits.");
        view.confirm(&["kubectl describe hpa,vpa", "kubectl get events -A --field-selector reason=TriggeredScaleUp"]);
    }

    fn sample_autoscaler(&self, focus: Focus) -> Option<String> {
        let mut pods =
            WorkloadId::enumerate(self.pods()).filter(|(index, _)| focus.workload.is_none_or(|open| open == *index));
        let (_, pod) =
            pods.find(|(_, pod)| matches!(pod.workload.kind, WorkloadKind::Deployment | WorkloadKind::StatefulSet))?;
        let (workload, least) = (&pod.workload, pod.count.desired.max(1));
        let (name, kind) = (scalar(&workload.meta.name, false), &workload.kind_name);
        let namespace: String =
            workload.meta.namespace.iter().map(|it| format!("\n  namespace: {}", scalar(it, false))).collect();
        Some(format!(
            "apiVersion: autoscaling/v2\nkind: HorizontalPodAutoscaler\nmetadata:\n  name: {name}{namespace}\nspec:\n  \
            scaleTargetRef: {{apiVersion: apps/v1, kind: {kind}, name: {name}}}\n  minReplicas: {least}\n  \
            maxReplicas: {}\n  metrics:\n  - type: Resource\n    resource:\n      name: cpu\n      \
            target: {{type: Utilization, averageUtilization: 70}}\n",
            (least * 4).min(i32::MAX as u64)
        ))
    }

    fn horizontal_section(&self, workload: WorkloadId, found: &Horizontal<'_>) -> Section {
        let Horizontal { autoscaler, current, desired, next, .. } = *found;
        let replicas = count(current, "replica");
        let is_broken = found.metrics.iter().any(|(_, working)| working.is_err());
        let (lead, tone) = match desired.zip(next) {
            _ if current == 0 => ("An HPA leaves a workload with no replicas alone.".into(), Tone::Plain),
            None if is_broken => ("It cannot work out its metric, so it does not scale.".into(), Tone::Bad),
            None if found.metrics.is_empty() => {
                ("It has no CPU or memory metric, and podcalc models no other.".into(), Tone::Plain)
            }
            None => {
                (format!("There are {replicas}. Move a slider, or paste usage, to see what it wants."), Tone::Plain)
            }
            Some((desired, _)) if desired == current => (format!("It stays at {replicas}."), Tone::Good),
            Some((desired, next)) => {
                let step = if next == desired { String::new() } else { format!(" One step takes it to {next}.") };
                let wait = Some(window_seconds(autoscaler, desired > current)).filter(|seconds| *seconds > 0);
                let wait = wait.map(|seconds| format!(", once that has held for {seconds} s")).unwrap_or_default();
                (format!("It goes from {current} to {}{wait}.{step}", count(desired, "replica")), Tone::Caution)
            }
        };
        let mut section =
            Section { tone, ..Section::new(markup!["HPA of ", quoted(&self.pods()[workload].workload.name())], lead) };
        for (metric, working) in &found.metrics {
            match working {
                Ok(working) => {
                    let knobs = self.usage_knobs(workload, &metric.resource);
                    section
                        .knobs
                        .extend(knobs.into_iter().filter(|knob| !section.knobs.contains(knob)).collect::<Vec<_>>());
                    self.metric_notes(metric, working, &mut section);
                }
                Err(faults) => section.notes.extend(faults.iter().map(|fault| {
                    self.phrase([fault.span], markup!["The metric fails: ", quoted(&fault.message), "."])
                })),
            }
        }
        let most = u64::from(autoscaler.max_replicas.value);
        for (holder, holds) in [("The quota holds", found.quota_holds), ("The nodes hold", found.nodes_hold)] {
            let text = holds.map(|holds| {
                if holds >= most {
                    markup![holder, " all ", most, " of ", code("maxReplicas"), "."]
                } else {
                    markup![holder, " only ", holds, " of the ", most, " in ", code("maxReplicas"), "."]
                }
            });
            section.notes.extend(text.map(|text| self.phrase([autoscaler.max_replicas.span], text)));
        }
        section
    }

    fn metric_notes(&self, metric: &Metric, working: &Working, section: &mut Section) {
        let (resource, calculator) = (&*metric.resource, working.calculator);
        let said = |amount| say(resource, amount);
        let whose = metric.container.as_ref().map_or("a pod".into(), |name| quoted(name));
        let target = match (metric.target, working.request) {
            (Some(Target::Utilization(percent)), Some(request)) => {
                markup![percent, "% of the ", said(request), " that ", whose, " requests"]
            }
            _ => markup![said(Quantity::from_milli(calculator.at_target())), " for ", whose],
        };
        let text = markup!["The ", noun(resource), " target is ", target, ". ", thresholds(resource, working)];
        section.notes.push(self.phrase([metric.span], text));
        let Some((reading, proposal)) = working.reading else { return };
        let (level, ratio) = calculator.level(reading.usage, reading.ready);
        let level =
            if working.request.is_some() { format!("{}%", number(level)) } else { said(Quantity::from_milli(level)) };
        let proposal = number(proposal.into());
        let outcome = match reading.missing {
            _ if calculator.is_within(ratio) => "which is within tolerance".into(),
            0 => format!("so {} × that, rounded up, is {proposal}", count(reading.ready, "pod")),
            missing => format!("and with {} unread it asks for {proposal}", count(missing, "pod")),
        };
        section.note(format!("Usage is {level}: {} times the target, {outcome}.", two_decimals(ratio)));
    }

    fn load_step_section(&self, workload: WorkloadId, found: &Horizontal<'_>) -> Option<Section> {
        const TITLE: &str = "After a step in load";
        found.metrics.iter().find(|(_, working)| working.is_ok() && found.current > 0)?;
        let Some(step) = self.simulation().load_step(workload, found) else {
            return Some(Section::needing_node(TITLE, "how long new pods wait for the Cluster Autoscaler"));
        };
        let (load, last) = (self.simulation().load(), step.moments.last()?);
        let (lead, tone) = match (last.event, last.pending, step.new_nodes) {
            (StepEvent::LoadRises, ..) => ("The HPA adds no pod.".into(), Tone::Plain),
            (_, 0, 0) => (
                format!(
                    "All {} are ready after {} s, on the nodes that are there.",
                    count(last.ready, "pod"),
                    last.seconds
                ),
                Tone::Good,
            ),
            (_, 0, nodes) => (
                format!(
                    "All {} are ready after {} s, with {}.",
                    count(last.ready, "pod"),
                    last.seconds,
                    count(nodes, "new node")
                ),
                Tone::Caution,
            ),
            (_, pending, _) => (format!("{} would stay Pending.", count(pending, "pod")), Tone::Bad),
        };
        let most = step.moments.iter().map(|at| at.ready + at.starting + at.pending).max().unwrap_or(0).max(1);
        let mut section = Section {
            tone,
            knobs: vec![
                Knob::new("Load rises to", Setting::Step, load),
                Knob::new("Metrics lag", Setting::MetricsDelay, load),
                Knob::new("A node starts in", Setting::NodeDelay, load),
                Knob::new("A pod starts in", Setting::StartDelay, load),
            ],
            legend: vec![
                (Paint::Active, "ready".into()),
                (Paint::Waiting, "starting".into()),
                (Paint::Over, "Pending".into()),
            ],
            bars: step.moments.iter().take(MOST_ROWS).map(|moment| moment_bar(moment, most)).collect(),
            ..Section::new(TITLE, lead)
        };
        step_notes(&step, &mut section);
        Some(section)
    }
}

fn thresholds(resource: &str, working: &Working) -> String {
    let Some(down_below) = working.down_below else {
        return "No real usage comes near it, so it only ever scales down.".into();
    };
    let down_below = say(resource, down_below);
    match working.up_from.map(|up_from| say(resource, up_from)) {
        Some(up_from) => format!("With its tolerance, it scales up from {up_from} each, and down below {down_below}."),
        None => format!("With its tolerance, no real usage makes it scale up. It scales down below {down_below}."),
    }
}

fn two_decimals(ratio: f64) -> String {
    let hundredths = (ratio * 100.0).round() as i128;
    if hundredths > LARGEST_EXACT {
        return number(hundredths / 100);
    }
    format!("{}.{:02}", hundredths / 100, hundredths % 100)
}

fn moment_bar(moment: &Moment, most: u64) -> Bar {
    let event = match moment.event {
        StepEvent::LoadRises => "load rises".into(),
        StepEvent::Scales => format!("HPA wants {}", moment.count),
        StepEvent::NodesOrdered => format!("{} ordered", count(moment.count, "node")),
        StepEvent::NodesReady => format!("{} up", count(moment.count, "node")),
        // The enum is public API, so Rust wants an arm for later events.
        _ => format!("{} up", count(moment.count, "pod")),
    };
    let pods = [
        (Paint::Active, moment.ready, "ready"),
        (Paint::Waiting, moment.starting, "starting"),
        (Paint::Over, moment.pending, "Pending"),
    ];
    let said: Vec<_> =
        pods.iter().filter(|(_, pods, _)| *pods > 0).map(|(_, pods, state)| format!("{pods} {state}")).collect();
    Bar {
        label: format!("{} s: {event}", moment.seconds).into(),
        parts: pods.map(|(paint, pods, _)| (paint, bar::share_of_count(pods.into(), most.into()))).into(),
        caption: said.join(", "),
        ..Bar::default()
    }
}

fn step_notes(step: &LoadStep, section: &mut Section) {
    if step.moments.len() > MOST_ROWS {
        section.note(format!("{} later events are not listed.", step.moments.len() - MOST_ROWS));
    }
    if step.headroom_pods == 0 {
        return;
    }
    section.note(match &step.template {
        Some((name, each)) => {
            markup!["A new node like ", quoted(name), " holds ", count(*each, "replica"), " beside its DaemonSets."]
        }
        None => "No node is added: none would take this pod, or its priority is below -10.".into(),
    });
    section.note(format!(
        "Spare room for {}, or {}, would have covered the step without a wait.",
        count(step.headroom_pods, "pod"),
        cpu_and_memory(step.headroom)
    ));
}
