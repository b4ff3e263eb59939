//! Pods that find no node among those in the input.

use super::{Check, Context, Found, Rule};
use crate::model::Meta;
use crate::source::{Problem, count, quoted};

pub const RULE: Rule = Rule::new(
    "pending",
    Check::Input(check),
    "They wait until a node has room, or until they preempt pods of lower priority.",
);

fn check<'a>(context: &Context<'a>) -> Vec<(&'a Meta, Found)> {
    let pods = context
        .admission
        .pods
        .iter()
        .zip(&context.placement.tallies)
        .filter(|(_, tally)| tally.pending > 0 && !context.nodes.is_empty());
    let found = pods.map(|(pod, tally)| {
        let (workload, name) = (&pod.workload, quoted(&pod.workload.name()));
        let who = if pod.added() == 1 {
            name
        } else {
            format!("{} of the {} of {name}", tally.pending, count(pod.added(), "pod"))
        };
        (
            &workload.meta,
            Found(Problem::warning(workload.meta.span, format!("{who} would stay Pending on these nodes.")), None),
        )
    });
    found.collect()
}
