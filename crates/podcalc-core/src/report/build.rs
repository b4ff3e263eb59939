//! Fills the report from an analysis.

use super::*;
use crate::admission::{Cause, Pod};
use crate::analysis::Analysis;
use crate::cgroup::{self, File};
use crate::model::{ResourceList, Side};
use crate::pod::Totals;
use crate::quantity::{CPU, MEMORY, Quantity};
use crate::scheduler::{self, Tenure};

const SCHEMA_VERSION: u32 = 1;

impl Analysis {
    pub fn report(&self) -> Report {
        Report {
            schema_version: SCHEMA_VERSION,
            kubernetes: self.switches.release,
            diagnostics: self.diagnostics(),
            findings: self.located_findings(),
            workloads: (0..self.pods.len()).map(|index| self.workload(index)).collect(),
            nodes: (0..self.nodes.len()).map(|index| self.node(index)).collect(),
            skipped: self.inventory.skipped.iter().map(|(kind, count)| (kind.to_string(), *count)).collect(),
        }
    }

    fn workload(&self, index: usize) -> Workload {
        let pod = &self.pods[index];
        let host = self.host(self.home(pod), false);
        let (replicas, admitted) = (self.replicas(pod), pod.errors.is_empty());
        let own_cgroup = self::cgroup(cgroup::pod(&host, pod));
        let messages = |causes: &[Cause]| causes.iter().map(|cause| cause.message.clone()).collect();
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
            name: pod.workload.name().into(),
            location: self.location(pod.workload.meta.span),
            replicas,
            admission: Admission {
                admitted,
                admitted_replicas: if admitted { replicas } else { 0 },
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
            fit: pod.spec.node_name.is_none().then(|| self.fit(index)),
            caveats: self
                .caveats(pod)
                .into_iter()
                .map(|caveat| Caveat { topic: caveat.topic, message: caveat.message })
                .collect(),
        }
    }

    fn fit(&self, index: usize) -> Fit {
        let mut feasible: Vec<String> = self.feasible(index).iter().map(|node| node.name().to_string()).collect();
        feasible.sort();
        let message = feasible
            .is_empty()
            .then(|| scheduler::failure_message(&self.pods[index], self.candidates(index), &self.switches));
        Fit { feasible, message }
    }

    fn node(&self, index: usize) -> Node {
        let node = &self.nodes[index];
        let holdings = self.snapshot[index].holdings.iter().filter(|holding| holding.tenure == Tenure::Bound);
        let bound: Vec<(&Pod, u64)> = holdings.map(|holding| (&self.pods[holding.pod], holding.count)).collect();
        let held = |side| {
            let mut sums = Totals::default();
            for (pod, copies) in &bound {
                for (resource, amount) in pod.totals(side).iter() {
                    let sum = sums.get_or_insert(resource, Quantity::default);
                    *sum = *sum + amount.times(*copies);
                }
            }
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
        }
    }
}

fn stored(list: &ResourceList) -> Entries {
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
