//! A pod against its own limits on memory and ephemeral storage, which bind however empty the node is.

use podcalc_yaml::Span;

use super::usage::Sample;
use super::{Simulation, running};
use crate::ids::WorkloadId;
use crate::model::Side;
use crate::quantity::{EPHEMERAL_STORAGE, MEMORY, Quantity};

pub struct Standing {
    /// A place in the spec, or `None` for the pod as a whole.
    pub container: Option<usize>,
    pub usage: Quantity,
    pub limit: Quantity,
    pub span: Span,
}

impl Standing {
    pub fn is_over(&self) -> bool {
        self.usage > self.limit
    }
}

impl Simulation<'_> {
    pub fn against_limits(self, workload: WorkloadId, sample: &Sample, resource: &str) -> Vec<Standing> {
        let pod = self.pod(workload);
        let of_containers = running(pod).filter_map(|(index, container)| {
            let limit = container.resources.positive(Side::Limits, resource)?;
            let usage = sample.or_request(pod, index, resource);
            Some(Standing { container: Some(index), usage, limit: limit.quantity, span: limit.span })
        });
        let of_pod = match resource {
            MEMORY => {
                let own = pod.spec.resources.as_ref().and_then(|block| block.positive(Side::Limits, MEMORY));
                own.map(|limit| (limit.quantity, limit.span))
            }
            // The kubelet holds a pod to the sum of its containers' limits, even if some of them have none.
            _ => {
                let sum = pod.limits.get(EPHEMERAL_STORAGE).filter(|sum| sum.is_positive());
                sum.filter(|_| running(pod).count() > 1).map(|sum| (*sum, pod.workload.meta.span))
            }
        };
        let whole = |(limit, span)| Standing { container: None, usage: sample.total(pod, resource), limit, span };
        of_containers.chain(of_pod.map(whole)).collect()
    }
}
