//! What a VPA's recommendation makes of the pod.

use podcalc_core::stages::admission::Pod;
use podcalc_core::stages::ids::WorkloadId;
use podcalc_core::stages::model::{Side, VerticalAutoscaler};
use podcalc_core::stages::quantity::{noun, say};
use podcalc_core::stages::simulate::resize::{NewResources, ResizeVerdict};
use podcalc_core::stages::simulate::vertical::{CapKind, Recommendation, Vertical};
use podcalc_yaml::{code, markup, quoted};

use super::words::{amount_in, change, resize_verdict};
use super::{Offer, Section};
use crate::{Context, Phrase};

/// `None` if no VPA targets the workload.
pub(super) fn vertical_section(context: Context<'_>, workload: WorkloadId) -> Option<Section> {
    let pod = &context.pods()[workload];
    let vertical = Vertical::new(context.scheduler(), &context.admission.policies, pod)?;
    let title = markup!["VPA of ", quoted(&context.inventory.unambiguous_name(&pod.workload))];
    let Some(resized) = &vertical.pod else {
        let lead =
            markup!["The VPA has no recommendation for these containers. Paste the VPA with its ", code("status"), "."];
        let offers = vec![Offer::Command("kubectl get vpa -o yaml".into())];
        return Some(Section { offers, ..Section::new(title, lead) });
    };
    let verdict = resize_verdict(context, &ResizeVerdict::new(context.simulation(), workload, resized));
    let mut section = Section::new(title, markup!["The VPA recommends the amounts below. ", verdict.text]);
    section.tone = verdict.tone;
    let mut rows = vertical.recommendations.iter().map(|recommendation| row(pod, recommendation));
    section.tabulate(&["Container", "Recommended", "Request", "Limit"], &mut rows);
    for recommendation in &vertical.recommendations {
        section.notes.extend(cap_note(context, pod, recommendation));
    }
    section.notes.extend(crate::reported::starved_note(context, workload));
    section.notes.push(mode_note(context, vertical.autoscaler));
    Some(section)
}

fn row(pod: &Pod, recommendation: &Recommendation) -> Vec<String> {
    let NewResources { container_index, resource, request, limit } = recommendation.new;
    let container = &pod.spec.containers[container_index];
    vec![
        format!("{} {}", container.name, noun(resource)),
        if recommendation.is_own_request { "none".into() } else { say(resource, recommendation.target) },
        change(resource, amount_in(container, Side::Requests, resource), Some(request)),
        change(resource, amount_in(container, Side::Limits, resource), limit),
    ]
}

fn cap_note(context: Context<'_>, pod: &Pod, recommendation: &Recommendation) -> Option<Phrase> {
    let cap = recommendation.capped_by?;
    let bound = match cap.kind {
        CapKind::PodLimitRange => "the Pod LimitRange",
        CapKind::LimitRangeMax => "the LimitRange's max",
        CapKind::LimitRangeMin => "the LimitRange's min",
        CapKind::MinAllowed => "minAllowed",
        CapKind::MaxAllowed => "maxAllowed",
        CapKind::ContainerLimit => "the container's limit, which RequestsOnly leaves unchanged",
    };
    let NewResources { container_index, resource, .. } = recommendation.new;
    let name = quoted(&pod.spec.containers[container_index].name);
    Some(context.phrase(
        [cap.span],
        markup!["The ", noun(resource), " recommendation for ", name, " is adjusted to respect ", bound, "."],
    ))
}

fn mode_note(context: Context<'_>, autoscaler: &VerticalAutoscaler) -> Phrase {
    let mode = &autoscaler.update_mode;
    let effect = match &*mode.value {
        "Off" => "the VPA only recommends, and changes no pod",
        "Initial" => "only new pods get these amounts",
        "InPlace" | "InPlaceOrRecreate" => "the VPA resizes running pods where it can",
        _ => "the VPA evicts pods, and their replacements get these amounts",
    };
    context.phrase([mode.span], markup!["In mode ", quoted(&mode.value), ", ", effect, "."])
}
