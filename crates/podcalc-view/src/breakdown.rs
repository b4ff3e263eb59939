//! The start-up timeline of each resource, with its request and both its limits.

use podcalc_core::stages::admission::Pod;
use podcalc_core::stages::caveat::Topic;
use podcalc_core::stages::cgroup;
use podcalc_core::stages::ids::NodeId;
use podcalc_core::stages::model::{Amount, Origin, PodSpec, Role, Side};
use podcalc_core::stages::pod::{self, Phase, Total};
use podcalc_core::stages::quantity::{self, CPU, EPHEMERAL_STORAGE, MEMORY, Quantity, say};
use podcalc_yaml::{code, listed, markup};
use serde::{Deserialize, Serialize};

use super::bar::share;
use super::{Figure, Footer, Phrase, Value, confirm};
use crate::Context;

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

/// The timeline of a pod with more init containers than this shows only its peak and its end.
const MAX_PHASES: usize = 40;

impl Context<'_> {
    pub(super) fn breakdown(&self, pod: &Pod, node: Option<NodeId>) -> Breakdown {
        let others = pod::resources(&pod.spec);
        let names = [CPU, MEMORY]
            .into_iter()
            .chain(others.iter().map(|name| &**name).filter(|name| !quantity::is_cpu_or_memory(name)));
        Breakdown {
            resources: names.map(|resource| self.resource_breakdown(pod, node, resource)).collect(),
            values: self.values(pod),
            footer: self.footer(pod, Topic::Breakdown, vec![confirm::breakdown(pod)]),
        }
    }

    fn resource_breakdown(&self, pod: &Pod, node: Option<NodeId>, resource: &str) -> ResourceBreakdown {
        let spec = &pod.spec;
        let [request, limit] = Side::BOTH.map(|side| Total::of(spec, side, resource, pod.counting(&self.features)));
        let accounted = limit.quantity.filter(|limit| !limit.is_zero());
        let (enforced, mut enforced_working) = if quantity::is_cpu_or_memory(resource) {
            let enforcement = cgroup::enforcement(&self.host(node, true), pod, resource);
            (enforcement.limit, self.steps(enforcement.working.steps))
        } else {
            (accounted, accounted.map(|_| self.phrase([], how_enforced(resource))).into_iter().collect())
        };
        let limits_differ = enforced != accounted;
        if limits_differ && !limit.unlimited(spec).is_empty() && cgroup::containers_bind(pod) {
            enforced_working.push(self.phrase([], "Containers keep their own limits."));
        }
        let enforced_lines = enforced_working.first().map(|step| step.lines.clone()).unwrap_or_default();
        ResourceBreakdown {
            resource: resource.into(),
            title: quantity::title(resource).into(),
            request: self.figure(request.spans(spec), resource, request.quantity),
            timeline: self.timeline(spec, resource, &request),
            formula: self.formula(spec, &request),
            remarks: self.remarks(spec, resource, &request),
            accounted: self.figure(limit.spans(spec), resource, accounted),
            accounted_formula: self.formula(spec, &limit),
            enforced: Figure { lines: enforced_lines, ..self.figure([], resource, enforced) },
            enforced_working,
            limits_differ,
        }
    }

    fn timeline(&self, spec: &PodSpec, resource: &str, total: &Total) -> Vec<PhaseBar> {
        if !total.or_zero().is_positive() {
            return Vec::new();
        }
        let overhead = total.overhead.as_ref().map(|amount| ("overhead", SegmentKind::Overhead, amount));
        let longest = total.or_zero().max(total.peak.sum.unwrap_or_default());
        let bar = |label: &str, is_peak, parts: Vec<(&str, SegmentKind, &Amount)>| {
            let parts: Vec<_> =
                parts.into_iter().chain(overhead).filter(|(.., amount)| amount.quantity.is_positive()).collect();
            let sum = parts.iter().map(|(.., amount)| amount.quantity).sum();
            let segment = |(label, kind, amount): &(&str, SegmentKind, &Amount)| Segment {
                label: label.to_string(),
                kind: *kind,
                amount: self.figure([amount.span], resource, Some(amount.quantity)),
                width: share(amount.quantity, longest),
            };
            let total = self.figure(parts.iter().map(|(.., amount)| amount.span), resource, Some(sum));
            PhaseBar { label: label.into(), total, is_peak, segments: parts.iter().map(segment).collect() }
        };
        let has_rivals = total.phases.len() > 1 || total.pod_level.is_some();
        let is_peak = |phase: &Phase| phase.starter == total.peak.starter;
        let shown = total
            .phases
            .iter()
            .filter(|phase| total.phases.len() <= MAX_PHASES || is_peak(phase) || phase.starter.is_none());
        let phases = shown.map(|phase| {
            let part = |index: usize| {
                Some((&*spec.containers[index].name, SegmentKind::Coloured(index), total.terms[index].as_ref()?))
            };
            let label = phase.starter.map_or("running", |index| &spec.containers[index].name);
            bar(
                label,
                has_rivals && is_peak(phase) && total.pod_level.is_none(),
                phase.members(spec).filter_map(part).collect(),
            )
        });
        let pod_level = total
            .pod_level
            .as_ref()
            .map(|amount| bar("pod-level", true, vec![("pod-level", SegmentKind::Plain, amount)]));
        phases.chain(pod_level).collect()
    }

    /// Such as `max(setup 1, app 500m) + overhead 250m = 1250m`.
    fn formula(&self, spec: &PodSpec, total: &Total) -> Vec<Phrase> {
        let Some(result) = total.quantity else { return Vec::new() };
        let plain = |text: &str| Phrase { text: text.into(), lines: Vec::new() };
        let term = |name: &str, amount: &Amount| self.phrase([amount.span], format!("{name} {}", amount.quantity));
        let joined = |parts: Vec<Vec<Phrase>>, separator: &str| parts.join(&plain(separator));
        let sum = |phase: &Phase| {
            let terms = phase
                .members(spec)
                .filter_map(|index| Some(vec![term(&spec.containers[index].name, total.terms[index].as_ref()?)]));
            joined(terms.collect(), " + ")
        };
        // A sidecar's own phase, and any in which only sidecars state an amount, never exceeds the running pod.
        let can_be_peak = |phase: &&Phase| match phase.starter {
            _ if total.phases.len() > MAX_PHASES => phase.starter == total.peak.starter,
            Some(index) => spec.containers[index].role == Role::Init && total.terms[index].is_some(),
            None => phase.sum.is_some(),
        };
        let sums: Vec<_> = total.phases.iter().filter(can_be_peak).map(sum).collect();
        let mut pieces = match &total.pod_level {
            Some(amount) => vec![term("pod-level", amount)],
            None if sums.len() > 1 => [vec![plain("max(")], joined(sums, ", "), vec![plain(")")]].concat(),
            None => sums.concat(),
        };
        if let Some(overhead) = &total.overhead {
            pieces.extend((!pieces.is_empty()).then(|| plain(" + ")).into_iter().chain([term("overhead", overhead)]));
        }
        if pieces.len() > 1 {
            pieces.push(plain(&format!(" = {result}")));
        }
        pieces
    }

    fn remarks(&self, spec: &PodSpec, resource: &str, total: &Total) -> Vec<Phrase> {
        let noun = quantity::noun(resource);
        let idle = |held: Quantity, used: Option<Quantity>| say(resource, held - used.unwrap_or_default());
        let mut remarks = Vec::new();
        match (&total.pod_level, total.peak.starter) {
            _ if !total.or_zero().is_positive() => {
                remarks.push(self.phrase([], format!("Nothing requests {noun}, so the scheduler sets none aside.")))
            }
            (Some(own), _) => {
                let how = match own.origin {
                    Origin::Limit => ", copied from the pod-level limit,",
                    Origin::Containers => ", which defaults to the containers' total,",
                    Origin::Status => ", as the status has it during a resize,",
                    _ => "",
                };
                let spare = (own.quantity > total.running().unwrap_or_default()).then(|| {
                    format!(
                        " The containers share the {} that none of them claims.",
                        idle(own.quantity, total.running())
                    )
                });
                remarks.push(self.phrase(
                    [own.span],
                    format!("The pod-level request{how} sets the figure.{}", spare.unwrap_or_default()),
                ));
            }
            (None, Some(starter)) => {
                let (name, idle) =
                    (&spec.containers[starter].name, idle(total.peak.sum.unwrap_or_default(), total.running()));
                let spans = total.terms[starter].iter().map(|amount| amount.span);
                remarks.push(self.phrase(
                    spans,
                    markup![code(name), " sets the peak. ", idle, " stays reserved, and unused, after it has exited."],
                ));
            }
            (None, None) if total.phases.len() > 1 => remarks.push(
                self.phrase(total.spans(spec), "The running containers set the peak, so start-up costs nothing extra."),
            ),
            (None, None) => {}
        }
        for (origin, what) in [
            (Origin::Limit, "No request is written, so the limit is copied"),
            (Origin::LimitRange, "A LimitRange supplies the request"),
            (Origin::Status, "A resize is under way, so the status counts"),
        ] {
            let terms =
                spec.containers.iter().zip(&total.terms).filter_map(|(container, term)| {
                    Some((container, term.as_ref().filter(|term| term.origin == origin)?))
                });
            let (names, spans): (Vec<_>, Vec<_>) =
                terms.map(|(container, term)| (code(&container.name), term.span)).unzip();
            if !names.is_empty() {
                remarks.push(self.phrase(spans, markup![what, " for ", listed(names), "."]));
            }
        }
        remarks
    }
}

fn how_enforced(resource: &str) -> &'static str {
    match resource {
        EPHEMERAL_STORAGE => {
            "No cgroup holds it. The kubelet measures use now and then, and evicts a pod that is over."
        }
        _ if quantity::is_hugepages(resource) => "The hugetlb cgroup holds the pod to it.",
        _ => "The pod is given exactly this many.",
    }
}
