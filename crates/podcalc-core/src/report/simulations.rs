//! Copies the results of the simulations into the report.

use podcalc_yaml::LARGEST_EXACT;

use super::Entries;
use super::build::stored;
use super::load::{
    Autoscaling, CpuShare, Horizontal, HorizontalMetric, LoadStep, NodeUnderLoad, OomVictim, OverLimit, Resized,
    ResizedContainer, RightSizing, Simulations, Throttling, Vertical,
};
use crate::admission::Pod;
use crate::facts::Facts;
use crate::ids::{Id, NodeId, WorkloadId};
use crate::quantity::{CPU, EPHEMERAL_STORAGE, MEMORY};
use crate::simulate::burst::Burst;
use crate::simulate::contention::{CgroupKind, Contention, CpuCgroup};
use crate::simulate::eviction::EvictionCandidate;
use crate::simulate::horizontal::{self, MetricStatus, ResourceMetric};
use crate::simulate::limits::LimitCheck;
use crate::simulate::oom::OomCandidate;
use crate::simulate::pod_usage::PodUsage;
use crate::simulate::replica_calculator::Level;
use crate::simulate::replica_room::{ReplicaRoom, Room};
use crate::simulate::resize::ResizeVerdict;
use crate::simulate::right_size::RightSize;
use crate::simulate::{CpuAndMemory, load_step, throttling, vertical};

/// `None` if no autoscaler targets the workload.
pub(super) fn autoscaling(facts: &Facts, workload: WorkloadId) -> Option<Autoscaling> {
    let horizontal = horizontal_autoscaler(facts, workload);
    let vertical = vertical_autoscaler(facts, workload);
    if horizontal.is_none() && vertical.is_none() {
        return None;
    }
    Some(Autoscaling { horizontal, vertical })
}

/// `None` unless the input or the scenario says something about load.
pub(super) fn simulations(facts: &Facts) -> Option<Simulations> {
    if !facts.simulation().has_load() {
        return None;
    }
    let workloads: Vec<WorkloadId> = WorkloadId::all(facts.pods().len()).collect();
    Some(Simulations {
        throttling: throttlings(facts, &workloads),
        over_limit: over_limit(facts, &workloads),
        nodes: NodeId::all(facts.nodes.len()).map(|node| node_under_load(facts, node)).collect(),
        right_sizing: workloads.iter().filter_map(|workload| right_sizing(facts, *workload)).collect(),
    })
}

/// Empty unless the usage of this resource is known for some pod on the node.
pub(super) fn eviction_order(facts: &Facts, node: NodeId, resource: &str) -> Vec<String> {
    let simulation = facts.simulation();
    if !simulation.has_load() {
        return Vec::new();
    }
    let pods = PodUsage::on_node(simulation, node);
    if !pods.iter().any(|pod| pod.has_reading(resource)) {
        return Vec::new();
    }
    let candidates = EvictionCandidate::ranked(simulation, &pods, resource);
    candidates.iter().map(|candidate| qualified_pod_name(candidate.pod)).collect()
}

fn horizontal_autoscaler(facts: &Facts, workload: WorkloadId) -> Option<Horizontal> {
    let hpa = horizontal::Horizontal::new(facts.simulation(), workload)?;
    let room = ReplicaRoom::new(facts.simulation(), &hpa);
    let requests = hpa.request_per_pod();
    Some(Horizontal {
        name: hpa.autoscaler.meta.name.to_string(),
        min_replicas: hpa.autoscaler.min_replicas,
        max_replicas: hpa.autoscaler.max_replicas.value,
        current_replicas: hpa.current_replicas,
        request_per_pod: Entries::new(requests.iter().map(|(resource, request)| (resource, request.to_string()))),
        metrics: hpa.metrics.iter().map(horizontal_metric).collect(),
        desired_replicas: hpa.decision.map(|decision| decision.desired_replicas),
        next_replicas: hpa.decision.map(|decision| decision.next_replicas),
        quota_holds: room.in_quota.map(Room::replicas),
        nodes_hold: room.on_nodes.map(Room::replicas),
        load_step: step_in_load(facts, &hpa, room),
    })
}

fn horizontal_metric(metric: &ResourceMetric<'_>) -> HorizontalMetric {
    let status = metric.status.as_ref().ok();
    let errors = match &metric.status {
        Ok(_) => Vec::new(),
        Err(errors) => errors.iter().map(|error| error.message.clone()).collect(),
    };
    HorizontalMetric {
        resource: metric.spec.resource.to_string(),
        container: metric.spec.container.as_deref().map(String::from),
        errors,
        scales_up_from: status.and_then(|status| status.scales_up_from).map(|usage| usage.to_string()),
        scales_down_below: status.and_then(|status| status.scales_down_below).map(|usage| usage.to_string()),
        utilization: status.and_then(utilization),
    }
}

fn utilization(status: &MetricStatus) -> Option<i64> {
    match status.current?.usage.level {
        Level::Utilization(percent) if percent <= LARGEST_EXACT => Some(percent as i64),
        Level::Utilization(_) | Level::AverageValue(_) => None,
    }
}

fn step_in_load(facts: &Facts, hpa: &horizontal::Horizontal<'_>, room: ReplicaRoom) -> Option<LoadStep> {
    if !facts.simulation().has_load() {
        return None;
    }
    let step = load_step::LoadStep::new(facts.simulation(), hpa, room).ok()?;
    Some(LoadStep {
        timeline: step.moments,
        new_nodes: step.new_nodes,
        headroom_pods: step.headroom_pods,
        headroom: cpu_and_memory(step.headroom),
    })
}

fn vertical_autoscaler(facts: &Facts, workload: WorkloadId) -> Option<Vertical> {
    let vpa = vertical::Vertical::new(facts.scheduler(), &facts.admission.policies, &facts.pods()[workload])?;
    Some(Vertical {
        name: vpa.autoscaler.meta.name.to_string(),
        update_mode: vpa.autoscaler.update_mode.value.to_string(),
        result: vpa.pod.as_ref().map(resized),
        feasible: vpa.pod.as_ref().and_then(|pod| feasible_node_names(facts, workload, pod)),
    })
}

fn feasible_node_names(facts: &Facts, workload: WorkloadId, resized: &Pod) -> Option<Vec<String>> {
    let feasible = ResizeVerdict::new(facts.simulation(), workload, resized).feasible?;
    Some(feasible.iter().map(|node| facts.nodes[*node].name().to_string()).collect())
}

fn throttlings(facts: &Facts, workloads: &[WorkloadId]) -> Vec<Throttling> {
    let mut throttlings = Vec::new();
    for &workload in workloads {
        let node = facts.node_for_figures(&facts.pods()[workload]);
        for throttling in throttling::Throttling::of_containers(facts.simulation(), workload, node) {
            throttlings.push(Throttling {
                workload: facts.qualified_name(workload),
                container: throttling.container.name.to_string(),
                quota_ms: milliseconds(throttling.bandwidth.quota_micros),
                period_ms: milliseconds(throttling.bandwidth.period_micros),
                throttled_periods: throttling.throttled_periods as u64,
                latency_ms: milliseconds(throttling.latency_micros),
                unlimited_latency_ms: milliseconds(throttling.unlimited_latency_micros),
                stall_ms: milliseconds(throttling.stall_micros()),
                counted_ms: milliseconds(throttling.counted_micros()),
            });
        }
    }
    throttlings
}

fn over_limit(facts: &Facts, workloads: &[WorkloadId]) -> Vec<OverLimit> {
    let mut over = Vec::new();
    for &workload in workloads {
        for check in LimitCheck::exceeded_by_readings(facts.simulation(), workload) {
            over.push(OverLimit {
                pod: format!("{}/{}", facts.pods()[check.workload].workload.namespace(), check.pod_name),
                container: check.container.map(|container| container.name.to_string()),
                resource: check.resource.into(),
                usage: check.usage.to_string(),
                limit: check.limit.to_string(),
            });
        }
    }
    over
}

fn node_under_load(facts: &Facts, node: NodeId) -> NodeUnderLoad {
    let simulation = facts.simulation();
    let pods = PodUsage::on_node(simulation, node);
    let burst = Burst::new(simulation, node, &pods);
    let mut contention = Vec::new();
    push_cpu_shares(facts, &Contention::new(simulation, node).cgroups, &mut contention);
    NodeUnderLoad {
        name: facts.nodes[node].name().to_string(),
        contention,
        oom_order: OomCandidate::ranked(simulation, node, &pods).iter().map(oom_victim).collect(),
        storage_eviction_order: eviction_order(facts, node, EPHEMERAL_STORAGE),
        burst_percent: burst.percent.map(|percent| percent.clamp(0, 100) as u8),
        burst_victim: burst.victim.map(qualified_pod_name),
    }
}

/// The report lists only the containers, which are the leaves of the cgroup tree.
fn push_cpu_shares(facts: &Facts, cgroups: &[CpuCgroup<'_>], shares: &mut Vec<CpuShare>) {
    for cgroup in cgroups {
        if let CgroupKind::Container(workload, container) = cgroup.kind {
            shares.push(CpuShare {
                workload: facts.qualified_name(workload),
                container: container.name.to_string(),
                cpu: cgroup.cpu().to_string(),
            });
        }
        push_cpu_shares(facts, &cgroup.children, shares);
    }
}

fn oom_victim(candidate: &OomCandidate<'_>) -> OomVictim {
    OomVictim {
        pod: qualified_pod_name(candidate.pod),
        container: candidate.container.name.to_string(),
        badness: candidate.badness.clamp(-LARGEST_EXACT, LARGEST_EXACT) as i64,
    }
}

fn right_sizing(facts: &Facts, workload: WorkloadId) -> Option<RightSizing> {
    let right_size = RightSize::new(facts.simulation(), workload)?;
    Some(RightSizing {
        workload: facts.qualified_name(workload),
        result: resized(&right_size.pod),
        freed: cpu_and_memory(right_size.freed),
    })
}

fn resized(pod: &Pod) -> Resized {
    let containers = pod.spec.containers.iter().map(|container| ResizedContainer {
        name: container.name.to_string(),
        requests: stored(&container.resources.requests),
        limits: stored(&container.resources.limits),
    });
    let errors = pod.errors.iter().map(|cause| cause.message.clone());
    Resized { containers: containers.collect(), qos_class: pod.qos, errors: errors.collect() }
}

fn qualified_pod_name(pod: &PodUsage<'_>) -> String {
    format!("{}/{}", pod.pod.workload.namespace(), pod.name())
}

fn cpu_and_memory(amounts: CpuAndMemory) -> Entries {
    Entries::new([(CPU, amounts.cpu.to_string()), (MEMORY, amounts.memory.to_string())])
}

fn milliseconds(micros: i128) -> f64 {
    micros as f64 / 1000.0
}
