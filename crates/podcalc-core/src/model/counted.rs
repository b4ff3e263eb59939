//! Any object as a ResourceQuota sees it.

use podcalc_yaml::Span;

use super::field::Field;
use super::resources::read_list;
use super::{Meta, Name, ResourceList};

#[derive(Clone, Debug)]
pub struct Counted {
    pub kind: Name,
    pub meta: Meta,
    /// Each key of a quota that it is charged to, and how many times.
    pub counts: Vec<(Name, usize)>,
    pub claim: Option<Claim>,
    /// podcalc shows nothing else of it.
    pub is_skipped: bool,
    /// It will make pods, and holds no template for them.
    pub hides_pods: bool,
}

/// A PersistentVolumeClaim, or a StatefulSet's template for one.
#[derive(Clone, Debug)]
pub struct Claim {
    pub requests: ResourceList,
    pub storage_class: Option<Name>,
    pub span: Span,
}

impl Claim {
    pub(super) fn read(object: Field<'_>) -> Self {
        Self {
            requests: read_list(object.at("spec.resources.requests")),
            storage_class: object.at("spec.storageClassName").name(),
            span: object.at("metadata.name").span(),
        }
    }
}

/// Kinds of the core group that a quota also knows without `count/`.
const COUNTED_BY_BARE_NAME: [&str; 5] = ["ConfigMap", "Secret", "Service", "ReplicationController", "ResourceQuota"];

impl Counted {
    pub(super) fn read(object: Field<'_>, group: &str, kind: &str) -> Self {
        let plural = plural(kind);
        let mut counts =
            vec![(if group.is_empty() { format!("count/{plural}") } else { format!("count/{plural}.{group}") }, 1)];
        if group.is_empty() && COUNTED_BY_BARE_NAME.contains(&kind) {
            counts.push((plural, 1));
        }
        let spec = object.peek("spec");
        let service_type = if kind == "Service" { spec.peek("type").text() } else { None };
        match (group, kind, service_type) {
            ("apps", "Deployment", _) => counts.push(("count/replicasets.apps".into(), 1)),
            ("", "Service", Some(exposure @ ("NodePort" | "LoadBalancer"))) => {
                let allocates = spec.get("allocateLoadBalancerNodePorts").boolean() != Some(false);
                let node_ports =
                    spec.get("ports").items().filter(|port| allocates || port.get("nodePort").is_set()).count();
                counts.extend([
                    ("services.nodeports".into(), node_ports),
                    ("services.loadbalancers".into(), usize::from(exposure == "LoadBalancer")),
                ]);
            }
            _ => {}
        }
        let counts = counts.into_iter().map(|(key, count)| (key.into(), count)).collect();
        Self { kind: kind.into(), meta: Meta::read(object), counts, claim: None, is_skipped: false, hides_pods: false }
    }
}

/// As kubectl guesses a resource's name from its kind.
fn plural(kind: &str) -> String {
    let lower = kind.to_lowercase();
    match lower.strip_suffix('y').filter(|stem| !stem.ends_with(['a', 'e', 'o', 'u'])) {
        Some(stem) => format!("{stem}ies"),
        None if lower == "endpoints" => lower,
        None if lower.ends_with('s') => lower + "es",
        None => lower + "s",
    }
}
