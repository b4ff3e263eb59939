//! Fills the report's simulations.

use podcalc_yaml::LARGEST_EXACT;

use super::Entries;
use super::build::stored;
use super::load::*;
use crate::admission::Pod;
use crate::facts::Facts;
use crate::ids::{Id, NodeId, WorkloadId};
use crate::quantity::{CPU, EPHEMERAL_STORAGE, MEMORY, Quantity};
use crate::simulate::contention::{Group, Member};
use crate::simulate::usage::PodUsage;
use crate::simulate::{running, vertical};

impl Facts {
    /// Whether the input or the scenario says anything about load.
    pub fn has_load(&self) -> bool {
        self.options.scenario.load.is_some() || !self.usage.is_empty()
    }

    pub(crate) fn autoscaling(&self, workload: WorkloadId) -> Option<Autoscaling> {
        let (horizontal, vertical) = (self.horizontal(workload), self.vertical(workload));
        (horizontal.is_some() || vertical.is_some()).then_some(Autoscaling { horizontal, vertical })
    }

    fn horizontal(&self, workload: WorkloadId) -> Option<Horizontal> {
        let simulation = self.simulation();
        let found = simulation.horizontal(workload)?;
        let requests = found
            .metrics
            .iter()
            .filter_map(|(metric, working)| Some((metric.resource.clone(), working.as_ref().ok()?.request?)));
        let requests: crate::pod::Totals = requests.rev().collect();
        let metrics = found.metrics.iter().map(|(metric, result)| {
            let working = result.as_ref().ok();
            HorizontalMetric {
                resource: metric.resource.to_string(),
                container: metric.container.as_deref().map(String::from),
                errors: result.as_ref().err().into_iter().flatten().map(|fault| fault.message.clone()).collect(),
                scales_up_from: working.and_then(|it| it.up_from).map(|usage| usage.to_string()),
                scales_down_below: working.and_then(|it| it.down_below).map(|usage| usage.to_string()),
                utilization: working.filter(|it| it.request.is_some()).and_then(|it| {
                    let (reading, _) = it.reading?;
                    let (percent, _) = it.calculator.level(reading.usage, reading.ready);
                    (percent <= LARGEST_EXACT).then_some(percent as i64)
                }),
            }
        });
        let step = self.has_load().then(|| simulation.load_step(workload, &found)).flatten();
        Some(Horizontal {
            name: found.autoscaler.meta.name.to_string(),
            min_replicas: found.autoscaler.min_replicas,
            max_replicas: found.autoscaler.max_replicas.value,
            current_replicas: found.current,
            request_per_pod: Entries::new(requests.iter().map(|(name, request)| (name, request.to_string()))),
            metrics: metrics.collect(),
            desired_replicas: found.desired,
            next_replicas: found.next,
            quota_holds: found.quota_holds,
            nodes_hold: found.nodes_hold,
            load_step: step.map(|step| LoadStep {
                timeline: step.moments,
                new_nodes: step.new_nodes,
                headroom_pods: step.headroom_pods,
                headroom: cpu_and_memory(step.headroom),
            }),
        })
    }

    fn vertical(&self, workload: WorkloadId) -> Option<Vertical> {
        let found = vertical::vertical(self.scheduler(), &self.admission.policies, &self.pods()[workload])?;
        let feasible = found.pod.as_ref().and_then(|pod| self.simulation().feasible_as(workload, pod));
        Some(Vertical {
            name: found.autoscaler.meta.name.to_string(),
            update_mode: found.autoscaler.update_mode.value.to_string(),
            result: found.pod.as_ref().map(resized),
            feasible: feasible.map(|nodes| nodes.iter().map(|node| self.nodes[*node].name().to_string()).collect()),
        })
    }

    pub(crate) fn eviction_order(&self, node: NodeId, resource: &str) -> Vec<String> {
        let tenants = if self.has_load() { self.simulation().tenants(node) } else { Vec::new() };
        if !tenants.iter().any(|tenant| tenant.sample.has(resource)) {
            return Vec::new();
        }
        let order = self.simulation().eviction_order(&tenants, resource);
        order.iter().map(|candidate| self.qualified_tenant(&tenants[candidate.tenant])).collect()
    }

    fn qualified_tenant(&self, tenant: &PodUsage) -> String {
        format!("{}/{}", self.pods()[tenant.workload].workload.namespace(), self.simulation().tenant_name(tenant))
    }

    pub(crate) fn simulations(&self) -> Option<Simulations> {
        let workloads = || WorkloadId::all(self.pods().len());
        let right_sizing = |workload| {
            let found = self.simulation().right_size(workload)?;
            let (result, freed) = (resized(&found.pod), cpu_and_memory(found.freed));
            Some(RightSizing { workload: self.qualified_name(workload), result, freed })
        };
        self.has_load().then(|| Simulations {
            throttling: workloads().flat_map(|workload| self.throttled(workload)).collect(),
            over_limit: workloads().flat_map(|workload| self.over_limit(workload)).collect(),
            nodes: NodeId::all(self.nodes.len()).map(|node| self.node_under_load(node)).collect(),
            right_sizing: workloads().filter_map(right_sizing).collect(),
        })
    }

    fn throttled(&self, workload: WorkloadId) -> Vec<Throttling> {
        let (simulation, pod) = (self.simulation(), &self.pods()[workload]);
        let ms = |micros: i128| micros as f64 / 1000.0;
        let throttled = running(pod).filter_map(|(index, container)| {
            let found = simulation.throttling(workload, index, self.home(pod), simulation.load().threads)?;
            Some(Throttling {
                workload: self.qualified_name(workload),
                container: container.name.to_string(),
                quota_ms: ms(found.bandwidth.quota),
                period_ms: ms(found.bandwidth.period),
                throttled_periods: found.throttled_periods as u64,
                latency_ms: ms(found.latency),
                unlimited_latency_ms: ms(found.unlimited_latency),
                stall_ms: ms(found.stall),
                counted_ms: ms(found.throttled_usec),
            })
        });
        throttled.collect()
    }

    fn over_limit(&self, workload: WorkloadId) -> Vec<OverLimit> {
        let (simulation, mut over) = (self.simulation(), Vec::new());
        for (_, sample) in simulation.samples(workload).into_iter().filter(|(holder, _)| *holder == workload) {
            let tenant = PodUsage { workload, copies: 1, sample };
            for resource in [MEMORY, EPHEMERAL_STORAGE].into_iter().filter(|resource| tenant.sample.has(resource)) {
                let standings = simulation.against_limits(workload, &tenant.sample, resource);
                over.extend(standings.iter().filter(|each| each.is_over()).map(|each| OverLimit {
                    pod: self.qualified_tenant(&tenant),
                    container: each.container.map(|index| self.container_name(workload, index)),
                    resource: resource.into(),
                    usage: each.usage.to_string(),
                    limit: each.limit.to_string(),
                }));
            }
        }
        over
    }

    pub fn container_name(&self, workload: WorkloadId, container: usize) -> String {
        self.pods()[workload].spec.containers[container].name.to_string()
    }

    fn node_under_load(&self, node: NodeId) -> NodeUnderLoad {
        let simulation = self.simulation();
        let tenants = simulation.tenants(node);
        let burst = simulation.burst(node, &tenants);
        let victims = simulation.oom_order(node, &tenants).into_iter().map(|victim| OomVictim {
            pod: self.qualified_tenant(&tenants[victim.tenant]),
            container: self.container_name(tenants[victim.tenant].workload, victim.container),
            badness: victim.badness.clamp(-LARGEST_EXACT, LARGEST_EXACT) as i64,
        });
        NodeUnderLoad {
            name: self.nodes[node].name().to_string(),
            contention: self.shares(&simulation.contention(node)),
            oom_order: victims.collect(),
            storage_eviction_order: self.eviction_order(node, EPHEMERAL_STORAGE),
            burst_percent: burst.percent.map(|percent| percent.clamp(0, 100) as u8),
            burst_victim: burst.order.first().map(|first| self.qualified_tenant(&tenants[first.tenant])),
        }
    }

    fn shares(&self, groups: &[Group]) -> Vec<CpuShare> {
        let shares = groups.iter().flat_map(|group| match group.member {
            Member::Container(workload, index) => vec![CpuShare {
                workload: self.qualified_name(workload),
                container: self.container_name(workload, index),
                cpu: group.cpu().to_string(),
            }],
            _ => self.shares(&group.children),
        });
        shares.collect()
    }
}

fn cpu_and_memory(amounts: [Quantity; 2]) -> Entries {
    Entries::new([CPU, MEMORY].into_iter().zip(amounts).map(|(name, amount)| (name, amount.to_string())))
}

fn resized(pod: &Pod) -> Resized {
    let containers = pod.spec.containers.iter().map(|container| ResizedContainer {
        name: container.name.to_string(),
        requests: stored(&container.resources.requests),
        limits: stored(&container.resources.limits),
    });
    let errors = pod.errors.iter().map(|cause| cause.message.clone()).collect();
    Resized { containers: containers.collect(), qos_class: pod.qos, errors }
}
