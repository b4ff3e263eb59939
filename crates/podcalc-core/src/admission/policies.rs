//! The policy objects in force. One that the API server would refuse is not applied.

use std::collections::BTreeMap;
use std::sync::Arc;

use podcalc_yaml::Span;

use super::platform::nodes::{self, Kubelets};
use super::{RefusedObject, runtime_class, validation};
use crate::memo::same_objects;
use crate::model::{
    Cluster, Inventory, LimitRange, Meta, Name, Platform, PodSpec, PriorityClass, ResourceQuota, RuntimeClass,
};
use crate::release::Features;

/// The policies that apply to each pod by itself. Quotas are not among them, since they depend on the other pods.
#[derive(Debug, Default)]
pub struct Policies {
    pub runtime_classes: BTreeMap<Name, Arc<RuntimeClass>>,
    pub priority_classes: BTreeMap<Name, Arc<PriorityClass>>,
    /// By namespace, and in input order.
    limit_ranges: BTreeMap<String, Vec<Arc<LimitRange>>>,
    /// The namespaces with a label or an annotation that a webhook acts on.
    pub(super) marked_namespaces: BTreeMap<Name, Arc<Meta>>,
    pub(super) cluster: Option<Arc<Cluster>>,
    pub(super) kubelets: Kubelets,
    pub platform: Option<Platform>,
}

impl Policies {
    pub fn limit_ranges(&self, namespace: &str) -> &[Arc<LimitRange>] {
        self.limit_ranges.get(namespace).map_or(&[], Vec::as_slice)
    }

    /// Where the pod names a RuntimeClass that was not pasted.
    pub fn missing_runtime_class(&self, spec: &PodSpec) -> Option<Span> {
        let name = spec.runtime_class_name.as_ref()?;
        runtime_class::class_of(spec, self).is_none().then_some(name.span)
    }
}

/// Equal policies are the very same objects, so a pod that was defaulted by the one need not be defaulted again.
impl PartialEq for Policies {
    fn eq(&self, other: &Self) -> bool {
        // There is no `..` in this pattern, so that a new field cannot be left out of the comparison.
        let Self { runtime_classes, priority_classes, limit_ranges, marked_namespaces, cluster, kubelets, platform } =
            self;
        same_objects(runtime_classes.values(), other.runtime_classes.values())
            && same_objects(priority_classes.values(), other.priority_classes.values())
            && same_objects(limit_ranges.values().flatten(), other.limit_ranges.values().flatten())
            && same_objects(marked_namespaces.values(), other.marked_namespaces.values())
            && same_objects(cluster, &other.cluster)
            && (kubelets, platform) == (&other.kubelets, &other.platform)
    }
}

/// The input's policy objects, sorted into those that pass validation and those that do not.
#[derive(Default)]
pub(super) struct ValidatedPolicies {
    pub policies: Policies,
    pub quotas: Vec<Arc<ResourceQuota>>,
    pub invalid: Vec<RefusedObject>,
}

impl ValidatedPolicies {
    pub fn new(inventory: &Inventory, features: &Features) -> Self {
        let Self { mut policies, mut quotas, mut invalid } = Self::default();
        for range in &inventory.limit_ranges {
            let errors = validation::validate_limit_range(range, features);
            match RefusedObject::if_any("LimitRange", &range.meta, errors) {
                Some(refused) => invalid.push(refused),
                None => policies.limit_ranges.entry(range.meta.namespace().into()).or_default().push(range.clone()),
            }
        }
        for quota in &inventory.quotas {
            let errors = validation::validate_resource_quota(quota, features);
            match RefusedObject::if_any("ResourceQuota", &quota.meta, errors) {
                Some(refused) => invalid.push(refused),
                None => quotas.push(quota.clone()),
            }
        }
        for (name, class) in &inventory.runtime_classes {
            let errors = validation::validate_runtime_class(class, features);
            match RefusedObject::if_any("RuntimeClass", &class.meta, errors) {
                Some(refused) => invalid.push(refused),
                None => _ = policies.runtime_classes.insert(name.clone(), class.clone()),
            }
        }
        for (name, class) in &inventory.priority_classes {
            let errors = validation::validate_priority_class(class);
            match RefusedObject::if_any("PriorityClass", &class.meta, errors) {
                Some(refused) => invalid.push(refused),
                None => _ = policies.priority_classes.insert(name.clone(), class.clone()),
            }
        }
        for (name, namespace) in inventory.namespaces.iter().filter(|(_, namespace)| !namespace.marks.is_empty()) {
            policies.marked_namespaces.insert(name.clone(), namespace.clone());
        }
        policies.cluster.clone_from(&inventory.cluster);
        policies.kubelets = Kubelets::of(inventory, features);
        policies.platform = nodes::platform(inventory);
        Self { policies, quotas, invalid }
    }
}
