//! One pod's claims, joined to their classes, and what their selectors say of each device.

use std::sync::Arc;

use super::selector::Selection;
use super::{DeviceId, Devices};
use crate::model::{
    DeviceAmount, DeviceGap, DeviceRequest, DeviceSelector, Inventory, Name, PodClaim, ResourceClaim, Spanned,
    Workload, WorkloadKind,
};
use crate::order::distinct;
use crate::release::Features;

pub struct Demand<'a> {
    pub devices: &'a Devices,
    pub needs: Vec<Need<'a>>,
    /// Otherwise it is not known whether the release has that fault.
    pub surely_forgets_alternative: bool,
    inventory: &'a Inventory,
}

pub struct Need<'a> {
    pub claim: &'a Arc<ResourceClaim>,
    /// Every pod that names the claim uses the same devices. Otherwise each pod gets a claim of its own.
    pub is_shared: bool,
}

/// What a request makes of a device.
#[derive(Clone, Copy, PartialEq)]
pub enum Verdict<'a> {
    Selected,
    RuledOut(&'a DeviceSelector),
    NoSuchKey(MissingKey<'a>),
}

/// A selector reads a key that a device lacks.
#[derive(Clone, Copy, PartialEq)]
pub struct MissingKey<'a> {
    pub key: &'a str,
    pub selector: &'a DeviceSelector,
    /// Among the selectors of its class or its request.
    pub position: usize,
    pub class: Option<&'a str>,
}

type Gap = Spanned<DeviceGap>;

impl<'a> Demand<'a> {
    /// An error says why the pod's claims cannot be checked.
    #[doc(alias = "podResourceClaims", alias = "validateDeviceClass")]
    pub fn of(
        pod: &Workload,
        inventory: &'a Inventory,
        devices: &'a Devices,
        features: &Features,
    ) -> Result<Self, Gap> {
        let surely_forgets_alternative = features.allocator_forgets_alternative;
        let mut demand = Self { devices, needs: Vec::new(), surely_forgets_alternative, inventory };
        for reference in &pod.spec.resource_claims {
            let gap = |value| Spanned { value, span: reference.span };
            if !features.dynamic_resource_allocation {
                return Err(gap(DeviceGap::OldRelease));
            }
            let need = Need::of(pod, reference, inventory).map_err(gap)?;
            let is_running_unseen = !need.is_shared && pod.kind != WorkloadKind::Pod && pod.running > 0;
            if is_running_unseen && devices.pasted.namespaces_with_orphans.iter().any(|it| **it == *pod.namespace()) {
                return Err(gap(DeviceGap::UnseenPods(pod.namespace().into())));
            }
            // A claim that has its devices needs no class.
            if !need.is_shared || devices.pasted.pods_using(need.claim).is_none() {
                demand.check_claim(need.claim)?;
            }
            if !need.is_shared || !demand.needs.iter().any(|other| Arc::ptr_eq(other.claim, need.claim)) {
                demand.needs.push(need);
            }
        }
        Ok(demand)
    }

    pub fn requests(&self) -> impl Iterator<Item = &'a DeviceRequest> {
        self.needs.iter().flat_map(|need| need.claim.requests.iter().flatten())
    }

    pub(super) fn check_claim(&self, claim: &ResourceClaim) -> Result<(), Gap> {
        claim.gap.clone().map_or(Ok(()), Err)?;
        for request in claim.requests.iter().flatten() {
            let Spanned { value: name, span } = request.class.clone();
            let Some(class) = self.inventory.devices.classes.get(&name) else {
                return Err(Spanned { value: DeviceGap::NotPasted("DeviceClass", None, name), span });
            };
            class.gap.clone().or(self.devices.gap.clone()).map_or(Ok(()), Err)?;
            for selector in class.selectors.iter().chain(&request.selectors) {
                if !matches!(self.devices.selections.get(&selector.value), Some(Some(_))) {
                    return Err(Spanned { value: DeviceGap::Expression, span: selector.span });
                }
            }
        }
        Ok(())
    }

    /// The class's selectors come first. An error says why podcalc cannot tell.
    #[doc(alias = "isSelectable", alias = "selectorsMatch")]
    pub fn verdict(&self, request: &'a DeviceRequest, device: DeviceId) -> Result<Verdict<'a>, Gap> {
        let class = self.inventory.devices.classes.get(&request.class.value);
        let of_class = class.map(|class| (Some(&*class.meta.name), &class.selectors));
        for (class, selectors) in of_class.into_iter().chain([(None, &request.selectors)]) {
            for (position, selector) in selectors.iter().enumerate() {
                let selections = self.devices.selections.get(&selector.value).and_then(Option::as_ref);
                match selections.map_or(&Selection::Unknown, |selections| selections.of(device)) {
                    Selection::Matches => {}
                    Selection::Differs => return Ok(Verdict::RuledOut(selector)),
                    Selection::NoSuchKey(key) => {
                        return Ok(Verdict::NoSuchKey(MissingKey { key, selector, position, class }));
                    }
                    Selection::Unknown => return Err(Spanned { value: DeviceGap::Expression, span: selector.span }),
                }
            }
        }
        self.devices.device(device).gap.clone().map_or(Ok(Verdict::Selected), Err)
    }

    /// Whether the allocator could end in an error on some node. It may say yes where it cannot.
    pub fn may_fail(&self) -> bool {
        let mut most_devices = 0;
        for request in self.requests() {
            let DeviceAmount::ExactCount(count) = request.amount else { return true };
            most_devices = count.saturating_add(most_devices);
            let class = self.inventory.devices.classes.get(&request.class.value);
            for selector in class.iter().flat_map(|class| &class.selectors).chain(&request.selectors) {
                if matches!(self.devices.selections.get(&selector.value), Some(Some(it)) if it.has_errors()) {
                    return true;
                }
            }
        }
        most_devices > super::allocator::ALLOCATION_RESULTS_MAX_SIZE
    }
}

impl<'a> Need<'a> {
    pub(super) fn of(pod: &Workload, reference: &PodClaim, inventory: &'a Inventory) -> Result<Self, DeviceGap> {
        let namespace = pod.namespace();
        if let Some(claim) = reference.claim.as_ref().and_then(|name| inventory.devices.claim(namespace, name)) {
            // A pod that replaces one from a lost node gets a new claim with the same spec.
            return Ok(Self { claim, is_shared: reference.template.is_none() || pod.spec.node_name.is_none() });
        }
        match (&reference.template, &reference.claim) {
            (Some(name), _) => match inventory.devices.template(namespace, name) {
                Some(claim) => Ok(Self { claim, is_shared: false }),
                None => Err(DeviceGap::NotPasted("ResourceClaimTemplate", Some(namespace.into()), name.clone())),
            },
            (None, Some(name)) => Err(DeviceGap::NotPasted("ResourceClaim", Some(namespace.into()), name.clone())),
            (None, None) => Err(DeviceGap::Feature("resourceClaims")),
        }
    }
}

pub(super) fn expressions_in_use(inventory: &Inventory) -> Vec<Name> {
    let mut expressions = Vec::new();
    for pod in &inventory.workloads {
        for need in pod.spec.resource_claims.iter().filter_map(|reference| Need::of(pod, reference, inventory).ok()) {
            for request in need.claim.requests.iter().flatten() {
                let class = inventory.devices.classes.get(&request.class.value);
                let selectors = class.iter().flat_map(|class| &class.selectors).chain(&request.selectors);
                expressions.extend(selectors.map(|selector| selector.value.clone()));
            }
        }
    }
    distinct(expressions.into_iter())
}
