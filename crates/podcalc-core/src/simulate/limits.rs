//! Pods against their own limits on memory and ephemeral storage, which bind however empty the node is.

use podcalc_yaml::Span;

use super::focus::Focus;
use super::pod_usage::PodUsage;
use super::{Simulation, running_containers};
use crate::admission::Pod;
use crate::ids::{Id, WorkloadId};
use crate::model::{Container, Side};
use crate::quantity::{EPHEMERAL_STORAGE, MEMORY, Quantity};

/// Every pod in focus against its limits on one resource, whichever node the pod is on.
pub struct OwnLimits<'a> {
    /// One for each subject of the focus, in the order of the input.
    workloads: Vec<WorkloadLimits<'a>>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum LimitVerdict {
    NoLimit,
    /// No usage that is known is over a limit, but this many limits have no reading against them.
    Unread {
        limits: usize,
        of: usize,
    },
    Within,
    Over,
}

impl<'a> OwnLimits<'a> {
    pub fn new(simulation: Simulation<'a>, focus: Focus, resource: &'static str) -> Self {
        let mut limits = Self { workloads: Vec::new() };
        for subject in focus.subjects(simulation) {
            limits.workloads.push(WorkloadLimits::of_fullest_replica(simulation, subject, resource));
        }
        for workload in WorkloadId::all(simulation.scheduler.pods.len()) {
            let Some(subject) = focus.subject_of(simulation, workload) else { continue };
            let Some(index) = limits.index_of(subject) else { continue };
            // A Deployment keeps its old ReplicaSets, whose limits bind no pod.
            if simulation.pod(workload).count.desired == 0 && !simulation.usage.covers(workload) {
                continue;
            }
            for replica in PodUsage::of_own_replicas(simulation, workload) {
                limits.workloads[index].add_exceeded(LimitCheck::of_pod(&replica, resource));
            }
        }
        limits
    }

    pub fn verdict(&self) -> LimitVerdict {
        if self.exceeded().next().is_some() {
            return LimitVerdict::Over;
        }
        if self.workloads.iter().all(|workload| workload.checks.is_empty()) {
            return LimitVerdict::NoLimit;
        }
        let checks = self.workloads.iter().flat_map(|workload| &workload.checks);
        match checks.clone().filter(|check| !check.is_read).count() {
            0 => LimitVerdict::Within,
            limits => LimitVerdict::Unread { limits, of: checks.count() },
        }
    }

    pub fn exceeded(&self) -> impl Iterator<Item = &LimitCheck<'a>> {
        self.workloads.iter().flat_map(|workload| &workload.checks).filter(|check| check.is_over())
    }

    pub fn checks_of(&self, subject: WorkloadId) -> &[LimitCheck<'a>] {
        self.index_of(subject).map_or(&[], |index| &self.workloads[index].checks)
    }

    pub fn is_over(&self, subject: WorkloadId) -> bool {
        self.checks_of(subject).iter().any(LimitCheck::is_over)
    }

    fn index_of(&self, subject: WorkloadId) -> Option<usize> {
        self.workloads.binary_search_by_key(&subject, |workload| workload.subject).ok()
    }
}

/// One check for each limit of a workload. It is of a replica that is over that limit if there is one, and
/// otherwise of the replica that uses the most.
struct WorkloadLimits<'a> {
    subject: WorkloadId,
    checks: Vec<LimitCheck<'a>>,
}

impl<'a> WorkloadLimits<'a> {
    fn of_fullest_replica(simulation: Simulation<'a>, subject: WorkloadId, resource: &'static str) -> Self {
        let replicas = PodUsage::of_replicas(simulation, subject);
        let fullest = replicas.iter().max_by_key(|replica| replica.total(resource));
        Self { subject, checks: fullest.map(|replica| LimitCheck::of_pod(replica, resource)).unwrap_or_default() }
    }

    /// A replica that uses less in all can still have one container over its limit.
    fn add_exceeded(&mut self, of_replica: Vec<LimitCheck<'a>>) {
        for check in of_replica.into_iter().filter(LimitCheck::is_over) {
            match self.checks.iter_mut().find(|known| known.container_name() == check.container_name()) {
                Some(known) if known.is_over() => {}
                Some(known) => *known = check,
                None => self.checks.push(check),
            }
        }
    }
}

/// One limit of one pod, with the usage that counts against it.
pub struct LimitCheck<'a> {
    /// The workload whose spec the pod has.
    pub workload: WorkloadId,
    pub pod_name: String,
    /// `None` for a limit on the pod as a whole.
    pub container: Option<&'a Container>,
    pub resource: &'static str,
    pub usage: Quantity,
    /// If not, the request stands in for the usage.
    pub is_read: bool,
    pub limit: Quantity,
    /// Where the limit is written.
    pub span: Span,
}

impl<'a> LimitCheck<'a> {
    /// The limits that a reading of one of the workload's own pods is over. No request stands in for a reading.
    pub fn exceeded_by_readings(simulation: Simulation<'a>, workload: WorkloadId) -> Vec<Self> {
        let mut checks = Vec::new();
        for replica in PodUsage::of_own_replicas(simulation, workload) {
            for resource in [MEMORY, EPHEMERAL_STORAGE] {
                if replica.has_reading(resource) {
                    checks.append(&mut Self::of_pod(&replica, resource));
                }
            }
        }
        checks.retain(Self::is_over);
        checks
    }

    /// The kernel enforces a container's memory limit, and the kubelet enforces its limit on ephemeral storage.
    ///
    /// Upstream: `pkg/kubelet/eviction/eviction_manager.go`
    #[doc(alias = "containerEphemeralStorageLimitEviction")]
    fn of_pod(replica: &PodUsage<'a>, resource: &'static str) -> Vec<Self> {
        let mut checks = Vec::new();
        for (index, container) in running_containers(replica.pod) {
            if let Some(limit) = container.resources.positive(Side::Limits, resource) {
                let usage = replica.container_usage(index, resource);
                let limit = Limit { quantity: limit.quantity, span: limit.span };
                checks.push(Self::new(replica, Some(container), resource, usage, limit));
            }
        }
        let pod_limit = match resource {
            MEMORY => pod_level_memory_limit(replica.pod),
            _ => pod_ephemeral_storage_limit_eviction(replica.pod),
        };
        if let Some(limit) = pod_limit {
            checks.push(Self::new(replica, None, resource, replica.total(resource), limit));
        }
        checks
    }

    fn new(
        replica: &PodUsage<'a>,
        container: Option<&'a Container>,
        resource: &'static str,
        usage: Quantity,
        limit: Limit,
    ) -> Self {
        Self {
            workload: replica.workload,
            pod_name: replica.name(),
            container,
            resource,
            usage,
            is_read: replica.has_reading(resource),
            limit: limit.quantity,
            span: limit.span,
        }
    }

    pub fn is_over(&self) -> bool {
        self.usage > self.limit
    }

    fn container_name(&self) -> Option<&str> {
        Some(&self.container?.name)
    }
}

/// Whether the pod says anything about ephemeral storage: a request, or the `sizeLimit` of an emptyDir.
pub fn uses_disk(pod: &Pod) -> bool {
    pod.requests.contains(EPHEMERAL_STORAGE) || !pod.spec.size_limits.is_empty()
}

struct Limit {
    quantity: Quantity,
    span: Span,
}

fn pod_level_memory_limit(pod: &Pod) -> Option<Limit> {
    let limit = pod.spec.resources.as_ref()?.positive(Side::Limits, MEMORY)?;
    Some(Limit { quantity: limit.quantity, span: limit.span })
}

/// The usage past which the kubelet evicts the pod: the sum of its containers' limits, even if some containers
/// have none. `None` for a pod with one container, where the sum would only repeat that container's limit.
///
/// Upstream: `pkg/kubelet/eviction/eviction_manager.go`
#[doc(alias = "podEphemeralStorageLimitEviction")]
fn pod_ephemeral_storage_limit_eviction(pod: &Pod) -> Option<Limit> {
    let sum = *pod.limits.get(EPHEMERAL_STORAGE)?;
    if !sum.is_positive() || running_containers(pod).count() <= 1 {
        return None;
    }
    Some(Limit { quantity: sum, span: pod.workload.meta.span })
}
