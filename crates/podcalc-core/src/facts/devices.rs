//! What is unknown about a pod's devices, and how each device of a node stands to the pod.

use podcalc_yaml::Span;

use super::Facts;
use crate::admission::Pod;
use crate::devices::{DeviceVerdict, Failure, Holder};
use crate::ids::{Id, NodeId, WorkloadId};
use crate::model::{Bearing, Cause, Device, DeviceGap, DeviceSelector, Gap, Name, Spanned, Subject};
use crate::scheduler::{Placement, Scheduler, Snapshot};

/// For the search that shows which devices the pod gets.
const MOST_STEPS: usize = 20_000;
const IMPLICIT_RESOURCE_PREFIX: &str = "deviceclass.resource.kubernetes.io/";

pub(crate) fn device_gaps(scheduler: Scheduler<'_>, placement: &Placement) -> Vec<Gap> {
    let mut gaps = Vec::new();
    for (id, pod) in WorkloadId::enumerate(scheduler.pods).filter(|(_, pod)| pod.glance.may_need_devices) {
        let mut add = |Spanned { value, span }, bearing| {
            let meta = &pod.workload.meta;
            let subject = Subject { namespace: None, workload: Some((meta.span, meta.name.clone())) };
            gaps.push(Gap { span, cause: Cause::Devices(value), bearing, subject });
        };
        if let Some(claim) = pod.spec.resource_claims.first().filter(|_| pod.own_pods() > 0) {
            add(Spanned { value: DeviceGap::PlannedNodes, span: claim.span }, Bearing::PlannedDevices);
        }
        let is_bound = pod.spec.node_name.as_ref().is_some_and(|node| !scheduler.inventory.is_lost(&node.value));
        if is_bound || scheduler.nodes.is_empty() {
            continue;
        }
        if let Some(gap) = extended_resource(scheduler, pod).or_else(|| claim_gap(scheduler, placement, id)) {
            add(gap, if pod.own_pods() > 0 { Bearing::Devices } else { Bearing::DevicesOfNextPod });
        }
    }
    gaps
}

fn claim_gap(scheduler: Scheduler<'_>, placement: &Placement, workload: WorkloadId) -> Option<Spanned<DeviceGap>> {
    let pod = &scheduler.pods[workload];
    let span = pod.spec.resource_claims.first()?.span;
    let demand = match scheduler.demand(pod) {
        Ok(demand) => demand,
        Err(gap) => return Some(gap),
    };
    let ledger = scheduler.ledger(&placement.after.cluster_state);
    if placement.placement_counts[workload].pending > 0
        && let Some(claim) = scheduler.unused_allocation(pod, &placement.before)
    {
        return Some(Spanned { value: DeviceGap::UnusedAllocation, span: claim.meta.span });
    }
    if demand
        .needs
        .iter()
        .all(|need| need.is_shared && scheduler.devices.pasted_ledger().pods_using(need.claim).is_some())
    {
        return ledger.doubts.get(&workload).cloned();
    }
    if scheduler.inventory.devices.slices.is_empty() {
        return Some(Spanned { value: DeviceGap::NoSlices, span });
    }
    ledger.doubts.get(&workload).or(ledger.unseen.as_ref()).cloned()
}

/// A request that a DeviceClass may serve in place of a device plugin.
fn extended_resource(scheduler: Scheduler<'_>, pod: &Pod) -> Option<Spanned<DeviceGap>> {
    if !scheduler.features.devices_serve_extended_resources {
        return None;
    }
    let mut named = scheduler.inventory.devices.classes.values().filter_map(|class| class.extended_resource.as_ref());
    if let Some(resource) = named.find(|resource| pod.requests.contains(&resource.value)) {
        return Some(Spanned { value: DeviceGap::ExtendedResource(resource.value.clone()), span: resource.span });
    }
    let implicit = pod.requests.names().find(|resource| resource.starts_with(IMPLICIT_RESOURCE_PREFIX))?;
    Some(Spanned { value: DeviceGap::ExtendedResource(implicit.clone()), span: pod.workload.meta.span })
}

pub struct DeviceFit<'a> {
    pub device: &'a Device,
    pub standing: Standing<'a>,
}

pub enum Standing<'a> {
    /// One new pod would get it, for the request with this name.
    Chosen(&'a Name),
    /// One of the pod's own claims has it already.
    Shared(Owner),
    Held(Owner),
    /// The selector that does so for each request, each once.
    RuledOut(Vec<&'a DeviceSelector>),
    /// A selector reads this key, which the device lacks.
    Lacks(&'a str, Span),
    /// It is free now, and goes to this owner when the whole input is placed.
    Promised(Owner),
    Free,
    Unknown,
}

pub struct Owner {
    /// `None` for a workload whose pods have claims from a template.
    pub claim: Option<Name>,
    pub pods: Vec<Name>,
    pub span: Span,
}

impl Facts {
    /// The node's devices, as one new pod finds them in `snapshot`. Empty for a pod that has no use for any.
    pub fn device_fits(&self, pod: &Pod, node: NodeId, snapshot: &Snapshot) -> Vec<DeviceFit<'_>> {
        if pod.spec.resource_claims.is_empty() {
            return Vec::new();
        }
        let (scheduler, node) = (self.scheduler(), &self.nodes[node].object);
        let (ledger, in_the_end) =
            (scheduler.ledger(&snapshot.cluster_state), scheduler.ledger(&self.placement.after.cluster_state));
        let demand = scheduler.demand(pod).ok().filter(|_| !self.is_bound(pod));
        let mut steps_left = MOST_STEPS.min(self.devices.search_budget.for_one_node());
        let result = demand.as_ref().map(|demand| demand.allocate(node, ledger, &mut steps_left));
        let mut fits = Vec::new();
        for id in self.devices.on_node(node) {
            let pick = result.iter().flatten().flatten().find(|pick| pick.device == id);
            let verdicts: Vec<_> =
                demand.iter().flat_map(|it| it.requests().map(|request| it.verdict(request, id))).collect();
            let standing = match (pick, ledger.holder(id)) {
                (Some(pick), _) => Standing::Chosen(&pick.request.name),
                (None, Some(holder)) if is_own(pod, holder) => Standing::Shared(self.owner(holder)),
                (None, Some(holder)) => Standing::Held(self.owner(holder)),
                (None, None) => match (standing_by_selectors(&verdicts), in_the_end.holder(id)) {
                    (Standing::Free, _) if matches!(result, Some(Err(Failure::Unknown(_)))) => Standing::Unknown,
                    (Standing::Free, Some(holder)) => Standing::Promised(self.owner(holder)),
                    (standing, _) => standing,
                },
            };
            fits.push(DeviceFit { device: self.devices.device(id), standing });
        }
        fits
    }

    fn owner(&self, holder: &Holder) -> Owner {
        match holder {
            Holder::Claim(claim) => {
                Owner { claim: Some(claim.meta.name.clone()), pods: claim.reserved_for.clone(), span: claim.meta.span }
            }
            Holder::Pod { workload, .. } => {
                let workload = &self.pods()[*workload].workload;
                Owner { claim: None, pods: vec![workload.name().into()], span: workload.meta.span }
            }
        }
    }
}

fn is_own(pod: &Pod, holder: &Holder) -> bool {
    let Holder::Claim(claim) = holder else { return false };
    let is_named = pod.spec.resource_claims.iter().any(|own| own.claim.as_ref() == Some(&claim.meta.name));
    is_named && claim.meta.namespace() == pod.workload.namespace()
}

fn standing_by_selectors<'a>(verdicts: &[Result<DeviceVerdict<'a>, Spanned<DeviceGap>>]) -> Standing<'a> {
    let mut selectors = Vec::new();
    let mut is_selected = verdicts.is_empty();
    for verdict in verdicts {
        match verdict {
            Err(_) => return Standing::Unknown,
            Ok(DeviceVerdict::NoSuchKey(missing)) => return Standing::Lacks(missing.key, missing.selector.span),
            Ok(DeviceVerdict::Selected) => is_selected = true,
            Ok(DeviceVerdict::RuledOut(selector)) if selectors.contains(selector) => {}
            Ok(DeviceVerdict::RuledOut(selector)) => selectors.push(*selector),
        }
    }
    if is_selected { Standing::Free } else { Standing::RuledOut(selectors) }
}
