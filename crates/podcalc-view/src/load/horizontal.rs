//! What an HPA does now, with the working of each metric.

use podcalc_core::stages::model::{Metric, Target};
use podcalc_core::stages::quantity::{noun, say};
use podcalc_core::stages::simulate::horizontal::{
    CurrentUsage, Decision, Horizontal, HorizontalVerdict, MetricStatus, ResourceMetric,
};
use podcalc_core::stages::simulate::replica_calculator::Level;
use podcalc_core::stages::simulate::replica_room::{ReplicaRoom, Room};
use podcalc_yaml::{LARGEST_EXACT, Markup, code, count, markup, number, quoted};

use super::Section;
use super::knob::usage_knobs;
use super::section::Verdict;
use crate::{Context, Tone};

pub(super) fn horizontal_section(context: Context<'_>, horizontal: &Horizontal<'_>, room: ReplicaRoom) -> Section {
    let name = context.inventory.unambiguous_name(&context.pods()[horizontal.workload].workload);
    let mut section = Section::judged(markup!["HPA of ", quoted(&name)], horizontal_verdict(horizontal));
    for metric in &horizontal.metrics {
        add_metric(context, horizontal, metric, &mut section);
    }
    let max_replicas = &horizontal.autoscaler.max_replicas;
    for (subject, room) in [("The quota has room for", room.in_quota), ("The nodes have room for", room.on_nodes)] {
        if let Some(room) = room {
            section.notes.push(context.phrase([max_replicas.span], room_note(subject, room, max_replicas.value)));
        }
    }
    section
}

pub(super) fn horizontal_verdict(horizontal: &Horizontal<'_>) -> Verdict {
    let replicas = count(horizontal.current_replicas, "replica");
    match horizontal.verdict() {
        HorizontalVerdict::ScaledToZero if horizontal.autoscaler.kind == "ScaledObject" => Verdict::new(
            Tone::Plain,
            "The workload has no replicas until one of its KEDA triggers is active. podcalc cannot see the triggers.",
        ),
        HorizontalVerdict::OutOfRange { bound } => {
            let side =
                if bound < horizontal.current_replicas { "above the HPA's maximum" } else { "below the HPA's minimum" };
            let text = format!(
                "The workload has {replicas}, which is {side}. The HPA sets {bound} at once, whatever the usage."
            );
            Verdict::new(Tone::Caution, text)
        }
        HorizontalVerdict::ScaledToZero => {
            Verdict::new(Tone::Plain, "The HPA does nothing while the workload has 0 replicas.")
        }
        HorizontalVerdict::MetricFails => {
            Verdict::new(Tone::Bad, "The HPA cannot calculate its metric, so it does not scale the workload.")
        }
        HorizontalVerdict::NoResourceMetric => {
            Verdict::new(Tone::Plain, "This HPA has no CPU or memory metric, and podcalc can simulate only those.")
        }
        HorizontalVerdict::NoUsage => {
            let text = format!("The workload has {replicas}. Move a slider or paste usage to see what the HPA does.");
            Verdict::new(Tone::Plain, text)
        }
        HorizontalVerdict::Stays => Verdict::new(Tone::Good, format!("The HPA keeps {replicas}.")),
        HorizontalVerdict::StaysByKnownMetrics { known } => {
            let metrics = horizontal.autoscaler.metrics.len();
            let text = format!(
                "podcalc can calculate only {known} of the HPA's {metrics} metrics, and finds no need for more than \
                {replicas}. The HPA scales down only when every metric agrees."
            );
            Verdict::new(Tone::Plain, text)
        }
        HorizontalVerdict::Scales { decision, window_seconds } => {
            let mut text = scaling(horizontal.current_replicas, decision, window_seconds);
            if horizontal.has_unknown_metric() {
                text += " A metric that podcalc cannot calculate may ask for more replicas.";
            }
            Verdict::new(Tone::Caution, text)
        }
    }
}

fn scaling(current_replicas: u64, decision: Decision, window_seconds: u32) -> String {
    let mut text = format!("The HPA scales from {current_replicas} to {}", count(decision.desired_replicas, "replica"));
    if window_seconds > 0 {
        text += &format!(", once usage has stayed at this level for {window_seconds} s");
    }
    text.push('.');
    if decision.next_replicas != decision.desired_replicas {
        text += &format!(" Its first step is to {}.", decision.next_replicas);
    }
    text
}

fn room_note(subject: &str, room: Room, max_replicas: u32) -> Markup {
    let how_many = match room {
        Room::All(replicas) => format!("all {replicas}"),
        Room::Only(replicas) => format!("only {replicas} of the {max_replicas}"),
        Room::AtLeast(replicas) => format!("at least {replicas} of the {max_replicas}"),
    };
    markup![subject, " ", how_many, " replicas that ", code("maxReplicas"), " allows."]
}

fn add_metric(context: Context<'_>, horizontal: &Horizontal<'_>, metric: &ResourceMetric<'_>, section: &mut Section) {
    let status = match &metric.status {
        Ok(status) => status,
        Err(errors) => {
            for error in errors {
                let text = markup!["The HPA reports this error: ", quoted(&error.message), "."];
                section.notes.push(context.phrase([error.span], text));
            }
            return;
        }
    };
    let resource = &*metric.spec.resource;
    // Two metrics on one resource share their sliders.
    let mut knobs = usage_knobs(context, horizontal.workload, resource);
    knobs.retain(|knob| !section.knobs.contains(knob));
    section.knobs.append(&mut knobs);

    let target = target(metric.spec, status);
    let text = markup!["The ", noun(resource), " target is ", target, ". ", thresholds(resource, status)];
    section.notes.push(context.phrase([metric.spec.span], text));
    if let Some(current) = status.current {
        section.note(usage_note(resource, current));
    }
}

fn target(metric: &Metric, status: &MetricStatus) -> Markup {
    let resource = &*metric.resource;
    let whose = metric.container.as_ref().map_or("a pod".into(), |name| quoted(name));
    if let Some(Target::Utilization(percent)) = metric.target
        && let Some(request) = status.request
    {
        return markup![percent, "% of the ", say(resource, request), " that ", whose, " requests"];
    }
    markup![say(resource, status.target_usage()), " for ", whose]
}

fn thresholds(resource: &str, status: &MetricStatus) -> String {
    let Some(down_below) = status.scales_down_below else {
        return "No real usage can reach this target, so the HPA only ever scales down.".into();
    };
    let down_below = say(resource, down_below);
    match status.scales_up_from.map(|usage| say(resource, usage)) {
        Some(up_from) => {
            format!("The HPA adds pods when average usage reaches {up_from}, and removes pods below {down_below}.")
        }
        None => format!("No real usage is high enough for the HPA to add pods. It removes pods below {down_below}."),
    }
}

fn usage_note(resource: &str, current: CurrentUsage) -> String {
    let level = match current.usage.level {
        Level::Utilization(percent) => format!("{}%", number(percent)),
        Level::AverageValue(usage) => say(resource, usage),
    };
    format!("Usage is {level}, which is {} times the target. {}", two_decimals(current.usage.ratio), proposal(current))
}

fn proposal(current: CurrentUsage) -> String {
    if current.is_within_tolerance {
        return "That is within the HPA's tolerance, so this metric asks for no change.".into();
    }
    let replicas = number(current.proposal.into());
    if current.pods.missing > 0 {
        return format!(
            "Allowing for {} with no metrics, the HPA calculates a replica count of {replicas}.",
            count(current.pods.missing, "pod")
        );
    }
    if current.pods.unready > 0 {
        return format!(
            "Allowing for {} Pending, the HPA calculates a replica count of {replicas}.",
            count(current.pods.unready, "pod")
        );
    }
    format!(
        "Multiplied by {} and rounded up, that gives a replica count of {replicas}.",
        count(current.pods.ready, "pod")
    )
}

fn two_decimals(ratio: f64) -> String {
    let hundredths = (ratio * 100.0).round() as i128;
    if hundredths > LARGEST_EXACT {
        return number(hundredths / 100);
    }
    format!("{}.{:02}", hundredths / 100, hundredths % 100)
}
