//! Objects that share a kind, a namespace and a name are one object.
//!
//! A manifest replaces its live object wherever the two stand. Of two manifests, or two live copies, the later counts.

use std::collections::BTreeMap;
use std::mem;
use std::sync::Arc;

use foldhash::{HashMap, HashSet};
use podcalc_yaml::{Diagnostic, code, markup, quoted};

use super::identity::{Identity, IdentityMemo, survivors, survivors_of_many};
use super::immutable::changed_immutable_field;
use super::patch;
use crate::ids::{Id, WorkloadId};
use crate::model::{Inventory, Meta, Twin, Workload, WorkloadKind, replaced_by_later};

/// A live controller that a manifest replaces goes to the end of the list, where it stands for its unpasted pods.
pub fn merge_workloads(inventory: &mut Inventory, memo: &mut IdentityMemo) {
    drop_unreplaced_baseline(inventory);
    let mut all = mem::take(&mut inventory.workloads);
    let survivors = survivors_of_many(&Vec::from_iter(&all), &mut memo.workloads);
    warn_of_missing_namespaces(&all, &survivors, inventory);
    let twins = twins_by_survivor(&survivors);
    let mut replaced = Vec::new();
    for (survivor, places) in &twins {
        let copies: Vec<_> = places.iter().map(|place| &all[*place]).collect();
        all[*survivor] = merge(&copies, &mut replaced, &mut inventory.diagnostics);
    }
    inventory.workloads = all;
    if twins.is_empty() {
        return;
    }

    let mut new_ids = Vec::new();
    let mut kept = 0;
    for (index, survivor) in survivors.iter().enumerate() {
        new_ids.push(WorkloadId::from_index(kept));
        kept += usize::from(index == *survivor);
    }
    inventory.workload_by_position = survivors.iter().map(|survivor| new_ids[*survivor]).collect();
    inventory.retain_workloads(|index, _| survivors[index] == index);
    inventory.replaced_workloads = replaced.len();
    inventory.workloads.extend(replaced);
}

/// The places of all copies of each object that has several, in input order.
fn twins_by_survivor(survivors: &[usize]) -> BTreeMap<usize, Vec<usize>> {
    let mut twins = BTreeMap::new();
    for (_, survivor) in survivors.iter().enumerate().filter(|(place, survivor)| place != *survivor) {
        twins.insert(*survivor, Vec::new());
    }
    for (place, survivor) in survivors.iter().enumerate() {
        if let Some(places) = twins.get_mut(survivor) {
            places.push(place);
        }
    }
    twins
}

/// What only the earlier side of a comparison has is gone after the change.
fn drop_unreplaced_baseline(inventory: &mut Inventory) {
    if inventory.workloads.iter().all(|workload| workload.twin != Twin::AssumedLive) {
        return;
    }
    let all = inventory.workloads.clone();
    let manifests = all.iter().filter(|workload| !workload.meta.live);
    let manifests: HashSet<_> = manifests.filter_map(|it| Identity::new(&it.kind_name, &it.meta, None)).collect();
    inventory.retain_workloads(|index, workload| {
        let identity = Identity::new(&all[index].kind_name, &all[index].meta, None);
        workload.twin != Twin::AssumedLive || identity.is_some_and(|identity| manifests.contains(&identity))
    });
}

fn merge(
    copies: &[&Arc<Workload>],
    replaced: &mut Vec<Arc<Workload>>,
    diagnostics: &mut Vec<Diagnostic>,
) -> Arc<Workload> {
    let really_live = copies.iter().rfind(|copy| copy.meta.live && copy.twin != Twin::AssumedLive);
    let live = really_live.or_else(|| copies.iter().rfind(|copy| copy.meta.live)).copied();
    let mut applied: Option<Arc<Workload>> = None;
    for &manifest in copies.iter().filter(|copy| !copy.meta.live) {
        applied = Some(match (applied.as_ref().or(live), &applied) {
            (Some(base), _) if patch::is_patch_of(manifest, base) => Arc::new(patch::apply(base, manifest)),
            (_, Some(earlier)) => {
                diagnostics.push(replaced_by_later(earlier.meta.span));
                manifest.clone()
            }
            _ => manifest.clone(),
        });
    }
    match (applied, live) {
        (Some(manifest), Some(live)) => Arc::new(replace_live(&manifest, live, replaced)),
        (manifest, live) => manifest.or(live.cloned()).unwrap_or_else(|| copies[0].clone()),
    }
}

fn replace_live(manifest: &Workload, live: &Workload, replaced: &mut Vec<Arc<Workload>>) -> Workload {
    let mut manifest = manifest.clone();
    manifest.meta.owner.clone_from(&live.meta.owner);
    manifest.revision.changed_immutable_field = changed_immutable_field(&manifest, live);
    if !manifest.kind.has_replica_controller() {
        keep_running_pods(&mut manifest, live);
        return manifest;
    }

    // `kubectl apply` leaves a field alone that the manifest does not set.
    if !manifest.revision.has_replicas {
        manifest.replicas = live.replicas;
    }
    let running = if live.twin == Twin::AssumedLive { Workload::ALL_RUNNING } else { live.running };
    let mut live = Workload { twin: Twin::Replaced, running, strategy: None, claims: Vec::new(), ..live.clone() };
    live.meta.owner = None;
    manifest.twin = Twin::ReplacesLive;
    if manifest.revision.template_hash == live.revision.template_hash {
        manifest.revision.unfinished_rollout = live.revision.unfinished_rollout;
        manifest.revision.deadline_exceeded = live.revision.deadline_exceeded;
    } else {
        manifest.label_revision("new");
        live.label_revision("live");
    }
    replaced.push(Arc::new(live));
    manifest
}

/// For a kind whose pods an apply does not replace.
fn keep_running_pods(manifest: &mut Workload, live: &Workload) {
    manifest.running = live.running;
    match manifest.kind {
        WorkloadKind::Pod => {
            manifest.status = live.status.clone();
            manifest.spec.node_name.clone_from(&live.spec.node_name);
            manifest.replicas = live.replicas;
        }
        WorkloadKind::CronJob => {
            manifest.occasional_pods = manifest.replicas;
            manifest.replicas = live.replicas;
        }
        // A finished Job is not run again, and one that is under way keeps its completions.
        WorkloadKind::Job if !live.revision.is_paused => manifest.replicas = manifest.replicas.min(live.replicas),
        _ => {}
    }
}

/// A rendered chart often names no namespace, and would then count beside its own live objects.
fn warn_of_missing_namespaces(all: &[Arc<Workload>], survivors: &[usize], inventory: &mut Inventory) {
    let mut without_namespace: Vec<_> = all.iter().zip(survivors).collect();
    without_namespace.retain(|(workload, _)| workload.meta.namespace.is_none());
    if without_namespace.is_empty() {
        return;
    }
    let mut live_namespaces: HashMap<_, Option<&str>> =
        without_namespace.iter().map(|(it, _)| ((&*it.kind_name, &*it.meta.name), None)).collect();
    let mut has_live_twin = vec![false; all.len()];
    for (workload, survivor) in all.iter().zip(survivors) {
        if workload.meta.live && workload.kind.has_replica_controller() && workload.twin != Twin::AssumedLive {
            if let Some(namespace) = live_namespaces.get_mut(&(&*workload.kind_name, &*workload.meta.name)) {
                *namespace = Some(workload.namespace());
            }
            has_live_twin[*survivor] = true;
        }
    }
    for (workload, _) in without_namespace.into_iter().filter(|(_, survivor)| !has_live_twin[**survivor]) {
        let Some(namespace) = live_namespaces[&(&*workload.kind_name, &*workload.meta.name)] else { continue };
        let (kind, name) = (&workload.kind_name, quoted(&workload.meta.name));
        let message = markup![
            name,
            " has no namespace, so podcalc counts it as a new ",
            kind,
            ", in addition to the live one in ",
            quoted(namespace),
            "."
        ];
        let hint = markup![
            "To update the live one instead, add ",
            quoted(&format!("namespace: {namespace}")),
            ", or give the command ",
            code("--namespace"),
            "."
        ];
        inventory.diagnostics.push(Diagnostic::warning(workload.meta.span, message).hint(hint));
        inventory.beside_live_namesake.push(workload.meta.span);
    }
}

pub fn merge_other_objects(inventory: &mut Inventory, memo: &mut IdentityMemo) {
    keep_survivors(&mut inventory.autoscalers, |it| (it.kind, &it.meta));
    keep_survivors(&mut inventory.vertical_autoscalers, |it| ("", &it.meta));
    keep_survivors(&mut inventory.services, |it| ("", &it.meta));
    keep_survivors(&mut inventory.budgets, |it| ("", &it.meta));
    keep_counted_objects(inventory, memo);
    inventory.forget_namespaced();
}

fn keep_survivors<T>(list: &mut Vec<Arc<T>>, identify: fn(&T) -> (&str, &Meta)) {
    let objects: Vec<_> =
        list.iter().map(|it| identify(it)).map(|(kind, meta)| (Identity::new(kind, meta, None), meta)).collect();
    let mut survivors = survivors(&objects).into_iter().enumerate();
    list.retain(|_| survivors.next().is_some_and(|(index, survivor)| index == survivor));
}

/// An object that exists is not admitted again, so here the live copy is the one that stays.
fn keep_counted_objects(inventory: &mut Inventory, memo: &mut IdentityMemo) {
    let counted: Vec<_> = inventory.counted.iter().map(|(_, object)| object).collect();
    let mut is_kept = vec![true; counted.len()];
    for (survivor, places) in twins_by_survivor(&survivors_of_many(&counted, &mut memo.counted)) {
        let kept = places.iter().copied().rfind(|place| counted[*place].meta.live).unwrap_or(survivor);
        for place in places {
            is_kept[place] = place == kept;
        }
    }
    let mut is_kept = is_kept.into_iter();
    inventory.counted.retain(|_| is_kept.next() == Some(true));
}
