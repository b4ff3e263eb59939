//! The parts of the scenario that change the answers, though no text holds them. The page shows each as a chip.

use podcalc_core::stages::ids::{Id, WorkloadId};
use podcalc_core::stages::simulate::pod_usage::usage_key;
use podcalc_core::{Load, Scenario};
use podcalc_yaml::{Markup, markup, quoted};
use serde::{Deserialize, Serialize};

use crate::Context;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct WhatIf {
    pub label: Markup,
    pub part: ScenarioPart,
    /// The node, the zone or the container that it is about is in the input.
    pub has_subject: bool,
    /// The input has a reading of the container whose usage it sets.
    pub overrides_reading: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum ScenarioPart {
    LostNode(String),
    LostZone(String),
    /// By its key in the scenario's `usage`.
    Usage(String),
    /// The other sliders of the load views, all together.
    LoadSettings,
}

impl ScenarioPart {
    pub fn remove_from(&self, scenario: &mut Scenario) {
        match (self, &mut scenario.load) {
            (Self::LostNode(name), _) => scenario.lost_nodes.retain(|lost| lost != name),
            (Self::LostZone(name), _) => scenario.lost_zones.retain(|lost| lost != name),
            (Self::Usage(key), Some(load)) => _ = load.usage.remove(key),
            (Self::LoadSettings, Some(load)) => *load = with_only_usage(load),
            (_, None) => {}
        }
        scenario.load.take_if(|load| *load == Load::default());
    }
}

fn with_only_usage(load: &Load) -> Load {
    let mut plain = Load::default();
    plain.usage.clone_from(&load.usage);
    plain
}

pub(crate) fn what_ifs(context: Context<'_>) -> Vec<WhatIf> {
    let scenario = &context.options.scenario;
    let what_if = |label, part, has_subject| WhatIf { label, part, has_subject, overrides_reading: false };
    let mut all = Vec::new();
    for name in &scenario.lost_nodes {
        let label = markup!["Without the node ", quoted(name)];
        all.push(what_if(label, ScenarioPart::LostNode(name.clone()), context.inventory.is_lost(name)));
    }
    for name in &scenario.lost_zones {
        let has_nodes =
            context.inventory.lost_nodes.iter().any(|node| node.zone().is_some_and(|zone| **zone == **name));
        all.push(what_if(markup!["Without the zone ", quoted(name)], ScenarioPart::LostZone(name.clone()), has_nodes));
    }
    let Some(load) = &scenario.load else { return all };
    for key in load.usage.keys() {
        let workload = workload_with_container(context, key);
        let container = key.split_once('/').map_or(&**key, |(_, rest)| rest);
        all.push(WhatIf {
            label: markup!["Usage of ", quoted(container), " from the sliders"],
            part: ScenarioPart::Usage(key.clone()),
            has_subject: workload.is_some(),
            overrides_reading: workload.is_some_and(|workload| context.usage.covers(workload)),
        });
    }
    if *load != with_only_usage(load) {
        all.push(what_if("Load from the sliders".into(), ScenarioPart::LoadSettings, true));
    }
    all
}

fn workload_with_container(context: Context<'_>, key: &str) -> Option<WorkloadId> {
    for (workload, pod) in WorkloadId::enumerate(context.listed_pods()) {
        if pod.spec.containers.iter().any(|container| usage_key(pod, container) == key) {
            return Some(workload);
        }
    }
    None
}
