//! The signs that a webhook adds containers which nothing in the input explains.

use podcalc_yaml::Span;

use crate::admission::Pod;
use crate::model::{
    Bearing, Cause, Container, Detail, Gap, INJECTORS, ISTIO, Injector, Inventory, LINKERD, Meta, OWN_WEBHOOK, Subject,
    UNMODELLED_INJECTORS, WorkloadKind,
};

pub(super) fn gaps(inventory: &Inventory, pods: &[Pod]) -> Vec<Gap> {
    let mut gaps = Vec::new();
    for pod in pods {
        if pod.glance.kind == WorkloadKind::Pod && pod.glance.is_live {
            gaps.extend(container_beyond_template(pod, pods));
        } else if pod.glance.has_marks || !inventory.namespaces.is_empty() {
            gaps.extend(annotation_without_namespace(inventory, pod));
            gaps.extend(unmodelled_injection(inventory, pod));
        }
    }
    gaps
}

fn gap(span: Span, cause: Cause, workload: &Meta) -> Gap {
    let namespace = Some(workload.namespace().into());
    let subject = Subject { namespace, workload: Some((workload.span, workload.name.clone())) };
    Gap { span, cause, bearing: Bearing::Adds, subject }
}

/// Only these two injectors can be turned on for a whole namespace.
fn annotation_without_namespace(inventory: &Inventory, pod: &Pod) -> Option<Gap> {
    let meta = &pod.workload.meta;
    if meta.marks.is_empty() || inventory.namespaces.contains_key(meta.namespace()) || pod.spec.placement.host_network {
        return None;
    }
    for injector in [&ISTIO, &LINKERD] {
        let settings = inventory.cluster.as_ref().and_then(|cluster| cluster.injectors.get(injector.name));
        if has_container(pod, injector.sidecar) || opts_out(pod, injector) || settings.is_some_and(|it| it.is_off) {
            continue;
        }
        let amount = injector.annotations.iter().find_map(|(.., key)| meta.marks.annotation(key));
        if let Some(mark) = amount.or(meta.marks.annotation(injector.switch)) {
            return Some(gap(mark.span, Cause::UnseenInjection { injector: injector.title }, meta));
        }
    }
    None
}

/// A sidecar of the Cluster document is taken to describe the injector's, and pasted pods show it.
fn unmodelled_injection(inventory: &Inventory, pod: &Pod) -> Option<Gap> {
    let meta = &pod.workload.meta;
    let is_described = pod.spec.containers.iter().any(|it| it.injected_by.as_deref() == Some(OWN_WEBHOOK));
    if is_described || (pod.count.pasted > 0 && pod.count.pasted >= pod.count.desired) {
        return None;
    }
    let namespace = inventory.namespaces.get(meta.namespace());
    for injector in &UNMODELLED_INJECTORS {
        let of_namespace = || namespace?.marks.label_or_annotation(injector.switch);
        if let Some(mark) = meta.marks.label_or_annotation(injector.switch).or_else(of_namespace)
            && matches!(&*mark.value, "true" | "enabled")
            && !has_container(pod, injector.sidecar)
        {
            return Some(gap(mark.span, Cause::UnmodelledInjector(injector.title), meta));
        }
    }
    None
}

fn container_beyond_template(pod: &Pod, pods: &[Pod]) -> Option<Gap> {
    let direct = &pods[pod.count.controller?];
    if pod.workload.meta.detail == Detail::Totals {
        return None;
    }
    let mut top = direct;
    while let Some(above) = top.count.controller {
        top = &pods[above];
    }
    let container = pod.spec.containers.iter().rfind(|each| is_unexplained(each, direct, top))?;
    let cause = Cause::UnseenContainer { name: container.name.clone(), controller: top.workload.meta.name.clone() };
    Some(gap(container.span, cause, &top.workload.meta))
}

fn has_container(pod: &Pod, name: &str) -> bool {
    pod.spec.containers.iter().any(|container| &*container.name == name)
}

fn opts_out(pod: &Pod, injector: &Injector) -> bool {
    let marks = &pod.workload.meta.marks;
    let switch = marks.label_or_annotation(injector.switch);
    switch.is_some_and(|mark| matches!(&*mark.value, "false" | "disabled"))
}

fn is_unexplained(container: &Container, direct: &Pod, top: &Pod) -> bool {
    if has_container(direct, &container.name) || has_container(top, &container.name) {
        return false;
    }
    if let Some(injector) = INJECTORS.iter().find(|injector| injector.sidecar == &*container.name) {
        return !opts_out(top, injector);
    }
    // An injector's init container differs between installs, and its sidecar says all that there is to say.
    if INJECTORS.iter().any(|injector| container.name.starts_with(injector.name)) {
        return false;
    }
    // Any other container may be from an earlier template, unless the pod's controller never changes its own.
    matches!(direct.workload.kind, WorkloadKind::ReplicaSet | WorkloadKind::Job) && direct.workload.meta.live
}
