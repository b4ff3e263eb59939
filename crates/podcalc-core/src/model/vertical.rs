//! A VerticalPodAutoscaler, with the recommendation in its status.

use super::field::Field;
use super::meta::read_target_reference;
use super::resources::read_list;
use super::{ByName, Meta, Name, ResourceList, Spanned};

#[derive(Clone, Debug)]
pub struct VerticalAutoscaler {
    pub meta: Meta,
    /// The kind and name of what it scales.
    pub target: (Name, Name),
    pub update_mode: Spanned<Name>,
    /// By the name of a container, or `*` for all others.
    pub policies: ByName<ContainerPolicy>,
    /// The recommended `target` of each container.
    pub recommendations: ByName<ResourceList>,
}

#[derive(Clone, Debug, Default)]
pub struct ContainerPolicy {
    is_off: bool,
    /// `None` for every resource.
    controlled: Option<Vec<Name>>,
    pub requests_only: bool,
    pub min_allowed: ResourceList,
    pub max_allowed: ResourceList,
}

impl VerticalAutoscaler {
    pub(super) fn read(object: Field<'_>) -> Self {
        let mode = object.at("spec.updatePolicy.updateMode");
        let mut policies = ByName::default();
        for policy in object.at("spec.resourcePolicy.containerPolicies").items() {
            policies.insert(policy.get("containerName").name_or_empty(), ContainerPolicy::read(policy));
        }
        let mut recommendations = ByName::default();
        for item in object.at("status.recommendation.containerRecommendations").items() {
            recommendations.insert(item.get("containerName").name_or_empty(), read_list(item.get("target")));
        }
        Self {
            meta: Meta::read(object),
            target: read_target_reference(object.at("spec.targetRef")),
            update_mode: mode.spanned(mode.name().unwrap_or_else(|| "Recreate".into())),
            policies,
            recommendations,
        }
    }

    pub fn is_off(&self) -> bool {
        &*self.update_mode.value == "Off"
    }

    /// `None` if it leaves this resource of this container alone.
    pub fn policy(&self, container: &str, resource: &str) -> Option<ContainerPolicy> {
        let policy = self.policies.get(container).or(self.policies.get("*")).cloned().unwrap_or_default();
        if policy.controls(resource) { Some(policy) } else { None }
    }
}

impl ContainerPolicy {
    fn read(policy: Field<'_>) -> Self {
        Self {
            is_off: policy.get("mode").text() == Some("Off"),
            controlled: policy.get("controlledResources").if_set().map(Field::names),
            requests_only: policy.get("controlledValues").text() == Some("RequestsOnly"),
            min_allowed: read_list(policy.get("minAllowed")),
            max_allowed: read_list(policy.get("maxAllowed")),
        }
    }

    fn controls(&self, resource: &str) -> bool {
        !self.is_off && self.controlled.as_ref().is_none_or(|names| names.iter().any(|name| &**name == resource))
    }
}
