//! A KubeSchedulerConfiguration's profiles.

use podcalc_yaml::{Markup, Span, code, markup};

use super::field::Field;
use super::{Labels, Name, SpreadConstraint};
use crate::quantity::{CPU, MEMORY};

#[derive(Clone, Debug)]
pub struct SchedulerConfiguration {
    pub span: Span,
    pub profiles: Vec<Profile>,
}

#[derive(Clone, Debug)]
pub struct Profile {
    pub name: Name,
    multi_point: PluginSet,
    filter: PluginSet,
    score: PluginSet,
    post_filter: PluginSet,
    pub ignored_resources: Vec<Name>,
    pub ignored_resource_groups: Vec<Name>,
    pub strategy: ScoringStrategy,
    /// Each with its weight.
    pub scored_resources: Vec<(Name, i64)>,
    pub balanced_resources: Vec<(Name, i64)>,
    pub hard_pod_affinity_weight: i64,
    pub ignores_preferences_of_others: bool,
    /// `None` for the built-in ones.
    pub default_spread: Option<Vec<SpreadConstraint>>,
    /// Settings that podcalc does not apply.
    pub unmodelled: Vec<(Markup, Span)>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum ScoringStrategy {
    LeastAllocated,
    MostAllocated,
    /// Points of utilization and score, the score out of 10.
    RequestedToCapacityRatio(Vec<(i128, i128)>),
}

#[derive(Clone, Debug, Default)]
struct PluginSet {
    /// Each with its weight.
    enabled: Vec<(Name, i64)>,
    disabled: Vec<Name>,
}

impl PluginSet {
    fn read(field: Field<'_>) -> Self {
        let name = |item: Field<'_>| item.get("name").name().unwrap_or_default();
        Self {
            enabled: field
                .get("enabled")
                .items()
                .map(|item| (name(item), item.get("weight").count().unwrap_or(1).max(1).into()))
                .collect(),
            disabled: field.get("disabled").items().map(name).collect(),
        }
    }

    fn apply(&self, plugin: &str, weight: Option<i64>) -> Option<i64> {
        let enabled = self.enabled.iter().find(|(name, _)| &**name == plugin).map(|(_, weight)| *weight);
        enabled.or(weight.filter(|_| self.disabled.iter().all(|name| &**name != plugin && &**name != "*")))
    }
}

impl Default for Profile {
    fn default() -> Self {
        let cpu_and_memory = || vec![(CPU.into(), 1), (MEMORY.into(), 1)];
        Self {
            name: "default-scheduler".into(),
            multi_point: PluginSet::default(),
            filter: PluginSet::default(),
            score: PluginSet::default(),
            post_filter: PluginSet::default(),
            ignored_resources: Vec::new(),
            ignored_resource_groups: Vec::new(),
            strategy: ScoringStrategy::LeastAllocated,
            scored_resources: cpu_and_memory(),
            balanced_resources: cpu_and_memory(),
            hard_pod_affinity_weight: 1,
            ignores_preferences_of_others: false,
            default_spread: None,
            unmodelled: Vec::new(),
        }
    }
}

impl Profile {
    pub fn filters_with(&self, plugin: &str) -> bool {
        self.filter.apply(plugin, self.multi_point.apply(plugin, Some(1))).is_some()
    }

    pub fn preempts(&self) -> bool {
        self.post_filter.apply("DefaultPreemption", self.multi_point.apply("DefaultPreemption", Some(1))).is_some()
    }

    /// `None` if the plugin does not score.
    pub fn weight(&self, plugin: &str, default: i64) -> Option<i64> {
        self.score.apply(plugin, self.multi_point.apply(plugin, Some(default)))
    }

    fn read(field: Field<'_>) -> Self {
        let defaults = Self::default();
        let configs: Vec<_> = field.get("pluginConfig").items().collect();
        let args = |plugin| {
            configs.iter().find(|config| config.get("name").text() == Some(plugin)).unwrap_or(&field).get("args")
        };
        let (fit, affinity, spread) = (args("NodeResourcesFit"), args("InterPodAffinity"), args("PodTopologySpread"));
        let resources = |field: Field<'_>| {
            let weighted = field.items().map(|item| {
                (item.get("name").name().unwrap_or_default(), item.get("weight").count().unwrap_or(1).max(1).into())
            });
            Some(weighted.collect::<Vec<_>>()).filter(|resources| !resources.is_empty())
        };
        let point = |item: Field<'_>| {
            (item.get("utilization").count().unwrap_or(0).into(), item.get("score").count().unwrap_or(0).into())
        };
        let strategy = match fit.at("scoringStrategy.type").choice(&[
            ("LeastAllocated", 0),
            ("MostAllocated", 1),
            ("RequestedToCapacityRatio", 2),
        ]) {
            Some(1) => ScoringStrategy::MostAllocated,
            Some(2) => ScoringStrategy::RequestedToCapacityRatio(
                fit.at("scoringStrategy.requestedToCapacityRatio.shape").items().map(point).collect(),
            ),
            _ => ScoringStrategy::LeastAllocated,
        };
        let constraints =
            spread.get("defaultConstraints").items().map(|item| SpreadConstraint::read(item, &Labels::default()));
        Self {
            name: field.get("schedulerName").name().unwrap_or(defaults.name),
            multi_point: PluginSet::read(field.at("plugins.multiPoint")),
            filter: PluginSet::read(field.at("plugins.filter")),
            score: PluginSet::read(field.at("plugins.score")),
            post_filter: PluginSet::read(field.at("plugins.postFilter")),
            ignored_resources: fit.get("ignoredResources").names(),
            ignored_resource_groups: fit.get("ignoredResourceGroups").names(),
            strategy,
            scored_resources: resources(fit.at("scoringStrategy.resources")).unwrap_or(defaults.scored_resources),
            balanced_resources: resources(args("NodeResourcesBalancedAllocation").get("resources"))
                .unwrap_or(defaults.balanced_resources),
            hard_pod_affinity_weight: affinity.get("hardPodAffinityWeight").count().unwrap_or(1).into(),
            ignores_preferences_of_others: affinity
                .get("ignorePreferredTermsOfExistingPods")
                .boolean()
                .unwrap_or(false),
            default_spread: (spread.get("defaultingType").text() == Some("List")).then(|| constraints.collect()),
            unmodelled: Vec::from_iter(
                args("NodeAffinity")
                    .get("addedAffinity")
                    .if_set()
                    .map(|added| (markup!["the profile's ", code("addedAffinity")], added.key_span)),
            ),
        }
    }
}

impl SchedulerConfiguration {
    pub(super) fn read(config: Field<'_>) -> Self {
        let mut profiles: Vec<_> = config.get("profiles").items().map(Profile::read).collect();
        if profiles.is_empty() {
            profiles.push(Profile::default());
        }
        if let Some(extender) = config.get("extenders").items().next() {
            profiles
                .iter_mut()
                .for_each(|profile| profile.unmodelled.push(("scheduler extenders".into(), extender.key_span)));
        }
        Self { span: config.key_span, profiles }
    }
}
