//! Pods that find no node among those in the input.

use podcalc_yaml::{Diagnostic, count, markup, quoted};

use super::{Check, Found, Rule};
use crate::facts::Facts;
use crate::model::Meta;

pub const RULE: Rule = Rule::new("pending", Check::Input(check), || {
    markup!["They wait until a node has room, or until they preempt pods of lower priority."]
});

fn check(facts: &Facts) -> Vec<(&Meta, Found)> {
    let pods = facts
        .admission
        .pods
        .iter()
        .zip(&facts.placement.placement_counts)
        .filter(|(_, tally)| tally.pending > 0 && !facts.nodes.is_empty());
    let found = pods.map(|(pod, tally)| {
        let (workload, name) = (&pod.workload, quoted(&pod.workload.name()));
        let who = if pod.added() == 1 {
            name
        } else {
            markup![tally.pending, " of the ", count(pod.added(), "pod"), " of ", name]
        };
        (
            &workload.meta,
            Found(Diagnostic::warning(workload.meta.span, markup![who, " would stay Pending on these nodes."]), None),
        )
    });
    found.collect()
}
