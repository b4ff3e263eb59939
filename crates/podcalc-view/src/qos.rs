//! The QoS class, what decides it, and the way to Guaranteed.

use podcalc_core::stages::admission::Pod;
use podcalc_core::stages::caveat::Topic;
use podcalc_core::stages::model::{PodSpec, Role, Side};
use podcalc_core::stages::pod::{
    self, Change, Holder, PodResourcesOptions, QosClass, Shortcoming, ShortcomingKind, Total,
};
use podcalc_core::stages::quantity::{self, CPU, MEMORY, say};
use podcalc_core::stages::review::Fix;
use podcalc_yaml::{Markup, Span, code, listed, markup};
use serde::{Deserialize, Serialize};

use super::{Figure, Footer, Phrase, confirm};
use crate::Context;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Qos {
    pub class: QosClass,
    /// The first thing that decides it.
    pub reason: Phrase,
    pub consequence: String,
    pub rows: Vec<QosRow>,
    pub changes: Vec<Phrase>,
    /// What the changes do to the pod's request.
    pub cost: String,
    /// Whether the changes can be made in the text.
    pub is_fixable: bool,
    pub footer: Footer,
}

/// One resource of one container, or of the pod.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct QosRow {
    pub holder: String,
    pub container: Option<usize>,
    pub resource: String,
    pub request: Figure,
    pub limit: Figure,
    /// Why it is not Guaranteed.
    pub shortcoming: Option<String>,
}

impl Context<'_> {
    pub(super) fn qos(&self, pod: &Pod) -> Qos {
        let spec = &pod.spec;
        let holders = Holder::judged(spec, &self.features);
        let shortcomings = pod::shortcomings(spec, &self.features);
        let row = |holder: Holder, resource: &str| {
            let figure = |side| {
                let amount = holder.block(spec).and_then(|block| block.side(side).get(resource));
                self.figure(
                    amount.map(|amount| amount.span).or(span_of(spec, holder)),
                    resource,
                    amount.map(|amount| amount.quantity),
                )
            };
            let found = shortcomings.iter().find(|each| each.holder == holder && each.resource == resource);
            let container = if let Holder::Container(index) = holder { Some(index) } else { None };
            QosRow {
                holder: container.map_or("pod-level", |index| &spec.containers[index].name).into(),
                container,
                resource: quantity::title(resource).into(),
                request: figure(Side::Requests),
                limit: figure(Side::Limits),
                shortcoming: found.map(|each| match each.kind {
                    ShortcomingKind::NeitherSet => "not set".into(),
                    ShortcomingKind::NoLimit => "no limit".into(),
                    ShortcomingKind::Unequal => "unequal".into(),
                }),
            }
        };
        let mut guarantee = pod::guarantee(spec, &self.features);
        // A row of `kubectl describe node` has no containers to change.
        guarantee.changes.retain(|_| pod.workload.meta.detail != podcalc_core::stages::model::Detail::Totals);
        Qos {
            class: pod.qos,
            reason: self.qos_reason(pod, &holders, &shortcomings),
            consequence: consequence(pod.qos).into(),
            rows: holders.iter().flat_map(|holder| [CPU, MEMORY].map(|resource| row(*holder, resource))).collect(),
            changes: guarantee
                .changes
                .iter()
                .map(|change| self.phrase([change.span], instruction(spec, change)))
                .collect(),
            cost: if guarantee.changes.is_empty() { String::new() } else { cost(spec, &guarantee.spec) },
            is_fixable: self.guarantee_fix(pod).is_some(),
            footer: self.footer(pod, Topic::Qos, vec![confirm::qos(pod)]),
        }
    }

    pub(super) fn guarantee_fix(&self, pod: &Pod) -> Option<Fix> {
        Fix::guarantee(&pod.workload.spec, &pod::guarantee(&pod.spec, &self.features).changes)
            .filter(|fix| fix.applies(&self.map))
    }

    fn qos_reason(&self, pod: &Pod, holders: &[Holder], shortcomings: &[Shortcoming]) -> Phrase {
        let spec = &pod.spec;
        let is_pod_level = holders == [Holder::Pod];
        let aside =
            if is_pod_level { " With pod-level resources, the containers' own values do not count." } else { "" };
        let Some(first) = shortcomings.first().filter(|_| pod.qos == QosClass::Burstable) else {
            let text = match (pod.qos, is_pod_level) {
                (QosClass::Guaranteed, false) => {
                    markup!["Every container has CPU and memory limits, and requests that equal them."]
                }
                (QosClass::Guaranteed, true) => {
                    markup![code("spec.resources"), " has CPU and memory limits, and requests that equal them."]
                }
                (_, false) => "No container has a CPU or memory request or limit above zero.".into(),
                (_, true) => markup![code("spec.resources"), " has no CPU or memory above zero."],
            };
            return self.phrase(holders.iter().filter_map(|holder| span_of(spec, *holder)), markup![text, aside]);
        };
        let (resource, noun) = (first.resource, quantity::noun(first.resource));
        let amounts = Side::BOTH.map(|side| first.holder.block(spec).and_then(|block| block.side(side).get(resource)));
        let [request, limit] =
            amounts.map(|amount| say(resource, amount.map(|amount| amount.quantity).unwrap_or_default()));
        let what = match first.kind {
            ShortcomingKind::NeitherSet => format!("has no {noun} request or limit"),
            ShortcomingKind::NoLimit => format!("has no {noun} limit"),
            ShortcomingKind::Unequal => format!("has a {noun} request of {request} and a limit of {limit}"),
        };
        let mut spans: Vec<Span> = amounts.iter().flatten().map(|amount| amount.span).collect();
        spans.extend(span_of(spec, first.holder).filter(|_| spans.is_empty()));
        let subject = called(spec, first.holder).capitalized();
        self.phrase(spans, markup![subject, " ", what, ".", aside])
    }
}

fn span_of(spec: &PodSpec, holder: Holder) -> Option<Span> {
    holder.block(spec).map(|block| block.span)
}

fn called(spec: &PodSpec, holder: Holder) -> Markup {
    let Holder::Container(index) = holder else { return code("spec.resources") };
    let container = &spec.containers[index];
    let role = match container.role {
        Role::Init => "init container",
        Role::Sidecar => "sidecar",
        Role::App => "container",
    };
    markup![role, " ", code(&container.name)]
}

fn instruction(spec: &PodSpec, change: &Change) -> Markup {
    let fields = listed(change.sides.iter().map(|side| code(format!("{}.{}", side.key(), change.resource))));
    let amount = if change.is_placeholder { "any amount, such as " } else { "" };
    markup!["In ", called(spec, change.holder), ", set ", fields, " to ", amount, code(change.to), "."]
}

fn cost(before: &PodSpec, after: &PodSpec) -> String {
    let rise = |resource| {
        let [from, to] =
            [before, after].map(|spec| Total::of(spec, Side::Requests, resource, PodResourcesOptions::SPEC).or_zero());
        (to != from)
            .then(|| format!("{} from {} to {}", quantity::noun(resource), say(resource, from), say(resource, to)))
    };
    let rises: Vec<_> = [CPU, MEMORY].into_iter().filter_map(rise).collect();
    if rises.is_empty() {
        "This is free: the pod's request stays the same.".into()
    } else {
        markup!["This moves the pod's request: ", listed(rises), "."].to_string()
    }
}

fn consequence(class: QosClass) -> &'static str {
    match class {
        QosClass::Guaranteed => {
            "It is among the last to be OOM-killed when the node runs out, and the static CPU manager can give it whole CPUs."
        }
        QosClass::Burstable => {
            "It can use what is spare, but under memory pressure it can be evicted once it is above its request. It gets no CPUs of its own."
        }
        QosClass::BestEffort => {
            "It gets the least CPU on a busy node, and any memory that it uses is above its request, which puts it early in line for eviction."
        }
    }
}
