//! The QoS class, what decides it, and the way to Guaranteed.

use podcalc_core::facts::{RequestChange, WayToGuaranteed};
use podcalc_core::stages::admission::Pod;
use podcalc_core::stages::caveat::Topic;
use podcalc_core::stages::model::{Amount, PodSpec, Role, Side};
use podcalc_core::stages::pod::{self, Change, QosClass, QosMismatch, QosMismatchKind, ResourcesLevel};
use podcalc_core::stages::quantity::{self, CPU, MEMORY, say};
use podcalc_core::stages::simulate::right_size::has_known_containers;
use podcalc_yaml::{Markup, Span, code, listed, markup};
use serde::{Deserialize, Serialize};

use crate::{Context, Figure, Footer, Phrase, confirm, origins};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Qos {
    pub class: QosClass,
    /// The first thing that decides it.
    pub reason: Phrase,
    pub consequence: String,
    pub rows: Vec<QosRow>,
    pub changes: Vec<Phrase>,
    /// What the changes do to the pod's request, and the risk of each limit that they add.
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

pub(crate) fn qos(context: Context<'_>, pod: &Pod) -> Qos {
    let spec = &pod.spec;
    let owners = ResourcesLevel::deciding_qos(spec, &context.features);
    let gaps = pod::qos_mismatches(spec, &context.features);
    let mut rows = Vec::new();
    for owner in &owners {
        rows.push(row(context, spec, *owner, CPU, &gaps));
        rows.push(row(context, spec, *owner, MEMORY, &gaps));
    }
    let way = WayToGuaranteed::of(&context, pod);
    let mut changes: Vec<Phrase> = Vec::new();
    for change in &way.changes {
        let phrase = context.phrase([change.span], instruction(spec, change));
        // One annotation sizes all the containers of its injector.
        let is_injected =
            matches!(change.level, ResourcesLevel::Container(at) if spec.containers[at].injected_by.is_some());
        if !is_injected || !changes.contains(&phrase) {
            changes.push(phrase);
        }
    }
    Qos {
        class: pod.qos,
        reason: reason(context, pod, &owners, &gaps),
        consequence: consequence(pod.qos).into(),
        rows,
        changes,
        cost: cost(&way),
        is_fixable: way.fix.is_some(),
        footer: context.footer(pod, Topic::Qos, confirm::qos(pod)),
    }
}

fn row(context: Context<'_>, spec: &PodSpec, owner: ResourcesLevel, resource: &str, gaps: &[QosMismatch]) -> QosRow {
    let (name, container_index) = match owner {
        ResourcesLevel::Pod => ("pod-level".into(), None),
        ResourcesLevel::Container(index) => (origins::label(&spec.containers[index]), Some(index)),
    };
    let gap = gaps.iter().find(|gap| gap.level == owner && gap.resource == resource);
    QosRow {
        holder: name,
        container: container_index,
        resource: quantity::title(resource).into(),
        request: figure(context, spec, owner, Side::Requests, resource),
        limit: figure(context, spec, owner, Side::Limits, resource),
        shortcoming: gap.map(|gap| gap_in_short(gap.kind).into()),
    }
}

/// An absent amount points at the block that lacks it.
fn figure(context: Context<'_>, spec: &PodSpec, owner: ResourcesLevel, side: Side, resource: &str) -> Figure {
    match amount(spec, owner, side, resource) {
        Some(amount) => context.figure([amount.span], resource, Some(amount.quantity)),
        None => context.figure(block_span(spec, owner), resource, None),
    }
}

fn amount<'a>(spec: &'a PodSpec, owner: ResourcesLevel, side: Side, resource: &str) -> Option<&'a Amount> {
    owner.resources(spec)?.side(side).get(resource)
}

fn block_span(spec: &PodSpec, owner: ResourcesLevel) -> Option<Span> {
    owner.resources(spec).map(|block| block.span)
}

fn gap_in_short(kind: QosMismatchKind) -> &'static str {
    match kind {
        QosMismatchKind::NeitherSet => "not set",
        QosMismatchKind::NoLimit => "no limit",
        QosMismatchKind::Unequal => "not equal",
    }
}

fn reason(context: Context<'_>, pod: &Pod, owners: &[ResourcesLevel], gaps: &[QosMismatch]) -> Phrase {
    let is_pod_level = owners == [ResourcesLevel::Pod];
    let mut reason = match (pod.qos, gaps.first()) {
        (QosClass::Burstable, Some(first)) => burstable_reason(context, pod, first),
        (class, _) => {
            let text = if is_pod_level { pod_level_reason(class) } else { containers_reason(class).into() };
            context.phrase(owners.iter().filter_map(|owner| block_span(&pod.spec, *owner)), text)
        }
    };
    if is_pod_level {
        reason.text.push(" With pod-level resources, the containers' own values do not affect the QoS class.");
    }
    reason
}

fn containers_reason(class: QosClass) -> &'static str {
    if class == QosClass::Guaranteed {
        return "Every container has CPU and memory limits, and requests that equal them.";
    }
    "No container has a CPU or memory request or limit above zero."
}

fn pod_level_reason(class: QosClass) -> Markup {
    if class == QosClass::Guaranteed {
        return markup![code("spec.resources"), " has CPU and memory limits, and requests that equal them."];
    }
    markup![code("spec.resources"), " has no CPU or memory request or limit above zero."]
}

fn burstable_reason(context: Context<'_>, pod: &Pod, gap: &QosMismatch) -> Phrase {
    let spec = &pod.spec;
    let noun = quantity::noun(gap.resource);
    let request = amount(spec, gap.level, Side::Requests, gap.resource);
    let limit = amount(spec, gap.level, Side::Limits, gap.resource);
    let what_it_has = match gap.kind {
        QosMismatchKind::NeitherSet => format!("has no {noun} request or limit"),
        QosMismatchKind::NoLimit => format!("has no {noun} limit"),
        QosMismatchKind::Unequal => {
            let request = say(gap.resource, request.map(|amount| amount.quantity).unwrap_or_default());
            let limit = say(gap.resource, limit.map(|amount| amount.quantity).unwrap_or_default());
            format!("has a {noun} request of {request} and a limit of {limit}")
        }
    };
    let subject = if has_known_containers(pod) { called(spec, gap.level).capitalized() } else { "The pod".into() };
    let text = markup![subject, " ", what_it_has, "."];
    if request.is_none() && limit.is_none() {
        return context.phrase(block_span(spec, gap.level), text);
    }
    context.phrase(request.into_iter().chain(limit).map(|amount| amount.span), text)
}

fn called(spec: &PodSpec, owner: ResourcesLevel) -> Markup {
    let ResourcesLevel::Container(index) = owner else { return code("spec.resources") };
    let container = &spec.containers[index];
    let role = match container.role {
        Role::Init => "init container",
        Role::Sidecar => "sidecar",
        Role::App => "container",
    };
    let injected = if container.injected_by.is_some() { "injected " } else { "" };
    markup![injected, role, " ", code(&container.name)]
}

fn instruction(spec: &PodSpec, change: &Change) -> Markup {
    let fields = listed(change.sides.iter().map(|side| code(format!("{}.{}", side.key(), change.resource))));
    let freedom = if change.is_placeholder { "any amount, such as " } else { "" };
    if let ResourcesLevel::Container(index) = change.level {
        // Both are named, since an injector's own default, or none, would stand in for the other.
        let places = Side::BOTH.map(|side| spec.containers[index].where_to_set(side, change.resource));
        if let [Some(request), Some(limit)] = places {
            let injector = spec.containers[index].injector_title().unwrap_or_default();
            return markup![
                "For what ",
                injector,
                " injects, set ",
                request,
                " and ",
                limit,
                " to ",
                freedom,
                code(change.to),
                "."
            ];
        }
    }
    markup!["In ", called(spec, change.level), ", set ", fields, " to ", freedom, code(change.to), "."]
}

fn cost(way: &WayToGuaranteed) -> String {
    if way.changes.is_empty() {
        return String::new();
    }
    let mut cost = if way.request_changes.is_empty() {
        "The pod's request stays the same.".into()
    } else {
        format!("This changes the pod's request: {}.", listed(way.request_changes.iter().map(request_change)))
    };
    for (resource, risk) in [
        (CPU, " A new CPU limit can throttle a container, even when the node has idle CPU."),
        (MEMORY, " With a new memory limit, a container that needs more is OOM-killed."),
    ] {
        if way.changes.iter().any(|change| change.adds_limit && change.resource == resource) {
            cost.push_str(risk);
        }
    }
    cost
}

fn request_change(&RequestChange { resource, from, to }: &RequestChange) -> String {
    format!("{} from {} to {}", quantity::noun(resource), say(resource, from), say(resource, to))
}

pub(crate) fn consequence(class: QosClass) -> &'static str {
    match class {
        QosClass::Guaranteed => {
            "This pod is among the last to be OOM-killed when the node runs out of memory. The static CPU manager \
            can give it exclusive CPUs."
        }
        QosClass::Burstable => {
            "This pod can use spare CPU and memory, up to its limits. If the node runs low on memory and the pod \
            uses more than it requests, it can be evicted. It shares the node's CPUs with other pods."
        }
        QosClass::BestEffort => {
            "This pod gets the least CPU on a busy node. It requests no memory, so it is among the first to be \
            evicted when the node runs low on memory."
        }
    }
}
