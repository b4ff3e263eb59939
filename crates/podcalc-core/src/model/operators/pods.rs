//! One set of an operator's pods, from its description to a workload.

use std::sync::Arc;

use podcalc_yaml::Diagnostic;

use super::containers::{self, default_amount};
use super::entry::{Count, Effect, Entry, Place, Pods, Volume};
use super::{Operated, OperatorNote};
use crate::model::field::Field;
use crate::model::insertion_point::insertion_point;
use crate::model::placement::read_required_nodes;
use crate::model::workload::MOST_REPLICAS;
use crate::model::{
    Amount, Claim, ClaimTerms, Labels, Name, Placement, PodSpec, Requirements, ResourceList, Spanned, Workload,
    WorkloadKind, strays,
};

const STORAGE: &str = "storage";

pub(super) fn read(entry: &Entry, pods: &Pods, object: Field<'_>, workloads: &mut Vec<Workload>) {
    let field = object.at(pods.at);
    // Only a set without a role of its own can be an item of a list.
    if !pods.role.is_empty() || pods.at == "spec" {
        workloads.extend(read_set(entry, pods, Place { object, here: field }, pods.role));
        return;
    }
    for (index, item) in field.items().enumerate() {
        let place = Place { object, here: item };
        if pods.when.holds(place) {
            let role = item.get("name").name().unwrap_or_else(|| (index + 1).to_string().into());
            workloads.extend(read_set(entry, pods, place, &role));
        }
    }
}

fn read_set(entry: &Entry, pods: &Pods, place: Place<'_>, role: &str) -> Option<Workload> {
    if !pods.when.holds(place) {
        return None;
    }
    let mut workload = read_patches(entry, pods, place, role);
    workload.role = (!role.is_empty()).then(|| role.into());
    workload.running = 0;
    workload.replicas = pods.count.of(place);
    if workload.replicas > MOST_REPLICAS {
        let diagnostic = Diagnostic::error(place.here.key_span, "This would create more than 2^31 pods.");
        place.here.report(diagnostic.hint("Check each of its counts."));
    }
    if matches!(pods.count, Count::OnEachNode) {
        workload.kind = WorkloadKind::DaemonSet;
    }
    for path in pods.pod_level {
        if let Some(block) = place.at(path).if_set() {
            workload.spec.resources = Some(Requirements::read(block).into());
        }
    }
    let has_defaults_as_a_whole = containers::complete(entry.operator, pods, place, &mut workload.spec);
    workload.operated_mut().has_defaults_as_a_whole = has_defaults_as_a_whole;
    for volume in pods.volumes {
        add_claims(volume, &volume.name.replace('$', &workload.meta.name), place, &mut workload.claims);
    }
    workload.revision.is_parallel = !pods.is_ordered;
    if !pods.most.is_empty() {
        let field = place.at(pods.most);
        let most = field.count().filter(|most| *most > workload.replicas);
        workload.operated_mut().most_replicas = most.map(|most| field.spanned(most));
    }
    add_notes(pods, place, &mut workload);
    Some(workload)
}

/// The pod as far as the user's own fields shape it. They are patches, so they need not make a valid pod.
fn read_patches(entry: &Entry, pods: &Pods, place: Place<'_>, role: &str) -> Workload {
    let mut templates: Vec<_> = pods.templates.iter().filter_map(|path| place.at(path).if_set()).collect();
    for template in &templates {
        strays::check_custom_template(place.object, *template);
    }
    let last = templates.pop().unwrap_or_else(|| place.here.absent());
    let mut workload = Workload::from_template(place.object, last, WorkloadKind::Custom, entry.kind);

    let name = workload.meta.name.clone();
    let fill = |pattern: &str| Name::from(pattern.replace('*', role).replace('$', &name));
    let mut operated = Operated { operator: entry.operator, version: entry.version, ..Operated::default() };
    operated.child = pods.child.map(|(kind, pattern)| (kind, fill(pattern)));
    operated.replica_stem = operated.child.as_ref().map(|(_, name)| name.clone());
    operated.naming = pods.naming;
    if !pods.annotations.is_empty() {
        workload.add_pod_metadata(last.absent(), place.at(pods.annotations));
    }
    let mut places: Vec<_> = templates.iter().map(|template| template.get("metadata")).collect();
    places.extend(pods.metadata.iter().map(|path| place.at(path)));
    for metadata in places {
        workload.add_pod_metadata(metadata.peek("labels"), metadata.peek("annotations"));
    }
    for (key, pattern) in pods.labels {
        workload.labels.insert(*key, fill(pattern));
        operated.labels.push((key, fill(pattern)));
    }
    workload.operated = Some(Arc::new(operated));

    let mut merged = PodSpec::default();
    // The place whose tolerations override all others, which is where a fix would add one.
    let mut last_place = last.peek("spec");
    for path in pods.scheduling {
        merged.merge(&read_scheduling(place.at(path), &workload.labels));
        last_place = if last.is_set() { last_place } else { place.at(path) };
    }
    for template in templates {
        merged.merge(&PodSpec::read_from(template, &workload.labels));
    }
    merged.merge(&workload.spec);
    let hides_tolerations = !merged.tolerations.is_empty() && !last_place.peek("tolerations").is_set();
    let own = workload.spec;
    workload.spec = PodSpec {
        containers: merged.containers,
        resources: merged.resources,
        runtime_class_name: merged.runtime_class_name,
        priority_class_name: merged.priority_class_name,
        scheduler_name: merged.scheduler_name,
        placement: merged.placement,
        tolerations: merged.tolerations,
        site: if hides_tolerations { None } else { insertion_point(last_place) },
        ..own
    };
    workload
}

/// The fields of a pod spec that operators take among their own.
pub(super) fn read_scheduling(field: Field<'_>, labels: &Labels) -> PodSpec {
    let mut placement = Placement::read(field, labels);
    if let Some(affinity) = field.get("nodeAffinity").if_set() {
        placement.node_affinity = read_required_nodes(affinity);
    }
    let priority_class = field.get("priorityClassName").if_set().unwrap_or(field.get("podPriorityClassName"));
    PodSpec {
        runtime_class_name: field.get("runtimeClassName").spanned_name(),
        priority_class_name: priority_class.spanned_name(),
        scheduler_name: field.get("schedulerName").spanned_name(),
        placement: Arc::new(placement),
        tolerations: crate::model::Toleration::read_all(field.get("tolerations")),
        ..PodSpec::default()
    }
}

fn add_claims(volume: &Volume, name: &str, place: Place<'_>, claims: &mut Vec<Claim>) {
    let field = if volume.at.is_empty() { place.here.absent() } else { place.at(volume.at) };
    let stated: Vec<_> = if field.is_list() { field.items().collect() } else { Vec::from_iter(field.if_set()) };
    let claim_of = |name: &str, size: Amount, storage_class: Option<Name>| {
        let (span, mut requests) = (size.span, ResourceList::default());
        requests.insert(STORAGE, size);
        let terms = Box::new(ClaimTerms::of_one_replica(storage_class, span));
        Claim { name: name.into(), requests, terms, span }
    };
    let mut has_size = false;
    let mut class = None;
    for item in stated {
        let Some([size_key, class_key]) = volume.keys else {
            let claim = Claim::read(item);
            let is_named = !claim.name.is_empty();
            claims.push(if is_named { claim } else { Claim { name: name.into(), span: item.key_span, ..claim } });
            has_size = true;
            continue;
        };
        class = item.get(class_key).name();
        if let Some(size) = item.get(size_key).if_set().and_then(|size| Amount::read(size, STORAGE)) {
            has_size = true;
            let id = item.peek("id").count().filter(|_| field.is_list());
            let name = id.map_or_else(|| name.into(), |id| format!("{name}-{id}"));
            // A size of 0 turns persistence off.
            claims.extend(size.quantity.is_positive().then(|| claim_of(&name, size, class.clone())));
        }
    }
    let is_replaced = !volume.unless_in.is_empty()
        && place.at(volume.unless_in).items().any(|own| own.peek("name").non_empty_text() == Some(name));
    if !has_size && !is_replaced && claims.iter().all(|claim| &*claim.name != name) {
        claims.extend(default_amount(volume.default, field.key_span).map(|size| claim_of(name, size, class)));
    }
}

pub(super) fn unchecked_terms(placement: &Placement, place: Place<'_>) -> Option<Spanned<&'static str>> {
    let value = "rules between pods against every label that the operator sets";
    placement.has_required_terms().then_some(Spanned { value, span: place.here.key_span })
}

fn add_notes(pods: &Pods, place: Place<'_>, workload: &mut Workload) {
    let mut unchecked = Vec::from_iter(unchecked_terms(&workload.spec.placement, place));
    for &(when, effect, text) in pods.notes {
        if !when.holds(place) {
            continue;
        }
        let span = when.span(place);
        match effect {
            Effect::Unchecked => unchecked.push(Spanned { value: text, span }),
            Effect::Caveat => workload.operated_mut().notes.push(OperatorNote { span, text, bearing: None }),
            Effect::Unknown(bearing) => {
                workload.operated_mut().notes.push(OperatorNote { span, text, bearing: Some(bearing) });
            }
        }
    }
    Arc::make_mut(&mut workload.spec.placement).unchecked.extend(unchecked);
}
