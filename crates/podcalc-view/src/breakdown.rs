//! The start-up timeline of each resource, with its request and both its limits.

use podcalc_core::facts::{PhaseAmount, PhaseSum, ResourceTotals};
use podcalc_core::stages::admission::Pod;
use podcalc_core::stages::caveat::Topic;
use podcalc_core::stages::ids::NodeId;
use podcalc_core::stages::model::{Amount, Origin};
use podcalc_core::stages::pod::{self, Total};
use podcalc_core::stages::quantity::{self, CPU, EPHEMERAL_STORAGE, MEMORY, Quantity, say};
use podcalc_yaml::{code, listed, markup};
use serde::{Deserialize, Serialize};

use crate::bar::share;
use crate::formula::{MOST_PHASES, formula};
use crate::origins::{Value, values};
use crate::{Context, Figure, Footer, Phrase, confirm};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Breakdown {
    pub resources: Vec<ResourceBreakdown>,
    /// Every request and limit after defaulting.
    pub values: Vec<Value>,
    pub footer: Footer,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ResourceBreakdown {
    pub resource: String,
    pub title: String,
    pub request: Figure,
    pub timeline: Vec<PhaseBar>,
    /// Pieces of one line.
    pub formula: Vec<Phrase>,
    /// Who sets the peak, what stays reserved, and which terms were not written as such.
    pub remarks: Vec<Phrase>,
    pub accounted: Figure,
    pub accounted_formula: Vec<Phrase>,
    pub enforced: Figure,
    pub enforced_working: Vec<Phrase>,
    pub limits_differ: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PhaseBar {
    pub label: String,
    pub total: Figure,
    pub is_peak: bool,
    pub segments: Vec<Segment>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Segment {
    pub label: String,
    pub kind: SegmentKind,
    pub amount: Figure,
    /// As a fraction of the longest bar.
    pub width: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum SegmentKind {
    /// For a container, the number is its place in start order.
    Coloured(usize),
    Plain,
    Overhead,
}

pub(crate) fn breakdown(context: Context<'_>, pod: &Pod, node: Option<NodeId>) -> Breakdown {
    let named = pod::resources(&pod.spec);
    let others = named.iter().map(|resource| &**resource).filter(|resource| !quantity::is_cpu_or_memory(resource));
    let (mut resources, mut set_by_running) = (Vec::new(), Vec::new());
    for resource in [CPU, MEMORY].into_iter().chain(others) {
        let totals = ResourceTotals::of(&context, pod, node, resource);
        resources.push(resource_breakdown(context, pod, resource, &totals));
        if is_set_by_running_containers(&totals.request) {
            set_by_running.push((resource, totals));
        }
    }
    if let Some((first, _)) = set_by_running.first()
        && let Some(breakdown) = resources.iter_mut().find(|breakdown| breakdown.resource == *first)
    {
        breakdown.remarks.insert(0, start_up_remark(context, pod, &set_by_running));
    }
    let footer = context.footer(pod, Topic::Breakdown, confirm::breakdown(pod));
    Breakdown { resources, values: values(context, pod), footer }
}

fn resource_breakdown(context: Context<'_>, pod: &Pod, resource: &str, totals: &ResourceTotals) -> ResourceBreakdown {
    let enforced_working = enforced_working(context, resource, totals);
    let mut enforced = context.figure([], resource, totals.enforced_limit);
    if let Some(first_step) = enforced_working.first() {
        enforced.lines.clone_from(&first_step.lines);
    }
    let mut remarks = origin_remarks(context, pod, &totals.request);
    if let Some(remark) = peak_remark(context, pod, resource, totals) {
        remarks.insert(0, remark);
    }
    ResourceBreakdown {
        resource: resource.into(),
        title: quantity::title(resource).into(),
        request: context.figure(totals.request.spans(&pod.spec), resource, totals.request.quantity),
        timeline: Timeline::new(context, pod, resource, totals).bars(),
        formula: formula(context, &pod.spec, &totals.request),
        remarks,
        accounted: context.figure(totals.limit.spans(&pod.spec), resource, totals.accounted_limit),
        accounted_formula: formula(context, &pod.spec, &totals.limit),
        enforced,
        enforced_working,
        limits_differ: totals.limits_differ(),
    }
}

fn enforced_working(context: Context<'_>, resource: &str, totals: &ResourceTotals) -> Vec<Phrase> {
    let mut working = context.steps(totals.enforcement_steps.clone());
    if !quantity::is_cpu_or_memory(resource) && totals.accounted_limit.is_some() {
        working.push(how_enforced(resource).into());
    }
    if totals.containers_keep_limits {
        working.push("Each container that has a limit is still capped by it.".into());
    }
    working
}

/// For a resource other than CPU and memory.
fn how_enforced(resource: &str) -> &'static str {
    if resource == EPHEMERAL_STORAGE {
        return "No cgroup enforces this limit. The kubelet checks usage regularly, and evicts a pod that is over it.";
    }
    if quantity::is_huge_page_resource_name(resource) {
        return "The hugetlb cgroup enforces this limit.";
    }
    "The pod is given exactly this many."
}

/// Draws the phases of one resource on one scale.
struct Timeline<'a> {
    context: Context<'a>,
    pod: &'a Pod,
    resource: &'a str,
    totals: &'a ResourceTotals,
    longest: Quantity,
}

impl<'a> Timeline<'a> {
    fn new(context: Context<'a>, pod: &'a Pod, resource: &'a str, totals: &'a ResourceTotals) -> Self {
        let longest = totals.request.or_zero().max(totals.request.peak.sum.unwrap_or_default());
        Self { context, pod, resource, totals, longest }
    }

    fn bars(&self) -> Vec<PhaseBar> {
        let request = &self.totals.request;
        if !request.or_zero().is_positive() {
            return Vec::new();
        }
        // A lone phase needs no mark, and a pod-level request takes the place of the peak.
        let marks_peak = request.phases.len() > 1 && request.pod_level.is_none();
        let mut bars = Vec::new();
        for phase in &request.phases {
            let is_peak = phase.init_container == request.peak.init_container;
            if request.phases.len() > MOST_PHASES && !is_peak && phase.init_container.is_some() {
                continue;
            }
            let label = phase.init_container.map_or("running", |starter| &self.pod.spec.containers[starter].name);
            let bar = self.bar(label, &self.totals.request_in_phase(self.pod, phase));
            bars.push(PhaseBar { is_peak: marks_peak && is_peak, ..bar });
        }
        if let Some(sum) = self.totals.pod_level_request() {
            bars.push(PhaseBar { is_peak: true, ..self.bar("pod-level", &sum) });
        }
        bars
    }

    fn bar(&self, label: &str, sum: &PhaseSum<'_>) -> PhaseBar {
        let spans = sum.amounts.iter().map(|each| each.amount().span);
        PhaseBar {
            label: label.into(),
            total: self.context.figure(spans, self.resource, Some(sum.total)),
            is_peak: false,
            segments: sum.amounts.iter().map(|each| self.segment(*each)).collect(),
        }
    }

    fn segment(&self, part: PhaseAmount<'_>) -> Segment {
        let (label, kind) = match part {
            PhaseAmount::Container { container_index, .. } => {
                (&*self.pod.spec.containers[container_index].name, SegmentKind::Coloured(container_index))
            }
            PhaseAmount::PodLevel(_) => ("pod-level", SegmentKind::Plain),
            PhaseAmount::Overhead(_) => ("overhead", SegmentKind::Overhead),
        };
        let amount = part.amount();
        Segment {
            label: label.into(),
            kind,
            amount: self.context.figure([amount.span], self.resource, Some(amount.quantity)),
            width: share(amount.quantity, self.longest),
        }
    }
}

/// What sets the request, unless the running containers do, and what that leaves unused.
fn peak_remark(context: Context<'_>, pod: &Pod, resource: &str, totals: &ResourceTotals) -> Option<Phrase> {
    let request = &totals.request;
    if !request.or_zero().is_positive() {
        return Some(
            markup!["The pod requests no ", quantity::noun(resource), ", so the scheduler reserves none for it."]
                .into(),
        );
    }
    if let Some(pod_level) = &request.pod_level {
        return Some(pod_level_remark(context, resource, pod_level, totals.unclaimed_request()));
    }
    if let Some(starter) = request.peak.init_container {
        let text = markup![
            code(&pod.spec.containers[starter].name),
            " needs the most during start-up, so it sets the pod's request. ",
            say(resource, totals.unclaimed_request()),
            " of that stays reserved after it exits, although no running container requests it."
        ];
        return Some(context.phrase(request.terms[starter].as_ref().map(|amount| amount.span), text));
    }
    None
}

/// The pod has a start-up, but that is not its peak.
fn is_set_by_running_containers(request: &Total) -> bool {
    let is_from_containers = request.or_zero().is_positive() && request.pod_level.is_none();
    is_from_containers && request.phases.len() > 1 && request.peak.init_container.is_none()
}

/// One remark for all the resources that it is true of.
fn start_up_remark(context: Context<'_>, pod: &Pod, resources: &[(&str, ResourceTotals)]) -> Phrase {
    let nouns = listed(resources.iter().map(|(resource, _)| markup![quantity::noun(resource)]));
    let requests = if resources.len() == 1 { "request" } else { "requests" };
    let text = markup![
        "The running containers set the pod's ",
        nouns,
        " ",
        requests,
        ", because start-up needs no more than they do."
    ];
    context.phrase(resources.iter().flat_map(|(_, totals)| totals.request.spans(&pod.spec)), text)
}

fn pod_level_remark(context: Context<'_>, resource: &str, request: &Amount, unclaimed: Quantity) -> Phrase {
    let origin = match request.origin {
        Origin::Limit => ", copied from the pod-level limit,",
        Origin::Containers => ", which defaults to the containers' total,",
        Origin::Status => ", taken from the status during a resize,",
        _ => "",
    };
    let mut text = markup!["The pod-level request", origin, " is used instead of the containers' requests."];
    if unclaimed.is_positive() {
        text.push(markup![" The containers share the ", say(resource, unclaimed), " that none of them requests."]);
    }
    context.phrase([request.span], text)
}

/// Names the containers whose requests were not written as such.
fn origin_remarks(context: Context<'_>, pod: &Pod, request: &Total) -> Vec<Phrase> {
    let mut remarks = Vec::new();
    for (origin, what_happened) in [
        (Origin::Limit, "No request is set, so Kubernetes uses the limit as the request"),
        (Origin::LimitRange, "A LimitRange sets the default request"),
        (Origin::InjectorDefault, "podcalc assumes the injector's default request"),
        (Origin::Annotation, "An annotation sets the injected request"),
        (Origin::Platform, "By podcalc's estimate, Autopilot sets the request"),
        (Origin::Status, "A resize is in progress, so the request comes from the pod's status"),
    ] {
        let (mut names, mut spans) = (Vec::new(), Vec::new());
        for (container, term) in pod.spec.containers.iter().zip(&request.terms) {
            if let Some(amount) = term
                && amount.origin == origin
            {
                names.push(code(&container.name));
                spans.push(amount.span);
            }
        }
        if !names.is_empty() {
            remarks.push(context.phrase(spans, markup![what_happened, " for ", listed(names), "."]));
        }
    }
    remarks
}
