//! GKE Autopilot: its default requests, and how it raises a pod to its minimums and ratios.
//!
//! Source: "Resource requests in Autopilot" in the GKE documentation.

use podcalc_yaml::Span;

use super::{GI, Hosting, MI, RaisedRequest};
use crate::admission::StatusCause;
use crate::model::{Amount, Container, Marks, Operator, Origin, Platform, PodSpec, Role, Side, Workload, WorkloadKind};
use crate::options::Provider;
use crate::pod;
use crate::quantity::{self, CPU, EPHEMERAL_STORAGE, MEMORY, Quantity, say_with_noun};

const RESOURCES: [&str; 3] = [CPU, MEMORY, EPHEMERAL_STORAGE];
const LEAST_DISK: i128 = 10 * MI;

/// Millicores, and bytes of memory.
type Size = (i128, i128);

/// The rules of one compute class.
#[derive(Clone, Copy)]
struct Class {
    /// Of each container.
    default: Size,
    default_disk: i128,
    least: Size,
    most: Option<Size>,
    most_disk: i128,
    /// The least and the most bytes of memory for each CPU.
    ratio: Option<(i128, i128)>,
    /// Without bursting, the pod's CPU is a multiple of this.
    cpu_step: i128,
}

const GENERAL: Class = Class {
    default: (500, 2 * GI),
    default_disk: GI,
    least: (50, 52 * MI),
    most: Some((30_000, 110 * GI)),
    most_disk: 10 * GI,
    ratio: Some((GI, 13 * GI / 2)),
    cpu_step: 250,
};
const BALANCED: Class =
    Class { least: (250, 512 * MI), most: Some((222_000, 851 * GI)), ratio: Some((GI, 8 * GI)), ..GENERAL };
const SCALE_OUT: Class =
    Class { least: (250, GI), most: Some((54_000, 216 * GI)), ratio: Some((4 * GI, 4 * GI)), ..GENERAL };
/// Performance, GPUs and custom classes, for which the machine sets the bounds.
const BY_MACHINE: Class =
    Class { default: (0, 0), least: (0, 0), most: None, most_disk: 56 << 40, ratio: None, cpu_step: 1, ..GENERAL };
const DAEMON_SET: Class =
    Class { default: (50, 100 * MI), default_disk: 100 * MI, least: (1, 2 * MI), ratio: None, cpu_step: 10, ..GENERAL };

/// `None` for a pod that is not on Autopilot.
pub fn host(platform: Option<Platform>) -> Option<Hosting> {
    let platform = platform.filter(|it| it.provider == Provider::Gke && it.makes_nodes)?;
    Some(Hosting::new("Autopilot", platform.span))
}

/// Changes the pod as Autopilot's webhook would, and gives its reasons to refuse it.
pub fn admit(workload: &Workload, spec: &mut PodSpec, can_burst: bool, hosting: &mut Hosting) -> Vec<StatusCause> {
    let namespace = workload.namespace();
    // Google's own pods are exempt, and its page says nothing of pod-level resources.
    if namespace == "kube-system" || namespace.starts_with("gke-") || pod::is_pod_level_resources_set(spec) {
        return Vec::new();
    }
    let class = class_of(workload, spec, can_burst);
    let written = (running(spec, CPU), running(spec, MEMORY));
    for container in spec.containers.iter_mut().filter(|container| container.role != Role::Init) {
        set_defaults(container, &class, hosting.span);
    }
    let defaulted = (running(spec, CPU), running(spec, MEMORY));
    let (cpu, memory) = raise(defaulted, &class, can_burst);
    let disk = running(spec, EPHEMERAL_STORAGE);
    let additions = [cpu - defaulted.0, memory - defaulted.1, LEAST_DISK - disk];
    add_to_primary(spec, workload.meta.marks.annotation_text(Marks::AUTOPILOT_PRIMARY), additions, hosting.span);
    default_init_containers(spec, hosting.span);
    for container in &mut spec.containers {
        set_limits(container, can_burst);
    }
    for (resource, from, to) in [(CPU, written.0, cpu), (MEMORY, written.1, memory)] {
        if from != to {
            let (from, to) = (to_quantity(resource, from), to_quantity(resource, to));
            hosting.raised.push(RaisedRequest { resource, from, to });
        }
    }
    refusals(spec, &class, defaulted, workload.meta.span)
}

fn class_of(workload: &Workload, spec: &PodSpec, can_burst: bool) -> Class {
    if workload.kind == WorkloadKind::DaemonSet {
        return if can_burst { DAEMON_SET } else { Class { least: (10, 10 * MI), ..DAEMON_SET } };
    }
    let has_device = pod::aggregate_container_requests(spec).names().any(|name| !quantity::is_native_resource(name));
    if has_device || selected(spec, "cloud.google.com/machine-family").is_some() {
        return BY_MACHINE;
    }
    let is_kept_apart = has_anti_affinity(spec)
        || has_workload_separation(spec)
        || workload.meta.marks.annotation_text(Marks::SAFE_TO_EVICT) == Some("false");
    let is_arm = selected(spec, "kubernetes.io/arch") == Some("arm64");
    match selected(spec, "cloud.google.com/compute-class") {
        Some("Balanced") if is_kept_apart => Class { default: (2000, 8 * GI), least: (1000, 4 * GI), ..BALANCED },
        Some("Balanced") => BALANCED,
        Some("Scale-Out") => Class {
            least: if is_kept_apart { (500, 2 * GI) } else { SCALE_OUT.least },
            most: if is_arm { Some((43_000, 172 * GI)) } else { SCALE_OUT.most },
            ..SCALE_OUT
        },
        Some(name) if !name.starts_with("autopilot") => BY_MACHINE,
        _ if is_kept_apart => Class { least: (500, 512 * MI), ..GENERAL },
        _ if can_burst => GENERAL,
        _ => Class { least: (250, 512 * MI), ..GENERAL },
    }
}

/// The value that the pod's node selector or its required node affinity wants a label to have.
fn selected<'a>(spec: &'a PodSpec, label: &str) -> Option<&'a str> {
    if let Some(value) = spec.placement.node_selector.get(label) {
        return Some(&value.value);
    }
    let term = spec.placement.node_affinity.as_ref()?.value.first()?;
    let wanted = term.expressions.iter().find(|it| &*it.key == label && it.operator == Operator::In)?;
    wanted.values.first().map(|value| &**value)
}

fn has_anti_affinity(spec: &PodSpec) -> bool {
    !spec.placement.anti_affinity.required.is_empty()
}

/// The pod selects a label of its own, and tolerates a taint of the same key.
fn has_workload_separation(spec: &PodSpec) -> bool {
    let is_own = |key: &str| !key.contains("kubernetes.io/") && !key.starts_with("cloud.google.com/");
    spec.tolerations.iter().any(|it| is_own(&it.key) && selected(spec, &it.key).is_some())
}

/// If only one of CPU and memory is set, the other is the least that suits the ratio.
fn set_defaults(container: &mut Container, class: &Class, cause: Span) {
    let (cpu, memory) = (request(container, CPU), request(container, MEMORY));
    let (default_cpu, default_memory) = match class.ratio {
        Some((least, most)) if cpu > 0 || memory > 0 => (cpu_for(memory, most), memory_for(cpu, least)),
        _ => class.default,
    };
    for (resource, default) in RESOURCES.into_iter().zip([default_cpu, default_memory, class.default_disk]) {
        set_if_missing(container, resource, default, cause);
    }
}

fn raise((cpu, memory): Size, class: &Class, can_burst: bool) -> Size {
    let (mut cpu, mut memory) = (cpu.max(class.least.0), memory.max(class.least.1));
    if let Some((_, most)) = class.ratio {
        cpu = cpu.max(cpu_for(memory, most));
    }
    if !can_burst {
        cpu = divide_up(cpu, class.cpu_step) * class.cpu_step;
    }
    // The comparison is exact, so that a pod which is at the ratio is not rounded up to a whole mebibyte.
    if let Some((least, _)) = class.ratio
        && memory.saturating_mul(1000) < cpu.saturating_mul(least)
    {
        memory = memory_for(cpu, least);
    }
    (cpu, memory)
}

fn cpu_for(memory: i128, bytes_per_cpu: i128) -> i128 {
    divide_up(memory.saturating_mul(1000), bytes_per_cpu)
}

fn memory_for(cpu: i128, bytes_per_cpu: i128) -> i128 {
    divide_up(cpu.saturating_mul(bytes_per_cpu / MI), 1000).saturating_mul(MI)
}

fn divide_up(amount: i128, step: i128) -> i128 {
    amount.saturating_add(step - 1) / step
}

fn add_to_primary(spec: &mut PodSpec, named: Option<&str>, additions: [i128; 3], cause: Span) {
    let first = spec.containers.iter().position(|container| container.role == Role::App);
    let primary = spec.containers.iter().position(|it| it.role != Role::Init && Some(&*it.name) == named);
    let Some(index) = primary.or(first) else { return };
    let container = &mut spec.containers[index];
    for (resource, addition) in RESOURCES.into_iter().zip(additions) {
        if addition > 0 {
            set_request(container, resource, request(container, resource).saturating_add(addition), cause);
        }
    }
}

fn default_init_containers(spec: &mut PodSpec, cause: Span) {
    for resource in RESOURCES {
        let of_apps = spec.apps().map(|app| request(app, resource)).fold(0, i128::saturating_add);
        for container in spec.containers.iter_mut().filter(|container| container.role == Role::Init) {
            set_if_missing(container, resource, of_apps, cause);
        }
    }
}

/// With bursting a limit stays as it is written, unless the request was raised above it.
fn set_limits(container: &mut Container, can_burst: bool) {
    let resources = &mut container.resources;
    for resource in RESOURCES {
        let Some(request) = resources.requests.get(resource) else { continue };
        let limit = resources.limits.get(resource).map(|limit| limit.quantity);
        let is_overtaken = request.origin == Origin::Platform && limit.is_some_and(|limit| limit < request.quantity);
        let must_equal = !can_burst || resource == EPHEMERAL_STORAGE;
        if is_overtaken || (must_equal && limit != Some(request.quantity)) {
            resources.limits.insert(resource, request.with_origin(Origin::Platform));
        }
    }
}

fn refusals(spec: &PodSpec, class: &Class, defaulted: Size, span: Span) -> Vec<StatusCause> {
    let mut errors = Vec::new();
    let mut refuse = |rule: &str, resource: &str, bound: i128| {
        let bound = say_with_noun(resource, to_quantity(resource, bound));
        let error = StatusCause::new(span, format!("Autopilot refuses the pod: {rule} {bound}"));
        errors.push(error.with_hint(Some("Change the requests, or choose another compute class.".into())));
    };
    let requests = pod::aggregate_container_requests(spec);
    let (most_cpu, most_memory) = class.most.unzip();
    for (resource, most) in RESOURCES.into_iter().zip([most_cpu, most_memory, Some(class.most_disk)]) {
        if let Some(most) = most.filter(|most| requests.amount(resource) > to_quantity(resource, *most)) {
            refuse("its compute class allows at most", resource, most);
        }
    }
    for (resource, amount, least) in [(CPU, defaulted.0, class.least.0), (MEMORY, defaulted.1, class.least.1)] {
        if has_anti_affinity(spec) && class.ratio.is_some() && amount < least {
            refuse("with pod anti-affinity it must request at least", resource, least);
        }
    }
    errors
}

/// In millicores or in bytes.
fn request(container: &Container, resource: &str) -> i128 {
    let quantity = container.resources.quantity(Side::Requests, resource);
    if resource == CPU { quantity.milli_value() } else { quantity.value() }
}

fn running(spec: &PodSpec, resource: &str) -> i128 {
    let containers = spec.containers.iter().filter(|container| container.role != Role::Init);
    containers.map(|container| request(container, resource)).fold(0, i128::saturating_add)
}

/// The cap is far above every class's maximum. It keeps the sums of an absurd request from overflowing.
fn to_quantity(resource: &str, amount: i128) -> Quantity {
    let amount = amount.clamp(-(1 << 90), 1 << 90);
    if resource == CPU { Quantity::from_milli(amount) } else { Quantity::from_bytes(amount) }
}

fn set_if_missing(container: &mut Container, resource: &str, amount: i128, cause: Span) {
    if amount > 0 && request(container, resource) == 0 {
        set_request(container, resource, amount, cause);
    }
}

fn set_request(container: &mut Container, resource: &str, amount: i128, cause: Span) {
    let requests = &mut container.resources.requests;
    let span = requests.get(resource).map_or(cause, |written| written.span);
    requests.insert(resource, Amount::new(to_quantity(resource, amount), span, Origin::Platform));
}
