//! The kubelet's eviction order: over request, then lower priority, then more bytes over.

use std::cmp::Reverse;

use super::usage::{PodUsage, in_units_of};
use super::{Simulation, scaled};
use crate::admission::Pod;
use crate::cgroup;
use crate::ids::NodeId;
use crate::model::{Role, Side};
use crate::order::Order;
use crate::pod::{self, PodResourcesOptions, Total};
use crate::quantity::{MEMORY, Quantity};

#[derive(Clone, Copy, Debug)]
pub struct Candidate {
    /// An index into the node's tenants.
    pub tenant: usize,
    pub request: Quantity,
    pub usage: Quantity,
}

impl Candidate {
    pub fn excess(&self) -> Quantity {
        self.usage - self.request
    }
}

/// Every pod growing at once from its request towards its limit.
pub struct Burst {
    pub allocatable: Quantity,
    pub requests: Quantity,
    /// A pod without a limit counts as the whole of allocatable.
    pub limits: Quantity,
    /// How far along that way they get before eviction begins. `None` if they can go all of it.
    pub percent: Option<i128>,
    /// The eviction order at that point.
    pub order: Vec<Candidate>,
}

impl Simulation<'_> {
    /// The request as the eviction manager adds it up, which was not always the scheduler's way.
    fn eviction_request(self, pod: &Pod, resource: &str) -> Quantity {
        let spec = &pod.spec;
        let of_role = |is_app: bool| {
            let containers = spec.containers.iter().filter(move |each| (each.role == Role::App) == is_app);
            containers.map(|container| container.resources.quantity(Side::Requests, resource))
        };
        let request = match &spec.resources {
            _ if !self.scheduler.features.eviction_adds_sidecars => of_role(false).fold(of_role(true).sum(), Ord::max),
            Some(own) if resource == MEMORY && pod::has_pod_level(spec, &Side::BOTH) => {
                own.quantity(Side::Requests, resource)
            }
            _ => Total::of(spec, Side::Requests, resource, PodResourcesOptions::CONTAINERS).or_zero(),
        };
        let overhead = spec.overhead.get(resource).filter(|_| !request.is_zero());
        request + overhead.map_or(Quantity::ZERO, |amount| amount.quantity)
    }

    /// First to go first. Critical pods are never evicted, and are left out.
    pub fn eviction_order(self, tenants: &[PodUsage], resource: &str) -> Vec<Candidate> {
        self.ranked(tenants, resource, |tenant| tenant.sample.total(self.pod(tenant.workload), resource))
    }

    fn ranked(self, tenants: &[PodUsage], resource: &str, usage: impl Fn(&PodUsage) -> Quantity) -> Vec<Candidate> {
        let evictable = tenants.iter().enumerate().filter(|(_, tenant)| !self.pod(tenant.workload).is_critical());
        let mut order: Vec<_> = evictable
            .map(|(index, tenant)| Candidate {
                tenant: index,
                request: self.eviction_request(self.pod(tenant.workload), resource),
                usage: usage(tenant),
            })
            .collect();
        order.order_by_key(|each| {
            (!each.excess().is_positive(), self.pod(tenants[each.tenant].workload).priority, Reverse(each.excess()))
        });
        order
    }

    /// What the node's pods use together. Eviction begins when that passes allocatable.
    pub fn used(self, tenants: &[PodUsage], resource: &str) -> Quantity {
        tenants.iter().map(|each| each.sample.total(self.pod(each.workload), resource).times(each.copies)).sum()
    }

    pub fn burst(self, node: NodeId, tenants: &[PodUsage]) -> Burst {
        let (host, allocatable) = (self.host(Some(node)), self.scheduler.nodes[node].allocatable(MEMORY));
        let request = |tenant: &PodUsage| self.eviction_request(self.pod(tenant.workload), MEMORY);
        let limit = |tenant: &PodUsage| {
            let enforced = cgroup::enforcement(&host, self.pod(tenant.workload), MEMORY).limit;
            enforced.unwrap_or(allocatable).max(request(tenant))
        };
        let sum = |each: &dyn Fn(&PodUsage) -> Quantity| -> Quantity {
            tenants.iter().map(|tenant| each(tenant).times(tenant.copies)).sum()
        };
        let (requests, limits) = (sum(&request), sum(&limit));
        let (room, wanted) = ((allocatable - requests).milli().max(0), (limits - requests).milli());
        let grown = |tenant: &PodUsage| {
            request(tenant) + in_units_of(MEMORY, scaled((limit(tenant) - request(tenant)).milli(), room, wanted))
        };
        let percent = (limits > allocatable).then(|| scaled(room, 100, wanted));
        let order = if percent.is_some() { self.ranked(tenants, MEMORY, grown) } else { Vec::new() };
        Burst { allocatable, requests, limits, percent, order }
    }
}
