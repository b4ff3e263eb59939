//! What a quota charges for a pod or another object, and which pods it covers.

use std::borrow::Cow;

use crate::admission::{Pod, names};
use crate::matching;
use crate::model::{Claim, Counted, Name, Requirement, Side};
use crate::order::Order;
use crate::pod::{self, QosClass, Totals};
use crate::quantity::{self, Quantity};
use crate::release::Features;

/// Amounts by the keys of `spec.hard`.
pub type Usage = Totals;

const ONE: Quantity = Quantity::from_units(1);

pub fn of_pod(pod: &Pod, features: &Features) -> Usage {
    let mut usage = Usage::from_iter([("count/pods".into(), ONE)]);
    if pod.workload.status.finished {
        return usage;
    }
    usage.insert("pods", ONE);
    // Quota does not heed a pod-level resize.
    let features = Features { pod_level_resize_status: false, ..*features };
    let [requests, limits] = Side::BOTH.map(|side| match pod.spec.resources {
        Some(_) => Cow::Owned(pod::totals(&pod.spec, side, pod.resources_options(&features))),
        None => Cow::Borrowed(pod.totals(side)),
    });
    for (resource, amount) in requests.iter() {
        let is_standard = names::CONTAINER_RESOURCES.contains(&&**resource) || quantity::is_hugepages(resource);
        let is_device_class =
            features.quota_counts_device_classes && resource.starts_with("deviceclass.resource.kubernetes.io/");
        if is_standard {
            usage.insert(resource.clone(), *amount);
        }
        if is_standard || is_device_class || names::is_extended(resource, &features) {
            usage.insert(format!("requests.{resource}"), *amount);
        }
    }
    for (resource, amount) in limits.iter().filter(|(resource, _)| names::CONTAINER_RESOURCES.contains(&&***resource)) {
        usage.insert(format!("limits.{resource}"), *amount);
    }
    usage
}

pub fn of_claims(claims: &[Claim]) -> Usage {
    let mut usage = Usage::default();
    for claim in claims {
        let storage = claim.requests.get("storage").map_or(Quantity::ZERO, |amount| amount.quantity.rounded_up());
        let prefixes = [String::new()]
            .into_iter()
            .chain(claim.storage_class.iter().map(|class| format!("{class}.storageclass.storage.k8s.io/")));
        let charges = prefixes.flat_map(|prefix| {
            [(format!("{prefix}persistentvolumeclaims"), ONE), (format!("{prefix}requests.storage"), storage)]
        });
        usage.add(
            &charges
                .chain([("count/persistentvolumeclaims".into(), ONE)])
                .map(|(key, amount)| (key.into(), amount))
                .collect(),
            1,
        );
    }
    usage
}

pub fn of_object(object: &Counted) -> Usage {
    match &object.claim {
        Some(claim) => of_claims(std::slice::from_ref(claim)),
        None => object.counts.iter().map(|(key, count)| (key.clone(), Quantity::from_units(*count as i128))).collect(),
    }
}

pub fn is_in_scope(scope: &Requirement, pod: &Pod) -> bool {
    match &*scope.key {
        "Terminating" => pod.spec.has_deadline,
        "NotTerminating" => !pod.spec.has_deadline,
        "BestEffort" => pod.qos == QosClass::BestEffort,
        "NotBestEffort" => pod.qos != QosClass::BestEffort,
        "PriorityClass" => matching::holds(scope, pod.spec.priority_class_name.as_ref().map(|name| &name.value)),
        "CrossNamespacePodAffinity" => pod
            .spec
            .placement
            .pod_affinity_terms()
            .any(|term| !term.namespaces.is_empty() || term.namespace_selector.is_some()),
        _ => false,
    }
}

/// The containers that must state the amount which this key tracks, and do not. Sorted by name.
pub fn unspecified<'a>(pod: &'a Pod, key: &str) -> Vec<&'a Name> {
    let (side, resource) = key
        .strip_prefix("limits.")
        .map_or((Side::Requests, key.trim_start_matches("requests.")), |resource| (Side::Limits, resource));
    if !quantity::is_cpu_or_memory(resource) || pod::has_pod_level(&pod.spec, &Side::BOTH) {
        return Vec::new();
    }
    let lacking = pod.spec.containers.iter().filter(|container| !container.resources.side(side).contains(resource));
    let mut names: Vec<_> = lacking.map(|container| &container.name).collect();
    names.order();
    names
}
