//! The ExtendedResourceToleration admission plugin, which GKE, EKS and AKS turn on.
//!
//! Upstream: `plugin/pkg/admission/extendedresourcetoleration/admission.go`.

use podcalc_yaml::{listed, markup, quoted};

use crate::caveat::{Caveat, Topic};
use crate::model::{Effect, Platform, PodSpec, Toleration};
use crate::options::Provider;
use crate::{pod, quantity};

/// Lets a pod onto the nodes that are tainted with the name of a device that it requests.
#[doc(alias = "ExtendedResourceToleration")]
pub fn admit(spec: &mut PodSpec, platform: Option<Platform>) -> Option<Caveat> {
    let platform = platform?;
    let title = match platform.provider {
        Provider::Gke => "GKE",
        Provider::Eks => "EKS",
        Provider::Aks => "AKS",
        _ => return None,
    };
    let mut added = Vec::new();
    for resource in pod::aggregate_container_requests(spec).names().filter(|name| !quantity::is_native_resource(name)) {
        let toleration =
            Toleration { key: resource.clone(), value: None, effect: Some(Effect::NoSchedule), is_temporary: false };
        if !spec.tolerations.contains(&toleration) {
            spec.tolerations.push(toleration);
            added.push(quoted(resource));
        }
    }
    if added.is_empty() {
        return None;
    }
    let message = markup![
        "podcalc assumes that ",
        title,
        " gives this pod a toleration for the NoSchedule taint ",
        listed(added),
        ", as it does for each device that a pod requests."
    ];
    Some(Caveat::new(Topic::Fit, platform.span, message))
}
