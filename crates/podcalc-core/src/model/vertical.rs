//! A VerticalPodAutoscaler, with the recommendation in its status.

use super::field::Field;
use super::resources::read_list;
use super::{ByName, Meta, Name, ResourceList, Spanned};

#[derive(Clone, Debug)]
pub struct VerticalAutoscaler {
    pub meta: Meta,
    pub target: (Name, Name),
    pub update_mode: Spanned<Name>,
    pub policies: ByName<ContainerPolicy>,
    /// The `target` of each container.
    pub recommendations: ByName<ResourceList>,
}

#[derive(Clone, Debug, Default)]
pub struct ContainerPolicy {
    is_off: bool,
    controlled: Option<Vec<Name>>,
    pub requests_only: bool,
    pub min_allowed: ResourceList,
    pub max_allowed: ResourceList,
}

impl VerticalAutoscaler {
    pub(super) fn read(object: Field<'_>) -> Self {
        let (target, mode) = (object.at("spec.targetRef"), object.at("spec.updatePolicy.updateMode"));
        let name = |item: Field<'_>| item.get("containerName").name().unwrap_or_default();
        let policy = |item: Field<'_>| ContainerPolicy {
            is_off: item.get("mode").text() == Some("Off"),
            controlled: item.get("controlledResources").if_set().map(Field::names),
            requests_only: item.get("controlledValues").text() == Some("RequestsOnly"),
            min_allowed: read_list(item.get("minAllowed")),
            max_allowed: read_list(item.get("maxAllowed")),
        };
        let policies = object.at("spec.resourcePolicy.containerPolicies").items();
        let recommendations = object.at("status.recommendation.containerRecommendations").items();
        Self {
            meta: Meta::read(object),
            target: (target.get("kind").name().unwrap_or_default(), target.get("name").name().unwrap_or_default()),
            update_mode: mode.spanned(mode.name().unwrap_or_else(|| "Recreate".into())),
            policies: policies.map(|item| (name(item), policy(item))).collect(),
            recommendations: recommendations.map(|item| (name(item), read_list(item.get("target")))).collect(),
        }
    }

    pub fn is_off(&self) -> bool {
        &*self.update_mode.value == "Off"
    }

    /// `None` if it leaves this resource of this container alone.
    pub fn policy(&self, container: &str, resource: &str) -> Option<ContainerPolicy> {
        let policy = self.policies.get(container).or(self.policies.get("*")).cloned().unwrap_or_default();
        let is_listed = policy.controlled.as_ref().is_none_or(|names| names.iter().any(|name| &**name == resource));
        (is_listed && !policy.is_off).then_some(policy)
    }
}
