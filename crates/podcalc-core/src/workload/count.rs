//! How many pods each workload wants, and how many of them are in the input or the cluster already.

use std::collections::HashMap;

use super::daemon_set;
use crate::ids::{Id, WorkloadId};
use crate::model::{Detail, Inventory, Meta, Name, Workload, WorkloadKind};
use crate::order::Order;

#[derive(Clone, Copy, Debug, Default)]
pub struct ReplicaCounts {
    pub desired: u64,
    /// Of those, the ones that other workloads in the input stand for: its pods, or its ReplicaSet.
    pub pasted: u64,
    /// Of the rest, the ones that exist already, by its status.
    pub running: u64,
    /// The workload in the input that controls it, as an index into the inventory's.
    pub controller: Option<WorkloadId>,
    /// The HorizontalPodAutoscaler that scales it, likewise.
    pub autoscaler: Option<usize>,
    pub vertical_autoscaler: Option<usize>,
}

impl ReplicaCounts {
    /// The pods that nothing else in the input stands for.
    pub fn missing(&self) -> u64 {
        self.desired - self.pasted
    }

    /// Those of them that have yet to be admitted.
    pub fn new_pods(&self) -> u64 {
        self.missing() - self.running
    }
}

type Key<'a> = (&'a str, &'a str, &'a str);

/// One for each of the inventory's workloads.
pub fn counts(inventory: &Inventory) -> Vec<ReplicaCounts> {
    let workloads = &inventory.workloads;
    let mut controllers: HashMap<Key<'_>, Vec<WorkloadId>> = HashMap::new();
    for (index, workload) in WorkloadId::enumerate(workloads).filter(|(_, workload)| workload.kind != WorkloadKind::Pod)
    {
        controllers.entry((workload.namespace(), &workload.kind_name, &workload.meta.name)).or_default().push(index);
    }
    let desired = |workload: &Workload| match workload.kind {
        WorkloadKind::DaemonSet => {
            daemon_set::nodes(workload, inventory.nodes.iter().map(|node| &**node)).count() as u64
        }
        _ => workload.replicas.into(),
    };
    let mut counts: Vec<_> = workloads
        .iter()
        .map(|workload| ReplicaCounts { desired: desired(workload), ..ReplicaCounts::default() })
        .collect();
    let targets = |meta: &Meta, (kind, name): &(Name, Name)| {
        controllers.get(&(meta.namespace(), kind, name)).cloned().unwrap_or_default()
    };
    for (index, autoscaler) in inventory.autoscalers.iter().enumerate() {
        targets(&autoscaler.meta, &autoscaler.target).into_iter().for_each(|at| counts[at].autoscaler = Some(index));
    }
    for (index, autoscaler) in inventory.vertical_autoscalers.iter().enumerate() {
        targets(&autoscaler.meta, &autoscaler.target)
            .into_iter()
            .for_each(|at| counts[at].vertical_autoscaler = Some(index));
    }

    // Pods first, so that a ReplicaSet's count is known before it is passed up to its Deployment.
    let mut order: Vec<WorkloadId> = WorkloadId::all(workloads.len()).collect();
    order.order_by_key(|index| depth(workloads[*index].kind));
    for index in order {
        let (workload, count) = (&workloads[index], counts[index]);
        let stands_for =
            if workload.status.finished || workload.meta.terminating { 0 } else { count.desired.max(count.pasted) };
        let pasted = count.pasted.min(count.desired);
        counts[index] = ReplicaCounts {
            pasted,
            running: u64::from(workload.running).min(count.desired).saturating_sub(pasted),
            ..count
        };

        let siblings =
            owners(workload).into_iter().find_map(|key| controllers.get(&key)).map_or(&[][..], Vec::as_slice);
        let siblings = || siblings.iter().copied().filter(|owner| depth(workloads[*owner].kind) > depth(workload.kind));
        if let Some(owner) =
            siblings().find(|owner| counts[*owner].pasted < counts[*owner].desired).or(siblings().next())
        {
            counts[owner].pasted += stands_for;
            counts[index].controller = Some(owner);
        }
    }
    counts
}

fn depth(kind: WorkloadKind) -> u8 {
    match kind {
        WorkloadKind::Pod => 0,
        WorkloadKind::ReplicaSet
        | WorkloadKind::Job
        | WorkloadKind::ReplicationController
        | WorkloadKind::StatefulSet => 1,
        WorkloadKind::Custom => 3,
        _ => 2,
    }
}

/// Who may control it, nearest first. A controller names what it makes after itself, with a suffix.
fn owners(workload: &Workload) -> Vec<Key<'_>> {
    fn stem(name: &str) -> &str {
        name.rsplit_once('-').map_or("", |(stem, _)| stem)
    }
    let (kinds, name): (Vec<&str>, &str) = match &workload.meta.owner {
        Some((kind, name)) => (vec![kind], name),
        None if workload.meta.detail == Detail::Totals => {
            (vec!["ReplicaSet", "DaemonSet", "StatefulSet", "Job", "ReplicationController"], stem(&workload.meta.name))
        }
        None => return Vec::new(),
    };
    let makers = [("ReplicaSet", "Deployment"), ("ReplicaSet", "Rollout"), ("Job", "CronJob")];
    let indirect = makers.into_iter().filter(|(made, _)| kinds.contains(made)).map(|(_, maker)| (maker, stem(name)));
    kinds
        .iter()
        .map(|kind| (*kind, name))
        .chain(indirect)
        .map(|(kind, name)| (workload.namespace(), kind, name))
        .collect()
}
