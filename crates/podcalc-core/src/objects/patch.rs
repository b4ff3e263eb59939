//! A manifest that is only a part of an object, as a Kustomize patch is, merged into the whole one.

use crate::model::{Amount, Idle, MemoryVolume, PodSpec, Strategy, VolumeMention, Workload, WorkloadKind};

/// The API server refuses a whole object of these kinds that has no selector.
pub fn is_patch(manifest: &Workload) -> bool {
    manifest.kind.has_update_strategy() && manifest.selector.is_none()
}

/// It lacks a part that the base has, and that a whole object needs. Over a live object, that is taken for a mistake.
pub fn is_patch_of(manifest: &Workload, base: &Workload) -> bool {
    if is_patch(manifest) {
        return true;
    }
    if base.meta.live {
        return false;
    }
    let has_images = |workload: &Workload| !workload.spec.placement.images.is_empty();
    let lacks_containers = manifest.spec.containers.is_empty() || (has_images(base) && !has_images(manifest));
    match manifest.kind {
        WorkloadKind::Job | WorkloadKind::CronJob => {
            lacks_containers || (base.spec.has_restart_policy && !manifest.spec.has_restart_policy)
        }
        kind => kind.has_update_strategy() && (lacks_containers || manifest.labels.is_empty()),
    }
}

/// A strategic merge, of the fields that podcalc reads.
pub fn apply(base: &Workload, patch: &Workload) -> Workload {
    let mut merged = Workload { meta: patch.meta.clone(), running: 0, ..base.clone() };
    merged.meta.ignored_rules.extend_from_slice(&base.meta.ignored_rules);
    merged.meta.marks.fill_from(&base.meta.marks);
    merged.revision = base.revision.patched_with(&patch.revision);
    if patch.revision.has_replicas {
        merged.replicas = patch.replicas;
    }
    if patch.revision.has_strategy {
        merged.strategy = merge_strategy(base, patch);
    }
    if let (Some(own), Some(new)) = (&mut merged.selector, &patch.selector) {
        own.0.retain(|own| new.0.iter().all(|new| new.key != own.key));
        own.0.extend_from_slice(&new.0);
    }
    if !patch.claims.is_empty() {
        merged.claims.clone_from(&patch.claims);
    }
    for (key, value) in patch.labels.iter() {
        merged.labels.insert(key.clone(), value.clone());
    }
    merged.spec.merge(&patch.spec);
    merge_empty_dirs(&mut merged, base, patch);
    merge_job(&mut merged, patch);
    merged
}

fn merge_job(merged: &mut Workload, patch: &Workload) {
    let (Some(own), Some(new)) = (&mut merged.revision.job_size, &patch.revision.job_size) else { return };
    **own = own.patched_with(**new);
    let size = **own;
    // Its images and the hash of its template are still those of the base.
    merged.revision.fixed_fields = None;
    merged.revision.is_paused = size.is_suspended();
    merged.may_overlap = size.may_overlap(merged.kind);
    if merged.idle != Some(Idle::HelmHook) {
        merged.replicas = size.pods_of_next_run();
        merged.idle = size.is_suspended().then_some(Idle::Suspended);
    }
}

/// A rolling update keeps each bound that the patch leaves out.
fn merge_strategy(base: &Workload, patch: &Workload) -> Option<Strategy> {
    let mut merged = patch.strategy.clone();
    if let Some(Strategy::RollingUpdate { max_surge, max_unavailable, site }) = &mut merged
        && let Some(Strategy::RollingUpdate { max_surge: surge, max_unavailable: unavailable, site: own_site }) =
            base.strategy.clone()
    {
        if !patch.revision.has_max_surge {
            *max_surge = surge;
        }
        if !patch.revision.has_max_unavailable {
            (*max_unavailable, *site) = (unavailable, own_site);
        }
    }
    merged
}

/// Volumes are matched by name, and the medium, the size and the mounts of each are merged one by one.
fn merge_empty_dirs(merged: &mut Workload, base: &Workload, patch: &Workload) {
    let mut volumes = base.revision.volumes.to_vec();
    for new in &patch.revision.volumes {
        let Some(own) = volumes.iter_mut().find(|own| own.name == new.name) else {
            volumes.push(new.clone());
            continue;
        };
        own.medium = new.medium.or(own.medium);
        own.writers.retain(|writer| !new.writers.contains(writer));
        own.writers.extend_from_slice(&new.writers);
    }
    let (mut in_memory, mut on_disk) = (Vec::new(), Vec::new());
    for VolumeMention { name, medium, writers } in volumes.iter().cloned() {
        let size_limit = size_limit(&patch.spec, &name).or(size_limit(&base.spec, &name)).cloned();
        match medium {
            Some((true, span)) => in_memory.push(MemoryVolume { name, size_limit, writers, span }),
            _ => on_disk.extend(size_limit.map(|size| (name, size))),
        }
    }
    (merged.spec.memory_volumes, merged.spec.size_limits) = (in_memory.into(), on_disk);
    merged.revision.volumes = volumes.into();
}

fn size_limit<'a>(spec: &'a PodSpec, volume: &str) -> Option<&'a Amount> {
    let on_disk = spec.size_limits.iter().find(|(name, _)| &**name == volume).map(|(_, size)| size);
    on_disk.or_else(|| spec.memory_volumes.iter().find(|it| &*it.name == volume)?.size_limit.as_ref())
}
