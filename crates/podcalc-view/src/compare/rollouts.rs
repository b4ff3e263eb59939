//! What the rollouts that a change starts come to.

use podcalc_core::facts::{Facts, Verdict};
use podcalc_core::stages::admission::Pod;
use podcalc_core::stages::admission::quota::QuotaNeed;
use podcalc_core::stages::ids::WorkloadId;
use podcalc_core::stages::model::WorkloadKind;
use podcalc_core::stages::quantity::{CPU, Quantity, exact, say};
use podcalc_core::stages::rollout::{Obstacle, Occasion, Pace, Rollout, Update};
use podcalc_yaml::{Markup, code, count, markup, quoted};

use super::verdict::Consequence;
use crate::Tone;

pub(super) const STALLS: &str = "rollout-stalls";
/// The rules that can judge a change only if they know what it is applied over.
pub(super) const RULES: [&str; 3] = [STALLS, "rollout-crawls", "apply-fails"];

pub(super) fn is_started(facts: &Facts, workload: WorkloadId) -> bool {
    facts.rollout(workload).is_some_and(|rollout| rollout.occasion == Occasion::Update)
}

/// One for each rollout that does not simply proceed, or else one for all of them.
pub(super) fn consequences(facts: &Facts) -> Vec<Consequence> {
    let mut consequences = Vec::new();
    let mut proceeding = Vec::new();
    for (workload, update) in &facts.updates {
        let pod = &facts.pods()[*workload];
        if let Some(text) = surprise(facts, pod, update) {
            consequences.push(Consequence { tone: Tone::Caution, text });
        }
        let Some(rollout) = &update.rollout else { continue };
        let subject = markup!["The rollout of ", quoted(&facts.inventory.unambiguous_name(&pod.workload))];
        let (tone, outcome) = match rollout.pace {
            // Its finding is the better verdict, since it names the field.
            Pace::Stalls if pod.glance.apply_fails => continue,
            Pace::Stalls => (Tone::Bad, markup![" will stall: ", cause_of_stall(rollout), "."]),
            Pace::Unknown => (Tone::Caution, markup![" may not complete: ", rollout.cause(), "."]),
            Pace::Crawls => (Tone::Caution, " will be slow: new pods have to wait until old ones have gone.".into()),
            // The verdict says what is unknown instead.
            Pace::Proceeds if !rollout.are_nodes_checked || facts.has_unchecked_placement(pod) => continue,
            Pace::Proceeds if facts.unknowns.doubt(Verdict::Rollout(pod)).is_some() => continue,
            Pace::Proceeds => {
                proceeding.push(subject);
                continue;
            }
        };
        consequences.push(Consequence { tone, text: markup![subject, outcome] });
    }
    if !consequences.is_empty() {
        return consequences;
    }
    let text = match proceeding.as_slice() {
        [] => return consequences,
        [subject] => markup![subject, " will complete."],
        all => markup!["All ", all.len(), " rollouts will complete."],
    };
    vec![Consequence { tone: Tone::Good, text }]
}

/// For an update that does something else than to replace the pods.
fn surprise(facts: &Facts, pod: &Pod, update: &Update) -> Option<Markup> {
    let name = quoted(&facts.inventory.unambiguous_name(&pod.workload));
    if pod.workload.kind == WorkloadKind::DaemonSet && pod.count.desired == 0 && update.deleted_pods() > 0 {
        return Some(markup![
            name,
            " will match no node, so its ",
            count(update.deleted_pods(), "pod"),
            " will be deleted."
        ]);
    }
    if update.waits_for_deletion {
        let effect =
            ", so each pod keeps the old template until it is deleted. podcalc did not check the new template.";
        return Some(markup![name, " has the strategy ", code("OnDelete"), effect]);
    }
    match update.rollout.as_ref()?.kept_by_partition(pod) {
        0 => None,
        kept => Some(markup!["The partition of ", name, " leaves the old template on ", count(kept, "pod"), "."]),
    }
}

fn cause_of_stall(rollout: &Rollout) -> Markup {
    let (Some(Obstacle::Quota(_)), Some(need)) = (&rollout.obstacle, rollout.remedies.next_pod_needs.first()) else {
        return rollout.cause();
    };
    markup!["it needs ", needed_of_hard(need), " (", quoted(&need.key), " in the quota ", quoted(&need.quota), ")"]
}

/// Such as `14.25 of 14 CPUs`.
fn needed_of_hard(QuotaNeed { key, hard, needed, .. }: &QuotaNeed) -> String {
    let resource = key.strip_prefix("requests.").or(key.strip_prefix("limits.")).unwrap_or(key);
    if resource == CPU {
        return format!("{} of {}", bare_number(*needed), exact(CPU, hard.quantity));
    }
    format!("{} of {}", say(resource, *needed), say(resource, hard.quantity))
}

fn bare_number(amount: Quantity) -> String {
    let resource_without_unit = "";
    exact(resource_without_unit, amount)
}
