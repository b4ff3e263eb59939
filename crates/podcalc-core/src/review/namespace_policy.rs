//! A namespace with neither a LimitRange nor a ResourceQuota.

use std::collections::HashMap;

use podcalc_yaml::{Diagnostic, code, markup, quoted};

use super::{Check, Found, Rule};
use crate::facts::Facts;
use crate::model::Meta;

pub const RULE: Rule = Rule::new("namespace-policy", Check::Input(check), || {
    markup!["Nothing gives its pods defaults, or stops it from taking the whole cluster."]
});

/// One pasted workload says nothing about its namespace, so this takes two, or the Namespace itself.
fn check(facts: &Facts) -> Vec<(&Meta, Found)> {
    let inventory = &facts.inventory;
    let mut namespaces: HashMap<&str, (&Meta, usize)> =
        inventory.namespaces.iter().map(|(name, meta)| (&**name, (&**meta, 1))).collect();
    for workload in
        inventory.workloads.iter().filter(|workload| !workload.meta.live && workload.spec.node_name.is_none())
    {
        namespaces.entry(workload.namespace()).or_insert((&workload.meta, 0)).1 += 1;
    }
    let policies =
        inventory.limit_ranges.iter().map(|range| &range.meta).chain(inventory.quotas.iter().map(|quota| &quota.meta));
    policies.for_each(|policy| _ = namespaces.remove(policy.namespace()));
    let found = namespaces.into_iter().filter(|(_, (_, signs))| *signs > 1).map(|(name, (meta, _))| {
        let problem = Diagnostic::info(
            meta.span,
            markup!["The namespace ", quoted(name), " has no LimitRange or ResourceQuota in this input."],
        );
        (
            meta,
            Found(
                problem.hint(markup![
                    "If the cluster has them, paste ",
                    code("kubectl get limitrange,resourcequota -o yaml"),
                    "."
                ]),
                None,
            ),
        )
    });
    found.collect()
}
