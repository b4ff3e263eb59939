//! Objects that an operator will make pods for.

use super::{Check, Context, Found, Rule};
use crate::model::Meta;
use crate::source::{Problem, quoted};

pub const RULE: Rule =
    Rule::new("unseen-pods", Check::Input(check), "Totals, quota and node fit leave those pods out.");

fn check<'a>(context: &Context<'a>) -> Vec<(&'a Meta, Found)> {
    let objects = context.inventory.counted.iter().map(|(_, object)| object).filter(|object| object.hides_pods);
    let found = objects.map(|object| {
        let message = format!(
            "The {} {} will make pods that podcalc cannot see.",
            quoted(&object.kind).trim_matches('`'),
            quoted(&object.meta.name)
        );
        (
            &object.meta,
            Found(
                Problem::info(object.meta.span, message)
                    .hint("Paste what its operator makes, from `kubectl get pods -o yaml`."),
                None,
            ),
        )
    });
    found.collect()
}
