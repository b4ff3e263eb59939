//! Fills the report from an analysis.

use super::*;
use crate::admission::quota::QuotaStatus;
use crate::admission::{Pod, StatusCause};
use crate::cgroup::{self, File};
use crate::facts::Facts;
use crate::ids::{Id, NodeId, WorkloadId};
use crate::model::{ResourceList, Side};
use crate::order::Order;
use crate::pod::Totals;
use crate::quantity::{CPU, MEMORY, Quantity};
use crate::scheduler::{PLUGINS, PlacedBy, Score, capacity};
use crate::workload::Pace;

const SCHEMA_VERSION: u32 = 1;
const MOST_SCORED_NODES: usize = 100;

impl crate::Analysis {
    pub fn report(&self) -> Report {
        self.facts.report_with(&self.findings, self.facts.workloads().collect())
    }
}

impl Facts {
    pub fn workloads(&self) -> impl Iterator<Item = Workload> {
        WorkloadId::all(self.pods().len()).map(|index| self.workload(index))
    }

    pub fn report_with(&self, findings: &[crate::review::Finding], workloads: Vec<Workload>) -> Report {
        Report {
            schema_version: SCHEMA_VERSION,
            kubernetes: self.features.release,
            diagnostics: notices::diagnostics(self),
            findings: findings.iter().map(|finding| notices::finding(self, finding)).collect(),
            workloads,
            nodes: NodeId::all(self.nodes.len()).map(|index| self.node(index)).collect(),
            quotas: self.admission.ledgers.all.iter().map(|ledger| self.quota(ledger)).collect(),
            capacity: self.node_template.as_ref().map(|node_template| {
                let (plan, alternatives) = self.scheduler().plan(node_template, &self.kubelet);
                Capacity {
                    plan: self.plan(&plan),
                    alternatives: alternatives.iter().map(|plan| self.plan(plan)).collect(),
                }
            }),
            load: self.simulations(),
            skipped: self.inventory.skipped().into_iter().map(|(kind, count)| (kind.into(), count)).collect(),
        }
    }

    /// `namespace/name`.
    pub(crate) fn qualified_name(&self, workload: WorkloadId) -> String {
        let workload = &self.pods()[workload].workload;
        format!("{}/{}", workload.namespace(), workload.name())
    }

    fn workload(&self, index: WorkloadId) -> Workload {
        let pod = &self.pods()[index];
        let host = self.host(self.home(pod), false);
        let own_cgroup = self::cgroup(cgroup::pod(&host, pod));
        let messages = |causes: &[StatusCause]| causes.iter().map(|cause| cause.message.clone()).collect();
        let container = |container: &crate::model::Container| Container {
            name: container.name.to_string(),
            role: container.role,
            requests: stored(&container.resources.requests),
            limits: stored(&container.resources.limits),
            oom_score_adj: cgroup::oom_score_adj(&host, pod, container).0,
            cgroup: Cgroup {
                path: format!("{}/{}", own_cgroup.path, cgroup::container_directory(&host)),
                files: files(cgroup::container(&host, pod, container)),
            },
        };
        let enforced = |resource| Some((resource, cgroup::enforcement(&host, pod, resource).limit?.to_string()));
        Workload {
            kind: pod.workload.kind_name.to_string(),
            namespace: pod.workload.namespace().into(),
            name: pod.workload.name(),
            location: self.location(pod.workload.meta.span),
            replicas: pod.count.desired,
            admission: Admission {
                admitted: pod.errors.is_empty(),
                admitted_replicas: pod.admitted_replicas(),
                errors: messages(&pod.errors),
                warnings: messages(&pod.warnings),
            },
            containers: pod.spec.containers.iter().map(container).collect(),
            overhead: stored(&pod.spec.overhead),
            requests: totals(&pod.requests),
            limits: totals(&pod.limits),
            enforced_limits: Entries::new([CPU, MEMORY].into_iter().filter_map(enforced)),
            qos_class: pod.qos,
            cgroup: own_cgroup,
            fit: (!self.is_bound(pod)).then(|| self.fit(index)),
            placement: Placement {
                placed: self.placement_counts[index].placed,
                pending: self.placement_counts[index].pending,
            },
            rollout: pod.rollout().map(|(rollout, pace)| Rollout {
                max_surge: rollout.max_surge,
                max_unavailable: rollout.max_unavailable,
                peak_pods: pod.count.desired + rollout.extra_pods,
                completes: pace != Pace::Stalls,
            }),
            autoscaling: self.autoscaling(index),
            caveats: self
                .caveats(pod)
                .into_iter()
                .map(|caveat| Caveat { topic: caveat.topic, message: caveat.message.to_string() })
                .collect(),
        }
    }

    fn fit(&self, index: WorkloadId) -> Fit {
        let attempt = self.scheduler().attempt(index, &self.nodes_before(index));
        let name = |node: NodeId| self.nodes[node].name().to_string();
        let sorted = |mut names: Vec<String>| {
            names.order();
            names
        };
        let by_plugin = |score: &Score| {
            PLUGINS.iter().zip(score.by_plugin).filter_map(|(plugin, points)| Some((plugin.name, points?))).collect()
        };
        Fit {
            feasible: sorted(attempt.feasible.iter().copied().map(name).collect()),
            scores: attempt
                .scores
                .iter()
                .take(MOST_SCORED_NODES)
                .map(|score| (name(score.node), by_plugin(score)))
                .collect(),
            best: sorted(attempt.best().into_iter().map(name).collect()),
            preemption: attempt.preemption.map(|found| Preemption {
                node: name(found.node),
                victims: sorted(found.victims.iter().map(|victim| self.qualified_name(*victim)).collect()),
            }),
            message: attempt.message,
        }
    }

    fn node(&self, index: NodeId) -> Node {
        let (node, info) = (&self.nodes[index], &self.placement.before[index]);
        let holdings = info.holdings.iter().filter(|holding| holding.placed_by == PlacedBy::Bound);
        let bound: Vec<(&Pod, u64)> = holdings.map(|holding| (&self.pods()[holding.pod], holding.count)).collect();
        let held = |side| {
            let mut sums = info.unattributed[usize::from(side == Side::Limits)].clone();
            bound.iter().for_each(|(pod, copies)| sums.add(pod.totals(side), *copies));
            totals(&sums)
        };
        let tiers = cgroup::tiers(&self.host(Some(index), false), &bound);
        Node {
            name: node.name().to_string(),
            capacity: Entries::new(node.resources.iter().map(|(name, share)| (name, share.capacity.to_string()))),
            allocatable: Entries::new(node.resources.iter().map(|(name, share)| (name, share.allocatable.to_string()))),
            requests: held(Side::Requests),
            limits: held(Side::Limits),
            cgroups: NodeCgroups {
                kubepods: cgroup(tiers.kubepods),
                burstable: cgroup(tiers.burstable),
                besteffort: cgroup(tiers.besteffort),
            },
            eviction_order: self.eviction_order(index, MEMORY),
        }
    }

    fn quota(&self, ledger: &QuotaStatus) -> Quota {
        let (quota, demand) = (&ledger.quota, self.admission.ledgers.demand(ledger, self.pods(), &self.inventory));
        let by_key = |amount: &dyn Fn(&str) -> Quantity| {
            Entries::new(quota.hard.names().map(|key| (key, amount(key).to_string())))
        };
        Quota {
            namespace: quota.meta.namespace().into(),
            name: quota.meta.name.to_string(),
            hard: stored(&quota.hard),
            used: by_key(&|key| ledger.used(key)),
            steady: by_key(&|key| demand.steady.amount(key)),
            rollout_peak: by_key(&|key| demand.rollout.amount(key)),
            autoscaled: demand.autoscaled.map(|most| by_key(&|key| most.amount(key))),
        }
    }

    fn plan(&self, plan: &capacity::Plan) -> Plan {
        Plan {
            name: plan.node_template.name(),
            nodes: plan.nodes,
            is_lower_bound: !plan.is_tried,
            limited_by: plan.fill.first().map(|(resource, _)| resource.clone()).unwrap_or_default(),
            waste_percent: (plan.waste * 100.0).round() as u8,
            misfits: plan.misfits.iter().map(|(workload, _)| self.qualified_name(*workload)).collect(),
        }
    }
}

pub(super) fn stored(list: &ResourceList) -> Entries {
    Entries::new(list.iter().map(|(name, amount)| (name, amount.stored())))
}

fn totals(totals: &Totals) -> Entries {
    Entries::new(totals.iter().map(|(name, total)| (name, total.to_string())))
}

fn files(files: Vec<File>) -> Entries {
    Entries::new(files.into_iter().filter_map(|file| Some((file.name, file.value?))))
}

fn cgroup(cgroup: cgroup::Cgroup) -> Cgroup {
    Cgroup { path: cgroup.path, files: files(cgroup.files) }
}
