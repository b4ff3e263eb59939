//! A strategic merge of one pod spec into another, for the fields that podcalc reads.

use std::sync::Arc;

use super::invalid_placement::{AFFINITY, SPREAD, TOLERATIONS};
use super::{Container, MemoryVolume, Placement, PodSpec, Requirements, Role, Side};

impl PodSpec {
    pub fn merge(&mut self, patch: &Self) {
        for container in &patch.containers {
            merge_container(&mut self.containers, container);
        }
        if let Some(resources) = &patch.resources {
            self.resources.get_or_insert_with(|| resources.clone()).merge(resources);
        }
        replace_if_set(&mut self.runtime_class_name, &patch.runtime_class_name);
        replace_if_set(&mut self.priority_class_name, &patch.priority_class_name);
        replace_if_set(&mut self.node_name, &patch.node_name);
        replace_if_set(&mut self.scheduler_name, &patch.scheduler_name);
        let is_kept = |own: &&MemoryVolume| patch.memory_volumes.iter().all(|new| new.name != own.name);
        self.memory_volumes =
            self.memory_volumes.iter().filter(is_kept).chain(&patch.memory_volumes).cloned().collect();
        replace_if_any(&mut self.tolerations, &patch.tolerations);
        self.ephemeral_claims.extend_from_slice(&patch.ephemeral_claims);

        let placement = Arc::make_mut(&mut self.placement);
        merge_invalid_fields(placement, patch);
        let patch = &patch.placement;
        for (key, value) in patch.node_selector.iter() {
            placement.node_selector.insert(key.clone(), value.clone());
        }
        replace_if_set(&mut placement.node_affinity, &patch.node_affinity);
        replace_if_any(&mut placement.preferred_nodes, &patch.preferred_nodes);
        for (terms, patch) in
            [(&mut placement.affinity, &patch.affinity), (&mut placement.anti_affinity, &patch.anti_affinity)]
        {
            replace_if_any(&mut terms.required, &patch.required);
            replace_if_any(&mut terms.preferred, &patch.preferred);
        }
        placement.spread.retain(|own| patch.spread.iter().all(|new| new.topology_key != own.topology_key));
        placement.spread.extend_from_slice(&patch.spread);
        placement.host_ports.retain(|own| patch.host_ports.iter().all(|new| new.port != own.port));
        placement.host_ports.extend_from_slice(&patch.host_ports);
        placement.claims.retain(|own| patch.claims.iter().all(|new| new.volume != own.volume));
        placement.claims.extend_from_slice(&patch.claims);
        placement.unchecked.extend_from_slice(&patch.unchecked);
        placement.host_network |= patch.host_network;
    }
}

/// A patch may mend what it touches.
fn merge_invalid_fields(placement: &mut Placement, patch: &PodSpec) {
    let new = &patch.placement;
    let has_affinity =
        new.node_affinity.is_some() || !new.preferred_nodes.is_empty() || new.pod_affinity_terms().next().is_some();
    let touched =
        [(TOLERATIONS, !patch.tolerations.is_empty()), (AFFINITY, has_affinity), (SPREAD, !new.spread.is_empty())];
    placement.invalid.retain(|field| !touched.contains(&(field.under, true)));
    placement.invalid.extend(new.invalid.iter().filter(|field| field.holds_in_patch()).cloned());
}

/// Containers are matched by name. A new one goes to the end of its list.
fn merge_container(containers: &mut Vec<Container>, patch: &Container) {
    let is_in_same_list = |container: &Container| (container.role == Role::App) == (patch.role == Role::App);
    if let Some(own) = containers.iter_mut().find(|own| is_in_same_list(own) && own.name == patch.name) {
        own.resources.merge(&patch.resources);
        own.process = match (&own.process, &patch.process) {
            (Some(own), Some(patch)) => Some(Arc::new(own.patched_with(patch))),
            (own, patch) => patch.as_ref().or(own.as_ref()).cloned(),
        };
        return;
    }
    let index = containers.iter().filter(|own| is_in_same_list(own)).count();
    let position = if patch.role == Role::App { containers.len() } else { index };
    containers.insert(position, Container { index, ..patch.clone() });
}

impl Requirements {
    pub(super) fn merge(&mut self, patch: &Self) {
        for (side, is_null) in Side::BOTH.into_iter().zip(patch.are_null) {
            let (own, new) = (self.side_mut(side), patch.side(side));
            let kept = own.iter().filter(|(resource, _)| !is_null && !new.contains(resource));
            let added = new.iter().filter(|(_, amount)| !amount.is_null);
            *own = kept.chain(added).map(|(resource, amount)| (resource.clone(), amount.clone())).collect();
        }
    }
}

fn replace_if_set<T: Clone>(field: &mut Option<T>, patch: &Option<T>) {
    if patch.is_some() {
        field.clone_from(patch);
    }
}

fn replace_if_any<T: Clone>(list: &mut Vec<T>, patch: &[T]) {
    if !patch.is_empty() {
        *list = patch.to_vec();
    }
}
