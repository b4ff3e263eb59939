//! The claims of one pod, each with where its volume is or will come from.
//!
//! Upstream: `GetPodVolumeClaims` in `pkg/scheduler/framework/plugins/volumebinding/binder.go`.

use std::sync::Arc;

use podcalc_yaml::Span;

use super::replicas::key_of;
use super::{Binding, VolumeState, find_matching_volume, has_claims_of_its_own, is_suitable};
use crate::admission::Pod;
use crate::model::{Claim, Name, Node, NotPasted, PastedClaim, Storage, StorageClass, WorkloadKind, qualified};
use crate::scheduler::Scheduler;

pub struct PodClaim<'a> {
    /// `namespace/name`. An ephemeral claim of a pod that has no name yet gets a key of its own.
    pub key: Name,
    /// For such an ephemeral claim, the name of the volume.
    pub name: Name,
    /// Where the pod asks for it.
    pub span: Span,
    pub pasted: Option<&'a PastedClaim>,
    /// The pasted claim, or else its template.
    pub claim: Option<&'a Claim>,
    /// No other replica mounts it.
    pub is_own: bool,
    pub is_ephemeral: bool,
    /// Nothing but its template says anything about it.
    pub is_new: bool,
    pub source: Source<'a>,
}

pub enum Source<'a> {
    /// It rules out no node, and makes the fit unknown.
    Unknown(NotPasted),
    /// It keeps the pod off every node.
    Blocked(Obstacle),
    /// It is bound to the volume at this position.
    Volume(usize),
    /// The PV controller binds it to the volume at this position, without asking the scheduler.
    FirstMatch(usize),
    /// Its volume is made at once, or was made for an earlier pod on `node`.
    Provisioned { class: &'a StorageClass, node: Option<Arc<Node>> },
    /// It is bound only once the pod has a node.
    Delayed(&'a StorageClass),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Obstacle {
    Lost,
    BeingDeleted,
    UnboundImmediate,
}

pub fn has_claims(scheduler: Scheduler<'_>, pod: &Pod) -> bool {
    // A replaced StatefulSet has left its templates to its manifest.
    let may_have_templates = pod.count.controller.is_some_and(|above| scheduler.pods[above].count.replaced.is_some());
    pod.glance.has_volume_claims || (may_have_templates && has_claims_of_its_own(scheduler, pod))
}

impl<'a> PodClaim<'a> {
    fn new(storage: &'a Storage, namespace: &str, name: Name, span: Span) -> Self {
        let key = qualified(namespace, &name);
        let pasted = storage.claims.get(&key);
        Self {
            key,
            name,
            span,
            pasted,
            claim: pasted.map(|pasted| &pasted.claim),
            is_own: false,
            is_ephemeral: false,
            is_new: false,
            source: Source::Unknown(NotPasted::Claim),
        }
    }

    /// The CSI driver that attaches its volume.
    #[doc(alias = "getCSIDriverInfo")]
    pub fn driver(&self, storage: &'a Storage) -> Option<&'a Name> {
        match self.source {
            Source::Volume(position) | Source::FirstMatch(position) => storage.volumes.all[position].driver.as_ref(),
            _ => class_of(storage, self.claim?).ok()??.provisioner.as_ref(),
        }
    }

    fn find_source(&self, storage: &'a Storage, state: Option<&VolumeState>) -> Source<'a> {
        let Some(claim) = self.claim else { return Source::Unknown(NotPasted::Claim) };
        if let Some(obstacle) = self.pasted.and_then(obstacle_of) {
            return Source::Blocked(obstacle);
        }
        let is_live = self.pasted.is_some_and(|pasted| pasted.meta.live);
        if let Some(name) = &claim.terms.volume {
            let position = storage.volumes.position(&name.value);
            return position.map_or_else(|| Source::Unknown(NotPasted::Volume(name.value.clone())), Source::Volume);
        }
        // A volume that is Bound shows that the claim exists, and a manifest or a template does not unbind it.
        if let Some(&position) = storage.reserved.get(&self.key)
            && storage.volumes.all[position].is_bound
            && !is_live
        {
            return Source::Volume(position);
        }
        let made_for = match state.and_then(|state| state.bindings.get(&self.key)).map(|bound| &bound.binding) {
            Some(Binding::Volume(position)) => return Source::Volume(*position),
            Some(Binding::MadeFor(node)) => Some(node.clone()),
            None => None,
        };
        let class = match class_of(storage, claim) {
            // Admission would have filled in a default class, so the cluster has none.
            Err(NotPasted::DefaultClass) if is_live => None,
            Err(missing) => return Source::Unknown(missing),
            Ok(class) => class,
        };
        match class {
            Some(class) if made_for.is_some() => Source::Provisioned { class, node: made_for },
            Some(class) if class.waits_for_consumer => delayed(storage, claim, class),
            _ if is_live => Source::Blocked(Obstacle::UnboundImmediate),
            _ => self.immediate(storage, claim, class, state.map_or(&[], VolumeState::taken)),
        }
    }

    /// The volume that is kept for this claim by its `claimRef`.
    #[doc(alias = "IsVolumeBoundToClaim")]
    pub fn reserved_volume(&self, storage: &Storage) -> Option<usize> {
        let position = *storage.reserved.get(&self.key)?;
        is_suitable(&storage.volumes.all[position], self.claim?).then_some(position)
    }

    /// A manifest's claim that is bound before the scheduler sees its pod.
    fn immediate(
        &self,
        storage: &Storage,
        claim: &Claim,
        class: Option<&'a StorageClass>,
        taken: &[bool],
    ) -> Source<'a> {
        let mut available = storage.supply(class.map_or("", |class| &class.meta.name)).available.iter().copied();
        let found = self.reserved_volume(storage);
        match (found.or_else(|| find_matching_volume(storage, claim, &mut available, taken)), class) {
            (Some(position), _) => Source::FirstMatch(position),
            (None, Some(class)) if class.provisioner.is_some() => Source::Provisioned { class, node: None },
            (None, _) => Source::Unknown(NotPasted::AnyVolume),
        }
    }
}

#[doc(alias = "podHasPVCs")]
fn obstacle_of(pasted: &PastedClaim) -> Option<Obstacle> {
    if pasted.lost.is_some() {
        return Some(Obstacle::Lost);
    }
    if pasted.meta.terminating {
        return Some(Obstacle::BeingDeleted);
    }
    // A claim that names its volume counts as immediate, whatever its class.
    let waits_for_its_volume = pasted.meta.live && pasted.is_pending && pasted.claim.terms.volume.is_some();
    waits_for_its_volume.then_some(Obstacle::UnboundImmediate)
}

/// `None` for a claim that asks for no class.
fn class_of<'a>(storage: &'a Storage, claim: &Claim) -> Result<Option<&'a StorageClass>, NotPasted> {
    match &claim.terms.class {
        None => storage.default_class.as_deref().map(Some).ok_or(NotPasted::DefaultClass),
        Some(name) if name.value.is_empty() => Ok(None),
        Some(name) => storage.classes.get(&name.value).map(Some).ok_or_else(|| NotPasted::Class(name.value.clone())),
    }
}

fn delayed<'a>(storage: &Storage, claim: &Claim, class: &'a StorageClass) -> Source<'a> {
    let supply = storage.supply(&class.meta.name);
    let tracks_capacity = storage.tracks_capacity(class);
    if class.provisioner.is_none() && !supply.has_volumes {
        return Source::Unknown(NotPasted::AnyVolume);
    }
    if tracks_capacity && !supply.has_capacities {
        return Source::Unknown(NotPasted::Capacity(class.meta.name.clone()));
    }
    if claim.size().is_none() && (tracks_capacity || !supply.available.is_empty()) {
        return Source::Unknown(NotPasted::Request);
    }
    Source::Delayed(class)
}

impl<'a> Scheduler<'a> {
    /// The claims of the workload's next pod.
    pub fn next_claims(self, pod: &'a Pod, state: Option<&VolumeState>) -> Vec<PodClaim<'a>> {
        if has_claims(self, pod) { self.claims_of(pod, self.next_replica(pod, state), state) } else { Vec::new() }
    }

    /// The claims of the replica with this number, each once.
    pub fn claims_of(self, pod: &'a Pod, number: usize, state: Option<&VolumeState>) -> Vec<PodClaim<'a>> {
        let (storage, namespace) = (self.inventory.storage(), pod.workload.namespace());
        let templates = self.claim_templates(pod);
        let mut claims = Vec::new();
        for template in templates {
            claims.push(self.claim_of_replica(pod, number, template));
        }
        // A StatefulSet's template takes the place of a volume with its name.
        let is_replaced = |volume: &Name| templates.iter().any(|template| template.name == *volume);
        for mount in pod.spec.placement.claims.iter().filter(|mount| !is_replaced(&mount.volume)) {
            if claims.iter().all(|claim| claim.name != mount.claim.value) {
                claims.push(PodClaim::new(storage, namespace, mount.claim.value.clone(), mount.claim.span));
            }
        }
        for template in pod.spec.ephemeral_claims.iter().filter(|template| !is_replaced(&template.name)) {
            claims.push(self.ephemeral_claim(pod, number, template));
        }

        // Two claims of one pod cannot both get the first volume that matches.
        let mut with_matches: Option<VolumeState> = None;
        let count = claims.len();
        for (index, claim) in claims.iter_mut().enumerate() {
            let state = with_matches.as_ref().or(state);
            claim.source = claim.find_source(storage, state);
            claim.is_new &= !storage.reserved.contains_key(&claim.key)
                && state.is_none_or(|state| !state.bindings.contains_key(&claim.key));
            if let (Source::FirstMatch(position), true) = (&claim.source, index + 1 < count) {
                let mut state = state.cloned().unwrap_or_default();
                state.bind(claim.key.clone(), Binding::Volume(*position));
                with_matches = Some(state);
            }
        }
        if storage.chosen_ordinals(&pod.workload, templates).len() > pod.workload.replicas.max(1) as usize {
            for claim in &mut claims[..templates.len()] {
                claim.source = Source::Unknown(NotPasted::Replicas);
            }
        }
        claims
    }

    /// Upstream: `pkg/controller/statefulset/stateful_set_utils.go`.
    #[doc(alias = "getPersistentVolumeClaims")]
    fn claim_of_replica(self, pod: &Pod, number: usize, template: &'a Claim) -> PodClaim<'a> {
        let name = pod.workload.claim_name(template, self.replica_ordinal(pod, number));
        let mut claim = PodClaim::new(self.inventory.storage(), pod.workload.namespace(), name.into(), template.span);
        claim.is_own = true;
        // The claim of a live replica exists, so its template says nothing about where its volume is.
        let exists =
            number < self.live_replicas(pod) || self.pasted_replica(pod, number).is_some_and(|it| it.meta.live);
        if claim.pasted.is_none() && !exists {
            (claim.claim, claim.is_new) = (Some(template), true);
        }
        claim
    }

    /// Upstream: `k8s.io/component-helpers/storage/ephemeral/ephemeral.go`.
    #[doc(alias = "VolumeClaimName")]
    fn ephemeral_claim(self, pod: &Pod, number: usize, template: &'a Claim) -> PodClaim<'a> {
        let workload = &pod.workload;
        let name = format!("{}-{}", workload.meta.name, template.name);
        let mut claim = PodClaim::new(self.inventory.storage(), workload.namespace(), name.into(), template.span);
        // A pod whose node is lost is made again, with a new claim.
        let is_made_again = pod.spec.node_name.as_ref().is_some_and(|node| self.inventory.is_lost(&node.value));
        if workload.kind != WorkloadKind::Pod || is_made_again {
            claim.key = format!("{}/{number}/{}", key_of(workload), template.name).into();
            (claim.name, claim.pasted) = (template.name.clone(), None);
        }
        if claim.pasted.is_none() {
            (claim.claim, claim.is_new) = (Some(template), true);
        }
        PodClaim { is_own: true, is_ephemeral: true, ..claim }
    }
}
