//! A namespace with neither a LimitRange nor a ResourceQuota.

use std::collections::HashMap;

use super::{Check, Context, Found, Rule};
use crate::model::Meta;
use crate::source::{Problem, quoted};

pub const RULE: Rule = Rule::new(
    "namespace-policy",
    Check::Input(check),
    "Nothing gives its pods defaults, or stops it from taking the whole cluster.",
);

/// One pasted workload says nothing about its namespace, so this takes two, or the Namespace itself.
fn check<'a>(context: &Context<'a>) -> Vec<(&'a Meta, Found)> {
    let inventory = context.inventory;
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
        let problem = Problem::info(
            meta.span,
            format!("The namespace {} has no LimitRange or ResourceQuota in this input.", quoted(name)),
        );
        (
            meta,
            Found(problem.hint("If the cluster has them, paste `kubectl get limitrange,resourcequota -o yaml`."), None),
        )
    });
    found.collect()
}
