//! Objects that an operator will make pods for.

use podcalc_yaml::{Diagnostic, code, markup, quoted};

use super::{Check, Found, Rule};
use crate::facts::Facts;
use crate::model::Meta;

pub const RULE: Rule =
    Rule::new("unseen-pods", Check::Input(check), || markup!["Totals, quota and node fit leave those pods out."]);

fn check(facts: &Facts) -> Vec<(&Meta, Found)> {
    let objects = facts.inventory.counted.iter().map(|(_, object)| object).filter(|object| object.hides_pods);
    let found = objects.map(|object| {
        let message =
            markup!["The ", object.kind, " ", quoted(&object.meta.name), " will make pods that podcalc cannot see."];
        (
            &object.meta,
            Found(
                Diagnostic::info(object.meta.span, message).hint(markup![
                    "Paste what its operator makes, from ",
                    code("kubectl get pods -o yaml"),
                    "."
                ]),
                None,
            ),
        )
    });
    found.collect()
}
