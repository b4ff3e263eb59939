//! What the rollouts that a change starts come to.

use podcalc_core::facts::Facts;
use podcalc_core::stages::admission::quota::QuotaNeed;
use podcalc_core::stages::ids::WorkloadId;
use podcalc_core::stages::quantity::{CPU, Quantity, exact, say};
use podcalc_core::stages::rollout::{Obstacle, Occasion, Pace, Rollout};
use podcalc_yaml::{Markup, markup, quoted};

use super::verdict::Consequence;
use crate::Tone;

pub(super) const STALLS: &str = "rollout-stalls";
pub(super) const RULES: [&str; 2] = [STALLS, "rollout-crawls"];

pub(super) fn is_started(facts: &Facts, workload: WorkloadId) -> bool {
    facts.rollout(workload).is_some_and(|rollout| rollout.occasion == Occasion::Update)
}

/// One for each rollout that does not simply proceed, or else one for all of them.
pub(super) fn consequences(facts: &Facts) -> Vec<Consequence> {
    let mut consequences = Vec::new();
    let mut proceeding = Vec::new();
    for (workload, update) in &facts.updates {
        let Some(rollout) = &update.rollout else { continue };
        let subject = markup!["The rollout of ", quoted(&facts.pods()[*workload].workload.name())];
        let (tone, outcome) = match rollout.pace {
            Pace::Stalls => (Tone::Bad, markup![" will stall: ", cause_of_stall(rollout), "."]),
            Pace::Unknown => (Tone::Caution, markup![" may not complete: ", rollout.cause(), "."]),
            Pace::Crawls => (Tone::Caution, " will crawl: new pods have to wait until old ones have gone.".into()),
            // Without nodes, the verdict says what is unknown instead.
            Pace::Proceeds if !rollout.are_nodes_checked => continue,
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

fn cause_of_stall(rollout: &Rollout) -> Markup {
    let (Some(Obstacle::Quota(_)), Some(need)) = (&rollout.obstacle, rollout.remedies.raise_quota.first()) else {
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
