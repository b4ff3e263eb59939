//! How many nodes of a chosen kind the input needs, and the choices for that kind.

use podcalc_core::Provider;
use podcalc_core::stages::node::mig::{CARDS, Card};
use podcalc_core::stages::node::{NodeTemplate, PROVIDERS, instances, provider_source, provider_title};
use podcalc_core::stages::order::Order;
use podcalc_core::stages::quantity::{self, CPU, MEMORY, PODS, say};
use podcalc_core::stages::scheduler::capacity::Plan;
use podcalc_yaml::{Markup, code, count, markup, quoted};
use serde::{Deserialize, Serialize};

use super::{Footer, NodeSpec, Phrase, bar};
use crate::Context;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CapacityView {
    pub choices: Choices,
    /// `None` until a sound kind of node is chosen.
    pub plan: Option<PlanView>,
    pub remarks: Vec<Phrase>,
    pub alternatives: Vec<PlanView>,
    pub footer: Footer,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Choices {
    pub providers: Vec<(Provider, String)>,
    pub instances: Vec<InstanceChoice>,
    pub gpu_models: Vec<String>,
    /// The ways to cut up the chosen GPU that leave no room unused.
    pub mig_layouts: Vec<Vec<String>>,
    /// The chosen node with everything that its instance type implies filled in.
    pub resolved: Option<NodeSpec>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct InstanceChoice {
    pub name: String,
    pub about: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PlanView {
    pub spec: NodeSpec,
    pub name: String,
    pub size: String,
    pub nodes: usize,
    pub headline: Markup,
    pub limited_by: String,
    /// Each resource's title, and the share of it that is requested.
    pub fill: Vec<(String, f64)>,
    pub waste_percent: i64,
    pub misfits: usize,
}

impl Context<'_> {
    pub(super) fn capacity(&self) -> CapacityView {
        let node_template = self.node_template.as_ref();
        let (plan, alternatives) =
            node_template.map(|node_template| self.scheduler().plan(node_template, &self.kubelet)).unzip();
        let estimate = |node_template: &NodeTemplate| {
            format!(
                "An estimate. Reservations follow {}, and the memory that the kernel sees is approximate.",
                provider_source(node_template.provider)
            )
        };
        let method = "It counts new nodes alone, in three zones, filled as the scheduler would. Waste is the CPU and memory that no pod requests, reservations and DaemonSets included.";
        CapacityView {
            choices: choices(node_template),
            remarks: plan.as_ref().map(|plan| self.plan_remarks(plan)).unwrap_or_default(),
            plan: plan.as_ref().map(plan_view),
            alternatives: alternatives.iter().flatten().map(plan_view).collect(),
            footer: Footer {
                caveats: node_template.map(estimate).into_iter().chain([method.into()]).map(|text| self.phrase([], text)).collect(),
                confirm: vec!["kubectl get nodes -o custom-columns=NAME:.metadata.name,CPU:.status.allocatable.cpu,MEMORY:.status.allocatable.memory".into()],
            },
        }
    }

    fn plan_remarks(&self, plan: &Plan) -> Vec<Phrase> {
        let ([cpu, memory], [daemon_cpu, daemon_memory]) = (plan.allocatable, plan.daemon_sets);
        let daemon_sets = (daemon_cpu + daemon_memory)
            .is_positive()
            .then(|| format!(" DaemonSets take {} and {} of that.", say(CPU, daemon_cpu), say(MEMORY, daemon_memory)));
        let offer = format!(
            "Each has {} of CPU and {} of memory allocatable.{}",
            say(CPU, cpu),
            say(MEMORY, memory),
            daemon_sets.unwrap_or_default()
        );
        let misfits = plan.misfits.iter().take(10).map(|(index, reason)| {
            let workload = &self.pods()[*index].workload;
            self.phrase(
                [workload.meta.span],
                markup![quoted(&workload.name()), " is left out, because it fits no such node: ", quoted(reason), "."],
            )
        });
        [self.phrase([], offer)].into_iter().chain(misfits).collect()
    }
}

fn plan_view(plan: &Plan) -> PlanView {
    let first = plan.fill.first().map_or(PODS, |(resource, _)| resource);
    let verb = if first == PODS { "run" } else { "runs" };
    let nodes = format!("{}{}", if plan.is_tried { "" } else { "at least " }, count(plan.nodes, "node"));
    let why = if plan.is_held_by_rules {
        "Its placement rules, more than its size, set that number.".into()
    } else {
        format!("{} {verb} out first.", quantity::title(first))
    };
    let mut fill: Vec<_> = plan.fill.iter().collect();
    fill.order_by_key(|(resource, _)| quantity::reading_order(resource));
    PlanView {
        spec: NodeSpec(plan.node_template.spec.clone()),
        name: plan.node_template.name(),
        size: plan.node_template.size(),
        nodes: plan.nodes,
        headline: markup!["The input needs ", nodes, " of ", code(plan.node_template.name()), ". ", why],
        limited_by: quantity::title(first).into(),
        fill: fill
            .into_iter()
            .map(|(resource, share)| (quantity::title(resource).into(), bar::clamped(*share)))
            .collect(),
        waste_percent: (plan.waste * 100.0).round() as i64,
        misfits: plan.misfits.len(),
    }
}

fn choices(node_template: Option<&NodeTemplate>) -> Choices {
    let instance = |instance: instances::Instance| {
        let gpus =
            if instance.gpus > 0 { format!(", {} × {}", instance.gpus, instance.gpu_model) } else { String::new() };
        InstanceChoice {
            name: instance.name.into(),
            about: format!(
                "{}: {}, {} GiB{gpus}",
                provider_title(instance.provider),
                count(instance.cpus, "CPU"),
                instance.memory_gib
            ),
        }
    };
    let layouts = |card: &Card| {
        card.full_layouts()
            .iter()
            .map(|layout| layout.iter().map(|profile| card.profiles[*profile].into()).collect())
            .collect()
    };
    Choices {
        providers: PROVIDERS.map(|provider| (provider, provider_title(provider).into())).into(),
        instances: instances::all().map(instance).collect(),
        gpu_models: CARDS.iter().map(|card| card.name.into()).collect(),
        mig_layouts: node_template.and_then(|node_template| node_template.card).map(layouts).unwrap_or_default(),
        resolved: node_template.map(NodeTemplate::resolved).map(NodeSpec),
    }
}
