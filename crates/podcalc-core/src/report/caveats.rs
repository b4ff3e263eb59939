//! What was assumed about a workload, or is not modelled.

use podcalc_yaml::{Markup, code, listed, markup, quoted};

use crate::admission::Pod;
use crate::caveat::{Caveat, Topic};
use crate::cgroup;
use crate::facts::Facts;
use crate::model::{Detail, Role};
use crate::order::Order;

/// Above this many nodes, the scheduler stops filtering once it has found enough.
const NODES_ALWAYS_SCORED: usize = 100;

impl Facts {
    pub fn caveats(&self, pod: &Pod) -> Vec<Caveat> {
        let mut caveats = pod.caveats.clone();
        caveats.extend(self.input_caveats(pod));
        caveats.extend(cgroup::caveats(&self.host(self.home(pod), false), pod));
        if !self.is_bound(pod) && !self.nodes.is_empty() {
            caveats.extend(self.scheduling_caveats(pod));
        }
        let sliced = pod.requests.names().find_map(|resource| Some((resource, self.time_sliced.get(resource)?)));
        caveats.extend(sliced.map(|(resource, span)| {
            Caveat::new(
                Topic::Fit,
                *span,
                markup![
                    quoted(resource),
                    " is time-sliced. Pods on one GPU share its memory and its faults, with no isolation."
                ],
            )
        }));
        caveats
    }

    fn input_caveats(&self, pod: &Pod) -> Vec<Caveat> {
        let (spec, meta) = (&pod.spec, &pod.workload.meta);
        let is_described = meta.detail == Detail::Described;
        let has_pod_level = spec.resources.as_ref().is_some_and(|block| !block.is_empty());
        let only_totals = markup![
            code("kubectl describe node"),
            " gives only this pod's CPU and memory totals, so it is shown as one container."
        ];
        let caveats = [
            (
                Topic::Breakdown,
                has_pod_level && !self.features.kubectl_counts_pod_level,
                markup![
                    "The scheduler and quota count pod-level resources, but ",
                    code("kubectl describe node"),
                    " leaves them out before 1.36."
                ],
            ),
            (
                Topic::Breakdown,
                pod.workload.may_overlap,
                markup![
                    "Its runs may overlap, so there can be more pods than this. ",
                    code("concurrencyPolicy: Forbid"),
                    " prevents that."
                ],
            ),
            (
                Topic::Breakdown,
                spec.containers.iter().any(|container| container.is_injected),
                markup![code("queue-proxy"), " is the container that Knative adds, with its default request."],
            ),
            (Topic::Breakdown, meta.detail == Detail::Totals, only_totals.clone()),
            (Topic::Qos, meta.detail == Detail::Totals, only_totals.clone()),
            (Topic::Cgroups, meta.detail == Detail::Totals, only_totals.clone()),
            (
                Topic::Breakdown,
                is_described && spec.containers.iter().any(|container| container.role == Role::Init),
                markup![
                    code("kubectl describe"),
                    " does not mark sidecars. An init container counts as one only if it is seen running beside a later one."
                ],
            ),
            (
                Topic::Breakdown,
                is_described && spec.runtime_class_name.is_some() && spec.overhead.is_empty(),
                markup![code("kubectl describe"), " leaves overhead out. Paste the RuntimeClass to count it."],
            ),
            (
                Topic::Fit,
                is_described,
                markup![
                    code("kubectl describe"),
                    " leaves affinity out, so it is not checked. ",
                    code("kubectl get pod -o yaml"),
                    " has it."
                ],
            ),
        ];
        caveats
            .into_iter()
            .filter(|(_, holds, _)| *holds)
            .map(|(topic, _, message)| Caveat::new(topic, meta.span, message))
            .collect()
    }

    fn scheduling_caveats(&self, pod: &Pod) -> Vec<Caveat> {
        let scheduler = self.scheduler();
        let mut caveats = Vec::new();
        let mut note = |span, message: Markup| caveats.push(Caveat::new(Topic::Fit, span, message));
        let claims = pod.workload.claims.first().map(|claim| ("volume claims", claim.span));
        let own = pod.spec.placement.unchecked.iter().map(|each| (each.value, each.span)).chain(claims);
        let mut unchecked: Vec<_> = own
            .map(|(name, span)| (Markup::from(name), span))
            .chain(scheduler.profile(pod).unmodelled.iter().cloned())
            .collect();
        unchecked.order_by_key(|(name, _)| name.to_string());
        unchecked.dedup_by_key(|(name, _)| name.to_string());
        if let Some((_, span)) = unchecked.first() {
            note(
                Some(*span),
                markup![
                    "Not checked: ",
                    listed(unchecked.iter().map(|(name, _)| name.clone())),
                    ". They can keep the pod off a node that has room."
                ],
            );
        }
        if let Some(name) = pod.spec.scheduler_name.as_ref().filter(|_| scheduler.own_profile(pod).is_none()) {
            note(
                Some(name.span),
                markup![
                    "The scheduler ",
                    quoted(&name.value),
                    " has no profile in the input, so these are the default scheduler's answers."
                ],
            );
        }
        if self.nodes.iter().any(|node| node.written.meta.detail == Detail::Described) {
            note(
                None,
                markup![
                    code("kubectl describe node"),
                    " gives no labels, ports or priorities of its pods, and no images. Rules between pods, preemption and scores leave them out."
                ],
            );
        }
        if self.nodes.len() > NODES_ALWAYS_SCORED {
            note(
                None,
                markup![
                    "With more than ",
                    NODES_ALWAYS_SCORED,
                    " nodes, the scheduler scores only a sample of them. podcalc scores them all."
                ],
            );
        }
        caveats
    }
}
