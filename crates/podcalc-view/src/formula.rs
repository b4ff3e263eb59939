//! A request or a limit as one line of arithmetic, such as `max(setup 1, app 500m) + overhead 250m = 1250m`.

use podcalc_core::stages::model::{Amount, PodSpec, Role};
use podcalc_core::stages::pod::{Phase, Total};
use podcalc_yaml::markup;

use crate::{Context, Phrase};

/// Of a pod with more phases than this, the formula and the timeline show only the peak.
pub(crate) const MOST_PHASES: usize = 40;

/// In pieces, so that each term can point at its line.
pub(crate) fn formula(context: Context<'_>, spec: &PodSpec, total: &Total) -> Vec<Phrase> {
    let Some(result) = total.quantity else { return Vec::new() };
    let mut pieces = match &total.pod_level {
        Some(amount) => vec![term(context, "pod-level", amount)],
        None => largest_phase(context, spec, total),
    };
    if let Some(overhead) = &total.overhead {
        if !pieces.is_empty() {
            pieces.push(" + ".into());
        }
        pieces.push(term(context, "overhead", overhead));
    }
    if pieces.len() > 1 {
        pieces.push(markup![" = ", result].into());
    }
    pieces
}

fn largest_phase(context: Context<'_>, spec: &PodSpec, total: &Total) -> Vec<Phrase> {
    let rivals = total.phases.iter().filter(|phase| can_be_peak(spec, total, phase));
    let sums: Vec<_> = rivals.map(|phase| sum(context, spec, total, phase)).collect();
    if sums.len() <= 1 {
        return sums.concat();
    }
    let mut pieces = vec!["max(".into()];
    pieces.extend(sums.join(&Phrase::from(", ")));
    pieces.push(")".into());
    pieces
}

/// A sidecar's own phase, and any phase in which only sidecars state an amount, never exceeds the running pod.
fn can_be_peak(spec: &PodSpec, total: &Total, phase: &Phase) -> bool {
    if total.phases.len() > MOST_PHASES {
        return phase.init_container == total.peak.init_container;
    }
    match phase.init_container {
        Some(starter) => spec.containers[starter].role == Role::Init && total.terms[starter].is_some(),
        None => phase.sum.is_some(),
    }
}

fn sum(context: Context<'_>, spec: &PodSpec, total: &Total, phase: &Phase) -> Vec<Phrase> {
    let mut pieces = Vec::new();
    for container_index in phase.containers(spec) {
        let Some(amount) = &total.terms[container_index] else { continue };
        if !pieces.is_empty() {
            pieces.push(" + ".into());
        }
        pieces.push(term(context, &spec.containers[container_index].name, amount));
    }
    pieces
}

fn term(context: Context<'_>, name: &str, amount: &Amount) -> Phrase {
    context.phrase([amount.span], markup![name, " ", amount.quantity])
}
