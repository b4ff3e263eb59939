//! A KubeSchedulerConfiguration: which plugins each profile runs, with what weights and arguments.
//!
//! Upstream: `pkg/scheduler/apis/config/`.

use podcalc_yaml::{Markup, Span, code, markup};

use super::field::Field;
use super::{Labels, Name, SpreadConstraint};
use crate::quantity::{CPU, MEMORY};

pub const DEFAULT_SCHEDULER_NAME: &str = "default-scheduler";
const DEFAULT_HARD_POD_AFFINITY_WEIGHT: i64 = 1;

#[derive(Clone, Debug)]
pub struct SchedulerConfiguration {
    pub span: Span,
    pub profiles: Vec<Profile>,
}

#[doc(alias = "KubeSchedulerProfile")]
#[derive(Clone, Debug)]
pub struct Profile {
    pub name: Name,
    multi_point: PluginSet,
    filter: PluginSet,
    score: PluginSet,
    post_filter: PluginSet,
    pub node_resources_fit: NodeResourcesFitArgs,
    pub balanced_allocation: BalancedAllocationArgs,
    pub inter_pod_affinity: InterPodAffinityArgs,
    pub pod_topology_spread: PodTopologySpreadArgs,
    /// Settings that podcalc does not apply.
    pub unmodelled: Vec<(Markup, Span)>,
}

#[derive(Clone, Debug)]
pub struct NodeResourcesFitArgs {
    pub ignored_resources: Vec<Name>,
    pub ignored_resource_groups: Vec<Name>,
    pub strategy: ScoringStrategy,
    /// The resources that are scored.
    pub resources: Vec<Weighted>,
}

#[derive(Clone, Debug)]
pub enum ScoringStrategy {
    LeastAllocated,
    MostAllocated,
    RequestedToCapacityRatio(Vec<ShapePoint>),
}

#[doc(alias = "UtilizationShapePoint")]
#[derive(Clone, Debug)]
pub struct ShapePoint {
    /// In percent.
    pub utilization: i64,
    /// Out of 10.
    pub score: i64,
}

#[doc(alias = "NodeResourcesBalancedAllocationArgs")]
#[derive(Clone, Debug)]
pub struct BalancedAllocationArgs {
    pub resources: Vec<Weighted>,
}

#[derive(Clone, Debug)]
pub struct InterPodAffinityArgs {
    pub hard_pod_affinity_weight: i64,
    pub ignore_preferred_terms_of_existing_pods: bool,
}

#[derive(Clone, Debug)]
pub struct PodTopologySpreadArgs {
    /// `None` for the built-in ones.
    pub default_constraints: Option<Vec<SpreadConstraint>>,
}

/// A plugin or a resource, with its weight.
#[derive(Clone, Debug)]
pub struct Weighted {
    pub name: Name,
    pub weight: i64,
}

/// What a profile changes at one extension point.
#[derive(Clone, Debug, Default)]
struct PluginSet {
    enabled: Vec<Weighted>,
    disabled: Vec<Name>,
}

impl SchedulerConfiguration {
    pub(super) fn read(config: Field<'_>) -> Self {
        let mut profiles: Vec<_> = config.get("profiles").items().map(Profile::read).collect();
        if profiles.is_empty() {
            profiles.push(Profile::default());
        }
        if let Some(extender) = config.get("extenders").items().next() {
            for profile in &mut profiles {
                profile.unmodelled.push(("scheduler extenders".into(), extender.key_span));
            }
        }
        Self { span: config.key_span, profiles }
    }
}

impl Default for Profile {
    fn default() -> Self {
        Self {
            name: DEFAULT_SCHEDULER_NAME.into(),
            multi_point: PluginSet::default(),
            filter: PluginSet::default(),
            score: PluginSet::default(),
            post_filter: PluginSet::default(),
            node_resources_fit: NodeResourcesFitArgs {
                ignored_resources: Vec::new(),
                ignored_resource_groups: Vec::new(),
                strategy: ScoringStrategy::LeastAllocated,
                resources: default_resources(),
            },
            balanced_allocation: BalancedAllocationArgs { resources: default_resources() },
            inter_pod_affinity: InterPodAffinityArgs {
                hard_pod_affinity_weight: DEFAULT_HARD_POD_AFFINITY_WEIGHT,
                ignore_preferred_terms_of_existing_pods: false,
            },
            pod_topology_spread: PodTopologySpreadArgs { default_constraints: None },
            unmodelled: Vec::new(),
        }
    }
}

impl Profile {
    pub fn runs_filter(&self, plugin: &str) -> bool {
        self.weight_at(&self.filter, plugin, 1).is_some()
    }

    pub fn runs_post_filter(&self, plugin: &str) -> bool {
        self.weight_at(&self.post_filter, plugin, 1).is_some()
    }

    /// `None` if the profile turns the plugin's score off.
    pub fn score_weight(&self, plugin: &str, default_weight: i64) -> Option<i64> {
        self.weight_at(&self.score, plugin, default_weight)
    }

    /// `multiPoint` overrides the default, and an extension point's own settings override `multiPoint`.
    #[inline]
    fn weight_at(&self, extension_point: &PluginSet, plugin: &str, default_weight: i64) -> Option<i64> {
        if self.multi_point.is_empty() && extension_point.is_empty() {
            return Some(default_weight);
        }
        let inherited = self.multi_point.apply(plugin, Some(default_weight));
        extension_point.apply(plugin, inherited)
    }

    fn read(field: Field<'_>) -> Self {
        let configs: Vec<_> = field.get("pluginConfig").items().collect();
        let node_resources_fit = NodeResourcesFitArgs::read(plugin_args(field, &configs, "NodeResourcesFit"));
        let balanced_args = plugin_args(field, &configs, "NodeResourcesBalancedAllocation");
        let mut unmodelled = Vec::new();
        if let Some(affinity) = plugin_args(field, &configs, "NodeAffinity").get("addedAffinity").if_set() {
            unmodelled.push((markup!["the profile's ", code("addedAffinity")], affinity.key_span));
        }
        Self {
            name: field.get("schedulerName").name().unwrap_or_else(|| DEFAULT_SCHEDULER_NAME.into()),
            multi_point: PluginSet::read(field.at("plugins.multiPoint")),
            filter: PluginSet::read(field.at("plugins.filter")),
            score: PluginSet::read(field.at("plugins.score")),
            post_filter: PluginSet::read(field.at("plugins.postFilter")),
            node_resources_fit,
            balanced_allocation: BalancedAllocationArgs { resources: read_resources(balanced_args.get("resources")) },
            inter_pod_affinity: InterPodAffinityArgs::read(plugin_args(field, &configs, "InterPodAffinity")),
            pod_topology_spread: PodTopologySpreadArgs::read(plugin_args(field, &configs, "PodTopologySpread")),
            unmodelled,
        }
    }
}

/// A profile has no `args` of its own, so for a plugin without a `pluginConfig` this is a field that is not set.
fn plugin_args<'a>(profile: Field<'a>, configs: &[Field<'a>], plugin: &str) -> Field<'a> {
    let config = configs.iter().find(|config| config.get("name").text() == Some(plugin));
    config.unwrap_or(&profile).get("args")
}

impl NodeResourcesFitArgs {
    fn read(args: Field<'_>) -> Self {
        Self {
            ignored_resources: args.get("ignoredResources").names(),
            ignored_resource_groups: args.get("ignoredResourceGroups").names(),
            strategy: ScoringStrategy::read(args.get("scoringStrategy")),
            resources: read_resources(args.at("scoringStrategy.resources")),
        }
    }
}

impl ScoringStrategy {
    fn read(field: Field<'_>) -> Self {
        #[derive(Clone, Copy)]
        enum Type {
            Least,
            Most,
            Ratio,
        }
        let types =
            [("LeastAllocated", Type::Least), ("MostAllocated", Type::Most), ("RequestedToCapacityRatio", Type::Ratio)];
        match field.get("type").choice(&types) {
            None | Some(Type::Least) => Self::LeastAllocated,
            Some(Type::Most) => Self::MostAllocated,
            Some(Type::Ratio) => {
                let points = field.at("requestedToCapacityRatio.shape").items();
                Self::RequestedToCapacityRatio(points.map(ShapePoint::read).collect())
            }
        }
    }
}

impl ShapePoint {
    fn read(point: Field<'_>) -> Self {
        Self {
            utilization: point.get("utilization").count().unwrap_or(0).into(),
            score: point.get("score").count().unwrap_or(0).into(),
        }
    }
}

impl InterPodAffinityArgs {
    fn read(args: Field<'_>) -> Self {
        let weight = args.get("hardPodAffinityWeight").count();
        Self {
            hard_pod_affinity_weight: weight.map_or(DEFAULT_HARD_POD_AFFINITY_WEIGHT, i64::from),
            ignore_preferred_terms_of_existing_pods: args.get("ignorePreferredTermsOfExistingPods").is_true(),
        }
    }
}

impl PodTopologySpreadArgs {
    fn read(args: Field<'_>) -> Self {
        if args.get("defaultingType").text() != Some("List") {
            return Self { default_constraints: None };
        }
        let constraints = SpreadConstraint::read_all(args.get("defaultConstraints"), &Labels::default());
        Self { default_constraints: Some(constraints) }
    }
}

fn read_resources(field: Field<'_>) -> Vec<Weighted> {
    let resources: Vec<_> = field.items().map(Weighted::read).collect();
    if resources.is_empty() { default_resources() } else { resources }
}

fn default_resources() -> Vec<Weighted> {
    vec![Weighted { name: CPU.into(), weight: 1 }, Weighted { name: MEMORY.into(), weight: 1 }]
}

impl Weighted {
    /// A weight that is absent or zero means one.
    fn read(item: Field<'_>) -> Self {
        let name = item.get("name").name_or_empty();
        Self { name, weight: item.get("weight").count().unwrap_or(1).max(1).into() }
    }
}

impl PluginSet {
    fn read(field: Field<'_>) -> Self {
        Self {
            enabled: field.get("enabled").items().map(Weighted::read).collect(),
            disabled: field.get("disabled").items().map(|item| item.get("name").name_or_empty()).collect(),
        }
    }

    fn is_empty(&self) -> bool {
        self.enabled.is_empty() && self.disabled.is_empty()
    }

    /// The plugin's weight after this set's changes. `None` is a plugin that is off.
    #[doc(alias = "mergePluginSet")]
    fn apply(&self, plugin: &str, inherited: Option<i64>) -> Option<i64> {
        if let Some(enabled) = self.enabled.iter().find(|enabled| &*enabled.name == plugin) {
            return Some(enabled.weight);
        }
        if self.disabled.iter().any(|name| &**name == plugin || &**name == "*") {
            return None;
        }
        inherited
    }
}
