//! How many nodes of a chosen kind the input needs, and the choices for that kind.

use podcalc_core::Provider;
use podcalc_core::facts::Verdict;
use podcalc_core::stages::node::instances::{self, Instance};
use podcalc_core::stages::node::mig::{CARDS, Card};
use podcalc_core::stages::node::{NodeTemplate, PROVIDERS, provider_source, provider_title};
use podcalc_core::stages::order::Order;
use podcalc_core::stages::quantity::{self, CPU, MEMORY, PODS, say_with_noun};
use podcalc_core::stages::scheduler::capacity::Plan;
use podcalc_yaml::{Markup, code, count, markup, quoted};
use serde::{Deserialize, Serialize};

use crate::left_out_pods::left_out_of;
use crate::{Context, Footer, NodeSpec, Phrase, Section, Tone, bar};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CapacityView {
    pub pools: Option<Section>,
    pub choices: Choices,
    /// What is wrong with the chosen kind of node.
    pub problem: Option<Markup>,
    /// Of the plan's headline.
    pub tone: Tone,
    /// `None` until a sound kind of node is chosen.
    pub plan: Option<PlanView>,
    pub remarks: Vec<Phrase>,
    pub cost: crate::CostView,
    pub footer: Footer,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Choices {
    pub providers: Vec<(Provider, String)>,
    /// Some to suggest. Any other can be typed in full.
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

const MOST_LISTED_MISFITS: usize = 10;
const COMMON_SERIES: &str = "t3.* m5.* m6i.* m7i.* m7g.* c5.* c6i.* c7g.* r5.* r6i.* g4dn.* g5.* e2-standard-* \
    n2-standard-* n2-highmem-* n2d-standard-* n4-standard-* g2-standard-* Standard_D*s_v3 Standard_D*s_v5 Standard_D*ds_v5 \
    Standard_D*as_v5 Standard_E*s_v5";

pub(crate) fn capacity(context: Context<'_>) -> CapacityView {
    let template = context.node_template.as_ref();
    let mut view = CapacityView {
        pools: crate::pools::pools(context),
        choices: choices(template),
        problem: context.options.scenario.new_node.as_ref().and_then(|node| NodeTemplate::new(node).err()),
        tone: Tone::Plain,
        plan: None,
        remarks: Vec::new(),
        cost: crate::cost::cost(context),
        footer: footer(template),
    };
    if let Some(template) = template {
        let plan = context.scheduler().plan(template, &context.kubelet);
        let mut shown = plan_view(&plan);
        (shown.headline, view.tone) = whole_headline(context, &plan, shown.headline);
        view.plan = Some(shown);
        view.remarks = remarks(context, &plan);
    }
    view
}

/// What the plan leaves out comes before its number, and any doubt after it.
fn whole_headline(context: Context<'_>, plan: &Plan, mut headline: Markup) -> (Markup, Tone) {
    let left_out = left_out_of(context, plan);
    let doubt = context.doubt(Verdict::Capacity, " That number is not certain.");
    let mut tone = if doubt.is_some() { Tone::Caution } else { Tone::Plain };
    if !left_out.is_empty() {
        let rest = (plan.nodes > 0).then(|| markup![" The number that follows is for the rest. ", headline]);
        (headline, tone) = (markup![left_out, rest], Tone::Bad);
    }
    headline.push(doubt.map(|doubt| doubt.text));
    (headline, tone)
}

fn footer(template: Option<&NodeTemplate>) -> Footer {
    let mut caveats = Vec::new();
    if let Some(template) = template {
        let source = provider_source(template.provider);
        let estimate = format!(
            "This is an estimate. What each node reserves is based on {source}, and its usable memory is approximate."
        );
        caveats.push(estimate.into());
    }
    let method = "The count assumes only new nodes, in three zones, filled as the scheduler would fill them. Waste \
        is the CPU and memory that your workloads do not request. What the node reserves and what DaemonSets \
        request count as waste.";
    caveats.push(method.into());
    let command = "kubectl get nodes -o \
        custom-columns=NAME:.metadata.name,CPU:.status.allocatable.cpu,MEMORY:.status.allocatable.memory";
    Footer { caveats, confirm: vec![command.into()] }
}

fn remarks(context: Context<'_>, plan: &Plan) -> Vec<Phrase> {
    let ([cpu, memory], [daemon_cpu, daemon_memory]) = (plan.allocatable, plan.daemon_sets);
    let mut offer = format!(
        "Each node has {} and {} for pods (allocatable).",
        say_with_noun(CPU, cpu),
        say_with_noun(MEMORY, memory)
    );
    if daemon_cpu.is_positive() || daemon_memory.is_positive() {
        offer += &format!(
            " Of that, DaemonSets request {} and {}.",
            say_with_noun(CPU, daemon_cpu),
            say_with_noun(MEMORY, daemon_memory)
        );
    }
    let mut remarks = vec![offer.into()];
    if context.pods().iter().any(|pod| pod.skips_pasted_nodes()) {
        remarks.push("Pods on Autopilot or Fargate are not counted, because the platform starts their nodes.".into());
    }
    // The headline gives the reason for the first.
    for (workload, reason) in plan.misfits.iter().take(MOST_LISTED_MISFITS).skip(1) {
        let workload = &context.pods()[*workload].workload;
        let name = quoted(&context.inventory.unambiguous_name(workload));
        let text =
            markup![name, " is not counted, because it does not fit on this type of node: ", quoted(reason), "."];
        remarks.push(context.phrase([workload.meta.span], text));
    }
    remarks
}

fn plan_view(plan: &Plan) -> PlanView {
    let fullest = plan.fill.first().map_or(PODS, |(resource, _)| resource);
    let mut fill: Vec<_> = plan.fill.iter().collect();
    fill.order_by_key(|(resource, _)| quantity::reading_order(resource));
    PlanView {
        spec: NodeSpec(plan.node_template.spec.clone()),
        name: plan.node_template.name(),
        size: plan.node_template.size(),
        nodes: plan.nodes,
        headline: headline(plan, fullest),
        limited_by: quantity::title(fullest).into(),
        fill: fill.iter().map(|(resource, share)| (quantity::title(resource).into(), bar::clamped(*share))).collect(),
        waste_percent: plan.waste_percent().into(),
        misfits: plan.misfits.len(),
    }
}

fn headline(plan: &Plan, fullest: &str) -> Markup {
    let bound = if plan.is_tried { "" } else { "at least " };
    let name = code(plan.node_template.name());
    if plan.nodes == 0 {
        return markup!["Your YAML has no pod that needs a node of type ", name, "."];
    }
    let need = markup!["Your workloads need ", bound, count(plan.nodes, "node"), " of type ", name, ". "];
    if plan.is_held_by_rules {
        return markup![
            need,
            "That number comes from their placement rules, such as anti-affinity, more than from their requests."
        ];
    }
    let verb = if fullest == PODS { "run" } else { "runs" };
    markup![need, quantity::title(fullest), " ", verb, " out first."]
}

fn choices(template: Option<&NodeTemplate>) -> Choices {
    let chosen = template.and_then(|template| template.instance);
    Choices {
        providers: PROVIDERS.map(|provider| (provider, provider_title(provider).into())).into(),
        instances: instances::all().iter().filter(|it| is_suggested(it, chosen)).map(instance_choice).collect(),
        gpu_models: CARDS.iter().map(|card| card.name.into()).collect(),
        mig_layouts: template.and_then(|template| template.card).map(mig_layouts).unwrap_or_default(),
        resolved: template.map(|template| NodeSpec(template.resolved())),
    }
}

/// The common types, and the other sizes of the chosen one. The whole list would outweigh the rest of each answer.
fn is_suggested(instance: &Instance, chosen: Option<&Instance>) -> bool {
    let is_common =
        COMMON_SERIES.split(' ').any(|common| is_in_series(instance, common)) && (2..=16).contains(&instance.cpus);
    is_common || chosen.is_some_and(|chosen| is_in_series(instance, &series(chosen)))
}

fn is_in_series(instance: &Instance, series: &str) -> bool {
    series.split_once('*').is_some_and(|(start, end)| {
        let size = instance.name.strip_prefix(start).and_then(|rest| rest.strip_suffix(end));
        size.is_some_and(|size| end.is_empty() || size.bytes().all(|byte| byte.is_ascii_digit()))
    })
}

/// Its name with `*` for its size, such as `m5.*`, `n2-standard-*` or `Standard_D*s_v5`.
fn series(instance: &Instance) -> String {
    let name = instance.name;
    if instance.provider != Provider::Aks {
        let separator = if instance.provider == Provider::Eks { '.' } else { '-' };
        return format!("{}{separator}*", name.rsplit_once(separator).map_or(name, |(start, _)| start));
    }
    let (start, rest) = name.split_at(name.find(|c: char| c.is_ascii_digit()).unwrap_or(name.len()));
    format!("{start}*{}", rest.trim_start_matches(|c: char| c.is_ascii_digit()))
}

fn instance_choice(instance: &Instance) -> InstanceChoice {
    let provider = provider_title(instance.provider);
    let mut about = format!(
        "{provider}: {}, {} GiB",
        count(instance.cpus, "CPU"),
        f64::from(instance.memory_mib * 10 / 1024) / 10.0
    );
    if instance.gpus > 0 {
        about += &format!(", {} × {}", instance.gpus, instance.gpu_model);
    }
    InstanceChoice { name: instance.name.into(), about }
}

fn mig_layouts(card: &Card) -> Vec<Vec<String>> {
    let mut layouts = Vec::new();
    for layout in card.full_layouts() {
        layouts.push(layout.iter().map(|profile_index| card.profiles[*profile_index].into()).collect());
    }
    layouts
}
