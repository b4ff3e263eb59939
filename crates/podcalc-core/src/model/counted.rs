//! Any object as a ResourceQuota sees it.

use podcalc_yaml::Span;

use super::field::Field;
use super::resources::read_list;
use super::shared_names::shared_name;
use super::{ClaimTerms, Meta, Name, ResourceList};
use crate::quantity::Quantity;

#[derive(Clone, Debug)]
pub struct Counted {
    pub kind: Name,
    pub meta: Meta,
    /// Each key of a quota that it is charged to, and how many times.
    pub counts: Vec<(Name, usize)>,
    pub claim: Option<Claim>,
    /// What it holds for the pods of other custom resources.
    pub shared_part: Option<std::sync::Arc<super::SharedPart>>,
    /// No view shows it, and the report only counts it by its kind.
    pub is_skipped: bool,
    /// It will make pods, and holds no template for them.
    pub hides_pods: bool,
    /// It has a GitOps tool apply other objects, in any namespace.
    pub is_deployer: bool,
}

/// A PersistentVolumeClaim, or a template for one.
#[derive(Clone, Debug)]
pub struct Claim {
    /// For an ephemeral volume, the name of the volume.
    pub name: Name,
    pub requests: ResourceList,
    pub terms: Box<ClaimTerms>,
    pub span: Span,
}

impl Claim {
    pub fn size(&self) -> Option<Quantity> {
        self.requests.get("storage").map(|size| size.quantity)
    }

    /// The class that it names, or `default` if it leaves that open. An empty name asks for no class.
    pub fn class_name<'a>(&'a self, default: Option<&'a Name>) -> Option<&'a Name> {
        self.terms.class.as_ref().map(|class| &class.value).or(default).filter(|name| !name.is_empty())
    }

    pub(super) fn read(object: Field<'_>) -> Self {
        Self {
            name: object.at("metadata.name").name_or_empty(),
            requests: read_list(object.at("spec.resources.requests")),
            terms: Box::new(ClaimTerms::read(object)),
            span: object.at("metadata.name").span(),
        }
    }

    pub(super) fn of_ephemeral_volume(volume: Field<'_>) -> Option<Self> {
        let claim = Self::read(volume.peek_at("ephemeral.volumeClaimTemplate").if_set()?);
        Some(Self { name: volume.get("name").name_or_empty(), ..claim })
    }
}

/// Kinds of the core group that a quota also knows without `count/`.
const COUNTED_BY_BARE_NAME: [&str; 5] = ["ConfigMap", "Secret", "Service", "ReplicationController", "ResourceQuota"];

impl Counted {
    pub(super) fn read(object: Field<'_>, group: &str, kind: &str) -> Self {
        let resource = guess_kind_to_resource(kind);
        let mut counts = vec![(object_count_quota_resource_name_for(group, &resource), 1)];
        if group.is_empty() && COUNTED_BY_BARE_NAME.contains(&kind) {
            counts.push((resource.into(), 1));
        }
        match (group, kind) {
            // Its controller makes a ReplicaSet at once.
            ("apps", "Deployment") => counts.push(("count/replicasets.apps".into(), 1)),
            ("", "Service") => add_service_usage(object.peek("spec"), &mut counts),
            _ => {}
        }
        Self {
            kind: shared_name(kind),
            meta: Meta::read(object),
            counts,
            claim: None,
            shared_part: None,
            is_skipped: false,
            hides_pods: false,
            is_deployer: super::deployer::is_deployer(group, kind),
        }
    }
}

/// Upstream: `k8s.io/apiserver/pkg/quota/v1/generic/evaluator.go`.
#[doc(alias = "ObjectCountQuotaResourceNameFor")]
fn object_count_quota_resource_name_for(group: &str, resource: &str) -> Name {
    if group.is_empty() { format!("count/{resource}").into() } else { format!("count/{resource}.{group}").into() }
}

/// Upstream: `Usage` in `pkg/quota/v1/evaluator/core/services.go`.
fn add_service_usage(spec: Field<'_>, counts: &mut Vec<(Name, usize)>) {
    let load_balancers = match spec.peek("type").text() {
        Some("NodePort") => 0,
        Some("LoadBalancer") => 1,
        _ => return,
    };
    let ports = spec.get("ports").items();
    let node_ports = if spec.get("allocateLoadBalancerNodePorts").boolean() == Some(false) {
        ports.filter(|port| port.get("nodePort").is_set()).count()
    } else {
        ports.count()
    };
    counts.push(("services.nodeports".into(), node_ports));
    counts.push(("services.loadbalancers".into(), load_balancers));
}

/// The plural that names a kind's resource. Unlike upstream's guess, it keeps a `y` after a vowel, as in `gateways`.
///
/// Upstream: `k8s.io/apimachinery/pkg/api/meta/restmapper.go`.
#[doc(alias = "UnsafeGuessKindToResource")]
fn guess_kind_to_resource(kind: &str) -> String {
    let singular = kind.to_lowercase();
    if singular == "endpoints" {
        return singular;
    }
    if singular.ends_with('s') {
        return singular + "es";
    }
    if let Some(stem) = singular.strip_suffix('y')
        && !stem.ends_with(['a', 'e', 'o', 'u'])
    {
        return format!("{stem}ies");
    }
    singular + "s"
}
