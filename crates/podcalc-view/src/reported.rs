//! What the cluster reported, with the reasoning that its finding has no room for.

use podcalc_core::Analysis;
use podcalc_core::facts::schedule_one;
use podcalc_core::stages::ids::WorkloadId;
use podcalc_core::stages::model::{Refusal, ResourceQuota, Trouble};
use podcalc_core::stages::symptoms::{Account, Complaint, Fault, Measure};
use podcalc_yaml::{Markup, count, markup, quoted};
use serde::{Deserialize, Serialize};

use crate::bar::share;
use crate::{Bar, Context, Fit, Paint, Phrase, Section, Tone};

/// The findings list the rest.
const MOST_SHOWN: usize = 4;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Reported {
    /// The cluster's own words.
    pub message: Option<String>,
    /// Its title, bars and notes.
    pub section: Section,
    pub commands: Vec<String>,
}

/// The faults that still hold: those of the open workload, and those that are about nothing in the input.
pub fn reported(analysis: &Analysis, open: &[WorkloadId]) -> Vec<Reported> {
    let context = Context::new(analysis);
    let mut complaints: Vec<&Complaint> = Vec::new();
    let unjoined = context.complaints.all.iter().filter(|complaint| complaint.workload.is_none());
    let of_open = open.iter().flat_map(|workload| context.complaints.of(*workload));
    for complaint in of_open.chain(unjoined).filter(|complaint| !complaint.is_history) {
        if complaints.len() == MOST_SHOWN {
            break;
        }
        if !complaints.iter().any(|shown| std::ptr::eq(*shown, complaint)) {
            complaints.push(complaint);
        }
    }
    complaints.into_iter().filter_map(|complaint| explain(context, complaint)).collect()
}

fn explain(context: Context<'_>, complaint: &Complaint) -> Option<Reported> {
    let Account { measures, steps, commands, .. } = Account::of(&context, complaint);
    if steps.is_empty() && commands.is_empty() {
        return None;
    }
    let has_name = !complaint.symptom.subject.name.is_empty();
    let title =
        markup![has_name.then(|| markup![quoted(&complaint.subject_name(&context)), ": "]), status(complaint).0];
    let mut section = Section { title, notes: context.steps(steps), ..Section::default() };
    section.bars = measures.into_iter().map(|measure| bar(context, measure)).collect();
    section.notes.extend(own_answer(context, complaint).map(Phrase::from));
    Some(Reported { message: complaint.symptom.message.as_deref().map(String::from), section, commands })
}

fn bar(context: Context<'_>, Measure { label, span, amount, bound, caption }: Measure) -> Bar {
    let (scale, within) = (amount.max(bound), amount.min(bound));
    Bar {
        label: context.phrase(span, label),
        depth: 0,
        parts: vec![(Paint::Active, share(within, scale)), (Paint::Over, share(amount - within, scale))],
        marks: vec![share(bound, scale)],
        caption,
    }
}

/// Holds the scheduler's message against what podcalc makes of the pasted nodes.
fn own_answer(context: Context<'_>, complaint: &Complaint) -> Option<Markup> {
    let Trouble::Unschedulable(reported) = &complaint.symptom.cause else { return None };
    let workload = complaint.workload.filter(|_| !context.nodes.is_empty())?;
    let pasted = context.nodes.len();
    let mut text = match schedule_one(&context, workload)?.fit_error.map(|error| error.message()) {
        Some(own) if complaint.symptom.message.as_deref() == Some(&own) => {
            return Some("podcalc gets the same message from the pasted nodes.".into());
        }
        Some(own) => markup!["podcalc finds no node either, but its message differs: “", own, "”"],
        None => "podcalc's own answer differs: it finds room for one such pod on the pasted nodes.".into(),
    };
    if let Some(nodes) = reported.nodes.filter(|nodes| *nodes != pasted as u64) {
        text.push(markup![" The cluster had ", count(nodes, "node"), ", and your YAML has ", pasted, "."]);
    }
    Some(text)
}

/// A few words for a table.
pub(crate) fn status(complaint: &Complaint) -> (String, Tone) {
    let (words, tone) = match (&complaint.symptom.cause, complaint.fault) {
        (_, Fault::OomKilled) => ("OOMKilled", Tone::Bad),
        (_, Fault::Evicted) => ("Evicted", Tone::Bad),
        (_, Fault::FailedScheduling) => ("Pending", Tone::Bad),
        (_, Fault::FailedCreate) => ("FailedCreate", Tone::Bad),
        (_, Fault::Killed) => ("Exit code 137", Tone::Caution),
        (Trouble::Unhealthy(state), _) if &**state == "Running" => ("Many restarts", Tone::Caution),
        (Trouble::Unhealthy(state), _) => (&**state, Tone::Bad),
        (Trouble::Throttling(_), _) => ("CPU throttling", Tone::Caution),
        _ => ("At its memory limit", Tone::Caution),
    };
    (words.into(), tone)
}

/// The card's words if the cluster says that some pod of the workload has no node, or was never made.
fn reported_fit(context: Context<'_>, workload: WorkloadId) -> Option<(&'static str, &'static str)> {
    let complaints = context.complaints.of(workload);
    let mut current = complaints.iter().filter(|complaint| !complaint.is_history);
    current.find_map(|complaint| match &complaint.symptom.cause {
        Trouble::Unschedulable(_) => Some(("Reported Pending", "The cluster's scheduler found no node for it.")),
        Trouble::Unhealthy(state) if &**state == "Pending" => {
            Some(("Reported Pending", "The cluster lists it as Pending."))
        }
        Trouble::Refused(_) => Some(("Reported refused", "The cluster refused to create it.")),
        _ => None,
    })
}

/// What the cluster reported outranks a prediction that is better.
pub(crate) fn overrule_fit(context: Context<'_>, workload: WorkloadId, mut fit: Fit) -> Fit {
    let Some((verdict, sentence)) = reported_fit(context, workload).filter(|_| fit.tone != Tone::Bad) else {
        return fit;
    };
    // A pod that preempts others is Pending while they stop, so the two answers agree.
    if schedule_one(&context, workload).is_some_and(|own| own.preemption.is_some()) && fit.tone == Tone::Caution {
        return fit;
    }
    let differs = (!fit.summary.is_empty()).then_some(" From your YAML alone, podcalc gets another answer: ");
    fit.summary = markup![sentence, differs, fit.summary];
    (fit.verdict, fit.tone) = (verdict.into(), Tone::Bad);
    fit
}

/// The same for the card of all workloads.
pub(crate) fn overrule_total_fit(context: Context<'_>, predicted: (String, Tone)) -> (String, Tone) {
    let mut current = context.complaints.all.iter().filter(|complaint| !complaint.is_history);
    match current.find(|complaint| complaint.is_pending() || complaint.fault == Fault::FailedCreate) {
        Some(complaint) if predicted.1 != Tone::Bad => (format!("Reported: {}", status(complaint).0), Tone::Bad),
        _ => predicted,
    }
}

/// The same for the verdict on all nodes.
pub(crate) fn overrule_room(context: Context<'_>, (predicted, tone): (String, Tone)) -> (String, Tone) {
    let is_pending = context.complaints.all.iter().any(|complaint| !complaint.is_history && complaint.is_pending());
    if !is_pending || tone == Tone::Bad {
        return (predicted, tone);
    }
    let predicted = predicted.replacen("Everything", "everything", 1);
    (format!("The cluster reported a Pending pod. From your YAML alone, {predicted}"), Tone::Bad)
}

/// The same for a quota that has refused a pod.
pub(crate) fn overrule_quota(context: Context<'_>, quota: &ResourceQuota, predicted: (String, Tone)) -> (String, Tone) {
    let has_refused = context.complaints.all.iter().any(|complaint| {
        let Trouble::Refused(Refusal::OverQuota { quota: name, .. }) = &complaint.symptom.cause else { return false };
        let namespaces = complaint.symptom.subject.namespace.as_ref().zip(quota.meta.namespace.as_ref());
        !complaint.is_history && *name == quota.meta.name && namespaces.is_none_or(|(a, b)| a == b)
    });
    if !has_refused || predicted.1 == Tone::Bad {
        return predicted;
    }
    ("The cluster reported that this quota was too small for a pod. The figures here may lack some.".into(), Tone::Bad)
}

/// What follows a sick workload's name in a list, such as ` (OOMKilled)`. It is empty for any other workload.
pub(crate) fn status_suffix(context: Context<'_>, workload: WorkloadId) -> String {
    context.complaints.worst_of(workload).map_or(String::new(), |complaint| format!(" ({})", status(complaint).0))
}

/// A key that puts sick workloads first.
pub(crate) fn is_well(context: Context<'_>, workload: WorkloadId) -> bool {
    context.complaints.worst_of(workload).is_none()
}

/// Usage at one moment cannot clear a container that the cluster has killed.
pub(crate) fn overrule_memory_limits(context: Context<'_>, open: Option<WorkloadId>, section: &mut Section) {
    let complaint = match open {
        Some(workload) => context.complaints.current(workload, Fault::OomKilled),
        None => context.complaints.all.iter().find(|it| it.fault == Fault::OomKilled && !it.is_history),
    };
    let Some(complaint) = complaint.filter(|_| section.tone != Tone::Bad) else { return };
    let text = markup![Account::of(&context, complaint).message, " The figures here do not show that peak."];
    (section.lead, section.tone) = (context.phrase([complaint.symptom.span], text), Tone::Bad);
}

/// For a view that derives amounts from usage.
pub(crate) fn starved_note(context: Context<'_>, workload: WorkloadId) -> Option<Phrase> {
    let text = "The cluster killed or evicted this pod, perhaps for memory. Its usage since then can be far below \
        its need, so do not give it less memory.";
    context.complaints.is_starved(&context.pods()[workload], None).then(|| text.into())
}
