//! The right-sizing view: requests and limits from usage, and what they free.

use podcalc_core::facts::cost::Bill;
use podcalc_core::stages::admission::Pod;
use podcalc_core::stages::ids::{Id, WorkloadId};
use podcalc_core::stages::model::Side;
use podcalc_core::stages::quantity::{CPU, MEMORY, noun, say, say_with_noun};
use podcalc_core::stages::review::Fix;
use podcalc_core::stages::simulate::CpuAndMemory;
use podcalc_core::stages::simulate::focus::Focus;
use podcalc_core::stages::simulate::resize::{NewResources, ResizeVerdict};
use podcalc_core::stages::simulate::resized_replicas::ReplicaShortage;
use podcalc_core::stages::simulate::right_size::{
    HEADROOM_PERCENT, RightSize, Suggestion, has_known_containers, lacks_container_readings,
};
use podcalc_yaml::{Markup, code, count, markup, quoted};

use super::knob::usage_knobs;
use super::shortlist::Shortlist;
use super::words::{amount_in, change, resize_verdict};
use super::{LoadView, Offer, Section};
use crate::cost::{about_usd, price_basis};
use crate::{Context, FixRequest, Tone, confirm};

pub(super) fn right_size_view(context: Context<'_>, focus: Focus) -> LoadView {
    let mut view = LoadView::default();
    if context.usage.is_empty() {
        let lead =
            "To get requests and limits that match real usage, paste the output of this command or move the sliders.";
        view.sections.push(Section { offers: vec![Offer::Command(confirm::TOP.into())], ..Section::new("", lead) });
    }
    let shortlist = shortlist(context, focus.at_top_controller(context.simulation()));
    let bill = Bill::of(&context);
    for &workload in &shortlist.shown {
        view.sections.push(workload_section(context, workload, &bill));
    }
    view.footer.caveats.extend(shortlist.caveat("with requests that are too small"));
    view.caveat(format!(
        "Each suggested request is the usage of the busiest replica, and each memory limit is {HEADROOM_PERCENT}% above \
        its request. Pasted usage shows only one moment, so measure it at peak load."
    ));
    view.confirm("max_over_time(container_memory_working_set_bytes[7d])");
    view.confirm("quantile_over_time(0.9, rate(container_cpu_usage_seconds_total[5m])[7d:])");
    view
}

/// `None` if there is nothing to suggest, or no place in the text to write it.
pub(crate) fn right_size_fix(context: Context<'_>, workload: WorkloadId) -> Option<Fix> {
    let pod = context.pods().get(workload.index())?;
    Fix::resize(pod.written_spec(), &RightSize::new(context.simulation(), workload)?.amounts)
}

/// Once usage is pasted, the workloads that it says nothing about are left out, unless one of them is open.
fn shortlist(context: Context<'_>, focus: Focus) -> Shortlist {
    let mut subjects = focus.subjects(context.simulation());
    subjects.retain(|workload| has_known_containers(&context.pods()[*workload]));
    if focus.workload.is_none() && !context.usage.is_empty() {
        subjects.retain(|workload| context.usage.covers(*workload));
    }
    Shortlist::new(context, subjects, &|workload| judge(context, workload))
}

fn judge(context: Context<'_>, workload: WorkloadId) -> Tone {
    match RightSize::new(context.simulation(), workload) {
        Some(right_size) if right_size.raises_requests() => Tone::Caution,
        _ => Tone::Plain,
    }
}

fn workload_section(context: Context<'_>, workload: WorkloadId, bill: &Bill) -> Section {
    let pod = &context.pods()[workload];
    let mut section = Section::new(quoted(&context.inventory.unambiguous_name(&pod.workload)), "");
    let cpu_knobs = usage_knobs(context, workload, CPU);
    for (cpu, memory) in cpu_knobs.into_iter().zip(usage_knobs(context, workload, MEMORY)) {
        section.knobs.extend([cpu, memory]);
    }
    let Some(right_size) = RightSize::new(context.simulation(), workload) else {
        if lacks_container_readings(context.simulation(), workload) {
            let need = "The pasted usage is for the whole pod, not for each container. Paste the output of ";
            section.lead.text = markup![need, code(confirm::TOP), "."];
        }
        return section;
    };

    let resize = ResizeVerdict::new(context.simulation(), workload, &right_size.pod);
    let shortage = ReplicaShortage::of(context.simulation(), workload, &right_size.pod);
    let verdict = resize_verdict(context, &resize);
    section.lead.text = lead(&right_size).into();
    section.tone = verdict.tone;
    section.notes.extend(worth(bill, workload, right_size.freed).map(Into::into));
    if let Some(shortage) = shortage.as_ref().filter(|_| resize.refusal.is_none()) {
        section.tone = Tone::Bad;
        section.note(shortage_note(shortage));
    }
    if let Some(note) = crate::reported::starved_note(context, workload) {
        section.tone = section.tone.max(Tone::Caution);
        section.notes.push(note);
        if !right_size.changes_pod {
            section.lead.text = "podcalc suggests no change from this usage.".into();
        }
    }
    for Suggestion { heap, new, .. } in &right_size.suggestions {
        let Some(heap) = *heap else { continue };
        section.note(markup![
            "The memory limit of ",
            quoted(&pod.spec.containers[new.container_index].name),
            " leaves room for its heap, which may grow to ",
            say(MEMORY, heap),
            ". For a lower limit, set a smaller heap first."
        ]);
    }
    section.note(verdict.text);
    if pod.count.autoscaler.is_some() {
        section.note(
            "The HPA measures usage as a percentage of the request. It adds pods sooner with a lower request, and later \
            with a higher one.",
        );
    }
    let mut rows = right_size.suggestions.iter().map(|suggestion| row(pod, &right_size.pod, suggestion));
    section.tabulate(&["Container", "Usage", "Request", "Limit"], &mut rows);
    if right_size.changes_pod
        && !resize.cannot_run()
        && shortage.is_none()
        && let Some(fix) = Fix::resize(pod.written_spec(), &right_size.amounts)
        && fix.applies(&context.map)
    {
        section.offers.push(Offer::Fix("Write these amounts into your YAML".into(), FixRequest::RightSize(workload)));
    }
    section
}

/// `None` without prices, or if the change is worth less than a cent.
fn worth(bill: &Bill, workload: WorkloadId, freed: CpuAndMemory) -> Option<String> {
    let saving = bill.rates_for(workload).value_of(freed.cpu, freed.memory);
    let (amount, basis) = (about_usd(saving), price_basis(bill));
    match saving.0 {
        0 => None,
        1.. => Some(format!(
            "The new requests cost {amount} a month less, at {basis}. You save that once the cluster runs fewer \
            nodes."
        )),
        _ => Some(format!("The new requests cost {amount} a month more, at {basis}.")),
    }
}

fn shortage_note(shortage: &ReplicaShortage) -> Markup {
    match shortage {
        ReplicaShortage::Quota { admitted, of, error } => {
            let pods = count(*of, "pod");
            markup![
                "The quota would admit ",
                *admitted,
                " of the ",
                pods,
                " with these amounts. Raise the quota first: ",
                code(&error.message)
            ]
        }
        ReplicaShortage::Nodes { placed, of } => {
            markup![
                "The nodes would hold ",
                *placed,
                " of the ",
                count(*of, "pod"),
                " with these amounts. Add a node first."
            ]
        }
    }
}

fn lead(right_size: &RightSize) -> String {
    let mut effects = Vec::new();
    if let Some(freed) = positive_amounts(right_size.freed) {
        effects.push(format!("frees {freed}"));
    }
    if let Some(needed) = positive_amounts(right_size.extra_needed()) {
        effects.push(format!("needs another {needed}"));
    }
    if effects.is_empty() {
        return "The requests already match the usage.".into();
    }
    let effects = effects.join(", and ");
    if right_size.replicas == 1 {
        return format!("Matching the requests to the usage {effects}.");
    }
    format!("Across {}, matching the requests to the usage {effects}.", count(right_size.replicas, "pod"))
}

/// `2 CPUs and 1 GiB of memory`, with only the amounts that are above 0.
fn positive_amounts(amounts: CpuAndMemory) -> Option<String> {
    let mut words = Vec::new();
    for (resource, amount) in [(CPU, amounts.cpu), (MEMORY, amounts.memory)] {
        if amount.is_positive() {
            words.push(say_with_noun(resource, amount));
        }
    }
    if words.is_empty() { None } else { Some(words.join(" and ")) }
}

/// The new amounts are read from the resized pod, because admission may add a default to them.
fn row(before: &Pod, after: &Pod, suggestion: &Suggestion) -> Vec<String> {
    let NewResources { container_index, resource, .. } = suggestion.new;
    let container = &before.spec.containers[container_index];
    let resized = after.spec.containers.get(container_index);
    let mut row = vec![format!("{} {}", container.name, noun(resource)), say(resource, suggestion.usage)];
    for side in Side::BOTH {
        let new_amount = resized.and_then(|resized| amount_in(resized, side, resource));
        row.push(change(resource, amount_in(container, side, resource), new_amount));
    }
    row
}
