//! # What it does
//! Finds a namespace with neither a LimitRange nor a ResourceQuota.
//!
//! One pasted workload says little about its namespace, so the rule needs two workloads, or one and the Namespace
//! itself.
//!
//! # Why it matters
//! Nothing gives the namespace's pods default requests, or stops them from taking the whole cluster.
//!
//! # Example
//! ```diff
//!  apiVersion: v1
//!  kind: Namespace
//!  metadata: {name: shop}
//!  ---
//!  apiVersion: v1
//!  kind: Pod
//!  metadata: {name: web, namespace: shop}
//!  spec: {containers: [{name: app, image: app}]}
//! +---
//! +apiVersion: v1
//! +kind: ResourceQuota
//! +metadata: {name: team, namespace: shop}
//! +spec: {hard: {pods: 20}}
//! ```

use std::collections::HashMap;

use podcalc_yaml::{code, markup, quoted};

use crate::facts::Facts;
use crate::model::Meta;
use crate::review::finding::{Findings, info};
use crate::review::{Check, Rule};

pub const RULE: Rule = Rule {
    name: "namespace-policy",
    why: || {
        "Without them, pods in the namespace get no default requests or limits, and can use the whole cluster.".into()
    },
    is_verbatim: false,
    check: Check::Input(check),
};

/// What the input has of one namespace.
struct Namespace<'a> {
    /// The Namespace, or else its first workload. The finding points at this object.
    first_object: &'a Meta,
    objects: usize,
}

fn check(facts: &Facts, findings: &mut Findings<'_>) {
    let inventory = &facts.inventory;
    let mut namespaces = HashMap::new();
    for (name, meta) in inventory.namespaces.iter() {
        namespaces.insert(&**name, Namespace { first_object: meta, objects: 1 });
    }
    for workload in &inventory.workloads {
        if !workload.meta.live && workload.spec.node_name.is_none() {
            let new = Namespace { first_object: &workload.meta, objects: 0 };
            namespaces.entry(workload.namespace()).or_insert(new).objects += 1;
        }
    }
    for range in &inventory.limit_ranges {
        namespaces.remove(range.meta.namespace());
    }
    for quota in &inventory.quotas {
        namespaces.remove(quota.meta.namespace());
    }

    for (name, Namespace { first_object, objects }) in namespaces {
        if objects < 2 {
            continue;
        }
        let message = markup!["The namespace ", quoted(name), " has no LimitRange or ResourceQuota in your YAML."];
        let hint = markup![
            "If the cluster has them, paste the output of ",
            code("kubectl get limitrange,resourcequota -o yaml"),
            "."
        ];
        findings.add_for(first_object, info(first_object.span, message).with_hint(hint));
    }
}
